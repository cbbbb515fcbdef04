//! One step back, for each form of value.

use fallow_syntax::flow::{Key, Property, UNDEFINED, Value, ValueId};

use super::{Search, State};
use crate::catalogue::{Hazard, Origin};
use crate::imports::Imported;
use crate::operands::{ITEM, Members};
use crate::program::RoutineRef;
use crate::sketch::closes_origin;

impl State<'_> {
    /// Whether what an object holds under this key is part of what is followed.
    fn asks_for(&self, key: &Key) -> bool {
        match (key, self.members.last()) {
            (Key::Spread | Key::Computed(UNDEFINED), _) => true,
            // MongoDB takes what stands under `$eq` as a value, whatever it is.
            (Key::Named(name), None) if name == "$eq" => false,
            (_, None) => self.deep,
            (Key::Named(name), Some(wanted)) => name == wanted || *wanted == ITEM,
            (Key::Computed(_), Some(_)) => true,
        }
    }
}

impl<'s> Search<'_, '_, 's> {
    pub(super) fn expand(&mut self, state: &State<'s>) {
        let (spot, hazard) = (state.spot, self.goal.hazard);
        let value = self.program.value(spot);
        if self.is_settled(state, value) {
            return;
        }
        let stores = self.program.flows(spot.module).stores_into(spot.value);
        for store in stores.iter().filter(|store| state.asks_for(&store.property.key)) {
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
        match (key, state.members.split_last()) {
            _ if !state.asks_for(key) => {}
            (Key::Spread, _) | (_, None) => self.follow(state, *value),
            (_, Some((_, rest))) => self.follow(&State { members: rest.into(), ..state.clone() }, *value),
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
