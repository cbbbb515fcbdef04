//! The finding: a function above a limit on complexity or CRAP, or a file that is too long.

use fallow_findings::{Action, Finding, Headline, Place, Rule, Subject};
use fallow_host::SlashPath;
use fallow_project::{Config, Severity};
use serde::Serialize;
use tsify::Tsify;

use crate::coverage::Coverage;
use crate::measure::{MeasuredFile, MeasuredFunction};
use crate::{
    COVERAGE_GAPS_RULE, ComplexityContribution, CoverageSource, CoverageTier, Options, Thresholds, baseline, round,
};

const CYCLOMATIC_RULE: &str = "complexity-cyclomatic";
const COGNITIVE_RULE: &str = "complexity-cognitive";
const CRAP_RULE: &str = "complexity-crap";
const FILE_LINES_RULE: &str = "complexity-file-lines";

/// The keys under `rules` in the config that bear on health.
pub const RULE_KEYS: [&str; 5] = [CYCLOMATIC_RULE, COGNITIVE_RULE, CRAP_RULE, FILE_LINES_RULE, COVERAGE_GAPS_RULE];

/// Suppression comments name all limits by this one id.
pub const RULE: Rule = Rule {
    id: "complexity",
    key: "complexity",
    flag: "complexity",
    title: "Complex functions",
    why: "This function has more paths or deeper nesting than a reader, or a test suite, can keep track of.",
    default: Severity::Error,
};

#[tsify::declare]
pub type HealthFinding = Finding<ComplexFunction>;

#[derive(Debug, Clone, Default, Serialize, Tsify)]
pub struct ComplexFunction {
    #[tsify(type = "string")]
    pub path: SlashPath,
    /// `<arrow>` or `<anonymous>` when nothing names the function, and `<file>` for a file that is too long.
    pub name: String,
    pub line: u32,
    pub col: u32,
    pub cyclomatic: u32,
    /// What `cyclomatic` would be without the config's `cyclomaticPolicy`, if that differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standard_cyclomatic: Option<u32>,
    pub cognitive: u32,
    pub line_count: u32,
    pub param_count: u32,
    pub exceeded: Exceeded,
    /// How complex the function is whatever the limits, or how high its CRAP if that is exceeded and worse.
    pub severity: ComplexitySeverity,
    /// Absent for test code, like the coverage that it comes from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crap: Option<f64>,
    /// Only when it was recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage_pct: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage_tier: Option<CoverageTier>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage_source: Option<CoverageSource>,
    /// The limit that a `<file>` is above.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_file_lines: Option<u32>,
    /// Its limits, when an override or a comment changes them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effective_thresholds: Option<Thresholds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "\"override\"")]
    pub threshold_source: Option<&'static str>,
    /// What each construct adds, under `complexity_breakdown`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contributions: Option<Vec<ComplexityContribution>>,
    #[serde(skip)]
    pub(crate) offset: u32,
    /// The strictest of the rules of the limits that it is above.
    #[serde(skip)]
    configured_severity: Option<Severity>,
    /// The one measure that a baseline counts it under, and its severity by that alone.
    #[serde(skip)]
    category: (&'static str, ComplexitySeverity),
    #[serde(skip)]
    advice: Advice,
    /// What it was judged by.
    #[serde(skip)]
    pub(crate) yardstick: Option<(Thresholds, Option<Coverage>)>,
}

/// What its actions are made from, at a tenth of their size.
#[derive(Debug, Clone, Copy, Default)]
struct Advice {
    /// The kind and the description of each thing to do.
    steps: [Option<(&'static str, &'static str)>; 2],
    offers_comment: bool,
}

/// The limits that a function is above: `both` is cyclomatic and cognitive, and `all` adds CRAP.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Exceeded {
    Cyclomatic,
    Cognitive,
    Both,
    Crap,
    CyclomaticCrap,
    CognitiveCrap,
    All,
    #[default]
    FileLines,
}

impl Exceeded {
    fn of(cyclomatic: bool, cognitive: bool, crap: bool) -> Option<Self> {
        Some(match (cyclomatic, cognitive, crap) {
            (false, false, false) => return None,
            (true, false, false) => Self::Cyclomatic,
            (false, true, false) => Self::Cognitive,
            (true, true, false) => Self::Both,
            (false, false, true) => Self::Crap,
            (true, false, true) => Self::CyclomaticCrap,
            (false, true, true) => Self::CognitiveCrap,
            (true, true, true) => Self::All,
        })
    }

    pub fn cyclomatic(self) -> bool {
        matches!(self, Self::Cyclomatic | Self::Both | Self::CyclomaticCrap | Self::All)
    }

