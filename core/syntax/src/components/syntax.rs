//! Small questions about the syntax tree that every framework's reader asks.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_semantic::{NodeId, SymbolId};
use oxc_span::GetSpan;
use rustc_hash::FxHashSet;

use super::Reader;
use super::facts::Member;
use crate::Name;

impl<'s, 'a> Reader<'s, 'a> {
    pub(super) fn symbol_of(&self, identifier: &IdentifierReference) -> Option<SymbolId> {
        self.semantic.scoping().get_reference(identifier.reference_id.get()?).symbol_id()
    }

    pub(super) fn references(&self, symbol: SymbolId) -> impl Iterator<Item = NodeId> + use<'s, 'a> {
        self.semantic.symbol_references(symbol).map(oxc_semantic::Reference::node_id)
    }

    /// The uses of a name that the file does not declare.
    pub(super) fn global_references(&self, name: &str) -> Vec<NodeId> {
        let scoping = self.semantic.scoping();
        let references = scoping.root_unresolved_references().get(name).into_iter().flatten();
        references.map(|reference| scoping.get_reference(*reference).node_id()).collect()
    }

    pub(super) fn has_global(&self, name: &str) -> bool {
        self.semantic.scoping().root_unresolved_references().contains_key(name)
    }

    /// The calls of a compiler macro such as `defineProps`, which works whether or not it is imported.
    pub(super) fn macro_call(&self, name: &str) -> Option<&'a CallExpression<'a>> {
        self.semantic.nodes().iter().find_map(|node| match node.kind() {
            AstKind::CallExpression(call) if call.callee.is_specific_id(name) => Some(call),
            _ => None,
        })
    }

    /// The package and export that an identifier is imported from.
    pub(super) fn import_of(&self, identifier: &IdentifierReference) -> Option<(&'a str, &'a str)> {
        let nodes = self.semantic.nodes();
        let declaration = self.semantic.scoping().symbol_declaration(self.symbol_of(identifier)?);
        match (nodes.kind(declaration), nodes.parent_kind(declaration)) {
            (AstKind::ImportSpecifier(specifier), AstKind::ImportDeclaration(import)) => {
                Some((import.source.value.as_str(), specifier.imported.name().as_str()))
            }
            _ => None,
        }
    }

    /// The export of `package` that `callee` names. Those of Vue and Pinia may be imported automatically.
    pub(super) fn api(&self, callee: &Expression<'a>, package: &str) -> Option<&'a str> {
        let identifier = callee.get_identifier_reference()?;
        let is_automatic = matches!(package, "vue" | "pinia");
        if self.symbol_of(identifier).is_none() {
            return is_automatic.then_some(identifier.name.as_str());
        }
        let (source, name) = self.import_of(identifier)?;
        (source == package || (is_automatic && source == "#imports")).then_some(name)
    }

    /// The outermost of the parentheses and assertions around `node`, and what holds that.
    pub(super) fn context(&self, node: NodeId) -> (Span, AstKind<'a>) {
        let nodes = self.semantic.nodes();
        let node = crate::module::outermost_wrapper(nodes, node);
        (nodes.kind(node).span(), nodes.parent_kind(node))
    }

    /// `node` and all inside it. Nodes are numbered in the order that a walk enters them.
    pub(super) fn subtree(&self, node: NodeId) -> impl Iterator<Item = AstKind<'a>> + use<'s, 'a> {
        let nodes = self.semantic.nodes();
        let later = (node.index() + 1..nodes.len()).map(NodeId::from_usize);
        let inside = later.take_while(move |id| nodes.parent_id(*id) >= node);
        std::iter::once(node).chain(inside).map(|id| nodes.kind(id))
    }

    /// Every name that code inside `node` might read from an object: members, destructured keys and strings.
    pub(super) fn member_words(&self, node: NodeId, except: Span) -> FxHashSet<Name> {
        let word = |kind: AstKind| match kind {
            AstKind::StaticMemberExpression(member) => Some(member.property.name.as_str().into()),
            AstKind::BindingProperty(property) => property.key.static_name().map(Name::from),
            AstKind::AssignmentTargetPropertyIdentifier(target) => Some(target.binding.name.as_str().into()),
            AstKind::AssignmentTargetPropertyProperty(target) => target.name.static_name().map(Name::from),
            AstKind::StringLiteral(string) if !except.contains_inclusive(string.span) => {
                string.value.split('.').next().map(Name::from)
            }
            _ => None,
        };
        self.subtree(node).filter_map(word).collect()
    }

