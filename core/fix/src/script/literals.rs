//! Literals that may stand for a member of an enum without naming it, as in `const level: Level = 2`. The compiler
//! accepts one only while some member has that value.

use fallow_graph::{Module, ModuleId};
use fallow_syntax::with_tree;
use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_semantic::{IsGlobalReference, NodeId, Semantic};
use oxc_span::GetSpan;
use rustc_hash::FxHashSet;

use super::surroundings::Survey;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Literal {
    /// Without its sign.
    Number(u64),
    Text(String),
    /// A method is called on a value of the enum. Once tests have ruled out the members that are left, it has none.
    Any,
}

impl Survey<'_> {
    /// Whether the enum `name` is used as a type, and `value` is written where it could be of that type.
    pub(super) fn may_stand_for_member(&self, name: &str, value: &Literal) -> bool {
        let mut known = self.literals.borrow_mut();
        let near = known.entry(name.to_owned()).or_insert_with(|| self.literals_near(name));
        near.contains(value) || near.contains(&Literal::Any)
    }

    /// Those in the files that name the type, and in the files that import one of them.
    fn literals_near(&self, name: &str) -> FxHashSet<Literal> {
        let modules = || self.session.modules.iter_enumerated();
        let names_type = |module: &Module| {
            let text = self.text(module);
            text.contains(name) && with_tree(&text, module.language, |tree| has_type(tree, name)).unwrap_or(true)
        };
        let typed: FxHashSet<ModuleId> = modules().filter(|(_, module)| names_type(module)).map(|(id, _)| id).collect();
        let is_near = |(id, module): &(ModuleId, &Module)| {
            module.links.iter().flat_map(|link| &link.targets).chain([id]).any(|other| typed.contains(other))
        };
        let found = modules()
            .filter(is_near)
            .map(|(_, module)| with_tree(&self.text(module), module.language, |tree| literals(tree, name)));
        found.flatten().flatten().collect()
    }
}

fn has_type(semantic: &Semantic, name: &str) -> bool {
    semantic.nodes().iter().any(|node| match node.kind() {
        AstKind::TSTypeReference(reference) => {
            reference.type_name.span().source_text(semantic.source_text()).rsplit('.').next() == Some(name)
        }
        AstKind::ImportSpecifier(import) => import.imported.name() == name && import.local.name != name,
        _ => false,
    })
}

fn literals(semantic: &Semantic, enum_name: &str) -> Vec<Literal> {
    let literal = |(id, node): (NodeId, &oxc_semantic::AstNode)| match node.kind() {
        AstKind::NumericLiteral(number) if is_compared(semantic, id) || is_assigned(semantic, id) => {
            Some(Literal::Number(number.value as u64))
        }
        // A string can be compared with an enum, but not assigned to one.
        AstKind::StringLiteral(text) if is_compared(semantic, id) => Some(Literal::Text(text.value.to_string())),
        AstKind::StaticMemberExpression(member) if is_of_type(semantic, &member.object, enum_name) => {
            Some(Literal::Any)
        }
        _ => None,
    };
    semantic.nodes().iter_enumerated().filter_map(literal).collect()
}

fn is_of_type(semantic: &Semantic, value: &Expression, name: &str) -> bool {
    let symbol =
        value.get_identifier_reference().and_then(|it| semantic.scoping().get_reference(it.reference_id()).symbol_id());
    let annotation = match symbol.map(|symbol| semantic.symbol_declaration(symbol).kind()) {
        Some(AstKind::FormalParameter(parameter)) => parameter.type_annotation.as_ref(),
        Some(AstKind::VariableDeclarator(variable)) => variable.type_annotation.as_ref(),
        _ => None,
    };
    annotation.is_some_and(|written| written.type_annotation.span().source_text(semantic.source_text()) == name)
}

/// What the value goes to, past signs, parentheses and choices.
fn receiver<'a>(semantic: &Semantic<'a>, literal: NodeId) -> Option<AstKind<'a>> {
    semantic.nodes().ancestor_kinds(literal).find(|kind| {
        !matches!(
            kind,
            AstKind::UnaryExpression(_)
                | AstKind::ParenthesizedExpression(_)
                | AstKind::ConditionalExpression(_)
                | AstKind::LogicalExpression(_)
                | AstKind::ArrayExpression(_)
        )
    })
}

fn is_compared(semantic: &Semantic, literal: NodeId) -> bool {
    let is_count = |side: &Expression| {
        side.as_member_expression().is_some_and(|it| matches!(it.static_property_name(), Some("length" | "size")))
    };
    match receiver(semantic, literal) {
        Some(AstKind::BinaryExpression(it)) => it.operator.is_equality() && !is_count(&it.left) && !is_count(&it.right),
        kind => matches!(kind, Some(AstKind::SwitchCase(_) | AstKind::TSAsExpression(_) | AstKind::TSTypeAssertion(_))),
    }
}

fn is_assigned(semantic: &Semantic, literal: NodeId) -> bool {
    match receiver(semantic, literal) {
        Some(AstKind::VariableDeclarator(variable)) => variable.type_annotation.is_some(),
        Some(AstKind::CallExpression(call)) => {
            let root = call.callee.as_member_expression().map_or(&call.callee, MemberExpression::object);
            !root.get_identifier_reference().is_some_and(|name| name.is_global_reference(semantic.scoping()))
        }
        kind => !matches!(
            kind,
            Some(AstKind::BinaryExpression(_) | AstKind::ComputedMemberExpression(_) | AstKind::TSEnumMember(_))
        ),
    }
}
