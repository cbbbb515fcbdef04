//! Exports marked `@deprecated` that used code still imports.

use std::collections::BTreeMap;

use fallow_graph::{ExportRef, Liveness};
use fallow_syntax::ImportKind;

use super::prelude::*;

pub(crate) const RULE: Rule = Rule {
    id: "deprecated-export-in-use",
    key: "deprecated-exports-in-use",
    flag: "deprecated-exports-in-use",
    title: "Deprecated exports in use",
    why: "The export is marked @deprecated, and cannot go while these files import it.",
    default: Severity::Off,
};

const MAX_LISTED_CONSUMERS: usize = 20;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DeprecatedExport {
    #[serde(flatten)]
    pub location: Location,
    pub export_name: String,
    pub is_type_only: bool,
    pub span_start: u32,
    pub deprecated_reason: String,
    pub consumer_count: usize,
    /// The first 20.
    pub consumers: Vec<Consumer>,
    /// A published package exposes it, so it may have more users elsewhere.
    pub public_api: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
pub struct Consumer {
    #[serde(flatten)]
    pub location: Location,
    pub kind: &'static str,
}

pub(crate) fn check(context: &Context) -> Vec<Draft<DeprecatedExport>> {
    let session = context.session;
    let deprecation = |export: ExportRef| session.export(export).doc.as_ref()?.deprecation.as_ref();
    let mut consumers: BTreeMap<ExportRef, Vec<Consumer>> = BTreeMap::new();
    for (_, module) in context.reportable().filter(|(id, _)| context.usage.modules[*id] == Liveness::Used) {
        for (import, link) in module.imports() {
            let kind = match import.kind {
                ImportKind::Require => "require",
                ImportKind::Static if import.binds_namespace => "namespace-import",
                ImportKind::Static => "named-import",
                _ => "dynamic-import",
            };
            let names = import.uses.iter().filter_map(|used| used.path.first());
            let imported =
                names.flat_map(|name| link.targets.iter().flat_map(|target| session.find_export(*target, name)));
            for export in imported
                .filter_map(|export| session.forwarding_chain(*export).find(|export| deprecation(*export).is_some()))
            {
                consumers.entry(export).or_default().push(Consumer { location: locate(module, import.offset), kind });
            }
        }
    }
    let draft = |(export, mut consumers): (ExportRef, Vec<Consumer>)| {
        let facts = session.export(export);
        consumers.dedup();
        Draft::sure(DeprecatedExport {
            location: locate(&session.modules[export.module], facts.offset),
            export_name: facts.name.to_string(),
            is_type_only: facts.is_type,
            span_start: facts.offset,
            deprecated_reason: deprecation(export).cloned().unwrap_or_default(),
            consumer_count: consumers.len(),
            consumers: consumers.into_iter().take(MAX_LISTED_CONSUMERS).collect(),
            public_api: context.public_api().export(export) == Liveness::Used,
        })
    };
    consumers.into_iter().filter(|(export, _)| session.modules[export.module].is_own).map(draft).collect()
}

impl Subject for DeprecatedExport {
    fn places(&self) -> Vec<Place> {
        vec![self.location.place()]
    }

    fn name(&self) -> String {
        self.export_name.clone()
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        vec![
            Action::manual("migrate-deprecated-export", "Move its consumers to the replacement, then remove it"),
            Action::suppress_line(rule.id),
        ]
    }
}
