//! Terms for expressions, and for the variables and parameters that hold them.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_semantic::{NodeId, SymbolId};
use oxc_span::GetSpan;
use smallvec::SmallVec;

use super::declarations::key_name;
use super::facts::{Term, TermId};
use super::{Builder, UNKNOWN};

/// A longer literal is data, and its type is no better known for reading all of it.
const MAX_ARRAY_ITEMS: usize = 64;

impl<'a> Builder<'_, 'a> {
    pub(super) fn value(&mut self, expression: &Expression<'a>) -> TermId {
        self.value_at(AstKind::from_expression(expression).node_id())
    }

    pub(super) fn value_at(&mut self, node: NodeId) -> TermId {
        if let Some(term) = self.node_terms[node.index()] {
            return term;
        }
        let term = self.build_value(node);
        self.node_terms[node.index()] = Some(term);
        term
    }

    fn build_value(&mut self, node: NodeId) -> TermId {
        match self.kind(node) {
            AstKind::IdentifierReference(identifier) => self.reference(identifier),
            AstKind::ThisExpression(_) | AstKind::Super(_) => self.own_type(node),
            AstKind::ImportMeta(_) => {
                let name = self.name("import.meta");
                self.term(Term::Global(name))
            }
            AstKind::NullLiteral(_) => self.term(Term::Nothing),
            AstKind::StringLiteral(_)
            | AstKind::NumericLiteral(_)
            | AstKind::BooleanLiteral(_)
            | AstKind::TemplateLiteral(_)
            | AstKind::RegExpLiteral(_)
            | AstKind::BinaryExpression(_)
            | AstKind::UnaryExpression(_) => self.term(Term::Primitive),
            AstKind::StaticMemberExpression(member) => self.member_of(&member.object, member.property.name.as_str()),
            AstKind::PrivateFieldExpression(member) => self.member_of(&member.object, member.field.name.as_str()),
            AstKind::ComputedMemberExpression(member) => match member.static_property_name() {
                Some(name) => self.member_of(&member.object, name.as_str()),
                None => self.wrap_value(&member.object, Term::Element),
            },
            AstKind::CallExpression(_) if self.origins.loads.contains_key(&node) => self.loaded_by(node),
            AstKind::CallExpression(call) => {
                self.call(&call.callee, call.type_arguments.as_deref(), &call.arguments, Term::Call)
            }
            AstKind::NewExpression(new) => {
                self.call(&new.callee, new.type_arguments.as_deref(), &new.arguments, Term::New)
            }
            AstKind::ImportExpression(_) => {
                let module = self.loaded_by(node);
                self.wrap(module, Term::Promise)
            }
            AstKind::AwaitExpression(awaited) => self.wrap_value(&awaited.argument, Term::Awaited),
            AstKind::ArrayExpression(array) => self.array(array),
            AstKind::ConditionalExpression(choice) => self.either(&choice.consequent, &choice.alternate),
            AstKind::LogicalExpression(logic) if logic.operator.is_and() => self.value(&logic.right),
            AstKind::LogicalExpression(logic) => self.either(&logic.left, &logic.right),
            AstKind::AssignmentExpression(assignment) if assignment.operator.is_assign() => {
                self.value(&assignment.right)
            }
            AstKind::ParenthesizedExpression(inner) => self.value(&inner.expression),
            AstKind::TSNonNullExpression(inner) => self.value(&inner.expression),
            AstKind::TSSatisfiesExpression(inner) => self.value(&inner.expression),
            AstKind::TSAsExpression(cast) => self.cast(&cast.expression, &cast.type_annotation),
            AstKind::TSTypeAssertion(cast) => self.cast(&cast.expression, &cast.type_annotation),
            AstKind::ChainExpression(chain) => self.value_at(match &chain.expression {
                ChainElement::CallExpression(call) => call.node_id(),
                ChainElement::TSNonNullExpression(inner) => inner.node_id(),
                ChainElement::StaticMemberExpression(member) => member.node_id(),
                ChainElement::ComputedMemberExpression(member) => member.node_id(),
                ChainElement::PrivateFieldExpression(member) => member.node_id(),
            }),
            _ => self.declared(node),
        }
    }

    fn wrap_value(&mut self, inner: &Expression<'a>, wrap: fn(TermId) -> Term) -> TermId {
        let inner = self.value(inner);
        self.wrap(inner, wrap)
    }

    fn member_of(&mut self, object: &Expression<'a>, name: &'a str) -> TermId {
        let is_this = matches!(object, Expression::ThisExpression(_));
        let object = self.value(object);
        // In a method that an example shows without its class, a field is as free as any other name.
        if is_this && object == UNKNOWN && self.snippet_imports.is_some() {
            let name = self.name(name);
            return self.term(Term::Global(name));
        }
        self.member(object, name)
    }

    pub(super) fn member(&mut self, object: TermId, name: &'a str) -> TermId {
        let name = self.name(name);
        self.wrap(object, |object| Term::Member(object, name))
    }

    pub(super) fn loaded_by(&mut self, node: NodeId) -> TermId {
        self.origins.loads.get(&node).map_or(UNKNOWN, |import| self.term(Term::Import(*import, None)))
    }

    fn either(&mut self, first: &Expression<'a>, second: &Expression<'a>) -> TermId {
        let both = vec![self.value(first), self.value(second)];
        self.union(both)
    }

    /// The value stays what it was, whatever the compiler is told.
    fn cast(&mut self, value: &Expression<'a>, claimed: &TSType<'a>) -> TermId {
        let mut both = vec![self.value(value)];
        both.extend((!claimed.is_const_type_reference()).then(|| self.type_of(claimed)));
        self.union(both)
    }

    fn array(&mut self, array: &ArrayExpression<'a>) -> TermId {
        let item = |element: &ArrayExpressionElement<'a>| match element {
            ArrayExpressionElement::SpreadElement(spread) => self.wrap_value(&spread.argument, Term::Element),
            _ => element.as_expression().map_or(UNKNOWN, |item| self.value(item)),
        };
        let items: Vec<TermId> = array.elements.iter().take(MAX_ARRAY_ITEMS).map(item).collect();
        let is_reliable = array.elements.len() <= MAX_ARRAY_ITEMS && self.semantic.source_type().is_typescript();
        let item = if is_reliable { self.union(items) } else { self.opaque(items) };
        let item = self.wrap(item, Term::Widened);
        self.term(Term::Array(item))
    }

    fn call(
        &mut self,
        callee: &Expression<'a>,
        generics: Option<&TSTypeParameterInstantiation<'a>>,
        arguments: &[Argument<'a>],
        make: fn(TermId, super::TermList) -> Term,
    ) -> TermId {
        let mut callee = self.value(callee);
        if generics.is_some() {
            let generics = self.type_arguments(generics);
            callee = self.term(Term::Applied(callee, generics));
        }
        let arguments: SmallVec<[TermId; 4]> = arguments
            .iter()
            .map(|argument| argument.as_expression().map_or(UNKNOWN, |value| self.value(value)))
            .collect();
        let arguments = self.list(&arguments);
        self.term(make(callee, arguments))
    }

    /// `this` is an instance inside a class, the class in its static parts, and anyone's guess in a plain function.
    pub(super) fn this_at(&mut self, node: NodeId) -> TermId {
        let nodes = self.semantic.nodes();
        let mut is_static = None;
        for (id, ancestor) in nodes.ancestors_enumerated(node) {
            match (ancestor.kind(), is_static) {
                (AstKind::Function(function), _)
                    if function.this_param.is_some()
                        || !matches!(nodes.parent_kind(id), AstKind::MethodDefinition(_)) =>
                {
                    return UNKNOWN;
                }
                (AstKind::TSInterfaceDeclaration(_), _) => return UNKNOWN,
                (AstKind::MethodDefinition(method), None) => is_static = Some(method.r#static),
                (AstKind::PropertyDefinition(field), None) => is_static = Some(field.r#static),
                (AstKind::StaticBlock(_), None) => is_static = Some(true),
                (AstKind::Class(_), Some(true)) => return self.declared(id),
                (AstKind::Class(_), _) => {
                    let class = self.declared(id);
                    return self.instance(class, None);
                }
                _ => {}
            }
        }
        if self.is_template { self.term(Term::Host) } else { UNKNOWN }
    }

    #[inline(never)]
    pub(super) fn binding_type(&mut self, symbol: SymbolId) -> TermId {
        let scoping = self.semantic.scoping();
        let declaration = scoping.symbol_declaration(symbol);
        let pattern = match self.kind(declaration) {
            AstKind::VariableDeclarator(variable) => &variable.id,
            AstKind::FormalParameter(parameter) => &parameter.pattern,
            AstKind::FormalParameterRest(rest) => return self.annotated(rest.type_annotation.as_deref()),
            _ => return self.value_named_like_type(symbol),
        };
        let span = scoping.symbol_span(symbol);
        let name = match pattern {
            BindingPattern::BindingIdentifier(name) => Some(name.node_id()),
            // Nodes are stored in source order, so the name follows its declaration closely.
            _ => (declaration.index()..self.node_terms.len())
                .map(NodeId::new)
                .find(|node| matches!(self.kind(*node), AstKind::BindingIdentifier(name) if name.span == span)),
        };
        let initial = name.map_or(UNKNOWN, |name| self.pattern_type(name));
        match (
            scoping.symbol_is_mutated(symbol) || !scoping.symbol_redeclarations(symbol).is_empty(),
            self.semantic.source_type().is_typescript(),
        ) {
            (false, _) => initial,
            (true, true) => self.wrap(initial, Term::Widened),
            (true, false) => self.opaque(vec![initial]),
        }
    }

    /// The type of what a name or pattern is matched against.
    pub(super) fn pattern_type(&mut self, pattern: NodeId) -> TermId {
        let nodes = self.semantic.nodes();
        let parent = nodes.parent_id(pattern);
        match self.kind(parent) {
            AstKind::BindingProperty(property) => {
                let object = self.pattern_type(nodes.parent_id(parent));
                key_name(&property.key).map_or(UNKNOWN, |name| self.member(object, name))
            }
            AstKind::ArrayPattern(_) => {
                let list = self.pattern_type(parent);
                self.wrap(list, Term::Element)
            }
            AstKind::AssignmentPattern(defaulted) => {
                let both = vec![self.pattern_type(parent), self.value(&defaulted.right)];
                self.union(both)
            }
            AstKind::VariableDeclarator(variable) => {
                match (&variable.type_annotation, &variable.init, nodes.parent_kind(nodes.parent_id(parent))) {
                    (Some(annotation), ..) => self.annotated(Some(annotation)),
                    (_, Some(value), _) => self.value(value),
                    (.., AstKind::ForOfStatement(each)) => {
                        let item = self.wrap_value(&each.right, Term::Element);
                        if each.r#await { self.wrap(item, Term::Awaited) } else { item }
                    }
                    _ => UNKNOWN,
                }
            }
            AstKind::FormalParameter(parameter) => match &parameter.type_annotation {
                Some(annotation) if self.snippet_imports.is_some() => self.annotated(Some(annotation)),
                None if self.snippet_imports.is_some() => self.expected_parameter(parent).unwrap_or(UNKNOWN),
                // A callback may claim a narrower type than what it really gets.
                Some(annotation) => {
                    let both = [Some(self.annotated(Some(annotation))), self.callback_parameter(parent, parameter)];
                    self.union(both.into_iter().flatten().collect())
                }
                None => self.callback_parameter(parent, parameter).unwrap_or(UNKNOWN),
            },
            _ => UNKNOWN,
        }
    }

    /// A function written as an argument takes its parameter types from what it is passed to.
    fn callback_parameter(&mut self, node: NodeId, parameter: &FormalParameter<'a>) -> Option<TermId> {
        let nodes = self.semantic.nodes();
        let function = nodes.parent_id(nodes.parent_id(node));
        let (AstKind::FormalParameters(all), AstKind::CallExpression(call)) =
            (nodes.parent_kind(node), nodes.parent_kind(function))
        else {
            return None;
        };
        let argument = call.arguments.iter().position(|argument| argument.span() == self.kind(function).span());
        let (argument, parameter) = argument.zip(all.items.iter().position(|other| other.span == parameter.span))?;
        let callee = self.value(&call.callee);
        Some(self.wrap(callee, |callee| Term::CallbackParameter {
            callee,
            argument: argument as u16,
            parameter: parameter as u16,
        }))
    }
}
