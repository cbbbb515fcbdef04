//! The imports of the module graph, backwards.

use std::collections::BTreeMap;

use fallow_graph::{ModuleId, Session};
use fallow_syntax::{Import, ImportId, ImportKind};
use oxc_index::IndexVec;

/// One import of one file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub from: ModuleId,
    pub import: ImportId,
}

impl Edge {
    pub fn facts(self, session: &Session) -> &Import {
        &session.modules[self.from].facts.module.imports[self.import]
    }

    pub fn line(self, session: &Session) -> u32 {
        session.modules[self.from].position(self.facts(session).offset).line
    }

    pub fn is_type_only(self, session: &Session) -> bool {
        !session.modules[self.from].survives_compilation(self.facts(session))
    }
}

/// Each import of `from` with each file that it leads to. Guesses at a file that did not parse are doubts, not imports.
pub(crate) fn edges_from(session: &Session, from: ModuleId) -> impl Iterator<Item = (Edge, ModuleId)> {
    let links = session.modules[from].links.iter_enumerated();
    let edges = links.flat_map(move |(import, link)| link.targets.iter().map(move |&to| (Edge { from, import }, to)));
    edges.filter(move |(edge, to)| match edge.facts(session).kind {
        ImportKind::Guess => false,
        ImportKind::PathString { .. } | ImportKind::Glob { .. } | ImportKind::Context { .. } => *to != from,
        _ => true,
    })
}

pub(crate) struct Importers(IndexVec<ModuleId, Vec<Edge>>);

impl Importers {
    pub fn new(session: &Session) -> Self {
        let mut importers: IndexVec<ModuleId, Vec<Edge>> = session.modules.iter().map(|_| Vec::new()).collect();
        for (edge, to) in session.modules.indices().flat_map(|from| edges_from(session, from)) {
            importers[to].push(edge);
        }
        Self(importers)
    }

    /// By file, then as written.
    pub fn of(&self, module: ModuleId) -> &[Edge] {
        &self.0[module]
    }
}

impl crate::Tracer<'_> {
    /// The files that import `module`, with the import, or that have a framework import it for them.
    pub(crate) fn dependents(&self, module: ModuleId) -> impl Iterator<Item = (ModuleId, Option<Edge>)> {
        let automatic = self.auto_imported.iter().filter(move |offer| offer.module == module);
        let written = self.importers.of(module).iter().map(|edge| (edge.from, Some(*edge)));
        written.chain(automatic.flat_map(|offer| &offer.users).map(|user| (*user, None)))
    }

    /// The other files that depend on `seeds`, each with its number of hops.
    pub fn closure(&self, seeds: &[ModuleId]) -> BTreeMap<ModuleId, usize> {
        let mut hops: BTreeMap<ModuleId, usize> = seeds.iter().map(|seed| (*seed, 0)).collect();
        let mut pending = std::collections::VecDeque::from(seeds.to_vec());
        while let Some(module) = pending.pop_front() {
            let next = hops[&module] + 1;
            for (dependent, _) in self.dependents(module) {
                hops.entry(dependent).or_insert_with(|| {
                    pending.push_back(dependent);
                    next
                });
            }
        }
        hops.retain(|_, hops| *hops > 0);
        hops
    }
}

pub(crate) const AUTO_IMPORT: &str = "auto import";

/// How a report names the way in which a file is loaded.
pub(crate) fn kind_of(import: &Import) -> &'static str {
    match import.kind {
        ImportKind::Static => "import",
        ImportKind::Star => "star re-export",
        ImportKind::Dynamic => "dynamic import",
        ImportKind::Require => "require",
        ImportKind::Resolve => "resolve",
        ImportKind::Mock => "mock",
        ImportKind::Glob { .. } | ImportKind::Context { .. } => "glob import",
        ImportKind::Url => "url",
        ImportKind::Style => "style import",
        ImportKind::TypesReference => "types reference",
        ImportKind::TestEnvironment(_) => "test environment",
        ImportKind::PathString { .. } | ImportKind::Guess => "path string",
    }
}
