//! Walks a file in the order that it runs, and writes down where each value comes from.

mod declarations;
mod expressions;
pub mod facts;
mod jsx;
mod patterns;
mod statements;
mod variables;

use oxc_ast_visit::Visit;
use oxc_semantic::Semantic;
use rustc_hash::FxHashMap;

use crate::Name;
use crate::module::Origins;
use facts::*;
use variables::Variables;

/// Enough of a string to tell what it is.
const MOST_TEXT_BYTES: usize = 256;

struct Walker<'s, 'a> {
    semantic: &'s Semantic<'a>,
    origins: &'s Origins,
    flows: Flows,
    variables: Variables,
    routine: Option<RoutineId>,
    this: ValueId,
    guard: Option<GuardId>,
    /// How the code that was walked last ends.
    ending: Ending,
    members: FxHashMap<(ValueId, Name), ValueId>,
    /// Each routine has its own node for a global, so that the node's offset lies within it.
    globals: FxHashMap<(Option<RoutineId>, Name), ValueId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ending {
    Open,
    /// `break` or `continue`: what follows is skipped, but its assignments are seen further on.
    Jumps,
    Leaves,
}

pub(crate) fn extract(semantic: &Semantic, origins: &Origins) -> Flows {
    let mut walker = Walker {
        semantic,
        origins,
        flows: Flows::default(),
        variables: Variables::new(semantic.scoping().symbols_len()),
        routine: None,
        this: UNKNOWN,
        guard: None,
        ending: Ending::Open,
        members: FxHashMap::default(),
        globals: FxHashMap::default(),
    };
    walker.add(Value::Unknown, 0);
    walker.add(Value::Scalar("undefined".into()), 0);
    let program = semantic.nodes().program();
    walker.flows.directives = program.directives.iter().map(|it| it.directive.as_str().into()).collect();
    walker.visit_statements(&program.body);
    walker.finish_variables();
    let mut flows = walker.flows;
    flows.stores.sort_by_key(|store| store.object);
    flows.top_level.sort();
    flows.values.shrink_to_fit();
    flows
}

impl Walker<'_, '_> {
    fn add(&mut self, value: Value, offset: u32) -> ValueId {
        self.flows.values.push(Placed { value, offset })
    }

    fn text(&mut self, text: &str, offset: u32) -> ValueId {
        self.add(Value::Text(text[..text.floor_char_boundary(MOST_TEXT_BYTES)].into()), offset)
    }

    fn global(&mut self, name: &str, offset: u32) -> ValueId {
        let values = &mut self.flows.values;
        let add = || values.push(Placed { value: Value::Global(name.into()), offset });
        *self.globals.entry((self.routine, name.into())).or_insert_with(add)
    }

    fn member(&mut self, object: ValueId, name: &str, offset: u32) -> ValueId {
        let values = &mut self.flows.values;
        let add = || values.push(Placed { value: Value::Member(object, name.into()), offset });
        *self.members.entry((object, name.into())).or_insert_with(add)
    }

    fn item(&mut self, collection: ValueId, offset: u32) -> ValueId {
        self.add(Value::Index(collection, UNKNOWN), offset)
    }

    fn either(&mut self, a: ValueId, b: ValueId) -> ValueId {
        if a == b { a } else { self.add(Value::Either([a, b].into()), self.flows.values[b].offset) }
    }

    fn assume(&mut self, test: ValueId, outcome: Outcome) {
        self.guard = Some(self.flows.guards.push(Guard { test, outcome, outer: self.guard }));
    }

    /// The value, with the guards that it has passed since `outer`.
    fn guarded(&mut self, value: ValueId, outer: Option<GuardId>) -> ValueId {
        // What held when a function returned `true` is what that function tests.
        let is_literal = match &self.flows[value] {
            Value::Scalar(scalar) => scalar != "true",
            other => matches!(other, Value::Text(_)),
        };
        match self.guard.filter(|_| self.guard != outer && !is_literal) {
            Some(guard) => self.add(Value::Under(guard, value), self.flows.values[value].offset),
            None => value,
        }
    }

    fn store(&mut self, object: ValueId, property: Property) {
        self.flows.stores.push(Store { object, property, guard: self.guard });
    }

    /// Gives a function that has no name of its own the name of what holds it.
    fn christen(&mut self, value: ValueId, name: &str, offset: u32) {
        if let Value::Routine(id) = self.flows[value]
            && self.flows.routines[id].name.is_empty()
        {
            (self.flows.routines[id].name, self.flows.routines[id].name_offset) = (name.into(), offset);
        }
    }
}
