//! Where code names a member, and where a value goes out of sight.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_semantic::NodeId;
use oxc_span::GetSpan;

use super::declarations::key_name;
use super::facts::{Access, Flow, Sink, Term, TermId};
use super::types::literal_names;
use super::{Builder, UNKNOWN};

/// How many literals and conditions around a value are looked through for the call it ends up in.
const MAX_WRAPPERS: usize = 16;

impl<'a> Builder<'_, 'a> {
    pub(super) fn read_nodes(&mut self) {
        let nodes = self.semantic.nodes();
        for (id, node) in nodes.iter_enumerated() {
            match node.kind() {
                AstKind::IdentifierReference(_) | AstKind::ThisExpression(_) | AstKind::AwaitExpression(_) => {
                    self.read_flow(id)
                }
                AstKind::StaticMemberExpression(member) => {
                    self.access_on(&member.object, member.property.name.as_str(), member.property.span.start);
                    self.read_flow(id);
                }
                AstKind::PrivateFieldExpression(_) => self.read_flow(id),
                AstKind::ComputedMemberExpression(member) => self.read_index(id, member),
                AstKind::CallExpression(CallExpression { arguments, .. })
                | AstKind::NewExpression(NewExpression { arguments, .. }) => {
                    self.read_named_arguments(arguments);
                    self.read_flow(id);
                }
                AstKind::ReturnStatement(_) => self.note_return(id),
                AstKind::ObjectPattern(pattern) => self.read_pattern(id, pattern),
                AstKind::AssignmentTargetPropertyIdentifier(property) => {
                    self.access(UNKNOWN, property.binding.name.as_str(), property.span.start)
                }
                AstKind::AssignmentTargetPropertyProperty(property) => {
                    self.access(UNKNOWN, key_name(&property.name).unwrap_or_default(), property.span.start)
                }
                AstKind::JSXMemberExpression(member) => {
                    self.access(UNKNOWN, member.property.name.as_str(), member.span.start)
                }
                AstKind::BinaryExpression(BinaryExpression { operator: BinaryOperator::In, left, right, .. }) => {
                    match left {
                        Expression::StringLiteral(name) => self.access_on(right, name.value.as_str(), name.span.start),
                        _ => self.flow_of(right, Sink::Enumerated),
                    }
                }
                AstKind::Class(_)
                | AstKind::TSEnumDeclaration(_)
                | AstKind::TSInterfaceDeclaration(_)
                | AstKind::TSTypeLiteral(_) => _ = self.declared(id),
                other => self.read_type(other),
            }
        }
    }

    pub(super) fn note_return(&mut self, exit: NodeId) {
        self.returns.entry(self.function_around(exit)).or_default().push(exit);
    }

    /// The function that is or holds `node`, or else `node`. Scopes lead there sooner than a long `else if` does.
    fn function_around(&self, node: NodeId) -> NodeId {
        let scoping = self.semantic.scoping();
        let scopes = scoping.scope_ancestors(self.semantic.nodes().get_node(node).scope_id());
        let mut holders = std::iter::once(node).chain(scopes.map(|scope| scoping.get_node_id(scope)));
        holders.find(|holder| self.kind(*holder).is_function_like()).unwrap_or(node)
    }

    /// Types name members too, and stop compiling without them.
    fn read_type(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::TSQualifiedName(name) => {
                let left = self.type_name(&name.left);
                self.access(left, name.right.name.as_str(), name.right.span.start);
            }
            AstKind::TSImportTypeQualifiedName(name) => self.access(UNKNOWN, name.right.name.as_str(), name.span.start),
            AstKind::TSIndexedAccessType(access) => self.read_keys(&access.object_type, &access.index_type),
            AstKind::TSTypeReference(reference) => match (
                reference.type_name.get_identifier_reference(),
                reference.type_arguments.as_ref().map(|list| &list.params[..]),
            ) {
                (Some(name), Some([keys, _])) if name.name == "Record" => self.flow_of_type(keys),
                (_, Some([object, keys])) if !literal_names(keys).is_empty() => self.read_keys(object, keys),
                _ => {}
            },
            AstKind::TSMappedType(mapped) => self.flow_of_type(&mapped.constraint),
            AstKind::TSTemplateLiteralType(template) => template.types.iter().for_each(|part| self.flow_of_type(part)),
            AstKind::TSTypeOperator(operator) if operator.operator == TSTypeOperatorOperator::Keyof => {
                let object = self.type_of(&operator.type_annotation);
                self.flow(object, Sink::Indexed);
            }
            _ => {}
        }
    }

    fn read_keys(&mut self, object: &TSType<'a>, keys: &TSType<'a>) {
        let object = self.type_of(object);
        literal_names(keys).into_iter().for_each(|name| self.access(object, name, keys.span().start));
    }

    /// An enum that gives a type its keys is used in full.
    fn flow_of_type(&mut self, keys: &TSType<'a>) {
        if let TSType::TSTypeReference(reference) = keys {
            let named = self.type_name(&reference.type_name);
            self.flow(named, Sink::Enumerated);
        }
    }

    fn read_index(&mut self, id: NodeId, member: &ComputedMemberExpression<'a>) {
        match member.static_property_name() {
            Some(name) => self.access_on(&member.object, name.as_str(), member.expression.span().start),
            None if member
                .expression
                .as_member_expression()
                .is_some_and(|key| key.object().is_specific_id("Symbol")) => {}
            None => match self.semantic.nodes().parent_kind(id) {
                AstKind::AssignmentExpression(assignment) if assignment.left.span() == member.span => {
                    self.flow_of(&member.object, Sink::Enumerated)
                }
                AstKind::CallExpression(call) if call.callee.span() == member.span => {
                    self.flow_of(&member.object, Sink::Dispatched)
                }
                _ => self.flow_of(&member.object, Sink::Indexed),
            },
        }
        self.read_flow(id);
    }

    fn read_pattern(&mut self, id: NodeId, pattern: &ObjectPattern<'a>) {
        let object = self.pattern_type(id);
        for property in &pattern.properties {
            match key_name(&property.key) {
                Some(name) => self.access(object, name, property.span.start),
                None => self.flow(object, Sink::Indexed),
            }
        }
        if pattern.rest.is_some() {
            self.flow(object, Sink::Enumerated);
        }
    }

    /// `spyOn(store, "save")`, `bindAll(this, ["a", "b"])` and `makeObservable(this, { a: action })`.
    fn read_named_arguments(&mut self, arguments: &[Argument<'a>]) {
        let [
            first @ (Argument::Identifier(_) | Argument::ThisExpression(_) | Argument::StaticMemberExpression(_)),
            rest @ ..,
        ] = arguments
        else {
            return;
        };
        for argument in rest.iter().filter_map(Argument::as_expression) {
            let literal = |value: &Expression<'a>| {
                if let Expression::StringLiteral(name) = value { Some(name.value.as_str()) } else { None }
            };
            let names: Vec<&'a str> = match argument {
                Expression::ArrayExpression(list) => {
                    list.elements.iter().filter_map(|item| literal(item.as_expression()?)).collect()
                }
                Expression::ObjectExpression(object) if matches!(first, Argument::ThisExpression(_)) => {
                    object.properties.iter().filter_map(|property| key_name(&property.as_property()?.key)).collect()
                }
                _ => literal(argument).into_iter().collect(),
            };
            names.into_iter().for_each(|name| self.access_on(first.to_expression(), name, argument.span().start));
        }
    }

    fn read_flow(&mut self, id: NodeId) {
        if let AstKind::IdentifierReference(name) = self.kind(id)
            && let Some(owner) = self.enum_of_sibling(name)
        {
            return self.access(owner, name.name.as_str(), name.span.start);
        }
        if let Some(sink) = self.sink_of(id) {
            let value = self.value_at(id);
            self.flow(value, sink);
        }
    }

    /// In an enum's initializers, its other members go by their bare names.
    fn enum_of_sibling(&mut self, name: &IdentifierReference<'a>) -> Option<TermId> {
        let scoping = self.semantic.scoping();
        let symbol = scoping
            .get_reference(name.reference_id.get()?)
            .symbol_id()
            .filter(|symbol| scoping.symbol_flags(*symbol).is_enum_member())?;
        let mut above = self.semantic.nodes().ancestor_ids(scoping.symbol_declaration(symbol));
        let owner = above.find(|node| matches!(self.kind(*node), AstKind::TSEnumDeclaration(_)))?;
        Some(self.declared(owner))
    }

    /// Where the value of an expression goes, unless it is somewhere that terms follow or that reads nothing.
    fn sink_of(&mut self, mut node: NodeId) -> Option<Sink> {
        let nodes = self.semantic.nodes();
        let (start, mut in_literal) = (node, false);
        for _ in 0..MAX_WRAPPERS {
            let (span, parent) = (self.kind(node).span(), nodes.parent_id(node));
            match self.kind(parent) {
                AstKind::CallExpression(CallExpression { callee, .. })
                | AstKind::NewExpression(NewExpression { callee, .. }) => {
                    return (callee.span() != span).then(|| Sink::Argument(self.value(callee)));
                }
                AstKind::ConditionalExpression(choice) if choice.test.span() == span => return None,
                AstKind::ObjectProperty(property) if property.value.span() != span => return None,
                AstKind::AssignmentExpression(assignment) if assignment.right.span() != span => return None,
                AstKind::TSAsExpression(TSAsExpression { type_annotation: claimed, .. })
                | AstKind::TSSatisfiesExpression(TSSatisfiesExpression { type_annotation: claimed, .. })
                    if matches!(claimed, TSType::TSTypeReference(_)) && !claimed.is_const_type_reference() =>
                {
                    let (value, slot) = (self.value_at(start), self.type_of(claimed));
                    self.flow(value, Sink::Stored(slot));
                }
                AstKind::ObjectProperty(_) | AstKind::ObjectExpression(_) | AstKind::ArrayExpression(_) => {
                    in_literal = true
                }
                AstKind::ParenthesizedExpression(_)
                | AstKind::ChainExpression(_)
                | AstKind::TSNonNullExpression(_)
                | AstKind::TSAsExpression(_)
                | AstKind::TSSatisfiesExpression(_)
                | AstKind::TSTypeAssertion(_)
                | AstKind::ConditionalExpression(_)
                | AstKind::LogicalExpression(_)
                | AstKind::JSXExpressionContainer(_) => {}
                AstKind::SpreadElement(_) if !matches!(nodes.parent_kind(parent), AstKind::ObjectExpression(_)) => {
                    break;
                }
                AstKind::SpreadElement(_) | AstKind::JSXSpreadAttribute(_) | AstKind::ForInStatement(_) => {
                    return Some(Sink::Enumerated);
                }
                AstKind::VariableDeclarator(variable) if variable.type_annotation.is_none() => break,
                AstKind::PropertyDefinition(field) if field.type_annotation.is_none() && !in_literal => {
                    return Some(Sink::Returned);
                }
                AstKind::VariableDeclarator(VariableDeclarator { type_annotation, .. })
                | AstKind::PropertyDefinition(PropertyDefinition { type_annotation, .. })
                | AstKind::FormalParameter(FormalParameter { type_annotation, .. }) => {
                    return Some(Sink::Stored(self.annotated(type_annotation.as_deref())));
                }
                AstKind::ReturnStatement(_) | AstKind::ArrowFunctionExpression(_) => {
                    return Some(self.sink_of_result(parent, in_literal));
                }
                AstKind::AssignmentExpression(_)
                | AstKind::AssignmentPattern(_)
                | AstKind::JSXAttribute(_)
                | AstKind::YieldExpression(_)
                | AstKind::TSExportAssignment(_) => return Some(Sink::Stored(UNKNOWN)),
                _ => break,
            }
            node = parent;
        }
        in_literal.then_some(Sink::Stored(UNKNOWN))
    }

    fn sink_of_result(&mut self, exit: NodeId, in_literal: bool) -> Sink {
        let nodes = self.semantic.nodes();
        let function = self.function_around(exit);
        match (self.kind(function), nodes.parent_kind(function)) {
            (AstKind::Function(Function { return_type: Some(declared), .. }), _)
            | (AstKind::ArrowFunctionExpression(ArrowFunctionExpression { return_type: Some(declared), .. }), _) => {
                Sink::Stored(self.annotated(Some(declared)))
            }
            (_, AstKind::CallExpression(call)) => Sink::Argument(self.value(&call.callee)),
            (_, AstKind::ObjectProperty(_) | AstKind::ArrayExpression(_)) => Sink::Produced,
            _ if in_literal => Sink::Stored(UNKNOWN),
            _ => Sink::Returned,
        }
    }

    fn access_on(&mut self, object: &Expression<'a>, name: &'a str, offset: u32) {
        let receiver = self.value(object);
        self.access(receiver, name, offset);
    }

    fn access(&mut self, receiver: TermId, name: &'a str, offset: u32) {
        let name = self.name(name);
        self.facts.accesses.push(Access { receiver, name, offset });
    }

    fn flow_of(&mut self, value: &Expression<'a>, sink: Sink) {
        let value = self.value(value);
        self.flow(value, sink);
    }

    fn flow(&mut self, value: TermId, sink: Sink) {
        let says_nothing =
            matches!(self.facts.terms[value], Term::Opaque(_) | Term::Nothing | Term::Primitive | Term::Global(_));
        if !says_nothing && self.flows.insert(Flow { value, sink }) {
            self.facts.flows.push(Flow { value, sink });
        }
    }
}
