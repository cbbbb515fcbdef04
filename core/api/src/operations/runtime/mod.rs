//! `fallow coverage`: the tool `check_runtime_coverage`, and four that each answer with one of its lists.

pub mod cloud;
mod inquiry;
mod labels;
mod request;
mod server;
pub mod upload;

use fallow_findings::Headline;
use fallow_health::Debts;
use fallow_host::Error;
use fallow_project::Analysis;
use fallow_runtime::RuntimeCoverage;
pub(crate) use inquiry::changed_lines;
use serde::Serialize;
use tsify::Tsify;

pub(crate) use self::inquiry::Inquiry;
pub use self::request::{RuntimeLimitParams, RuntimeListParams, RuntimeParams, RuntimeRequest};
use super::check_health::{HealthBody, HealthRequest};
use crate::run::{Opening, Run};
use crate::{Advice, Context, Family, GateOutcome, Operation, Policy, ReportFooter, ReportHeader, ScopeParams};

/// Complexity findings are graver than runtime ones, so all of them would push those off the first page.
const COMPLEX_FUNCTIONS_LISTED: usize = 10;

pub struct CheckRuntimeCoverage;
pub struct GetHotPaths;
pub struct GetBlastRadius;
pub struct GetImportance;
pub struct GetCleanupCandidates;

#[derive(Serialize, Tsify)]
pub struct RuntimeCoverageOutput {
    #[tsify(type = "\"runtime-coverage\"")]
    kind: &'static str,
    #[serde(flatten)]
    pub header: ReportHeader,
    pub runtime_coverage: RuntimeCoverage,
    /// The complexity section of the health report, with its first ten findings unless `top` is set.
    /// It has no bearing on the exit code.
    #[serde(flatten)]
    pub health: HealthBody,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

#[derive(Serialize, Tsify)]
pub struct RuntimeListOutput {
    #[tsify(type = "\"runtime-coverage\"")]
    kind: &'static str,
    #[tsify(type = "1")]
    schema_version: u32,
    #[serde(flatten)]
    pub header: ReportHeader,
    pub runtime_coverage: RuntimeCoverage,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

const CAPTURING: Advice = (
    "capturing",
    "Run the program with `NODE_V8_COVERAGE=<folder>` and pass that folder as `coverage`. Read `warnings` and \
     `summary.capture_quality` first: counts say only what happened while the program was watched.",
);
const MAPPING: Advice = (
    "mapping",
    "`resolution_status` is null when the source itself ran. Trust `resolved`. With `fallback` or `unresolved` the \
     count may belong to other code, so ask for a full source map before you edit.",
);
const VERDICTS: Advice = (
    "verdicts",
    "Delete only what is `safe_to_delete`: it is statically unused and never ran in enough calls. For \
     `review_required`, `evidence.missing` names what is lacking. `coverage_unavailable` is no evidence either way.",
);

impl Operation for CheckRuntimeCoverage {
    const TOOL: &str = "check_runtime_coverage";
    const COMMAND: &str = "coverage analyze";
    const SUMMARY: &str = "Find hot and never-run functions in a V8 or Istanbul capture, beside the complex ones";
    const FAMILY: Family = Family::Runtime;
    const GUIDE: &[Advice] = &[
        CAPTURING,
        VERDICTS,
        MAPPING,
        ("size", "`runtime_coverage` has four long lists. Pass `top`, or call the `get_*` tool of the one you need."),
    ];

    type Request = RuntimeRequest;
    type Response = RuntimeCoverageOutput;

    fn run(context: &Context, request: &RuntimeRequest) -> Result<RuntimeCoverageOutput, Error> {
        request.run(context, |run, runtime_coverage| {
            let top = request.lists.top.or(Some(COMPLEX_FUNCTIONS_LISTED));
            let mut of_health = HealthRequest { max_crap: request.lists.max_crap, top, ..Default::default() };
            of_health.sections.complexity = true;
            let health = HealthBody::new(run, &of_health, Debts::default(), false)?;
            let mut footer = footer(run, &runtime_coverage);
            footer.warnings.extend_from_slice(&health.warnings);
            Ok(RuntimeCoverageOutput {
                kind: "runtime-coverage",
                header: run.header(),
                runtime_coverage,
                health,
                footer,
            })
        })
    }

    fn footer(response: &RuntimeCoverageOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }

