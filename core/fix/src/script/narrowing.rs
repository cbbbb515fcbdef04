//! Variables whose type rests on the code that assigns them.
//!
//! Once a top-level `let` is neither exported nor assigned inside a function, the compiler narrows it to its last
//! value everywhere, or finds it unassigned, and code that was fine may stop compiling (TS2352, TS2367, TS2454).

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_semantic::{Reference, SymbolId};

use super::Pass;

/// Each `let` that narrowing could change, and whether the compiler has to assume that it may hold anything.
pub(super) fn variables<'s>(pass: &Pass<'s, '_>) -> Vec<(&'s str, bool)> {
    let semantic = pass.body.semantic;
    let (scoping, nodes) = (semantic.scoping(), semantic.nodes());
    let is_in_function = |reference: &Reference| {
        let is_function = |kind| matches!(kind, AstKind::Function(_) | AstKind::ArrowFunctionExpression(_));
        nodes.ancestor_kinds(reference.node_id()).any(is_function)
    };
    let describe = |symbol: SymbolId| {
        let declaration = scoping.symbol_declaration(symbol);
        let (variable, list) = (nodes.kind(declaration).as_variable_declarator()?, nodes.parent_id(declaration));
        let is_open = matches!(nodes.parent_kind(list), AstKind::ExportDeclaration(_))
            || semantic.symbol_references(symbol).any(|reference| reference.is_write() && is_in_function(reference));
        let is_let = nodes.kind(list).as_variable_declaration()?.kind == VariableDeclarationKind::Let;
        (is_let && can_narrow(variable)).then(|| (scoping.symbol_name(symbol), is_open))
    };
    let symbols = scoping.iter_bindings_in(scoping.root_scope_id());
    symbols.filter(|_| semantic.source_type().is_typescript()).filter_map(describe).collect()
}

/// Only a union narrows by assignment, and `boolean` is one.
fn can_narrow(variable: &VariableDeclarator) -> bool {
    match (variable.type_annotation.as_ref().map(|annotation| &annotation.type_annotation), &variable.init) {
        (_, None) => true,
        (Some(written), _) => {
            !matches!(written, TSType::TSNumberKeyword(_) | TSType::TSStringKeyword(_) | TSType::TSArrayType(_))
        }
        (None, Some(value)) => matches!(value, Expression::BooleanLiteral(_) | Expression::StaticMemberExpression(_)),
    }
}
