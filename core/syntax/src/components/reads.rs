//! Follows an object of props, a store or an emitting function to learn which names the code takes from it.
//!
//! Every answer is `None` once the value goes where we cannot follow.

use oxc_ast::AstKind;
use oxc_ast::ast::{BindingPattern, Expression};
use oxc_semantic::{NodeId, SymbolId};
use oxc_span::GetSpan;

use super::Reader;
use super::facts::Member;
use super::syntax::{argument, is_first_argument, member, text};

/// Functions whose result has the members of their argument.
const TRANSPARENT: &[&str] = &["toRefs", "storeToRefs", "withDefaults", "reactive", "readonly", "toRaw", "$"];

#[derive(Default)]
struct Trail {
    pending: Vec<NodeId>,
    found: Vec<Member>,
}

impl<'a> Reader<'_, 'a> {
    /// The members read from the expression `node`. One that is destructured and then ignored is not `is_used`.
    pub(super) fn reads(&self, node: NodeId) -> Option<Vec<Member>> {
        self.reads_of_all(vec![node])
    }

    pub(super) fn reads_of_all(&self, pending: Vec<NodeId>) -> Option<Vec<Member>> {
        self.follow(Trail { pending, found: Vec::new() })
    }

    pub(super) fn reads_of_pattern(&self, pattern: &BindingPattern<'a>) -> Option<Vec<Member>> {
        let mut trail = Trail::default();
        self.bind(pattern, &mut trail)?;
        self.follow(trail)
    }

    fn follow(&self, mut trail: Trail) -> Option<Vec<Member>> {
        let used = |name: &str, offset| Member { is_used: true, ..Member::new(name, offset) };
        while let Some(node) = trail.pending.pop() {
            let (span, parent) = self.context(node);
            match parent {
                AstKind::StaticMemberExpression(read) => trail.found.push(used(&read.property.name, span.start)),
                AstKind::ComputedMemberExpression(read) if read.object.span() == span => {
                    trail.found.push(used(text(&read.expression)?, span.start));
                }
                AstKind::JSXMemberExpression(read) => trail.found.push(used(&read.property.name, span.start)),
                AstKind::VariableDeclarator(variable) if !self.is_exported(parent.node_id()) => {
                    self.bind(&variable.id, &mut trail)?;
                }
                AstKind::CallExpression(call) if is_first_argument(call, span) => match call.callee_name()? {
                    "toRef" | "spyOn" => trail.found.push(used(text(argument(call, 1)?)?, span.start)),
                    name if TRANSPARENT.contains(&name) && call.callee.is_identifier_reference() => {
                        trail.pending.push(parent.node_id());
                    }
                    _ => return None,
                },
                AstKind::ExpressionStatement(_) | AstKind::PrivateFieldExpression(_) => {}
                _ => return None,
            }
        }
        Some(trail.found)
    }

    fn bind(&self, pattern: &BindingPattern<'a>, trail: &mut Trail) -> Option<()> {
        match pattern {
            BindingPattern::BindingIdentifier(name) => trail.pending.extend(self.only_references(name.symbol_id())?),
            BindingPattern::ObjectPattern(object) if object.rest.is_none() => {
                for property in &object.properties {
                    // A leading underscore says that it is ignored on purpose.
                    let is_used = property.value.get_binding_identifier().is_none_or(|name| {
                        name.name.starts_with('_') || self.references(name.symbol_id()).next().is_some()
                    });
                    let has_default = property.value.is_assignment_pattern();
                    let local = property.value.get_binding_identifier().map(|name| name.name.as_str().into());
                    trail.found.push(Member { is_used, has_default, local, ..member(&property.key)? });
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// A variable with one declaration cannot lead back to itself; `var a = b, a = a` could.
    fn only_references(&self, symbol: SymbolId) -> Option<impl Iterator<Item = NodeId>> {
        self.semantic.scoping().symbol_redeclarations(symbol).is_empty().then(|| self.references(symbol))
    }

    pub(super) fn is_exported(&self, variable: NodeId) -> bool {
        matches!(self.semantic.nodes().ancestor_kinds(variable).nth(1), Some(AstKind::ExportDeclaration(_)))
    }

    /// The events that the functions at `pending` are called with.
    pub(super) fn emitted(&self, mut pending: Vec<NodeId>) -> Option<Vec<Member>> {
        let mut events = Vec::new();
        while let Some(node) = pending.pop() {
            match self.context(node) {
                (span, AstKind::CallExpression(call)) if call.callee.span() == span => {
                    let mut names = vec![argument(call, 0)?];
                    while let Some(name) = names.pop() {
                        match name.get_inner_expression() {
                            Expression::ConditionalExpression(choice) => {
                                names.extend([&choice.consequent, &choice.alternate]);
                            }
                            _ => events.push(Member::new(text(name)?, name.span().start)),
                        }
                    }
                }
                (_, parent @ AstKind::VariableDeclarator(variable)) if !self.is_exported(parent.node_id()) => {
                    pending.extend(self.only_references(variable.id.get_binding_identifier()?.symbol_id())?);
                }
                (_, AstKind::ExpressionStatement(_)) => {}
                _ => return None,
            }
        }
        Some(events)
    }
}
