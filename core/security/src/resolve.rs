//! What a value is: something that the catalogue names, or something that the project writes.

use fallow_graph::ModuleId;
use fallow_syntax::flow::{CallStyle, Key, Property, RoutineId, UNDEFINED, Value};
use fallow_syntax::{ImportId, Name};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::catalogue::{ACTION_ARGUMENT, ANY, ApiId, CATALOGUE, EXPORT, GLOBAL, PARAMETER, Role, Step};
use crate::checks::Proven;
use crate::imports::Imported;
use crate::program::{Program, RoutineRef, Spot};

const MOST_THINGS: usize = 24;
const MOST_CALLERS: usize = 8;
const MOST_DEPTH: u32 = 48;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Thing {
    Api(ApiId),
    /// A literal, a joined text, a function, a class or its instances.
    Own(Spot),
    Module(ModuleId),
    Opaque,
}

pub type Things = SmallVec<[Thing; 3]>;

/// Each thread has its own. What it knows of callers is what `program` knows so far.
pub struct Resolver<'p, 's> {
    pub program: &'p Program<'s>,
    pub proven: Proven,
    known: FxHashMap<Spot, Things>,
    forwarded: FxHashMap<(Spot, Option<Name>), Things>,
    depth: u32,
}

pub fn roles(things: &[Thing]) -> impl Iterator<Item = Role> {
    apis(things).flat_map(|id| CATALOGUE.paths.roles(id)).copied()
}

fn apis(things: &[Thing]) -> impl Iterator<Item = ApiId> {
    things.iter().filter_map(|thing| if let Thing::Api(id) = thing { Some(*id) } else { None })
}

pub fn step(things: &[Thing], step: Step) -> Things {
    apis(things).flat_map(|id| CATALOGUE.paths.step(id, step)).map(Thing::Api).collect()
}

pub fn root(name: &str) -> Things {
    CATALOGUE.paths.root(name).into_iter().map(Thing::Api).collect()
}

fn or_opaque(things: Things) -> Things {
    if things.is_empty() { smallvec![Thing::Opaque] } else { things }
}

fn add(all: &mut Things, more: impl IntoIterator<Item = Thing>) {
    for thing in more {
        let thing = if all.len() < MOST_THINGS || matches!(thing, Thing::Api(_)) { thing } else { Thing::Opaque };
        if !all.contains(&thing) {
            all.push(thing);
        }
    }
}

impl<'p, 's> Resolver<'p, 's> {
    pub fn new(program: &'p Program<'s>) -> Self {
        Self {
            program,
            proven: Proven::default(),
            known: FxHashMap::default(),
            forwarded: FxHashMap::default(),
            depth: 0,
        }
    }

    /// Nothing for `undefined`.
    pub fn things(&mut self, spot: Spot) -> Things {
        if let Some(known) = self.known.get(&spot) {
            return known.clone();
        }
        if self.depth > MOST_DEPTH {
            return smallvec![Thing::Opaque];
        }
        // What refers to itself adds nothing.
        self.known.insert(spot, Things::new());
        self.depth += 1;
        let things = self.work_out(spot);
        self.depth -= 1;
        self.known.insert(spot, things.clone());
        things
    }

    fn all_of(&mut self, spots: impl IntoIterator<Item = Spot>) -> Things {
        let mut all = Things::new();
        spots.into_iter().for_each(|spot| add(&mut all, self.things(spot)));
        all
    }

    fn work_out(&mut self, spot: Spot) -> Things {
        match self.program.value(spot) {
            _ if spot.value == UNDEFINED => Things::new(),
            Value::Global(name) => or_opaque(step(&root(GLOBAL), Step::Member(&name.replace('.', "-")))),
            Value::Import(import, name) => self.import(spot.module, *import, name.as_deref()),
            Value::Parameter(routine, at) => self.parameter(spot.module, *routine, *at),
            Value::Member(object, name) => self.read(spot.to(*object), Some(name)),
            Value::Index(object, _) => self.read(spot.to(*object), None),
            Value::Call(_) => self.result(spot),
            Value::Either(choices) => self.all_of(choices.iter().map(|it| spot.to(*it))),
            Value::Or(a, b) => self.all_of([spot.to(*a), spot.to(*b)]),
            Value::And(_, value) | Value::Under(_, value) => self.things(spot.to(*value)),
            Value::Typed(value, ty) => self.all_of([spot.to(*value), spot.to(*ty)]),
            Value::InstanceOf(class) => {
                let classes = self.things(spot.to(*class));
                self.instances(&classes)
            }
            Value::Narrow => Things::new(),
            Value::Unknown | Value::Arithmetic(..) | Value::Not(_) | Value::Compare(..) | Value::TypeOf(_) => {
                smallvec![Thing::Opaque]
            }
            _ => smallvec![Thing::Own(spot)],
        }
    }

