//! Follows a module object, or something taken from it, to learn which exports the code reads.

use oxc_ast::AstKind;
use oxc_ast::ast::{
    AssignmentExpression, AssignmentTarget, BindingPattern, CallExpression, Expression, MemberExpression, TSLiteral,
    TSType,
};
use oxc_semantic::{AstNodes, NodeId, SymbolId};
use oxc_span::GetSpan;

use super::Extractor;
use super::facts::{ExportSource, Reach, Use, UsePath};

/// Namespaces are not nested deeper than this; a longer path counts as a use of all that its start leads to.
const MAX_PATH: usize = 4;

/// Hears what is read from a module, and may also note the way there.
pub(super) trait Follower {
    fn push(&mut self, used: Use);
    fn visit(&mut self, _node: NodeId, _path: &UsePath) {}
    fn bind(&mut self, _symbol: SymbolId, _path: &UsePath) {}
}

impl Follower for Vec<Use> {
    fn push(&mut self, used: Use) {
        Vec::push(self, used);
    }
}

impl Extractor<'_, '_> {
    /// Records what is done with the expression `node`, whose value lies at `path` in the imported module.
    pub(super) fn follow_value(&self, node: NodeId, path: UsePath, uses: &mut impl Follower) {
        self.follow_all(vec![(node, path)], uses);
    }

    pub(super) fn follow_symbol(&self, symbol: SymbolId, path: &UsePath, uses: &mut impl Follower) {
        let mut pending = Vec::new();
        self.queue_references(symbol, path, &mut pending, uses);
        self.follow_all(pending, uses);
    }

    /// Like [`Self::follow_value`], for a promise of the module object.
    pub(super) fn follow_promise(&self, node: NodeId, uses: &mut impl Follower) {
        let nodes = self.semantic.nodes();
        let parent = nodes.parent_id(outermost_wrapper(nodes, node));
        match (nodes.kind(parent), nodes.parent_kind(parent)) {
            (AstKind::AwaitExpression(_), _) => self.follow_value(parent, UsePath::new(), uses),
            (AstKind::StaticMemberExpression(member), AstKind::CallExpression(call))
                if member.property.name == "then" =>
            {
                let parameters = match call.arguments.first().and_then(|callback| callback.as_expression()) {
                    Some(Expression::ArrowFunctionExpression(arrow)) => &arrow.params,
                    Some(Expression::FunctionExpression(function)) => &function.params,
                    _ => return uses.push(whole(UsePath::new())),
                };
                let mut pending = Vec::new();
                match parameters.items.first() {
                    Some(module) => self.queue_pattern(&module.pattern, UsePath::new(), &mut pending, uses),
                    None if parameters.rest.is_some() => uses.push(whole(UsePath::new())),
                    None => {}
                }
                self.follow_all(pending, uses);
            }
            (AstKind::ExpressionStatement(_) | AstKind::UnaryExpression(_), _) => {}
            (AstKind::ArrayExpression(list), AstKind::CallExpression(call))
                if call.callee.is_specific_member_access("Promise", "all") =>
            {
                let at =
                    list.elements.iter().position(|item| item.is_spread() || item.span() == nodes.kind(node).span());
                let mut above = nodes.ancestor_kinds(parent).skip(1);
                let pattern = match (above.next(), above.next(), at.filter(|at| !list.elements[*at].is_spread())) {
                    (Some(AstKind::AwaitExpression(_)), Some(AstKind::VariableDeclarator(variable)), Some(at)) => {
                        match &variable.id {
                            BindingPattern::ArrayPattern(results) => results.elements.get(at).and_then(Option::as_ref),
                            _ => None,
                        }
                    }
                    _ => None,
                };
                let mut pending = Vec::new();
                match pattern {
                    Some(pattern) => self.queue_pattern(pattern, UsePath::new(), &mut pending, uses),
                    None => uses.push(whole(UsePath::new())),
                }
                self.follow_all(pending, uses);
            }
            (AstKind::ArrowFunctionExpression(_), AstKind::CallExpression(call)) if self.loads_default_export(call) => {
                uses.push(whole(UsePath::from(["default".into()])));
            }
            _ => uses.push(whole(UsePath::new())),
        }
    }

    /// A framework's own lazy-component helper. The project's wrappers of the same name may read other exports.
    fn loads_default_export(&self, call: &CallExpression) -> bool {
        let name = call
            .callee
            .as_member_expression()
            .map_or(&call.callee, MemberExpression::object)
            .get_identifier_reference();
        let source = name.and_then(|name| self.origins.bindings.get(&self.symbol_of(name)?));
        let Some(ExportSource::Named(import, _) | ExportSource::Namespace(import)) = source else { return false };
        matches!(call.callee_name(), Some("lazy" | "defineAsyncComponent" | "dynamic"))
            && matches!(
                self.facts.imports[*import].specifier.as_str(),
                "react" | "preact/compat" | "solid-js" | "vue" | "next/dynamic"
            )
    }

