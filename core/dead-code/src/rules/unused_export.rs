//! Exported values and types that no used file imports.

use fallow_graph::{ExportRef, Liveness, Module, ModuleId};
use fallow_syntax::{Export, ExportSource};
use rustc_hash::FxHashSet;

use super::prelude::*;

pub(crate) const RULE: Rule = Rule {
    id: "unused-export",
    key: "unused-exports",
    flag: "unused-exports",
    title: "Unused exports",
    why: "No used file imports this export.",
    default: Severity::Error,
};

pub(crate) const TYPE_RULE: Rule = Rule {
    id: "unused-type",
    key: "unused-types",
    flag: "unused-types",
    title: "Unused types",
    why: "No used file imports this type, and no used export has it in its signature.",
    default: Severity::Error,
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UnusedExport {
    #[serde(flatten)]
    pub location: Location,
    pub export_name: String,
    pub is_type_only: bool,
    pub span_start: u32,
    pub is_re_export: bool,
    /// The file itself uses the declaration, so only the `export` can go.
    pub used_in_file: bool,
    /// In a type-aware run: whether the checker saw every file that could use it, and no use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checker_confirmed: Option<bool>,
    #[serde(skip)]
    imported_by_dead_code: bool,
}

pub(crate) fn check_values(context: &Context) -> Vec<Draft<UnusedExport>> {
    check(context, false)
}

pub(crate) fn check_types(context: &Context) -> Vec<Draft<UnusedExport>> {
    check(context, true)
}

fn check(context: &Context, types: bool) -> Vec<Draft<UnusedExport>> {
    let mut drafts = Vec::new();
    for (id, module) in context.reportable() {
        let mut in_signatures = None;
        for (export, facts) in module.facts.module.exports.iter_enumerated() {
            let export = ExportRef { module: id, export };
            let liveness = context.usage.export(export);
            if liveness == Liveness::Used || context.session.is_type(export) != types || is_kept(context, module, facts)
            {
                continue;
            }
            if facts.used_locally && context.session.project.config.ignore_exports_used_in_file.covers(types) {
                continue;
            }
            let in_signatures = in_signatures.get_or_insert_with(|| types_in_used_signatures(context, id, module));
            if facts.name != "default" && facts.local_name().is_some_and(|name| in_signatures.contains(name)) {
                continue;
            }
            let subject = UnusedExport {
                location: locate(module, facts.offset),
                export_name: facts.name.to_string(),
                is_type_only: types,
                span_start: facts.offset,
                is_re_export: !matches!(facts.source, ExportSource::Local(_)),
                used_in_file: facts.used_locally,
                checker_confirmed: None,
                imported_by_dead_code: liveness == Liveness::UsedByDeadCode,
            };
            drafts.push(Draft::new(subject, context.usage.doubt(liveness)));
        }
    }
    drafts
}

fn is_kept(context: &Context, module: &Module, export: &Export) -> bool {
    let config = &context.session.project.config;
    export.pinned
        || export.doc.as_ref().is_some_and(|doc| config.keep_export_tags.keeps(doc))
        || config.ignores_export(&module.path, &export.name)
}

/// The local names of the types that users of the module's used exports get to see.
pub(crate) fn types_in_used_signatures<'m>(context: &Context, id: ModuleId, module: &'m Module) -> FxHashSet<&'m str> {
    let facts = &module.facts.module;
    let is_used = |export| context.usage.export(ExportRef { module: id, export }) == Liveness::Used;
    let used =
        facts.exports.iter_enumerated().filter(|(export, facts)| is_used(*export) || is_kept(context, module, facts));
    facts.types_in_signatures(used.map(|(_, export)| export.local_name().unwrap_or(&export.name)))
}

impl Subject for UnusedExport {
    fn places(&self) -> Vec<Place> {
        vec![self.location.place()]
    }

    fn name(&self) -> String {
        self.export_name.clone()
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        let description = match (self.is_re_export, self.used_in_file) {
            (true, _) => "Remove the re-export",
            (_, true) => "Remove the export and keep the declaration, which this file uses",
            _ => "Delete the declaration",
        };
        let remove = if self.imported_by_dead_code {
            Action::manual("remove-export", description)
                .with_note(Some("An unused file or re-export names it; remove that first."))
        } else {
            Action::mechanical("remove-export", description)
        };
        vec![remove, Action::suppress_line(rule.id)]
    }
}
