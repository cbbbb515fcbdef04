//! Fills in the fine facts: parameters, overloads, and whether a declaration lists all its members.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_semantic::{NodeId, SymbolId};
use oxc_span::GetSpan;

use super::declarations::{Member, key_name};
use super::facts::{DeclFlags, DeclId, DeclKind, Details, Term, TermId, TermList};
use super::fine::{Contract, Form, Need, Parameter};
use super::{Builder, UNKNOWN, Unfilled};

impl<'a> Builder<'_, 'a> {
    pub(super) fn is_fine(&self) -> bool {
        self.facts.fine.is_some()
    }

    /// `plain` again, with a form if those are wanted.
    pub(super) fn formed(&mut self, plain: TermId, form: impl FnOnce(&mut Self) -> Form) -> TermId {
        if !self.is_fine() {
            return plain;
        }
        let form = form(self);
        let copy = self.facts.terms.push(self.facts.terms[plain]);
        self.facts.fine.get_or_insert_default().forms.insert(copy, form);
        copy
    }

    /// `this`, as a type or a value.
    pub(super) fn own_type(&mut self, node: NodeId) -> TermId {
        let plain = self.this_at(node);
        let is_type = matches!(self.kind(node), AstKind::TSThisType(_));
        if !self.is_fine() || !(is_type || matches!(self.facts.terms[plain], Term::Instance(..))) {
            return plain;
        }
        let known = self.own_types.get(&plain).copied();
        let own = known.unwrap_or_else(|| self.formed(plain, |_| Form::This));
        self.own_types.insert(plain, own);
        own
    }

    /// The type of `const X` after `interface X`, which plain terms leave unknown.
    pub(super) fn value_named_like_type(&mut self, symbol: SymbolId) -> TermId {
        let mut later = self.semantic.scoping().symbol_redeclarations(symbol).iter();
        let name = later.find_map(|it| self.kind(it.declaration).as_variable_declarator()?.id.get_binding_identifier());
        name.map_or(UNKNOWN, |name| {
            self.formed(UNKNOWN, |this| {
                let value = this.pattern_type(name.node_id());
                Form::Any(this.list(&[value]))
            })
        })
    }

    /// For a declaration that is filled already.
    #[inline(never)]
    pub(super) fn read_contract(&mut self, decl: DeclId, node: NodeId) {
        let mut contract = Contract::default();
        let mut flags = DeclFlags::empty();
        let kind = self.kind(node);
        if let Some(parameters) = parameters_of(kind) {
            contract.parameters = self.parameters(decl, parameters);
        }
        match kind {
            AstKind::Function(function) => match &function.body {
                Some(body) => flags.set(DeclFlags::UNLISTED, self.reads_arguments(body.span)),
                None => flags |= DeclFlags::BODILESS,
            },
            AstKind::Class(class) => flags |= self.read_class(class, &mut contract),
            AstKind::TSInterfaceDeclaration(interface) => {
                flags |= self.read_signatures(&interface.body.body, &mut contract);
                let augments =
                    |kind| matches!(kind, AstKind::TSExternalModuleDeclaration(_) | AstKind::TSGlobalDeclaration(_));
                flags.set(DeclFlags::AUGMENTS, self.semantic.nodes().ancestor_kinds(node).any(augments));
            }
            AstKind::TSTypeLiteral(literal) => flags |= self.read_signatures(&literal.members, &mut contract),
            AstKind::TSNamespaceDeclaration(_) => flags |= DeclFlags::NAMESPACE,
            AstKind::TSTypeParameter(parameter) => {
                contract.fallback = parameter.default.as_ref().map(|default| self.type_of(default))
            }
            _ => {}
        }
        if matches!(self.facts.decls[decl].kind, DeclKind::Method | DeclKind::Property | DeclKind::EnumMember) {
            let member = if kind.is_function_like() { self.semantic.nodes().parent_kind(node) } else { kind };
            let tags = crate::module::doc_tags_at(self.semantic, member.span().start);
            flags.set(DeclFlags::DISCOURAGED, tags.is_some_and(|tags| super::fine::discourages(&tags)));
        }
        self.facts.decls[decl].flags |= flags;
        let Contract { parameters, calls, constructors, assigned, fallback } = &contract;
        if parameters.len() + calls.len() + constructors.len() + assigned.len() > 0 || fallback.is_some() {
            self.facts.fine.get_or_insert_default().contracts.insert(decl, contract);
        }
    }

    fn parameters(&mut self, function: DeclId, parameters: &FormalParameters<'a>) -> Vec<Parameter> {
        let stated = self.facts.decls[function].details.as_ref().map_or_else(TermList::default, |it| it.parameters);
        let mut all = Vec::with_capacity(parameters.parameters_count());
        for (at, parameter) in parameters.items.iter().enumerate() {
            let ty = match &parameter.type_annotation {
                Some(_) => self.facts.list(stated)[at],
                None if self.semantic.source_type().is_typescript() && parameter.initializer.is_none() => UNKNOWN,
                None => self.keys_read_from(&parameter.pattern),
            };
            let takes_void = parameter.type_annotation.as_ref().is_some_and(|it| has_void(&it.type_annotation));
            let is_optional =
                parameter.optional || parameter.initializer.is_some() || takes_void || self.may_be_left_out(parameter);
            let name = parameter.pattern.get_binding_identifier().map(|name| self.name(name.name.as_str()));
            all.push(Parameter { name, ty, need: if is_optional { Need::Optional } else { Need::Required } });
        }
        if let Some(rest) = &parameters.rest {
            let name = rest.rest.argument.get_binding_identifier().map(|name| self.name(name.name.as_str()));
            all.push(Parameter { name, ty: self.annotated(rest.type_annotation.as_deref()), need: Need::Rest });
        }
        all
    }

    /// JavaScript has no mark for an optional parameter but JSDoc's brackets, and a body that tests for it.
    fn may_be_left_out(&self, parameter: &FormalParameter<'a>) -> bool {
        let (semantic, nodes) = (self.semantic, self.semantic.nodes());
        let Some(name) = parameter.pattern.get_binding_identifier().filter(|_| !semantic.source_type().is_typescript())
        else {
            return false;
        };
        let comments = semantic.comments();
        let above = comments[..comments.partition_point(|it| it.span.start < parameter.span.start)].last();
        let doc = above.map_or("", |it| it.span.source_text(semantic.source_text()));
        let is_bracketed = |mark: &str| doc.contains(&mark.replace('_', name.name.as_str()));
        ["[_]", "[_=", "=} _"].into_iter().any(is_bracketed)
            || semantic.symbol_references(name.symbol_id()).any(|it| it.is_write() || is_tested(nodes, it.node_id()))
    }

    /// An object with the keys that a function takes out of an untyped parameter.
    pub(super) fn keys_read_from(&mut self, pattern: &BindingPattern<'a>) -> TermId {
        let mut keys = Vec::new();
        match pattern {
            BindingPattern::ObjectPattern(object) => keys.extend(pattern_keys(object)),
            BindingPattern::BindingIdentifier(name) => self.find_reads(name.symbol_id(), &mut keys),
            BindingPattern::AssignmentPattern(defaulted) => return self.keys_read_from(&defaulted.left),
            BindingPattern::ArrayPattern(_) => {}
        }
        keys.sort_by_key(|key| (key.name, key.offset));
        keys.dedup_by_key(|key| key.name);
        if keys.is_empty() {
            return UNKNOWN;
        }
        let object = self.add_decl("", DeclKind::Object, pattern.span().start, DeclFlags::UNLISTED);
        self.add_members(object, keys, Details::default());
        self.term(Term::Decl(object))
    }

    fn find_reads(&self, symbol: SymbolId, keys: &mut Vec<Member<'a>>) {
        let nodes = self.semantic.nodes();
        for reference in self.semantic.symbol_references(symbol) {
            let parent = nodes.parent_id(reference.node_id());
            match self.kind(parent) {
                AstKind::StaticMemberExpression(read) => {
                    let is_called = matches!(nodes.parent_kind(parent), AstKind::CallExpression(call) if call.callee.span() == read.span);
                    let name = &read.property;
                    keys.extend((!is_called).then(|| optional(name.name.as_str(), name.span.start, name.node_id())));
                }
                AstKind::VariableDeclarator(VariableDeclarator {
                    id: BindingPattern::ObjectPattern(object), ..
                }) => keys.extend(pattern_keys(object)),
                _ => {}
            }
        }
    }

    fn reads_arguments(&mut self, body: oxc_span::Span) -> bool {
        let semantic = self.semantic;
        let reads = self.argument_reads.get_or_insert_with(|| {
            let unresolved = semantic.scoping().root_unresolved_references().iter();
            let ids = unresolved.filter(|(name, _)| name.as_str() == "arguments").flat_map(|(_, ids)| ids.iter());
            let mut reads: Vec<u32> =
                ids.map(|&id| semantic.reference_span(semantic.scoping().get_reference(id)).start).collect();
            reads.sort_unstable();
            reads
        });
        reads.get(reads.partition_point(|&at| at < body.start)).is_some_and(|&at| at < body.end)
    }

    fn function_at(&mut self, node: NodeId) -> Option<DeclId> {
        let term = self.declared(node);
        if let Term::Decl(decl) = self.facts.terms[term] { Some(decl) } else { None }
    }

    fn read_signatures(&mut self, signatures: &[TSSignature<'a>], contract: &mut Contract) -> DeclFlags {
        let mut is_unlisted = false;
        for signature in signatures {
            match signature {
                TSSignature::TSCallSignatureDeclaration(call) => {
                    contract.calls.extend(self.function_at(call.node_id()))
                }
                TSSignature::TSConstructSignatureDeclaration(new) => {
                    contract.constructors.extend(self.function_at(new.node_id()))
                }
                TSSignature::TSIndexSignature(index) => {
                    contract.fallback = Some(self.annotated(Some(&index.type_annotation)))
                }
                TSSignature::TSPropertySignature(property) => is_unlisted |= may_be_any_name(&property.key),
                TSSignature::TSMethodSignature(method) => is_unlisted |= may_be_any_name(&method.key),
            }
        }
        if is_unlisted { DeclFlags::UNLISTED } else { DeclFlags::empty() }
    }

    fn read_class(&mut self, class: &Class<'a>, contract: &mut Contract) -> DeclFlags {
        let mut is_unlisted = !class.decorators.is_empty();
        for element in &class.body.body {
            match element {
                ClassElement::MethodDefinition(method) if method.kind.is_constructor() => {
                    contract.constructors.extend(self.function_at(method.value.node_id()))
                }
                ClassElement::TSIndexSignature(index) => {
                    contract.fallback = Some(self.annotated(Some(&index.type_annotation)))
                }
                _ => is_unlisted |= element.property_key().is_some_and(may_be_any_name),
            }
        }
        if !self.semantic.source_type().is_typescript() {
            is_unlisted |= self.read_assigned_members(class, contract);
        }
        if is_unlisted { DeclFlags::UNLISTED } else { DeclFlags::empty() }
    }

    /// Tells whether the class may get members in some way that does not spell them out.
    fn read_assigned_members(&mut self, class: &Class<'a>, contract: &mut Contract) -> bool {
        let nodes = self.semantic.nodes();
        let is_extended = |symbol| {
            self.semantic.symbol_references(symbol).any(|it| match nodes.parent_kind(it.node_id()) {
                AstKind::StaticMemberExpression(member) => member.property.name == "prototype",
                parent => matches!(parent, AstKind::CallExpression(_)),
            })
        };
        let mut is_unlisted = class.id.as_ref().is_some_and(|id| is_extended(id.symbol_id()));
        let mut seen = rustc_hash::FxHashSet::default();
        // Nodes are stored in source order.
        let after = (class.node_id().index()..nodes.len()).map(NodeId::new);
        for node in after.take_while(|node| nodes.kind(*node).span().start < class.span.end) {
            let parent = match nodes.kind(node) {
                AstKind::ThisExpression(_) => nodes.parent_id(node),
                AstKind::NewExpression(new) => {
                    is_unlisted |= new.callee.is_specific_id("Proxy");
                    continue;
                }
                _ => continue,
            };
            match (nodes.kind(parent), nodes.parent_kind(parent)) {
                (AstKind::StaticMemberExpression(member), AstKind::AssignmentExpression(assignment))
                    if assignment.left.span() == member.span && seen.insert(member.property.name.as_str()) =>
                {
                    let (name, offset) = (member.property.name.as_str(), member.property.span.start);
                    let property = self.add_decl(name, DeclKind::Property, offset, DeclFlags::OPTIONAL);
                    let value = self.value(&assignment.right);
                    self.facts.decls[property].ty = self.opaque(vec![value]);
                    contract.assigned.push(property);
                }
                (AstKind::CallExpression(call), _) => is_unlisted |= call.callee_name() != Some("bind"),
                (AstKind::ComputedMemberExpression(_) | AstKind::VariableDeclarator(_), _) => is_unlisted = true,
                _ => {}
            }
        }
        is_unlisted
    }

    pub(super) fn read_assigned_exports(&mut self) {
        let is_all = |object: &Expression| object.is_specific_member_access("module", "exports");
        for node in self.semantic.nodes().iter() {
            let AstKind::AssignmentExpression(assignment) = node.kind() else { continue };
            let AssignmentTarget::StaticMemberExpression(target) = &assignment.left else { continue };
            let name = target.property.name.as_str();
            let values: Vec<(&'a str, &Expression<'a>)> = match assignment.right.get_inner_expression() {
                value if target.object.is_specific_id("exports") || is_all(&target.object) => vec![(name, value)],
                _ if !target.object.is_specific_id("module") || name != "exports" => continue,
                Expression::ObjectExpression(object) => (object.properties.iter())
                    .filter_map(|it| it.as_property().and_then(|it| Some((key_name(&it.key)?, &it.value))))
                    .collect(),
                value => vec![("default", value)],
            };
            for (name, value) in values {
                let export = (self.name(name), self.value(value));
                self.facts.fine.get_or_insert_default().assigned_exports.push(export);
            }
        }
    }
}

