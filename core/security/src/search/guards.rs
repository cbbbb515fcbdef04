//! The tests that a value has passed on its way.

use std::rc::Rc;

use fallow_graph::ModuleId;
use fallow_syntax::flow::GuardId;

use super::{Search, State};
use crate::checks::Prover;

impl Search<'_, '_, '_> {
    pub(super) fn guarded(&mut self, module: ModuleId, guard: Option<GuardId>, outer: Option<usize>) -> Option<usize> {
        let Some(id) = guard else { return outer };
        *self.proofs_by_guard.entry((module, id, outer)).or_insert_with(|| {
            let proofs = Prover::new(self.resolver, self.goal.hazard).under(module, guard);
            let mut known = std::iter::successors(outer, |at| self.proofs[*at].2).map(|at| &self.proofs[at]);
            if proofs.is_empty() || known.any(|(other, same, _)| *other == module && Rc::ptr_eq(same, &proofs)) {
                return outer;
            }
            self.proofs.push((module, proofs, outer));
            Some(self.proofs.len() - 1)
        })
    }

    pub(super) fn is_proven(&self, state: &mut State) -> bool {
        let flows = self.program.flows(state.spot.module);
        let groups = std::iter::successors(state.proofs, |at| self.proofs[*at].2).map(|at| &self.proofs[at]);
        let proofs = groups.filter(|group| group.0 == state.spot.module).flat_map(|group| group.1.iter());
        for proof in proofs.filter(|proof| flows.is_same(proof.value, state.spot.value)) {
            let Some(call) = proof.by_look_of else { return true };
            state.control.get_or_insert(state.spot.to(call));
        }
        false
    }
}
