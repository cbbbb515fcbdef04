//! Optional props that a component reads and no caller passes.

use fallow_graph::Liveness;
use fallow_syntax::component::{Component, Framework, Member};
use rustc_hash::FxHashSet;

use super::{Candidate, Mentions, components};
use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    id: "absent-component-prop",
    key: "absent-component-props",
    flag: "absent-component-props",
    title: "Absent component props",
    why: "The component reads this optional prop, and no place that renders it passes one.",
    default: Severity::Off,
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct AbsentProp {
    #[serde(flatten)]
    pub location: Location,
    pub component_name: String,
    pub framework: &'static str,
    pub prop_name: String,
    pub has_default: bool,
    pub inspected_call_sites: Vec<Location>,
    pub explanation: String,
}

pub(crate) fn check(context: &Context) -> Vec<Draft<AbsentProp>> {
    let found = components(context, |component| {
        component.framework != Framework::Angular
            && !component.has_unseen_users
            && optional_props(component).next().is_some()
    });
    let mentions = Mentions::of(context, found.iter().map(Candidate::declaration));
    found.iter().flat_map(|found| absent_props(context, found, &mentions)).collect()
}

fn optional_props(component: &Component) -> impl Iterator<Item = &Member> {
    component.props.iter().filter(|prop| prop.is_used && (prop.is_optional || prop.has_default))
}

fn absent_props<'s>(context: &Context<'s>, found: &Candidate<'s>, mentions: &Mentions<'s>) -> Vec<Draft<AbsentProp>> {
    let mut elements = mentions.elements(found.declaration()).unwrap_or_default();
    elements.retain(|(user, _)| context.usage.modules[*user] != Liveness::Unused);
    if elements.is_empty() {
        return Vec::new();
    }
    let passed: FxHashSet<_> = elements.iter().flat_map(|(_, element)| &element.props).collect();
    let mut sites: Vec<_> =
        elements.iter().map(|(user, element)| locate(&context.session.modules[*user], element.offset)).collect();
    sites.sort();
    let absent = optional_props(found.component).filter(|prop| !passed.contains(&prop.name));
    let report = |prop: &Member| {
        let value = if prop.has_default { "has its default" } else { "lacks a value" };
        Draft::sure(AbsentProp {
            location: locate(found.module, prop.offset),
            component_name: found.name(),
            framework: found.component.framework.name(),
            prop_name: prop.name.to_string(),
            has_default: prop.has_default,
            inspected_call_sites: sites.clone(),
            explanation: format!("No inspected caller passes {}, so it always {value}.", prop.name),
        })
    };
    absent.map(report).collect()
}

impl Subject for AbsentProp {
    fn places(&self) -> Vec<Place> {
        vec![self.location.place()]
    }

    fn name(&self) -> String {
        format!("{}.{}", self.component_name, self.prop_name)
    }

    fn baseline_keys(&self, rule: &Rule) -> Vec<String> {
        vec![format!("{}:{}:{}:{}", rule.id, self.location.path, self.component_name, self.prop_name)]
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        let review = Action::manual(
            "review-component-prop",
            "Decide whether a caller should pass the prop, or whether it can go",
        );
        vec![review, Action::suppress_line(rule.id)]
    }
}
