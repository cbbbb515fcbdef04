//! The graph that joins docs to code. [`DocGraph::trails`] is the one question that impact asks of it.

mod loose;
mod page;
mod phrase;
mod places;
mod target;
mod vocabulary;

use fallow_host::Error;
use fallow_host::parallel::prelude::*;
use fallow_navigate::{Direction, Index, SymbolId, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use self::page::Linker;
pub(crate) use self::page::line_at;
use self::phrase::Phrase;
pub(crate) use self::phrase::{flags, has_seam, words};
pub use self::target::Target;
use self::vocabulary::Vocabulary;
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

/// A way from a piece of code to a line of the docs.
pub(crate) struct Trail<'g> {
    /// The symbols after the start, each of which uses or stands for the one before it.
    pub through: Vec<SymbolId>,
    pub hops: usize,
    /// Some call on the way is only by name.
    pub by_name: bool,
    pub link: &'g Link,
}

#[derive(Clone, Copy)]
struct Step {
    symbol: SymbolId,
    previous: Option<usize>,
    hops: usize,
    by_name: bool,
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
        Self { library, state, index, vocabulary, links, by_target }
    }

    pub fn repo(&self) -> &str {
        &self.library.shelves[0].repo
    }

    pub(crate) fn links_to(&self, target: &Target) -> impl Iterator<Item = &Link> + use<'_> {
        self.by_target.get(target).into_iter().flatten().map(|&at| &self.links[at])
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

    /// The docs that name `start`, or what uses it within `most_hops` calls; the nearest first.
    pub(crate) fn trails(&self, start: &Target, most_hops: usize) -> Vec<Trail<'_>> {
        let Target::Symbol(start) = *start else {
            return self
                .links_to(start)
                .map(|link| Trail { through: Vec::new(), hops: 0, by_name: false, link })
                .collect();
        };
        let steps = self.steps(start, most_hops);
        let mut trails = Vec::new();
        for step in &steps {
            let is_telling = |link: &&Link| step.hops == 0 || link.kind != LinkKind::Beneath;
            for link in self.links_to(&Target::Symbol(step.symbol)).filter(is_telling) {
                let way = std::iter::successors(Some(step), |it| it.previous.map(|at| &steps[at]));
                let mut through: Vec<SymbolId> = way.map(|it| it.symbol).filter(|it| *it != start).collect();
                through.reverse();
                trails.push(Trail { through, hops: step.hops, by_name: step.by_name, link });
            }
        }
        trails
    }

    fn steps(&self, start: SymbolId, most_hops: usize) -> Vec<Step> {
        let index = self.index;
        let mut seen = FxHashSet::from_iter([start]);
        let mut steps = vec![Step { symbol: start, previous: None, hops: 0, by_name: false }];
        let mut level = 0..0;
        for hops in 0..=most_hops {
            let mut next = level.end;
            // A type shapes what is declared with it, and does nothing to the callers of that.
            for at in level.filter(|at| !self.is_type(start) || self.is_type(steps[*at].symbol)).collect::<Vec<_>>() {
                let mut edges = index.steps_from(steps[at].symbol, Direction::Callers);
                edges.retain(|edge| !index.symbols[edge.from].is_test && !index.is_top_level(edge.from));
                edges.sort_by_key(|edge| edge.by_name);
                for edge in edges.into_iter().filter(|edge| seen.insert(edge.from)) {
                    let by_name = edge.by_name || steps[at].by_name;
                    steps.push(Step { symbol: edge.from, previous: Some(at), hops, by_name });
                }
            }
            let first = next;
            while let Some(&step) = steps.get(next) {
                let others = self.known_as(step.symbol).filter(|it| seen.insert(*it));
                steps.extend(others.map(|symbol| Step { symbol, previous: Some(next), ..step }));
                next += 1;
            }
            level = first..steps.len();
        }
        steps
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
