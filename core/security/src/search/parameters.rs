//! Where the value of a parameter comes from.

use super::{Hop, Search, State};
use crate::catalogue::Origin;
use crate::operands::ITEM;
use crate::program::{RoutineRef, Spot};

/// The methods that call back with each item of their receiver.
pub const ITERATIONS: [&str; 10] =
    ["map", "flatMap", "forEach", "filter", "find", "findLast", "some", "every", "reduce", "sort"];

impl<'s> Search<'_, '_, 's> {
    pub(super) fn leave_by_parameter(&mut self, state: &State<'s>, routine: RoutineRef, at: u16) {
        let program = self.program;
        let entered = self.frames_from(state.frame).find(|frame| frame.routine == routine);
        if let Some(frame) = entered {
            let outside = State { frame: frame.outer, ..state.clone() };
            return match program.callees(frame.call).contains(&routine) {
                true => self.leave_to(&outside, frame.call, routine, at),
                false => self.leave_callback(&outside, frame.call, at),
            };
        }
        let (callers, handed_to) = (program.callers(routine), program.routine(routine).passed_to);
        if let Some(call) = handed_to {
            self.leave_callback(state, routine.spot(call), at);
        } else if callers.is_empty() || program.is_public(routine) {
            let is_for_library = program.handed_to(routine).next().is_some()
                || (program.routine(routine).is_callback && !program.is_public(routine));
            if is_for_library { self.note_unknown(state) } else { self.note(state, Origin::Open, None) }
        }
        let outside = State { frame: None, ..state.clone() };
        callers.iter().for_each(|call| self.leave_to(&outside, *call, routine, at));
    }

    fn leave_to(&mut self, state: &State<'s>, call: Spot, routine: RoutineRef, at: u16) {
        let proofs = self.guarded(call.module, self.program.call(call).and_then(|it| it.guard), state.proofs);
        for spot in self.program.arguments_for(call, routine, at) {
            self.push_across(State { spot, proofs, ..state.clone() }, Some((call, Hop::Argument)));
        }
    }

    fn leave_callback(&mut self, state: &State<'s>, call: Spot, at: u16) {
        match self.program.method(call) {
            Some((promise, "then")) => self.push(State { spot: promise, ..state.clone() }),
            Some((list, name)) if ITERATIONS.contains(&name) => match at.checked_sub(u16::from(name == "reduce")) {
                Some(0) => self.follow_member(state, list, ITEM),
                // An index.
                Some(_) => {}
                None => {
                    let first = self.program.call(call).and_then(|it| it.arguments.get(1));
                    first.into_iter().for_each(|first| self.push(State { spot: call.to(*first), ..state.clone() }));
                }
            },
            _ => self.note_unknown(state),
        }
    }
}
