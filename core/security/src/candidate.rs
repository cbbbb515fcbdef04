//! A candidate as it is reported.

use fallow_findings::{Action, Location, Place, Rule, Subject};
use fallow_runtime::RuntimeActivity;
use serde::Serialize;
use tsify::Tsify;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct SecurityCandidate {
    /// `finding_id` with the prefix `sec1:`.
    pub stable_finding_id: String,
    #[tsify(type = "\"tainted-sink\" | \"client-server-leak\"")]
    pub kind: &'static str,
    pub category: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwe: Option<u32>,
    #[serde(flatten)]
    pub location: Location,
    pub evidence: String,
    /// The value was followed all the way back to the source that `candidate.source_kind` names.
    pub source_backed: bool,
    /// What to read first. It is no verdict.
    pub severity: ReviewPriority,
    pub trace: Vec<SecurityHop>,
    pub reachability: SecurityReachability,
    pub candidate: CandidateParts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub taint_flow: Option<TaintFlow>,
    /// Present with `runtime_coverage`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runtime: Option<RuntimeActivity>,
    #[serde(skip)]
    pub title: &'static str,
    /// The question that decides whether it is real.
    #[serde(skip)]
    pub verify: &'static str,
    /// The named function around it.
    #[serde(skip)]
    pub function: String,
    #[serde(skip)]
    pub offset: u32,
    #[serde(skip)]
    pub controls: Vec<SecurityControl>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ReviewPriority {
    High,
    Medium,
    Low,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct SecurityHop {
    #[serde(flatten)]
    pub location: Location,
    pub role: HopRole,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum HopRole {
    UntrustedSource,
    SecretSource,
    /// Where a value of another kind starts, or where it could be followed no further.
    Origin,
    CallArgument,
    CallResult,
    /// An import in a module that reads an untrusted source.
    ModuleSource,
    Intermediate,
    ClientBoundary,
    Sink,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct SecurityReachability {
    pub reachable_from_entry: bool,
    pub reachable_from_untrusted_source: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub taint_confidence: Option<TaintConfidence>,
    /// How often the trace goes from one module to another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub untrusted_source_hop_count: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[tsify(optional)]
    pub untrusted_source_trace: Vec<SecurityHop>,
    /// How many files import the sink's file, directly or not.
    pub blast_radius: usize,
    /// The trace passes through more than one zone.
    pub crosses_boundary: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum TaintConfidence {
    /// The sink's argument comes from a source.
    ArgLevel,
    /// A module that reads a source imports the sink's module. No value was followed.
    ModuleLevel,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CandidateParts {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_kind: Option<&'static str>,
    pub sink: SecuritySink,
    pub boundary: CandidateBoundary,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct SecuritySink {
    #[serde(flatten)]
    pub location: Location,
    pub category: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwe: Option<u32>,
    pub callee: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url_shape: Option<UrlShape>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum UrlShape {
    FixedOriginDynamicPath,
    DynamicOrigin,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CandidateBoundary {
    pub client_server: bool,
    pub cross_module: bool,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct TaintFlow {
    pub source: Location,
    pub sink: Location,
    pub path: TaintPath,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct TaintPath {
    pub intra_module: bool,
    pub cross_module_hops: usize,
}

/// A call before the sink that looks like a validation, and could not be proven one.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct SecurityControl {
    #[tsify(type = "\"validation\"")]
    pub kind: &'static str,
    #[serde(flatten)]
    pub location: Location,
    pub callee: String,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct AttackSurfaceEntry {
    pub finding_id: String,
    pub source: Location,
    pub sink: SecuritySink,
    pub path: Vec<SecurityHop>,
    pub defensive_boundary: DefensiveBoundary,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DefensiveBoundary {
    pub controls: Vec<SecurityControl>,
    pub verification_prompt: String,
}

impl SecurityCandidate {
    /// Nothing for a candidate that no untrusted source is known to lead to.
    pub fn surface(&self, finding_id: &str) -> Option<AttackSurfaceEntry> {
        let lead = match (self.controls.first(), self.source_backed) {
            (Some(control), _) => {
                format!("{} runs first: read whether it refuses every harmful value.", control.callee)
            }
            (None, true) => "No check was seen between the source and the sink.".to_owned(),
            (None, false) => "Only imports connect the source with the sink: find out whether a value does.".to_owned(),
        };
        Some(AttackSurfaceEntry {
            finding_id: finding_id.to_owned(),
            source: self.reachability.untrusted_source_trace.first()?.location.clone(),
            sink: self.candidate.sink.clone(),
            path: self.reachability.untrusted_source_trace.clone(),
            defensive_boundary: DefensiveBoundary {
                controls: self.controls.clone(),
                verification_prompt: format!("{lead} {}", self.verify),
            },
        })
    }

    /// What it is, wherever its file has moved.
    pub fn key_in(&self, path: &str) -> String {
        format!("{path}:{}:{}:{}", self.category, self.function, self.candidate.sink.callee)
    }
}

impl Subject for SecurityCandidate {
    const IS_IGNORABLE: bool = false;

    /// The sink, then the places that its value passes.
    fn places(&self) -> Vec<Place> {
        let hops = self.trace.iter().filter(|hop| hop.location != self.location);
        std::iter::once(&self.location).chain(hops.map(|hop| &hop.location)).map(Location::place).collect()
    }

    fn name(&self) -> String {
        self.category.to_owned()
    }

    fn identity(&self) -> String {
        self.key_in(&self.location.path)
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        vec![
            Action::manual("verify-candidate", self.verify),
            Action::suppress_line(rule.id),
            Action::suppress_file(rule.id),
        ]
    }

    fn message(&self, _: &Rule) -> String {
        format!("{} ({}). {}", self.title, self.category, self.evidence)
    }

    fn suppression_scope(&self) -> Option<String> {
        Some(self.category.to_owned())
    }

    /// A comment at the source says nothing of the sinks that it feeds.
    fn survives_without(&mut self, hidden: &[&Place]) -> bool {
        !hidden.contains(&&self.location.place())
    }
}
