//! `fallow dupes`, the tool `find_dupes`.

use fallow_dupes::{BASELINE, ClonesOfGroup, DupesReport, Options};
use fallow_findings::{Collector, Headline};
use fallow_host::Error;
use fallow_project::{Analysis, DuplicatesMode, Severity};
use fallow_syntax::Wanted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Number;
use tsify::Tsify;

use crate::baseline::BaselinePlan;
use crate::envelope::NextStep;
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
    ($name:ident: $mode:ident $near:ident $min_tokens:ident $min_lines:ident $min_occurrences:ident $threshold:ident
        $skip_local:ident $cross_language:ident $ignore_imports:ident $no_ignore_imports:ident
        $ignore_symlinks:ident $no_ignore_symlinks:ident) => {
        #[derive(Default, Clone, clap::Args, Deserialize, JsonSchema, Tsify)]
        #[serde(default)]
        pub struct $name {
            /// How alike copies must be (default mild).
            #[arg(long, value_name = "MODE")]
            pub $mode: Option<DuplicatesMode>,
            /// Also find functions that were copied and then edited.
            #[arg(long, num_args = 0, default_missing_value = "true")]
            pub $near: Option<bool>,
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
            /// Ignore types, so that TypeScript can match JavaScript.
            #[arg(long, num_args = 0, default_missing_value = "true")]
            pub $cross_language: Option<bool>,
            /// Do not compare import declarations (the default).
            #[arg(long, num_args = 0, default_missing_value = "true")]
            pub $ignore_imports: Option<bool>,
            /// Compare import declarations too.
            #[arg(long, conflicts_with = stringify!($ignore_imports))]
            #[serde(skip)]
            pub $no_ignore_imports: bool,
            /// Leave out files that are symbolic links.
            #[arg(long, num_args = 0, default_missing_value = "true")]
            pub $ignore_symlinks: Option<bool>,
            /// Compare symbolic links too (the default).
            #[arg(long, conflicts_with = stringify!($ignore_symlinks))]
            #[serde(skip)]
            pub $no_ignore_symlinks: bool,
            /// Add the source text of each copy.
            #[arg(long = "no-fragments", action = clap::ArgAction::SetFalse)]
            #[arg(help = "Leave the source text of each copy out of JSON")]
            pub include_fragments: bool,
        }

        impl $name {
            pub(crate) fn options(&self) -> Options {
                Options {
                    mode: self.$mode,
                    near: self.$near,
                    min_tokens: self.$min_tokens.map(AtLeast::count),
                    min_lines: self.$min_lines.map(AtLeast::count),
                    min_occurrences: self.$min_occurrences.map(AtLeast::count),
                    threshold: self.$threshold.map(Percent::get),
                    skip_local: self.$skip_local,
                    ignore_imports: on_or_off(self.$ignore_imports, self.$no_ignore_imports),
                    ignore_symlinks: on_or_off(self.$ignore_symlinks, self.$no_ignore_symlinks),
                    cross_language: self.$cross_language,
                    fragments: self.include_fragments,
                    top: None,
                }
            }
        }
    };
}

clone_params!(CloneParams: mode near min_tokens min_lines min_occurrences threshold skip_local cross_language
    ignore_imports no_ignore_imports ignore_symlinks no_ignore_symlinks);
