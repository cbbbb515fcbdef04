//! Which values a test proves harmless.

use std::rc::Rc;

use fallow_graph::ModuleId;
use fallow_syntax::flow::{Comparison, GuardId, Outcome, Value, ValueId};
use rustc_hash::FxHashMap;

use crate::catalogue::{Hazard, Role};
use crate::looks::is_allow_list;
use crate::program::{RoutineRef, Spot};
use crate::resolve::{Resolver, roles};
use crate::sketch::{HOLE, closes_origin};

/// How many proofs are kept, from the sink outwards.
const MOST_PROOFS: usize = 128;
/// For one test.
const MOST_STEPS: u32 = 1024;
const MOST_DEPTH: u32 = 24;

const HOST_PARTS: [&str; 3] = ["hostname", "host", "origin"];
const PROTOTYPE_KEYS: [&str; 1] = ["__proto__"];
const VALIDATING_WORDS: [&str; 10] =
    ["valid", "safe", "allow", "trust", "assert", "ensure", "verify", "check", "permit", "sanit"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Proof {
    pub value: ValueId,
    /// The call that only looks like a validation. Without one, the value is proven harmless.
    pub by_look_of: Option<ValueId>,
}

/// What is known to hold under each guard. Every call that stands as a statement is one, so chains are long.
#[derive(Default)]
pub struct Proven(FxHashMap<(ModuleId, GuardId, Hazard), Rc<[Proof]>>);

pub struct Prover<'r, 'p, 's> {
    resolver: &'r mut Resolver<'p, 's>,
    hazard: Hazard,
    steps: u32,
    depth: u32,
}

impl<'r, 'p, 's> Prover<'r, 'p, 's> {
    pub fn new(resolver: &'r mut Resolver<'p, 's>, hazard: Hazard) -> Self {
        Self { resolver, hazard, steps: 0, depth: 0 }
    }

    /// What the guard and those around it prove.
    pub fn under(&mut self, module: ModuleId, guard: Option<GuardId>) -> Rc<[Proof]> {
        let (guards, hazard) = (&self.resolver.program.flows(module).guards, self.hazard);
        let (mut proofs, mut unproven) = (Rc::default(), Vec::new());
        for id in std::iter::successors(guard, |id| guards[*id].outer) {
            if let Some(known) = self.resolver.proven.0.get(&(module, id, hazard)) {
                proofs = Rc::clone(known);
                break;
            }
            unproven.push(id);
        }
        for id in unproven.into_iter().rev() {
            // A test that leads back to itself adds nothing.
            self.resolver.proven.0.insert((module, id, hazard), Rc::clone(&proofs));
            let steps = std::mem::take(&mut self.steps);
            let own = self.given(Spot { module, value: guards[id].test }, guards[id].outcome);
            self.steps = steps;
            if !own.is_empty() {
                proofs = own.iter().chain(&*proofs).copied().take(MOST_PROOFS).collect();
                self.resolver.proven.0.insert((module, id, hazard), Rc::clone(&proofs));
            }
        }
        proofs
    }

    fn given(&mut self, test: Spot, outcome: Outcome) -> Vec<Proof> {
        self.steps += 1;
        if self.steps > MOST_STEPS || self.depth > MOST_DEPTH {
            return Vec::new();
        }
        self.depth += 1;
        let is_true = outcome != Outcome::Falsy;
        let proofs = match *self.resolver.program.value(test) {
            Value::Not(inner) => self.given(test.to(inner), if is_true { Outcome::Falsy } else { Outcome::Truthy }),
            Value::Under(_, inner) | Value::Typed(inner, _) => self.given(test.to(inner), outcome),
            ref junction @ (Value::And(a, b) | Value::Or(a, b)) => {
                let [mut left, right] = [a, b].map(|side| self.given(test.to(side), outcome));
                if matches!(junction, Value::And(..)) == is_true {
                    left.extend(right);
                } else {
                    left.retain(|proof| right.iter().any(|other| other.value == proof.value));
                }
                left
            }
            Value::Compare(comparison, a, b) => self.comparison(comparison, [a, b].map(|it| test.to(it)), is_true),
            Value::Call(_) => self.call(test, outcome),
            // What a table has an entry for is among its keys.
            Value::Index(table, key) if is_true && self.hazard != Hazard::Key && self.is_constant(test.to(table)) => {
                self.whole(test.to(key))
            }
            _ => Vec::new(),
        };
        self.depth -= 1;
        proofs
    }

    fn comparison(&mut self, comparison: Comparison, [left, right]: [Spot; 2], is_true: bool) -> Vec<Proof> {
        match comparison {
            Comparison::Equal => [self.equality(left, right, is_true), self.equality(right, left, is_true)].concat(),
            Comparison::In if is_true && self.hazard != Hazard::Key => self.whole(left),
            Comparison::Less => match (self.hazard, self.resolver.program.value(if is_true { left } else { right })) {
                (Hazard::Size | Hazard::Length, Value::Member(text, name)) if name == "length" => {
                    self.whole(left.to(*text))
                }
                (Hazard::Size, _) => self.whole(if is_true { left } else { right }),
                _ => self.position(left, right, is_true),
            },
            _ => Vec::new(),
        }
    }

