//! `fallow dead-code`, the tools `analyze` and `check_changed`.

use fallow_findings::Headline;
use fallow_host::Error;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use crate::dead_code::DeadCodeParams;
pub(crate) use crate::dead_code::wanted;
use crate::dead_code::{Check, CheckOutcome, Checked, GroupedOutput, PickParams};
use crate::issue_types::IssueTypes;
use crate::regression::RegressionParams;
use crate::run::Run;
use crate::sift::GroupParams;
use crate::type_aware::TypeAwareParams;
use crate::{
    Advice, BaselineParams, CommonParams, Context, Family, Hints, Operation, ReportFooter, ReportHeader, ScopeParams,
};

const SCHEMA_VERSION: u32 = 10;

pub struct Analyze;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct CheckRequest {
    /// Report only these kinds of finding.
    #[command(flatten)]
    #[tsify(type = "string[]")]
    pub issue_types: IssueTypes,
    /// Short for that entry in issue_types.
    #[arg(skip)]
    pub boundary_violations: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub dead_code: DeadCodeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub pick: PickParams,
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
    pub regression: RegressionParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub type_aware: TypeAwareParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

/// The version of the dead-code report's shape. It changes only when a reader could break.
#[derive(Serialize, Tsify)]
#[tsify(type = "10")]
pub struct SchemaVersion(u32);

#[derive(Serialize, Tsify)]
#[serde(untagged)]
pub enum CheckOrGroupedOutput {
    Flat(Box<CheckOutput>),
    Grouped(Box<GroupedOutput>),
}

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
    pub checked: Checked,
}

impl Operation for Analyze {
    const TOOL: &str = "analyze";
    const COMMAND: &str = "dead-code";
    const ALIASES: &[&str] = &["check"];
    const SUMMARY: &str = "Find unused files, exports and dependencies, broken imports and import cycles";
    const HINTS: Hints = Hints::SAVES;
    const FAMILY: Family = Family::DeadCode;
    const GUIDE: &[Advice] = &[
        (
            "confidence",
            "A finding with `confidence: \"low\"` may be wrong, and `confidence_reason` says why. Call \
             trace_export, trace_file or trace_dependency before you delete what it names.",
        ),
        (
            "issue_types",
            "A rule that is off by default, such as private-type-leaks, runs when you name it here. \
             `boundary_violations: true` is the same as naming boundary-violations.",
        ),
        (
            "group_by",
            "`owner` and `section` follow CODEOWNERS, `directory` the first folder of a path, and `package` the \
             workspace. The lists then move into `groups`.",
        ),
        (
            "finding_ids",
            "An id survives unrelated edits. To learn whether a finding is gone, pass its id here and read \
             `finding_id_query`: absence from a narrowed report proves nothing.",
        ),
        (
            "next_steps",
            "Each step has a shell command, but call the tool that its `id` names: trace-unused-export is \
             trace_export.",
        ),
    ];

    type Request = CheckRequest;
    type Response = CheckOrGroupedOutput;

    fn run(context: &Context, request: &CheckRequest) -> Result<CheckOrGroupedOutput, Error> {
        let mut named = request.issue_types.0.clone();
        named.extend(request.boundary_violations.then_some("boundary-violations"));
        let check = Check {
            params: request.dead_code,
            type_aware: Some(&request.type_aware),
            only: named.clone(),
            named: &named,
            finding_ids: &request.pick.finding_ids,
            baseline: &request.baseline,
            regression: &request.regression,
            group: request.group,
        };
        context.analyze_in(&request.common, &request.scope.with_files(&request.pick.file), wanted, |run| {
            let checked = check.run(run)?;
            Ok(match checked.outcome.groups {
                None => CheckOrGroupedOutput::Flat(Box::new(CheckOutput::new(run, checked))),
                Some(_) => CheckOrGroupedOutput::Grouped(Box::new(checked.into_grouped(
                    run,
                    "dead-code-grouped",
                    SCHEMA_VERSION,
                ))),
            })
        })
    }

    fn footer(response: &CheckOrGroupedOutput) -> Option<&ReportFooter> {
        Some(response.parts().2)
    }

    fn findings(response: &CheckOrGroupedOutput) -> Option<Vec<Headline>> {
        Some(response.parts().1.sifted.headlines.clone())
    }
}

impl CheckOrGroupedOutput {
    pub fn parts(&self) -> (&ReportHeader, &CheckOutcome, &ReportFooter) {
        match self {
            Self::Flat(flat) => (&flat.header, &flat.body.checked.outcome, &flat.footer),
            Self::Grouped(grouped) => (&grouped.header, &grouped.outcome, &grouped.footer),
        }
    }
}

impl CheckOutput {
    fn new(run: &Run, checked: Checked) -> Self {
        Self { kind: "dead-code", footer: checked.footer(run), header: run.header(), body: checked.into() }
    }
}

impl From<Checked> for DeadCodeBody {
    fn from(checked: Checked) -> Self {
        Self { schema_version: SchemaVersion(SCHEMA_VERSION), checked }
    }
}

pub struct CheckChanged;

#[derive(Deserialize, JsonSchema, Tsify)]
pub struct CheckChangedRequest {
    /// The git ref that the change started from, such as main.
    pub since: String,
    /// Only these workspaces.
    #[serde(default, deserialize_with = "crate::values::Names::list")]
    #[schemars(with = "String")]
    #[tsify(type = "string | string[]")]
    pub workspace: Vec<String>,
    #[serde(flatten)]
    pub dead_code: DeadCodeParams,
    #[serde(flatten)]
    pub baseline: BaselineParams,
    #[serde(flatten)]
    pub regression: RegressionParams,
    #[serde(flatten)]
    pub type_aware: TypeAwareParams,
    #[serde(flatten)]
    pub common: CommonParams,
}

impl Operation for CheckChanged {
    const TOOL: &str = "check_changed";
    const COMMAND: &str = "dead-code --changed-since";
    const SUMMARY: &str =
        "Find dead code in the files changed since a git ref; an id that is absent here is not thereby resolved";
    const HINTS: Hints = Hints::SAVES;
    const FAMILY: Family = Family::DeadCode;

    type Request = CheckChangedRequest;
    type Response = CheckOutput;

    fn run(context: &Context, request: &CheckChangedRequest) -> Result<CheckOutput, Error> {
        let CheckChangedRequest { since, workspace, dead_code, baseline, regression, type_aware, common } = request;
        let scope =
            ScopeParams { changed_since: Some(since.clone()), workspace: workspace.clone(), ..ScopeParams::default() };
        let group = GroupParams::default();
        let check = Check {
            params: *dead_code,
            type_aware: Some(type_aware),
            only: Vec::new(),
            named: &[],
            finding_ids: &[],
            baseline,
            regression,
            group,
        };
        context.analyze_in(common, &scope, wanted, |run| Ok(CheckOutput::new(run, check.run(run)?)))
    }

    fn footer(response: &CheckOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}
