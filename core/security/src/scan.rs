//! One file's sinks, each with what reaches it.

use fallow_graph::ModuleId;
use fallow_syntax::flow::{GuardId, Property, Value};
use heck::ToSnakeCase;
use rustc_hash::FxHashSet;
use smallvec::smallvec;

use crate::catalogue::{CATALOGUE, Category, Class, Role, SinkRef};
use crate::operands::Operands;
use crate::program::{Program, Spot};
use crate::resolve::{Resolver, Thing, roles};
use crate::search::{Found, Goal, Search};

pub struct Hit {
    pub sink: SinkRef,
    pub offset: u32,
    /// The callee, member or name as it is written. Never a value.
    pub written: String,
    /// Absent for a sink that is a candidate by its settings alone.
    pub found: Option<Found>,
}

#[derive(Default)]
pub struct Scanned {
    pub hits: Vec<Hit>,
    /// Where the file first reads an untrusted source.
    pub first_source: Option<u32>,
    /// The calls of a member whose name is computed.
    pub computed_calls: Vec<u32>,
    /// The sinks whose value was not followed to its end.
    pub unfinished: Vec<u32>,
}

pub struct Scanner<'p, 's> {
    resolver: Resolver<'p, 's>,
    module: ModuleId,
    is_on: &'p (dyn Fn(&Category) -> bool + Sync),
    unbound: Vec<SinkRef>,
    scanned: Scanned,
}

impl<'p, 's> Scanner<'p, 's> {
    pub fn scan(program: &'p Program<'s>, module: ModuleId, is_on: &'p (dyn Fn(&Category) -> bool + Sync)) -> Scanned {
        let unbound = CATALOGUE.unbound.iter().copied().filter(|it| is_on(it.category)).collect();
        let mut scanner =
            Self { resolver: Resolver::new(program), module, is_on, unbound, scanned: Scanned::default() };
        let flows = program.flows(module);
        flows.values.indices().for_each(|value| scanner.value(Spot { module, value }));
        for store in &flows.stores {
            scanner.store(Spot { module, value: store.object }, &store.property, store.guard);
        }
        for Property { key, value, offset } in &flows.bindings {
            scanner.named(key.name().map_or("", |name| name), Spot { module, value: *value }, *offset);
        }
        for routine in &flows.routines {
            routine.returns.iter().for_each(|it| {
                scanner.named(&routine.name, Spot { module, value: *it }, program.offset(Spot { module, value: *it }))
            });
        }
        let mut scanned = scanner.scanned;
        let lines = &program.session.modules[module].facts.lines;
        // Several entries may describe one flaw. The best evidence for each line stays.
        scanned.hits.sort_by_key(|hit| {
            (
                &hit.sink.category.id,
                lines.position(hit.offset).line,
                std::cmp::Reverse(hit.found.as_ref().map(|it| it.origin)),
                hit.offset,
            )
        });
        scanned.hits.dedup_by_key(|hit| (&hit.sink.category.id, lines.position(hit.offset).line));
        // A weak value that goes by several names is one flaw.
        let mut weak = FxHashSet::default();
        scanned
            .hits
            .retain(|hit| hit.sink.sink.from != Class::Predictable || weak.insert(hit.found.as_ref().map(|it| it.at)));
        scanned
    }

    fn value(&mut self, spot: Spot) {
        let (program, offset) = (self.resolver.program, self.resolver.program.offset(spot));
        match program.value(spot) {
            Value::Call(call) => {
                self.note_source(spot, call.written.rsplit('.').next().unwrap_or_default());
                self.call(spot, spot.to(call.callee), &call.written);
            }
            Value::Member(_, name) => self.note_source(spot, name),
            Value::Object(properties) => properties.iter().for_each(|property| self.property(property, None)),
            Value::Text(_) => self.try_unbound(|sink| sink.sink.strings, "a string", offset, &single(spot, None)),
            _ => {}
        }
    }

    fn note_source(&mut self, spot: Spot, name: &str) {
        let is_untrusted = |role| matches!(role, Role::Source(source) if source.class == Class::Untrusted);
        if self.scanned.first_source.is_none()
            && CATALOGUE.source_names.contains(name)
            && roles(&self.resolver.things(spot)).any(is_untrusted)
        {
            self.scanned.first_source = Some(self.resolver.program.offset(spot));
        }
    }

    fn call(&mut self, spot: Spot, callee: Spot, written: &str) {
        let program = self.resolver.program;
        let is_ruled_out = matches!(program.value(callee), Value::Member(_, name) if !CATALOGUE.sink_names.contains(name) && !is_held(program, callee));
        if is_ruled_out || !program.callees(spot).is_empty() {
            return;
        }
        let callees = self.resolver.things(callee);
        // A position, as in `const [count, setCount] = useState()`, is not computed.
        let is_computed =
            matches!(program[callee], Value::Index(_, key) if !matches!(program[callee.to(key)], Value::Scalar(_)));
        if is_computed && callees.contains(&Thing::Opaque) {
            self.scanned.computed_calls.push(program.offset(spot));
        }
        for role in roles(&callees) {
            if let Role::CallSink(sink) = role
                && !self.is_followed_by(spot, &sink.sink.unless_then)
            {
                // In a chain over several lines, the method's own line tells which call is meant.
                let lines = &program.session.modules[spot.module].facts.lines;
                let (start, name) = (program.offset(spot), program.call(spot).map_or(0, |call| call.name_offset));
                let offset = if lines.position(start).line == lines.position(name).line { start } else { name };
                self.try_sink(sink, written, offset, &Operands::of_call(program, spot));
            }
        }
    }

