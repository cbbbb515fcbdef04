//! All files of one language, with the tables that say how their modules and types hang together.

use fallow_graph::linked::DefinitionRef;
use fallow_host::SlashPath;
use fallow_syntax::{Definition, DefinitionKind, Name};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::ty::{Found, Kind, Module, Ty};
use crate::facts::{Binding, Details, FILE_SCOPE, Facts, ScopeKind, Term};
use crate::language::{Language, Layout};
use crate::sources::{Family, Source};

/// Inheritance and modules can be made to go round in circles.
const MOST_ANCESTORS: usize = 64;

/// A file, and a scope in it.
pub type Place = (usize, usize);

pub struct World<'f> {
    pub language: &'static Language,
    pub files: &'f [Source],
    pub layout: Box<dyn Layout + 'f>,
    /// The module of each file.
    paths: Vec<SlashPath>,
    modules: FxHashMap<SlashPath, Files<'f>>,
    /// The definition that declares a module of files.
    declarations: FxHashMap<SlashPath, DefinitionRef>,
    /// Those at the top of a module.
    pub macros: FxHashMap<&'f str, Vec<DefinitionRef>>,
    pub types: FxHashMap<DefinitionRef, TypeLinks<'f>>,
    /// One for each of the last files.
    pub guests: Vec<Guest>,
}

/// Where code that is no part of the project, such as an example, gets the names that it does not bind.
pub struct Guest {
    /// The file that binds a name.
    pub earlier: FxHashMap<Name, usize>,
    /// The files to ask for any other.
    pub around: Vec<usize>,
    /// The last resort, also for a variable whose value cannot be told.
    pub assumed: FxHashMap<Name, Found>,
}

#[derive(Default)]
struct Files<'f> {
    all: Vec<usize>,
    by_name: FxHashMap<&'f str, SmallVec<[usize; 1]>>,
}

/// What other declarations add to a type.
#[derive(Default)]
pub struct TypeLinks<'f> {
    pub bases: Vec<DefinitionRef>,
    pub has_foreign_base: bool,
    /// The extensions that embed something.
    pub extensions: Vec<Place>,
    pub members: FxHashMap<&'f str, Vec<Member>>,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub file: usize,
    pub binding: Binding,
    /// It is in an extension that implements a trait.
    pub is_for_trait: bool,
}

impl<'f> World<'f> {
    /// Without `types`, which take name resolution to find.
    pub fn new(family: &'f Family) -> Self {
        Self::with_guests(family.language, &family.files, (family.language.layout)(family), Vec::new())
    }

    pub fn with_guests(
        language: &'static Language,
        files: &'f [Source],
        layout: Box<dyn Layout + 'f>,
        guests: Vec<Guest>,
    ) -> Self {
        let paths = files.iter().map(|file| layout.module_of(file)).collect();
        let (modules, declarations, macros, types) = Default::default();
        let mut world = Self { language, files, layout, paths, modules, declarations, macros, types, guests };
        for (file, Source { path, facts, .. }) in files.iter().enumerate() {
            let module = world.modules.entry(world.paths[file].clone()).or_default();
            module.all.push(file);
            facts.scopes[FILE_SCOPE].names.keys().for_each(|name| module.by_name.entry(name).or_default().push(file));
            for ((definition, it), details) in facts.definitions.iter_enumerated().zip(&facts.details) {
                let is_at_top = facts.scopes[details.outside].kind == ScopeKind::Module;
                if it.kind == DefinitionKind::Macro && is_at_top {
                    world.macros.entry(&it.name).or_default().push(DefinitionRef { file, definition });
                } else if let Some(Term::Module(specifier)) = details.stated.map(|it| &facts.terms[it])
                    && let Some(module) = world.layout.locate(path, specifier)
                {
                    world.declarations.entry(module).or_insert(DefinitionRef { file, definition });
                }
            }
        }
        world
    }

    pub fn guest(&self, file: usize) -> Option<&Guest> {
        self.guests.get(file.checked_sub(self.files.len() - self.guests.len())?)
    }

