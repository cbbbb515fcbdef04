//! Declarations other than classes: what each name stands for.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_semantic::{NodeId, SymbolId};
use oxc_span::GetSpan;

use super::facts::{DeclFlags, DeclId, DeclKind, Details, Term, TermId, TermList};
use super::{Builder, UNKNOWN, Unfilled};
use crate::ExportSource;

/// A member about to be declared.
pub(super) struct Member<'a> {
    pub name: &'a str,
    pub kind: DeclKind,
    pub offset: u32,
    pub flags: DeclFlags,
    pub source: Unfilled,
}

impl<'a> Builder<'_, 'a> {
    pub(super) fn symbol(&mut self, symbol: SymbolId) -> TermId {
        if let Some(term) = self.symbol_terms[symbol.index()] {
            return term;
        }
        let scoping = self.semantic.scoping();
        let term = match self.origins.bindings.get(&symbol) {
            Some(ExportSource::Named(import, name)) => {
                let name = self.facts.names.push(name.clone());
                self.term(Term::Import(*import, Some(name)))
            }
            Some(ExportSource::Namespace(import)) => self.term(Term::Import(*import, None)),
            _ => {
                // Overloads, merged interfaces, and a type and a value of one name: it is all of them.
                let mut nodes: Vec<NodeId> = scoping.symbol_declarations(symbol).collect();
                nodes.dedup();
                let terms = nodes.into_iter().map(|node| self.symbol_at(symbol, node)).collect();
                self.union(terms)
            }
        };
        self.symbol_terms[symbol.index()] = Some(term);
        term
    }

    fn symbol_at(&mut self, symbol: SymbolId, node: NodeId) -> TermId {
        match self.kind(node) {
            AstKind::VariableDeclarator(_) | AstKind::FormalParameter(_) | AstKind::FormalParameterRest(_) => {
                // A type of the same name may come first.
                let scoping = self.semantic.scoping();
                let own = scoping.symbol_redeclarations(symbol).iter().find(|it| it.declaration == node);
                let span = own.map_or(scoping.symbol_span(symbol), |it| it.span);
                let decl = self.add_decl(
                    span.source_text(self.semantic.source_text()),
                    DeclKind::Variable,
                    span.start,
                    DeclFlags::empty(),
                );
                self.unfilled.push((decl, Unfilled::Binding(symbol)));
                self.term(Term::Decl(decl))
            }
            _ => self.declared(node),
        }
    }

    /// The term for what `node` declares, named or not.
    pub(super) fn declared(&mut self, node: NodeId) -> TermId {
        if let Some(term) = self.node_terms[node.index()] {
            return term;
        }
        let (kind, id) = match self.kind(node) {
            AstKind::Function(function) => (DeclKind::Function, function.id.as_ref()),
            AstKind::ArrowFunctionExpression(_)
            | AstKind::TSFunctionType(_)
            | AstKind::TSConstructorType(_)
            | AstKind::TSCallSignatureDeclaration(_)
            | AstKind::TSConstructSignatureDeclaration(_) => (DeclKind::Function, None),
            AstKind::Class(class) => (DeclKind::Class, class.id.as_ref()),
            AstKind::TSInterfaceDeclaration(interface) => (DeclKind::Interface, Some(&interface.id)),
            AstKind::TSTypeLiteral(_) => (DeclKind::Interface, None),
            AstKind::ObjectExpression(_) => (DeclKind::Object, None),
            AstKind::TSNamespaceDeclaration(namespace) => (DeclKind::Object, Some(&namespace.id)),
            AstKind::TSTypeAliasDeclaration(alias) => (DeclKind::Alias, Some(&alias.id)),
            AstKind::TSTypeParameter(parameter) => (DeclKind::TypeParameter, Some(&parameter.name)),
            AstKind::TSEnumDeclaration(enumeration) => (DeclKind::Enum, Some(&enumeration.id)),
            _ => return UNKNOWN,
        };
        let (name, offset) = id.map_or(("", self.kind(node).span().start), |id| (id.name.as_str(), id.span.start));
        let decl = self.add_decl(name, kind, offset, DeclFlags::empty());
        self.unfilled.push((decl, Unfilled::Node(node)));
        let term = self.term(Term::Decl(decl));
        self.node_terms[node.index()] = Some(term);
        term
    }

    #[inline(never)]
    pub(super) fn fill(&mut self, decl: DeclId, node: NodeId) {
        let mut details = Details::default();
        let ty = match self.kind(node) {
            AstKind::Function(function) => {
                details = self.signature(function.type_parameters.as_deref(), &function.params);
                if function.generator && function.return_type.is_none() {
                    UNKNOWN
                } else {
                    self.result(node, function.return_type.as_deref(), function.r#async)
                }
            }
            AstKind::ArrowFunctionExpression(arrow) => {
                details = self.signature(arrow.type_parameters.as_deref(), &arrow.params);
                self.result(node, arrow.return_type.as_deref(), arrow.r#async)
            }
            AstKind::TSFunctionType(function) => {
                details = self.signature(function.type_parameters.as_deref(), &function.params);
                self.annotated(Some(&function.return_type))
            }
            AstKind::TSConstructorType(constructor) => {
                details = self.signature(constructor.type_parameters.as_deref(), &constructor.params);
                self.annotated(Some(&constructor.return_type))
            }
            AstKind::TSMethodSignature(method) => {
                details = self.signature(method.type_parameters.as_deref(), &method.params);
                self.annotated(method.return_type.as_deref())
            }
            AstKind::TSCallSignatureDeclaration(TSCallSignatureDeclaration {
                type_parameters,
                params,
                return_type,
                ..
            })
            | AstKind::TSConstructSignatureDeclaration(TSConstructSignatureDeclaration {
                type_parameters,
                params,
                return_type,
                ..
            }) => {
                details = self.signature(type_parameters.as_deref(), params);
                self.annotated(return_type.as_deref())
            }
            AstKind::TSTypeAliasDeclaration(alias) => {
                details.type_parameters = self.type_parameters(alias.type_parameters.as_deref());
                self.type_of(&alias.type_annotation)
            }
            AstKind::Class(class) => return self.fill_class(decl, class),
            AstKind::TSInterfaceDeclaration(interface) => return self.fill_interface(decl, interface),
            AstKind::TSTypeLiteral(literal) => return self.fill_signatures(decl, &literal.members, details),
            AstKind::ObjectExpression(object) => return self.fill_object(decl, object),
            AstKind::TSNamespaceDeclaration(namespace) => return self.fill_namespace(decl, namespace),
            AstKind::TSEnumDeclaration(enumeration) => return self.fill_enum(decl, enumeration),
            other => return self.facts.decls[decl].ty = self.slot_type(other),
        };
        self.facts.decls[decl].ty = ty;
        self.facts.decls[decl].details = Some(Box::new(details));
    }

    /// The type of a property or type parameter.
    fn slot_type(&mut self, node: AstKind<'a>) -> TermId {
        match node {
            AstKind::TSTypeParameter(parameter) => {
                parameter.constraint.as_ref().map_or(UNKNOWN, |bound| self.type_of(bound))
            }
            AstKind::TSPropertySignature(property) => self.annotated(property.type_annotation.as_deref()),
            AstKind::PropertyDefinition(field) => {
                self.annotated_or_inferred(field.type_annotation.as_deref(), field.value.as_ref())
            }
            AstKind::AccessorProperty(field) => {
                self.annotated_or_inferred(field.type_annotation.as_deref(), field.value.as_ref())
            }
            AstKind::ObjectProperty(property) if property.kind == PropertyKind::Init => {
                self.annotated_or_inferred(None, Some(&property.value))
            }
            AstKind::MethodDefinition(getter) if getter.kind == MethodDefinitionKind::Get => {
                self.result(getter.value.node_id(), getter.value.return_type.as_deref(), false)
            }
            AstKind::BindingIdentifier(name) => self.symbol(name.symbol_id()),
            AstKind::BindingProperty(property) => self.keys_read_from(&property.value),
            _ => UNKNOWN,
        }
    }

    /// For a slot that can be assigned again. In JavaScript nothing limits what it gets then.
    pub(super) fn annotated_or_inferred(
        &mut self,
        annotation: Option<&TSTypeAnnotation<'a>>,
        initial: Option<&Expression<'a>>,
    ) -> TermId {
        if annotation.is_some() {
            return self.annotated(annotation);
        }
        let initial = initial.map_or(UNKNOWN, |value| self.value(value));
        if self.semantic.source_type().is_typescript() {
            self.wrap(initial, Term::Widened)
        } else {
            self.opaque(vec![initial])
        }
    }

    pub(super) fn signature(
        &mut self,
        generics: Option<&TSTypeParameterDeclaration<'a>>,
        parameters: &FormalParameters<'a>,
    ) -> Details {
        let mut types: Vec<TermId> =
            parameters.items.iter().map(|parameter| self.annotated(parameter.type_annotation.as_deref())).collect();
        if let Some(rest) = &parameters.rest {
            let all = self.annotated(rest.type_annotation.as_deref());
            types.push(self.wrap(all, Term::Element));
        }
        Details { parameters: self.list(&types), type_parameters: self.type_parameters(generics), ..Details::default() }
    }

    pub(super) fn type_parameters(&mut self, generics: Option<&TSTypeParameterDeclaration<'a>>) -> TermList {
        let terms: Vec<TermId> = generics
            .iter()
            .flat_map(|generics| &generics.params)
            .map(|parameter| self.declared(parameter.node_id()))
            .collect();
        self.list(&terms)
    }

    fn result(&mut self, function: NodeId, annotation: Option<&TSTypeAnnotation<'a>>, is_async: bool) -> TermId {
        if annotation.is_some() {
            return self.annotated(annotation);
        }
        let values = match self.kind(function) {
            AstKind::ArrowFunctionExpression(arrow) if arrow.body.as_expression().is_some() => {
                Vec::from_iter(arrow.body.as_expression())
            }
            _ => (self.returns.get(&function).into_iter().flatten())
                .filter_map(|exit| self.kind(*exit).as_return_statement()?.argument.as_ref())
                .collect(),
        };
        let terms = values.into_iter().map(|value| self.value(value)).collect();
        let result = self.union(terms);
        if is_async { self.wrap(result, Term::Promise) } else { result }
    }

    pub(super) fn add_members(&mut self, owner: DeclId, members: Vec<Member<'a>>, mut details: Details) {
        let start = self.facts.decls.next_idx().raw();
        for Member { name, kind, offset, flags, source } in members {
            let decl = self.add_decl(name, kind, offset, flags);
            self.unfilled.push((decl, source));
        }
        details.members = start..self.facts.decls.next_idx().raw();
        self.facts.decls[owner].details = Some(Box::new(details));
    }

    fn fill_interface(&mut self, decl: DeclId, interface: &TSInterfaceDeclaration<'a>) {
        let bases: Vec<TermId> = (interface.extends.iter())
            .map(|base| {
                let name = self.type_name(&base.type_name);
                self.instance(name, base.type_arguments.as_deref())
            })
            .collect();
        let details = Details {
            extends: self.list(&bases),
            type_parameters: self.type_parameters(interface.type_parameters.as_deref()),
            ..Details::default()
        };
        self.fill_signatures(decl, &interface.body.body, details);
    }

    fn fill_signatures(&mut self, decl: DeclId, signatures: &[TSSignature<'a>], details: Details) {
        let (mut members, mut others) = (Vec::new(), Vec::new());
        for signature in signatures {
            let (key, kind, is_optional, node) = match signature {
                TSSignature::TSPropertySignature(property) => {
                    (&property.key, DeclKind::Property, property.optional, property.node_id())
                }
                TSSignature::TSMethodSignature(method) => {
                    let kind = if method.kind == TSMethodSignatureKind::Method {
                        DeclKind::Method
                    } else {
                        DeclKind::Property
                    };
                    (&method.key, kind, method.optional, method.node_id())
                }
                unnamed => {
                    others
                        .extend(self.types_within(|finder| oxc_ast_visit::Visit::visit_ts_signature(finder, unnamed)));
                    continue;
                }
            };
            let flags = if is_optional { DeclFlags::OPTIONAL } else { DeclFlags::empty() };
            members.extend(key_name(key).map(|name| Member {
                name,
                kind,
                offset: key.span().start,
                flags,
                source: Unfilled::Node(node),
            }));
        }
        self.facts.decls[decl].ty = self.opaque(others);
        self.add_members(decl, members, details);
    }

    fn fill_object(&mut self, decl: DeclId, object: &ObjectExpression<'a>) {
        let (mut members, mut others) = (Vec::new(), Vec::new());
        for property in &object.properties {
            match property {
                ObjectPropertyKind::ObjectProperty(property) => match key_name(&property.key) {
                    Some(name) => {
                        members.push(plain_member(name, DeclKind::Property, property.span.start, property.node_id()))
                    }
                    None => others.push(self.value(&property.value)),
                },
                ObjectPropertyKind::SpreadProperty(spread) => others.push(self.value(&spread.argument)),
            }
        }
        self.facts.decls[decl].flags.set(DeclFlags::OPEN, !others.is_empty());
        self.facts.decls[decl].ty = self.opaque(others);
        self.add_members(decl, members, Details::default());
    }

    fn fill_namespace(&mut self, decl: DeclId, namespace: &TSNamespaceDeclaration<'a>) {
        let names: Vec<&BindingIdentifier<'a>> = match &namespace.body {
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => vec![&inner.id],
            TSNamespaceDeclarationBody::TSModuleBlock(block) => (block.body.iter())
                .filter_map(|statement| {
                    if let Statement::ExportDeclaration(export) = statement {
                        Some(&export.declaration)
                    } else {
                        statement.as_declaration()
                    }
                })
                .flat_map(crate::module::declared_names)
                .collect(),
        };
        let members = names
            .into_iter()
            .map(|name| plain_member(name.name.as_str(), DeclKind::Property, name.span.start, name.node_id()))
            .collect();
        self.add_members(decl, members, Details::default());
    }

    fn fill_enum(&mut self, decl: DeclId, enumeration: &TSEnumDeclaration<'a>) {
        let member = |member: &TSEnumMember<'a>| {
            let is_kept = enumeration.declare || self.has_keep_tag(member.span.start);
            let plain = plain_member(
                member.id.static_name().as_str(),
                DeclKind::EnumMember,
                member.span.start,
                member.node_id(),
            );
            Member { flags: if is_kept { DeclFlags::KEPT } else { DeclFlags::empty() }, ..plain }
        };
        let members = enumeration.body.members.iter().map(member).collect();
        self.add_members(decl, members, Details::default());
    }

    pub(super) fn has_keep_tag(&self, start: u32) -> bool {
        crate::module::doc_tags_at(self.semantic, start).is_some_and(|doc| doc.keeps())
    }
}

fn plain_member(name: &str, kind: DeclKind, offset: u32, node: NodeId) -> Member<'_> {
    Member { name, kind, offset, flags: DeclFlags::empty(), source: Unfilled::Node(node) }
}

/// A key that is spelled out, unlike `[Symbol.iterator]`.
pub(super) fn key_name<'a>(key: &PropertyKey<'a>) -> Option<&'a str> {
    match key {
        PropertyKey::StaticIdentifier(name) => Some(name.name.as_str()),
        PropertyKey::PrivateIdentifier(name) => Some(name.name.as_str()),
        PropertyKey::StringLiteral(name) => Some(name.value.as_str()),
        _ => None,
    }
}