    fn is_followed_by(&self, call: Spot, methods: &[String]) -> bool {
        const NEARBY: usize = 256;
        let later = self.resolver.program.flows(call.module).values[call.value..].iter().take(NEARBY);
        let is_method = |value: &Value| matches!(value, Value::Member(of, name) if *of == call.value && methods.iter().any(|it| it == name));
        !methods.is_empty() && later.map(|it| &it.value).any(is_method)
    }

    fn store(&mut self, object: Spot, property: &Property, guard: Option<GuardId>) {
        self.property(property, guard);
        if let Some(name) = property.key.name().filter(|name| CATALOGUE.sink_names.contains(*name)) {
            let objects = self.resolver.things(object);
            for role in roles(&self.resolver.member_of(&objects, name)) {
                if let Role::StoreSink(sink) = role {
                    self.try_sink(sink, name, property.offset, &single(object.to(property.value), guard));
                }
            }
        }
        for key in self.resolver.program.keys_to_prototype(object, &property.key) {
            let written = "an assignment under a computed key";
            self.try_unbound(|sink| sink.sink.computed_stores, written, property.offset, &single(key, guard));
        }
    }

    fn property(&mut self, Property { key, value, offset }: &Property, guard: Option<GuardId>) {
        let (Some(name), spot) = (key.name(), Spot { module: self.module, value: *value }) else { return };
        for sink in CATALOGUE.by_property.get(name.as_str()).into_iter().flatten() {
            self.try_sink(
                *sink,
                if name.ends_with("$raw") { "raw HTML in a template" } else { name },
                *offset,
                &single(spot, guard),
            );
        }
        self.named(name, spot, *offset);
    }

    fn named(&mut self, name: &str, value: Spot, offset: u32) {
        let is_made = !matches!(
            self.resolver.program[value],
            Value::Scalar(_)
                | Value::Object(_)
                | Value::Routine(_)
                | Value::Array(_)
                | Value::Member(..)
                | Value::Import(..)
        );
        if is_made && !name.is_empty() {
            let words = name.to_snake_case();
            self.try_unbound(
                |it| it.sink.named.as_ref().is_some_and(|named| named.matches(&words)),
                name,
                offset,
                &single(value, None),
            );
        }
    }

    fn try_unbound(&mut self, applies: impl Fn(&SinkRef) -> bool, written: &str, offset: u32, operands: &Operands) {
        for at in 0..self.unbound.len() {
            if applies(&self.unbound[at]) {
                self.try_sink(self.unbound[at], written, offset, operands);
            }
        }
    }

    fn try_sink(&mut self, found_sink: SinkRef, written: &str, offset: u32, operands: &Operands) {
        let SinkRef { category, sink } = found_sink;
        let is_in_use = sink.packages.is_empty()
            || sink.packages.iter().any(|it| self.resolver.program.packages.contains(it.as_str()));
        if !(self.is_on)(category)
            || !is_in_use
            || self.resolver.program.absent.contains(&sink.from)
            || !sink.when.iter().all(|condition| self.resolver.holds(condition, operands))
        {
            return;
        }
        let mut found = None;
        if !sink.value.is_empty() {
            let mut search = Search::new(
                &mut self.resolver,
                Goal {
                    hazard: sink.hazard.unwrap_or(category.hazard),
                    class: sink.from,
                    deep: sink.deep,
                    is_spliced: sink.is_spliced,
                },
            );
            for (spot, members) in sink.value.iter().flat_map(|operand| operands.pick(operand)) {
                search.start_at(spot, members, operands.guard);
            }
            found = search.run().filter(|found| found.origin >= sink.needs.unwrap_or(category.needs));
            self.scanned.unfinished.extend((search.gave_up && sink.from == Class::Untrusted).then_some(offset));
            found.take_if(|it| {
                category.on_server && it.source.is_none() && self.resolver.program.is_for_browser(self.module)
            });
            if found.is_none() {
                return;
            }
        }
        self.scanned.hits.push(Hit { sink: found_sink, offset, written: written.to_owned(), found });
    }
}

fn single(value: Spot, guard: Option<GuardId>) -> Operands {
    Operands { receiver: None, arguments: smallvec![value], guard }
}

/// A member of the project's own objects can hold a sink under any name.
fn is_held(program: &Program, member: Spot) -> bool {
    matches!(program[member], Value::Member(object, _) if matches!(program[member.to(object)], Value::This | Value::Object(_) | Value::Import(..)))
}
