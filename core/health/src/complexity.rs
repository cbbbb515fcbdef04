//! Holds each function's cyclomatic and cognitive complexity against the limits.

use fallow_findings::Action;
use fallow_graph::Module;
use fallow_host::SlashPath;
use fallow_project::{Config, Severity};
use fallow_syntax::FunctionMetrics;
use serde::Serialize;
use tsify::Tsify;

use crate::Options;

const CYCLOMATIC_RULE: &str = "complexity-cyclomatic";
const COGNITIVE_RULE: &str = "complexity-cognitive";

/// The keys under `rules` in the config that bear on health.
pub const RULE_KEYS: [&str; 2] = [CYCLOMATIC_RULE, COGNITIVE_RULE];

/// The id by which suppression comments name both limits.
const RULE_ID: &str = "complexity";

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct HealthFinding {
    #[tsify(type = "string")]
    pub path: SlashPath,
    /// `<arrow>` or `<anonymous>` when nothing names the function.
    pub name: String,
    pub line: u32,
    pub col: u32,
    pub cyclomatic: u32,
    pub cognitive: u32,
    pub line_count: u32,
    pub param_count: u32,
    pub exceeded: Exceeded,
    /// How complex the function is, whatever the limits.
    pub severity: ComplexitySeverity,
    /// Whether it fails the run, as `rules` decides.
    pub effective_severity: Severity,
    pub actions: Vec<Action>,
}

/// The limits that a function is above.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Exceeded {
    Cyclomatic,
    Cognitive,
    Both,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ComplexitySeverity {
    Moderate,
    High,
    Critical,
}

impl ComplexitySeverity {
    fn of(function: &FunctionMetrics) -> Self {
        match (function.cyclomatic, function.cognitive) {
            (50.., _) | (_, 40..) => Self::Critical,
            (30.., _) | (_, 25..) => Self::High,
            _ => Self::Moderate,
        }
    }
}

pub(crate) struct Limit {
    pub max: u32,
    severity: Severity,
}

impl Limit {
    fn severity_of(&self, value: u32) -> Severity {
        if value > self.max { self.severity } else { Severity::Off }
    }
}

pub(crate) struct Limits {
    pub cyclomatic: Limit,
    pub cognitive: Limit,
    suggest_suppression: bool,
}

impl Limits {
    pub fn new(config: &Config, options: &Options) -> Self {
        let limit = |rule, max| Limit { max, severity: config.severity(rule, Severity::Error) };
        Self {
            cyclomatic: limit(CYCLOMATIC_RULE, options.max_cyclomatic.unwrap_or(config.health.max_cyclomatic)),
            cognitive: limit(COGNITIVE_RULE, options.max_cognitive.unwrap_or(config.health.max_cognitive)),
            suggest_suppression: config.health.suggest_inline_suppression,
        }
    }

    pub fn findings_in(&self, module: &Module) -> impl Iterator<Item = HealthFinding> {
        module.facts.functions.iter().filter_map(move |function| self.finding(module, function))
    }

    fn finding(&self, module: &Module, function: &FunctionMetrics) -> Option<HealthFinding> {
        let cyclomatic = self.cyclomatic.severity_of(function.cyclomatic);
        let cognitive = self.cognitive.severity_of(function.cognitive);
        let exceeded = match (cyclomatic, cognitive) {
            (Severity::Off, Severity::Off) => return None,
            (_, Severity::Off) => Exceeded::Cyclomatic,
            (Severity::Off, _) => Exceeded::Cognitive,
            _ => Exceeded::Both,
        };
        let start = module.facts.lines.position(function.offset);
        (!module.facts.is_suppressed(RULE_ID, Some(start.line))).then(|| HealthFinding {
            path: module.path.clone(),
            name: function.name.to_string(),
            line: start.line,
            col: start.col,
            cyclomatic: function.cyclomatic,
            cognitive: function.cognitive,
            line_count: module.facts.lines.position(function.end).line - start.line + 1,
            param_count: function.param_count,
            exceeded,
            severity: ComplexitySeverity::of(function),
            effective_severity: cyclomatic.max(cognitive),
            actions: self.actions(exceeded),
        })
    }

    fn actions(&self, exceeded: Exceeded) -> Vec<Action> {
        let advice = match exceeded {
            Exceeded::Cyclomatic => "Cut the number of branches: put parallel cases in a table, or split it by case",
            Exceeded::Cognitive => "Flatten the nesting: return early, and move inner blocks into named functions",
            Exceeded::Both => "Split it into functions that do one thing each, starting with the deepest blocks",
        };
        let mut actions = vec![Action::manual("refactor-function", advice)];
        actions.extend(self.suggest_suppression.then(|| Action::suppress_line(RULE_ID)));
        actions
    }
}
