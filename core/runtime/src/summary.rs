//! The totals, and how far the captures can be trusted.

use fallow_captures::CaptureFormat;
use serde::Serialize;
use tsify::Tsify;

use crate::functions::Survey;
use crate::{CleanupVerdict, HotPath, RuntimeFinding, tenths};

const SHORT_WINDOW_SECONDS: f64 = 3600.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum RuntimeDataSource {
    Local,
    Cloud,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct RuntimeSummary {
    pub data_source: RuntimeDataSource,
    pub format: CaptureFormat,
    /// The observation volume: all calls of the project's functions, in scope or not.
    pub trace_count: u64,
    /// Those with a count: the hit and the unhit.
    pub functions_tracked: usize,
    pub functions_hit: usize,
    pub functions_unhit: usize,
    pub functions_untracked: usize,
    /// The hit among the tracked.
    pub coverage_percent: f64,
    pub hot_paths: usize,
    pub safe_to_delete: usize,
    pub review_required: usize,
    pub low_traffic: usize,
    pub coverage_unavailable: usize,
    pub capture_quality: CaptureQuality,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CaptureQuality {
    pub captures: u32,
    /// Added up over processes. Null when the captures do not tell.
    #[tsify(type = "number | null")]
    pub window_seconds: Option<f64>,
    /// It is under an hour. Null along with `window_seconds`.
    #[tsify(type = "boolean | null")]
    pub short_window: Option<bool>,
    /// `trace_count` is under `min_observation_volume`.
    pub low_volume: bool,
    /// Whether loops can be seen, and not only calls.
    pub has_block_counts: bool,
    pub stale_files: usize,
    pub unmatched_scripts: usize,
    /// Capture files and source maps.
    pub unreadable_inputs: usize,
}

impl RuntimeSummary {
    pub(crate) fn new(survey: &Survey, findings: &[RuntimeFinding], hot_paths: &[HotPath]) -> Self {
        let (observations, limits) = (survey.observations, survey.options.limits);
        let count = |is: fn(Option<u64>) -> bool| survey.listed().filter(|(_, it)| is(it.calls())).count();
        let (hit, unhit) = (count(|calls| calls > Some(0)), count(|calls| calls == Some(0)));
        let [safe_to_delete, review_required, low_traffic, coverage_unavailable] =
            CleanupVerdict::ALL.map(|verdict| findings.iter().filter(|it| it.verdict == verdict).count());
        Self {
            data_source: survey.options.data_source,
            format: observations.format,
            trace_count: survey.volume,
            functions_tracked: hit + unhit,
            functions_hit: hit,
            functions_unhit: unhit,
            functions_untracked: count(|calls| calls.is_none()),
            coverage_percent: tenths(100.0 * hit as f64 / (hit + unhit).max(1) as f64),
            hot_paths: hot_paths.len(),
            safe_to_delete,
            review_required,
            low_traffic,
            coverage_unavailable,
            capture_quality: CaptureQuality {
                captures: observations.captures,
                window_seconds: observations.observed_seconds.map(tenths),
                short_window: observations.observed_seconds.map(|seconds| seconds < SHORT_WINDOW_SECONDS),
                low_volume: survey.volume < limits.min_observation_volume,
                has_block_counts: observations.has_blocks,
                stale_files: survey.files.iter().filter(|file| file.is_in_scope && file.is_stale()).count(),
                unmatched_scripts: observations.unmatched_scripts.len(),
                unreadable_inputs: observations.problems.len(),
            },
        }
    }
}
