//! What the syntax tree adds to a file's tokens: the units that can be moved whole, and which code is types or logic.

use std::num::NonZeroU32;

use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, Program, Statement};
use oxc_ast_visit::Visit;
use oxc_semantic::AstNodes;
use oxc_span::{GetSpan, Span};

use super::{ENDS_LOGIC, ENDS_UNIT, IMPORT, STARTS_UNIT, TYPE, Unit, UnitKind};

pub(super) struct Outline {
    /// By start, the outer before the inner.
    pub units: Vec<Unit>,
    /// For each byte of the source.
    flags: Vec<u8>,
    /// The last stretch of types, within which there is nothing more to mark.
    last_type: Span,
}

/// A node, with its place in the walk.
type Node<'a> = (AstKind<'a>, usize);

struct Walk<'a, 'o> {
    outline: &'o mut Outline,
    open: Vec<Node<'a>>,
    seen: usize,
}

impl<'a> Visit<'a> for Walk<'a, '_> {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        if let Some(&parent) = self.open.last() {
            self.outline.add((kind, self.seen), parent);
        }
        self.open.push((kind, self.seen));
        self.seen += 1;
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        self.open.pop();
    }
}

impl Outline {
    /// The binder's list of `nodes`, where there is one, is quicker to go through than the tree.
    pub fn of(program: &Program, nodes: Option<&AstNodes>) -> Self {
        let flags = vec![0; program.source_text.len() + 1];
        let mut outline = Self { units: Vec::new(), flags, last_type: Span::default() };
        for statement in program.body.iter().filter(|statement| is_import(statement)) {
            outline.fill(statement.span(), IMPORT);
        }
        match nodes {
            Some(nodes) => nodes.iter_enumerated().skip(1).for_each(|(id, node)| {
                let parent = nodes.parent_id(id);
                outline.add((node.kind(), id.index()), (nodes.kind(parent), parent.index()));
            }),
            None => Walk { outline: &mut outline, open: Vec::new(), seen: 0 }.visit_program(program),
        }
        outline.units.sort_by_key(|unit| unit.start);
        for unit in &outline.units {
            outline.flags[unit.start as usize] |= STARTS_UNIT;
            outline.flags[unit.entry as usize] |= STARTS_UNIT;
            outline.flags[unit.end as usize] |= ENDS_UNIT;
        }
        outline
    }

    pub fn flags_at(&self, token: Span) -> u8 {
        const AT_END: u8 = ENDS_UNIT | ENDS_LOGIC;
        self.flags[token.start as usize] & !AT_END | self.flags[token.end as usize] & AT_END
    }

    fn add(&mut self, node: Node, parent: Node) {
        self.add_units(node, parent);
        self.add_name(node.0);
        self.add_role(node.0);
    }

    fn add_units(&mut self, (kind, id): Node, (parent, parent_id): Node) {
        let unit = |list: usize| {
            let Span { start, end, .. } = kind.span();
            Unit { start, entry: start, end, list: list as u32, name: None, kind: UnitKind::Other }
        };
        let (is_item, alone) = (is_item(kind, parent), id * 2 + 1);
        if is_item {
            self.units.push(unit(parent_id * 2));
        }
        match kind {
            AstKind::Function(function) if function.body.is_some() => {
                self.add_function(Unit { entry: function.params.span.start, ..unit(alone) });
            }
            AstKind::ArrowFunctionExpression(_) => self.add_function(unit(alone)),
            AstKind::FunctionBody(_)
            | AstKind::BlockStatement(_)
            | AstKind::ObjectExpression(_)
            | AstKind::ArrayExpression(_)
            | AstKind::JSXElement(_)
            | AstKind::JSXFragment(_)
                if !is_item =>
            {
                self.units.push(unit(alone));
            }
            _ => {}
        }
    }

    fn add_function(&mut self, unit: Unit) {
        self.units.push(Unit { kind: UnitKind::Function, ..unit });
    }

    /// Names the item that a declaration is, or that exports it.
    fn add_name(&mut self, kind: AstKind) {
        let Some((name, entry)) = declared(kind) else { return };
        let item = self.units.iter_mut().rev().take(2).find(|unit| unit.kind != UnitKind::Function);
        if let Some(item) = item.filter(|item| item.end == kind.span().end && item.name.is_none()) {
            item.name = NonZeroU32::new(name);
            item.entry = entry.unwrap_or(item.start);
            item.kind = if entry.is_some() { UnitKind::Definition } else { UnitKind::Variable };
        }
    }

    fn add_role(&mut self, kind: AstKind) {
        if is_logic(kind) {
            self.flags[kind.span().end as usize] |= ENDS_LOGIC;
        } else if let Some(span) = erased(kind).filter(|&span| !self.last_type.contains_inclusive(span)) {
            // The keywords before it, such as `export`, go with it.
            let item = self.units.last().filter(|item| kind.is_declaration() && item.end == span.end);
            self.last_type = Span::new(item.map_or(span.start, |item| item.start), span.end);
            self.fill(self.last_type, TYPE);
        }
    }

