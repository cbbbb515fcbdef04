//! `fallow flags`, the tool `feature_flags`.

use fallow_findings::{Finding, Findings, Headline, Location};
use fallow_flags::retirement::{self, FlagAgeMode, FlagRetirement, RetirementOrder, RetirementReason, VendorState};
use fallow_flags::{FeatureFlag, UnnamedFlagRead};
use fallow_host::{Error, ErrorCode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::run::Run;
use crate::words::counted;
use crate::{Advice, CommonParams, Context, Family, GateOutcome, Operation, ReportFooter, ReportHeader, ScopeParams};

pub struct FeatureFlags;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct FeatureFlagsRequest {
    /// List only the first N of each list.
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
    /// Add each flag's age and the reasons to retire it.
    #[arg(long, help_heading = "Retirement")]
    pub retirement: bool,
    /// JSON file with the vendor's state of each flag, relative to the root.
    #[arg(long, value_name = "FILE", requires = "retirement", help_heading = "Retirement")]
    pub flag_state: Option<String>,
    /// How git measures age; blame by default.
    #[arg(long, value_name = "MODE", requires = "retirement", help_heading = "Retirement")]
    pub flag_age: Option<FlagAgeMode>,
    /// Only flags with one of these reasons.
    #[arg(long, value_name = "CODE", value_delimiter = ',', requires = "retirement", help_heading = "Retirement")]
    #[serde(skip)]
    pub reason: Vec<RetirementReason>,
    /// Oldest first (the default), least read first, or by name.
    #[arg(long, value_name = "KEY", requires = "retirement", help_heading = "Retirement")]
    #[serde(skip)]
    pub sort: Option<RetirementOrder>,
    /// Only flags of at least this age.
    #[arg(long, value_name = "DAYS", requires = "retirement", help_heading = "Retirement")]
    #[serde(skip)]
    pub min_age: Option<u32>,
    /// Fail when a flag is older than this.
    #[arg(long, value_name = "DAYS", requires = "retirement", help_heading = "Retirement")]
    #[serde(skip)]
    pub max_flag_age: Option<u32>,
    #[command(flatten)]
    #[serde(flatten)]
    pub scope: ScopeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Serialize, Tsify)]
pub struct FeatureFlagsOutput {
    #[tsify(type = "\"feature-flags\"")]
    kind: &'static str,
    #[tsify(type = "8")]
    schema_version: u32,
    #[serde(flatten)]
    pub header: ReportHeader,
    /// One for each place that reads or defines a flag.
    pub feature_flags: Vec<Finding<FeatureFlag>>,
    /// How many places are listed.
    pub total_flags: usize,
    /// How many more `top` left out.
    pub omitted_flags: usize,
    /// How many reads have a name that is only known at run time.
    pub total_unnamed_reads: usize,
    pub unnamed_reads: Vec<UnnamedFlagRead>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retirement: Option<FlagRetirement>,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl Operation for FeatureFlags {
    const TOOL: &str = "feature_flags";
    const COMMAND: &str = "flags";
    const SUMMARY: &str = "Find feature flags in environment gates, SDK calls and config objects";
    const FAMILY: Family = Family::Project;
    const GUIDE: &[Advice] = &[
        (
            "completeness",
            "Before you remove a flag, look at `unnamed_reads`: each computes its name, and may read any flag. Add a \
             function that is missed to `flags.sdkPatterns` in the config.",
        ),
        (
            "retirement",
            "`flag_state` and `flag_age` need `retirement`. A reason is a hint: `single-read-site` only says that the \
             flag is cheap to remove. An age by `blame` is a lower bound; `pickaxe` searches the whole history.",
        ),
    ];

    type Request = FeatureFlagsRequest;
    type Response = FeatureFlagsOutput;

    fn run(context: &Context, request: &FeatureFlagsRequest) -> Result<FeatureFlagsOutput, Error> {
        let invalid = |message| Error::new(ErrorCode::InvalidParameters, message);
        if !request.retirement && (request.flag_state.is_some() || request.flag_age.is_some()) {
            return Err(invalid("`flag_state` and `flag_age` need `retirement`").with_help("Set `retirement` to true."));
        }
        if request.flag_age == Some(FlagAgeMode::Off) && request.min_age.or(request.max_flag_age).is_some() {
            return Err(invalid("--min-age and --max-flag-age need ages").with_help("Leave out --flag-age off."));
        }
        context.analyze_in(&request.common, &request.scope, |_| fallow_flags::wanted(), |run| report(run, request))
    }

    fn footer(response: &FeatureFlagsOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }

    fn findings(response: &FeatureFlagsOutput) -> Option<Vec<Headline>> {
        Some(response.feature_flags.headlines())
    }
}

fn report(run: &Run, request: &FeatureFlagsRequest) -> Result<FeatureFlagsOutput, Error> {
    let project = &run.session.project;
    let vendor = request.flag_state.as_deref().map(|path| VendorState::read(project, path)).transpose()?;
    let mut flags = run.stage("flags", || fallow_flags::analyze(run.session));
    let is_in_scope = |location: &Location| run.scope.contains_place(&fallow_flags::RULE, &location.place());
    flags.findings.retain(|finding| is_in_scope(&finding.location));
    flags.unnamed.retain(|read| is_in_scope(&read.location));

    let options = retirement::Options {
        age: request.flag_age.unwrap_or_default(),
        vendor: vendor.as_ref(),
        is_whole: run.scope.is_whole(),
        reasons: &request.reason,
        order: request.sort.unwrap_or_default(),
        min_age: request.min_age,
        max_age: request.max_flag_age,
    };
    let retire = || run.stage("retirement", || retirement::report(project, &flags, &is_in_scope, &options));
    let mut retirement = request.retirement.then(retire);
    let gate = retirement.as_ref().and_then(|it| it.max_flag_age.as_ref()).map(|check| {
        let cause =
            format!("{} older than {}", counted(check.flags.len(), "flag"), counted(check.max_days as usize, "day"));
        GateOutcome::new("flag-age", check.exceeded, check.flags.len().into(), cause)
    });
    let mut footer = run.footer(Vec::from_iter(gate), Vec::new());

    let (top, found, total_unnamed_reads) =
        (request.top.unwrap_or(usize::MAX), flags.findings.len(), flags.unnamed.len());
    flags.findings.truncate(top);
    flags.unnamed.truncate(top);
    if let Some(retirement) = &mut retirement {
        retirement.flags.truncate(top);
        footer.warnings.append(&mut retirement.warnings);
    }
    Ok(FeatureFlagsOutput {
        kind: "feature-flags",
        schema_version: 8,
        header: run.header(),
        total_flags: flags.findings.len(),
        omitted_flags: found - flags.findings.len(),
        feature_flags: flags.findings,
        total_unnamed_reads,
        unnamed_reads: flags.unnamed,
        retirement,
        footer,
    })
}
