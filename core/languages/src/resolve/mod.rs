//! Resolves every call and name in the files of one language to the definitions that it means.

mod eval;
mod hierarchy;
mod members;
mod names;
mod outside;
mod ty;
mod world;

use fallow_graph::linked::{DefinitionRef, LinkedFile, LinkedUse};
use fallow_host::parallel::prelude::*;
use fallow_syntax::DefinitionKind;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::eval::Evaluator;
pub use self::hierarchy::Hierarchy;
use self::ty::Doubt;
pub use self::ty::{Found, Kind};
#[cfg(not(target_family = "wasm"))]
pub use self::ty::{Module, Ty};
#[cfg(not(target_family = "wasm"))]
pub use self::world::Guest;
pub use self::world::World;
use crate::captures::Mark;
use crate::facts::{Reference, Space, Term};
use crate::language::is_among;
use crate::sources::Family;

struct Linker<'w> {
    world: &'w World<'w>,
    /// The names of all members.
    names: FxHashSet<&'w str>,
    /// The methods of product code that override none, by name.
    methods: FxHashMap<&'w str, Vec<DefinitionRef>>,
    /// Those of them that types from outside may have.
    extending: FxHashMap<&'w str, Vec<DefinitionRef>>,
}

/// The names of methods that the project calls on types from outside. They are no ground for a guess.
type OutsideCalls<'w> = FxHashSet<&'w str>;

pub fn link(family: &Family) -> Vec<LinkedFile> {
    let mut world = World::new(family);
    let hierarchy = Hierarchy::of(&mut world);
    let linker = Linker::new(&world, &hierarchy);
    let (mut files, outside): (Vec<LinkedFile>, Vec<OutsideCalls>) =
        (0..family.files.len()).into_par_iter().with_max_len(4).map(|file| linker.link(file)).unzip();
    let outside: OutsideCalls = outside.into_iter().flatten().collect();
    for LinkedFile { uses, unresolved, .. } in &mut files {
        let name = |it: &LinkedUse| &world.definition(it.target).name;
        let doubtful = uses.extract_if(.., |it| it.by_name && outside.contains(name(it).as_str()));
        unresolved.extend(doubtful.map(|it| (it.offset, name(&it).clone())));
    }
    for (member, owner) in hierarchy.owners {
        files[member.file].definitions[member.definition].parent = None;
        files[member.file].owners.push((member.definition, owner));
    }
    for (own, base) in hierarchy.supertypes {
        files[own.file].supertypes.push((own.definition, base));
    }
    files
}

impl<'w> Linker<'w> {
    fn new(world: &'w World<'w>, hierarchy: &Hierarchy) -> Self {
        let (names, methods, extending) = Default::default();
        let mut linker = Self { world, names, methods, extending };
        let is_test: Vec<bool> = (0..world.files.len()).map(|file| world.is_test(file)).collect();
        let implementing: FxHashSet<DefinitionRef> = hierarchy.supertypes.iter().map(|&(own, _)| own).collect();
        for method in world.definitions().filter(|it| world.definition(*it).kind == DefinitionKind::Method) {
            let (definition, details) = (world.definition(method), world.details(method));
            let around = &world.facts(method.file).scopes[details.outside];
            let bases = around.definition.map(|definition| world.ancestry(DefinitionRef { definition, ..method }));
            let overrides = implementing.contains(&method)
                || (around.owner.is_some() && !around.bases.is_empty())
                || bases.iter().flatten().skip(1).any(|&base| !world.members(base, &definition.name).is_empty());
            linker.names.insert(&definition.name);
            if !overrides && !details.is_test && !is_test[method.file] {
                linker.methods.entry(&definition.name).or_default().push(method);
            }
        }
        for &method in &hierarchy.extending {
            let known = linker.extending.entry(&world.definition(method).name).or_default();
            if !known.contains(&method) {
                known.push(method);
            }
        }
        linker
    }

