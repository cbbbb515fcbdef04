//! What imports say of a module: who reaches it, and by which way.

use std::collections::VecDeque;

use fallow_graph::{Liveness, ModuleId, Session, Usage};
use oxc_index::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

/// The importer through which each module was first reached, with the offset of its import. Starts have none.
pub struct Routes(FxHashMap<ModuleId, Option<(ModuleId, u32)>>);

impl Routes {
    /// Follows the imports that survive compilation, into the modules that `enters` accepts.
    pub fn from(session: &Session, starts: impl Iterator<Item = ModuleId>, enters: impl Fn(ModuleId) -> bool) -> Self {
        let mut pending = VecDeque::from_iter(starts);
        let mut reached = FxHashMap::from_iter(pending.iter().map(|start| (*start, None)));
        while let Some(id) = pending.pop_front() {
            let module = &session.modules[id];
            for (import, link) in module.imports().filter(|(import, _)| module.survives_compilation(import)) {
                for &target in link.targets.iter().filter(|target| enters(**target)) {
                    reached.entry(target).or_insert_with(|| {
                        pending.push_back(target);
                        Some((id, import.offset))
                    });
                }
            }
        }
        Self(reached)
    }

    /// The imports from a start to the module. Nothing if none leads there.
    pub fn to(&self, module: ModuleId) -> Option<Vec<(ModuleId, u32)>> {
        let mut imports =
            Vec::from_iter(std::iter::successors(*self.0.get(&module)?, |(importer, _)| self.0[importer]));
        imports.reverse();
        Some(imports)
    }
}

pub struct Reach {
    of_runtime: Usage,
    importers: IndexVec<ModuleId, Vec<ModuleId>>,
    pub from_sources: Routes,
    /// Where each module first reads an untrusted source.
    pub sources: FxHashMap<ModuleId, u32>,
}

impl Reach {
    pub fn new(session: &Session, sources: &[(ModuleId, u32)]) -> Self {
        let mut importers = index_vec![Vec::new(); session.modules.len()];
        for (id, module) in session.sources() {
            module.links.iter().flat_map(|link| &link.targets).for_each(|target| importers[*target].push(id));
        }
        let from_sources = Routes::from(session, sources.iter().map(|(module, _)| *module), |_| true);
        Self {
            of_runtime: Usage::of_runtime(session),
            importers,
            from_sources,
            sources: sources.iter().copied().collect(),
        }
    }

    pub fn is_from_entry(&self, module: ModuleId) -> bool {
        self.of_runtime.modules[module] == Liveness::Used
    }

    pub fn blast_radius(&self, module: ModuleId) -> usize {
        let (mut seen, mut pending) = (FxHashSet::from_iter([module]), vec![module]);
        while let Some(next) = pending.pop() {
            pending.extend(self.importers[next].iter().filter(|importer| seen.insert(**importer)));
        }
        seen.len() - 1
    }
}
