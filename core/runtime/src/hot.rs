//! The functions that ran most, and what each costs.

use std::cmp::Reverse;

use serde::Serialize;
use tsify::Tsify;

use crate::functions::{Function, RuntimeFunction, Survey};
use crate::tenths;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct HotPath {
    #[serde(flatten)]
    pub row: RuntimeFunction,
    /// Of the functions that ran, the percentage that ran no more often.
    pub percentile: u32,
    pub optimization_target: OptimizationTarget,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct OptimizationTarget {
    pub cost_basis: CostBasis,
    /// Compares only with scores of the same basis.
    pub cost_score: u64,
    /// Present for `inner_iterations`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inner_iterations_per_call: Option<f64>,
    pub cyclomatic: u32,
    pub cognitive: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum CostBasis {
    /// The score is how often its busiest loop went round.
    InnerIterations,
    /// No loop was seen, and the score is its calls times its cyclomatic complexity.
    Invocations,
}

pub(crate) fn paths(survey: &Survey) -> Vec<HotPath> {
    let mut ran = Vec::from_iter(survey.functions().filter_map(|(_, it)| it.calls()).filter(|&calls| calls > 0));
    ran.sort_unstable();
    let hot = survey.listed().filter(|(_, function)| survey.is_hot(function)).map(|(file, function)| {
        let row = survey.row("hot", file, function);
        let percentile = (100 * ran.partition_point(|&calls| calls <= row.invocations) / ran.len()) as u32;
        HotPath { percentile, optimization_target: OptimizationTarget::new(function, row.invocations), row }
    });
    let mut paths = Vec::from_iter(hot);
    paths.sort_by_key(|path| Reverse(path.row.invocations));
    paths
}

impl OptimizationTarget {
    fn new(function: &Function, calls: u64) -> Self {
        let (cyclomatic, cognitive) = (function.metrics.cyclomatic, function.metrics.cognitive);
        let rounds = function.counts.busiest_block.filter(|&rounds| rounds > calls);
        Self {
            cost_basis: if rounds.is_some() { CostBasis::InnerIterations } else { CostBasis::Invocations },
            cost_score: rounds.unwrap_or(calls.saturating_mul(cyclomatic.into())),
            inner_iterations_per_call: rounds.map(|rounds| tenths(rounds as f64 / calls as f64)),
            cyclomatic,
            cognitive,
        }
    }
}
