//! The type that its place expects of a literal or a callback in an example.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_semantic::NodeId;
use oxc_span::GetSpan;

use super::declarations::key_name;
use super::facts::TermId;
use super::fine::Form;
use super::{Builder, UNKNOWN};

/// How many literals, functions and variables lie at most between a value and what gives it a type.
const MAX_STEPS: u8 = 32;

#[derive(Clone, Copy)]
pub(super) struct Expectation {
    pub term: TermId,
    pub anchor: u32,
    pub is_lenient: bool,
}

impl<'a> Builder<'_, 'a> {
    pub(super) fn expectation(&mut self, node: NodeId) -> Option<Expectation> {
        self.expected(node, MAX_STEPS)
    }

    pub(super) fn expected_parameter(&mut self, parameter: NodeId) -> Option<TermId> {
        let nodes = self.semantic.nodes();
        let AstKind::FormalParameters(all) = nodes.parent_kind(parameter) else { return None };
        let at = all.items.iter().position(|other| other.node_id() == parameter)?;
        let function = self.expectation(nodes.parent_id(all.node_id()))?;
        Some(self.formed(UNKNOWN, |_| Form::Parameter(function.term, at as u16)))
    }

    pub(super) fn expected_props(&mut self, element: &JSXOpeningElement<'a>) -> Option<Expectation> {
        let component = self.rendering_of(element.node_id(), &element.name)?;
        let term = self.formed(UNKNOWN, |_| Form::Props(component.target));
        Some(Expectation { term, anchor: component.offset, is_lenient: false })
    }

    fn expected(&mut self, node: NodeId, steps: u8) -> Option<Expectation> {
        let (nodes, steps) = (self.semantic.nodes(), steps.checked_sub(1)?);
        let (span, parent) = (self.kind(node).span(), nodes.parent_id(node));
        match self.kind(parent) {
            AstKind::CallExpression(CallExpression { callee, arguments, .. })
            | AstKind::NewExpression(NewExpression { callee, arguments, .. }) => {
                let at = arguments.iter().take_while(|it| !it.is_spread()).position(|it| it.span() == span)?;
                let call = self.value_at(parent);
                let term = self.formed(UNKNOWN, |_| Form::Argument(call, at as u16));
                Some(Expectation { term, anchor: last_name(callee), is_lenient: false })
            }
            AstKind::ObjectProperty(property) if property.value.span() == span => {
                let (name, object) = (key_name(&property.key)?, self.expected(nodes.parent_id(parent), steps)?);
                Some(self.within(object, |this| Form::Key(object.term, this.name(name))))
            }
            AstKind::JSXAttribute(attribute) => {
                let AstKind::JSXOpeningElement(element) = nodes.parent_kind(parent) else { return None };
                let (name, props) = (attribute.name.as_identifier()?.name.as_str(), self.expected_props(element)?);
                Some(self.within(props, |this| Form::Key(props.term, this.name(name))))
            }
            AstKind::ArrayExpression(_) => {
                let list = self.expected(parent, steps)?;
                Some(self.within(list, |_| Form::Item(list.term)))
            }
            AstKind::TSSatisfiesExpression(it) => Some(self.stated(&it.type_annotation)),
            AstKind::TSAsExpression(it) if !it.type_annotation.is_const_type_reference() => {
                Some(Expectation { is_lenient: true, ..self.stated(&it.type_annotation) })
            }
            AstKind::VariableDeclarator(VariableDeclarator { type_annotation: Some(stated), .. })
            | AstKind::PropertyDefinition(PropertyDefinition { type_annotation: Some(stated), .. }) => {
                Some(self.stated(&stated.type_annotation))
            }
            AstKind::VariableDeclarator(variable) => {
                let symbol = variable.id.get_binding_identifier()?.symbol_id();
                let mut reads = self.semantic.symbol_references(symbol).map(|it| it.node_id()).filter(|it| *it > node);
                let read = reads.next().filter(|_| self.semantic.scoping().symbol_redeclarations(symbol).is_empty())?;
                Some(Expectation { is_lenient: true, ..self.expected(read, steps)? })
            }
            AstKind::ReturnStatement(_) | AstKind::ArrowFunctionExpression(_) => {
                let function = nodes.ancestor_ids(node).find(|above| self.kind(*above).is_function_like())?;
                if let AstKind::Function(Function { return_type: Some(stated), .. })
                | AstKind::ArrowFunctionExpression(ArrowFunctionExpression { return_type: Some(stated), .. }) =
                    self.kind(function)
                {
                    let stated = self.stated(&stated.type_annotation);
                    return Some(Expectation { term: self.wrap(stated.term, super::Term::Awaited), ..stated });
                }
                let function = self.expected(function, steps)?;
                Some(self.within(function, |_| Form::Result(function.term)))
            }
            AstKind::ConditionalExpression(choice) if choice.test.span() == span => None,
            AstKind::ParenthesizedExpression(_)
            | AstKind::ConditionalExpression(_)
            | AstKind::LogicalExpression(_)
            | AstKind::TSAsExpression(_)
            | AstKind::JSXExpressionContainer(_) => self.expected(parent, steps),
            _ => None,
        }
    }

    fn within(&mut self, outer: Expectation, form: impl FnOnce(&mut Self) -> Form) -> Expectation {
        Expectation { term: self.formed(UNKNOWN, form), ..outer }
    }

    fn stated(&mut self, ty: &TSType<'a>) -> Expectation {
        let mut named = ty;
        while let TSType::TSArrayType(list) = named {
            named = &list.element_type;
        }
        let anchor = match named {
            TSType::TSTypeReference(reference) => match &reference.type_name {
                TSTypeName::QualifiedName(name) => name.right.span.start,
                name => name.span().start,
            },
            TSType::TSImportType(import) => import.qualifier.as_ref().map_or(import.span, GetSpan::span).start,
            other => other.span().start,
        };
        Expectation { term: self.type_of(ty), anchor, is_lenient: false }
    }
}

fn last_name(callee: &Expression) -> u32 {
    let callee = callee.get_inner_expression();
    let member = callee.as_member_expression().and_then(MemberExpression::static_property_info);
    member.map_or(callee.span(), |(span, _)| span).start
}
