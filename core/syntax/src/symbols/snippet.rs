//! Copies out what an example binds, names and passes.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_semantic::{NodeId, Semantic, SymbolId};
use oxc_span::{GetSpan, Span};

use super::declarations::key_name;
use super::expectations::Expectation;
use super::facts::{DeclFlags, DeclKind, Term, TermId};
use super::{Builder, UNKNOWN};
use crate::module::{Origins, outermost_wrapper};
use crate::snippet::PLACEHOLDER;
use crate::{Arguments, Literal, ModuleFacts, Naming, Purpose, SnippetFacts};

pub(crate) fn extract_snippet(semantic: &Semantic, module: &ModuleFacts, origins: &Origins) -> SnippetFacts {
    let mut builder = Builder::new(semantic, origins, false);
    builder.facts.fine = Some(Box::default());
    builder.snippet_imports =
        Some(module.imports.iter_enumerated().map(|(id, it)| (it.specifier_offset, id)).collect());
    let mut facts = SnippetFacts::default();
    for node in semantic.nodes().iter() {
        if let AstKind::ReturnStatement(_) = node.kind() {
            builder.note_return(node.id());
        }
        builder.read_namings(node.id(), &mut facts);
        builder.read_literal(node.id(), &mut facts);
        builder.read_additions(node.id(), &mut facts);
    }
    let scoping = semantic.scoping();
    let mut symbols: Vec<SymbolId> = scoping.iter_bindings_in(scoping.root_scope_id()).collect();
    symbols.sort_unstable();
    for symbol in symbols {
        let name = scoping.symbol_span(symbol).source_text(semantic.source_text());
        if name != PLACEHOLDER {
            facts.bindings.push((builder.name(name), builder.symbol_before(symbol, u32::MAX)));
        }
    }
    SnippetFacts { symbols: builder.finish(), ..facts }
}

