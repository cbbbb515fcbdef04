//! `fallow dead-code`, the tool `analyze`.

use fallow_dead_code::{DeadCodeReport, Options};
use fallow_host::Error;
use fallow_syntax::Wanted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::issue_types::IssueTypes;
use crate::run::Run;
use crate::words::counted;
use crate::{CommonParams, Context, GateOutcome, NextStep, Operation, ReportFooter, ReportHeader};

pub struct Analyze;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct CheckRequest {
    /// Report only these kinds of finding.
    #[command(flatten)]
    #[tsify(type = "string[]")]
    pub issue_types: IssueTypes,
    #[command(flatten)]
    #[serde(flatten)]
    pub dead_code: DeadCodeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct DeadCodeParams {
    /// Also list findings inside unused files, which are otherwise only counted.
    #[arg(long, global = true)]
    pub show_cascade: bool,
    /// Also report unused exports of entry points.
    #[arg(long, global = true)]
    pub include_entry_exports: bool,
}

/// The version of the dead-code report's shape. It changes only when a reader could break.
#[derive(Serialize, Tsify)]
#[tsify(type = "10")]
pub struct SchemaVersion(u32);

#[derive(Serialize, Tsify)]
pub struct CheckOutput {
    #[tsify(type = "\"dead-code\"")]
    kind: &'static str,
    #[serde(flatten)]
    pub header: ReportHeader,
    #[serde(flatten)]
    pub body: DeadCodeBody,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

#[derive(Serialize, Tsify)]
pub struct DeadCodeBody {
    schema_version: SchemaVersion,
    #[serde(flatten)]
    pub report: DeadCodeReport,
}

impl Operation for Analyze {
    const TOOL: &str = "analyze";
    const COMMAND: &str = "dead-code";
    const ALIASES: &[&str] = &["check"];
    const SUMMARY: &str = "Find unused files, exports and dependencies, broken imports and import cycles";

    type Request = CheckRequest;
    type Response = CheckOutput;

    fn run(context: &Context, request: &CheckRequest) -> Result<CheckOutput, Error> {
        context.analyze(&request.common, wanted, |run| {
            let body = DeadCodeBody::new(run, &request.dead_code, &request.issue_types);
            let footer = run.footer(vec![body.gate(run)], body.next_steps(run));
            CheckOutput { kind: "dead-code", header: run.header(), body, footer }
        })
    }

    fn footer(response: &CheckOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}

/// The facts that the dead-code rules read.
pub(crate) fn wanted(_project: &fallow_project::Project) -> Wanted {
    Wanted { modules: true, ..Wanted::default() }
}

impl DeadCodeBody {
    pub(crate) fn new(run: &Run, params: &DeadCodeParams, issue_types: &IssueTypes) -> Self {
        let options = Options {
            only: issue_types.0.clone(),
            show_cascade: params.show_cascade,
            include_entry_exports: params.include_entry_exports,
        };
        let report = run.stage("dead code", || fallow_dead_code::analyze(run.session, &options));
        Self { schema_version: SchemaVersion(10), report }
    }

    pub(crate) fn gate(&self, run: &Run) -> GateOutcome {
        let (failing, all) = (self.report.failing(), self.report.confident());
        GateOutcome::on_findings("error-severity-findings", "dead-code", failing, all, run.context.policy)
    }

    pub(crate) fn next_steps(&self, run: &Run) -> Vec<NextStep> {
        let mut steps = Vec::new();
        if !self.report.findings.unused_files.is_empty() {
            let reason = "Check that no entry point is missing before you delete a file".to_owned();
            steps.push(run.next_step("list-entry-points", &["list", "--entry-points"], reason));
        }
        if self.report.cascade_hidden > 0 {
            let reason = format!("See {} hidden inside unused files", counted(self.report.cascade_hidden, "finding"));
            steps.push(run.next_step("show-cascade", &["dead-code", "--show-cascade"], reason));
        }
        steps
    }
}
