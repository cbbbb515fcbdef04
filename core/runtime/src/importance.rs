//! Which functions most deserve care: the busy, the complex, and those that few people own.

use fallow_host::words::counted;
use serde::Serialize;
use tsify::Tsify;

use crate::functions::{RuntimeFunction, Survey};
use crate::{counted_calls, tenths};

const TRAFFIC_POINTS: f64 = 60.0;
const COMPLEXITY_POINTS: f64 = 30.0;
const OWNERSHIP_POINTS: f64 = 10.0;
/// The cyclomatic complexity that earns all of its points.
const FULL_COMPLEXITY: u32 = 20;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ImportanceEntry {
    #[serde(flatten)]
    pub row: RuntimeFunction,
    pub cyclomatic: u32,
    /// How many owners CODEOWNERS gives its file.
    pub owner_count: usize,
    /// From 0 to 100.
    pub importance_score: f64,
    pub reason: String,
}

/// For each function that ran, the highest score first.
pub(crate) fn entries(survey: &Survey) -> Vec<ImportanceEntry> {
    let busiest = survey.functions().filter_map(|(_, function)| function.calls()).max().unwrap_or(0);
    let ran = survey.listed().filter(|(_, function)| function.calls() > Some(0)).map(|(file, function)| {
        let (row, cyclomatic) = (survey.row("importance", file, function), function.metrics.cyclomatic);
        let owners = survey.facts.owners.map(|all| all.ownership(&row.path).map_or(0, |it| it.owners.len()));
        let owner_count = owners.unwrap_or(0);
        let score = TRAFFIC_POINTS * libm::log1p(row.invocations as f64) / libm::log1p(busiest as f64)
            + COMPLEXITY_POINTS * f64::from(cyclomatic.min(FULL_COMPLEXITY)) / f64::from(FULL_COMPLEXITY)
            + OWNERSHIP_POINTS / (1 + owner_count) as f64;
        let reason = format!(
            "{} with {}, cyclomatic complexity {cyclomatic}, {}",
            if survey.is_hot(function) { "Hot" } else { "Not hot" },
            counted_calls(row.invocations),
            owners.map_or("no CODEOWNERS file".to_owned(), |count| counted(count, "owner")),
        );
        ImportanceEntry { row, cyclomatic, owner_count, importance_score: tenths(score), reason }
    });
    let mut entries = Vec::from_iter(ran);
    entries.sort_by(|a, b| b.importance_score.total_cmp(&a.importance_score));
    entries
}
