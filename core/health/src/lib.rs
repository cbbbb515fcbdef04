//! Reports the functions that are hard to follow.
//!
//! The syntax crate measures each function; `complexity` holds the measures against the limits.

mod complexity;
mod options;

use fallow_graph::Session;
use fallow_project::{Globs, Severity};
use serde::Serialize;
use tsify::Tsify;

pub use complexity::{ComplexitySeverity, Exceeded, HealthFinding, RULE_KEYS};
pub use options::{Options, Sort};

use crate::complexity::Limits;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct HealthReport {
    pub findings: Vec<HealthFinding>,
    /// Counts every finding, shown or not.
    pub summary: HealthSummary,
    /// The parts of the report that were computed.
    pub sections: Vec<HealthSection>,
    #[serde(skip)]
    failing: usize,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct HealthSummary {
    pub files_analyzed: usize,
    pub functions_analyzed: usize,
    pub functions_above_threshold: usize,
    pub max_cyclomatic_threshold: u32,
    pub max_cognitive_threshold: u32,
    pub severity_critical_count: usize,
    pub severity_high_count: usize,
    pub severity_moderate_count: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum HealthSection {
    Complexity,
}

impl HealthReport {
    /// How many findings are errors, those that `top` left out included.
    pub fn failing(&self) -> usize {
        self.failing
    }
}

/// The session must have been loaded with `Wanted::complexity`.
pub fn analyze(session: &Session, options: &Options) -> HealthReport {
    let config = &session.project.config;
    let limits = Limits::new(config, options);
    let ignored = Globs::new(&config.health.ignore);
    let modules: Vec<_> =
        session.sources().map(|(_, module)| module).filter(|module| !ignored.matches(&module.path)).collect();

    let mut findings: Vec<HealthFinding> = modules.iter().flat_map(|module| limits.findings_in(module)).collect();
    let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
    let summary = HealthSummary {
        files_analyzed: modules.len(),
        functions_analyzed: modules.iter().map(|module| module.facts.functions.len()).sum(),
        functions_above_threshold: findings.len(),
        max_cyclomatic_threshold: limits.cyclomatic.max,
        max_cognitive_threshold: limits.cognitive.max,
        severity_critical_count: count(ComplexitySeverity::Critical),
        severity_high_count: count(ComplexitySeverity::High),
        severity_moderate_count: count(ComplexitySeverity::Moderate),
    };
    let failing = findings.iter().filter(|finding| finding.effective_severity == Severity::Error).count();

    options.sort.unwrap_or_default().apply(&mut findings);
    findings.truncate(options.top.unwrap_or(usize::MAX));
    HealthReport { findings, summary, sections: vec![HealthSection::Complexity], failing }
}
