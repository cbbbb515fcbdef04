//! `fallow health`, the tool `check_health`.

use fallow_findings::{Collector, Headline};
use fallow_health::{BASELINE, HealthFinding, HealthReport, Options, Sort};
use fallow_host::Error;
use fallow_project::Analysis;
use fallow_syntax::Wanted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::baseline::BaselinePlan;
use crate::run::{Opening, Run};
use crate::sift::{Group, GroupParams, Sieve, Sifted};
use crate::{
    Advice, BaselineParams, CommonParams, Context, Family, GateOutcome, Hints, Operation, ReportFooter, ReportHeader,
    ScopeParams,
};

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
    pub scope: ScopeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub group: GroupParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub baseline: BaselineParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub matching: MatchingParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Debug, Clone, Copy, Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct MatchingParams {
    /// Match a health baseline by counts in each file (default), or by function name.
    #[arg(long, global = true, value_name = "MODE", help_heading = "Baseline")]
    pub baseline_mode: Option<BaselineMode>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum BaselineMode {
    Count,
    Identity,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<Group<HealthOfGroup>>>,
    #[serde(flatten)]
    pub sifted: Sifted,
}

#[derive(Serialize, Tsify)]
pub struct HealthOfGroup {
    pub findings: Vec<HealthFinding>,
}

impl Operation for CheckHealth {
    const TOOL: &str = "check_health";
    const COMMAND: &str = "health";
    const SUMMARY: &str = "Find functions that are too complex to read or test";
    const HINTS: Hints = Hints::SAVES;
    const FAMILY: Family = Family::Health;
    const GUIDE: &[Advice] = &[
        ("order", "`findings` follows `sort`. With `top`, `summary` still counts every function."),
        (
            "metrics",
            "Cyclomatic complexity counts the paths that tests must cover. Cognitive complexity grows with \
             nesting, and tells better what is hard to read.",
        ),
    ];

    type Request = HealthRequest;
    type Response = HealthOutput;

    fn run(context: &Context, request: &HealthRequest) -> Result<HealthOutput, Error> {
        let &HealthRequest { max_cyclomatic, max_cognitive, sort, top, report_only, .. } = request;
        let wanted = Wanted { complexity: true, ..Wanted::default() };
        let scope = ScopeParams { no_package_baselines: true, ..request.scope.clone() };
        let opening = Opening { common: &request.common, scope: Some(&scope), analysis: Analysis::Health };
        let options = Options { max_cyclomatic, max_cognitive, top, sort };
        context.open(
            &opening,
            |_| wanted,
            |run| {
                let body = HealthBody::new(run, &options, &request.baseline, request.matching, request.group)?;
                let mut footer = run.footer([vec![body.gate(run)], body.sifted.gates.clone()].concat(), Vec::new());
                footer.gate_outcomes.values_mut().for_each(|gate| gate.enforced &= !report_only);
                Ok(HealthOutput { kind: "health", header: run.header(), body, footer })
            },
        )
    }

    fn footer(response: &HealthOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }

    fn findings(response: &HealthOutput) -> Option<Vec<Headline>> {
        Some(response.body.headlines())
    }
}

impl HealthBody {
    pub(crate) fn new(
        run: &Run,
        options: &Options,
        params: &BaselineParams,
        matching: MatchingParams,
        group: GroupParams,
    ) -> Result<Self, Error> {
        let collector = &Collector::new(run.session, &[]);
        let mut found = run.stage("health", || fallow_health::find(run.session, options, collector));
        let configured = run.session.project.config.baselines.health.as_deref();
        let by_identity = matching.baseline_mode == Some(BaselineMode::Identity);
        let baseline = BaselinePlan { format: &BASELINE, params, configured, by_identity };
        let mut sifted = Sieve { baseline, collector, narrowings: Vec::new() }.sift(run, &mut found.findings)?;
        let groups = sifted.group(run, group, &found.findings, |findings| HealthOfGroup { findings })?;
        Ok(Self { schema_version: 13, report: found.report(options), groups, sifted })
    }

    /// Those that `top` leaves in.
    pub(crate) fn headlines(&self) -> Vec<Headline> {
        self.sifted.headlines[..self.report.findings.len()].to_vec()
    }

    pub(crate) fn gate(&self, run: &Run) -> GateOutcome {
        GateOutcome::on_findings("health-findings", "complexity", &self.sifted, run.context.policy)
    }
}
