//! What a health run is asked for, and the sections that follow from it.

use fallow_health::{ComplexitySeverity, RefactoringEffort, Sort};
use fallow_history::EmailMode;
use fallow_syntax::Wanted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::operations::runtime::RuntimeParams;
use crate::sift::GroupParams;
use crate::type_aware::TypeAwareParams;
use crate::values::{Names, NonNegative, Percent};
use crate::{BaselineParams, CommonParams, ScopeParams};

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct HealthRequest {
    /// Report functions above this cyclomatic complexity (default 20).
    #[arg(long, value_name = "N")]
    pub max_cyclomatic: Option<u32>,
    /// Report functions above this cognitive complexity (default 15).
    #[arg(long, value_name = "N")]
    pub max_cognitive: Option<u32>,
    /// Report functions from this CRAP score (default 30; 0 is off).
    #[arg(long, value_name = "N")]
    #[tsify(type = "number")]
    pub max_crap: Option<NonNegative>,
    /// Report files with more lines than this.
    #[arg(long, value_name = "N")]
    pub max_file_lines: Option<u32>,
    /// What puts a function first (default cyclomatic).
    #[arg(long, value_name = "KEY")]
    pub sort: Option<Sort>,
    /// List only the first N of each list; the summary still counts all.
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
    /// Give each finding the constructs that make its complexity.
    #[arg(long)]
    pub complexity_breakdown: bool,
    /// Fail under this score, and not on findings.
    #[arg(long, value_name = "N")]
    #[tsify(type = "number")]
    pub min_score: Option<Percent>,
    /// Fail only on findings of this severity or worse.
    #[arg(long, value_name = "LEVEL")]
    pub min_severity: Option<ComplexitySeverity>,
    /// Report findings without failing the run.
    #[arg(long, conflicts_with_all = ["min_score", "min_severity"])]
    #[serde(skip)]
    pub report_only: bool,
    /// No effect: use top for a short answer.
    #[arg(skip)]
    pub summary: bool,
    /// No effect.
    #[arg(skip)]
    pub shallow_directories: bool,
    /// No effect.
    #[arg(skip)]
    pub type_coupling: bool,
    /// Only these groups of group_by: keys or globs, with ! to leave one out.
    #[arg(long = "group", value_name = "KEYS", requires = "group_by")]
    #[serde(rename = "group", deserialize_with = "Names::list")]
    #[schemars(with = "String")]
    #[tsify(type = "string | string[]")]
    pub group_keys: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub runtime: RuntimeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub sections: SectionParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub inputs: HealthInputParams,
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
    // On the command line, the flags get the warning of any flag that a command ignores.
    #[arg(skip)]
    #[serde(flatten)]
    pub type_aware: TypeAwareParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
#[command(next_help_heading = "Sections")]
pub struct SectionParams {
    /// Section: functions above a limit. Naming sections leaves out the rest.
    #[arg(long)]
    pub complexity: bool,
    /// Section: the maintainability of each file.
    #[arg(long)]
    pub file_scores: bool,
    /// Section: shipped files and exports that no test leads to.
    #[arg(long)]
    pub coverage_gaps: bool,
    /// Section: complex files that change often.
    #[arg(long)]
    pub hotspots: bool,
    /// Section: hotspots with their authors and bus factor.
    #[arg(long)]
    pub ownership: bool,
    /// How ownership names authors (default handle).
    #[arg(long = "ownership-emails", value_name = "MODE")]
    pub ownership_email_mode: Option<EmailMode>,
    /// Section: what to refactor first.
    #[arg(long)]
    pub targets: bool,
    /// Section: the targets of this effort.
    #[arg(long, value_name = "LEVEL")]
    pub effort: Option<RefactoringEffort>,
    /// Add the analysis of stylesheets and design tokens.
    #[arg(long)]
    pub css: bool,
    /// How far back history is read: 6m (default), 90d, 2w, 1y or a date.
    #[arg(long, value_name = "PERIOD")]
    pub since: Option<String>,
    /// The fewest commits of a hotspot (default 3).
    #[arg(long, value_name = "N")]
    pub min_commits: Option<usize>,
}

/// What the bare run takes too.
#[derive(Default, Clone, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
#[command(next_help_heading = "Health")]
pub struct HealthInputParams {
    /// Section: the health score and grade.
    #[arg(long, global = true)]
    pub score: bool,
    /// Section: the score, and changes since the latest snapshot.
    #[arg(long, global = true)]
    pub trend: bool,
    /// As trend, from this snapshot.
    #[arg(long, global = true, value_name = "FILE")]
    pub trend_from: Option<String>,
    /// Save today's figures to this file; with none, in .fallow/snapshots.
    #[arg(long, global = true, value_name = "FILE", num_args = 0..=1, default_missing_value = "")]
    pub save_snapshot: Option<String>,
    /// Istanbul's coverage-final.json, or its folder, for exact CRAP scores.
    #[arg(long, global = true, value_name = "PATH")]
    pub coverage: Option<String>,
    /// The absolute path that the project had where coverage was recorded.
    #[arg(long, global = true, value_name = "DIR")]
    pub coverage_root: Option<String>,
    /// A fallow-churn/v1 file to read in place of git history.
    #[arg(long, global = true, value_name = "FILE")]
    pub churn_file: Option<String>,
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum HealthSection {
    Complexity,
    VitalSigns,
    Score,
    FileScores,
    CoverageGaps,
    Hotspots,
    Targets,
    Trend,
    Css,
}

impl HealthInputParams {
    fn wants_trend(&self) -> bool {
        self.trend || self.trend_from.is_some()
    }
}

impl HealthRequest {
    /// The health part of the bare run. Only a score is worth the wait for git there.
    pub(crate) fn of_bare_run(inputs: &HealthInputParams) -> Self {
        let hotspots =
            inputs.score || inputs.wants_trend() || inputs.save_snapshot.is_some() || inputs.churn_file.is_some();
        let sections =
            SectionParams { complexity: true, file_scores: true, targets: true, hotspots, ..Default::default() };
        Self { sections, inputs: inputs.clone(), ..Self::default() }
    }

    /// With no section named, the report has the usual ones.
    pub(super) fn names_no_section(&self) -> bool {
        use HealthSection::*;
        ![Complexity, Score, FileScores, CoverageGaps, Hotspots, Targets].into_iter().any(|section| self.names(section))
    }

    fn names(&self, section: HealthSection) -> bool {
        let Self { sections, inputs, .. } = self;
        match section {
            HealthSection::Complexity => sections.complexity,
            HealthSection::VitalSigns => true,
            HealthSection::Score => inputs.score || inputs.wants_trend() || self.min_score.is_some(),
            HealthSection::FileScores => sections.file_scores,
            HealthSection::CoverageGaps => sections.coverage_gaps,
            HealthSection::Hotspots => sections.hotspots || self.wants_ownership(),
            HealthSection::Targets => sections.targets || sections.effort.is_some(),
            HealthSection::Trend => inputs.wants_trend(),
            HealthSection::Css => sections.css,
        }
    }

    pub(crate) fn shows(&self, section: HealthSection) -> bool {
        self.names(section)
            || match section {
                HealthSection::Complexity => {
                    self.names_no_section() || self.min_severity.is_some() || self.complexity_breakdown
                }
                HealthSection::Score => self.names_no_section() || self.inputs.save_snapshot.is_some(),
                HealthSection::FileScores | HealthSection::Hotspots | HealthSection::Targets => self.names_no_section(),
                _ => false,
            }
    }

    pub(super) fn wants_ownership(&self) -> bool {
        self.sections.ownership || self.sections.ownership_email_mode.is_some()
    }

    /// Each group has a score, whichever sections are shown.
    pub(super) fn needs_score(&self) -> bool {
        self.shows(HealthSection::Score) || self.group.group_by.is_some()
    }

    pub(super) fn needs_dead_code(&self) -> bool {
        self.needs_score() || self.shows(HealthSection::FileScores) || self.shows(HealthSection::Targets)
    }

    pub(crate) fn wanted(&self) -> Wanted {
        let own = Wanted { complexity: true, modules: true, tokens: self.needs_score(), ..Wanted::default() };
        let own = own.and(self.runtime.wanted());
        if self.sections.css { own.and(fallow_styling::wanted()) } else { own }
    }

    /// The history that the score and the hotspots need.
    pub(crate) fn history(&self) -> Option<fallow_history::Request> {
        (self.needs_score() || self.shows(HealthSection::Hotspots)).then(|| self.history_request())
    }

    pub(super) fn history_request(&self) -> fallow_history::Request {
        fallow_history::Request {
            since: self.sections.since.clone(),
            churn_file: self.inputs.churn_file.as_deref().map(fallow_host::SlashPath::new),
            email_mode: self.sections.ownership_email_mode,
        }
    }
}
