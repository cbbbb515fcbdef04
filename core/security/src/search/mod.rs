//! Follows a value backwards from a sink, to the most alarming place that it may come from.

mod calls;
mod guards;
mod parameters;
mod sources;
mod values;

use std::collections::VecDeque;
use std::rc::Rc;

use fallow_graph::ModuleId;
use fallow_syntax::flow::{GuardId, Value, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::parameters::ITERATIONS;
use crate::catalogue::{Class, Hazard, Origin, Source};
use crate::checks::Proof;
use crate::operands::Members;
use crate::program::{Program, RoutineRef, Spot};
use crate::resolve::Resolver;

/// How many steps one sink is worth. Past them, what is left counts as unknown.
const MOST_STEPS: usize = 5_000;
const MOST_MEMBERS: usize = 6;

pub struct Goal {
    pub hazard: Hazard,
    pub class: Class,
    /// The properties of an object count too.
    pub deep: bool,
    /// Only a value that is spliced into other text counts.
    pub is_spliced: bool,
}

pub struct Found {
    pub origin: Origin,
    pub source: Option<&'static Source>,
    pub at: Spot,
    /// The calls that it goes into or comes out of, from the source on.
    pub hops: Vec<(Spot, Hop)>,
    /// It cannot choose the host of the URL that it is part of.
    pub is_in_path: bool,
    /// A call on the way that looks like a validation, and could not be proven one.
    pub control: Option<Spot>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hop {
    Argument,
    Return,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State<'s> {
    spot: Spot,
    members: Members<'s>,
    /// The innermost call whose result is being followed, in [`Search::frames`].
    frame: Option<usize>,
    /// The latest guard that proves something, in [`Search::proofs`].
    proofs: Option<usize>,
    control: Option<Spot>,
    deep: bool,
    is_in_path: bool,
    is_spliced: bool,
    /// Only a part of the value goes on.
    is_piece: bool,
    /// Only a source counts from here on, as behind the type `number`.
    needs_source: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Frame {
    call: Spot,
    routine: RoutineRef,
    outer: Option<usize>,
}

/// One step of a trace.
struct Trail {
    spot: Spot,
    previous: Option<usize>,
    crossed: Option<(Spot, Hop)>,
}

pub struct Search<'r, 'p, 's> {
    resolver: &'r mut Resolver<'p, 's>,
    program: &'p Program<'s>,
    goal: Goal,
    pending: VecDeque<(State<'s>, usize)>,
    seen: FxHashSet<State<'s>>,
    trail: Vec<Trail>,
    /// The place in `trail` of the state that is being expanded.
    current: Option<usize>,
    frames: Vec<Frame>,
    proofs: Vec<(ModuleId, Rc<[Proof]>, Option<usize>)>,
    proofs_by_guard: FxHashMap<(ModuleId, GuardId, Option<usize>), Option<usize>>,
    best: Option<Found>,
    /// Whether the search ran out of steps.
    pub gave_up: bool,
}

impl State<'_> {
    fn is_piece(&self) -> bool {
        self.is_piece || self.members.iter().any(|name| !matches!(*name, "href" | "origin" | "pathname" | "search"))
    }
}

impl Found {
    fn rank(&self) -> (Origin, bool, bool) {
        (self.origin, !self.is_in_path, self.control.is_none())
    }
}

impl<'r, 'p, 's> Search<'r, 'p, 's> {
    pub fn new(resolver: &'r mut Resolver<'p, 's>, goal: Goal) -> Self {
        let (pending, seen, trail, current, frames, proofs, proofs_by_guard, best) = Default::default();
        let program = resolver.program;
        Self {
            resolver,
            program,
            goal,
            pending,
            seen,
            trail,
            current,
            frames,
            proofs,
            proofs_by_guard,
            best,
            gave_up: false,
        }
    }

    pub fn start_at(&mut self, spot: Spot, members: Members<'s>, guard: Option<GuardId>) {
        let (frame, control, deep) = (None, None, self.goal.deep);
        let proofs = self.guarded(spot.module, guard, None);
        self.push(State {
            spot,
            members,
            frame,
            proofs,
            control,
            deep,
            is_in_path: false,
            is_spliced: false,
            is_piece: false,
            needs_source: false,
        });
    }

    /// Nothing when the value is constant or clean.
    pub fn run(&mut self) -> Option<Found> {
        while let Some((mut state, at)) = self.pending.pop_front() {
            self.current = Some(at);
            if self.trail.len() > MOST_STEPS {
                self.gave_up = true;
                self.note_unknown(&state);
            } else if !self.is_proven(&mut state) {
                self.expand(&state);
            }
            if self.gave_up || self.best.as_ref().is_some_and(|best| best.rank() == (Origin::Source, true, true)) {
                break;
            }
        }
        self.best.take()
    }

    fn push(&mut self, state: State<'s>) {
        self.push_across(state, None);
    }

    fn push_across(&mut self, state: State<'s>, hop: Option<(Spot, Hop)>) {
        if self.trail.len() <= MOST_STEPS && self.seen.insert(state.clone()) {
            self.trail.push(Trail { spot: state.spot, previous: self.current, crossed: hop });
            self.pending.push_back((state, self.trail.len() - 1));
        }
    }

    fn follow(&mut self, state: &State<'s>, value: ValueId) {
        self.push(State { spot: state.spot.to(value), ..state.clone() });
    }

    fn follow_member(&mut self, state: &State<'s>, object: Spot, name: &'s str) {
        let mut members = state.members.clone();
        if members.len() == MOST_MEMBERS {
            members.remove(0);
        }
        members.push(name);
        self.push(State { spot: object, members, ..state.clone() });
    }

    fn note(&mut self, state: &State, origin: Origin, source: Option<&'static Source>) {
        let is_harmless =
            (state.is_in_path && self.goal.hazard == Hazard::Redirect) || (self.goal.is_spliced && !state.is_spliced);
        let is_weak =
            state.needs_source || state.is_in_path || state.control.is_some() || self.goal.class != Class::Untrusted;
        let State { spot: at, is_in_path, control, .. } = *state;
        let mut found = Found { origin, source, at, hops: Vec::new(), is_in_path, control };
        if is_harmless
            || (is_weak && origin != Origin::Source)
            || self.best.as_ref().is_some_and(|best| best.rank() >= found.rank())
        {
            return;
        }
        let steps = || std::iter::successors(self.current, |at| self.trail[*at].previous).map(|at| &self.trail[at]);
        found.hops.extend(steps().filter_map(|step| step.crossed));
        // All reads of `req.body` in a function are one value. The read of its field tells which is meant.
        let is_field = |spot: &Spot| matches!(self.program[*spot], Value::Member(object, _) if spot.to(object) == at);
        found.at = steps().nth(1).map(|step| step.spot).filter(|it| source.is_some() && is_field(it)).unwrap_or(at);
        self.best = Some(found);
    }

    fn note_unknown(&mut self, state: &State) {
        self.note(state, if state.is_spliced { Origin::Spliced } else { Origin::Unknown }, None);
    }
}
