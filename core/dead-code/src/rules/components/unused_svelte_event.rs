//! Events that a Svelte component dispatches to nobody.

use fallow_syntax::component::Framework;
use rustc_hash::FxHashSet;

use super::{Candidate, Mentions, components, member_finding};
use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    id: "unused-svelte-event",
    key: "unused-svelte-events",
    flag: "unused-svelte-events",
    title: "Unused Svelte events",
    why: "The component dispatches this event, and no place that renders it listens or forwards it.",
    default: Severity::Warn,
};

member_finding!(
    UnusedSvelteEvent,
    event_name,
    Some(Action::manual("wire-svelte-event", "Listen to the event, or stop dispatching it"))
);

pub(crate) fn check(context: &Context) -> Vec<Draft<UnusedSvelteEvent>> {
    let found = components(context, |component| {
        component.framework == Framework::Svelte && !component.has_unseen_users && !component.events.is_empty()
    });
    let mentions = Mentions::of(context, found.iter().map(Candidate::declaration));
    let mut drafts = Vec::new();
    for found in found {
        let Some(elements) = mentions.elements(found.declaration()) else { continue };
        let heard: FxHashSet<_> = elements.iter().flat_map(|(_, element)| &element.listeners).collect();
        let unheard = found.component.events.iter().filter(|event| !heard.contains(&event.name));
        drafts.extend(unheard.map(|event| UnusedSvelteEvent::draft((found, event))));
    }
    drafts
}
