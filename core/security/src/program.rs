//! The project's flows as one whole: which function a call runs, and who calls a function.

use fallow_graph::symbols::{SymbolGraph, UnitId};
use fallow_graph::{ModuleId, Session};
use fallow_host::parallel::{self, prelude::*};
use fallow_project::is_test_path;
use fallow_syntax::flow::{Call, Flows, Routine, RoutineId, Value, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::absent::absent_classes;
use crate::catalogue::{CATALOGUE, Class};
use crate::resolve::{Resolver, Thing};

/// A value in a module.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    pub module: ModuleId,
    pub value: ValueId,
}

impl Spot {
    /// Another value of the same module.
    pub fn to(self, value: ValueId) -> Self {
        Self { value, ..self }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct RoutineRef {
    pub module: ModuleId,
    pub routine: RoutineId,
}

impl RoutineRef {
    pub fn spot(self, value: ValueId) -> Spot {
        Spot { module: self.module, value }
    }
}

pub struct Program<'s> {
    pub session: &'s Session,
    /// The files that ship. Neither sinks nor callers are sought in the others.
    pub shipped: Vec<ModuleId>,
    /// The packages that those files import.
    pub packages: FxHashSet<&'s str>,
    pub absent: Vec<Class>,
    callees: FxHashMap<Spot, SmallVec<[RoutineRef; 1]>>,
    callers: FxHashMap<RoutineRef, Vec<Spot>>,
    /// The library calls that a function is given to by name, such as a route's handler.
    handed_to: FxHashMap<RoutineRef, Vec<Spot>>,
    public: FxHashSet<RoutineRef>,
}

#[derive(Default)]
struct Links {
    called: Vec<(Spot, RoutineRef)>,
    handed: Vec<(Spot, RoutineRef)>,
}

impl<'s> Program<'s> {
    pub fn new(session: &'s Session) -> Self {
        let ships = |module: &fallow_graph::Module| module.folder.is_none() && !is_for_development(&module.path);
        let shipped: Vec<_> = session.sources().filter(|(_, module)| ships(module)).map(|(id, _)| id).collect();
        let packages =
            shipped.iter().flat_map(|id| &session.modules[*id].links).filter_map(|it| it.package.as_deref()).collect();
        let (callees, callers, handed_to, public) = Default::default();
        let (absent, symbols) = parallel::join(|| absent_classes(session), || SymbolGraph::new(session));
        let mut program = Self { session, shipped, packages, absent, callees, callers, handed_to, public };
        let routines = program.shipped.iter().flat_map(|id| &program.flows(*id).routines);
        let names = FxHashSet::from_iter(routines.map(|routine| routine.name.as_str()));
        let link_all = || program.shipped.par_iter().map(|id| program.link(*id, &symbols, &names)).collect();
        let (public, links): (_, Vec<Links>) = parallel::join(|| program.public_routines(), link_all);
        program.public = public;
        for Links { called, handed } in links {
            for (call, routine) in called {
                program.callees.entry(call).or_default().push(routine);
                program.callers.entry(routine).or_default().push(call);
            }
            handed.into_iter().for_each(|(call, routine)| program.handed_to.entry(routine).or_default().push(call));
        }
        program
    }

    fn link(&self, module: ModuleId, symbols: &SymbolGraph, names: &FxHashSet<&str>) -> Links {
        let (flows, mut resolver, mut links) = (self.flows(module), Resolver::new(self), Links::default());
        let accesses = self.session.modules[module].facts.symbols.accesses.iter();
        let accesses = FxHashMap::from_iter(accesses.map(|access| (access.offset, access)));
        for (value, call) in flows.calls() {
            let spot = Spot { module, value };
            let things = resolver.things(spot.to(call.callee));
            let mut called = self.routines_among(&things);
            if called.is_empty()
                && matches!(&flows[call.callee], Value::Member(_, name) if names.contains(name.as_str()))
                && let Some(access) = accesses.get(&call.name_offset)
            {
                let members = symbols.reached_by(UnitId::new(module.index()), access).members;
                called.extend(members.iter().filter_map(|it| {
                    self.routine_named_at(symbols.module_of(it.member), symbols.decl(it.member).offset)
                }));
            }
            links.called.extend(called.into_iter().map(|routine| (spot, routine)));
            if things.iter().any(|thing| matches!(thing, Thing::Api(id) if CATALOGUE.paths.calls_back(*id))) {
                for &argument in &call.arguments {
                    let handed = self.routines_among(&resolver.things(spot.to(argument)));
                    links.handed.extend(handed.into_iter().map(|routine| (spot, routine)));
                }
            }
        }
        links
    }

