//! `fallow health`, the tool `check_health`.

use fallow_health::{HealthReport, Options, Sort};
use fallow_host::Error;
use fallow_syntax::Wanted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::run::Run;
use crate::{CommonParams, Context, GateOutcome, Operation, ReportFooter, ReportHeader};

pub struct CheckHealth;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct HealthRequest {
    /// Report functions above this cyclomatic complexity (default 20).
    #[arg(long, value_name = "N")]
    pub max_cyclomatic: Option<u32>,
    /// Report functions above this cognitive complexity (default 15).
    #[arg(long, value_name = "N")]
    pub max_cognitive: Option<u32>,
    /// What puts a function first (default cyclomatic).
    #[arg(long, value_name = "KEY")]
    pub sort: Option<Sort>,
    /// List only the first N functions; the summary still counts all.
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
    /// Report findings without failing the run.
    #[arg(long)]
    #[serde(skip)]
    pub report_only: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Serialize, Tsify)]
pub struct HealthOutput {
    #[tsify(type = "\"health\"")]
    kind: &'static str,
    #[serde(flatten)]
    pub header: ReportHeader,
    #[serde(flatten)]
    pub body: HealthBody,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

#[derive(Serialize, Tsify)]
pub struct HealthBody {
    #[tsify(type = "13")]
    schema_version: u32,
    #[serde(flatten)]
    pub report: HealthReport,
}

impl Operation for CheckHealth {
    const TOOL: &str = "check_health";
    const COMMAND: &str = "health";
    const SUMMARY: &str = "Find functions that are too complex to read or test";

    type Request = HealthRequest;
    type Response = HealthOutput;

    fn run(context: &Context, request: &HealthRequest) -> Result<HealthOutput, Error> {
        let &HealthRequest { max_cyclomatic, max_cognitive, sort, top, report_only, ref common } = request;
        let wanted = Wanted { complexity: true, ..Wanted::default() };
        context.analyze(
            common,
            |_| wanted,
            |run| {
                let body = HealthBody::new(run, &Options { max_cyclomatic, max_cognitive, top, sort });
                let footer = run.footer(vec![GateOutcome { enforced: !report_only, ..body.gate(run) }], Vec::new());
                HealthOutput { kind: "health", header: run.header(), body, footer }
            },
        )
    }

    fn footer(response: &HealthOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}

impl HealthBody {
    pub(crate) fn new(run: &Run, options: &Options) -> Self {
        Self { schema_version: 13, report: run.stage("health", || fallow_health::analyze(run.session, options)) }
    }

    pub(crate) fn gate(&self, run: &Run) -> GateOutcome {
        let (failing, all) = (self.report.failing(), self.report.summary.functions_above_threshold);
        GateOutcome::on_findings("health-findings", "complexity", failing, all, run.context.policy)
    }
}
