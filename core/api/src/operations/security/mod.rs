//! `fallow security`, the tool `security_candidates`.

mod gate;

use fallow_findings::{Finding, Findings, Headline, Rule};
use fallow_host::Error;
use fallow_project::{Config, Severity};
use fallow_security::{AttackSurfaceEntry, BlindSpots, Candidates, LEAK_RULE, SINK_RULE, SecurityCandidate};
use fallow_syntax::Wanted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use self::gate::{SecurityGate, SecurityGateMode};
use crate::run::Run;
use crate::{
    Advice, CommonParams, Context, Family, GateOutcome, GateStatus, Operation, ReportFooter, ReportHeader, ScopeParams,
};

const HOT_FROM: u64 = 100;

pub struct SecurityCandidates;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct SecurityRequest {
    /// Only candidates whose sink or trace is in these files.
    #[arg(long = "file", value_name = "PATH")]
    #[serde(alias = "file", alias = "files")]
    pub paths: Vec<String>,
    /// Report only what a change adds or makes reachable, and fail on it.
    #[arg(long, value_name = "MODE")]
    pub gate: Option<SecurityGateMode>,
    /// Add attack_surface: each way from a source to a sink.
    #[arg(long)]
    pub surface: bool,
    /// A V8 or Istanbul capture that tells which sinks ran.
    #[arg(long, value_name = "PATH")]
    pub runtime_coverage: Option<String>,
    /// The calls from which a function is hot (default 100).
    #[arg(long, value_name = "N")]
    pub min_invocations_hot: Option<u64>,
    #[command(flatten)]
    #[serde(flatten)]
    pub scope: ScopeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Serialize, Tsify)]
pub struct SecurityOutput {
    #[tsify(type = "\"security\"")]
    kind: &'static str,
    #[tsify(type = "\"8\"")]
    schema_version: &'static str,
    #[serde(flatten)]
    pub header: ReportHeader,
    pub config: SecuritySettings,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<SecurityGate>,
    /// Unverified, the most urgent first.
    pub security_findings: Vec<Finding<SecurityCandidate>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attack_surface: Option<Vec<AttackSurfaceEntry>>,
    #[serde(flatten)]
    pub blind_spots: BlindSpots,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

#[derive(Serialize, Tsify)]
pub struct SecuritySettings {
    pub rules: SecurityRuleLevels,
    #[tsify(type = "string[] | null")]
    pub categories_include: Option<Vec<String>>,
    #[tsify(type = "string[] | null")]
    pub categories_exclude: Option<Vec<String>>,
}

#[derive(Serialize, Tsify)]
pub struct SecurityRuleLevels {
    pub security_client_server_leak: SecurityRuleLevel,
    pub security_sink: SecurityRuleLevel,
}

#[derive(Serialize, Tsify)]
pub struct SecurityRuleLevel {
    pub configured: Severity,
    pub effective: Severity,
}

impl Operation for SecurityCandidates {
    const TOOL: &str = "security_candidates";
    const COMMAND: &str = "security";
    const SUMMARY: &str =
        "List unverified security candidates: dangerous calls and settings, with the input that reaches them";
    const FAMILY: Family = Family::Security;
    const GUIDE: &[Advice] = &[
        (
            "verifying",
            "A candidate is no proven flaw. Read each place in `trace`, from the source to the sink, and answer the \
             question in its `verify-candidate` action before you edit. `severity` only says what to read first.",
        ),
        (
            "taint_confidence",
            "`arg-level` means that the value was followed from a source, also through calls and modules. \
             `module-level` means only that a module with a source imports the sink's module.",
        ),
        (
            "gate",
            "`new` needs `changed_since` or FALLOW_DIFF_FILE, and `newly-reachable` needs `changed_since`. The answer \
             then holds only the candidates that fail the gate.",
        ),
    ];

    type Request = SecurityRequest;
    type Response = SecurityOutput;

    fn run(context: &Context, request: &SecurityRequest) -> Result<SecurityOutput, Error> {
        let scope = request.scope.with_files(&request.paths);
        let wanted = Wanted { complexity: request.runtime_coverage.is_some(), ..fallow_security::WANTED };
        match request.gate {
            Some(mode) => {
                gate::run(context, mode, &scope, &request.common, wanted, |run, new| request.report(run, new))
            }
            None => context.analyze_in(&request.common, &scope, |_| wanted, |run| request.report(run, search(run)?)),
        }
    }

    fn footer(response: &SecurityOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }

    fn findings(response: &SecurityOutput) -> Option<Vec<Headline>> {
        Some(response.security_findings.headlines())
    }
}

fn search(run: &Run) -> Result<Candidates, Error> {
    run.stage("security", || fallow_security::find(run.session))
}

impl SecurityRequest {
    fn report(&self, run: &Run, Candidates { mut findings, unseen }: Candidates) -> Result<SecurityOutput, Error> {
        let is_on_the_way = |finding: &SecurityCandidate| {
            let mut hops = finding.reachability.untrusted_source_trace.iter();
            !self.paths.is_empty() && self.gate.is_none() && hops.any(|hop| run.scope.contains_file(&hop.location.path))
        };
        findings.retain(|finding| run.scope.contains(&finding.headline()) || is_on_the_way(finding));
        self.add_runtime(run, &mut findings)?;

        let gate = self.gate.map(|mode| SecurityGate::new(mode, findings.len()));
        let mut advisory =
            GateOutcome::on_headlines("security-advisory", "security", &findings.headlines(), run.context.policy);
        if gate.is_some() {
            (advisory.status, advisory.enforced) = (GateStatus::Skipped, false);
        }
        let gates = gate.iter().map(SecurityGate::outcome).chain([advisory]).collect();
        let surface = || findings.iter().filter_map(|finding| finding.surface(&finding.finding_id)).collect();
        Ok(SecurityOutput {
            kind: "security",
            schema_version: "8",
            header: run.header(),
            config: SecuritySettings::of(&run.session.project.config),
            gate,
            attack_surface: self.surface.then(surface),
            security_findings: findings,
            blind_spots: unseen.within(|path| run.scope.contains_file(path)),
            footer: run.footer(gates, Vec::new()),
        })
    }

    /// Within a priority, what ran comes first.
    fn add_runtime(&self, run: &Run, findings: &mut [Finding<SecurityCandidate>]) -> Result<(), Error> {
        let (session, Some(path)) = (run.session, &self.runtime_coverage) else { return Ok(()) };
        let observations =
            run.stage("captures", || fallow_captures::read(session, &session.project.root.join(path), None))?;
        let hot_from = self.min_invocations_hot.unwrap_or(HOT_FROM);
        for Finding { subject, .. } in findings.iter_mut() {
            let activity =
                |module| fallow_runtime::activity_at(session, &observations, module, subject.offset, hot_from);
            subject.runtime = session.module_at(&subject.location.path).map(activity);
        }
        findings.sort_by_key(|finding| (finding.severity, finding.runtime.map(|it| it.state)));
        Ok(())
    }
}

impl SecuritySettings {
    fn of(config: &Config) -> Self {
        let level = |rule: &Rule| {
            let written = config.rules.get(&[rule.key]);
            SecurityRuleLevel {
                configured: written.unwrap_or(rule.default),
                effective: written.unwrap_or(Severity::Warn),
            }
        };
        Self {
            rules: SecurityRuleLevels {
                security_client_server_leak: level(&LEAK_RULE),
                security_sink: level(&SINK_RULE),
            },
            categories_include: config.security.categories.include.clone(),
            categories_exclude: config.security.categories.exclude.clone(),
        }
    }
}
