//! Walks the edges outwards from some symbols, nearest first.

use rustc_hash::FxHashSet;

use super::{Edge, Index, SymbolId};
use crate::SymbolKind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Callers,
    Callees,
}

#[derive(Debug, Clone, Copy)]
pub struct Reached {
    pub symbol: SymbolId,
    /// From 1.
    pub depth: u32,
    /// The first edge that led here.
    pub edge: Edge,
    /// Where the step before it is in the same list; `None` at depth 1.
    pub previous: Option<usize>,
    /// Some edge on the way is only by name.
    pub by_name: bool,
}

impl Index {
    /// Each symbol once, by depth, and at one depth those with an exact way first. `follows` chooses the edges.
    pub fn reach(
        &self,
        starts: &[SymbolId],
        direction: Direction,
        most_depth: u32,
        follows: impl Fn(&Edge) -> bool,
    ) -> Vec<Reached> {
        let mut seen: FxHashSet<SymbolId> = starts.iter().copied().collect();
        let mut reached: Vec<Reached> = Vec::new();
        let mut level: Vec<(SymbolId, Option<usize>)> = starts.iter().map(|&start| (start, None)).collect();
        for depth in 1..=most_depth {
            let mut steps = Vec::new();
            for &(symbol, previous) in &level {
                for edge in self.steps_from(symbol, direction).into_iter().filter(&follows) {
                    let by_name = edge.by_name || previous.is_some_and(|at| reached[at].by_name);
                    let symbol = if direction == Direction::Callers { edge.from } else { edge.to };
                    steps.push(Reached { symbol, depth, edge, previous, by_name });
                }
            }
            steps.sort_by_key(|step| (step.by_name, !step.edge.is_call));
            steps.retain(|step| seen.insert(step.symbol));
            level = steps.iter().enumerate().map(|(at, step)| (step.symbol, Some(reached.len() + at))).collect();
            reached.extend(steps);
            if level.is_empty() {
                break;
            }
        }
        reached
    }

    /// A function answers for the callbacks and helpers inside it: they run because it does.
    pub fn steps_from(&self, symbol: SymbolId, direction: Direction) -> Vec<Edge> {
        match direction {
            Direction::Callers => {
                let is_called = self.incoming(symbol).iter().any(|edge| edge.is_call);
                let holder = self.symbols[symbol].parent.filter(|&parent| !is_called && self.runs(parent, symbol));
                let held = holder.map(|from| self.holding(from, symbol));
                self.incoming(symbol).iter().copied().chain(held).collect()
            }
            Direction::Callees => {
                let is_uncalled = |nested: &&SymbolId| !self.incoming(**nested).iter().any(|edge| edge.is_call);
                let nested =
                    self.symbols[symbol].members.iter().filter(|it| self.runs(symbol, **it)).filter(is_uncalled);
                self.outgoing(symbol).iter().copied().chain(nested.map(|&to| self.holding(symbol, to))).collect()
            }
        }
    }

    pub(crate) fn runs_nested(&self, symbol: SymbolId) -> bool {
        use SymbolKind::*;
        matches!(self.symbols[symbol].kind, Function | Method | Variable | Property)
    }

    fn runs(&self, outer: SymbolId, inner: SymbolId) -> bool {
        self.runs_nested(outer) && self.encloses(outer, inner)
    }

    fn holding(&self, from: SymbolId, to: SymbolId) -> Edge {
        Edge { from, to, line: self.symbols[to].line, is_call: false, by_name: false, via: None }
    }
}