    pub fn cognitive(self) -> bool {
        matches!(self, Self::Cognitive | Self::Both | Self::CognitiveCrap | Self::All)
    }

    pub fn crap(self) -> bool {
        matches!(self, Self::Crap | Self::CyclomaticCrap | Self::CognitiveCrap | Self::All)
    }
}

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Tsify,
    serde::Deserialize,
    schemars::JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum ComplexitySeverity {
    #[default]
    Moderate,
    High,
    Critical,
}

impl ComplexitySeverity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Moderate => "moderate",
            Self::High => "high",
            Self::Critical => "critical",
        }
    }

    /// Whether a finding is this severe or worse.
    pub fn is_reached_by(self, finding: &Headline) -> bool {
        let from_here = [Self::Moderate, Self::High, Self::Critical].into_iter().filter(|level| *level >= self);
        from_here.map(|level| ("severity", level.name().to_owned())).any(|figure| finding.figures.contains(&figure))
    }

    pub(crate) fn of_complexity(cyclomatic: u32, cognitive: u32) -> Self {
        match (cyclomatic, cognitive) {
            (50.., _) | (_, 40..) => Self::Critical,
            (30.., _) | (_, 25..) => Self::High,
            _ => Self::Moderate,
        }
    }

    fn of_crap(crap: f64) -> Self {
        match crap {
            100.0.. => Self::Critical,
            50.0.. => Self::High,
            _ => Self::Moderate,
        }
    }
}

pub(crate) fn check(file: &MeasuredFile, config: &Config, options: &Options) -> Vec<ComplexFunction> {
    let offers_comment = config.health.suggest_inline_suppression && !options.has_baseline;
    let checker = Checker { file, config, offers_comment, estimates_only_warn: options.estimates_only_warn };
    file.functions.iter().filter_map(|function| checker.function(function)).chain(checker.length()).collect()
}

struct Checker<'a> {
    file: &'a MeasuredFile<'a>,
    config: &'a Config,
    offers_comment: bool,
    estimates_only_warn: bool,
}

impl Checker<'_> {
    /// `None` when the limit is kept or its rule is off.
    fn breach(&self, is_above: bool, rule: &str) -> Option<Severity> {
        let severity = || self.config.severity_at(&[rule, RULE.key], &self.file.module.path, RULE.default);
        is_above.then(severity).filter(|severity| *severity != Severity::Off)
    }

    fn function(&self, function: &MeasuredFunction) -> Option<ComplexFunction> {
        let &MeasuredFunction { metrics, start, cyclomatic, limits, is_overridden, .. } = function;
        let is_estimated = function.coverage.is_some_and(|it| it.source == CoverageSource::Estimated);
        let ceiling = if is_estimated && self.estimates_only_warn { Severity::Warn } else { Severity::Error };
        let breaches = [
            self.breach(cyclomatic > limits.max_cyclomatic, CYCLOMATIC_RULE),
            self.breach(metrics.cognitive > limits.max_cognitive, COGNITIVE_RULE),
            self.breach(function.reaches_crap(limits.max_crap), CRAP_RULE).map(|it| it.min(ceiling)),
        ];
        let exceeded = Exceeded::of(breaches[0].is_some(), breaches[1].is_some(), breaches[2].is_some())?;
        let coverage = function.coverage.filter(|_| limits.max_crap > 0.0);
        let crap = coverage.and(function.crap());
        let by_complexity = ComplexitySeverity::of_complexity(cyclomatic, metrics.cognitive);
        let by_crap = crap.filter(|_| exceeded.crap()).map(ComplexitySeverity::of_crap).unwrap_or_default();
        let recorded = coverage.filter(|coverage| coverage.source == CoverageSource::Istanbul);
        Some(ComplexFunction {
            path: self.file.module.path.clone(),
            name: metrics.name.to_string(),
            line: start.line,
            col: start.col,
            cyclomatic,
            standard_cyclomatic: Some(metrics.cyclomatic).filter(|standard| *standard != cyclomatic),
            cognitive: metrics.cognitive,
            line_count: function.line_count(),
            param_count: metrics.param_count,
            exceeded,
            severity: by_complexity.max(by_crap),
            crap,
            coverage_pct: recorded.map(|coverage| round(100.0 * coverage.share, 1)),
            coverage_tier: coverage.map(|coverage| coverage.tier()),
            coverage_source: coverage.map(|coverage| coverage.source),
            max_file_lines: None,
            effective_thresholds: is_overridden.then_some(limits),
            threshold_source: is_overridden.then_some("override"),
            contributions: None,
            offset: metrics.offset,
            configured_severity: breaches.into_iter().flatten().max(),
            category: if exceeded == Exceeded::Crap { ("crap", by_crap) } else { ("complexity", by_complexity) },
            advice: self.advice(function, exceeded),
            yardstick: Some((limits, coverage)),
        })
    }

    /// Tests come first where they can bring CRAP under its limit. At best, they bring it down to the cyclomatic count.
    fn advice(&self, function: &MeasuredFunction, exceeded: Exceeded) -> Advice {
        let tests_suffice = exceeded.crap() && f64::from(function.cyclomatic) < function.limits.max_crap;
        let testing = function.coverage.filter(|_| tests_suffice).map(|coverage| match coverage.tier() {
            CoverageTier::None => ("add-tests", "Write tests for it: none runs it"),
            _ => ("increase-coverage", "Test the branches that the present tests miss"),
        });
        let band_start = function.limits.max_cyclomatic.saturating_sub(self.config.health.crap_refactor_band);
        let needs_refactoring = !tests_suffice || exceeded != Exceeded::Crap || function.cyclomatic >= band_start;
        let refactoring = needs_refactoring.then(|| {
            let advice = match (exceeded.cyclomatic(), exceeded.cognitive()) {
                (_, false) => "Cut the number of branches: put parallel cases in a table, or split it by case",
                (false, true) => "Flatten the nesting: return early, and move inner blocks into named functions",
                (true, true) => "Split it into functions that do one thing each, starting with the deepest blocks",
            };
            ("refactor-function", advice)
        });
        Advice { steps: [testing, refactoring], offers_comment: self.offers_comment }
    }

    fn length(&self) -> Option<ComplexFunction> {
        let &MeasuredFile { module, lines, max_lines, .. } = self.file;
        let severity = self.breach(max_lines > 0 && lines > max_lines, FILE_LINES_RULE)?;
        let splitting = ("split-file", "Move each of its separate jobs into a file of its own");
        Some(ComplexFunction {
            path: module.path.clone(),
            name: "<file>".to_owned(),
            line: 1,
            line_count: lines,
            max_file_lines: Some(max_lines),
            configured_severity: Some(severity),
            category: ("file_lines", ComplexitySeverity::Moderate),
            advice: Advice { steps: [Some(splitting), None], offers_comment: self.offers_comment },
            ..ComplexFunction::default()
        })
    }
}

