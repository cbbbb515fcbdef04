//! Finds what nothing uses, and imports that lead nowhere.
//!
//! A rule is one file in `rules/` and one line in `registry.rs`.

mod baseline;
mod context;
mod cycles;
mod dependency_use;
mod member_use;
mod registry;
mod rules;
mod verdicts;

use std::collections::BTreeMap;

use fallow_findings::{Collector, Findings, Headline};
use fallow_graph::Session;
use fallow_host::parallel;
use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

pub use baseline::BASELINE;
use context::{Checking, Context};
pub use dependency_use::{Cause, DependencyEvidence};
pub use registry::{DeadCodeFindings, DeadCodeSummary, RULES};
pub use rules::circular_dependency::eager_imports;
pub use rules::stale_suppression::{SuppressionOrigin, is_known_kind};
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
    analyze_with(session, options, &Collector::new(session, &options.only))
}

/// For a caller that goes on to ask `collector` what it hid.
pub fn analyze_with(session: &Session, options: &Options, collector: &Collector) -> DeadCodeReport {
    let config = &session.project.config;
    let context = Context::new(session, options.include_entry_exports);
    let checking = Checking { context: &context, collector, only: &options.only };
    // The two costly questions are independent, so they are asked side by side.
    parallel::join(
        || checking.reports(&rules::unused_member::CLASS_RULE).then(|| context.dead_members().len()),
        || checking.reports(&rules::unused_dependency::RULE).then(|| context.dependencies().undeclared.len()),
    );
    let mut findings = DeadCodeFindings::collect(&checking);
    let hides_cascade = collector.is_on(&rules::unused_file::RULE) && !options.show_cascade && !config.show_cascade;
    let cascade_hidden = if hides_cascade { hide_cascade(&mut findings, &checking) } else { 0 };

    let mut entry_points = EntryPointCounts { total: 0, sources: BTreeMap::new() };
    for entry in session.entry_points() {
        entry_points.total += 1;
        *entry_points.sources.entry(entry.source).or_default() += 1;
    }
    let summary = findings.summary();
    DeadCodeReport { total_issues: summary.total_issues, cascade_hidden, entry_points, summary, findings }
}

/// Drops the findings that lie wholly inside unused files, and counts them. Such a file can still break a team's rules.
fn hide_cascade(findings: &mut DeadCodeFindings, checking: &Checking) -> usize {
    let goes_with_its_file = |finding: &Headline| {
        !matches!(finding.rule.flag, "unused-files" | "boundary-violations" | "policy-violations")
            && finding.places.iter().all(|place| checking.is_unused_file(&place.path))
    };
    let hidden: FxHashSet<String> =
        findings.headlines().into_iter().filter(goes_with_its_file).map(|finding| finding.id).collect();
    findings.retain_ids(&|id| !hidden.contains(id));
    hidden.iter().for_each(|id| checking.collector.note_hidden(id.clone()));
    hidden.len()
}

impl DeadCodeReport {
    /// In the order of [`RULES`], then by place.
    pub fn headlines(&self) -> Vec<Headline> {
        self.findings.headlines()
    }

    /// Brings the totals up to date after findings were dropped.
    pub fn recount(&mut self) {
        self.summary = self.findings.summary();
        self.total_issues = self.summary.total_issues;
    }
}