/// Whether the code asks if the value is there.
pub(super) fn is_tested(nodes: &oxc_semantic::AstNodes, value: NodeId) -> bool {
    let span = nodes.kind(value).span();
    match nodes.parent_kind(value) {
        AstKind::IfStatement(_) => true,
        AstKind::ConditionalExpression(choice) => choice.test.span() == span,
        AstKind::LogicalExpression(logic) => logic.left.span() == span || is_tested(nodes, nodes.parent_id(value)),
        AstKind::UnaryExpression(unary) => unary.operator.is_not() || unary.operator.is_typeof(),
        AstKind::BinaryExpression(test) => [&test.left, &test.right].iter().any(|it| it.is_null_or_undefined()),
        AstKind::StaticMemberExpression(member) => member.optional,
        AstKind::CallExpression(call) => call.optional && call.callee.span() == span,
        AstKind::SpreadElement(_) => matches!(nodes.parent_kind(nodes.parent_id(value)), AstKind::ObjectExpression(_)),
        _ => false,
    }
}

fn parameters_of<'a>(node: AstKind<'a>) -> Option<&'a FormalParameters<'a>> {
    Some(match node {
        AstKind::Function(it) => &it.params,
        AstKind::ArrowFunctionExpression(it) => &it.params,
        AstKind::TSFunctionType(it) => &it.params,
        AstKind::TSConstructorType(it) => &it.params,
        AstKind::TSMethodSignature(it) => &it.params,
        AstKind::TSCallSignatureDeclaration(it) => &it.params,
        AstKind::TSConstructSignatureDeclaration(it) => &it.params,
        _ => return None,
    })
}

fn optional(name: &str, offset: u32, node: NodeId) -> Member<'_> {
    Member { name, kind: DeclKind::Property, offset, flags: DeclFlags::OPTIONAL, source: Unfilled::Node(node) }
}

fn pattern_keys<'a>(object: &ObjectPattern<'a>) -> impl Iterator<Item = Member<'a>> {
    object.properties.iter().filter_map(|it| Some(optional(key_name(&it.key)?, it.key.span().start, it.node_id())))
}

/// A computed key, unless it is a well-known symbol.
fn may_be_any_name(key: &PropertyKey) -> bool {
    let is_symbol = matches!(key, PropertyKey::StaticMemberExpression(key) if key.object.is_specific_id("Symbol"));
    key_name(key).is_none() && !is_symbol
}

/// An argument of type `void` may be left out.
fn has_void(ty: &TSType) -> bool {
    match ty {
        TSType::TSUnionType(union) => union.types.iter().any(has_void),
        _ => matches!(ty, TSType::TSVoidKeyword(_)),
    }
}
