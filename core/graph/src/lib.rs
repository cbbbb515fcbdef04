//! The module graph, and the [`Session`] that walks and parses a project once for every analysis.

mod auto_imports;
mod cache;
mod doubts;
mod exports;
pub mod fit;
mod floor;
pub mod linked;
mod load;
mod module;
mod roots;
mod store;
pub mod symbols;
mod usage;

use std::sync::OnceLock;

use fallow_host::SlashPath;
use fallow_project::{Diagnostic, Folder, Origin, Package, Project, Setup};
use fallow_syntax::{Name, Wanted};
use oxc_index::IndexVec;
use rustc_hash::FxHashMap;

pub use auto_imports::AutoImported;
pub use exports::{ExportIndex, ExportRef};
pub use floor::floor;
pub use module::{Link, Module, ModuleId};
pub use roots::{Root, RootCause};
pub use store::{FactStore, Keeping};
pub use usage::{Liveness, Usage};

pub struct Session {
    pub project: Project,
    /// The project's own source files by path, then any others that those lead to.
    pub modules: IndexVec<ModuleId, Module>,
    /// Empty unless modules were wanted.
    pub setup: Setup,
    /// Each stage with its milliseconds.
    pub timings: Vec<(&'static str, f64)>,
    by_path: FxHashMap<SlashPath, ModuleId>,
    exports: OnceLock<ExportIndex>,
    declared_modules: OnceLock<Vec<Name>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EntryPoint {
    pub path: SlashPath,
    pub source: String,
    pub script: Option<String>,
}

/// A project with its tool configs read. That is slow on one core, and can go on while others parse.
pub struct Prepared {
    project: Project,
    setup: Setup,
}

impl Prepared {
    pub fn new(project: Project) -> Self {
        Self { setup: Setup::load(&project), project }
    }
}

impl Session {
    pub fn load(project: Project, wanted: Wanted) -> Self {
        Self::load_with(project, wanted, Keeping::Nowhere)
    }

    /// Parses only the files whose facts are not kept.
    pub fn load_with(project: Project, wanted: Wanted, keeping: Keeping) -> Self {
        Self::load_by(store::Parser::new(keeping, &project, wanted), project, None, wanted)
    }

    /// Another state of this project, loaded with the same `wanted`. Only what `is_changed` or is new here is read.
    pub fn load_sibling(
        &self,
        Prepared { project, setup }: Prepared,
        wanted: Wanted,
        is_changed: &(dyn Fn(&str) -> bool + Sync),
    ) -> Self {
        let unchanged = |path: &SlashPath, is_own: bool| {
            let module = &self.modules[self.module_at(path).filter(|_| !is_changed(path))?];
            (module.is_own == is_own && module.unreadable.is_none()).then(|| module.facts.clone())
        };
        let parser = store::Parser::new(Keeping::Nowhere, &project, wanted).reusing(&unchanged);
        Self::load_by(parser, project, Some(setup), wanted)
    }

    fn load_by(parser: store::Parser, project: Project, setup: Option<Setup>, wanted: Wanted) -> Self {
        let timings = vec![("discover", project.elapsed_ms)];
        let (modules, by_path, exports, declared_modules) = Default::default();
        let mut session =
            Self { project, modules, setup: Setup::default(), timings, by_path, exports, declared_modules };
        session.timed("parse", |session| session.parse_sources(&parser, setup, wanted));
        if wanted.modules {
            session.timed("resolve", |session| session.link_modules(&parser));
        }
        parser.finish(&session.project, |path| session.by_path.contains_key(path));
        session
    }

    fn timed(&mut self, stage: &'static str, work: impl FnOnce(&mut Self)) {
        let started = self.project.host.clock_ms();
        work(self);
        self.timings.push((stage, self.project.host.clock_ms() - started));
    }

    /// The files that reports are about, sorted by path.
    pub fn sources(&self) -> impl Iterator<Item = (ModuleId, &Module)> {
        self.modules.iter_enumerated().take_while(|(_, module)| module.is_own)
    }

    pub fn sources_below(&self, dir: &str) -> &[Module] {
        let own = &self.modules.raw[..self.modules.raw.partition_point(|module| module.is_own)];
        let prefix = if dir.is_empty() { String::new() } else { format!("{dir}/") };
        let from = &own[own.partition_point(|module| module.path.as_str() < prefix.as_str())..];
        &from[..from.partition_point(|module| module.path.starts_with(&prefix))]
    }

    /// Names and patterns that `declare module` or an import map provides. Augmenting a package does not provide it.
    pub fn declared_modules(&self) -> impl Iterator<Item = &str> {
        let declared = self.declared_modules.get_or_init(|| {
            let declaring = self.modules.iter().filter(|module| module.folder != Some(Folder::Fixtures));
            declaring
                .flat_map(|module| &module.facts.module.declared_modules)
                .filter(|name| *name != "*")
                .cloned()
                .collect()
        });
        declared.iter().map(Name::as_str)
    }

    /// A manifest, config or folder of `package` that could not be understood.
    pub fn setup_gap(&self, package: &Package) -> Option<&Diagnostic> {
        let mut gaps =
            self.project.diagnostics.iter().chain(&self.setup.diagnostics).filter(|gap| gap.degrades_analysis);
        gaps.find(|gap| self.project.packages.owner(&SlashPath::new(&gap.path)).id == package.id)
    }

    pub fn module_at(&self, path: &str) -> Option<ModuleId> {
        self.by_path.get(path).copied()
    }

    pub fn exports(&self) -> &ExportIndex {
        self.exports.get_or_init(|| ExportIndex::new(&self.modules))
    }

    /// Gaps first, each group by path.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let of_files = self.modules.iter().filter_map(|module| module.diagnostic(&self.project));
        let mut all: Vec<Diagnostic> =
            self.project.diagnostics.iter().chain(&self.setup.diagnostics).cloned().chain(of_files).collect();
        all.sort_by(|a, b| b.degrades_analysis.cmp(&a.degrades_analysis).then_with(|| a.cmp(b)));
        all.dedup_by(|a, b| a.path == b.path && a.kind == b.kind && a.message == b.message);
        all
    }

    /// Each entry file once, under its strongest reason.
    pub fn entry_points(&self) -> Vec<EntryPoint> {
        let mut entries: Vec<_> = self.entries().map(|(_, entry)| entry).collect();
        entries.dedup_by_key(|entry| &entry.path);
        let describe = |entry: &fallow_project::Entry| EntryPoint {
            path: entry.path.clone(),
            source: entry.origin.label(),
            script: if let Origin::Script(name) = &entry.origin { Some(name.to_string()) } else { None },
        };
        entries.into_iter().map(describe).collect()
    }

    pub fn plugins(&self) -> Vec<&str> {
        self.setup.plugins.iter().map(|name| name.as_str()).collect()
    }
}
