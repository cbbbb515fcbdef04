//! How much code, and how much traffic, depends on each function.

use std::cmp::Reverse;

use fallow_host::parallel::prelude::*;
use fallow_navigate::{Direction, Edge, SymbolId};
use rustc_hash::FxHashMap;
use serde::Serialize;
use tsify::Tsify;

use crate::functions::{File, Function, RuntimeFunction, Survey};

const MOST_STEPS: u32 = 3;
/// From this many callers in reach, a function is widely used.
const WIDE_REACH: usize = 10;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct BlastRadiusEntry {
    #[serde(flatten)]
    pub row: RuntimeFunction,
    /// The functions and top levels that call it or pass it on, tests aside.
    pub caller_count: usize,
    /// Further ones that call something of its name, on a value whose type is unknown.
    pub by_name_caller_count: usize,
    /// Its callers within three steps.
    pub caller_reach: usize,
    /// The calls of each caller in reach, divided by its distance, added up.
    pub caller_count_weighted_by_traffic: u64,
    pub risk_band: BlastRiskBand,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum BlastRiskBand {
    Low,
    Medium,
    High,
}

/// For each function that has a name and ran, the riskiest first.
pub(crate) fn entries(survey: &Survey) -> Vec<BlastRadiusEntry> {
    // The index knows no callbacks, so the busiest one speaks for the definition that holds it.
    let mut traffic = FxHashMap::<SymbolId, u64>::default();
    for (file, function) in survey.functions() {
        if let Some((symbol, calls)) = file.symbol(function.named.holder).zip(function.calls()) {
            traffic.entry(symbol).and_modify(|most| *most = calls.max(*most)).or_insert(calls);
        }
    }
    let ran = Vec::from_iter(survey.listed().filter(|(_, it)| it.named.is_definition && it.calls() > Some(0)));
    let mut entries: Vec<_> =
        ran.into_par_iter().filter_map(|(file, function)| entry(survey, &traffic, file, function)).collect();
    entries.sort_by_key(|it| Reverse((it.risk_band, it.caller_count_weighted_by_traffic, it.row.invocations)));
    entries
}

fn entry(
    survey: &Survey,
    traffic: &FxHashMap<SymbolId, u64>,
    file: &File,
    function: &Function,
) -> Option<BlastRadiusEntry> {
    let (index, symbol) = (survey.facts.index, file.symbol(function.named.holder)?);
    let is_product = |edge: &Edge| !index.symbols[edge.from].is_test;
    let callers = index.reach(&[symbol], Direction::Callers, MOST_STEPS, |edge| is_product(edge) && !edge.by_name);
    let caller_count = callers.iter().filter(|caller| caller.depth == 1).count();
    let weights = callers.iter().filter_map(|caller| Some(traffic.get(&caller.symbol)? / u64::from(caller.depth)));
    let weighted = weights.fold(0, u64::saturating_add);
    let is_busy = survey.is_hot(function) || weighted >= survey.options.limits.min_invocations_hot.max(1);
    Some(BlastRadiusEntry {
        row: survey.row("blast", file, function),
        caller_count,
        by_name_caller_count: index.reach(&[symbol], Direction::Callers, 1, is_product).len() - caller_count,
        caller_reach: callers.len(),
        caller_count_weighted_by_traffic: weighted,
        risk_band: match (is_busy, callers.len() >= WIDE_REACH) {
            (true, true) => BlastRiskBand::High,
            (false, false) => BlastRiskBand::Low,
            _ => BlastRiskBand::Medium,
        },
    })
}
