//! Every call in a file, with the thing called traced back to an import, a global or a local.

use oxc_ast::AstKind;
use oxc_ast::ast::{BindingPattern, Expression, IdentifierReference};
use oxc_semantic::{Semantic, SymbolId};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::module::Origins;
use crate::{ExportSource, ImportId, Name};

/// How many variables a callee is followed through. It also ends `const a = b, b = a`.
const MAX_ALIASES: u8 = 8;

/// The names of the global object.
pub const GLOBAL_OBJECTS: &[&str] = &["globalThis", "window", "self", "global"];

pub type CalleePath = SmallVec<[Name; 2]>;

/// A call, a `new` expression or a tagged template.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallSite {
    pub offset: u32,
    pub root: CalleeRoot,
    /// From an import: the export's name, then members; empty for the module itself. From a global or a local: its
    /// name, then members, without a leading `globalThis` or `window`. From a value: the members.
    pub path: CalleePath,
    /// The callee as the file spells it, with dots for every kind of member access, such as `cp.exec`. Of a chain
    /// that starts from a value other than `this`, the members alone.
    pub written: Name,
    pub is_new: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum CalleeRoot {
    /// An `import`, a `require()` or an awaited `import()`.
    Import(ImportId),
    Global,
    Local,
    /// Something without a name: `this`, a literal, a computed member or the result of a call.
    Value,
}

pub(crate) fn extract(semantic: &Semantic, origins: &Origins) -> Vec<CallSite> {
    let tracer = Tracer { semantic, origins };
    let sites = semantic.nodes().iter().filter_map(|node| match node.kind() {
        AstKind::CallExpression(call) => tracer.site(call.span.start, &call.callee, false),
        AstKind::NewExpression(new) => tracer.site(new.span.start, &new.callee, true),
        AstKind::TaggedTemplateExpression(tagged) => tracer.site(tagged.span.start, &tagged.tag, false),
        _ => None,
    });
    sites.collect()
}

struct Tracer<'s, 'a> {
    semantic: &'s Semantic<'a>,
    origins: &'s Origins,
}

type Traced = (CalleeRoot, CalleePath);

impl Tracer<'_, '_> {
    fn site(&self, offset: u32, callee: &Expression, is_new: bool) -> Option<CallSite> {
        let (root, mut path) = self.trace(callee, MAX_ALIASES);
        if root == CalleeRoot::Value && path.is_empty() {
            return None;
        }
        while root == CalleeRoot::Global && path.len() > 1 && GLOBAL_OBJECTS.contains(&path[0].as_str()) {
            path.remove(0);
        }
        Some(CallSite { offset, root, path, written: spelling(callee), is_new })
    }

    fn trace(&self, expression: &Expression, hops: u8) -> Traced {
        let (base, members) = split_members(expression);
        let (root, mut path) = self.trace_base(base, hops).unwrap_or((CalleeRoot::Value, CalleePath::new()));
        path.extend(members.into_iter().map(Name::from));
        (root, path)
    }

    fn trace_base(&self, base: &Expression, hops: u8) -> Option<Traced> {
        let loaded = |node| self.origins.loads.get(&node).map(|&id| (CalleeRoot::Import(id), CalleePath::new()));
        match base {
            Expression::Identifier(name) => Some(self.trace_name(name, hops)),
            Expression::CallExpression(call) => loaded(call.node_id()).or_else(|| {
                let bound = call.callee.as_member_expression().filter(|_| call.callee_name() == Some("bind"))?;
                Some(self.trace(bound.object(), hops.checked_sub(1)?))
            }),
            Expression::AwaitExpression(awaited) => match awaited.argument.get_inner_expression() {
                Expression::ImportExpression(import) => loaded(import.node_id()),
                _ => None,
            },
            _ => None,
        }
    }

    fn trace_name(&self, name: &IdentifierReference, hops: u8) -> Traced {
        let itself = |root| (root, CalleePath::from_iter([name.name.as_str().into()]));
        let scoping = self.semantic.scoping();
        let symbol = name.reference_id.get().and_then(|reference| scoping.get_reference(reference).symbol_id());
        // `declare const x` describes a global and makes no variable.
        let Some(symbol) = symbol.filter(|&symbol| !scoping.symbol_flags(symbol).is_ambient()) else {
            return itself(CalleeRoot::Global);
        };
        match self.origins.bindings.get(&symbol) {
            Some(ExportSource::Named(id, export)) => (CalleeRoot::Import(*id), CalleePath::from_iter([export.clone()])),
            Some(ExportSource::Namespace(id)) => (CalleeRoot::Import(*id), CalleePath::new()),
            _ => self.trace_alias(symbol, hops).unwrap_or_else(|| itself(CalleeRoot::Local)),
        }
    }

