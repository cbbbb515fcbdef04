//! The project's modules and classes: what they hold, and whether that is all.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock};

use fallow_graph::fit::Spot;
use fallow_graph::linked::DefinitionRef;
use fallow_host::SlashPath;
use fallow_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::installed::{Installed, WithGuests};
use crate::facts::{FILE_SCOPE, Origin, Scope, Space, Term, TermId};
use crate::language::is_among;
use crate::languages::python::syntax::outline::{Class, Function, Listed, Outline};
use crate::resolve::{Evaluator, Found, Guest, Hierarchy, Module, World};
use crate::sources::{Family, Source};

/// Code with which a module can get names that it does not spell out.
const REFLECTION: &[&str] = &[
    "globals()",
    "sys.modules",
    "sys.meta_path",
    "__path__",
    "exec(",
    "locals()[",
    "locals().update",
    "vars()[",
    "vars().update",
];
/// Members with which an object can have any other, or turn into another object.
const MAGIC: [&str; 5] = ["__getattr__", "__getattribute__", "__new__", "__await__", "__get__"];
/// What makes a module's variable a detail of its code.
const PLUMBING: &str = "TypeVar ParamSpec TypeVarTuple getLogger get_logger";

pub struct Library<'f> {
    pub world: World<'f>,
    pub installed: &'f Installed,
    family: &'f Family,
    studies: Vec<Study>,
    found: Mutex<FxHashMap<(SlashPath, Name), Option<Found>>>,
    stored: OnceLock<FxHashSet<Name>>,
    /// Each name that a subclass declares, with each of its bases.
    refined: OnceLock<FxHashSet<(Name, DefinitionRef)>>,
}

/// What is worked out about a file when it is first asked for.
#[derive(Default)]
struct Study {
    outline: OnceLock<Outline>,
    stars: OnceLock<Vec<Option<usize>>>,
    mentions_all: OnceLock<bool>,
    is_reflective: OnceLock<bool>,
}

impl<'f> Library<'f> {
    /// `files` are those of the family, and then one for each guest.
    pub fn new(family: &'f Family, installed: &'f Installed, files: &'f [Source], guests: Vec<Guest>) -> Self {
        let layout = WithGuests { own: (family.language.layout)(family), installed };
        let mut world = World::with_guests(family.language, files, Box::new(layout), guests);
        Hierarchy::of(&mut world);
        let studies = files.iter().map(|_| Study::default()).collect();
        let (found, stored, refined) = Default::default();
        Self { world, installed, family, studies, found, stored, refined }
    }

    pub fn is_own(&self, file: usize) -> bool {
        file < self.family.files.len()
    }

