//! How the vital signs have moved since a snapshot.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::score::FORMULA_VERSION;
use crate::snapshot::{SavedSigns, TrendPoint};
use crate::{HealthScore, Snapshot, VitalSigns, round};

/// A smaller change is noise.
const STEADY: f64 = 0.5;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct HealthTrend {
    pub compared_to: TrendPoint,
    /// Those that both sides have.
    pub metrics: Vec<TrendMetric>,
    pub snapshots_loaded: usize,
    /// That of the score, or else of most of the metrics that moved.
    pub overall_direction: TrendDirection,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct TrendMetric {
    pub name: &'static str,
    pub label: &'static str,
    pub previous: f64,
    pub current: f64,
    pub delta: f64,
    pub direction: TrendDirection,
    pub unit: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum TrendDirection {
    Improving,
    Stable,
    Declining,
}

/// One figure over many snapshots.
#[derive(Debug, Clone, Serialize)]
pub struct TrendSeries {
    pub label: &'static str,
    pub unit: &'static str,
    pub higher_is_better: bool,
    /// Nothing where a snapshot lacks the figure, or has a score by another formula.
    pub values: Vec<Option<f64>>,
}

const SCORE_LABEL: &str = "Health score";
const UP: f64 = 1.0;
const DOWN: f64 = -1.0;

/// The name, the label, the way that is better, and the value.
type Sign = (&'static str, &'static str, f64, fn(&SavedSigns) -> Option<f64>);

const SIGNS: [Sign; 10] = [
    ("dead_file_pct", "Unused files", DOWN, |signs| signs.dead_file_pct),
    ("dead_export_pct", "Unused exports", DOWN, |signs| signs.dead_export_pct),
    ("avg_cyclomatic", "Average cyclomatic", DOWN, |signs| signs.avg_cyclomatic),
    ("maintainability_avg", "Maintainability", UP, |signs| signs.maintainability_avg),
    ("unit_size_very_high_pct", "Functions over 60 lines", DOWN, |signs| Some(signs.unit_size_profile?.very_high_risk)),
    ("duplication_pct", "Duplicated lines", DOWN, |signs| signs.duplication_pct),
    ("unused_dep_count", "Unused dependencies", DOWN, |signs| signs.unused_dep_count),
    ("circular_dep_count", "Import cycles", DOWN, |signs| signs.circular_dep_count),
    ("hotspot_count", "Hotspots", DOWN, |signs| signs.hotspot_count),
    ("p95_fan_in", "Importers, 95th percentile", DOWN, |signs| signs.p95_fan_in),
];

impl HealthTrend {
    pub fn new(earlier: &Snapshot, signs: &VitalSigns, snapshots_loaded: usize) -> Self {
        let now = as_saved(signs);
        let score = comparable_score(earlier)
            .map(|before| TrendMetric::new("score", SCORE_LABEL, UP, before, HealthScore::new(signs).score));
        let by_score = score.as_ref().map(|score| score.direction).filter(|way| *way != TrendDirection::Stable);
        let others = SIGNS.into_iter().filter_map(|(name, label, better, value)| {
            Some(TrendMetric::new(name, label, better, value(&earlier.vital_signs)?, value(&now)?))
        });
        let metrics: Vec<TrendMetric> = score.into_iter().chain(others).collect();
        let count = |direction| metrics.iter().filter(|metric| metric.direction == direction).count();
        let by_majority = match count(TrendDirection::Improving).cmp(&count(TrendDirection::Declining)) {
            Ordering::Greater => TrendDirection::Improving,
            Ordering::Equal => TrendDirection::Stable,
            Ordering::Less => TrendDirection::Declining,
        };
        Self {
            compared_to: earlier.point(),
            metrics,
            snapshots_loaded,
            overall_direction: by_score.unwrap_or(by_majority),
        }
    }
}

impl TrendMetric {
    fn new(name: &'static str, label: &'static str, better: f64, previous: f64, current: f64) -> Self {
        let delta = round(current - previous, 1);
        let direction = match delta * better {
            gain if gain.abs() <= STEADY => TrendDirection::Stable,
            0.0.. => TrendDirection::Improving,
            _ => TrendDirection::Declining,
        };
        Self { name, label, previous, current, delta, direction, unit: unit_of(name) }
    }
}

impl TrendSeries {
    /// The score, then each vital sign, with a value for each snapshot and a last one for `today`.
    pub fn all(snapshots: &[Snapshot], today: Option<&VitalSigns>) -> Vec<Self> {
        let scores = snapshots.iter().map(comparable_score).chain(today.map(|it| Some(HealthScore::new(it).score)));
        let score = Self { label: SCORE_LABEL, unit: "", higher_is_better: true, values: scores.collect() };
        let today = today.map(as_saved);
        let others = SIGNS.into_iter().map(|(name, label, better, value)| Self {
            label,
            unit: unit_of(name),
            higher_is_better: better > 0.0,
            values: snapshots.iter().map(|snapshot| &snapshot.vital_signs).chain(&today).map(value).collect(),
        });
        std::iter::once(score).chain(others).collect()
    }
}

fn as_saved(signs: &VitalSigns) -> SavedSigns {
    SavedSigns::deserialize(serde_json::json!(signs)).expect("a snapshot of today reads back")
}

fn comparable_score(snapshot: &Snapshot) -> Option<f64> {
    snapshot.score.filter(|_| snapshot.score_formula_version == Some(FORMULA_VERSION))
}

fn unit_of(name: &str) -> &'static str {
    if name.ends_with("_pct") { "%" } else { "" }
}
