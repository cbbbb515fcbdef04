//! Finds what nothing uses, and imports that lead nowhere.
//!
//! A rule is one file in `rules/` and one line in `registry.rs`.

mod context;
mod cycles;
mod dependency_use;
mod member_use;
mod registry;
mod rules;
mod verdicts;

use std::collections::BTreeMap;

use fallow_findings::{Collector, Confidence, Headline};
use fallow_graph::Session;
use fallow_host::parallel;
use fallow_project::Severity;
use serde::Serialize;
use tsify::Tsify;

use context::Context;
pub use dependency_use::{Cause, DependencyEvidence};
pub use registry::{DeadCodeFindings, DeadCodeSummary, RULES};
pub use verdicts::{Verdict, Verdicts};

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The `flag` of each rule to run; empty for all that are on.
    pub only: Vec<&'static str>,
    /// Also report what is inside unused files.
    pub show_cascade: bool,
    pub include_entry_exports: bool,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DeadCodeReport {
    pub total_issues: usize,
    /// Findings inside unused files, which go when the file does.
    pub cascade_hidden: usize,
    pub entry_points: EntryPointCounts,
    pub summary: DeadCodeSummary,
    #[serde(flatten)]
    pub findings: DeadCodeFindings,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct EntryPointCounts {
    pub total: usize,
    #[tsify(type = "Record<string, number>")]
    pub sources: BTreeMap<String, usize>,
}

pub fn analyze(session: &Session, options: &Options) -> DeadCodeReport {
    let config = &session.project.config;
    let context = Context::new(session, options.include_entry_exports);
    let collector = Collector {
        config,
        only: &options.only,
        is_suppressed: &|rule, path, line| session.is_suppressed(rule.id, path, line),
    };
    // The two costly questions are independent, so they are asked side by side.
    let is_on = |rule| collector.severity(rule) != Severity::Off;
    parallel::join(
        || is_on(&rules::unused_member::CLASS_RULE).then(|| context.dead_members().len()),
        || is_on(&rules::unused_dependency::RULE).then(|| context.dependencies().undeclared.len()),
    );
    let mut findings = DeadCodeFindings::collect(&context, &collector);
    let reports_files = config.severity(rules::unused_file::RULE.key, Severity::Error) != Severity::Off;
    let hides_cascade = reports_files && !options.show_cascade && !config.show_cascade;
    let cascade_hidden = if hides_cascade { findings.hide_inside(|path| context.is_unused_file(path)) } else { 0 };

    let mut entry_points = EntryPointCounts { total: 0, sources: BTreeMap::new() };
    for entry in session.entry_points() {
        entry_points.total += 1;
        *entry_points.sources.entry(entry.source).or_default() += 1;
    }
    let summary = findings.summary();
    DeadCodeReport { total_issues: summary.total_issues, cascade_hidden, entry_points, summary, findings }
}

impl DeadCodeReport {
    /// In the order of [`RULES`], then by place.
    pub fn headlines(&self) -> Vec<Headline> {
        self.findings.headlines()
    }

    pub fn confident(&self) -> usize {
        self.headlines().iter().filter(|line| line.confidence == Confidence::High).count()
    }

    /// How many findings fail the run: confident ones whose rule is an error.
    pub fn failing(&self) -> usize {
        self.headlines()
            .iter()
            .filter(|line| line.severity == Severity::Error && line.confidence == Confidence::High)
            .count()
    }
}
