//! Outputs that an Angular component or directive never emits.

use super::angular::ignored_bindings;
use super::member_finding;
use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    id: "unused-component-output",
    key: "unused-component-outputs",
    flag: "unused-component-outputs",
    title: "Unused component outputs",
    why: "Neither the class, its template nor its host bindings emit this output.",
    default: Severity::Warn,
};

member_finding!(UnusedOutput, output_name, None);

pub(crate) fn check(context: &Context) -> Vec<Draft<UnusedOutput>> {
    ignored_bindings(context, |component| &component.events).into_iter().map(UnusedOutput::draft).collect()
}
