//! Holds each function's cyclomatic and cognitive complexity against the limits.

use fallow_findings::{Action, Finding, Place, Rule, Subject};
use fallow_graph::Module;
use fallow_host::SlashPath;
use fallow_project::{Config, Severity};
use fallow_syntax::FunctionMetrics;
use serde::Serialize;
use tsify::Tsify;

use crate::{Options, baseline};

const CYCLOMATIC_RULE: &str = "complexity-cyclomatic";
const COGNITIVE_RULE: &str = "complexity-cognitive";

/// The keys under `rules` in the config that bear on health.
pub const RULE_KEYS: [&str; 2] = [CYCLOMATIC_RULE, COGNITIVE_RULE];

/// Suppression comments name both limits by this one id.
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

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ComplexFunction {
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
    /// The stricter of the rules of the limits that it is above.
    #[serde(skip)]
    configured_severity: Severity,
    #[serde(skip)]
    suggest_suppression: bool,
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

pub(crate) struct Limits<'c> {
    pub cyclomatic: u32,
    pub cognitive: u32,
    config: &'c Config,
}

impl<'c> Limits<'c> {
    pub fn new(config: &'c Config, options: &Options) -> Self {
        Self {
            cyclomatic: options.max_cyclomatic.unwrap_or(config.health.max_cyclomatic),
            cognitive: options.max_cognitive.unwrap_or(config.health.max_cognitive),
            config,
        }
    }

    pub fn exceeded_in(&self, module: &Module) -> impl Iterator<Item = ComplexFunction> {
        module.facts.functions.iter().filter_map(move |function| self.check(module, function))
    }

    fn check(&self, module: &Module, function: &FunctionMetrics) -> Option<ComplexFunction> {
        let severity_of = |is_above: bool, rule| match is_above {
            true => self.config.severity_at(&[rule, RULE.key], &module.path, RULE.default),
            false => Severity::Off,
        };
        let cyclomatic = severity_of(function.cyclomatic > self.cyclomatic, CYCLOMATIC_RULE);
        let cognitive = severity_of(function.cognitive > self.cognitive, COGNITIVE_RULE);
        let exceeded = match (cyclomatic, cognitive) {
            (Severity::Off, Severity::Off) => return None,
            (_, Severity::Off) => Exceeded::Cyclomatic,
            (Severity::Off, _) => Exceeded::Cognitive,
            _ => Exceeded::Both,
        };
        let start = module.facts.lines.position(function.offset);
        Some(ComplexFunction {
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
            configured_severity: cyclomatic.max(cognitive),
            suggest_suppression: self.config.health.suggest_inline_suppression,
        })
    }
}

impl Subject for ComplexFunction {
    fn places(&self) -> Vec<Place> {
        vec![Place {
            col: self.col,
            end_line: Some(self.line + self.line_count - 1),
            ..Place::line(&self.path, self.line)
        }]
    }

    fn name(&self) -> String {
        self.name.clone()
    }

    fn figures(&self) -> Vec<(&'static str, String)> {
        let severity = format!("{:?}", self.severity).to_lowercase();
        vec![
            ("cyclomatic", self.cyclomatic.to_string()),
            ("cognitive", self.cognitive.to_string()),
            ("severity", severity),
        ]
    }

    fn message(&self, _rule: &Rule) -> String {
        format!("Complex function: {} has cyclomatic {} and cognitive {}", self.name, self.cyclomatic, self.cognitive)
    }

    fn severity(&self) -> Option<Severity> {
        Some(self.configured_severity)
    }

    fn baseline_keys(&self, _rule: &Rule) -> Vec<String> {
        let category = format!("complexity_{:?}", self.severity).to_lowercase();
        vec![baseline::key(&self.path, &category), baseline::key(&format!("{}\0{}", self.path, self.name), &category)]
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        let advice = match self.exceeded {
            Exceeded::Cyclomatic => "Cut the number of branches: put parallel cases in a table, or split it by case",
            Exceeded::Cognitive => "Flatten the nesting: return early, and move inner blocks into named functions",
            Exceeded::Both => "Split it into functions that do one thing each, starting with the deepest blocks",
        };
        let mut actions = vec![Action::manual("refactor-function", advice)];
        actions.extend(self.suggest_suppression.then(|| Action::suppress_line(rule.id)));
        actions
    }
}