    fn equality(&mut self, subject: Spot, other: Spot, is_equal: bool) -> Vec<Proof> {
        let texts = self.resolver.sketches(other);
        let is = |wanted: &[&str]| texts.iter().any(|text| wanted.contains(&text.as_str()));
        match self.resolver.program.value(subject) {
            Value::TypeOf(value) if is(&["number", "boolean"]) && is_equal && self.hazard.is_of_text() => {
                self.whole(subject.to(*value))
            }
            Value::TypeOf(value)
                if self.hazard == Hazard::Object && is(&[if is_equal { "string" } else { "object" }]) =>
            {
                self.whole(subject.to(*value))
            }
            Value::Call(_) if is(&["-1", "0"]) => match self.resolver.program.method(subject) {
                Some((_, "indexOf")) if is(&["-1"]) => self.method(subject, "includes", !is_equal),
                Some((_, "indexOf")) => self.method(subject, "startsWith", is_equal),
                _ => Vec::new(),
            },
            Value::Member(_, name) if HOST_PARTS.contains(&name.as_str()) && is_equal => self.whole(subject),
            _ if is_equal && !texts.iter().any(|text| text.contains(HOLE)) => self.whole(subject),
            _ if !is_equal && self.hazard == Hazard::Key && is(&PROTOTYPE_KEYS) => self.whole(subject),
            _ => Vec::new(),
        }
    }

    /// `list.indexOf(x) < 0` and `-1 < list.indexOf(x)`.
    fn position(&mut self, left: Spot, right: Spot, is_true: bool) -> Vec<Proof> {
        let is_search = |side: Spot| matches!(self.resolver.program.method(side), Some((_, "indexOf")));
        match (is_search(left), is_search(right)) {
            (true, _) => self.method(left, "includes", !is_true),
            (_, true) => self.method(right, "includes", is_true),
            _ => Vec::new(),
        }
    }

    fn call(&mut self, spot: Spot, outcome: Outcome) -> Vec<Proof> {
        let program = self.resolver.program;
        let Some((call, first)) = program.call(spot).and_then(|call| Some((call, spot.to(*call.arguments.first()?))))
        else {
            return Vec::new();
        };
        let is_true = outcome != Outcome::Falsy;
        let callees = self.resolver.things(spot.to(call.callee));
        if is_true
            && roles(&callees).any(|role| matches!(role, Role::Check(check) if self.hazard.is_among(&check.cleans)))
        {
            return self.whole(first);
        }
        let name = call.written.rsplit('.').next().unwrap_or_default();
        let mut proofs = match (outcome, program.callees(spot)) {
            (Outcome::Returned, _) if matches!(name, "assert" | "ok" | "invariant") => {
                return self.given(first, Outcome::Truthy);
            }
            (_, &[routine]) => self.by_routine(spot, routine, outcome),
            (Outcome::Returned, _) => Vec::new(),
            _ => self.method(spot, name, is_true),
        };
        let name = name.to_ascii_lowercase();
        if is_true
            && VALIDATING_WORDS.iter().any(|word| name.contains(word))
            && !name.contains("invalid")
            && !name.contains("unsafe")
        {
            call.arguments.iter().for_each(|argument| proofs.extend(self.suspected(spot.to(*argument), spot)));
        }
        proofs
    }

    fn suspected(&mut self, subject: Spot, call: Spot) -> Vec<Proof> {
        self.whole(subject).into_iter().map(|proof| Proof { by_look_of: Some(call.value), ..proof }).collect()
    }

    fn method(&mut self, spot: Spot, name: &str, is_true: bool) -> Vec<Proof> {
        let program = self.resolver.program;
        let (Some((receiver, _)), Some(call)) = (program.method(spot), program.call(spot)) else { return Vec::new() };
        let (Some(&first), Some(&last)) = (call.arguments.first(), call.arguments.last()) else { return Vec::new() };
        let (first, last) = (spot.to(first), spot.to(last));
        let texts = self.resolver.sketches(first);
        let is = |wanted: &str| texts.iter().any(|text| text.starts_with(wanted));
        match (name, is_true, self.hazard) {
            ("includes" | "has", false, Hazard::Key) => self.whole(first),
            ("includes" | "startsWith", false, Hazard::Path) if is("..") => self.whole(receiver),
            // It leaves the backslash, and `..` by itself.
            ("includes", false, Hazard::Path) if texts == ["/"] => self.suspected(receiver, spot),
            ("startsWith", false, Hazard::Redirect) if is("//") => self.whole(receiver),
            ("includes" | "has" | "hasOwnProperty", true, _) => self.whole(first),
            ("hasOwn", true, _) => self.whole(last),
            ("call", true, _) if call.written.contains("hasOwnProperty") => self.whole(last),
            ("startsWith", true, Hazard::Path) if self.is_normalized(receiver) => self.whole(receiver),
            ("startsWith", true, Hazard::Request | Hazard::Redirect) if texts.iter().all(|it| closes_origin(it)) => {
                self.whole(receiver)
            }
            ("endsWith", true, Hazard::Request | Hazard::Redirect) if is(".") => self.whole(receiver),
            ("test" | "exec", true, _) if self.is_allow_list(receiver) => self.whole(first),
            ("match", true, _) if self.is_allow_list(first) => self.whole(receiver),
            ("some", true, _) => self.by_callback(first),
            _ => Vec::new(),
        }
    }