    fn routine_named_at(&self, module: ModuleId, offset: u32) -> Option<RoutineRef> {
        let routines = &self.flows(module).routines;
        // A method's function starts right after its name.
        let first = routines.raw.partition_point(|routine| routine.span.start < offset);
        let routine =
            (first..routines.len()).take(2).map(RoutineId::new).find(|it| routines[*it].name_offset == offset)?;
        Some(RoutineRef { module, routine })
    }

    fn public_routines(&self) -> FxHashSet<RoutineRef> {
        let mut resolver = Resolver::new(self);
        let exports = self
            .session
            .public_entries()
            .flat_map(|entry| self.session.visible_exports(entry).map(move |it| (entry, it)));
        let mut public = FxHashSet::default();
        for (entry, export) in exports {
            let things = resolver.member_of(&[Thing::Module(entry)], &self.session.export(export).name);
            public.extend(self.routines_among(&things));
        }
        public
    }

    /// A class stands for its constructor.
    pub fn routines_among(&self, things: &[Thing]) -> SmallVec<[RoutineRef; 1]> {
        let routine_of = |thing: &Thing| match *thing {
            Thing::Own(spot) => match self[spot] {
                Value::Routine(routine) | Value::Class { constructor: Some(routine), .. } => {
                    Some(RoutineRef { module: spot.module, routine })
                }
                _ => None,
            },
            _ => None,
        };
        things.iter().filter_map(routine_of).collect()
    }

    pub fn flows(&self, module: ModuleId) -> &'s Flows {
        &self.session.modules[module].facts.flows
    }

    pub fn value(&self, spot: Spot) -> &'s Value {
        &self.flows(spot.module)[spot.value]
    }

    pub fn offset(&self, spot: Spot) -> u32 {
        self.flows(spot.module).values[spot.value].offset
    }

    pub fn routine(&self, RoutineRef { module, routine }: RoutineRef) -> &'s Routine {
        &self.flows(module).routines[routine]
    }

    pub fn call(&self, spot: Spot) -> Option<&'s Call> {
        if let Value::Call(call) = self.value(spot) { Some(call) } else { None }
    }

    /// The receiver and the name of the method that a call runs.
    pub fn method(&self, call: Spot) -> Option<(Spot, &'s str)> {
        match self.value(call.to(self.call(call)?.callee)) {
            Value::Member(receiver, name) => Some((call.to(*receiver), name)),
            _ => None,
        }
    }

    /// What a call gives to a parameter of `routine`.
    pub fn arguments_for(&self, call: Spot, routine: RoutineRef, at: u16) -> impl Iterator<Item = Spot> + use<'s> {
        let (routine, at) = (self.routine(routine), usize::from(at));
        let count = if routine.has_rest && at + 1 == routine.parameters.len() { usize::MAX } else { 1 };
        self.call(call)
            .into_iter()
            .flat_map(move |it| it.arguments.iter().skip(at).take(count))
            .map(move |it| call.to(*it))
    }

    pub fn callees(&self, call: Spot) -> &[RoutineRef] {
        self.callees.get(&call).map_or(&[], |found| found)
    }

    pub fn callers(&self, routine: RoutineRef) -> &[Spot] {
        self.callers.get(&routine).map_or(&[], |found| found)
    }

    pub fn handed_to(&self, routine: RoutineRef) -> impl Iterator<Item = Spot> {
        let inline = self.routine(routine).passed_to.map(|call| routine.spot(call));
        inline.into_iter().chain(self.handed_to.get(&routine).into_iter().flatten().copied())
    }

    pub fn is_for_browser(&self, module: ModuleId) -> bool {
        let flows = self.flows(module);
        let is_of_page = |value: &Value| matches!(value, Value::Global(name) if name == "window" || name == "document");
        let reads_page = |value: &Value| matches!(value, Value::Member(object, _) if is_of_page(&flows[*object]));
        flows.directives.iter().any(|it| it == "use client")
            || flows.values.iter().any(|it| reads_page(&it.value))
            || flows.stores.iter().any(|store| is_of_page(&flows[store.object]))
    }

    /// Whether the users of a published package can call it.
    pub fn is_public(&self, routine: RoutineRef) -> bool {
        self.public.contains(&routine)
    }
}

impl std::ops::Index<Spot> for Program<'_> {
    type Output = Value;

    fn index(&self, spot: Spot) -> &Value {
        self.value(spot)
    }
}

/// Tests, stories, declarations and the configs of tools.
fn is_for_development(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_task_file = ["Gruntfile.", "gulpfile."].iter().any(|start| name.starts_with(start));
    let is_tool_config =
        is_task_file || (!path.contains("src/") && name.split('.').skip(1).any(|mark| mark == "config"));
    is_test_path(path) || is_tool_config || name.contains(".stories.") || fallow_syntax::is_declaration_file(path)
}