    fn findings(response: &RuntimeCoverageOutput) -> Option<Vec<Headline>> {
        Some(response.runtime_coverage.headlines())
    }
}

/// Declares a tool that answers with the summary and one list of [`RuntimeCoverage`].
macro_rules! list_tool {
    ($operation:ty, $tool:literal, $command:literal, $list:expr, $summary:literal, $advice:expr) => {
        impl Operation for $operation {
            const TOOL: &str = $tool;
            const COMMAND: &str = $command;
            const SUMMARY: &str = $summary;
            const FAMILY: Family = Family::Runtime;
            const GUIDE: &[Advice] = &[$advice, CAPTURING, MAPPING];

            type Request = RuntimeRequest;
            type Response = RuntimeListOutput;

            fn run(context: &Context, request: &RuntimeRequest) -> Result<RuntimeListOutput, Error> {
                request.list(context, $list)
            }

            fn footer(response: &RuntimeListOutput) -> Option<&ReportFooter> {
                Some(&response.footer)
            }

            fn findings(response: &RuntimeListOutput) -> Option<Vec<Headline>> {
                response.runtime_coverage.findings.as_ref().map(|_| response.runtime_coverage.headlines())
            }
        }
    };
}

list_tool!(
    GetHotPaths,
    "get_hot_paths",
    "coverage hot-paths",
    List::HotPaths,
    "List the functions that a capture shows to run most, with their cost",
    (
        "speed",
        "To choose what to speed up, take the rows whose `optimization_target.cost_basis` is `inner_iterations` first, \
         by `cost_score`. Scores count rounds and calls, not time: confirm with a profiler."
    )
);
list_tool!(
    GetBlastRadius,
    "get_blast_radius",
    "coverage blast-radius",
    List::BlastRadius,
    "Rank the functions that ran by their callers and those callers' traffic",
    (
        "bands",
        "`high` is busy and widely called, `medium` one of the two. Callers are those that static analysis can prove, \
         so a handler that a framework calls has none. `trace` lists them."
    )
);
list_tool!(
    GetImportance,
    "get_importance",
    "coverage importance",
    List::Importance,
    "Score the functions that ran from 0 to 100, by traffic, complexity and owners",
    ("score", "Traffic gives up to 60 points, cyclomatic complexity 30, and having few owners 10.")
);
list_tool!(
    GetCleanupCandidates,
    "get_cleanup_candidates",
    "coverage cleanup",
    List::Findings,
    "List the functions that ran seldom or never, and say which are safe to delete",
    VERDICTS
);

#[derive(Clone, Copy, PartialEq, Eq)]
enum List {
    Findings,
    HotPaths,
    BlastRadius,
    Importance,
}

impl RuntimeRequest {
    fn run<T: Send>(
        &self,
        context: &Context,
        finish: impl FnOnce(&Run, RuntimeCoverage) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let scope = ScopeParams { no_package_baselines: true, ..self.scope.clone() };
        let opening = Opening { common: &self.common, scope: Some(&scope), analysis: Analysis::Health, history: None };
        context.open(&opening, |_| fallow_runtime::WANTED, |run| finish(run, Inquiry::of(self).answer(run, None)?))
    }

    fn list(&self, context: &Context, list: List) -> Result<RuntimeListOutput, Error> {
        self.run(context, |run, all| {
            let runtime_coverage = RuntimeCoverage {
                findings: all.findings.filter(|_| list == List::Findings),
                hot_paths: all.hot_paths.filter(|_| list == List::HotPaths),
                blast_radius: all.blast_radius.filter(|_| list == List::BlastRadius || self.lists.blast_radius),
                importance: all.importance.filter(|_| list == List::Importance || self.lists.importance),
                ..all
            };
            let (header, footer) = (run.header(), footer(run, &runtime_coverage));
            Ok(RuntimeListOutput { kind: "runtime-coverage", schema_version: 1, header, runtime_coverage, footer })
        })
    }
}

fn footer(run: &Run, report: &RuntimeCoverage) -> ReportFooter {
    let gate = report.findings.as_ref().map(|_| gate(report, run.context.policy));
    let mut footer = run.footer(Vec::from_iter(gate), Vec::new());
    footer.warnings.extend(warnings(report));
    footer
}

/// Every rule is a warning unless the config raises it.
pub(crate) fn gate(report: &RuntimeCoverage, policy: Policy) -> GateOutcome {
    GateOutcome::on_headlines("runtime-coverage", "runtime", &report.all_findings, policy)
}

pub(crate) fn warnings(report: &RuntimeCoverage) -> impl Iterator<Item = String> {
    report.warnings.iter().map(|warning| warning.message.clone())
}
