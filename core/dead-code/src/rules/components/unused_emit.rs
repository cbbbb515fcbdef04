//! Events that a Vue component declares and never emits.

use fallow_syntax::component::Framework;

use super::{ignored_members, member_finding};
use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    id: "unused-component-emit",
    key: "unused-component-emits",
    flag: "unused-component-emits",
    title: "Unused component emits",
    why: "The component declares this event and never emits it.",
    default: Severity::Warn,
};

member_finding!(
    UnusedEmit,
    emit_name,
    Some(Action::manual("emit-component-event", "Emit the event, or remove it and its listeners"))
);

pub(crate) fn check(context: &Context) -> Vec<Draft<UnusedEmit>> {
    let ignored = ignored_members(context, &[Framework::Vue], |component| &component.events);
    ignored.into_iter().map(UnusedEmit::draft).collect()
}
