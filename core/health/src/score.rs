//! The health score: 100, less a capped penalty for each vital sign.

use serde::Serialize;
use tsify::Tsify;

use crate::{VitalSigns, round};

pub(crate) const FORMULA_VERSION: u32 = 3;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct HealthScore {
    pub formula_version: u32,
    pub score: f64,
    #[tsify(type = "\"A\" | \"B\" | \"C\" | \"D\" | \"F\"")]
    pub grade: &'static str,
    pub penalties: HealthPenalties,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct HealthPenalties {
    pub dead_files: f64,
    pub dead_exports: f64,
    pub complexity: f64,
    /// Always 0 in this version of the formula.
    pub p90_complexity: f64,
    pub maintainability: f64,
    pub hotspots: f64,
    pub unused_deps: f64,
    pub circular_deps: f64,
    pub unit_size: f64,
    pub coupling: f64,
    pub duplication: f64,
}

impl HealthScore {
    pub fn new(signs: &VitalSigns) -> Self {
        let mut total = 0.0;
        let mut charge = |points: f64, cap: f64| {
            let penalty = round(points.clamp(0.0, cap), 1);
            total += penalty;
            penalty
        };
        let dead = signs.dead_code.clone().unwrap_or_default();
        let top_percent = signs.counts.total_files.div_ceil(100).max(1);
        let penalties = HealthPenalties {
            dead_files: charge(0.2 * dead.dead_file_pct, 15.0),
            dead_exports: charge(0.2 * dead.dead_export_pct, 15.0),
            complexity: charge(4.0 * signs.critical_complexity_pct, 20.0),
            p90_complexity: 0.0,
            maintainability: charge(1.5 * dead.maintainability_low_pct, 15.0),
            hotspots: charge(10.0 * signs.hotspot_top_pct_count.unwrap_or(0) as f64 / top_percent as f64, 10.0),
            unused_deps: charge(0.5 * dead.unused_deps_per_k_files, 25.0),
            circular_deps: charge(0.5 * dead.circular_deps_per_k_files, 25.0),
            unit_size: charge(0.5 * signs.functions_over_60_loc_per_k, 10.0),
            coupling: charge(0.5 * signs.coupling_high_pct, 5.0),
            duplication: charge(signs.duplication_pct.unwrap_or(0.0) - 5.0, 10.0),
        };
        let score = round((100.0 - total).max(0.0), 1);
        let grade = match score {
            85.0.. => "A",
            70.0.. => "B",
            55.0.. => "C",
            40.0.. => "D",
            _ => "F",
        };
        Self { formula_version: FORMULA_VERSION, score, grade, penalties }
    }
}
