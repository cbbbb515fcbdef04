//! The graph as plain data, for a database to keep and to search.

use fallow_host::Error;
use fallow_navigate::SymbolId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{DocGraph, Target};

pub trait GraphStore: Sync {
    /// The ties of all code within [`super::MOST_HOPS`] uses of `starts`, by number. The store takes the graph in first,
    /// unless it has an equal one.
    fn around(&self, graph: &GraphImage, starts: &[usize]) -> Result<Vec<(usize, Ties)>, Error>;
}

/// Only the code from which some docs can be reached.
#[derive(Hash)]
pub struct GraphImage {
    pub repo: String,
    /// A node's number is its place here, and likewise a mention's.
    pub code: Vec<CodeNode>,
    pub mentions: Vec<Mention>,
}

#[derive(Hash)]
pub struct CodeNode {
    pub id: String,
    pub ties: Ties,
}

/// Each list keeps its order, which decides between two ways of one length.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Ties {
    /// The code that uses it, and whether that is known only by name.
    pub users: Vec<(usize, bool)>,
    /// The code that docs name in its place.
    pub known_as: Vec<usize>,
    pub mentions: Vec<usize>,
}

#[derive(Hash)]
pub struct Mention {
    pub section_id: String,
    pub line: u32,
}

/// What a store answered, in the terms of the graph in memory.
#[derive(Default)]
pub(super) struct Fetched {
    pub users: FxHashMap<SymbolId, Vec<(SymbolId, bool)>>,
    pub known_as: FxHashMap<SymbolId, Vec<SymbolId>>,
    pub links: FxHashMap<Target, Vec<usize>>,
}

impl Fetched {
    pub fn around<'t>(
        graph: &DocGraph,
        store: &dyn GraphStore,
        starts: impl IntoIterator<Item = &'t Target>,
    ) -> Result<Self, Error> {
        let targets = graph.leading_to_docs();
        let starts = Vec::from_iter(starts.into_iter().filter_map(|it| targets.binary_search(it).ok()));
        let symbol = |number: usize| targets.get(number)?.symbol();
        let mut fetched = Self::default();
        for (number, Ties { users, known_as, mut mentions }) in store.around(&graph.image(&targets), &starts)? {
            let Some(target) = targets.get(number) else { continue };
            if let Target::Symbol(own) = *target {
                let users = users.into_iter().filter_map(|(user, by_name)| Some((symbol(user)?, by_name)));
                fetched.users.insert(own, users.collect());
                fetched.known_as.insert(own, known_as.into_iter().filter_map(symbol).collect());
            }
            mentions.retain(|at| *at < graph.links.len());
            fetched.links.insert(target.clone(), mentions);
        }
        Ok(fetched)
    }
}

impl DocGraph<'_> {
    /// Sorted.
    fn leading_to_docs(&self) -> Vec<Target> {
        let mut sources: FxHashMap<SymbolId, Vec<SymbolId>> = FxHashMap::default();
        for symbol in self.index.symbols.indices() {
            for next in self.users_of(symbol).into_iter().map(|(user, _)| user).chain(self.known_as(symbol)) {
                sources.entry(next).or_default().push(symbol);
            }
        }
        let mut found: FxHashSet<Target> = self.by_target.keys().cloned().collect();
        let mut pending = Vec::from_iter(found.iter().cloned());
        while let Some(target) = pending.pop() {
            let Target::Symbol(symbol) = target else { continue };
            let before = sources.remove(&symbol).unwrap_or_default().into_iter().map(Target::Symbol);
            pending.extend(before.filter(|it| found.insert(it.clone())));
        }
        let mut targets = Vec::from_iter(found);
        targets.sort_unstable();
        targets
    }

    fn image(&self, targets: &[Target]) -> GraphImage {
        let number = |symbol| targets.binary_search(&Target::Symbol(symbol)).ok();
        let node = |target: &Target| {
            let mut ties =
                Ties { mentions: self.by_target.get(target).cloned().unwrap_or_default(), ..Ties::default() };
            if let Target::Symbol(symbol) = *target {
                let mut seen = FxHashSet::default();
                let users = self.users_of(symbol).into_iter().filter(|(user, _)| seen.insert(*user));
                ties.users = users.filter_map(|(user, by_name)| Some((number(user)?, by_name))).collect();
                ties.known_as = self.known_as(symbol).filter_map(number).collect();
            }
            CodeNode { id: target.id(self.index, self.repo()), ties }
        };
        let mention =
            |link: &super::Link| Mention { section_id: self.library.section_id(link.section), line: link.line };
        GraphImage {
            repo: self.repo().to_owned(),
            code: targets.iter().map(node).collect(),
            mentions: self.links.iter().map(mention).collect(),
        }
    }
}
