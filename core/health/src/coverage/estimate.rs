//! What the tests lead to through imports, and the coverage that this suggests.

use fallow_graph::{ExportRef, Module, ModuleId, Session};
use fallow_project::{Role, is_test_path};
use fallow_syntax::{ExportSource, Import, ImportKind, Name, Reach};
use rustc_hash::FxHashSet;

use super::{Coverage, CoverageSource};
use crate::measure::MeasuredFile;

const IMPORTED_BY_A_TEST: f64 = 0.85;
const IN_A_FILE_THAT_TESTS_LOAD: f64 = 0.4;

/// These lie among the tests and assert nothing.
const NO_TESTS: [&str; 3] = [".stories.", ".story.", ".bench."];

pub(crate) struct TestReach {
    /// The files that running the tests loads.
    pub loaded: FxHashSet<ModuleId>,
    /// The exports that test files themselves import.
    imported: FxHashSet<ExportRef>,
}

impl TestReach {
    pub fn new(session: &Session) -> Self {
        let named = session.sources().filter(|(_, module)| is_test_path(&module.path) && module.folder.is_none());
        let declared = session.entries().filter(|(_, entry)| entry.role == Role::Test);
        let tests: FxHashSet<ModuleId> = (named.map(|(id, _)| id).chain(declared.map(|(id, _)| id)))
            .filter(|id| !NO_TESTS.iter().any(|mark| session.modules[*id].path.file_name().contains(mark)))
            .collect();
        Self { imported: exports_read_by(session, &tests), loaded: loaded_by(session, tests) }
    }

    pub fn estimate(&self, file: &mut MeasuredFile) {
        let exports = file.module.facts.module.exports.iter_enumerated();
        let imported: FxHashSet<&str> = exports
            .filter(|&(export, _)| self.imported.contains(&ExportRef { module: file.id, export }))
            .map(|(_, export)| export.local_name().unwrap_or(&export.name))
            .collect();
        let otherwise = if self.loaded.contains(&file.id) { IN_A_FILE_THAT_TESTS_LOAD } else { 0.0 };
        let mut outer_end = 0;
        for function in &mut file.functions {
            let is_imported = function.metrics.offset >= outer_end && imported.contains(function.metrics.name.as_str());
            outer_end = outer_end.max(function.metrics.end);
            let share = if is_imported { IMPORTED_BY_A_TEST } else { otherwise };
            function.coverage = Some(Coverage { share, source: CoverageSource::Estimated });
        }
    }
}

/// Each import that runs its target, with that target.
fn running_imports(module: &Module) -> impl Iterator<Item = (&Import, ModuleId)> {
    let running = module.imports().filter(|(import, _)| {
        module.survives_compilation(import) && crate::files::is_dependency(import) && import.kind != ImportKind::Resolve
    });
    running.flat_map(|(import, link)| link.targets.iter().map(move |&target| (import, target)))
}

fn loaded_by(session: &Session, mut loaded: FxHashSet<ModuleId>) -> FxHashSet<ModuleId> {
    let mut pending = Vec::from_iter(loaded.iter().copied());
    while let Some(module) = pending.pop() {
        let targets = running_imports(&session.modules[module]).map(|(_, target)| target);
        pending.extend(targets.filter(|&target| loaded.insert(target)));
    }
    loaded
}

/// Follows re-exports down to the declarations.
pub(super) fn exports_read_by(session: &Session, readers: &FxHashSet<ModuleId>) -> FxHashSet<ExportRef> {
    let mut pending: Vec<(ModuleId, Vec<&Name>)> = Vec::new();
    for (import, target) in readers.iter().flat_map(|reader| running_imports(&session.modules[*reader])) {
        let uses = import.uses.iter().filter(|used| !used.path.is_empty() || used.reach == Reach::Whole);
        pending.extend(uses.map(|used| (target, used.path.iter().collect())));
    }
    let (mut read, mut seen) = (FxHashSet::default(), FxHashSet::default());
    while let Some((module, path)) = pending.pop() {
        if !seen.insert((module, path.clone())) {
            continue;
        }
        let (exports, rest) = match path.split_first() {
            Some((name, rest)) => (session.find_export(module, name).to_vec(), rest),
            None => (session.visible_exports(module).collect(), &[][..]),
        };
        if session.modules[module].facts.module.is_commonjs && path.first().is_some_and(|name| *name == "default") {
            pending.push((module, rest.to_vec()));
        }
        for export in exports {
            read.insert(export);
            let (import, name) = match &session.export(export).source {
                ExportSource::Local(_) => continue,
                ExportSource::Named(import, name) => (import, Some(name)),
                ExportSource::Namespace(import) => (import, None),
            };
            let path: Vec<&Name> = name.into_iter().chain(rest.iter().copied()).collect();
            let targets = &session.modules[export.module].links[*import].targets;
            pending.extend(targets.iter().map(|&target| (target, path.clone())));
        }
    }
    read
}
