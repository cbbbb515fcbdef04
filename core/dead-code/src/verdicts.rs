//! What the rules make of one file, export, member or dependency, for those who have to explain it.

use std::sync::OnceLock;

use fallow_findings::Draft;
use fallow_graph::symbols::{DeclRef, SymbolGraph};
use fallow_graph::{ExportRef, Liveness, ModuleId, Session, Usage};
use fallow_project::Folder;

use crate::context::{Context, locate};
use crate::dependency_use::{DependencyEvidence, evidence_for};
use crate::member_use;
use crate::rules::components::unused_store_member;
use crate::rules::unused_export::{self, UnusedExport};

/// Before severities, suppressions and baselines, which hide a finding and leave the fact.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    Used,
    /// No use is known, and it is not a finding either, for this reason.
    Kept(String),
    /// A finding of low confidence, with the doubt.
    Unknown(String),
    Unused,
}

impl Verdict {
    pub(crate) fn of_finding(doubt: Option<impl Into<String>>) -> Self {
        doubt.map_or(Self::Unused, |doubt| Self::Unknown(doubt.into()))
    }

    pub(crate) fn kept(reason: &str) -> Self {
        Self::Kept(reason.to_owned())
    }
}

pub struct Verdicts<'s> {
    context: Context<'s>,
    unused_exports: OnceLock<Vec<Draft<UnusedExport>>>,
}

impl<'s> Verdicts<'s> {
    pub fn new(session: &'s Session) -> Self {
        let context = Context::new(session, false);
        Self { context, unused_exports: OnceLock::new() }
    }

    pub fn usage(&self) -> &Usage {
        &self.context.usage
    }

    pub fn file(&self, module: ModuleId) -> Verdict {
        match self.usage().modules[module] {
            Liveness::Used => Verdict::Used,
            liveness => Verdict::of_finding(self.usage().doubt(liveness)),
        }
    }

    pub fn export(&self, export: ExportRef) -> Verdict {
        let (context, liveness) = (&self.context, self.usage().export(export));
        let (module, facts) = (&context.session.modules[export.module], context.session.export(export));
        if liveness == Liveness::Used {
            return Verdict::Used;
        }
        let drafts = self.unused_exports.get_or_init(|| {
            unused_export::check_values(context).into_iter().chain(unused_export::check_types(context)).collect()
        });
        let is_about_it = |draft: &&Draft<UnusedExport>| {
            draft.subject.export_name == facts.name && draft.subject.location.path == module.path
        };
        if let Some(draft) = drafts.iter().find(is_about_it) {
            return Verdict::of_finding(draft.doubt.as_ref());
        }
        let in_signatures = unused_export::types_in_used_signatures(context, export.module, module);
        match self.file(export.module) {
            Verdict::Used => {}
            of_file => return of_file,
        }
        let config = &context.session.project.config;
        if let Some(doc) = facts.doc.as_ref().filter(|doc| config.keep_export_tags.keeps(doc)) {
            let tag = doc.keeping_tag().map_or("a tag of keepExportTags".to_owned(), |tag| format!("@{tag}"));
            Verdict::Kept(format!("its JSDoc has {tag}"))
        } else if config.ignores_export(&module.path, &facts.name) {
            Verdict::kept("ignoreExports lists it")
        } else if facts.local_name().is_some_and(|name| in_signatures.contains(name)) {
            Verdict::kept("a used export has it in its signature")
        } else if !module.is_own || module.folder == Some(Folder::Fixtures) {
            Verdict::kept("generated files and fixtures are not reported on")
        } else {
            Verdict::kept("ignoreExportsUsedInFile is on")
        }
    }

    /// For a member of an exported class or enum. Also gives the members that it stands or falls with, itself included.
    pub fn member(&self, graph: &SymbolGraph, member: DeclRef) -> (Verdict, Vec<DeclRef>) {
        member_use::examine(&self.context, graph, member)
    }

    pub fn is_unused_store_member(&self, module: ModuleId, offset: u32) -> bool {
        let location = locate(&self.context.session.modules[module], offset);
        unused_store_member::check(&self.context).iter().any(|draft| draft.subject.location == location)
    }

    pub fn dependency(&self, name: &str) -> DependencyEvidence<'s> {
        evidence_for(&self.context, name)
    }
}
