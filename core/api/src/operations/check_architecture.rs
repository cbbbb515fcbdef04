//! `fallow architecture`, the tool `check_architecture`: the dead-code rules that are about structure.

use fallow_findings::Headline;
use fallow_host::Error;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::dead_code::{Check, CheckOutcome, Checked, DeadCodeParams, GroupedOutput, PickParams, wanted};
use crate::regression::RegressionParams;
use crate::sift::GroupParams;
use crate::{BaselineParams, CommonParams, Context, Family, Operation, ReportFooter, ReportHeader, ScopeParams};

const SCHEMA_VERSION: u32 = 2;

/// The flags of the rules, by the selector that picks them: cycles, boundaries and policy.
pub(crate) const FLAGS: [&[&str]; 3] =
    [&["circular-deps", "re-export-cycles", "package-cycles"], &["boundary-violations"], &["policy-violations"]];

pub struct CheckArchitecture;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct ArchitectureRequest {
    /// Report import cycles. With no selector, all three are reported.
    #[arg(long)]
    pub cycles: bool,
    /// Report imports and calls that break the zones.
    #[arg(long)]
    pub boundaries: bool,
    /// Report what the rule packs ban.
    #[arg(long)]
    pub policy: bool,
    /// Report only findings that this dead-code baseline lacks.
    #[arg(skip)]
    baseline: Option<String>,
    /// Ignore the baseline that the config names.
    #[arg(skip)]
    no_baseline: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub pick: PickParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub scope: ScopeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub group: GroupParams,
    // Only the command can save, so that the tool stays read-only.
    #[command(flatten)]
    #[serde(skip)]
    baseline_flags: BaselineParams,
    #[command(flatten)]
    #[serde(skip)]
    regression_flags: RegressionParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Serialize, Tsify)]
#[serde(untagged)]
pub enum ArchitectureOrGroupedOutput {
    Flat(Box<ArchitectureOutput>),
    Grouped(Box<GroupedOutput>),
}

#[derive(Serialize, Tsify)]
pub struct ArchitectureOutput {
    #[tsify(type = "\"architecture\"")]
    kind: &'static str,
    #[tsify(type = "2")]
    schema_version: u32,
    #[serde(flatten)]
    pub header: ReportHeader,
    #[serde(flatten)]
    pub checked: Checked,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl Operation for CheckArchitecture {
    const TOOL: &str = "check_architecture";
    const COMMAND: &str = "architecture";
    const SUMMARY: &str =
        "Check for import cycles, broken zone boundaries and banned calls or imports, as after an edit";
    const FAMILY: Family = Family::Architecture;

    type Request = ArchitectureRequest;
    type Response = ArchitectureOrGroupedOutput;

    fn run(context: &Context, request: &ArchitectureRequest) -> Result<ArchitectureOrGroupedOutput, Error> {
        let selectors = [request.cycles, request.boundaries, request.policy];
        let selected = FLAGS.into_iter().zip(selectors).filter(|(_, is)| *is || !selectors.contains(&true));
        let flags = request.baseline_flags.clone();
        let baseline = BaselineParams {
            baseline: request.baseline.clone().or(flags.baseline),
            no_baseline: request.no_baseline || flags.no_baseline,
            ..flags
        };
        let check = Check {
            params: DeadCodeParams::default(),
            type_aware: None,
            only: selected.flat_map(|(flags, _)| flags).copied().collect(),
            named: &[],
            finding_ids: &request.pick.finding_ids,
            baseline: &baseline,
            regression: &request.regression_flags,
            group: request.group,
        };
        context.analyze_in(&request.common, &request.scope.with_files(&request.pick.file), wanted, |run| {
            let checked = check.run(run)?;
            if checked.outcome.groups.is_some() {
                let grouped = checked.into_grouped(run, "architecture-grouped", SCHEMA_VERSION);
                return Ok(ArchitectureOrGroupedOutput::Grouped(Box::new(grouped)));
            }
            let (footer, header) = (checked.footer(run), run.header());
            let flat =
                ArchitectureOutput { kind: "architecture", schema_version: SCHEMA_VERSION, header, checked, footer };
            Ok(ArchitectureOrGroupedOutput::Flat(Box::new(flat)))
        })
    }

    fn footer(response: &ArchitectureOrGroupedOutput) -> Option<&ReportFooter> {
        Some(response.parts().2)
    }

    fn findings(response: &ArchitectureOrGroupedOutput) -> Option<Vec<Headline>> {
        Some(response.parts().1.sifted.headlines.clone())
    }
}

impl ArchitectureOrGroupedOutput {
    pub fn parts(&self) -> (&ReportHeader, &CheckOutcome, &ReportFooter) {
        match self {
            Self::Flat(flat) => (&flat.header, &flat.checked.outcome, &flat.footer),
            Self::Grouped(grouped) => (&grouped.header, &grouped.outcome, &grouped.footer),
        }
    }
}
