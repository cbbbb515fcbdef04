//! `fallow dupes`, the tool `find_dupes`.

use fallow_dupes::{BASELINE, CloneGroup, DupesReport, Options};
use fallow_findings::{Collector, Headline};
use fallow_host::Error;
use fallow_project::{Analysis, DuplicatesMode, Severity};
use fallow_syntax::Wanted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Number;
use tsify::Tsify;

use crate::baseline::BaselinePlan;
use crate::run::{Opening, Run};
use crate::sift::{Group, GroupParams, Sieve, Sifted};
use crate::values::{AtLeast, Percent, on_or_off};
use crate::words::counted;
use crate::{
    Advice, BaselineParams, CommonParams, Context, Family, GateOutcome, Hints, Operation, ReportFooter, ReportHeader,
    ScopeParams,
};

pub struct FindDupes;

/// Declares the settings of clone detection under the given names, since the bare run puts `dupes_` before each.
macro_rules! clone_params {
    ($name:ident: $mode:ident $min_tokens:ident $min_lines:ident $min_occurrences:ident $threshold:ident
        $skip_local:ident $ignore_imports:ident $no_ignore_imports:ident) => {
        #[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
        #[serde(default)]
        pub struct $name {
            /// How alike copies must be (default mild).
            #[arg(long, value_name = "MODE")]
            pub $mode: Option<DuplicatesMode>,
            /// Smallest clone in tokens (default 50).
            #[arg(long, value_name = "N")]
            #[tsify(type = "number")]
            pub $min_tokens: Option<AtLeast<1>>,
            /// Smallest clone in lines (default 5).
            #[arg(long, value_name = "N")]
            #[tsify(type = "number")]
            pub $min_lines: Option<AtLeast<1>>,
            /// Fewest copies that make a clone group (default 2).
            #[arg(long, value_name = "N")]
            #[tsify(type = "number")]
            pub $min_occurrences: Option<AtLeast<2>>,
            /// Fail above this percentage of duplicated lines; 0 never fails.
            #[arg(long, value_name = "PERCENT")]
            #[tsify(type = "number")]
            pub $threshold: Option<Percent>,
            /// Leave out clones whose copies all lie in one folder.
            #[arg(long, num_args = 0, default_missing_value = "true")]
            pub $skip_local: Option<bool>,
            /// Do not compare import declarations (the default).
            #[arg(long, num_args = 0, default_missing_value = "true")]
            pub $ignore_imports: Option<bool>,
            /// Compare import declarations too.
            #[arg(long, conflicts_with = stringify!($ignore_imports))]
            #[serde(skip)]
            pub $no_ignore_imports: bool,
            /// Add the source text of each copy.
            #[arg(long = "no-fragments", action = clap::ArgAction::SetFalse)]
            #[arg(help = "Leave the source text of each copy out of JSON")]
            pub include_fragments: bool,
        }

        impl $name {
            pub(crate) fn options(&self) -> Options {
                Options {
                    mode: self.$mode,
                    min_tokens: self.$min_tokens.map(AtLeast::count),
                    min_lines: self.$min_lines.map(AtLeast::count),
                    min_occurrences: self.$min_occurrences.map(AtLeast::count),
                    threshold: self.$threshold.map(Percent::get),
                    skip_local: self.$skip_local,
                    ignore_imports: on_or_off(self.$ignore_imports, self.$no_ignore_imports),
                    fragments: self.include_fragments,
                    top: None,
                }
            }
        }
    };
}

clone_params!(CloneParams: mode min_tokens min_lines min_occurrences threshold skip_local ignore_imports no_ignore_imports);
clone_params!(PrefixedCloneParams: dupes_mode dupes_min_tokens dupes_min_lines dupes_min_occurrences dupes_threshold
    dupes_skip_local dupes_ignore_imports dupes_no_ignore_imports);

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct DupesRequest {
    #[command(flatten)]
    #[serde(flatten)]
    pub clones: CloneParams,
    /// List only the first N clone groups; the statistics still count all.
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
    /// No effect; true adds a warning that says so.
    #[arg(skip)]
    pub cross_language: bool,
    /// No effect; true adds a warning that says so.
    #[arg(skip)]
    pub ignore_symlinks: bool,
    /// No effect: workspace_diagnostics always names what was skipped.
    #[arg(skip)]
    pub explain_skipped: bool,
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
    pub common: CommonParams,
}

