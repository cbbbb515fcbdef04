//! Where a script calls or names something, for navigation.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_semantic::NodeId;
use oxc_span::GetSpan;

use super::facts::{NameId, Term, TermId};
use super::{Builder, UNKNOWN, definitions};
use crate::{DefinitionId, Outline, Reference};

impl<'a> Builder<'_, 'a> {
    pub(super) fn read_outline(&mut self) -> Outline {
        let mut outline = definitions::extract(self.semantic);
        let mut references = Vec::new();
        for (node, entry) in self.semantic.nodes().iter_enumerated() {
            references.extend(match entry.kind() {
                AstKind::CallExpression(_) if self.origins.loads.contains_key(&node) => None,
                AstKind::CallExpression(CallExpression { callee, .. })
                | AstKind::NewExpression(NewExpression { callee, .. })
                | AstKind::TaggedTemplateExpression(TaggedTemplateExpression { tag: callee, .. })
                | AstKind::Decorator(Decorator { expression: callee, .. }) => self.call_of(node, callee),
                AstKind::AssignmentExpression(assignment) => {
                    let attachment = self.attachment(assignment, &outline);
                    outline.attachments.extend(attachment);
                    None
                }
                AstKind::JSXOpeningElement(element) => self.rendering_of(node, &element.name),
                AstKind::IdentifierReference(name) if self.may_name_definition(node, name, &outline) => {
                    let target = self.reference(name);
                    Some(self.named(target, name.name.as_str(), name.span.start, false))
                }
                _ => None,
            });
        }
        // The name in a call is no second reference.
        references.sort_by_key(|reference| (reference.offset, !reference.is_call));
        references.dedup_by_key(|reference| reference.offset);
        outline.references = references;
        outline
    }

    fn attachment(
        &mut self,
        assignment: &AssignmentExpression<'a>,
        outline: &Outline,
    ) -> Option<(DefinitionId, NameId, TermId)> {
        let AssignmentTarget::StaticMemberExpression(target) = &assignment.left else { return None };
        let scoping = self.semantic.scoping();
        let owner = scoping.get_reference(target.object.get_identifier_reference()?.reference_id.get()?).symbol_id()?;
        let owner = outline.anchored_at(scoping.symbol_span(owner).start)?;
        Some((owner, self.name(target.property.name.as_str()), self.value(&assignment.right)))
    }

    fn named(&mut self, target: TermId, name: &'a str, offset: u32, is_call: bool) -> Reference {
        Reference { target, name: self.name(name), offset, is_call }
    }

    fn call_of(&mut self, call: NodeId, callee: &Expression<'a>) -> Option<Reference> {
        let callee = callee.get_inner_expression();
        let member = match callee {
            Expression::Identifier(name) => {
                let target = self.reference(name);
                return Some(self.named(target, name.name.as_str(), name.span.start, true));
            }
            Expression::Super(keyword) => {
                let base = self.base_class(call);
                return Some(self.named(base, "super", keyword.span.start, true));
            }
            Expression::ChainExpression(chain) => chain.expression.as_member_expression()?,
            _ => callee.as_member_expression()?,
        };
        let (span, name) = match member {
            MemberExpression::PrivateFieldExpression(field) => (field.field.span, field.field.name.as_str()),
            _ => member.static_property_info()?,
        };
        let object = match member.object().get_inner_expression() {
            Expression::Super(_) => {
                let base = self.base_class(call);
                let both = vec![self.instance(base, None), base];
                self.union(both)
            }
            function if matches!(name, "call" | "apply") && !function.is_function() => {
                return self.call_of(call, function);
            }
            _ => self.value(member.object()),
        };
        let name_id = self.name(name);
        let target = self.term(Term::Member(object, name_id));
        Some(self.named(target, name, span.start, true))
    }

    fn base_class(&mut self, node: NodeId) -> TermId {
        let class = self.semantic.nodes().ancestor_kinds(node).find_map(|kind| kind.as_class());
        class.and_then(|class| class.heritage.as_ref()).map_or(UNKNOWN, |heritage| self.value(&heritage.expression))
    }

    pub(super) fn rendering_of(&mut self, element: NodeId, name: &JSXElementName<'a>) -> Option<Reference> {
        match name {
            JSXElementName::IdentifierReference(name) => {
                let target = self.reference(name);
                Some(self.named(target, name.name.as_str(), name.span.start, true))
            }
            JSXElementName::MemberExpression(member) => {
                let target = self.jsx_member(element, member);
                Some(self.named(target, member.property.name.as_str(), member.property.span.start, true))
            }
            _ => None,
        }
    }

    pub(super) fn jsx_member(&mut self, element: NodeId, member: &JSXMemberExpression<'a>) -> TermId {
        let object = match &member.object {
            JSXMemberExpressionObject::IdentifierReference(name) => self.reference(name),
            JSXMemberExpressionObject::MemberExpression(inner) => self.jsx_member(element, inner),
            JSXMemberExpressionObject::ThisExpression(_) => self.this_at(element),
        };
        let name = self.name(member.property.name.as_str());
        self.term(Term::Member(object, name))
    }

    /// An import or a definition of this file, named anywhere but in an export or a closing tag.
    fn may_name_definition(&self, node: NodeId, name: &IdentifierReference, outline: &Outline) -> bool {
        use AstKind::*;
        let scoping = self.semantic.scoping();
        let symbol = name.reference_id.get().and_then(|id| scoping.get_reference(id).symbol_id());
        let is_known = |symbol| {
            self.origins.bindings.contains_key(&symbol)
                || outline.anchored_at(scoping.symbol_span(symbol).start).is_some()
        };
        let above = self.semantic.nodes().ancestor_kinds(node).find(|kind| !matches!(kind, JSXMemberExpression(_)));
        symbol.is_some_and(is_known)
            && !matches!(above, Some(ExportSpecifier(_) | ExportDefaultDeclaration(_) | JSXClosingElement(_)))
            && !name.span().is_empty()
    }
}
