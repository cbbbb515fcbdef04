//! The signs in a function's own text that it does more than compute a value. What it calls is not followed, and
//! neither is a value through a local variable, so finding none does not make it pure.

use std::ops::Range;

use fallow_graph::Module;
use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, IdentifierReference, SimpleAssignmentTarget, UnaryOperator};
use oxc_semantic::Semantic;
use oxc_span::{GetSpan, Span};
use serde::Serialize;

const LONGEST_QUOTE: usize = 80;
const MUTATORS: [&str; 13] = [
    "add",
    "clear",
    "copyWithin",
    "delete",
    "fill",
    "pop",
    "push",
    "reverse",
    "set",
    "shift",
    "sort",
    "splice",
    "unshift",
];
const WORLD: &str = "Bun Deno WebSocket XMLHttpRequest alert clearInterval clearTimeout console crypto document fetch \
    globalThis history indexedDB localStorage location navigator performance process queueMicrotask \
    requestAnimationFrame sessionStorage setImmediate setInterval setTimeout window";

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Effect {
    /// `awaits`, `throws`, `writes_this`, `writes_argument`, `writes_outer_variable`, `uses_environment`,
    /// `reads_clock_or_random` or `calls_import`.
    pub kind: &'static str,
    pub line: u32,
    pub text: String,
}

/// Those in `bytes` of the module, in order. Nothing when the file has a syntax error.
pub fn find(module: &Module, text: &str, bytes: &Range<u32>) -> Option<Vec<Effect>> {
    fallow_syntax::with_tree(text, module.language, |semantic| {
        let reader = Reader { semantic, function: Span::new(bytes.start, bytes.end) };
        let inside =
            semantic.nodes().iter().map(|it| it.kind()).filter(|it| reader.function.contains_inclusive(it.span()));
        let effect = |node: AstKind| {
            let (kind, span) = (reader.effect(node)?, node.span());
            let quote = span.source_text(semantic.source_text()).lines().next()?.chars().take(LONGEST_QUOTE).collect();
            Some(Effect { kind, line: module.position(span.start).line, text: quote })
        };
        inside.filter_map(effect).collect()
    })
}

struct Reader<'s, 'a> {
    semantic: &'s Semantic<'a>,
    function: Span,
}

/// Where a value comes from.
#[derive(PartialEq, Eq)]
enum Origin {
    This,
    Argument,
    Local,
    Import,
    Outer,
    Global,
}

impl Reader<'_, '_> {
    fn effect(&self, node: AstKind) -> Option<&'static str> {
        match node {
            AstKind::AwaitExpression(_) => Some("awaits"),
            AstKind::ForOfStatement(it) => it.r#await.then_some("awaits"),
            AstKind::ThrowStatement(_) => Some("throws"),
            AstKind::AssignmentExpression(it) => self.assignment(it.left.as_simple_assignment_target()?),
            AstKind::UpdateExpression(it) => self.assignment(&it.argument),
            AstKind::UnaryExpression(it) if it.operator == UnaryOperator::Delete => write(self.origin(&it.argument)?),
            AstKind::NewExpression(it) if it.callee.is_specific_id("Date") => {
                it.arguments.is_empty().then_some("reads_clock_or_random")
            }
            AstKind::CallExpression(it) => self.call(&it.callee),
            AstKind::IdentifierReference(it) => {
                let is_world = WORLD.split(' ').any(|name| it.name == name);
                (is_world && self.origin_of_name(it) == Origin::Global).then_some("uses_environment")
            }
            _ => None,
        }
    }

    fn call(&self, callee: &Expression) -> Option<&'static str> {
        if callee.is_specific_member_access("Date", "now") || callee.is_specific_member_access("Math", "random") {
            return Some("reads_clock_or_random");
        }
        let method = callee.get_member_expr().and_then(|member| member.static_property_name());
        match self.origin(callee)? {
            Origin::Import => Some("calls_import"),
            origin => write(origin).filter(|_| method.is_some_and(|name| MUTATORS.contains(&name))),
        }
    }

    fn assignment(&self, target: &SimpleAssignmentTarget) -> Option<&'static str> {
        match target {
            // The caller never sees a parameter being given another value.
            SimpleAssignmentTarget::AssignmentTargetIdentifier(name) => {
                Some(self.origin_of_name(name)).filter(|origin| *origin != Origin::Argument).and_then(write)
            }
            _ => write(self.origin(target.as_member_expression()?.object())?),
        }
    }

    /// That of `a` in `a.b[c]`.
    fn origin(&self, mut value: &Expression) -> Option<Origin> {
        while let Some(member) = value.get_member_expr() {
            value = member.object();
        }
        match value.get_inner_expression() {
            Expression::ThisExpression(_) => Some(Origin::This),
            Expression::Identifier(name) => Some(self.origin_of_name(name)),
            _ => None,
        }
    }

    fn origin_of_name(&self, name: &IdentifierReference) -> Origin {
        let (scoping, nodes) = (self.semantic.scoping(), self.semantic.nodes());
        let Some(symbol) = scoping.get_reference(name.reference_id()).symbol_id() else { return Origin::Global };
        if scoping.symbol_flags(symbol).is_import() {
            return Origin::Import;
        }
        if !self.function.contains_inclusive(scoping.symbol_span(symbol)) {
            return Origin::Outer;
        }
        // The parameters of a callback inside it are its own business.
        let declaration = scoping.symbol_declaration(symbol);
        let is_function = |it: &AstKind| matches!(it, AstKind::Function(_) | AstKind::ArrowFunctionExpression(_));
        let is_own = nodes.ancestor_kinds(declaration).find(is_function).is_some_and(|it| it.span() == self.function);
        let is_parameter = matches!(nodes.kind(declaration), AstKind::FormalParameter(_));
        if is_own && is_parameter { Origin::Argument } else { Origin::Local }
    }
}

fn write(origin: Origin) -> Option<&'static str> {
    match origin {
        Origin::This => Some("writes_this"),
        Origin::Argument => Some("writes_argument"),
        Origin::Import | Origin::Outer | Origin::Global => Some("writes_outer_variable"),
        Origin::Local => None,
    }
}
