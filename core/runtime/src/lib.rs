//! Joins runtime counts with what static analysis knows.
//!
//! [`report`] takes counts from any source, and reads no capture itself.

mod activity;
mod blast;
mod change;
mod cleanup;
mod deadness;
mod finding;
mod functions;
mod groups;
mod hot;
mod importance;
mod naming;
mod sharing;
mod summary;
mod warnings;

use fallow_captures::Observations;
use fallow_dead_code::DeadCodeFindings;
use fallow_findings::group::CodeOwners;
use fallow_findings::{Findings, GroupBy, Grouping, Headline, Scope};
use fallow_graph::Session;
use fallow_health::HealthFinding;
use fallow_navigate::Index;
use fallow_syntax::Wanted;
use serde::Serialize;
use tsify::Tsify;

pub use activity::{RuntimeActivity, RuntimeState, activity_at};
pub use blast::{BlastRadiusEntry, BlastRiskBand};
pub use change::{ChangedLines, Touched, carry_over};
pub use finding::{CleanupCandidate, CleanupEvidence, CleanupVerdict, RULES, RuntimeFinding, StaticStatus};
pub use functions::{MappingConfidence, MappingQuality, RuntimeFunction};
pub use groups::RuntimeGroup;
pub use hot::{CostBasis, HotPath, OptimizationTarget};
pub use importance::ImportanceEntry;
pub use sharing::{Matcher, UploadLabels, upload_of};
pub use summary::{CaptureQuality, RuntimeDataSource, RuntimeSummary};
pub use warnings::{RuntimeWarning, input_warnings};

use crate::functions::Survey;

/// The facts that [`report`] needs.
pub const WANTED: Wanted = Wanted { modules: true, outline: true, complexity: true, ..Wanted::NOTHING };

/// The flags of the dead-code rules that can prove a function unused.
pub const DEAD_CODE_FLAGS: [&str; 3] = ["unused-files", "unused-exports", "unused-class-members"];

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// The fewest calls of a hot function.
    pub min_invocations_hot: u64,
    /// The fewest calls in all from which silence counts as evidence.
    pub min_observation_volume: u64,
    /// The share of all calls under which a function has low traffic.
    pub low_traffic_threshold: f64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { min_invocations_hot: 100, min_observation_volume: 5000, low_traffic_threshold: 0.001 }
    }
}

/// What the other analyses know of the same session.
pub struct StaticFacts<'a> {
    pub index: &'a Index,
    /// Those of [`DEAD_CODE_FLAGS`] at least.
    pub dead_code: &'a DeadCodeFindings,
    pub complexity: &'a [HealthFinding],
    pub owners: Option<&'a CodeOwners>,
}

pub struct Options<'a> {
    pub limits: Limits,
    pub data_source: RuntimeDataSource,
    pub scope: &'a Scope,
    /// Present when the report is on a change.
    pub touched: Option<Touched<'a>>,
    pub grouping: Option<(GroupBy, &'a Grouping)>,
}

/// A tool that answers with one list leaves out the others.
#[derive(Serialize, Tsify)]
pub struct RuntimeCoverage {
    pub verdict: RuntimeVerdict,
    /// Counts everything in scope, listed or not.
    pub summary: RuntimeSummary,
    /// By verdict, and within one the surest and longest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub findings: Option<Vec<RuntimeFinding>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hot_paths: Option<Vec<HotPath>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blast_radius: Option<Vec<BlastRadiusEntry>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub importance: Option<Vec<ImportanceEntry>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grouped_by: Option<GroupBy>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<RuntimeGroup>>,
    pub warnings: Vec<RuntimeWarning>,
    /// Every finding, listed or not, in the same order.
    #[serde(skip)]
    pub all_findings: Vec<Headline>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum RuntimeVerdict {
    /// The change edits a line of a hot function.
    HotPathTouched,
    /// Some function never ran.
    ColdCodeDetected,
    Clean,
    /// The captures say too little about the code in scope.
    Unknown,
}

/// The session needs [`WANTED`].
pub fn report(
    session: &Session,
    observations: &Observations,
    facts: &StaticFacts,
    options: &Options,
) -> RuntimeCoverage {
    let survey = Survey::new(session, observations, facts, options);
    let (deadness, hot_paths) = (deadness::Deadness::new(&survey), hot::paths(&survey));
    let findings = cleanup::findings(&survey, &deadness);
    let summary = RuntimeSummary::new(&survey, &findings, &hot_paths);
    let mut all_findings = findings.headlines();
    all_findings.iter_mut().zip(&findings).for_each(|(headline, finding)| headline.group.clone_from(&finding.group));
    RuntimeCoverage {
        verdict: RuntimeVerdict::of(&survey, &summary),
        warnings: warnings::all(&survey, &summary.capture_quality, &deadness),
        summary,
        grouped_by: options.grouping.map(|(by, _)| by),
        groups: options.grouping.map(|_| groups::all(&survey, &findings, &hot_paths)),
        findings: Some(findings),
        hot_paths: Some(hot_paths),
        blast_radius: Some(blast::entries(&survey)),
        importance: Some(importance::entries(&survey)),
        all_findings,
    }
}

impl RuntimeVerdict {
    fn of(survey: &Survey, summary: &RuntimeSummary) -> Self {
        let is_of_change = survey.options.touched.is_some();
        // A changed function without a count may be the hottest of all.
        let is_blind = match is_of_change {
            true => survey.listed().any(|(_, function)| function.calls().is_none()),
            false => summary.functions_tracked == 0,
        };
        if is_of_change && summary.hot_paths > 0 {
            Self::HotPathTouched
        } else if summary.safe_to_delete + summary.review_required > 0 {
            Self::ColdCodeDetected
        } else if is_blind || summary.trace_count == 0 {
            Self::Unknown
        } else {
            Self::Clean
        }
    }
}

impl RuntimeCoverage {
    /// Keeps the first `count` of each list.
    pub fn truncate(&mut self, count: usize) {
        self.findings.iter_mut().for_each(|list| list.truncate(count));
        self.hot_paths.iter_mut().for_each(|list| list.truncate(count));
        self.blast_radius.iter_mut().for_each(|list| list.truncate(count));
        self.importance.iter_mut().for_each(|list| list.truncate(count));
    }

    /// The findings that are listed.
    pub fn headlines(&self) -> Vec<Headline> {
        self.all_findings[..self.findings.as_ref().map_or(0, Vec::len)].to_vec()
    }
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// `1 call` or `2,000 calls`. A count can outgrow the `usize` of wasm.
pub fn counted_calls(count: u64) -> String {
    format!("{} call{}", grouped_count(count), if count == 1 { "" } else { "s" })
}

/// `12,345`.
pub fn grouped_count(count: u64) -> String {
    match (count / 1000, count % 1000) {
        (0, units) => units.to_string(),
        (thousands, units) => format!("{},{units:03}", grouped_count(thousands)),
    }
}
