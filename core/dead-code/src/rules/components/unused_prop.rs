//! Props that a Vue, Svelte, Astro or React component declares and never reads.

use fallow_syntax::component::Framework::{Astro, React, Svelte, Vue};

use super::{ignored_members, member_finding};
use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    id: "unused-component-prop",
    key: "unused-component-props",
    flag: "unused-component-props",
    title: "Unused component props",
    why: "The component declares this prop, and neither its code nor its template reads it.",
    default: Severity::Warn,
};

member_finding!(
    UnusedProp,
    prop_name,
    Some(Action::manual("use-component-prop", "Read the prop, or remove it here and wherever it is passed"))
);

pub(crate) fn check(context: &Context) -> Vec<Draft<UnusedProp>> {
    let ignored = ignored_members(context, &[Astro, React, Svelte, Vue], |component| &component.props);
    let is_exempt = context.session.project.config.unused_component_props.matcher();
    ignored
        .into_iter()
        .filter(|(_, prop)| !is_exempt(prop.local.as_ref().unwrap_or(&prop.name)))
        .map(UnusedProp::draft)
        .collect()
}