    /// Whether code inside `node` hands `this` on, or reads a computed member of it.
    pub(super) fn leaks_this(&self, node: NodeId) -> bool {
        self.subtree(node)
            .any(|kind| matches!(kind, AstKind::ThisExpression(_)) && self.reads(kind.node_id()).is_none())
    }

    /// The declarations at the top of the file, exported or not.
    pub(super) fn top_level(&self) -> impl Iterator<Item = AstKind<'a>> + use<'s, 'a> {
        let nodes = self.semantic.nodes();
        let scoping = self.semantic.scoping();
        let declarations = scoping.iter_bindings_in(scoping.root_scope_id()).map(|id| scoping.symbol_declaration(id));
        let mut declarations: Vec<NodeId> = declarations.collect();
        declarations.sort_unstable();
        declarations.dedup();
        declarations.into_iter().map(|declaration| nodes.kind(declaration))
    }

    pub(super) fn default_export(&self) -> Option<&'a ExportDefaultDeclarationKind<'a>> {
        self.semantic.nodes().program().body.iter().find_map(|statement| match statement {
            Statement::ExportDefaultDeclaration(export) => Some(&export.declaration),
            _ => None,
        })
    }

    /// The top-level variables with their values, then the default export if it is an expression.
    pub(super) fn top_level_values(&self) -> Vec<(Option<SymbolId>, &'a Expression<'a>)> {
        let variables = self.top_level().filter_map(|kind| {
            let variable = kind.as_variable_declarator()?;
            Some((Some(variable.id.get_binding_identifier()?.symbol_id()), variable.init.as_ref()?))
        });
        let default = self.default_export().and_then(|export| Some((None, export.as_expression()?)));
        variables.chain(default).map(|(symbol, value)| (symbol, value.get_inner_expression())).collect()
    }
}

pub(super) fn argument<'a>(call: &'a CallExpression<'a>, index: usize) -> Option<&'a Expression<'a>> {
    Some(call.arguments.get(index)?.as_expression()?.get_inner_expression())
}

pub(super) fn is_first_argument(call: &CallExpression, span: Span) -> bool {
    call.arguments.first().is_some_and(|first| first.span() == span)
}

pub(super) fn text<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    match expression.get_inner_expression() {
        Expression::StringLiteral(string) => Some(string.value.as_str()),
        Expression::TemplateLiteral(template) => template.single_quasi().map(|text| text.as_str()),
        _ => None,
    }
}

pub(super) fn object<'a>(expression: &'a Expression<'a>) -> Option<&'a ObjectExpression<'a>> {
    match expression.get_inner_expression() {
        Expression::ObjectExpression(object) => Some(object),
        _ => None,
    }
}

pub(super) fn properties<'a>(object: &'a ObjectExpression<'a>) -> impl Iterator<Item = &'a ObjectProperty<'a>> {
    object.properties.iter().filter_map(ObjectPropertyKind::as_property)
}

pub(super) fn has_spread(object: &ObjectExpression) -> bool {
    object.properties.iter().any(ObjectPropertyKind::is_spread)
}

pub(super) fn option<'a>(object: &'a ObjectExpression<'a>, key: &str) -> Option<&'a Expression<'a>> {
    let property = properties(object).find(|property| property.key.is_specific_static_name(key))?;
    Some(property.value.get_inner_expression())
}

pub(super) fn member(key: &PropertyKey) -> Option<Member> {
    Some(Member::new(&key.static_name()?, key.span().start))
}

pub(super) fn parameters<'a>(function: &'a Expression<'a>) -> Option<&'a FormalParameters<'a>> {
    match function.get_inner_expression() {
        Expression::ArrowFunctionExpression(arrow) => Some(&arrow.params),
        Expression::FunctionExpression(function) => Some(&function.params),
        _ => None,
    }
}

/// The object literal that a function ends by returning.
pub(super) fn returned_object<'a>(function: &'a Expression<'a>) -> Option<&'a ObjectExpression<'a>> {
    let body = match function {
        Expression::ArrowFunctionExpression(arrow) => match &arrow.body {
            ArrowFunctionBody::FunctionBody(body) => body,
            body => return object(body.as_expression()?),
        },
        Expression::FunctionExpression(function) => function.body.as_ref()?,
        _ => return None,
    };
    body.statements.iter().find_map(|statement| match statement {
        Statement::ReturnStatement(returned) => object(returned.argument.as_ref()?),
        _ => None,
    })
}