    fn link(&self, file: usize) -> (LinkedFile, OutsideCalls<'w>) {
        let (world, facts, mut evaluator) = (self.world, self.world.facts(file), Evaluator::new(self.world));
        let is_test = world.is_test(file);
        let mut linked = LinkedFile {
            path: world.path(file).clone(),
            language: world.language.name,
            lines: facts.lines.clone(),
            definitions: facts.definitions.clone(),
            imports: self.imports(&mut evaluator, file),
            entry: world.layout.entry(&world.files[file]).filter(|_| !is_test),
            is_test,
            tests: facts.details.iter_enumerated().filter(|(_, it)| it.is_test).map(|(id, _)| id).collect(),
            uses: Vec::new(),
            owners: Vec::new(),
            aliases: Vec::new(),
            supertypes: Vec::new(),
            unresolved: Vec::new(),
        };
        let mut outside = OutsideCalls::default();
        for reference in &facts.references {
            self.add_use(&mut evaluator, file, reference, &mut linked);
            let name = facts.terms[reference.term]
                .name()
                .filter(|it| reference.is_call && !self.extending.contains_key(it.as_str()));
            let is_outside = |_: &&str| evaluator.find(file, reference.term, None).doubt == Some(Doubt::Extension);
            outside.extend(name.map(|it| it.as_str()).filter(is_outside));
        }
        // A file needs no import to use its own package, and an import of a package says little about its files.
        let is_dependency = |it: &&LinkedUse| {
            !it.by_name
                && (world.language.rules.is_structural
                    || world.definition(it.target).kind == DefinitionKind::Macro
                    || world.facts(it.target.file).scopes[world.details(it.target).outside].kind
                        == crate::facts::ScopeKind::Module)
        };
        linked.imports.extend(linked.uses.iter().filter(is_dependency).map(|it| it.target.file));
        linked.imports.sort_unstable();
        linked.imports.dedup();
        (linked, outside)
    }

    /// The files of the definitions that are imported, and the modules of one file that imports name.
    fn imports(&self, evaluator: &mut Evaluator, file: usize) -> Vec<usize> {
        let (facts, mut files) = (self.world.facts(file), Vec::new());
        for &import in &facts.imports {
            let found =
                Found::union([Space::Value, Space::Type].map(|space| evaluator.find(file, import, Some(space))));
            let is_module = matches!(found.ty.kind, Kind::Module(_));
            files.extend(found.definitions.iter().filter(|_| !is_module).map(|it| it.file));
            let source = match facts.terms[import] {
                Term::Member { object, .. } if !is_module => evaluator.ty(file, object),
                _ => found.ty,
            };
            if let Kind::Module(module) = &source.kind
                && let [(only, _)] = self.world.scopes_of(module)[..]
            {
                files.push(only);
            }
        }
        files
    }

    fn add_use(&self, evaluator: &mut Evaluator, file: usize, reference: &Reference, linked: &mut LinkedFile) {
        let (world, Reference { term, offset, is_call }) = (self.world, *reference);
        let Found { mut definitions, ty, doubt } = evaluator.find(file, term, None);
        // A variable or an alias may hold what is called.
        for held in ty.choices().iter().filter(|_| is_call && doubt != Some(Doubt::Overload)) {
            match held.kind {
                Kind::Function(called) => definitions.push(called),
                Kind::Type(called) => {
                    definitions.push(called);
                    // The index pairs a class with its own constructor, and knows of no inherited one.
                    let name = world.language.words.constructor;
                    if world.members(called, name).is_empty() {
                        definitions.extend(evaluator.member(held, name, Space::Value).definitions);
                    }
                }
                Kind::Instance(_) => {
                    definitions
                        .extend(evaluator.member(held, world.language.words.call_member, Space::Value).definitions);
                }
                _ => {}
            }
        }
        definitions.sort_unstable();
        definitions.dedup();
        let used = |target: DefinitionRef, by_name| {
            let is_call = is_call || world.details(target).marks.contains(&Mark::Getter);
            LinkedUse { offset, target, is_call, by_name }
        };
        let targets = definitions.iter().filter(|it| world.definition(**it).kind != DefinitionKind::Module);
        linked.uses.extend(targets.map(|&target| used(target, doubt == Some(Doubt::Held))));
        let name = world.facts(file).terms[term].name().filter(|_| is_call && definitions.is_empty());
        let Some((name, doubt)) = name.filter(|name| self.names.contains(name.as_str())).zip(doubt) else { return };
        let likely = match doubt {
            Doubt::Extension if !self.extending.contains_key(name.as_str()) => return,
            Doubt::Extension => self.extending.get(name.as_str()),
            Doubt::Receiver => self.methods.get(name.as_str()),
            Doubt::Held | Doubt::Overload => None,
        };
        match likely.map(Vec::as_slice) {
            Some(&[only]) if !is_among(name, world.language.words.common) => linked.uses.push(used(only, true)),
            _ => linked.unresolved.push((offset, name.clone())),
        }
    }
}
