//! The graph that joins docs to code. [`Walk::trails`] is the one question that impact asks of it.

mod loose;
mod page;
mod phrase;
mod places;
mod stored;
mod target;
mod vocabulary;
mod walk;

use fallow_host::Error;
use fallow_host::parallel::prelude::*;
use fallow_navigate::{Direction, Index, SymbolId, SymbolKind};
use rustc_hash::FxHashMap;

use self::page::Linker;
pub(crate) use self::page::line_at;
use self::phrase::Phrase;
pub(crate) use self::phrase::{flags, has_seam, words};
pub use self::stored::{CodeNode, GraphImage, GraphStore, Mention, Ties};
pub use self::target::Target;
use self::vocabulary::Vocabulary;
pub(crate) use self::walk::{Trail, Walk};
use crate::library::{Library, SectionRef};
use crate::state::State;

pub const MOST_HOPS: usize = 3;

pub struct DocGraph<'a> {
    pub library: &'a Library<'a>,
    pub(crate) state: &'a State<'a>,
    pub index: &'a Index,
    vocabulary: Vocabulary<'a>,
    pub(crate) links: Vec<Link>,
    by_target: FxHashMap<Target, Vec<usize>>,
    store: Option<&'a dyn GraphStore>,
}

#[derive(Debug, Clone)]
pub(crate) struct Link {
    pub section: SectionRef,
    pub example: Option<usize>,
    pub line: u32,
    pub target: Target,
    pub kind: LinkKind,
    /// It rests on more than a spelling.
    pub is_firm: bool,
    /// The same words may mean another target instead.
    pub has_rivals: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LinkKind {
    Heads,
    /// It opens a list item or a table row.
    Describes,
    Restates,
    Uses,
    Names,
    Imports,
    /// The section stands under a heading that names it, as `Parameters` does.
    Beneath,
}

impl<'a> DocGraph<'a> {
    /// `index` is that of the same state of the code.
    pub fn new(library: &'a Library<'a>, state: &'a State<'a>, index: &'a Index) -> Self {
        let vocabulary = Vocabulary::new(index, &state.session.project.packages, &state.offers);
        let linker = Linker { index, state, library, vocabulary: &vocabulary };
        let by_page: Vec<Vec<Link>> = (0..library.pages.len()).into_par_iter().map(|page| linker.link(page)).collect();
        let links: Vec<Link> = by_page.into_iter().flatten().collect();
        let mut by_target: FxHashMap<Target, Vec<usize>> = FxHashMap::default();
        for (at, link) in links.iter().enumerate() {
            by_target.entry(link.target.clone()).or_default().push(at);
        }
        Self { library, state, index, vocabulary, links, by_target, store: None }
    }

    /// Has a database answer what the code reaches.
    #[must_use]
    pub fn kept_in(self, store: Option<&'a dyn GraphStore>) -> Self {
        Self { store, ..self }
    }

    /// Puts the graph into its store ahead of any question.
    pub fn share(&self) -> Result<(), Error> {
        Walk::new(self, []).map(drop)
    }

    pub fn repo(&self) -> &str {
        &self.library.shelves[0].repo
    }

    /// What a section names or uses beyond doubt.
    pub fn named_in(&self, at: SectionRef) -> impl Iterator<Item = &Target> {
        self.links.iter().filter(move |link| link.section == at && link.is_firm).map(|link| &link.target)
    }

    pub(crate) fn has_package(&self, name: &str) -> bool {
        self.vocabulary.is_package(name)
    }

    pub(crate) fn is_offered(&self, target: &Target) -> bool {
        self.vocabulary.is_offered(target)
    }

    pub(crate) fn holders_of(&self, member: &Target) -> Vec<Target> {
        self.vocabulary.holders_of(member)
    }

    /// The offers of this name.
    pub(crate) fn offered_as(&self, name: &str) -> Vec<Target> {
        self.vocabulary.spelled(&[name])
    }

    /// What an id, a qualified name, an option path or a bare name can mean; never nothing.
    pub fn find(&self, typed: &str) -> Result<Vec<Target>, Error> {
        let is_repo = |(repo, _): &(&str, &str)| repo.eq_ignore_ascii_case(self.repo());
        let typed = typed.split_once(':').filter(is_repo).map_or(typed, |(_, rest)| rest);
        let (file, name) = typed.rsplit_once('#').filter(|(file, _)| self.index.file_at(file).is_some()).unzip();
        let names = Phrase::read(name.unwrap_or(typed)).map(|it| it.names);
        let mut offered = names.map(|names| self.vocabulary.spelled(&names)).unwrap_or_default();
        offered.retain(|it| {
            it.symbol().is_some_and(|it| file.is_none_or(|file| self.index.file_of(it).path.as_str() == file))
        });
        let is_member = |it: &Target| {
            it.symbol().is_some_and(|at| matches!(it, Target::Member(..)) || self.index.symbols[at].parent.is_some())
        };
        if !offered.iter().all(is_member) {
            offered.retain(|it| !is_member(it));
        }
        if !offered.is_empty() {
            return Ok(offered);
        }
        let found = self.index.find_targets(&self.state.session.project.root, typed)?;
        let as_targets = |found| match found {
            fallow_navigate::Target::Symbol(symbol) => vec![Target::Symbol(symbol)],
            fallow_navigate::Target::File(file) => {
                let file = &self.index.files[file];
                file.symbols().map(Target::Symbol).chain([Target::File(file.path.clone())]).collect()
            }
        };
        Ok(found.into_iter().flat_map(as_targets).collect())
    }

    /// What calls or uses a symbol in the product, and whether that is known only by name; exact ones first.
    fn users_of(&self, symbol: SymbolId) -> Vec<(SymbolId, bool)> {
        let mut edges = self.index.steps_from(symbol, Direction::Callers);
        edges.retain(|edge| !self.index.symbols[edge.from].is_test && !self.index.is_top_level(edge.from));
        edges.sort_by_key(|edge| edge.by_name);
        edges.iter().map(|edge| (edge.from, edge.by_name)).collect()
    }

    pub(crate) fn is_type(&self, symbol: SymbolId) -> bool {
        matches!(self.index.symbols[symbol].kind, SymbolKind::Interface | SymbolKind::Type)
    }

    /// Docs name a class for its constructor, and an interface's method for whatever implements it.
    fn known_as(&self, symbol: SymbolId) -> impl Iterator<Item = SymbolId> {
        let facts = &self.index.symbols[symbol];
        let is_abstract = |it: &SymbolId| self.index.symbols[*it].parent.is_some_and(|owner| self.is_type(owner));
        facts
            .parent
            .filter(|_| facts.is_constructor())
            .into_iter()
            .chain(facts.supertypes.iter().copied().filter(is_abstract))
    }
}
