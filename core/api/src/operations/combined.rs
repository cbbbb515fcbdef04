//! Bare `fallow`: dead code, duplication and health from one parse.

use fallow_host::{Error, parallel};
use fallow_project::Project;
use fallow_syntax::Wanted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::analyze::{DeadCodeBody, DeadCodeParams};
use super::check_health::HealthBody;
use super::find_dupes::{DupesBody, PrefixedCloneParams};
use crate::issue_types::IssueTypes;
use crate::params::invalid;
use crate::run::Run;
use crate::{CommonParams, Context, Hints, Operation, ReportFooter, ReportHeader};

pub struct Combined;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Analysis {
    #[value(alias = "check")]
    #[serde(alias = "check")]
    DeadCode,
    Dupes,
    Health,
}

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct CombinedRequest {
    /// Run only these analyses.
    #[arg(long, value_delimiter = ',', value_name = "LIST")]
    pub only: Vec<Analysis>,
    /// Leave out these analyses.
    #[arg(long, value_delimiter = ',', value_name = "LIST")]
    pub skip: Vec<Analysis>,
    /// Name the JSON sections `check` and `dupes`.
    #[arg(long)]
    pub legacy_sections: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub dead_code: DeadCodeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub clones: PrefixedCloneParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Serialize, Tsify)]
pub struct CombinedOutput {
    #[tsify(type = "\"combined\"")]
    kind: &'static str,
    #[tsify(type = "16")]
    schema_version: u32,
    #[serde(flatten)]
    pub header: ReportHeader,
    #[serde(skip_serializing_if = "Option::is_none")]
    dead_code: Option<DeadCodeBody>,
    /// `dead_code` under `legacy_sections`.
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<DeadCodeBody>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duplication: Option<DupesBody>,
    /// `duplication` under `legacy_sections`.
    #[serde(skip_serializing_if = "Option::is_none")]
    dupes: Option<DupesBody>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub health: Option<HealthBody>,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl CombinedOutput {
    pub fn dead_code(&self) -> Option<&DeadCodeBody> {
        self.dead_code.as_ref().or(self.check.as_ref())
    }

    pub fn duplication(&self) -> Option<&DupesBody> {
        self.duplication.as_ref().or(self.dupes.as_ref())
    }
}

impl Operation for Combined {
    const TOOL: &str = "combined";
    const COMMAND: &str = "";
    const SUMMARY: &str = "Find dead code, duplication and complexity in a TypeScript or JavaScript project";
    const HINTS: Hints = Hints { listed: false, ..Hints::READ_ONLY };

    type Request = CombinedRequest;
    type Response = CombinedOutput;

    fn run(context: &Context, request: &CombinedRequest) -> Result<CombinedOutput, Error> {
        if !<Analysis as clap::ValueEnum>::value_variants().iter().any(|&analysis| request.selects(analysis)) {
            return Err(invalid("every analysis is skipped, so there is nothing to run".to_owned())
                .with_help("Leave at least one of dead-code, dupes and health in."));
        }
        context.analyze(&request.common, |project| request.wanted(project), |run| report(run, request))
    }

    fn footer(response: &CombinedOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}

impl CombinedRequest {
    fn selects(&self, analysis: Analysis) -> bool {
        (self.only.is_empty() || self.only.contains(&analysis)) && !self.skip.contains(&analysis)
    }

    /// Each analysis reads one kind of fact, so this also says which of them run.
    fn wanted(&self, project: &Project) -> Wanted {
        let dupes_enabled = project.config.duplicates.enabled || !self.only.is_empty();
        Wanted {
            modules: self.selects(Analysis::DeadCode),
            calls: false,
            tokens: self.selects(Analysis::Dupes) && dupes_enabled,
            complexity: self.selects(Analysis::Health),
            ..super::analyze::wanted(project)
        }
    }
}

fn report(run: &Run, request: &CombinedRequest) -> CombinedOutput {
    let wanted = request.wanted(&run.session.project);
    let (duplication, (dead_code, health)) = parallel::join(
        || wanted.tokens.then(|| DupesBody::new(run, &request.clones.options())),
        || {
            parallel::join(
                || wanted.modules.then(|| DeadCodeBody::new(run, &request.dead_code, &IssueTypes::default())),
                || wanted.complexity.then(|| HealthBody::new(run, &fallow_health::Options::default())),
            )
        },
    );

    let mut gates = duplication.as_ref().map(|body| body.gates(run)).unwrap_or_default();
    gates.extend(dead_code.as_ref().map(|body| body.gate(run)));
    gates.extend(health.as_ref().map(|body| body.gate(run)));
    // A program that asks for everything at once wants a survey, and gets a failing exit code only on request.
    let policy = run.context.policy;
    for gate in &mut gates {
        gate.enforced = policy.for_person || policy.fail_on_issues;
    }
    let footer = run.footer(gates, dead_code.as_ref().map(|body| body.next_steps(run)).unwrap_or_default());

    let (check, dead_code) = if request.legacy_sections { (dead_code, None) } else { (None, dead_code) };
    let (dupes, duplication) = if request.legacy_sections { (duplication, None) } else { (None, duplication) };
    let header = run.header();
    CombinedOutput {
        kind: "combined",
        schema_version: 16,
        header,
        dead_code,
        check,
        duplication,
        dupes,
        health,
        footer,
    }
}
