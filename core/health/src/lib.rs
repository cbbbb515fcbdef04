//! Measures how hard a project is to change.
//!
//! The syntax crate measures each function. [`find`] adds its `coverage` and holds it against its `limits`. A
//! [`Survey`] joins that with what the other analyses found, for file scores, vital signs, the score and targets.

mod baseline;
mod breakdown;
mod change;
mod complexity;
mod coverage;
mod debts;
mod files;
mod glossary;
mod json;
mod limits;
mod measure;
mod options;
mod overrides;
mod score;
mod snapshot;
mod summary;
mod survey;
mod targets;
mod trend;
mod vitals;

use fallow_findings::{Collector, Draft};
use fallow_graph::Session;
use fallow_host::parallel::prelude::*;

pub use baseline::BASELINE;
pub use breakdown::{ComplexityContribution, add_contributions};
pub use complexity::{ComplexFunction, ComplexitySeverity, Exceeded, HealthFinding, RULE, RULE_KEYS};
pub use coverage::{
    COVERAGE_GAPS_RULE, CoverageGaps, CoverageSource, CoverageTier, Recorded, RecordedFile, Stretch,
    below_coverage_root, coverage_roots, read_istanbul,
};
pub use debts::{Churn, CloneSite, DeadCode, Debts, Duplication};
pub use files::{FileScore, LargeFunction};
pub use glossary::{MetricDefinition, metric_definitions};
pub use limits::Thresholds;
pub use options::{Options, Sort};
pub use overrides::{OverrideStatus, ThresholdOverrideUse};
pub use score::HealthScore;
pub use snapshot::{Snapshot, SnapshotSource};
pub use summary::{CoverageConsistency, CoverageModel, FindingCounts, HealthSummary};
pub use survey::Survey;
pub use targets::{RefactoringEffort, RefactoringTarget, TargetThresholds};
pub use trend::{HealthTrend, TrendDirection, TrendMetric, TrendSeries};
pub use vitals::VitalSigns;

use crate::coverage::TestReach;
use crate::limits::Limits;
use crate::measure::MeasuredFile;

/// Every function with its measures, and the findings before a scope or a baseline drops some.
pub struct Found<'s> {
    pub findings: Vec<HealthFinding>,
    session: &'s Session,
    files: Vec<MeasuredFile<'s>>,
    limits: Limits<'s>,
    tests: TestReach,
    recorded: Option<&'s Recorded>,
}

/// The session must have been loaded with `Wanted::complexity` and `Wanted::modules`.
pub fn find<'s>(
    session: &'s Session,
    options: &Options,
    recorded: Option<&'s Recorded>,
    collector: &Collector,
) -> Found<'s> {
    let config = &session.project.config;
    let (limits, tests) = (Limits::new(config, options), TestReach::new(session));
    let files = measure::files(session, &limits, &tests, recorded);
    let check =
        || files.par_iter().flat_map_iter(|file| complexity::check(file, config, options)).map(Draft::sure).collect();
    let mut findings = collector.collect(&RULE, check);
    options.sort.unwrap_or_default().apply(&mut findings);
    Found { findings, session, files, limits, tests, recorded }
}

impl Found<'_> {
    /// The findings for a report to sift. Their actions, which are most of their size, move there and are not copied.
    pub fn hand_out(&mut self) -> Vec<HealthFinding> {
        let copy = |finding: &mut HealthFinding| {
            let actions = std::mem::take(&mut finding.actions);
            HealthFinding { actions, ..finding.clone() }
        };
        self.findings.par_iter_mut().map(copy).collect()
    }
}

fn round(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    // Adding zero turns -0 into 0.
    (value * scale).round() / scale + 0.0
}

/// `part` in every `scale` of `whole`, to one decimal; 0 of nothing.
fn rate(part: usize, whole: usize, scale: f64) -> f64 {
    round(scale * part as f64 / whole.max(1) as f64, 1)
}

/// By nearest rank; 0 of nothing.
fn percentile(values: impl Iterator<Item = usize>, percent: usize) -> usize {
    let mut values: Vec<usize> = values.collect();
    match (values.len() * percent).div_ceil(100) {
        0 => 0,
        rank => *values.select_nth_unstable(rank - 1).1,
    }
}
