//! What the names that a page leaves open are taken to mean.

use fallow_graph::linked::DefinitionRef;
use fallow_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Block;
use super::library::Library;
use crate::facts::{Origin, Space, Term};
use crate::language::is_among;
use crate::resolve::{Evaluator, Found, Hierarchy, Kind, Module};

const BUILTINS: &str = "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod cls \
    compile complex delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals \
    hasattr hash help hex id input int isinstance issubclass iter len list locals map max memoryview min next object \
    oct open ord pow print property range repr reversed round self set setattr slice sorted staticmethod str sum super \
    tuple type vars zip AssertionError AttributeError BaseException Exception FileNotFoundError ImportError IndexError \
    KeyError KeyboardInterrupt NotImplemented NotImplementedError OSError RuntimeError StopIteration TypeError ValueError";
/// How many meanings of one name get votes.
const MOST_MEANINGS: usize = 16;

#[derive(Default)]
pub struct Customs {
    /// The package that a free name is taken to be missing from.
    pub package: Option<Name>,
    packages: FxHashMap<Name, Found>,
    pub exports: FxHashMap<Name, Found>,
    /// Public classes, by their name in lower case.
    classes: FxHashMap<String, DefinitionRef>,
    /// What the pages mostly bind a name to.
    usual: FxHashMap<Name, Found>,
}

pub fn is_builtin(name: &str) -> bool {
    is_among(name, BUILTINS)
}

/// Gives the library's guests their assumed names.
pub fn assume(library: &mut Library, pages: &[Vec<Block>]) -> Customs {
    let mut customs = Customs::by_spelling(library);
    // What pages bind often rests on a name that is itself assumed.
    customs.apply(library, pages, &FxHashMap::default());
    let bound = bound_names(library, pages);
    customs.usual = most_usual(pages, &bound);
    customs.apply(library, pages, &bound);
    Hierarchy::of(&mut library.world);
    customs
}

/// By file, the names that a block binds in any scope, where their meaning is known.
type Bound = FxHashMap<usize, Vec<(Name, Found)>>;

fn bound_names(library: &Library, pages: &[Vec<Block>]) -> Bound {
    let mut all = Bound::default();
    for page in pages {
        let mut evaluator = Evaluator::new(&library.world);
        for &Block { file, .. } in page {
            for (name, bindings) in library.world.facts(file).scopes.iter().flat_map(|it| &it.names) {
                let Some(binding) = bindings.last() else { continue };
                let mut found = evaluator.bound(file, binding, Space::Value);
                found.definitions.retain(|it| library.is_own(it.file));
                let counts = match found.ty.kind {
                    Kind::Instance(of) => library.is_own(of.file),
                    Kind::Outside => true,
                    _ => binding.origin == Origin::Import && !found.is_missing(),
                };
                all.entry(file).or_default().extend(counts.then(|| (name.clone(), found)));
            }
        }
    }
    all
}

fn most_usual(pages: &[Vec<Block>], bound: &Bound) -> FxHashMap<Name, Found> {
    let mut votes = FxHashMap::<&Name, Vec<(&Found, usize)>>::default();
    for (name, found) in pages.iter().flatten().filter_map(|it| bound.get(&it.file)).flatten() {
        let meanings = votes.entry(name).or_default();
        match meanings.iter().position(|(known, _)| known.ty.kind == found.ty.kind) {
            Some(at) => meanings[at].1 += 1,
            None if meanings.len() < MOST_MEANINGS => meanings.push((found, 1)),
            None => {}
        }
    }
    let winner = |meanings: Vec<(&Found, usize)>| Some(meanings.into_iter().rev().max_by_key(|it| it.1)?.0.clone());
    votes.into_iter().filter_map(|(name, meanings)| Some((name.clone(), winner(meanings)?))).collect()
}

impl Customs {
    fn by_spelling(library: &Library) -> Self {
        let (mut customs, mut evaluator) = (Self::default(), Evaluator::new(&library.world));
        for module in &library.installed.public {
            let dotted = library.installed.name_of(module);
            let name = dotted.split('.').next().unwrap_or(dotted);
            let package =
                std::iter::successors(Some(module.clone()), |it| Some(it.dir())).nth(dotted.matches('.').count());
            customs.package.get_or_insert_with(|| name.into());
            customs
                .packages
                .entry(name.into())
                .or_insert(package.map(Module::Files).map_or(Kind::Unknown, Kind::Module).into());
            for name in library.exports(module) {
                let found = evaluator.member_of_module(&Module::Files(module.clone()), name, Space::Value);
                if let Kind::Type(class) = found.ty.kind {
                    customs.classes.entry(name.to_lowercase()).or_insert(class);
                }
                if !found.definitions.is_empty() || matches!(found.ty.kind, Kind::Module(_)) {
                    customs.exports.entry(name.into()).or_insert(found);
                }
            }
        }
        customs
    }

    fn apply(&self, library: &mut Library, pages: &[Vec<Block>], bound: &Bound) {
        let mut all = Vec::new();
        for page in pages {
            let mut on_page = FxHashMap::<&Name, &Found>::default();
            for &Block { file, .. } in page {
                let facts = library.world.facts(file);
                let references = facts.references.iter().filter(|it| matches!(facts.terms[it.term], Term::Name { .. }));
                let names = references.filter_map(|it| Some((facts.terms[it.term].name()?, it.is_call)));
                let called: FxHashSet<&Name> = names.clone().filter(|it| it.1).map(|it| it.0).collect();
                let meaning = |name: &Name| self.meaning(name, on_page.get(name).copied(), called.contains(name));
                all.push(names.filter_map(|(name, _)| Some((name.clone(), meaning(name)?))).collect());
                on_page.extend(bound.get(&file).into_iter().flatten().map(|(name, found)| (name, found)));
            }
        }
        library.world.guests.iter_mut().zip(all).for_each(|(guest, assumed)| guest.assumed = assumed);
    }

    /// `on_page` is what an earlier block binds it to inside a function.
    fn meaning(&self, name: &Name, on_page: Option<&Found>, is_called: bool) -> Option<Found> {
        if is_builtin(name) {
            return None;
        }
        let is_object = |it: &Found| matches!(it.ty.kind, Kind::Instance(_) | Kind::Outside);
        let (usual, export) = (on_page.or(self.usual.get(name)), self.exports.get(name));
        if is_called {
            return usual.filter(|it| !is_object(it)).or(export).or(usual).cloned();
        }
        // `request.url` is about an object, though a function or a module may have that name too.
        let plain = export.filter(|it| !matches!(it.ty.kind, Kind::Function(_) | Kind::Module(_)));
        let known = self.packages.get(name).or(usual).or(plain).cloned();
        known.or_else(|| self.instance(name)).or_else(|| export.cloned())
    }

    /// `async_client` is an `AsyncClient`, and `my_client` a `Client`.
    fn instance(&self, name: &str) -> Option<Found> {
        let mut endings =
            [0].into_iter().chain(name.match_indices('_').map(|(at, _)| at)).map(|at| name[at..].replace('_', ""));
        endings.find_map(|it| self.classes.get(&it)).map(|&class| Kind::Instance(class).into())
    }
}
