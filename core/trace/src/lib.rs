//! Evidence: who uses a file, an export or a package, and how.
//!
//! Verdicts come from the dead-code rules, so a trace cannot contradict a finding. What only a trace needs, such as the
//! line of each use, comes from parsing the few files concerned a second time.

mod dependency;
mod dependency_usage;
mod export;
mod file;
mod impact;
mod import_path;
mod imports;
mod member;
mod references;
mod stack;
mod standing;
mod target;

use fallow_dead_code::Verdicts;
use fallow_findings::Comments;
use fallow_graph::{AutoImported, Liveness, ModuleId, Root, Session};
use fallow_syntax::{FileFacts, Wanted};

pub use dependency::{DependencyDeclaration, DependencyImport, DependencyTrace, IndirectUse, trace_dependency};
pub use dependency_usage::*;
pub use export::{ExportTrace, SymbolTrace, trace_export};
pub use file::{ExportUser, FileExport, FileImporter, FileReExport, FileTrace, trace_file};
pub use impact::{ContractConsumer, ImpactClosureTrace, impact_closure};
pub use import_path::{ImportHop, ImportPathTrace, trace_import_path};
pub use member::{MemberReference, MemberTrace};
pub use references::{ExportReference, ReExportChain};
pub use stack::{ErrorTrace, FrameCounts, FrameDefinition, FrameOrigin, FrameResolution, StackFrame, trace_error};
pub use standing::{EntryReason, Reachability, Standing, UseStatus};
pub use target::find_module;

use imports::Importers;

/// What traces of one session share. The session has to be loaded with `Wanted::modules`.
pub struct Tracer<'s> {
    session: &'s Session,
    verdicts: Verdicts<'s>,
    comments: Comments,
    importers: Importers,
    roots: Vec<Root<'s>>,
    auto_imported: Vec<AutoImported>,
}

impl<'s> Tracer<'s> {
    pub fn new(session: &'s Session) -> Self {
        Self {
            session,
            verdicts: Verdicts::new(session),
            comments: Comments::of(session),
            importers: Importers::new(session),
            roots: session.roots(false),
            auto_imported: session.auto_imported(),
        }
    }

    pub fn liveness(&self, module: ModuleId) -> Liveness {
        self.verdicts.usage().modules[module]
    }

    fn is_reachable(&self, module: ModuleId) -> bool {
        self.liveness(module) == Liveness::Used
    }
}

const SITES: Wanted = Wanted { modules: true, sites: true, ..Wanted::NOTHING };

/// Parses a file again, for facts that the session did not keep.
fn reread(session: &Session, module: ModuleId, wanted: Wanted) -> FileFacts {
    let module = &session.modules[module];
    let text = session.project.read_text(&module.path);
    text.map(|text| FileFacts::extract(&text, module.language, wanted)).unwrap_or_default()
}

fn is_false(value: &bool) -> bool {
    !value
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    std::collections::BTreeSet::from_iter(items).into_iter().collect()
}
