//! One name exported by several files that meet in the same place.

use std::collections::BTreeMap;

use fallow_graph::{ExportRef, Liveness, Module, ModuleId, Session};
use fallow_syntax::{ExportSource, ImportKind};

use super::prelude::*;

pub(crate) const RULE: Rule = Rule {
    id: "duplicate-export",
    key: "duplicate-exports",
    flag: "duplicate-exports",
    title: "Duplicate exports",
    why: "Different declarations go by this name in one barrel or importer. A barrel forwards neither of two that clash.",
    default: Severity::Error,
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DuplicateExport {
    pub export_name: String,
    pub locations: Vec<Location>,
}

pub(crate) fn check(context: &Context) -> Vec<Draft<DuplicateExport>> {
    let session = context.session;
    // For each set of namesakes, whether a barrel's stars make them clash.
    let mut sets: BTreeMap<Vec<ExportRef>, bool> = BTreeMap::new();
    for (id, module) in context.reportable().filter(|(id, _)| context.usage.modules[*id] == Liveness::Used) {
        for (kind, clashes) in [(ImportKind::Star, true), (ImportKind::Static, false)] {
            for set in namesakes(session, id, module, &kind) {
                *sets.entry(set).or_default() |= clashes;
            }
        }
    }
    let draft = |(set, clashes): (Vec<ExportRef>, bool)| {
        let locations =
            set.iter().map(|&export| locate(&session.modules[export.module], session.export(export).offset)).collect();
        let subject = DuplicateExport { export_name: session.export(set[0]).name.to_string(), locations };
        Draft::new(subject, (!clashes).then_some("a file imports both under other names, which works and may be meant"))
    };
    sets.into_iter().map(draft).collect()
}

/// The sets of distinct declarations that reach `module` under one name through its imports of `kind`.
fn namesakes(session: &Session, id: ModuleId, module: &Module, kind: &ImportKind) -> Vec<Vec<ExportRef>> {
    // The other targets of one import are its variants for other platforms, or its declarations.
    let sources: Vec<_> = module
        .imports()
        .filter(|(import, _)| import.kind == *kind)
        .filter_map(|(import, link)| Some((import, *link.targets.first()?)))
        .collect();
    // In CommonJS the later of two spreads wins, as its author means it to.
    if sources.len() < 2 || module.facts.module.is_commonjs {
        return Vec::new();
    }
    let mut offered: Vec<(&str, usize, ExportRef)> = Vec::new();
    for (at, (import, target)) in sources.into_iter().enumerate() {
        let exports: Vec<ExportRef> = match kind {
            ImportKind::Star => session.visible_exports(target).collect(),
            _ => import
                .uses
                .iter()
                .filter(|_| !import.binds_namespace)
                .filter_map(|used| session.find_export(target, used.path.first()?).first().copied())
                .collect(),
        };
        offered.extend(exports.into_iter().map(|export| (session.export(export).name.as_str(), at, export)));
    }
    offered.sort_unstable();
    offered.dedup_by_key(|(name, at, _)| (*name, *at));
    let is_settled = |name: &str| {
        name == "default"
            || (*kind == ImportKind::Star && session.find_export(id, name).iter().any(|own| own.module == id))
    };
    let mut sets = Vec::new();
    for group in offered.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1 && !is_settled(group[0].0)) {
        let declared = group.iter().filter_map(|(.., export)| session.forwarding_chain(*export).last());
        let is_own = |export: &ExportRef| {
            let (module, export) = (&session.modules[export.module], session.export(*export));
            module.is_own
                && matches!(export.source, ExportSource::Local(_))
                && !session.project.config.ignores_export(&module.path, &export.name)
        };
        let mut set: Vec<ExportRef> = declared.filter(is_own).collect();
        set.sort_unstable();
        set.dedup();
        if set.len() > 1 && set.iter().all(|export| session.export(*export).name == group[0].0) {
            sets.push(set);
        }
    }
    sets
}

impl Subject for DuplicateExport {
    fn places(&self) -> Vec<Place> {
        self.locations.iter().map(Location::place).collect()
    }

    fn name(&self) -> String {
        self.export_name.clone()
    }

    fn identity(&self) -> String {
        format!(
            "{}:{}",
            self.export_name,
            self.locations.iter().map(|location| location.path.as_str()).collect::<Vec<_>>().join("|")
        )
    }

    fn survives_without(&mut self, hidden: &[&Place]) -> bool {
        self.locations.retain(|export| !hidden.contains(&&export.place()));
        self.locations.len() > 1
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        vec![
            Action::manual("remove-duplicate", "Keep one declaration, or rename the others"),
            Action::ignore_exports(self.locations.iter().map(|location| &location.path), &self.export_name),
            Action::suppress_line(rule.id),
        ]
    }
}