#[derive(Serialize, Tsify)]
pub struct DupesOutput {
    #[tsify(type = "\"dupes\"")]
    kind: &'static str,
    #[serde(flatten)]
    pub header: ReportHeader,
    #[serde(flatten)]
    pub body: DupesBody,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

#[derive(Serialize, Tsify)]
pub struct DupesBody {
    #[tsify(type = "10")]
    schema_version: u32,
    #[serde(flatten)]
    pub report: DupesReport,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<Group<ClonesOfGroup>>>,
    #[serde(flatten)]
    pub sifted: Sifted,
}

#[derive(Serialize, Tsify)]
pub struct ClonesOfGroup {
    pub clone_groups: Vec<CloneGroup>,
}

impl Operation for FindDupes {
    const TOOL: &str = "find_dupes";
    const COMMAND: &str = "dupes";
    const SUMMARY: &str = "Find copied code across all files";
    const HINTS: Hints = Hints::SAVES;
    const FAMILY: Family = Family::Duplication;
    const GUIDE: &[Advice] = &[
        (
            "order",
            "`clone_groups` starts with the clones that matter most. `clone_families` holds the same groups \
             again, by their set of files, and so comes on the last pages.",
        ),
        ("source", "A copy is a file and a range of lines. Reading those is cheaper than `include_fragments`."),
    ];

    type Request = DupesRequest;
    type Response = DupesOutput;

    fn run(context: &Context, request: &DupesRequest) -> Result<DupesOutput, Error> {
        let wanted = Wanted { tokens: true, ..Wanted::default() };
        let opening = Opening { common: &request.common, scope: Some(&request.scope), analysis: Analysis::Dupes };
        let options = Options { top: request.top, ..request.clones.options() };
        context.open(
            &opening,
            |_| wanted,
            |run| {
                let body = DupesBody::new(run, &options, &request.baseline, request.group)?;
                let mut footer = run.footer([body.gates(run), body.sifted.gates.clone()].concat(), Vec::new());
                let idle = [("cross_language", request.cross_language), ("ignore_symlinks", request.ignore_symlinks)];
                let idle = idle.into_iter().filter(|&(_, is_set)| is_set);
                footer.warnings.extend(idle.map(|(name, _)| format!("`{name}` is not supported and had no effect.")));
                Ok(DupesOutput { kind: "dupes", header: run.header(), body, footer })
            },
        )
    }

    fn footer(response: &DupesOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }

    fn findings(response: &DupesOutput) -> Option<Vec<Headline>> {
        Some(response.body.headlines())
    }
}

impl DupesBody {
    pub(crate) fn new(
        run: &Run,
        options: &Options,
        params: &BaselineParams,
        group: GroupParams,
    ) -> Result<Self, Error> {
        let collector = &Collector::new(run.session, &[]);
        let mut found = run.stage("duplication", || fallow_dupes::find(run.session, options, collector));
        let configured = run.session.project.config.baselines.dupes.as_deref();
        let baseline = BaselinePlan { format: &BASELINE, params, configured, by_identity: false };
        let mut sifted = Sieve { baseline, collector, narrowings: Vec::new() }.sift(run, &mut found.groups)?;
        let groups = sifted.group(run, group, &found.groups, |clone_groups| ClonesOfGroup { clone_groups })?;
        Ok(Self { schema_version: 10, report: found.report(options), groups, sifted })
    }

    /// Those that `top` leaves in.
    pub(crate) fn headlines(&self) -> Vec<Headline> {
        self.sifted.headlines[..self.report.clone_groups.len()].to_vec()
    }

    /// Duplication fails a run only on request.
    pub(crate) fn gates(&self, run: &Run) -> Vec<GateOutcome> {
        let mut gates = Vec::new();
        if let Some(threshold) = self.report.threshold {
            let share = self.report.stats.duplication_percentage;
            let cause = format!("{share:.2}% duplication against a threshold of {threshold}%");
            let observed = Number::from_f64(share).unwrap_or(0.into());
            let gate = GateOutcome::new("duplication-threshold", self.report.exceeds_threshold(), observed, cause);
            gates.push(GateOutcome { threshold: Some(threshold), ..gate });
        }
        let on_any = run.context.policy.fail_on_issues;
        let groups = self.sifted.failing_from(if on_any { Severity::Warn } else { Severity::Error });
        if on_any || groups > 0 {
            let gate =
                GateOutcome::new("duplication-findings", groups > 0, groups.into(), counted(groups, "clone group"));
            gates.push(GateOutcome { threshold: Some(0.0), ..gate });
        }
        gates
    }
}