    fn instances(&self, classes: &[Thing]) -> Things {
        let mut all = step(classes, Step::Call);
        for class in classes {
            if let Thing::Own(class) = *class
                && let Value::Class { instance, .. } = self.program[class]
            {
                all.push(Thing::Own(class.to(instance)));
            }
        }
        all
    }

    fn import(&mut self, module: ModuleId, import: ImportId, name: Option<&str>) -> Things {
        let imported = self.program.imported(module, import, name);
        self.of_imported(imported)
    }

    fn of_imported(&mut self, imported: Vec<Imported>) -> Things {
        let mut all = Things::new();
        for found in imported {
            let things = match found {
                Imported::Value(spot, None) => self.things(spot),
                Imported::Value(spot, Some(member)) => self.read_forwarded(spot, Some(member)),
                Imported::Module(module) => smallvec![Thing::Module(module)],
                Imported::Package(specifier, name) => self.member_of_package(specifier, name),
                Imported::Missing => smallvec![Thing::Opaque],
            };
            add(&mut all, things);
        }
        or_opaque(all)
    }

    fn member_of_package(&self, specifier: &str, name: Option<&str>) -> Things {
        let package = root(specifier.strip_suffix(".js").filter(|it| it.contains('/')).unwrap_or(specifier));
        or_opaque(
            name.filter(|name| *name != "default").map_or(package.clone(), |name| step(&package, Step::Member(name))),
        )
    }

    /// A member by name, or any item.
    fn read(&mut self, object: Spot, name: Option<&str>) -> Things {
        let objects = self.things(object);
        let mut all = match name {
            Some(name) => self.member_of(&objects, name),
            None => self.members_of(&objects, None),
        };
        if !objects.contains(&Thing::Own(object)) {
            add(&mut all, self.stored(object, name));
        }
        all
    }

    /// A read through a spread or `module.exports`. It has no value of its own to mark, and may lead in a circle.
    fn read_forwarded(&mut self, object: Spot, name: Option<&str>) -> Things {
        let key = (object, name.map(Name::from));
        if let Some(known) = self.forwarded.get(&key) {
            return known.clone();
        }
        if self.depth > MOST_DEPTH {
            return smallvec![Thing::Opaque];
        }
        self.forwarded.insert(key.clone(), Things::new());
        self.depth += 1;
        let things = self.read(object, name);
        self.depth -= 1;
        self.forwarded.insert(key, things.clone());
        things
    }

    /// Nothing if all of them are literals that lack it.
    pub fn member_of(&mut self, objects: &[Thing], name: &str) -> Things {
        let mut all = self.members_of(objects, Some(name));
        let is_own = |thing: &Thing| match *thing {
            Thing::Own(spot) => matches!(self.program[spot], Value::Object(_) | Value::This | Value::Class { .. }),
            other => matches!(other, Thing::Module(_)),
        };
        if !objects.iter().any(is_own) {
            add(&mut all, step(&root(ANY), Step::Member(name)));
        }
        all
    }

    pub fn members_of(&mut self, objects: &[Thing], name: Option<&str>) -> Things {
        let mut all = Things::new();
        for &object in objects {
            let things = match (object, name) {
                (Thing::Api(_), Some("default")) => smallvec![object],
                (Thing::Api(_), _) => or_opaque(step(&[object], name.map_or(Step::Item, Step::Member))),
                (Thing::Module(module), Some(name)) => self.of_imported(self.program.exported(module, name)),
                (Thing::Own(spot), _) => self.own_member(spot, name),
                _ => smallvec![Thing::Opaque],
            };
            add(&mut all, things);
        }
        all
    }

    fn own_member(&mut self, object: Spot, name: Option<&str>) -> Things {
        let mut all = self.stored(object, name);
        match self.program.value(object) {
            Value::Object(properties) => {
                for Property { key, value, .. } in properties.iter().rev() {
                    match key {
                        Key::Spread => add(&mut all, self.read_forwarded(object.to(*value), name)),
                        Key::Named(key) if name.is_some_and(|name| name != key) => continue,
                        _ => add(&mut all, self.things(object.to(*value))),
                    }
                    if (name.is_some() && key.name().is_some()) || all.len() > MOST_THINGS {
                        break;
                    }
                }
            }
            Value::Array(items) if name.is_none() => {
                add(&mut all, self.all_of(items.iter().take(MOST_THINGS + 1).map(|it| object.to(*it))));
            }
            _ => all = or_opaque(all),
        }
        all
    }

