//! Where the result of a call comes from.

use fallow_syntax::flow::{CallStyle, Value};

use super::{Frame, Hop, Search, State};
use crate::catalogue::{CATALOGUE, Carrier, Role};
use crate::operands::{ITEM, Members, Operands};
use crate::program::{RoutineRef, Spot};
use crate::resolve::{Thing, roles};
use crate::sketch::closes_origin;

const MOST_FRAMES: usize = 8;

/// The functions whose result is, or holds, what their callback returns.
const MAPPINGS: [&str; 7] = ["map", "flatMap", "reduce", "then", "catch", "useMemo", "computed"];

impl<'s> Search<'_, '_, 's> {
    pub(super) fn enter_call(&mut self, state: &State<'s>) {
        let (spot, program) = (state.spot, self.program);
        let Some(call) = program.call(spot).filter(|call| call.style != CallStyle::Element) else { return };
        let callees = self.resolver.things(spot.to(call.callee));
        if call.style == CallStyle::New && self.enter_instances(state, &callees) {
            return;
        }
        // A tag gets the text apart from the values, and is there to escape them.
        let routines = if call.style == CallStyle::Tag { &[] } else { program.callees(spot) };
        let state = &State { proofs: self.guarded(spot.module, call.guard, state.proofs), ..state.clone() };
        if !routines.is_empty() {
            return routines.iter().for_each(|routine| self.enter_routine(state, *routine));
        }
        // `new URLSearchParams(x)` encodes as text, and gives `x` back item by item.
        let is_taken_apart = call.style == CallStyle::New && !state.members.is_empty();
        let cleans = |role| matches!(role, Role::Sanitizer(it) if self.goal.hazard.is_among(&it.cleans));
        if (!is_taken_apart && roles(&callees).any(cleans)) || self.escapes(spot) {
            return;
        }
        let operands = Operands::of_call(program, spot);
        let mut is_known = self.enter_mapping(state, &operands) || call.style == CallStyle::Tag;
        for role in roles(&callees) {
            match (role, operands.arguments.first()) {
                (Role::Carrier(carrier), _) => self.enter_carrier(state, carrier, &operands),
                (Role::Wrapper, Some(wrapped)) => self.follow(state, wrapped.value),
                _ => continue,
            }
            is_known = true;
        }
        if !is_known {
            self.note_unknown(state);
            // What a method of a source gives is as untrusted, whatever the method is.
            if let Some(receiver) = operands.receiver.filter(|_| self.goal.hazard.is_of_text()) {
                let takes_item = matches!(program.method(spot), Some((_, "get" | "getAll" | "entries")));
                let members = Members::from_iter(takes_item.then_some(ITEM));
                self.follow(&State { members, needs_source: true, deep: false, ..state.clone() }, receiver.value);
            }
        }
    }

    fn enter_instances(&mut self, state: &State<'s>, classes: &[Thing]) -> bool {
        let mut is_own = false;
        for class in classes {
            if let Thing::Own(class) = *class
                && let Value::Class { instance, constructor } = self.program[class]
            {
                let frame =
                    constructor.and_then(|routine| self.frame_for(state, RoutineRef { module: class.module, routine }));
                self.push(State { spot: class.to(instance), frame: frame.or(state.frame), ..state.clone() });
                is_own = true;
            }
        }
        is_own
    }

    fn enter_routine(&mut self, state: &State<'s>, routine: RoutineRef) {
        let Some(frame) = self.frame_for(state, routine) else { return };
        for &result in &self.program.routine(routine).returns {
            self.push_across(
                State { spot: routine.spot(result), frame: Some(frame), ..state.clone() },
                Some((state.spot, Hop::Return)),
            );
        }
    }

    /// Nothing for a call that is being followed already, or that lies too deep.
    fn frame_for(&mut self, state: &State, routine: RoutineRef) -> Option<usize> {
        let open = Vec::from_iter(self.frames_from(state.frame));
        if open.iter().any(|frame| frame.call == state.spot && frame.routine == routine) {
            return None;
        }
        if open.len() == MOST_FRAMES {
            self.note_unknown(state);
            return None;
        }
        let frame = Frame { call: state.spot, routine, outer: state.frame };
        self.frames.iter().rposition(|other| *other == frame).or_else(|| {
            self.frames.push(frame);
            Some(self.frames.len() - 1)
        })
    }

    pub(super) fn frames_from(&self, innermost: Option<usize>) -> impl Iterator<Item = Frame> {
        std::iter::successors(innermost.map(|at| self.frames[at]), |frame| frame.outer.map(|at| self.frames[at]))
    }

    fn enter_mapping(&mut self, state: &State<'s>, operands: &Operands) -> bool {
        let name = self.program.call(state.spot).and_then(|call| call.written.rsplit('.').next());
        let (Some(name), Some(&callback)) = (name.filter(|name| MAPPINGS.contains(name)), operands.arguments.first())
        else {
            return false;
        };
        let mut next = state.clone();
        if name == "map" {
            next.members.pop();
        }
        let things = self.resolver.things(callback);
        if roles(&things).any(|role| matches!(role, Role::Sanitizer(it) if self.goal.hazard.is_among(&it.cleans))) {
            return true;
        }
        let routines = self.program.routines_among(&things);
        routines.iter().for_each(|routine| self.enter_routine(&next, *routine));
        if let ("catch", Some(promise)) = (name, operands.receiver) {
            self.follow(state, promise.value);
        }
        !routines.is_empty()
    }

    fn enter_carrier(&mut self, state: &State<'s>, carrier: &'static Carrier, operands: &Operands) {
        let is_piece = state.is_piece() || (carrier.is_partial && !self.puts_path_in(state.spot));
        for (spot, taken) in carrier.of.iter().flat_map(|operand| operands.pick(operand)) {
            let mut members = if carrier.keeps_shape { state.members.clone() } else { Members::new() };
            members.extend(taken);
            let is_spliced = state.is_spliced || carrier.splices;
            self.push(State { spot, members, is_spliced, is_piece, deep: state.deep || carrier.deep, ..state.clone() });
        }
    }

    /// `url.replace(/^\/old/, "/new")` brings no later part of the URL to its start.
    fn puts_path_in(&self, call: Spot) -> bool {
        let (Some((_, "replace")), Some([_, new])) =
            (self.program.method(call), self.program.call(call).map(|it| &*it.arguments))
        else {
            return false;
        };
        matches!(&self.program[call.to(*new)], Value::Text(new) if closes_origin(new))
    }

    /// Whether it is a `replace` of all the characters that make the hazard.
    fn escapes(&mut self, call: Spot) -> bool {
        let (Some((_, name @ ("replace" | "replaceAll"))), Some(&pattern)) =
            (self.program.method(call), self.program.call(call).and_then(|it| it.arguments.first()))
        else {
            return false;
        };
        let texts = self.resolver.sketches(call.to(pattern));
        let [text] = &texts[..] else { return false };
        let replaced = match text.strip_prefix('/').and_then(|rest| rest.rsplit_once('/')) {
            Some((pattern, flags)) if flags.contains('g') => pattern,
            None if name == "replaceAll" => text,
            _ => return false,
        };
        CATALOGUE
            .escapes
            .iter()
            .any(|escape| self.goal.hazard.is_among(&escape.cleans) && escape.replaces.matches(replaced))
    }
}