    /// What a variable that is never assigned again stands for, if that has a name.
    fn trace_alias(&self, symbol: SymbolId, hops: u8) -> Option<Traced> {
        let AstKind::VariableDeclarator(variable) = self.semantic.symbol_declaration(symbol).kind() else {
            return None;
        };
        let scoping = self.semantic.scoping();
        if scoping.symbol_is_mutated(symbol) || !scoping.symbol_redeclarations(symbol).is_empty() {
            return None;
        }
        let (root, mut path) = self.trace(variable.init.as_ref()?, hops.checked_sub(1)?);
        path.extend(keys_to(&variable.id, symbol)?);
        (root != CalleeRoot::Value).then_some((root, path))
    }
}

/// The keys under which a destructuring pattern takes `symbol`.
fn keys_to(pattern: &BindingPattern, symbol: SymbolId) -> Option<CalleePath> {
    match pattern {
        BindingPattern::BindingIdentifier(name) => (name.symbol_id() == symbol).then(CalleePath::new),
        BindingPattern::AssignmentPattern(defaulted) => keys_to(&defaulted.left, symbol),
        BindingPattern::ObjectPattern(object) => object.properties.iter().find_map(|property| {
            let mut keys = keys_to(&property.value, symbol)?;
            keys.insert(0, property.key.static_name()?.as_ref().into());
            Some(keys)
        }),
        BindingPattern::ArrayPattern(_) => None,
    }
}

/// `a.b?.["c"]` as `a` and the names `b`, `c`.
fn split_members<'e, 'a>(mut expression: &'e Expression<'a>) -> (&'e Expression<'a>, SmallVec<[&'a str; 4]>) {
    let mut members = SmallVec::new();
    loop {
        expression = expression.get_inner_expression();
        let member = match expression {
            // Compilers write `(0, a.b)()` to call without a `this`.
            Expression::SequenceExpression(sequence) if !sequence.expressions.is_empty() => {
                expression = &sequence.expressions[sequence.expressions.len() - 1];
                continue;
            }
            Expression::ChainExpression(chain) => chain.expression.member_expression(),
            other => other.as_member_expression(),
        };
        let Some((name, object)) = member.and_then(|member| Some((member.static_property_name()?, member.object())))
        else {
            members.reverse();
            return (expression, members);
        };
        members.push(name);
        expression = object;
    }
}

pub(crate) fn spelling(callee: &Expression) -> Name {
    let (base, mut names) = split_members(callee);
    match base {
        Expression::Identifier(name) => names.insert(0, name.name.as_str()),
        Expression::ThisExpression(_) => names.insert(0, "this"),
        _ => {}
    }
    compact_str::CompactStringExt::join_compact(&names, ".")
}

#[cfg(test)]
mod tests {
    use super::CalleeRoot;
    use crate::{FileFacts, Language, Wanted};

    /// The last call of `code`, as its root and path.
    fn last_call(code: &str) -> String {
        let wanted = Wanted { modules: true, calls: true, ..Wanted::default() };
        let facts = FileFacts::extract(code, Language::Script(oxc_span::SourceType::ts()), wanted);
        let call = facts.calls.iter().rev().max_by_key(|call| call.offset).unwrap();
        let root = match call.root {
            CalleeRoot::Import(id) => facts.module.imports[id].specifier.to_string(),
            other => format!("{other:?}"),
        };
        format!("{root} {}", call.path.join("."))
    }

    #[test]
    fn callees_are_traced_to_where_they_come_from() {
        for (code, traced) in [
            ("console.log(1)", "Global console.log"),
            ("window.console?.['log']!(1)", "Global console.log"),
            ("(globalThis as any).fetch?.()", "Global fetch"),
            ("new Date", "Global Date"),
            ("declare const ga: any; ga()", "Global ga"),
            ("function f(console) { console.log() }", "Local console.log"),
            ("function f(window) { window.fetch() }", "Local window.fetch"),
            ("const { log: say } = console; say()", "Global console.log"),
            ("const say = console.log.bind(console); say()", "Global console.log"),
            ("let say = console.log; say = other; say()", "Local say"),
            ("const a = b, b = a; a()", "Local a"),
            ("import { exec as run } from 'cp'; run()", "cp exec"),
            ("import cp from 'cp'; cp.exec()", "cp default.exec"),
            ("import * as cp from 'cp'; const { exec } = cp; (0, exec)()", "cp exec"),
            ("import { sql } from 'db'; sql`x`", "db sql"),
            ("import cp = require('cp'); cp.exec()", "cp exec"),
            ("const { promises: { rm } } = require('fs'); rm()", "fs promises.rm"),
            ("require('cp').exec()", "cp exec"),
            ("const { exec } = await import('cp'); exec()", "cp exec"),
            ("const db = open(); db.query()", "Local db.query"),
            ("rows[at].cells.push(1)", "Value cells.push"),
        ] {
            assert_eq!(last_call(code), traced, "{code}");
        }
    }
}
