//! Components that are imported, re-exported or registered, and never rendered or passed on.

use fallow_graph::{ExportRef, Liveness, ModuleId};
use fallow_syntax::ExportSource;
use fallow_syntax::component::{Component, Framework, Role, TemplateSource};
use rustc_hash::{FxHashMap, FxHashSet};

use super::angular::names_in_templates;
use super::{Candidate, Mentions, components};
use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    id: "unrendered-component",
    key: "unrendered-components",
    flag: "unrendered-components",
    title: "Unrendered components",
    why: "An import or a registration keeps this component in the build, and nothing renders it.",
    default: Severity::Warn,
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UnrenderedComponent {
    #[serde(flatten)]
    pub location: Location,
    pub component_name: String,
    pub framework: &'static str,
    /// A file that imports or re-exports it.
    #[tsify(type = "string")]
    pub reachable_via: SlashPath,
}

pub(crate) fn check(context: &Context) -> Vec<Draft<UnrenderedComponent>> {
    let mut found = components(context, is_rendered_by_tag);
    let mentions = Mentions::of(context, found.iter().map(Candidate::declaration));
    found.retain(|found| mentions.roles(found.declaration()).all(|role| *role == Role::Listed));
    if found.iter().any(|found| found.component.angular.is_some()) {
        let named =
            names_in_templates(context.session, |template| [&template.elements[..], &template.attributes].concat());
        found.retain(|found| {
            found.component.angular.as_ref().is_none_or(|view| {
                named.as_ref().is_some_and(|named| !view.selector.iter().any(|name| named.contains(name)))
            })
        });
    }
    let importers = if found.is_empty() { FxHashMap::default() } else { importers(context) };
    let report = |found: Candidate| {
        let lister = mentions.all(found.declaration()).iter().find_map(|(user, _)| *user);
        let via = lister.or(*importers.get(&found.id).unwrap_or(&None))?;
        Some(Draft::sure(UnrenderedComponent {
            location: locate(found.module, found.component.offset),
            component_name: found.name(),
            framework: found.component.framework.name(),
            reachable_via: context.session.modules[via].path.clone(),
        }))
    };
    let is_only_loaded =
        |found: &Candidate| found.module.language.is_script() || importers.get(&found.id) != Some(&None);
    found.into_iter().filter(is_only_loaded).filter(|found| !exports_more(context, found)).filter_map(report).collect()
}

/// A function component that nothing renders is an unused export or variable like any other.
fn is_rendered_by_tag(component: &Component) -> bool {
    match &component.angular {
        Some(view) => !view.selector.is_empty() && !matches!(view.template, TemplateSource::Absent),
        None => component.framework != Framework::React && !component.has_unseen_users,
    }
}

/// Whether a component's file is there for another of its exports.
fn exports_more(context: &Context, found: &Candidate) -> bool {
    let mut exports = found.module.facts.module.exports.iter_enumerated().filter(|(_, export)| !export.pinned);
    !found.module.language.is_script()
        && exports.any(|(export, _)| context.usage.export(ExportRef { module: found.id, export }) == Liveness::Used)
}

/// The first used file that imports each module. `None` if some file loads it only for its effects, such as its styles.
fn importers(context: &Context) -> FxHashMap<ModuleId, Option<ModuleId>> {
    let mut importers = FxHashMap::default();
    for (id, module) in
        context.session.modules.iter_enumerated().filter(|(id, _)| context.usage.modules[*id] == Liveness::Used)
    {
        let forwarded: FxHashSet<_> = (module.facts.module.exports.iter())
            .filter_map(|export| match export.source {
                ExportSource::Named(import, _) | ExportSource::Namespace(import) => Some(import),
                ExportSource::Local(_) => None,
            })
            .collect();
        for ((import, facts), link) in module.facts.module.imports.iter_enumerated().zip(&module.links) {
            let is_named = !facts.uses.is_empty() || forwarded.contains(&import);
            for target in &link.targets {
                let importer = importers.entry(*target).or_insert(Some(id));
                *importer = importer.filter(|_| is_named);
            }
        }
    }
    importers
}

impl Subject for UnrenderedComponent {
    fn places(&self) -> Vec<Place> {
        vec![self.location.place()]
    }

    fn name(&self) -> String {
        self.component_name.clone()
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        let remedy = Action::manual("render-component", "Render the component, or delete it and what imports it");
        vec![remedy, Action::suppress_file(rule.id)]
    }
}
