//! Files that import each other in a loop while they load.

use fallow_graph::{ExportRef, Module, ModuleId, Session};
use fallow_syntax::{ExportSource, Import, ImportId, ImportKind, Timing};
use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::cycles;

pub(crate) const RULE: Rule = Rule {
    id: "circular-dependency",
    key: "circular-dependencies",
    flag: "circular-deps",
    title: "Import cycles",
    why: "One of these files runs before the others have finished loading, and may see their exports unset.",
    default: Severity::Error,
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CircularDependency {
    /// Each imports the next, and the last imports the first.
    #[tsify(type = "string[]")]
    pub files: Vec<SlashPath>,
    pub length: usize,
    pub line: u32,
    pub col: u32,
    /// The import in each of `files`.
    pub edges: Vec<Location>,
    pub is_cross_package: bool,
    /// How many files can all reach each other through this loop and those that touch it.
    pub tangle_files: usize,
    /// How many more independent loops those files have than are listed.
    pub tangle_cycles_omitted: usize,
}

pub(crate) fn check(context: &Context) -> Vec<Draft<CircularDependency>> {
    let session = context.session;
    let reportable: FxHashSet<ModuleId> = context.reportable().map(|(id, _)| id).collect();
    let edges = eager_imports(session).filter(|(from, ..)| reportable.contains(from));
    let edges = edges.map(|(from, to, offset)| (from.index(), to.index(), offset)).collect();
    let draft = |cycle: cycles::Cycle<u32>| {
        let modules: Vec<&Module> =
            cycle.steps.iter().map(|(node, _)| &session.modules[ModuleId::new(*node)]).collect();
        let edges: Vec<Location> =
            modules.iter().zip(&cycle.steps).map(|(module, (_, offset))| locate(module, *offset)).collect();
        Draft::sure(CircularDependency {
            files: modules.iter().map(|module| module.path.clone()).collect(),
            length: modules.len(),
            line: edges[0].line,
            col: edges[0].col,
            edges,
            is_cross_package: modules.iter().any(|module| module.package != modules[0].package),
            tangle_files: cycle.tangle_size,
            tangle_cycles_omitted: cycle.omitted,
        })
    };
    let is_allowed = |nodes: &[usize]| {
        let files: Vec<_> = nodes.iter().map(|node| &session.modules[ModuleId::new(*node)].path).collect();
        session.project.config.circular_dependencies.allows(&files)
    };
    cycles::find_except(session.modules.len(), edges, is_allowed).into_iter().map(draft).collect()
}

/// The imports that can be part of a cycle: importer, imported, and where the import is written.
pub fn eager_imports(session: &Session) -> impl Iterator<Item = (ModuleId, ModuleId, u32)> {
    session.sources().filter(|(_, module)| !module.language.is_stylesheet()).flat_map(move |(id, module)| {
        let imports = module.facts.module.imports.iter_enumerated();
        let eager = imports.filter(move |(import, facts)| loads_at_once(session, id, module, *import, facts));
        eager
            .flat_map(move |(import, facts)| module.links[import].targets.iter().map(move |&to| (id, to, facts.offset)))
    })
}

fn loads_at_once(session: &Session, id: ModuleId, module: &Module, import: ImportId, facts: &Import) -> bool {
    let is_static = matches!(facts.kind, ImportKind::Static | ImportKind::Star | ImportKind::Require);
    // TypeScript drops a re-export of nothing but types, with or without the keyword.
    let forwards_only_types = || {
        let exports = module.facts.module.exports.iter_enumerated();
        let mut forwarded = exports
            .filter(|(_, export)| matches!(export.source, ExportSource::Named(from, _) if from == import))
            .peekable();
        forwarded.peek().is_some() && forwarded.all(|(export, _)| session.is_type(ExportRef { module: id, export }))
    };
    // `./a.svg?url` and `./a.ts?worker` do not run the file.
    let is_asset = facts.specifier.contains('?');
    let counts_lazy = !session.project.config.circular_dependencies.ignore_lazy_imports;
    ((is_static && facts.timing != Timing::Lazy) || (counts_lazy && (is_static || facts.kind == ImportKind::Dynamic)))
        && !is_asset
        && module.survives_compilation(facts)
        && !(facts.uses.is_empty() && module.language.is_typescript() && forwards_only_types())
}

impl Subject for CircularDependency {
    fn places(&self) -> Vec<Place> {
        self.edges.iter().map(Location::place).collect()
    }

    fn name(&self) -> String {
        cycles::arrows(cycles::short_names(&self.files))
    }

    fn identity(&self) -> String {
        self.files.iter().map(SlashPath::as_str).collect::<Vec<_>>().join("|")
    }

    fn baseline_keys(&self, rule: &Rule) -> Vec<String> {
        crate::baseline::loop_keys(&format!("{}:{}", rule.id, self.identity()))
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        vec![
            Action::manual("refactor-cycle", "Move what these files share into one that imports none of them"),
            Action::suppress_line(rule.id),
        ]
    }
}
