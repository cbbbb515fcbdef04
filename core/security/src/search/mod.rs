//! Follows a value backwards from a sink, to the most alarming place that it may come from.

mod calls;
mod parameters;

use std::collections::VecDeque;

use fallow_graph::ModuleId;
use fallow_syntax::flow::{GuardId, Key, Property, Value, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::parameters::ITERATIONS;
use crate::catalogue::{CATALOGUE, Class, Hazard, Origin, Role, Source, Step};
use crate::checks::{Proof, Prover};
use crate::imports::Imported;
use crate::operands::{ITEM, Members};
use crate::program::{Program, RoutineRef, Spot};
use crate::resolve::{Resolver, Thing, Things, roles, step};
use crate::sketch::closes_origin;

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

/// One step of a trace: the step that led to it, and the call that was crossed.
type Trail = (Option<usize>, Option<(Spot, Hop)>);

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
    proofs: Vec<(ModuleId, Vec<Proof>, Option<usize>)>,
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
            self.pending.push_back((state, self.trail.len()));
            self.trail.push((self.current, hop));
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

    fn guarded(&mut self, module: ModuleId, guard: Option<GuardId>, outer: Option<usize>) -> Option<usize> {
        let Some(id) = guard else { return outer };
        *self.proofs_by_guard.entry((module, id, outer)).or_insert_with(|| {
            let proofs = Prover::new(self.resolver, self.goal.hazard).under(module, guard);
            let mut known = std::iter::successors(outer, |at| self.proofs[*at].2).map(|at| &self.proofs[at]);
            if proofs.is_empty() || known.any(|(other, same, _)| *other == module && *same == proofs) {
                return outer;
            }
            self.proofs.push((module, proofs, outer));
            Some(self.proofs.len() - 1)
        })
    }

    fn is_proven(&self, state: &mut State) -> bool {
        let groups = std::iter::successors(state.proofs, |at| self.proofs[*at].2).map(|at| &self.proofs[at]);
        let proofs = groups.filter(|group| group.0 == state.spot.module).flat_map(|group| &group.1);
        for proof in proofs.filter(|proof| proof.value == state.spot.value) {
            let Some(call) = proof.by_look_of else { return true };
            state.control.get_or_insert(state.spot.to(call));
        }
        false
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
        found
            .hops
            .extend(std::iter::successors(self.current, |at| self.trail[*at].0).filter_map(|at| self.trail[at].1));
        self.best = Some(found);
    }

    fn note_unknown(&mut self, state: &State) {
        self.note(state, if state.is_spliced { Origin::Spliced } else { Origin::Unknown }, None);
    }

    fn expand(&mut self, state: &State<'s>) {
        let (spot, hazard) = (state.spot, self.goal.hazard);
        let value = self.program.value(spot);
        if self.is_settled(state, value) {
            return;
        }
        for store in self.program.flows(spot.module).stores_into(spot.value) {
            let proofs = self.guarded(spot.module, store.guard, state.proofs);
            self.enter_property(&State { proofs, ..state.clone() }, &store.property);
        }
        match value {
            Value::Unknown => self.note_unknown(state),
            Value::Global(name) if state.members.is_empty() && name.starts_with(char::is_lowercase) => {
                self.note(state, Origin::Open, None)
            }
            Value::Global(_) => self.note_unknown(state),
            Value::Import(import, name) => {
                self.enter_imported(state, self.program.imported(spot.module, *import, name.as_deref()))
            }
            Value::Parameter(routine, at) => {
                self.leave_by_parameter(state, RoutineRef { module: spot.module, routine: *routine }, *at)
            }
            Value::Member(_, name) if name == "length" => {}
            Value::Member(object, name) => self.follow_member(state, spot.to(*object), name),
            Value::Index(object, key) => {
                let position = if let Value::Scalar(at) = self.program.value(spot.to(*key)) { at } else { ITEM };
                self.follow_member(state, spot.to(*object), position);
                // A character that a weak generator picks is as weak.
                if hazard == Hazard::Predictability {
                    self.follow(state, *key);
                }
            }
            Value::Call(_) => self.enter_call(state),
            Value::Concat(parts) if !matches!(hazard, Hazard::Object) => self.enter_concat(state, parts),
            Value::Arithmetic(a, b) if matches!(hazard, Hazard::Size | Hazard::Predictability) => {
                [a, b].into_iter().for_each(|it| self.follow(state, *it))
            }
            Value::Either(choices) => choices.iter().for_each(|choice| self.follow(state, *choice)),
            Value::Or(a, b) => [a, b].into_iter().for_each(|it| self.follow(state, *it)),
            Value::And(_, value) => self.follow(state, *value),
            Value::Under(guard, value) => {
                let proofs = self.guarded(spot.module, Some(*guard), state.proofs);
                self.follow(&State { proofs, ..state.clone() }, *value);
            }
            Value::Typed(value, ty) => {
                let needs_source = state.needs_source || matches!(self.program[spot.to(*ty)], Value::Narrow);
                self.follow(&State { needs_source, ..state.clone() }, *value);
            }
            Value::Object(properties) => self.enter_object(state, properties),
            Value::Array(items) => self.enter_array(state, items),
            Value::This if !self.is_stored(state) => self.note_unknown(state),
            _ => {}
        }
    }

    /// Whether the catalogue has the last word on the value: it is a source, or trusted.
    fn is_settled(&mut self, state: &State<'s>, value: &'s Value) -> bool {
        use Value::{Call, Global, Import, Index, Member, Parameter, Typed};
        if !matches!(value, Global(_) | Import(..) | Parameter(..) | Member(..) | Index(..) | Call(_) | Typed(..)) {
            return false;
        }
        let mut things = self.resolver.things(state.spot);
        let by_name =
            CATALOGUE.named_sources.iter().filter(|it| it.class == self.goal.class && state.members.is_empty());
        let mut source =
            by_name.copied().find(|source| self.name_of(state.spot).is_some_and(|name| source.takes_name(name)));
        // A parameter may be trusted for one caller and not for another.
        let can_be_trusted =
            !matches!(value, Parameter(..) | Typed(..)) && !things.iter().any(|it| matches!(it, Thing::Own(_)));
        let (mut is_trusted, mut members) = (false, state.members.iter().rev());
        while source.is_none() && !things.is_empty() {
            let next = members.next();
            source = self.source_among(&things, next.copied());
            is_trusted |= can_be_trusted && roles(&things).any(|role| matches!(role, Role::Trusted));
            things = next.map_or(Things::new(), |name| {
                step(&things, if *name == ITEM { Step::Item } else { Step::Member(name) })
            });
        }
        match source {
            // The callers tell better where it was read.
            Some(_) if self.is_passed_on(state.spot) => return false,
            Some(source) if source.is_own_url && self.goal.hazard.is_of_url() && !state.is_piece() => {}
            Some(source) if !source.harmless.contains(&self.goal.hazard) => {
                self.note(state, Origin::Source, Some(source))
            }
            _ => {}
        }
        source.is_some() || (is_trusted && self.goal.class == Class::Untrusted && !self.is_passed_on(state.spot))
    }

    /// Whether a value is what it is only because the project's own code hands it over.
    fn is_passed_on(&mut self, spot: Spot) -> bool {
        let mut at = spot;
        for _ in 0..MOST_MEMBERS * 2 {
            at = match self.program[at] {
                Value::Member(object, _) | Value::Index(object, _) => {
                    let objects = self.resolver.things(at.to(object));
                    return self.goal.class == Class::Untrusted
                        && objects.iter().any(|it| matches!(it, Thing::Own(_) | Thing::Module(_)))
                        && !objects.iter().any(|it| matches!(it, Thing::Api(_)));
                }
                Value::Typed(value, ty) if !self.is_source(at.to(ty)) => at.to(value),
                Value::Parameter(routine, position) => {
                    let (program, routine) = (self.program, RoutineRef { module: at.module, routine });
                    let mut arguments = program
                        .callers(routine)
                        .iter()
                        .flat_map(|call| program.arguments_for(*call, routine, position));
                    return arguments.any(|argument| self.is_source(argument));
                }
                Value::Call(_) => return !self.program.callees(at).is_empty(),
                _ => return false,
            };
        }
        false
    }

    fn is_source(&mut self, spot: Spot) -> bool {
        let things = self.resolver.things(spot);
        self.source_among(&things, None).is_some()
    }

    fn source_among(&self, things: &[Thing], member: Option<&str>) -> Option<&'static Source> {
        let fits = |source: &Source| {
            source.class == self.goal.class && (source.named.is_none() || member.is_none_or(|it| source.takes_name(it)))
        };
        roles(things)
            .find_map(|role| if let Role::Source(source) = role { fits(source).then_some(source) } else { None })
    }

    fn name_of(&self, spot: Spot) -> Option<&'s str> {
        match self.program.value(spot) {
            Value::Member(_, name) => Some(name),
            Value::Parameter(routine, at) => self.program.flows(spot.module).routines[*routine]
                .parameters
                .get(usize::from(*at))
                .map(|it| it.as_str()),
            _ => None,
        }
    }

    fn is_stored(&self, state: &State) -> bool {
        let stores = self.program.flows(state.spot.module).stores_into(state.spot.value);
        stores.iter().any(|store| store.property.key.name().map(|it| it.as_str()) == state.members.last().copied())
    }

    fn enter_imported(&mut self, state: &State<'s>, imported: Vec<Imported<'s>>) {
        for found in imported {
            match (found, state.members.split_last()) {
                (Imported::Value(spot, None), _) => self.push(State { spot, ..state.clone() }),
                (Imported::Value(spot, Some(member)), _) => self.follow_member(state, spot, member),
                (Imported::Module(module), Some((name, rest))) => {
                    self.enter_imported(
                        &State { members: rest.into(), ..state.clone() },
                        self.program.exported(module, name),
                    );
                }
                (Imported::Missing, _) => self.note_unknown(state),
                // What a package or a data file exports is no input.
                _ => {}
            }
        }
    }

    fn enter_concat(&mut self, state: &State<'s>, parts: &[ValueId]) {
        let is_spliced = true;
        let mut next = State { members: Members::new(), is_spliced, ..state.clone() };
        let mut start = String::new();
        for &part in parts {
            self.follow(&next, part);
            if self.goal.hazard.is_of_url() && !next.is_in_path {
                let texts = self.resolver.sketches(state.spot.to(part));
                next.is_in_path =
                    !texts.is_empty() && texts.iter().all(|text| closes_origin(&format!("{start}{text}")));
                start += texts.first().map_or("", String::as_str);
            }
        }
    }

    fn enter_object(&mut self, state: &State<'s>, properties: &[Property]) {
        for property in properties.iter().rev() {
            self.enter_property(state, property);
            // It hides what came before.
            if property.key.name().is_some_and(|name| state.members.last() == Some(&name.as_str())) {
                break;
            }
        }
    }

    fn enter_property(&mut self, state: &State<'s>, Property { key, value, .. }: &Property) {
        let is_item = *key == Key::Computed(fallow_syntax::flow::UNDEFINED);
        match (key, state.members.split_last()) {
            (Key::Spread, _) => self.follow(state, *value),
            // MongoDB takes what stands under `$eq` as a value, whatever it is.
            (Key::Named(name), None) if name == "$eq" => {}
            (_, None) if state.deep || is_item => self.follow(state, *value),
            (Key::Named(name), Some((wanted, _))) if name != wanted && *wanted != ITEM => {}
            (_, Some((_, rest))) => self.follow(&State { members: rest.into(), ..state.clone() }, *value),
            (_, None) => {}
        }
    }

    fn enter_array(&mut self, state: &State<'s>, items: &[ValueId]) {
        let (wanted, rest) = state.members.split_last().map_or((ITEM, &[][..]), |(wanted, rest)| (*wanted, rest));
        let has_spread = || {
            items
                .iter()
                .any(|item| matches!(self.program[state.spot.to(*item)], Value::Index(..) | Value::Parameter(..)))
        };
        let items = match wanted.parse::<usize>() {
            Ok(at) if !has_spread() => items.get(at..=at).unwrap_or_default(),
            Err(_) if wanted != ITEM => &[],
            _ => items,
        };
        let next = State { members: rest.into(), ..state.clone() };
        items.iter().for_each(|item| self.follow(&next, *item));
    }
}