impl Subject for ComplexFunction {
    fn places(&self) -> Vec<Place> {
        let end_line = Some(self.line + self.line_count - 1);
        vec![Place { col: self.col, end_line, ..Place::line(&self.path, self.line) }]
    }

    fn name(&self) -> String {
        self.name.clone()
    }

    fn figures(&self) -> Vec<(&'static str, String)> {
        let mut figures = vec![
            ("cyclomatic", self.cyclomatic.to_string()),
            ("cognitive", self.cognitive.to_string()),
            ("severity", self.severity.name().to_owned()),
        ];
        figures.extend(self.crap.filter(|_| self.exceeded.crap()).map(|crap| ("crap", format!("{crap:.1}"))));
        figures.extend(self.max_file_lines.map(|_| ("lines", self.line_count.to_string())));
        figures
    }

    fn message(&self, _rule: &Rule) -> String {
        let Self { name, cyclomatic, cognitive, line_count, .. } = self;
        match (self.max_file_lines, self.crap) {
            (Some(limit), _) => format!("Long file: {line_count} lines, above the limit of {limit}"),
            (_, Some(crap)) if self.exceeded == Exceeded::Crap => {
                format!("Undertested function: {name} has cyclomatic {cyclomatic} and CRAP {crap:.1}")
            }
            _ => format!("Complex function: {name} has cyclomatic {cyclomatic} and cognitive {cognitive}"),
        }
    }

    fn severity(&self) -> Option<Severity> {
        self.configured_severity
    }

    fn baseline_keys(&self, _rule: &Rule) -> Vec<String> {
        let category = format!("{}_{}", self.category.0, self.category.1.name());
        let mut keys = vec![
            baseline::key(&self.path, &category),
            baseline::key(&format!("{}\0{}", self.path, self.name), &category),
        ];
        keys.extend((self.exceeded == Exceeded::Crap).then(|| baseline::ANY_CRAP.to_owned()));
        keys
    }

    fn actions(&self, _rule: &Rule) -> Vec<Action> {
        let Advice { steps, offers_comment } = self.advice;
        let suppress = if self.exceeded == Exceeded::FileLines { Action::suppress_file } else { Action::suppress_line };
        let mut actions = Vec::with_capacity(steps.iter().flatten().count() + usize::from(offers_comment));
        actions.extend(steps.into_iter().flatten().map(|(kind, description)| Action::manual(kind, description)));
        actions.extend(offers_comment.then(|| suppress(RULE.id)));
        actions
    }
}
