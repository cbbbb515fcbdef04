//! The conditionals that a value decides.

use oxc_ast::AstKind;
use oxc_ast::ast::{BindingIdentifier, Statement};
use oxc_semantic::{AstNodes, NodeId, Semantic};
use oxc_span::{ContentEq, GetSpan};
use oxc_syntax::operator::LogicalOperator;

use super::facts::{Branches, Guard};
use crate::LineIndex;
use crate::module::outermost_wrapper;

/// How many operators may stand between a value and its conditional.
const MAX_OPERATORS: usize = 8;

/// The guards of `node`, and the offset of the variable that holds it.
pub(super) fn of(semantic: &Semantic, lines: &LineIndex, node: NodeId) -> (Box<[Guard]>, Option<u32>) {
    let nodes = semantic.nodes();
    let (guards, holder): (Vec<Guard>, _) = match destination(nodes, node) {
        Some(Destination::Guard(guard)) => (vec![guard], None),
        Some(Destination::Variable(name)) => {
            let reads = semantic.symbol_references(name.symbol_id());
            let guards = reads.filter_map(|read| match destination(nodes, read.node_id())? {
                Destination::Guard(guard) => Some(guard),
                Destination::Variable(_) => None,
            });
            let is_constant = !semantic.scoping().symbol_is_mutated(name.symbol_id());
            (if is_constant { guards.collect() } else { Vec::new() }, Some(name.span.start))
        }
        None => (Vec::new(), None),
    };
    // The code made for a template leaves out the markup in its branches.
    let judged = |guard: Guard| match lines.source_offset(guard.start) == guard.start {
        true => guard,
        false => Guard { branches: Branches::Distinct, ..guard },
    };
    (guards.into_iter().map(judged).collect(), holder)
}

enum Destination<'a> {
    Guard(Guard),
    Variable(&'a BindingIdentifier<'a>),
}

fn destination<'a>(nodes: &AstNodes<'a>, mut node: NodeId) -> Option<Destination<'a>> {
    if let AstKind::BindingProperty(property) = nodes.kind(node) {
        return property.value.get_binding_identifier().map(Destination::Variable);
    }
    let mut short_circuit = None;
    for _ in 0..MAX_OPERATORS {
        node = outermost_wrapper(nodes, node);
        let (span, parent) = (nodes.kind(node).span(), nodes.parent_kind(node));
        let guard = |branches| Guard { start: parent.span().start, end: parent.span().end, branches };
        match parent {
            AstKind::IfStatement(it) if it.test.span() == span => {
                let branches = match (body(&it.consequent), it.alternate.as_ref().map_or(&[][..], body)) {
                    ([], []) => Branches::Empty,
                    (a, b) if a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.content_eq(b)) => {
                        Branches::Identical
                    }
                    _ => Branches::Distinct,
                };
                return Some(Destination::Guard(guard(branches)));
            }
            AstKind::ConditionalExpression(it) if it.test.span() == span => {
                let is_same = it.consequent.without_parentheses().content_eq(it.alternate.without_parentheses());
                return Some(Destination::Guard(guard(if is_same { Branches::Identical } else { Branches::Distinct })));
            }
            AstKind::LogicalExpression(it) if it.operator == LogicalOperator::And && it.left.span() == span => {
                short_circuit = Some(guard(Branches::Distinct));
            }
            AstKind::BinaryExpression(it) if it.operator.is_equality() => {}
            AstKind::UnaryExpression(it) if it.operator.is_not() => {}
            AstKind::LogicalExpression(_) | AstKind::AwaitExpression(_) => {}
            AstKind::VariableDeclarator(it) if short_circuit.is_none() => {
                return it.id.get_binding_identifier().map(Destination::Variable);
            }
            _ => break,
        }
        node = nodes.parent_id(node);
    }
    short_circuit.map(Destination::Guard)
}

fn body<'s, 'a>(branch: &'s Statement<'a>) -> &'s [Statement<'a>] {
    match branch {
        Statement::BlockStatement(block) => &block.body,
        Statement::EmptyStatement(_) => &[],
        other => std::slice::from_ref(other),
    }
}