    fn stored(&mut self, object: Spot, name: Option<&str>) -> Things {
        let stores = self.program.flows(object.module).stores_into(object.value).iter();
        let fitting = stores.filter(|store| name.is_none() || store.property.key.name().map(|it| it.as_str()) == name);
        self.all_of(fitting.take(MOST_THINGS + 1).map(|store| object.to(store.property.value)))
    }

    fn result(&mut self, spot: Spot) -> Things {
        let Some(call) = self.program.call(spot) else { return Things::new() };
        let callees = self.things(spot.to(call.callee));
        if let Some((function, "bind")) = self.program.method(spot) {
            return self.things(function);
        }
        if roles(&callees).any(|role| matches!(role, Role::Wrapper)) {
            return self.all_of(call.arguments.first().map(|it| spot.to(*it)));
        }
        if roles(&callees).any(|role| matches!(role, Role::Injector)) {
            let classes = self.all_of(call.arguments.first().map(|it| spot.to(*it)));
            return or_opaque(self.instances(&classes));
        }
        if roles(&callees).any(|role| matches!(role, Role::Joiner)) {
            return smallvec![Thing::Own(spot)];
        }
        let mut all = self.instances(&callees);
        if call.style == CallStyle::Plain {
            let mut routines = self.program.routines_among(&callees);
            routines.extend_from_slice(if routines.is_empty() { self.program.callees(spot) } else { &[] });
            for routine in routines {
                add(&mut all, self.all_of(self.program.routine(routine).returns.iter().map(|it| routine.spot(*it))));
            }
        }
        or_opaque(all)
    }

    fn parameter(&mut self, module: ModuleId, routine: RoutineId, at: u16) -> Things {
        let (program, owner) = (self.program, RoutineRef { module, routine });
        let (facts, mut all) = (program.routine(owner), Things::new());
        for call in program.handed_to(owner).take(MOST_CALLERS) {
            let callees = program.call(call).map(|it| self.things(call.to(it.callee))).unwrap_or_default();
            add(&mut all, step(&step(&callees, Step::Call), Step::Parameter(at)));
        }
        if !facts.name.is_empty() && !program.session.find_export(module, &facts.name).is_empty() {
            add(&mut all, step(&step(&root(EXPORT), Step::Member(&facts.name)), Step::Parameter(at)));
            if program.flows(module).directives.iter().any(|it| it == "use server") {
                add(&mut all, root(ACTION_ARGUMENT));
            }
        }
        if self.is_page(owner) {
            add(&mut all, step(&step(&root(EXPORT), Step::Member("page")), Step::Parameter(at)));
        }
        let callers = program.callers(owner);
        add(
            &mut all,
            self.all_of(callers.iter().take(MOST_CALLERS).flat_map(|it| program.arguments_for(*it, owner, at))),
        );
        if callers.is_empty() || callers.len() > MOST_CALLERS || program.is_public(owner) {
            add(&mut all, [Thing::Opaque]);
        }
        if all.contains(&Thing::Opaque) && !self.is_item(owner) {
            let name = facts.parameters.get(usize::from(at)).map_or("", |name| name.trim_start_matches('_'));
            let is_request = program
                .session
                .project
                .config
                .security
                .request_receivers
                .iter()
                .any(|it| it.eq_ignore_ascii_case(name));
            add(&mut all, step(&root(PARAMETER), Step::Member(if is_request { "req" } else { name })));
        }
        all
    }

    /// The default export of a file named `page`, which Next.js calls with the route's parameters.
    fn is_page(&self, RoutineRef { module, routine }: RoutineRef) -> bool {
        let (path, flows) = (&self.program.session.modules[module].path, self.program.flows(module));
        path.rsplit('/').next().is_some_and(|name| name.starts_with("page."))
            && flows
                .top_level("default")
                .is_some_and(|it| matches!(flows[it], Value::Routine(default) if default == routine))
    }

    /// In `pending.map(request => …)` the name says nothing.
    fn is_item(&self, routine: RoutineRef) -> bool {
        let call = self.program.routine(routine).passed_to.map(|call| routine.spot(call));
        call.and_then(|call| self.program.method(call))
            .is_some_and(|(_, name)| crate::search::ITERATIONS.contains(&name))
    }
}
