//! Names that other files may need without ever importing them.
//!
//! To write a declaration file the compiler has to name every type that it inferred. It can spell out an alias, but
//! an interface, class, enum or unique symbol from another file must be exported there (TS4023, TS4058).

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_semantic::{NodeId, Semantic, SymbolFlags};
use oxc_span::GetSpan;

use super::Pass;

/// Whether the type of an export may hold one of `names`.
pub(super) fn may_leak(pass: &Pass, names: &[&str]) -> bool {
    let semantic = pass.body.semantic;
    let shows = |node: Option<NodeId>| node.is_some_and(|node| shapes_a_type(semantic, node));
    let exposed = pass.outline.spread(std::iter::empty(), |item| item.is_exported, |mention| shows(mention.node));
    names.iter().any(|name| exposed.contains(name) && is_nominal(semantic, name))
}

fn is_nominal(semantic: &Semantic, name: &str) -> bool {
    let scoping = semantic.scoping();
    let nominal = SymbolFlags::Interface
        | SymbolFlags::Class
        | SymbolFlags::Enum
        | SymbolFlags::NamespaceModule
        | SymbolFlags::ValueModule;
    scoping.iter_bindings_in(scoping.root_scope_id()).filter(|symbol| scoping.symbol_name(*symbol) == name).any(
        |symbol| {
            let is_symbol = |variable: &VariableDeclarator| {
                variable.span.source_text(semantic.source_text()).to_lowercase().contains("symbol")
            };
            scoping.symbol_flags(symbol).intersects(nominal)
                || match semantic.symbol_declaration(symbol).kind() {
                    AstKind::VariableDeclarator(variable) => {
                        is_symbol(variable) && !variable.init.as_ref().is_some_and(Expression::is_function)
                    }
                    // One that refers to itself cannot be spelled out.
                    AstKind::TSTypeAliasDeclaration(alias) => semantic
                        .symbol_references(symbol)
                        .any(|reference| alias.span.contains_inclusive(semantic.reference_span(reference))),
                    _ => false,
                }
        },
    )
}

/// Whether the code at `node` can bear on the type of the declaration around it, which an annotation rules out.
fn shapes_a_type(semantic: &Semantic, node: NodeId) -> bool {
    let place = semantic.nodes().kind(node).span();
    let holds = |part: Option<Span>| part.is_some_and(|part| part.contains_inclusive(place));
    // A local variable's annotation still shapes what its function returns, and its initializer does not.
    !semantic.nodes().ancestor_kinds(node).any(|ancestor| match ancestor {
        AstKind::Function(function) => {
            function.return_type.is_some() && holds(function.body.as_ref().map(|body| body.span))
        }
        AstKind::ArrowFunctionExpression(arrow) => arrow.return_type.is_some() && holds(Some(arrow.body.span())),
        AstKind::VariableDeclarator(variable) => {
            variable.type_annotation.is_some() && holds(variable.init.as_ref().map(GetSpan::span))
        }
        AstKind::PropertyDefinition(field) => {
            field.key.is_private_identifier()
                || (field.type_annotation.is_some() && holds(field.value.as_ref().map(GetSpan::span)))
        }
        AstKind::ThrowStatement(_) | AstKind::StaticBlock(_) => true,
        AstKind::BinaryExpression(comparison) => comparison.operator.is_equality(),
        _ => false,
    })
}
