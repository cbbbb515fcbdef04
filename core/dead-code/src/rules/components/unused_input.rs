//! Inputs that an Angular component or directive never reads.

use super::angular::ignored_bindings;
use super::member_finding;
use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    id: "unused-component-input",
    key: "unused-component-inputs",
    flag: "unused-component-inputs",
    title: "Unused component inputs",
    why: "Neither the class, its template nor its host bindings read this input.",
    default: Severity::Warn,
};

member_finding!(UnusedInput, input_name, None);

pub(crate) fn check(context: &Context) -> Vec<Draft<UnusedInput>> {
    ignored_bindings(context, |component| &component.props).into_iter().map(UnusedInput::draft).collect()
}