    /// `hosts.some(host => url.hostname === host)`: the callback speaks of the caller's own values.
    fn by_callback(&mut self, callback: Spot) -> Vec<Proof> {
        let program = self.resolver.program;
        match program.routines_among(&self.resolver.things(callback))[..] {
            [routine] if routine.module == callback.module => self.when_true(routine),
            _ => Vec::new(),
        }
    }

    /// Looks into a function of the project, and turns what it proves of its parameters into proofs of the arguments.
    fn by_routine(&mut self, call: Spot, routine: RoutineRef, outcome: Outcome) -> Vec<Proof> {
        let program = self.resolver.program;
        let inside = match (outcome, &program.routine(routine).returns[..]) {
            (Outcome::Returned, _) => self.under(routine.module, program.routine(routine).final_guard).to_vec(),
            (Outcome::Truthy, _) => self.when_true(routine),
            (Outcome::Falsy, &[only]) => self.given(routine.spot(only), outcome),
            (Outcome::Falsy, _) => Vec::new(),
        };
        let mut proofs = Vec::new();
        for proof in inside.into_iter().filter(|proof| proof.by_look_of.is_none()) {
            if let Value::Parameter(owner, at) = program[routine.spot(proof.value)]
                && owner == routine.routine
            {
                program.arguments_for(call, routine, at).for_each(|argument| proofs.extend(self.whole(argument)));
            }
        }
        proofs
    }

    /// What holds at every `return` that may give something truthy.
    fn when_true(&mut self, routine: RoutineRef) -> Vec<Proof> {
        let program = self.resolver.program;
        let mut common: Option<Vec<Proof>> = None;
        for &result in &program.routine(routine).returns {
            let (guard, value) = match program[routine.spot(result)] {
                Value::Under(guard, value) => (Some(guard), value),
                _ => (None, result),
            };
            if matches!(&program[routine.spot(value)], Value::Scalar(it) if matches!(it.as_str(), "false" | "null" | "undefined"))
            {
                continue;
            }
            let mut proofs = self.under(routine.module, guard).to_vec();
            proofs.extend(self.given(routine.spot(value), Outcome::Truthy));
            proofs.retain(|proof| common.as_ref().is_none_or(|common| common.contains(proof)));
            common = Some(proofs);
        }
        common.unwrap_or_default()
    }

    fn is_allow_list(&mut self, regex: Spot) -> bool {
        let texts = self.resolver.sketches(regex);
        self.hazard.is_of_text() && !texts.is_empty() && texts.iter().all(|text| is_allow_list(text))
    }

    fn is_constant(&mut self, spot: Spot) -> bool {
        self.resolver.sketches(spot) == ["{}"]
    }

    /// `a/../b` starts with `a`, so only a path with its dots resolved can be tested by its start.
    fn is_normalized(&mut self, path: Spot) -> bool {
        let is_resolver = |name: &str| {
            ["resolve", "normalize", "join", "realpath", "realpathSync"].iter().any(|it| name.ends_with(it))
        };
        let proofs = self.whole(path);
        proofs
            .iter()
            .filter_map(|it| self.resolver.program.call(path.to(it.value)))
            .any(|call| is_resolver(&call.written))
    }

    /// A value, with all that it is only another form of.
    fn whole(&mut self, subject: Spot) -> Vec<Proof> {
        const MOST_FORMS: usize = 32;
        let (program, mut forms, mut done) = (self.resolver.program, vec![subject.value], 0);
        while let Some(&value) = forms.get(done).filter(|_| done < MOST_FORMS) {
            done += 1;
            let spot = subject.to(value);
            match program.value(spot) {
                Value::Under(_, inner) | Value::Typed(inner, _) | Value::Or(inner, _) => forms.push(*inner),
                Value::Concat(parts) => forms.extend(parts.iter().take(MOST_FORMS)),
                Value::Member(url, name) if self.hazard.is_of_url() && HOST_PARTS.contains(&name.as_str()) => {
                    forms.push(*url)
                }
                Value::Call(call) => {
                    let callees = self.resolver.things(spot.to(call.callee));
                    let keeps_all = |role| matches!(role, Role::Carrier(carrier) if !carrier.is_partial);
                    if roles(&callees).any(keeps_all) {
                        forms.extend(program.method(spot).map(|(receiver, _)| receiver.value));
                        forms.extend(call.arguments.iter().take(MOST_FORMS));
                    }
                }
                _ => {}
            }
        }
        forms.into_iter().map(|value| Proof { value, by_look_of: None }).collect()
    }
}
