//! Which assignments can land on a shared prototype.
//!
//! `table[key] = value` changes only `table`, whatever the key. It takes a read of `table[key]` first, and an
//! assignment to what that gives.

use fallow_syntax::flow::{Key, UNDEFINED, UNKNOWN, Value};

use crate::program::{Program, RoutineRef, Spot};

const MOST_FORMS: usize = 32;

impl Program<'_> {
    /// The keys that decide where an assignment to `object` lands.
    pub fn keys_to_prototype(&self, object: Spot, key: &Key) -> impl Iterator<Item = Spot> + use<> {
        let (inner, own) = match *key {
            // An item that a method such as `push` puts in.
            Key::Computed(UNDEFINED) => (None, None),
            // A merge or a walk along a path takes its keys from one place.
            Key::Computed(key) => (self.key_of(object), self.may_be_picked(object).then(|| object.to(key))),
            _ => (self.key_of(object), None),
        };
        inner.into_iter().chain(own)
    }

    /// The computed key that a value is read by, from an object that has a prototype.
    fn key_of(&self, spot: Spot) -> Option<Spot> {
        let Value::Index(table, key) = self[spot] else { return None };
        let made = if let Value::Typed(value, _) = self[spot.to(table)] { value } else { table };
        let is_bare = self.call(spot.to(made)).is_some_and(|call| call.written == "Object.create");
        (!is_bare && key != UNKNOWN && !matches!(self[spot.to(key)], Value::Scalar(_))).then(|| spot.to(key))
    }

    fn may_be_picked(&self, object: Spot) -> bool {
        let mut forms = vec![object];
        for at in 0..MOST_FORMS {
            let Some(&spot) = forms.get(at) else { break };
            match self[spot] {
                Value::Index(..) if self.key_of(spot).is_some() => return true,
                Value::Under(_, inner) | Value::Typed(inner, _) | Value::And(_, inner) => forms.push(spot.to(inner)),
                Value::Or(a, b) => forms.extend([spot.to(a), spot.to(b)]),
                Value::Either(ref choices) => forms.extend(choices.iter().take(MOST_FORMS).map(|it| spot.to(*it))),
                Value::Parameter(routine, position) => {
                    let routine = RoutineRef { module: spot.module, routine };
                    // What `reduce` hands on is what its callback returned.
                    let facts = self.routine(routine);
                    if position == 0
                        && facts.passed_to.is_some_and(|it| matches!(self.method(spot.to(it)), Some((_, "reduce"))))
                    {
                        forms.extend(facts.returns.iter().map(|it| spot.to(*it)));
                    }
                    let callers = self.callers(routine).iter().take(MOST_FORMS);
                    forms.extend(callers.flat_map(|call| self.arguments_for(*call, routine, position)));
                }
                _ => {}
            }
        }
        false
    }
}
