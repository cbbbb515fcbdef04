//! Where a script calls or names something, for navigation.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_semantic::NodeId;
use oxc_span::GetSpan;

use super::declarations::key_name;
use super::definitions::{self, anchor_of, callable, prototype_owner};
use super::facts::{Term, TermId, TermList};
use super::fine::Form;
use super::{Builder, UNKNOWN};
use crate::{Attachment, DefinitionKind, Outline, Reference};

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
                    self.read_assignment(assignment, &mut outline);
                    None
                }
                AstKind::ObjectExpression(object) => {
                    self.read_methods(node, object, &mut outline);
                    None
                }
                AstKind::PrivateFieldExpression(member) => {
                    let (object, span) = (self.value(&member.object), member.field.span);
                    Some(self.member_named(object, span.source_text(self.semantic.source_text()), span.start, false))
                }
                AstKind::StaticMemberExpression(member) => self.loose_this(&member.object).map(|object| {
                    self.member_named(object, member.property.name.as_str(), member.property.span.start, false)
                }),
                AstKind::JSXOpeningElement(element) => self.rendering_of(node, &element.name),
                AstKind::IdentifierReference(name) if self.may_name_definition(node, name, &outline) => {
                    let target = self.reference(name);
                    let flags = self.semantic.scoping().get_reference(name.reference_id()).flags();
                    let mut above = self.semantic.nodes().ancestor_kinds(node);
                    let place = above.find(|kind| !matches!(kind, AstKind::TSQualifiedName(_)));
                    let is_type =
                        flags.is_type() && !flags.is_value() && !matches!(place, Some(AstKind::TSTypeQuery(_)));
                    Some(Reference { is_type, ..self.named(target, name.name.as_str(), name.span.start, false) })
                }
                _ => None,
            });
        }
        // The name in a call is no second reference.
        references.sort_by_key(|reference| (reference.offset, !reference.is_call));
        references.dedup_by_key(|reference| reference.offset);
        outline.references = references;
        outline.attachments.sort_by_key(|it| it.owner);
        let assigned = self.facts.fine.iter().flat_map(|fine| &fine.assigned_exports);
        // Compilers begin with `exports.name = void 0`.
        let assigned = assigned.filter(|(_, value)| self.facts.terms[*value] != Term::Primitive);
        outline.assigned_exports = assigned.map(|&(name, value)| (self.facts.names[name].clone(), value)).collect();
        outline.assigned_exports.sort_unstable();
        outline
    }

    fn read_assignment(&mut self, assignment: &AssignmentExpression<'a>, outline: &mut Outline) {
        let AssignmentTarget::StaticMemberExpression(target) = &assignment.left else { return };
        let name = target.property.name.as_str();
        if target.object.is_specific_id("module") && name == "exports" {
            outline.module_values.push(self.value(&assignment.right));
        }
        let class = prototype_owner(&target.object);
        self.attach(class.unwrap_or(&target.object), name, &assignment.right, class.is_some(), outline);
    }

    fn attach(
        &mut self,
        owner: &Expression<'a>,
        name: &'a str,
        value: &Expression<'a>,
        is_on_prototype: bool,
        outline: &mut Outline,
    ) {
        let symbol = self.symbol_named(owner).map(|symbol| self.semantic.scoping().symbol_span(symbol));
        let Some(owner) = symbol.and_then(|span| outline.anchored_at(span.start)) else { return };
        outline.attachments.push(Attachment {
            owner,
            name: self.name(name),
            value: self.value(value),
            is_on_prototype,
        });
        let written = callable(value).and_then(anchor_of).and_then(|at| outline.anchored_at(at));
        let method = written.filter(|it| outline.definitions[*it].kind == DefinitionKind::Method);
        outline.owners.extend(method.map(|method| (method, owner)));
    }

    fn symbol_named(&self, value: &Expression<'a>) -> Option<oxc_semantic::SymbolId> {
        self.semantic.scoping().get_reference(value.get_identifier_reference()?.reference_id.get()?).symbol_id()
    }

    fn read_methods(&mut self, node: NodeId, object: &ObjectExpression<'a>, outline: &mut Outline) {
        let class = self.class_extended_by(node);
        let mut stated = None;
        for property in object.properties.iter().filter_map(ObjectPropertyKind::as_property) {
            let named = self.symbol_named(&property.value).map(|symbol| self.semantic.scoping().symbol_span(symbol));
            let is_defined = named.is_some_and(|span| class.is_some() || outline.anchored_at(span.start).is_some());
            let may_be_function = is_defined || callable(&property.value).is_some();
            let Some(name) = key_name(&property.key).filter(|_| may_be_function) else { continue };
            if let Some(class) = class {
                self.attach(class, name, &property.value, true, outline);
            }
            let stated = *stated.get_or_insert_with(|| self.stated_type(node));
            if stated != UNKNOWN {
                outline.implementations.push((self.value(&property.value), self.member(stated, name)));
            }
        }
    }

    /// `Cart` for the literal in `Cart.prototype = {}` or `Object.assign(Cart.prototype, {})`.
    fn class_extended_by(&self, literal: NodeId) -> Option<&'a Expression<'a>> {
        match self.semantic.nodes().parent_kind(literal) {
            AstKind::AssignmentExpression(assignment) => {
                let target = assignment.left.as_member_expression()?;
                (target.static_property_name() == Some("prototype")).then(|| target.object())
            }
            AstKind::CallExpression(call) if call.callee.is_specific_member_access("Object", "assign") => {
                prototype_owner(call.arguments.first()?.as_expression()?)
            }
            _ => None,
        }
    }

    /// The type that is written out for the place where a value stands.
    fn stated_type(&mut self, value: NodeId) -> TermId {
        let nodes = self.semantic.nodes();
        let parent = nodes.parent_id(value);
        match self.kind(parent) {
            AstKind::VariableDeclarator(VariableDeclarator { type_annotation, .. })
            | AstKind::PropertyDefinition(PropertyDefinition { type_annotation, .. })
            | AstKind::FormalParameter(FormalParameter { type_annotation, .. }) => {
                self.annotated(type_annotation.as_deref())
            }
            AstKind::TSAsExpression(TSAsExpression { type_annotation: claimed, .. })
            | AstKind::TSSatisfiesExpression(TSSatisfiesExpression { type_annotation: claimed, .. })
            | AstKind::TSTypeAssertion(TSTypeAssertion { type_annotation: claimed, .. }) => {
                let stated = if claimed.is_const_type_reference() { UNKNOWN } else { self.type_of(claimed) };
                if stated == UNKNOWN { self.stated_type(parent) } else { stated }
            }
            AstKind::ReturnStatement(_) | AstKind::ArrowFunctionExpression(_) => {
                let stated = match nodes.ancestor_kinds(value).find(|above| above.is_function_like()) {
                    Some(AstKind::Function(Function { return_type, .. }))
                    | Some(AstKind::ArrowFunctionExpression(ArrowFunctionExpression { return_type, .. })) => {
                        self.annotated(return_type.as_deref())
                    }
                    _ => UNKNOWN,
                };
                self.wrap(stated, Term::Awaited)
            }
            AstKind::ObjectProperty(property) => {
                let object = self.stated_type(nodes.parent_id(parent));
                key_name(&property.key).map_or(UNKNOWN, |name| self.member(object, name))
            }
            AstKind::ArrayExpression(_) => {
                let list = self.stated_type(parent);
                self.wrap(list, Term::Element)
            }
            AstKind::AssignmentExpression(assignment) => match &assignment.left {
                AssignmentTarget::AssignmentTargetIdentifier(name) => self.reference(name),
                AssignmentTarget::StaticMemberExpression(member) => self.value_at(member.node_id()),
                AssignmentTarget::PrivateFieldExpression(member) => self.value_at(member.node_id()),
                _ => UNKNOWN,
            },
            AstKind::CallExpression(CallExpression { arguments, .. })
            | AstKind::NewExpression(NewExpression { arguments, .. }) => {
                let span = self.kind(value).span();
                let at = arguments.iter().take_while(|it| !it.is_spread()).position(|it| it.span() == span);
                at.map_or(UNKNOWN, |at| self.formed(UNKNOWN, |this| Form::Argument(this.value_at(parent), at as u16)))
            }
            AstKind::ParenthesizedExpression(_) | AstKind::ConditionalExpression(_) | AstKind::LogicalExpression(_) => {
                self.stated_type(parent)
            }
            _ => UNKNOWN,
        }
    }

    /// What `this`, or a variable that keeps it, most likely is outside a class. Dead code must not assume so.
    fn loose_this(&mut self, value: &Expression<'a>) -> Option<TermId> {
        let (nodes, scoping) = (self.semantic.nodes(), self.semantic.scoping());
        let kept = self.symbol_named(value).and_then(|symbol| {
            let variable = self.kind(scoping.symbol_declaration(symbol)).as_variable_declarator()?;
            variable.init.as_ref().filter(|_| variable.id.is_binding_identifier())
        });
        let Expression::ThisExpression(this) = kept.unwrap_or(value) else { return None };
        let mut above = nodes.ancestor_kinds(this.node_id());
        let function = above.find(|it| matches!(it, AstKind::Function(_) | AstKind::Class(_)))?.as_function()?;
        if function.this_param.is_some() {
            return None;
        }
        let class = match nodes.parent_kind(function.node_id()) {
            AstKind::AssignmentExpression(assignment) => {
                let object = assignment.left.as_member_expression()?.object();
                let Some(class) = prototype_owner(object) else { return Some(self.value(object)) };
                self.value(class)
            }
            AstKind::ObjectProperty(property) => {
                let literal = nodes.parent_id(property.node_id());
                // A literal that is typed or handed on may be called on anything, as a bundler's plugin is.
                let is_plain = match nodes.parent_kind(literal) {
                    AstKind::VariableDeclarator(variable) => variable.type_annotation.is_none(),
                    place => matches!(place, AstKind::AssignmentExpression(_)),
                };
                let Some(class) = self.class_extended_by(literal) else {
                    return is_plain.then(|| self.declared(literal));
                };
                self.value(class)
            }
            _ if function.is_declaration() && !self.semantic.source_type().is_typescript() => {
                self.declared(function.node_id())
            }
            _ => return None,
        };
        Some(self.term(Term::New(class, TermList::default())))
    }

    fn named(&mut self, target: TermId, name: &'a str, offset: u32, is_call: bool) -> Reference {
        Reference { target, name: self.name(name), offset, is_call, is_type: false }
    }

    fn member_named(&mut self, object: TermId, name: &'a str, offset: u32, is_call: bool) -> Reference {
        let name = self.name(name);
        Reference { target: self.term(Term::Member(object, name)), name, offset, is_call, is_type: false }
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
            Expression::ThisExpression(keyword) => {
                let class = self.this_at(keyword.node_id());
                return Some(self.named(class, "this", keyword.span.start, true));
            }
            Expression::ChainExpression(chain) => chain.expression.as_member_expression()?,
            _ => callee.as_member_expression()?,
        };
        let (span, name) = match member {
            MemberExpression::PrivateFieldExpression(field) => {
                (field.field.span, field.field.span.source_text(self.semantic.source_text()))
            }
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
            _ => self.loose_this(member.object()).unwrap_or_else(|| self.value(member.object())),
        };
        Some(self.member_named(object, name, span.start, true))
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