    fn follow_all(&self, mut pending: Vec<(NodeId, UsePath)>, uses: &mut impl Follower) {
        let nodes = self.semantic.nodes();
        while let Some((node, mut path)) = pending.pop() {
            uses.visit(node, &path);
            let node = outermost_wrapper(nodes, node);
            let parent = nodes.parent_id(node);
            if let Some(member) = member_read(nodes.kind(node), nodes.kind(parent)).filter(|_| path.len() < MAX_PATH) {
                path.push(member.into());
                pending.push((parent, path));
                continue;
            }
            match nodes.kind(parent) {
                AstKind::VariableDeclarator(variable) if !self.is_exported(parent) => {
                    uses.push(Use { path: path.clone(), reach: Reach::Name });
                    self.queue_pattern(&variable.id, path, &mut pending, uses);
                }
                // `lazy ??= require("x")`. Only a load is followed into a variable, so this cannot go round in circles.
                AstKind::AssignmentExpression(AssignmentExpression {
                    left: AssignmentTarget::AssignmentTargetIdentifier(variable),
                    ..
                }) if matches!(nodes.kind(node), AstKind::CallExpression(_) | AstKind::AwaitExpression(_)) => {
                    match self.symbol_of(variable) {
                        Some(symbol) => self.queue_references(symbol, &path, &mut pending, uses),
                        None => uses.push(whole(path.clone())),
                    }
                    pending.push((parent, path));
                }
                // A test for presence reads no member.
                AstKind::ExpressionStatement(_) | AstKind::IfStatement(_) | AstKind::UnaryExpression(_) => {
                    uses.push(Use { path, reach: Reach::Name })
                }
                AstKind::BinaryExpression(comparison) if comparison.operator.is_equality() => {
                    uses.push(Use { path, reach: Reach::Name })
                }
                _ => uses.push(whole(path)),
            }
        }
    }

    fn queue_pattern(
        &self,
        pattern: &BindingPattern,
        path: UsePath,
        pending: &mut Vec<(NodeId, UsePath)>,
        uses: &mut impl Follower,
    ) {
        match pattern {
            BindingPattern::BindingIdentifier(name) => self.queue_references(name.symbol_id(), &path, pending, uses),
            BindingPattern::AssignmentPattern(defaulted) => self.queue_pattern(&defaulted.left, path, pending, uses),
            BindingPattern::ObjectPattern(object) if object.rest.is_none() && path.len() < MAX_PATH => {
                for property in &object.properties {
                    let mut inner = path.clone();
                    match property.key.static_name() {
                        Some(name) => {
                            inner.push(name.as_ref().into());
                            uses.push(Use { path: inner.clone(), reach: Reach::Name });
                            self.queue_pattern(&property.value, inner, pending, uses);
                        }
                        None => uses.push(whole(inner)),
                    }
                }
            }
            _ => uses.push(whole(path)),
        }
    }

    fn queue_references(
        &self,
        symbol: SymbolId,
        path: &UsePath,
        pending: &mut Vec<(NodeId, UsePath)>,
        uses: &mut impl Follower,
    ) {
        let scoping = self.semantic.scoping();
        uses.bind(symbol, path);
        // A variable with one initializer cannot lead back to itself; `var a = m, a = a` could.
        if !scoping.symbol_redeclarations(symbol).is_empty() || self.is_exported(scoping.symbol_declaration(symbol)) {
            return uses.push(whole(path.clone()));
        }
        let reads = self.semantic.symbol_references(symbol).filter(|reference| !reference.is_write());
        pending.extend(reads.map(|reference| (reference.node_id(), path.clone())));
    }

    fn is_exported(&self, declaration: NodeId) -> bool {
        self.semantic
            .nodes()
            .ancestor_kinds(declaration)
            .take(2)
            .any(|kind| matches!(kind, AstKind::ExportDeclaration(_)))
    }
}

fn whole(path: UsePath) -> Use {
    Use { path, reach: Reach::Whole }
}

/// The name that `parent` reads from `object`, in any syntax that spells it out.
pub(super) fn member_read<'a>(object: AstKind<'a>, parent: AstKind<'a>) -> Option<&'a str> {
    if object.span().start != parent.span().start {
        return None;
    }
    match parent {
        AstKind::StaticMemberExpression(member) => Some(member.property.name.as_str()),
        AstKind::ComputedMemberExpression(member) => member.static_property_name().map(|name| name.as_str()),
        AstKind::JSXMemberExpression(member) => Some(member.property.name.as_str()),
        AstKind::TSQualifiedName(name) => Some(name.right.name.as_str()),
        AstKind::TSIndexedAccessType(access) => match &access.index_type {
            TSType::TSLiteralType(index) => match &index.literal {
                TSLiteral::StringLiteral(name) => Some(name.value.as_str()),
                _ => None,
            },
            _ => None,
        },
        _ => None,
    }
}

/// Steps out of parentheses and type assertions, which leave a value as it is.
pub(crate) fn outermost_wrapper(nodes: &AstNodes, mut node: NodeId) -> NodeId {
    while matches!(
        nodes.parent_kind(node),
        AstKind::ParenthesizedExpression(_)
            | AstKind::ChainExpression(_)
            | AstKind::TSAsExpression(_)
            | AstKind::TSSatisfiesExpression(_)
            | AstKind::TSNonNullExpression(_)
            | AstKind::TSTypeAssertion(_)
            | AstKind::TSTypeQuery(_)
            | AstKind::TSParenthesizedType(_)
    ) {
        node = nodes.parent_id(node);
    }
    node
}
