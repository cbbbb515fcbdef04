//! What each variable holds at the point that the walk has reached, and how branches join.

use oxc_ast::ast::IdentifierReference;
use oxc_index::IndexVec;
use oxc_semantic::SymbolId;
use rustc_hash::FxHashMap;

use super::facts::*;
use super::{Ending, Walker};
use crate::ExportSource;

pub(super) struct Variables {
    all: IndexVec<SymbolId, Variable>,
    /// What each assignment replaced, so that a branch can be taken back.
    replaced: Vec<(SymbolId, ValueId)>,
    assigned: Vec<(SymbolId, ValueId)>,
}

#[derive(Clone, Copy, Default)]
struct Variable {
    current: Option<ValueId>,
    owner: Option<RoutineId>,
    /// The choice of all that it ever holds, for code that may run at any time.
    ever: Option<ValueId>,
}

impl Variables {
    pub fn new(count: usize) -> Self {
        Self { all: IndexVec::from_vec(vec![Variable::default(); count]), replaced: Vec::new(), assigned: Vec::new() }
    }
}

/// One way through a fork, walked and taken back.
pub(super) struct Branch {
    changes: FxHashMap<SymbolId, ValueId>,
    guard: Option<GuardId>,
    ending: Ending,
}

impl Walker<'_, '_> {
    pub(super) fn symbol_of(&self, name: &IdentifierReference) -> Option<SymbolId> {
        let scoping = self.semantic.scoping();
        let symbol = scoping.get_reference(name.reference_id.get()?).symbol_id()?;
        // `declare const x` describes a global and makes no variable.
        (!scoping.symbol_flags(symbol).is_ambient()).then_some(symbol)
    }

    pub(super) fn read(&mut self, name: &IdentifierReference) -> ValueId {
        let offset = name.span.start;
        let Some(symbol) = self.symbol_of(name) else {
            return if name.name == "undefined" { UNDEFINED } else { self.global(&name.name, offset) };
        };
        let variable = self.variables.all[symbol];
        let is_settled = variable.owner == self.routine || !self.semantic.scoping().symbol_is_mutated(symbol);
        if let Some(current) = variable.current.filter(|_| is_settled) {
            return current;
        }
        let imported = match self.origins.bindings.get(&symbol) {
            Some(ExportSource::Named(import, export)) => Value::Import(*import, Some(export.clone())),
            Some(ExportSource::Namespace(import)) => Value::Import(*import, None),
            _ => return self.ever(symbol, offset),
        };
        *self.variables.all[symbol].current.insert(self.flows.values.push(Placed { value: imported, offset }))
    }

    fn ever(&mut self, symbol: SymbolId, offset: u32) -> ValueId {
        let values = &mut self.flows.values;
        *self.variables.all[symbol].ever.get_or_insert_with(|| values.push(Placed { value: Value::Unknown, offset }))
    }

    pub(super) fn declare(&mut self, symbol: SymbolId, value: ValueId) {
        self.variables.all[symbol].owner = self.routine;
        self.assign(symbol, value);
    }

    pub(super) fn assign(&mut self, symbol: SymbolId, value: ValueId) {
        self.set(symbol, value);
        // Code that runs later sees the value without the branch that it was assigned in.
        let value = if self.semantic.scoping().symbol_is_mutated(symbol) { self.guarded(value, None) } else { value };
        self.variables.assigned.push((symbol, value));
    }

    fn set(&mut self, symbol: SymbolId, value: ValueId) {
        if let Some(old) = self.variables.all[symbol].current.replace(value) {
            self.variables.replaced.push((symbol, old));
        }
    }

    pub(super) fn branch(&mut self, condition: Option<(ValueId, Outcome)>, walk: impl FnOnce(&mut Self)) -> Branch {
        let (mark, guard) = (self.variables.replaced.len(), self.guard);
        let ending = std::mem::replace(&mut self.ending, Ending::Open);
        if let Some((test, outcome)) = condition {
            self.assume(test, outcome);
        }
        walk(self);
        let mut changes = FxHashMap::default();
        for (symbol, old) in self.variables.replaced.drain(mark..).rev() {
            let latest = self.variables.all[symbol].current.replace(old).unwrap_or(old);
            changes.entry(symbol).or_insert(latest);
        }
        let (guard, ending) = (std::mem::replace(&mut self.guard, guard), std::mem::replace(&mut self.ending, ending));
        Branch { changes, guard, ending }
    }

    /// Goes on after a fork. Where only one way leads on, what held on it still holds.
    pub(super) fn join(&mut self, branches: [Branch; 2]) {
        let outer = self.guard;
        let arriving = || branches.iter().filter(|branch| branch.ending != Ending::Leaves);
        let mut changed = Vec::from_iter(arriving().flat_map(|branch| branch.changes.keys().copied()));
        changed.sort_unstable();
        changed.dedup();
        for symbol in changed {
            let before = self.variables.all[symbol].current.unwrap_or(UNDEFINED);
            let mut joined = None;
            for branch in arriving() {
                self.guard = branch.guard;
                let value = self.guarded(branch.changes.get(&symbol).copied().unwrap_or(before), outer);
                joined = Some(joined.map_or(value, |other| self.either(other, value)));
            }
            self.set(symbol, joined.unwrap_or(before));
        }
        self.guard = match branches.each_ref().map(|branch| branch.ending == Ending::Open) {
            [true, false] => branches[0].guard,
            [false, true] => branches[1].guard,
            _ => outer,
        };
        self.ending = self.ending.max(branches[0].ending.min(branches[1].ending));
    }

    /// Walks code that may not run at all, and that says nothing of the code after it.
    pub(super) fn maybe(&mut self, condition: Option<(ValueId, Outcome)>, walk: impl FnOnce(&mut Self)) {
        let guard = self.guard;
        let taken = Branch { ending: Ending::Open, ..self.branch(condition, walk) };
        let skipped = Branch { changes: FxHashMap::default(), guard, ending: Ending::Open };
        self.join([taken, skipped]);
    }

    pub(super) fn finish_variables(&mut self) {
        let scoping = self.semantic.scoping();
        for (name, &symbol) in scoping.get_bindings(scoping.root_scope_id()) {
            if let Some(current) = self.variables.all[symbol].current {
                let value = if scoping.symbol_is_mutated(symbol) { self.ever(symbol, 0) } else { current };
                self.flows.top_level.push((name.as_str().into(), value));
            }
        }
        self.variables.assigned.sort_by_key(|&(symbol, _)| symbol);
        for assignments in self.variables.assigned.chunk_by(|a, b| a.0 == b.0) {
            if let Some(ever) = self.variables.all[assignments[0].0].ever {
                self.flows.values[ever].value = Value::Either(assignments.iter().map(|&(_, value)| value).collect());
            }
        }
    }
}
