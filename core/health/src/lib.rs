//! Reports the functions that are hard to follow.
//!
//! The syntax crate measures each function; `complexity` holds the measures against the limits.

mod baseline;
mod complexity;
mod options;

use fallow_findings::{Collector, Draft};
use fallow_graph::{Module, Session};
use fallow_project::Globs;
use serde::Serialize;
use tsify::Tsify;

pub use baseline::BASELINE;
pub use complexity::{ComplexFunction, ComplexitySeverity, Exceeded, HealthFinding, RULE, RULE_KEYS};
pub use options::{Options, Sort};

use crate::complexity::Limits;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct HealthReport {
    pub findings: Vec<HealthFinding>,
    /// Counts every finding, shown or not.
    pub summary: HealthSummary,
    /// The parts of the report that were computed.
    pub sections: Vec<HealthSection>,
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

/// Every complex function, before a scope or a baseline drops some.
pub struct Found<'s> {
    pub findings: Vec<HealthFinding>,
    modules: Vec<&'s Module>,
    limits: Limits<'s>,
}

/// The session must have been loaded with `Wanted::complexity`.
pub fn find<'s>(session: &'s Session, options: &Options, collector: &Collector) -> Found<'s> {
    let config = &session.project.config;
    let limits = Limits::new(config, options);
    let ignored = Globs::new(&config.health.ignore);
    let modules: Vec<_> =
        session.sources().map(|(_, module)| module).filter(|module| !ignored.matches(&module.path)).collect();
    let check = || modules.iter().flat_map(|module| limits.exceeded_in(module)).map(Draft::sure).collect();
    let mut findings = collector.collect(&RULE, check);
    options.sort.unwrap_or_default().apply(&mut findings);
    Found { findings, modules, limits }
}

impl Found<'_> {
    pub fn report(self, options: &Options) -> HealthReport {
        let Self { mut findings, modules, limits } = self;
        let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
        let summary = HealthSummary {
            files_analyzed: modules.len(),
            functions_analyzed: modules.iter().map(|module| module.facts.functions.len()).sum(),
            functions_above_threshold: findings.len(),
            max_cyclomatic_threshold: limits.cyclomatic,
            max_cognitive_threshold: limits.cognitive,
            severity_critical_count: count(ComplexitySeverity::Critical),
            severity_high_count: count(ComplexitySeverity::High),
            severity_moderate_count: count(ComplexitySeverity::Moderate),
        };
        findings.truncate(options.top.unwrap_or(usize::MAX));
        HealthReport { findings, summary, sections: vec![HealthSection::Complexity] }
    }
}
