//! How the examples in docs fit the project, and what the project offers to write examples about.
//!
//! Each example is a guest unit of the symbol graph. Inference reads closely here: it heeds the fine facts, and keeps
//! an unknown alternative wherever it guesses, so that a type without one is known in full.

mod check;
mod custom;
mod entries;
mod meaning;
mod offers;
mod reading;
mod scope;
mod signatures;
mod surface;
mod trust;

use std::sync::OnceLock;

use fallow_host::parallel::prelude::*;
use fallow_syntax::{DeclFlags, DeclId, ImportId, Name, NameId, SnippetFacts, TermId};
use oxc_index::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use reading::{Exact, Reading};

use super::{DeclRef, SymbolGraph, UnitId};
use crate::fit::{Fit, Snippets};
use crate::{ModuleId, Session};
use entries::{Destination, Entries};
use scope::Source;

/// What the symbol graph holds only for the sake of examples.
#[derive(Default)]
pub(super) struct Guests {
    all: Vec<Guest>,
    /// The interfaces that the project adds to others, by name.
    augmentations: FxHashMap<Name, Vec<DeclRef>>,
    /// The classes and interfaces that extend something, by the names of their members.
    heirs: OnceLock<FxHashMap<Name, Vec<DeclRef>>>,
}

pub(super) struct Guest {
    pub facts: SnippetFacts,
    links: IndexVec<ImportId, Destination>,
    narrowed: FxHashSet<TermId>,
    /// Where its free names come from, and the real things that its declarations restate.
    sources: FxHashMap<NameId, Source>,
    /// What custom makes of the variables and parameters that nothing gives a type.
    guesses: FxHashMap<DeclId, Source>,
}

impl Session {
    /// One fit for each block of each page. The session needs `Wanted::outline`.
    pub fn fit_examples(&self, pages: &[Snippets]) -> Vec<Vec<Fit>> {
        let entries = Entries::new(self);
        let read = |page: &Snippets| -> Vec<Guest> {
            let guest = |facts: SnippetFacts| Guest {
                links: facts.imports.iter().map(|import| entries.destination(import, page.path)).collect(),
                narrowed: facts.narrowed.iter().copied().collect(),
                sources: FxHashMap::default(),
                guesses: FxHashMap::default(),
                facts,
            };
            page.blocks.iter().map(|block| guest(SnippetFacts::extract(block.code, block.language))).collect()
        };
        let mut graph = SymbolGraph::for_examples(self);
        let mut units: Vec<Vec<UnitId>> = Vec::new();
        for guests in pages.par_iter().map(read).collect::<Vec<_>>() {
            let first = self.modules.len() + graph.guests.all.len();
            units.push((first..first + guests.len()).map(UnitId::new).collect());
            graph.guests.all.extend(guests);
        }
        let sources = scope::sources(&graph, &entries, pages, &units);
        graph.guests.all.iter_mut().zip(sources).for_each(|(guest, found)| (guest.sources, guest.guesses) = found);
        let added = trust::added_members(&graph, &units);
        units.par_iter().with_max_len(1).map(|page| check::page(&graph, &entries, page, &added)).collect()
    }
}

impl<'s> SymbolGraph<'s> {
    /// It has no templates, so guests come right after the modules.
    fn for_examples(session: &'s Session) -> Self {
        let mut guests = Guests::default();
        let is_shipped =
            |module: &crate::Module| module.folder.is_none() && !fallow_project::is_test_path(&module.path);
        for (id, module) in session.sources().filter(|(_, it)| it.facts.module.is_ambient && is_shipped(it)) {
            let facts = &module.facts.symbols;
            for (decl, declared) in facts.decls.iter_enumerated().filter(|it| it.1.flags.contains(DeclFlags::AUGMENTS))
            {
                let namesakes = guests.augmentations.entry(facts.names[declared.name].clone()).or_default();
                namesakes.push(DeclRef { unit: unit_of(id), decl });
            }
        }
        Self { session, templates: Vec::new(), globals: Default::default(), guests }
    }

    pub(super) fn guest(&self, unit: UnitId) -> Option<&Guest> {
        self.guests.all.get(unit.index().checked_sub(self.session.modules.len())?)
    }

    /// Whether its annotations, or their absence, can be taken at their word.
    fn is_typed(&self, unit: UnitId) -> bool {
        self.session.modules.get(ModuleId::new(unit.index())).is_none_or(|module| module.language.is_typescript())
    }
}

fn unit_of(module: ModuleId) -> UnitId {
    UnitId::new(module.index())
}

fn is_among(name: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == name)
}
