//! What a config does to a variable after declaring it: `config.resolve.alias = ...`, `plugins.push(...)`.
//!
//! Changes add to the value and never replace it, since they often hang on a condition.

use oxc_ast::AstKind;
use oxc_semantic::{NodeId, SymbolId};
use oxc_span::GetSpan;

use super::Value;
use super::evaluate::Evaluator;

impl Evaluator<'_, '_> {
    pub fn with_changes(&mut self, symbol: SymbolId, first: Value) -> Value {
        if self.changing.contains(&symbol) {
            return first;
        }
        // Looking at a reference is much cheaper than evaluating something, but not free.
        let count = self.semantic.scoping().get_resolved_reference_ids(symbol).len();
        self.fuel = self.fuel.saturating_sub(count as u32 / 32);
        self.changing.push(symbol);
        let references = self.semantic.scoping().get_resolved_references(symbol);
        let changed = references.filter_map(|reference| self.change_at(reference.node_id())).fold(first, merge);
        self.changing.pop();
        changed
    }

    /// What the expression around a reference adds, nested under the keys that lead to it.
    fn change_at(&mut self, mut node: NodeId) -> Option<Value> {
        let nodes = self.semantic.nodes();
        let mut keys = Vec::new();
        let added = loop {
            let span = nodes.kind(node).span();
            match nodes.parent_kind(node) {
                AstKind::StaticMemberExpression(member) => keys.push(member.property.name.to_string()),
                AstKind::ComputedMemberExpression(member) if member.object.span() == span => {
                    keys.push(member.static_property_name().map(|key| key.to_string()).unwrap_or_default())
                }
                AstKind::AssignmentExpression(assignment) if assignment.left.span() == span => {
                    break self.evaluate(&assignment.right);
                }
                AstKind::CallExpression(call) if call.callee.span() == span => {
                    keys.pop().filter(|method| matches!(method.as_str(), "push" | "unshift"))?;
                    break Value::List(self.evaluate_arguments(&call.arguments));
                }
                _ => return None,
            }
            node = nodes.parent_id(node);
        };
        Some(keys.into_iter().take(MAX_KEYS).rev().fold(added, |value, key| Value::Object(vec![(key, value)])))
    }
}

/// Keeps the depth of a value, and so of the stack that walks it, out of the input's hands.
const MAX_KEYS: usize = 8;

fn merge(first: Value, added: Value) -> Value {
    match (first, added) {
        (Value::Object(first), Value::Object(added)) => Value::Object(first.into_iter().chain(added).collect()),
        (Value::List(first), Value::List(added)) => Value::List(first.into_iter().chain(added).collect()),
        (Value::OneOf(first), added) => Value::OneOf(first.into_iter().chain([added]).collect()),
        (first, added) => Value::OneOf(vec![first, added]),
    }
}