    fn fill(&mut self, span: Span, flag: u8) {
        self.flags[span.start as usize..span.end as usize].iter_mut().for_each(|flags| *flags |= flag);
    }
}

fn is_item(kind: AstKind, parent: AstKind) -> bool {
    use AstKind::*;
    match parent {
        Program(_) | BlockStatement(_) | FunctionBody(_) | StaticBlock(_) | TSModuleBlock(_) => true,
        ClassBody(_) | ObjectExpression(_) | TSInterfaceBody(_) | TSTypeLiteral(_) | TSEnumBody(_) => true,
        SwitchCase(case) => case.consequent.first().is_some_and(|first| first.span().start <= kind.span().start),
        SwitchStatement(_) => matches!(kind, SwitchCase(_)),
        ArrayExpression(_) => !kind.is_literal(),
        JSXElement(_) | JSXFragment(_) => matches!(kind, JSXElement(_) | JSXFragment(_) | JSXExpressionContainer(_)),
        JSXOpeningElement(_) => matches!(kind, JSXAttribute(_) | JSXSpreadAttribute(_)),
        _ => false,
    }
}

/// Where the name starts, and for a definition where its content does.
fn declared(kind: AstKind) -> Option<(u32, Option<u32>)> {
    let (name, entry) = match kind {
        AstKind::Function(function) if function.is_declaration() => (function.id.as_ref()?.span, function.params.span),
        AstKind::Class(class) if class.is_declaration() => (class.id.as_ref()?.span, class.body.span),
        AstKind::TSInterfaceDeclaration(interface) => (interface.id.span, interface.body.span),
        AstKind::TSEnumDeclaration(declaration) => (declaration.id.span, declaration.body.span),
        AstKind::TSTypeAliasDeclaration(alias) => (alias.id.span, alias.type_annotation.span()),
        AstKind::MethodDefinition(method) => (method.key.span(), method.value.params.span),
        AstKind::PropertyDefinition(field) => (field.key.span(), function_entry(field.value.as_ref()?)?),
        AstKind::ObjectProperty(property) => (property.key.span(), function_entry(&property.value)?),
        AstKind::VariableDeclaration(variables) => {
            let [variable] = &variables.declarations[..] else { return None };
            let entry = variable.init.as_ref().and_then(function_entry);
            return Some((variable.id.get_binding_identifier()?.span.start, entry.map(|span| span.start)));
        }
        _ => return None,
    };
    Some((name.start, Some(entry.start)))
}

fn function_entry(expression: &Expression) -> Option<Span> {
    match expression {
        Expression::FunctionExpression(function) => Some(function.params.span),
        Expression::ArrowFunctionExpression(arrow) => Some(arrow.span),
        _ => None,
    }
}

fn is_logic(kind: AstKind) -> bool {
    use AstKind::*;
    kind.is_iteration_statement()
        || matches!(kind, CallExpression(_) | NewExpression(_) | AssignmentExpression(_) | UpdateExpression(_))
        || matches!(kind, BinaryExpression(_) | LogicalExpression(_) | ConditionalExpression(_))
        || matches!(kind, IfStatement(_) | ReturnStatement(_) | ThrowStatement(_))
}

/// The part of a node that is gone once TypeScript is compiled.
fn erased(kind: AstKind) -> Option<Span> {
    use AstKind::*;
    let after = |expression: &Expression| Some(Span::new(expression.span().end, kind.span().end));
    match kind {
        TSTypeAnnotation(_) | TSTypeParameterDeclaration(_) | TSTypeParameterInstantiation(_) => Some(kind.span()),
        TSInterfaceDeclaration(_) | TSTypeAliasDeclaration(_) | TSIndexSignature(_) => Some(kind.span()),
        TSAsExpression(cast) => after(&cast.expression),
        TSSatisfiesExpression(check) => after(&check.expression),
        TSNonNullExpression(assertion) => after(&assertion.expression),
        TSTypeAssertion(cast) => Some(Span::new(cast.span.start, cast.expression.span().start)),
        Function(function) if function.body.is_none() => Some(function.span),
        MethodDefinition(method) if method.value.body.is_none() => Some(method.span),
        Class(class) => Some(Span::new(class.implements.first()?.span.start, class.implements.last()?.span.end)),
        _ => None,
    }
}

fn is_import(statement: &Statement) -> bool {
    match statement {
        Statement::ImportDeclaration(_)
        | Statement::ExportAllDeclaration(_)
        | Statement::ExportFromDeclaration(_)
        | Statement::ExportNamedDeclaration(_)
        | Statement::TSImportEqualsDeclaration(_) => true,
        Statement::VariableDeclaration(variables) => {
            variables.declarations.iter().all(|variable| variable.init.as_ref().is_some_and(is_require))
        }
        _ => false,
    }
}

fn is_require(expression: &Expression) -> bool {
    match expression {
        Expression::StaticMemberExpression(member) => member.object.is_require_call(),
        _ => expression.is_require_call(),
    }
}
