//! The report on one project.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::summary::{RECENT, Series, Summary, keep_last};

#[derive(Debug, Serialize, Tsify)]
pub struct ImpactReport {
    #[tsify(type = "\"2\"")]
    schema_version: &'static str,
    pub enabled: bool,
    pub enabled_source: ImpactEnabledSource,
    /// Recorded audits.
    pub record_count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_recorded: Option<String>,
    #[serde(skip)]
    pub last_recorded: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latest_git_sha: Option<String>,
    /// The findings of the last audit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub surfacing: Option<ImpactCounts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trend: Option<ImpactTrend>,
    /// The findings of the last run on the whole project.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project_surfacing: Option<ImpactCounts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project_trend: Option<ImpactTrend>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate_runs: Option<ImpactGateRuns>,
    /// Commits that a gate stopped, each counted once.
    pub containment_count: usize,
    /// Those of them that then passed.
    pub cleared_count: usize,
    pub recent_containment: Vec<ImpactContainment>,
    pub resolved_total: usize,
    pub suppressed_total: usize,
    pub recent_resolved: Vec<ImpactResolution>,
    /// Whether there is a run to compare the next one with.
    pub attribution_active: bool,
    pub onboarding_declined: bool,
    /// Whether the user has turned tracking on or off for this project.
    pub explicit_decision: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ImpactEnabledSource {
    Project,
    User,
    Default,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct ImpactCounts {
    pub total_issues: usize,
    pub dead_code: usize,
    pub complexity: usize,
    pub duplication: usize,
}

#[derive(Debug, Clone, Copy, Serialize, Tsify)]
pub struct ImpactTrend {
    pub direction: ImpactDirection,
    pub total_delta: isize,
    pub previous_total: usize,
    pub current_total: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ImpactDirection {
    Improving,
    Stable,
    Declining,
}

/// Audits by their `--gate-marker`.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, Tsify)]
pub struct ImpactGateRuns {
    pub agent: usize,
    pub pre_commit: usize,
    pub ci: usize,
    pub unknown: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize, Tsify)]
pub struct ImpactContainment {
    pub blocked_at: String,
    /// Absent until the commit passes a gate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cleared_at: Option<String>,
    /// HEAD at the time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git_sha: Option<String>,
    pub blocked_counts: ImpactCounts,
}

#[derive(Debug, Clone, Serialize, Deserialize, Tsify)]
pub struct ImpactResolution {
    pub kind: String,
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git_sha: Option<String>,
    pub timestamp: String,
}

impl ImpactReport {
    pub(crate) fn new(summary: Summary, (enabled, source): (bool, ImpactEnabledSource), declined: bool) -> Self {
        let mut recent_containment = Vec::from_iter(summary.blocks.into_iter().map(|(_, block)| block));
        keep_last(&mut recent_containment, RECENT);
        Self {
            schema_version: "2",
            enabled,
            enabled_source: source,
            record_count: summary.audits.runs,
            first_recorded: summary.first_recorded,
            last_recorded: summary.last_recorded,
            latest_git_sha: summary.latest_git_sha,
            surfacing: summary.audits.latest,
            trend: ImpactTrend::of(&summary.audits),
            project_surfacing: summary.whole.latest,
            project_trend: ImpactTrend::of(&summary.whole),
            gate_runs: summary.gate_runs,
            containment_count: summary.blocked_total,
            cleared_count: summary.cleared_total,
            recent_containment,
            resolved_total: summary.resolved_total,
            suppressed_total: summary.suppressed_total,
            recent_resolved: summary.recent_resolved,
            attribution_active: !summary.views.is_empty(),
            onboarding_declined: declined,
            explicit_decision: source == ImpactEnabledSource::Project,
        }
    }

    /// For where there is no store.
    pub fn untracked() -> Self {
        Self::new(Summary::default(), (false, ImpactEnabledSource::Default), false)
    }
}

impl ImpactCounts {
    pub fn new(dead_code: usize, complexity: usize, duplication: usize) -> Self {
        Self { total_issues: dead_code + complexity + duplication, dead_code, complexity, duplication }
    }
}

impl ImpactTrend {
    fn of(series: &Series) -> Option<Self> {
        let (previous_total, current_total) = (series.previous?.total_issues, series.latest?.total_issues);
        let direction = match current_total.cmp(&previous_total) {
            Ordering::Less => ImpactDirection::Improving,
            Ordering::Equal => ImpactDirection::Stable,
            Ordering::Greater => ImpactDirection::Declining,
        };
        let total_delta = current_total.wrapping_sub(previous_total).cast_signed();
        Some(Self { direction, total_delta, previous_total, current_total })
    }
}

impl ImpactGateRuns {
    pub(crate) fn count(&mut self, marker: &str) {
        *match marker {
            "agent" => &mut self.agent,
            "pre-commit" => &mut self.pre_commit,
            "ci" => &mut self.ci,
            _ => &mut self.unknown,
        } += 1;
    }
}