clone_params!(PrefixedCloneParams: dupes_mode dupes_near dupes_min_tokens dupes_min_lines dupes_min_occurrences
    dupes_threshold dupes_skip_local dupes_cross_language dupes_ignore_imports dupes_no_ignore_imports
    dupes_ignore_symlinks dupes_no_ignore_symlinks);

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct DupesRequest {
    #[command(flatten)]
    #[serde(flatten)]
    pub clones: CloneParams,
    /// List only the first N clone groups; the statistics still count all.
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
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
    /// Known in an audit, whose `stats` are only about the change.
    #[serde(skip)]
    pub(crate) is_project_over_threshold: bool,
    /// For health to build on, unless a parameter changed what is found.
    #[serde(skip)]
    pub(crate) debts: Option<fallow_health::Duplication>,
    #[serde(skip)]
    pub(crate) warning: Option<String>,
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
        ("trace", "`trace_clone` takes a `fingerprint`, with the same `mode`, `near` and limits as this call."),
        ("source", "A copy is a file and a range of lines. Reading those is cheaper than `include_fragments`."),
    ];

    type Request = DupesRequest;
    type Response = DupesOutput;

    fn run(context: &Context, request: &DupesRequest) -> Result<DupesOutput, Error> {
        let wanted = Wanted { tokens: true, ..Wanted::default() };
        let opening =
            Opening { common: &request.common, scope: Some(&request.scope), analysis: Analysis::Dupes, history: None };
        let options = Options { top: request.top, ..request.clones.options() };
        context.open(
            &opening,
            |_| wanted,
            |run| {
                let body = DupesBody::new(run, &options, &request.baseline, request.group)?;
                let gates = [body.gates(run), body.sifted.gates.clone()].concat();
                let steps = Vec::from_iter(body.next_step(run, &options));
                let mut footer = run.report_footer(gates, steps, !body.report.clone_groups.is_empty());
                footer.warnings.extend(body.warning.clone());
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
        let is_as_configured =
            Options { threshold: None, top: None, fragments: false, ..options.clone() } == Options::default();
        let debts = is_as_configured.then(|| super::check_health::inputs::duplication(&found));
        let is_project_over_threshold = run.auditor.is_some() && found.exceeds_threshold();
        let configured = run.session.project.config.baselines.dupes.as_deref();
        let baseline = BaselinePlan { format: &BASELINE, params, configured, by_identity: false };
        let mut sifted = Sieve { baseline, collector, narrowings: Vec::new() }.sift(run, &mut found.groups)?;
        found.hide_rare();
        sifted.headlines = fallow_findings::Findings::headlines(&found.groups);
        let warning = found.warning().filter(|_| is_as_configured && sifted.narrowings.is_empty());
        sifted.audit(run, &mut found.groups, |auditor, groups| auditor.clones(groups));
        let groups = sifted.group(run, group, &found.groups, |part| found.part(part))?;
        Ok(Self {
            schema_version: 10,
            report: found.report(options),
            groups,
            sifted,
            is_project_over_threshold,
            debts,
            warning,
        })
    }

    /// Those that `top` leaves in.
    pub(crate) fn headlines(&self) -> Vec<Headline> {
        self.sifted.headlines[..self.report.clone_groups.len()].to_vec()
    }

    pub(crate) fn next_step(&self, run: &Run, options: &Options) -> Option<NextStep> {
        let flags = search_flags(options);
        let words = ["dupes", "--trace", &self.report.clone_groups.first()?.fingerprint];
        let words: Vec<&str> = words.into_iter().chain(flags.iter().map(String::as_str)).collect();
        Some(run.next_step(
            "trace-clone",
            &words,
            "See every copy of the first clone, and how to merge them".to_owned(),
        ))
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

/// The flags that make another run find the same groups.
fn search_flags(options: &Options) -> Vec<String> {
    let mode = options.mode.as_ref().and_then(clap::ValueEnum::to_possible_value);
    let count = |count: Option<usize>| count.map(|count| count.to_string());
    let valued = [
        ("mode", mode.map(|mode| mode.get_name().to_owned())),
        ("min-tokens", count(options.min_tokens)),
        ("min-lines", count(options.min_lines)),
        ("min-occurrences", count(options.min_occurrences)),
    ];
    let switches = [
        ("--near", options.near == Some(true)),
        ("--skip-local", options.skip_local == Some(true)),
        ("--cross-language", options.cross_language == Some(true)),
        ("--ignore-imports", options.ignore_imports == Some(true)),
        ("--no-ignore-imports", options.ignore_imports == Some(false)),
        ("--ignore-symlinks", options.ignore_symlinks == Some(true)),
        ("--no-ignore-symlinks", options.ignore_symlinks == Some(false)),
    ];
    let valued = valued.into_iter().filter_map(|(name, value)| Some(crate::shell::flag(name, &value?))).flatten();
    valued.chain(switches.into_iter().filter(|&(_, is_on)| is_on).map(|(flag, _)| flag.to_owned())).collect()
}