    pub fn facts(&self, file: usize) -> &'f Facts {
        &self.files[file].facts
    }

    pub fn path(&self, file: usize) -> &'f SlashPath {
        &self.files[file].path
    }

    pub fn definition(&self, of: DefinitionRef) -> &'f Definition {
        &self.facts(of.file).definitions[of.definition]
    }

    pub fn details(&self, of: DefinitionRef) -> &'f Details {
        &self.facts(of.file).details[of.definition]
    }

    pub fn definitions(&self) -> impl Iterator<Item = DefinitionRef> + use<'f> {
        let files = self.files.iter().enumerate();
        files.flat_map(|(file, it)| {
            it.facts.definitions.indices().map(move |definition| DefinitionRef { file, definition })
        })
    }

    /// By its name, or because only a test declares its module.
    pub fn is_test(&self, file: usize) -> bool {
        let is_declared_by_test = |module: Module| match module {
            Module::Files(path) => self.declarations.get(&path).is_some_and(|it| self.details(*it).is_test),
            Module::Inline(..) => false,
        };
        (self.language.is_test)(self.path(file))
            || self.lineage_of(&self.module_at(file, FILE_SCOPE)).any(is_declared_by_test)
    }

    /// The module that a scope is in.
    pub fn module_at(&self, file: usize, scope: usize) -> Module {
        let facts = self.facts(file);
        match facts.nest.outwards(Some(scope)).find(|it| facts.scopes[*it].kind == ScopeKind::Module) {
            Some(FILE_SCOPE) | None => Module::Files(self.paths[file].clone()),
            Some(scope) => Module::Inline(file, scope),
        }
    }

    /// A module, then those that declare it, outwards.
    pub fn lineage_of(&self, module: &Module) -> impl Iterator<Item = Module> {
        let parent = |module: &Module| {
            let declared = match *module {
                Module::Files(ref path) => *self.declarations.get(path)?,
                Module::Inline(file, scope) => {
                    DefinitionRef { file, definition: self.facts(file).scopes[scope].definition? }
                }
            };
            Some(self.module_at(declared.file, self.details(declared).outside))
        };
        std::iter::successors(Some(module.clone()), parent).take(MOST_ANCESTORS)
    }

    pub fn scopes_of(&self, module: &Module) -> SmallVec<[Place; 2]> {
        match *module {
            Module::Files(ref path) => {
                self.modules.get(path).iter().flat_map(|it| &it.all).map(|&it| (it, FILE_SCOPE)).collect()
            }
            Module::Inline(file, scope) => smallvec![(file, scope)],
        }
    }

    /// The scopes of a module that bind a name.
    pub fn holders(&self, module: &Module, name: &str) -> SmallVec<[Place; 2]> {
        match *module {
            Module::Files(ref path) => {
                let files = self.modules.get(path).and_then(|it| it.by_name.get(name));
                files.into_iter().flatten().map(|&file| (file, FILE_SCOPE)).collect()
            }
            Module::Inline(file, scope) => {
                self.facts(file).scopes[scope].names.get(name).map(|_| (file, scope)).into_iter().collect()
            }
        }
    }

    /// The enum of a variant; any other type itself.
    pub fn whole(&self, of: DefinitionRef) -> DefinitionRef {
        let parent = self.definition(of).parent.filter(|_| self.details(of).is_variant);
        DefinitionRef { definition: parent.unwrap_or(of.definition), ..of }
    }

    pub fn is_variant_of(&self, of: DefinitionRef, name: &str) -> bool {
        let mut members = self.members(of, name).into_iter();
        members.any(|it| it.binding.definition.is_some_and(|id| self.facts(it.file).details[id].is_variant))
    }

    /// The scopes that may say what a type embeds.
    pub fn bodies(&self, of: DefinitionRef) -> impl Iterator<Item = Place> {
        let extensions = self.types.get(&of).into_iter().flat_map(|it| it.extensions.iter().copied());
        self.details(of).inside.map(|scope| (of.file, scope)).into_iter().chain(extensions)
    }

    /// Without those that it inherits.
    pub fn members(&self, of: DefinitionRef, name: &str) -> Vec<Member> {
        let own = self.details(of).inside.and_then(|scope| self.facts(of.file).scopes[scope].members.get(name));
        let own = own.into_iter().flatten().map(|&binding| Member { file: of.file, binding, is_for_trait: false });
        own.chain(self.types.get(&of).and_then(|it| it.members.get(name)).into_iter().flatten().copied()).collect()
    }

    /// A type and all that it inherits from: from left to right, and each before its own bases.
    pub fn ancestry(&self, of: DefinitionRef) -> Vec<DefinitionRef> {
        let (mut order, mut pending) = (Vec::new(), vec![self.whole(of)]);
        pending.extend(Some(of).filter(|it| *it != pending[0]));
        for _ in 0..MOST_ANCESTORS {
            let Some(next) = pending.pop() else { break };
            order.retain(|it| *it != next);
            order.push(next);
            pending.extend(self.types.get(&next).into_iter().flat_map(|it| it.bases.iter().rev()));
        }
        order
    }

    /// The type of a member, with the receiver's type arguments in place of its parameters.
    pub fn seen_from(&self, receiver: &Ty, member: &Ty) -> Ty {
        let (Kind::Type(of) | Kind::Instance(of) | Kind::Super(of)) = receiver.kind else { return member.clone() };
        let of = self.whole(of);
        let generics = self.details(of).inside.map_or(&[][..], |it| &self.facts(of.file).scopes[it].generics);
        member.with_arguments(&|name| match generics.iter().position(|it| it == name) {
            Some(place) => Some(self.instance(&receiver.part(place))),
            None => (name == self.language.words.own_type).then(|| Kind::Instance(of).of(receiver.parts.clone())),
        })
    }
}