impl<'a> Builder<'_, 'a> {
    /// Examples declare one name again and again, and mean the latest.
    pub(super) fn symbol_before(&mut self, symbol: SymbolId, offset: u32) -> TermId {
        let all = self.semantic.scoping().symbol_redeclarations(symbol);
        let latest = all[..all.partition_point(|it| it.span.start < offset)]
            .iter()
            .rfind(|it| self.kind(it.declaration).span().end <= offset);
        let Some(latest) = latest else { return self.symbol(symbol) };
        match self.kind(latest.declaration) {
            AstKind::VariableDeclarator(variable) => {
                let names = variable.id.get_binding_identifiers();
                let Some(name) = names.iter().find(|name| name.span == latest.span) else { return UNKNOWN };
                if let Some(term) = self.node_terms[name.node_id().index()] {
                    return term;
                }
                let decl = self.add_decl(name.name.as_str(), DeclKind::Variable, name.span.start, DeclFlags::empty());
                self.facts.decls[decl].ty = self.pattern_type(name.node_id());
                let term = self.term(Term::Decl(decl));
                *self.node_terms[name.node_id().index()].insert(term)
            }
            _ => self.imported_by(latest.declaration).unwrap_or_else(|| self.symbol(symbol)),
        }
    }

    fn imported_by(&mut self, specifier: NodeId) -> Option<TermId> {
        let name = match self.kind(specifier) {
            AstKind::ImportSpecifier(named) => Some(self.name(named.imported.name().as_str())),
            AstKind::ImportDefaultSpecifier(_) => Some(self.name("default")),
            AstKind::ImportNamespaceSpecifier(_) => None,
            _ => return None,
        };
        let AstKind::ImportDeclaration(import) = self.semantic.nodes().parent_kind(specifier) else { return None };
        let import = *self.snippet_imports.as_ref()?.get(&import.source.span.start)?;
        Some(self.term(Term::Import(import, name)))
    }

    fn read_namings(&mut self, node: NodeId, facts: &mut SnippetFacts) {
        let mut add = |this: &mut Self, term: TermId, name: &'a str, span: Span, purpose: Purpose| {
            if term != UNKNOWN && name != PLACEHOLDER && !span.is_empty() {
                facts.namings.push(Naming { term, name: this.name(name), offset: span.start, purpose });
            }
        };
        let (term, name, span) = match self.kind(node) {
            AstKind::ImportSpecifier(named) => {
                (self.imported_by(node).unwrap_or(UNKNOWN), named.imported.name().as_str(), named.imported.span())
            }
            AstKind::ImportDefaultSpecifier(it) => {
                (self.imported_by(node).unwrap_or(UNKNOWN), it.local.name.as_str(), it.span)
            }
            AstKind::IdentifierReference(it) => (self.reference(it), it.name.as_str(), it.span),
            AstKind::StaticMemberExpression(it) => (self.value_at(node), it.property.name.as_str(), it.property.span),
            AstKind::ComputedMemberExpression(it) => match it.static_property_name() {
                Some(name) => (self.value_at(node), name.as_str(), it.expression.span()),
                None => return,
            },
            AstKind::JSXMemberExpression(it) => {
                (self.jsx_member(node, it), it.property.name.as_str(), it.property.span)
            }
            AstKind::TSQualifiedName(it) => {
                let left = self.type_name(&it.left);
                (self.member(left, it.right.name.as_str()), it.right.name.as_str(), it.right.span)
            }
            AstKind::TSImportType(it) => {
                let Some(TSImportTypeQualifier::Identifier(name)) = &it.qualifier else { return };
                let module = self.loaded_by(node);
                (self.member(module, name.name.as_str()), name.name.as_str(), name.span)
            }
            AstKind::ObjectPattern(pattern) => {
                let object = self.pattern_type(node);
                for (name, key) in pattern.properties.iter().filter_map(|it| Some((key_name(&it.key)?, &it.key))) {
                    let term = self.member(object, name);
                    add(self, term, name, key.span(), Purpose::Value);
                }
                return;
            }
            _ => return,
        };
        if let Some(purpose) = self.purpose_of(node) {
            add(self, term, name, span, purpose);
        }
    }

    fn purpose_of(&self, node: NodeId) -> Option<Purpose> {
        use AstKind::*;
        let nodes = self.semantic.nodes();
        let outer = outermost_wrapper(nodes, node);
        let (span, parent) = (self.kind(outer).span(), nodes.parent_id(outer));
        let above = nodes.ancestor_kinds(node).find(|kind| !matches!(kind, JSXMemberExpression(_)));
        Some(match (self.kind(node), self.kind(parent)) {
            _ if matches!(above, Some(JSXClosingElement(_))) => return None,
            (ImportSpecifier(_) | ImportDefaultSpecifier(_), _) => Purpose::Import,
            (TSImportType(_), _) | (_, TSTypeReference(_) | TSInterfaceHeritage(_) | TSClassImplements(_)) => {
                Purpose::Type
            }
            (_, TSQualifiedName(_) | ExportSpecifier(_)) => Purpose::Qualifier,
            (_, CallExpression(it)) if it.callee.span() == span => self.call_at(parent, span, &it.arguments),
            (_, NewExpression(it)) if it.callee.span() == span => self.call_at(parent, span, &it.arguments),
            (_, JSXOpeningElement(_) | TaggedTemplateExpression(_) | Decorator(_)) => Purpose::Apply,
            _ => Purpose::Value,
        })
    }

    fn call_at(&self, call: NodeId, callee: Span, arguments: &[Argument<'a>]) -> Purpose {
        let is_gap = |it: &Argument| it.as_expression().is_none_or(|value| value.is_specific_id(PLACEHOLDER));
        let starts = arguments.iter().map(|it| it.span().start).chain([self.kind(call).span().end]);
        let ends = [callee.end].into_iter().chain(arguments.iter().map(|it| it.span().end));
        let is_new = matches!(self.kind(call), AstKind::NewExpression(_));
        Purpose::Call(Arguments {
            count: u16::try_from(arguments.len()).ok().filter(|_| !arguments.iter().any(is_gap)),
            is_new,
            has_comment: ends.zip(starts).any(|(from, to)| self.has_comment(from, to)),
            is_idle: !is_new && matches!(self.semantic.nodes().parent_kind(call), AstKind::ExpressionStatement(_)),
        })
    }

    fn has_comment(&self, from: u32, to: u32) -> bool {
        let comments = self.semantic.comments();
        comments.get(comments.partition_point(|it| it.span.start < from)).is_some_and(|it| it.span.start < to)
    }

    fn read_literal(&mut self, node: NodeId, facts: &mut SnippetFacts) {
        let (expectation, keys): (_, Vec<Option<(&'a str, Span)>>) = match self.kind(node) {
            AstKind::ObjectExpression(object) => {
                let key = |it: &ObjectPropertyKind<'a>| {
                    it.as_property().and_then(|it| Some((key_name(&it.key)?, it.key.span())))
                };
                (self.expectation(node), object.properties.iter().map(key).collect())
            }
            AstKind::JSXOpeningElement(element) => {
                let key = |it: &JSXAttributeItem<'a>| {
                    it.as_attribute()?.name.as_identifier().map(|name| (name.name.as_str(), name.span))
                };
                (self.expected_props(element), element.attributes.iter().map(key).collect())
            }
            _ => return,
        };
        let Some(Expectation { term, anchor, is_lenient }) = expectation else { return };
        let named = keys.iter().flatten().filter(|(name, _)| *name != PLACEHOLDER);
        let named: Vec<_> = named.map(|(name, span)| (self.name(name), span.start)).collect();
        let is_partial = named.len() < keys.len();
        facts.literals.push(Literal { expected: term, anchor, keys: named, is_partial, is_lenient });
    }

    /// What makes a value more than its declared type says.
    fn read_additions(&mut self, node: NodeId, facts: &mut SnippetFacts) {
        match self.kind(node) {
            AstKind::AssignmentExpression(assignment) => {
                let target = assignment.left.as_member_expression();
                facts.assigned.extend(target.and_then(|it| it.static_property_name()).map(crate::Name::from));
            }
            AstKind::BinaryExpression(test) if test.operator.is_instance_of() => {
                facts.narrowed.push(self.value(&test.left))
            }
            AstKind::BinaryExpression(test) if test.operator.is_in() => facts.narrowed.push(self.value(&test.right)),
            AstKind::CallExpression(call) if self.may_narrow(node, call) => {
                let receiver = call.callee.as_member_expression().map(MemberExpression::object);
                for value in call.arguments.iter().filter_map(Argument::as_expression).chain(receiver) {
                    facts.narrowed.push(self.value(value));
                }
            }
            AstKind::StaticMemberExpression(member) if super::contracts::is_tested(self.semantic.nodes(), node) => {
                facts.assigned.push(member.property.name.as_str().into())
            }
            AstKind::TSInterfaceDeclaration(_) => _ = self.declared(node),
            _ => {}
        }
    }

    /// A guard, an assertion, or a function or a plugin that adds members to a value.
    fn may_narrow(&self, node: NodeId, call: &CallExpression<'a>) -> bool {
        use AstKind::*;
        let adds = |name: &str| {
            ["assert", "definePropert", "decorate"].iter().any(|start| name.starts_with(start))
                || matches!(name, "assign" | "use" | "register" | "extend" | "plugin")
        };
        let is_tested = matches!(
            self.semantic.nodes().parent_kind(node),
            IfStatement(_) | ConditionalExpression(_) | LogicalExpression(_) | UnaryExpression(_)
        );
        is_tested || call.callee_name().is_some_and(adds)
    }
}