    fn text(&self, file: usize) -> &'f str {
        self.world.files[file].text.as_deref().unwrap_or_default()
    }

    pub fn outline(&self, file: usize) -> &Outline {
        self.studies[file].outline.get_or_init(|| Outline::of(self.text(file)))
    }

    pub fn function(&self, of: DefinitionRef) -> Option<&Function> {
        self.outline(of.file).functions.get(&self.world.definition(of).offset)
    }

    pub fn class(&self, of: DefinitionRef) -> Option<&Class> {
        self.outline(of.file).classes.get(&self.world.definition(of).offset)
    }

    pub fn spot_at(&self, file: usize, name: &str, offset: u32) -> Option<Spot> {
        self.is_own(file).then(|| Spot { path: self.world.path(file).clone(), offset, name: name.into() })
    }

    /// Of several declarations of one name in one scope, such as a property and its setter, the first stands for all.
    pub fn first(&self, of: DefinitionRef) -> DefinitionRef {
        let scope = &self.world.facts(of.file).scopes[self.world.details(of).outside];
        let mut alike = scope.names.get(&self.world.definition(of).name).into_iter().flatten();
        DefinitionRef { definition: alike.find_map(|it| it.definition).unwrap_or(of.definition), ..of }
    }

    pub fn spot(&self, of: DefinitionRef) -> Option<Spot> {
        let definition = self.world.definition(self.first(of));
        self.spot_at(of.file, &definition.name, definition.offset)
    }

    /// A namespace package has none.
    pub fn file_of(&self, module: &SlashPath) -> Option<usize> {
        self.world.scopes_of(&Module::Files(module.clone())).last().map(|&(file, _)| file)
    }

    pub fn module_spot(&self, module: &SlashPath) -> Option<Spot> {
        self.spot_at(self.file_of(module)?, module.file_name(), 0)
    }

    fn top(&self, file: usize) -> &'f Scope {
        &self.world.facts(file).scopes[FILE_SCOPE]
    }

    fn listed(&self, file: usize) -> Option<&Listed> {
        let mentions_all = self.studies[file].mentions_all.get_or_init(|| self.text(file).contains("__all__"));
        mentions_all.then(|| self.outline(file).listed.as_ref()).flatten()
    }

    /// The files that a file imports everything from. `None` is one outside the project.
    fn stars(&self, file: usize) -> &[Option<usize>] {
        let source = |&(glob, _): &(TermId, bool)| match &self.world.facts(file).terms[glob] {
            Term::Module(specifier) => self.file_of(&self.world.layout.locate(self.world.path(file), specifier)?),
            _ => None,
        };
        self.studies[file].stars.get_or_init(|| self.top(file).globs.iter().map(source).collect())
    }

    /// A file and those that its stars lead to, as far as `passes` lets them.
    fn starred(&self, file: usize, mut passes: impl FnMut(usize) -> bool) -> Vec<Option<usize>> {
        let (mut all, mut seen, mut next) = (vec![Some(file)], FxHashSet::from_iter([Some(file)]), 0);
        while let Some(&importer) = all.get(next) {
            next += 1;
            let Some(importer) = importer else { continue };
            for &source in self.stars(importer) {
                all.extend((seen.insert(source) && source.is_none_or(&mut passes)).then_some(source));
            }
        }
        all
    }

    /// What a module has under a name, unless it binds none. Behind a package's stars that can be a long search.
    pub fn export(&self, module: &SlashPath, name: &Name) -> Option<Found> {
        let (key, known) =
            ((module.clone(), name.clone()), || self.found.lock().expect("no holder of the lock panics"));
        if let Some(found) = known().get(&key) {
            return found.clone();
        }
        // An evaluator of its own keeps the answer free of which thread asks first.
        let look_up =
            || Evaluator::new(&self.world).member_of_module(&Module::Files(module.clone()), name, Space::Value);
        let found = self.binds(module, name).then(look_up);
        known().insert(key, found.clone());
        found
    }

    /// Unlike the resolver, this heeds the `__all__` of what a module imports everything from.
    fn binds(&self, module: &SlashPath, name: &str) -> bool {
        let passes = |file| match self.listed(file) {
            Some(listed) => listed.names.contains(name) || listed.is_partial,
            None => !name.starts_with('_'),
        };
        let has_submodule = |module: &SlashPath| self.world.layout.submodule(module, name).is_some();
        // A package passes on those of its modules that have been loaded, which any may be.
        let has = |file| {
            let path = self.world.path(file);
            self.top(file).names.contains_key(name)
                || self.listed(file).is_some_and(|it| it.names.contains(name))
                || (path.file_name() == "__init__.py" && has_submodule(&path.dir()))
        };
        let is_bound = |own| {
            self.top(own).names.contains_key(name) || self.starred(own, passes).into_iter().skip(1).flatten().any(has)
        };
        has_submodule(module) || self.file_of(module).is_some_and(is_bound)
    }

    /// Whether a module can be told to lack a name that it does not bind.
    pub fn surely_lacks(&self, module: &SlashPath, name: &str) -> bool {
        let is_plain = |file: usize| {
            self.world.facts(file).problem.is_none()
                && !self.top(file).names.contains_key("__getattr__")
                && !self.studies[file]
                    .is_reflective
                    .get_or_init(|| REFLECTION.iter().any(|it| self.text(file).contains(it)))
        };
        let is_whole = |file: &usize| self.listed(*file).is_some_and(|it| !it.is_partial);
        let is_closed = |own| self.starred(own, |it| !is_whole(&it)).into_iter().all(|it| it.is_some_and(is_plain));
        // A build may add a private module, such as `_version` or an extension.
        !name.starts_with('_')
            && self.installed.is_packaged(module)
            && ![module, &module.join(name)].iter().any(|it| self.family.unread.binary_search(it).is_ok())
            && self.file_of(module).is_some_and(is_closed)
    }

    /// The names that a module means its users to take.
    pub fn exports(&self, module: &SlashPath) -> BTreeSet<&str> {
        let Some(own) = self.file_of(module) else { return BTreeSet::new() };
        let is_whole = |file| self.listed(file).is_some_and(|it| !it.is_partial);
        let mut names = BTreeSet::new();
        let mut add = |file: usize| {
            names.extend(self.listed(file).into_iter().flat_map(|it| &it.names).map(Name::as_str));
            if !is_whole(file) {
                names.extend(self.public_names(file));
            }
            !is_whole(file)
        };
        if add(own) {
            self.starred(own, add);
        }
        names
    }

    /// Imports count in a file that is there to pass them on.
    fn public_names(&self, file: usize) -> impl Iterator<Item = &str> {
        let facts = self.world.facts(file);
        let passes_on = self.world.path(file).file_name() == "__init__.py" || facts.definitions.is_empty();
        let is_plumbing = |term: &Term| matches!(term, Term::Call(callee, _) if facts.terms[*callee].name().is_some_and(|it| is_among(it, PLUMBING)));
        let names = self.top(file).names.iter().filter(move |(name, bindings)| {
            !name.starts_with('_')
                && bindings.iter().any(|it| match it.origin {
                    Origin::Import => passes_on,
                    _ => it.definition.is_some() && !is_plumbing(&facts.terms[it.value]),
                })
        });
        names.map(|(name, _)| name.as_str())
    }

    /// The first of a class and its bases to have a member.
    pub fn owner(&self, ancestry: &[DefinitionRef], name: &str) -> Option<DefinitionRef> {
        let has = |it: &DefinitionRef| {
            !self.world.members(*it, name).is_empty() || self.class(*it).is_some_and(|it| it.members.contains_key(name))
        };
        ancestry.iter().copied().find(has)
    }

    pub fn declared(&self, owner: DefinitionRef, name: &str) -> Option<DefinitionRef> {
        let definition = self.world.members(owner, name).iter().find_map(|it| it.binding.definition)?;
        Some(DefinitionRef { definition, ..owner })
    }

    pub fn member_spot(&self, owner: DefinitionRef, name: &str) -> Option<Spot> {
        match self.declared(owner, name) {
            Some(declared) => self.spot(declared),
            None => self.spot_at(owner.file, name, *self.class(owner)?.members.get(name)?),
        }
    }

    pub fn has_foreign_base(&self, class: DefinitionRef) -> bool {
        self.world.types.get(&class).is_some_and(|it| it.has_foreign_base)
    }

    /// It is the project's, and nothing rewrites it.
    pub fn is_as_written(&self, class: DefinitionRef) -> bool {
        self.is_own(class.file)
            && self.world.facts(class.file).problem.is_none()
            && self.class(class).is_some_and(|it| !it.is_wrapped)
    }

    /// Whether a class has no members but those that it and its bases spell out.
    pub fn is_closed(&self, ancestry: &[DefinitionRef]) -> bool {
        let is_plain = |&it: &DefinitionRef| {
            self.is_as_written(it) && !self.has_foreign_base(it) && self.class(it).is_some_and(|it| !it.is_reflective)
        };
        ancestry.iter().all(is_plain) && MAGIC.iter().all(|it| self.owner(ancestry, it).is_none())
    }

    /// Whether some subclass declares the member.
    pub fn is_refined(&self, class: DefinitionRef, name: &str) -> bool {
        let refined = self.refined.get_or_init(|| {
            let mut refined = FxHashSet::default();
            for &subclass in self.world.types.keys().filter(|it| self.is_own(it.file) && !self.world.is_test(it.file)) {
                let Some(scope) = self.world.details(subclass).inside else { continue };
                let names = self.world.facts(subclass.file).scopes[scope].members.keys();
                for base in self.world.ancestry(subclass).into_iter().skip(1) {
                    refined.extend(names.clone().map(|name| (name.clone(), base)));
                }
            }
            refined
        });
        refined.contains(&(name.into(), class)) || refined.contains(&("__getattr__".into(), class))
    }

    /// Whether code or an example sets something of this name from outside, which may give it to any class or module.
    pub fn is_stored(&self, name: &str) -> bool {
        let files = (0..self.world.files.len()).filter(|&it| !self.is_own(it) || !self.world.is_test(it));
        self.stored
            .get_or_init(|| files.flat_map(|it| stored_names(self.text(it))).map(Name::from).collect())
            .contains(name)
    }
}

/// The names in `other.name = …`, `setattr(other, "name", …)` and `global name`. Parsing every file for them costs too much.
fn stored_names(text: &str) -> impl Iterator<Item = &str> {
    let is_outside_name = |it: char| !it.is_alphanumeric() && it != '_';
    text.lines().map(str::trim_start).flat_map(move |line| {
        let target = line.split_once('=').filter(|(_, value)| !value.starts_with('=')).map(|(target, _)| target);
        let member = target.and_then(|it| it.split(':').next()?.trim_end().rsplit_once('.'));
        let assigned = member.filter(|(object, _)| *object != "self").map(|(_, name)| name);
        let set = line.split_once("setattr(").and_then(|(_, rest)| rest.split(['"', '\'']).nth(1));
        let globals = line.strip_prefix("global ").into_iter().flat_map(move |it| it.split(is_outside_name));
        assigned.into_iter().chain(set).chain(globals)
    })
}
