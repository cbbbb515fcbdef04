//! The finding: a function that ran seldom or never, or code that the captures say nothing about.

use fallow_findings::{Action, Finding, Place, Rule, Subject};
use fallow_host::SlashPath;
use fallow_project::Severity;
use serde::Serialize;
use tsify::Tsify;

use crate::functions::MappingConfidence;

const fn rule(id: &'static str, title: &'static str, why: &'static str) -> Rule {
    Rule { id, key: id, flag: "runtime-coverage", title, why, default: Severity::Warn }
}

/// In the order of [`CleanupVerdict`].
pub const RULES: &[&Rule] = &[
    &rule("runtime-safe-to-delete", "Safe to delete", "Nothing uses this function, and it never ran."),
    &rule("runtime-review-required", "Never ran", "This function never ran, but that alone does not prove it dead."),
    &rule("runtime-low-traffic", "Low traffic", "This function has a very small share of all calls."),
    &rule("runtime-coverage-unavailable", "Not covered", "The captures do not tell whether this code ran."),
];

#[tsify::declare]
pub type RuntimeFinding = Finding<CleanupCandidate>;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CleanupCandidate {
    /// A file, or a folder of which no capture covers any.
    #[tsify(type = "string")]
    pub path: SlashPath,
    /// Null for a whole file or folder, like `line` and `end_line`.
    #[tsify(type = "string | null")]
    pub function: Option<String>,
    #[tsify(type = "number | null")]
    pub line: Option<u32>,
    #[tsify(type = "number | null")]
    pub end_line: Option<u32>,
    pub verdict: CleanupVerdict,
    /// Null when the captures do not tell.
    #[tsify(type = "number | null")]
    pub invocations: Option<u64>,
    pub reason: String,
    pub evidence: CleanupEvidence,
    #[serde(flatten)]
    pub mapping: MappingConfidence,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(skip)]
    pub(crate) identity: Option<u64>,
    /// Those of a folder.
    #[serde(skip)]
    pub(crate) files: Vec<SlashPath>,
    #[serde(skip)]
    pub(crate) remedy: Action,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum CleanupVerdict {
    SafeToDelete,
    ReviewRequired,
    LowTraffic,
    CoverageUnavailable,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CleanupEvidence {
    pub static_status: StaticStatus,
    /// For `review_required`: what it lacks to be safe to delete.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[tsify(
        optional,
        type = "(\"static_proof\" | \"observation_volume\" | \"exact_mapping\" | \"current_source\" | \"complete_captures\")[]"
    )]
    pub missing: Vec<&'static str>,
    /// For `coverage_unavailable`: why there is no count.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "\"not_loaded\" | \"stale_source\" | \"not_in_capture\"")]
    pub untracked_reason: Option<&'static str>,
    /// For a file or folder: how many functions it stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function_count: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum StaticStatus {
    Unused,
    /// It seems unused, but something that cannot be followed may use it.
    Unknown,
    /// Dead-code analysis has nothing against it.
    Used,
}

impl CleanupVerdict {
    pub const ALL: [Self; 4] = [Self::SafeToDelete, Self::ReviewRequired, Self::LowTraffic, Self::CoverageUnavailable];

    pub fn rule(self) -> &'static Rule {
        RULES[self as usize]
    }
}

impl CleanupCandidate {
    pub fn line_count(&self) -> Option<u32> {
        Some(self.end_line? - self.line? + 1)
    }
}

impl Subject for CleanupCandidate {
    fn places(&self) -> Vec<Place> {
        match self.files.is_empty() {
            true => vec![Place { line: self.line, end_line: self.end_line, ..Place::file(&self.path) }],
            false => self.files.iter().map(Place::file).collect(),
        }
    }

    fn name(&self) -> String {
        self.function.clone().unwrap_or_default()
    }

    fn identity(&self) -> String {
        self.identity.map_or_else(|| self.path.to_string(), |identity| format!("{}:{identity:016x}", self.path))
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        let keep = if self.line.is_some() { Action::suppress_line(rule.id) } else { Action::suppress_file(rule.id) };
        [self.remedy.clone()].into_iter().chain(self.files.is_empty().then_some(keep)).collect()
    }

    fn message(&self, _: &Rule) -> String {
        format!("{}: {}", self.function.as_deref().unwrap_or(&self.path), self.reason)
    }

    fn figures(&self) -> Vec<(&'static str, String)> {
        Vec::from_iter(self.invocations.map(|calls| ("invocations", calls.to_string())))
    }
}
