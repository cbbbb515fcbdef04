//! Deletes the declarations and imports that nothing needs any longer, and keeps their side effects.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashSet;

use super::editor::Editor;
use super::outline::Item;
use super::statements::Body;
use super::{Pass, patterns};

/// `kept` are the names that nothing needed before either, and so are none of our business.
pub(super) fn sweep(pass: &mut Pass, kept: &FxHashSet<String>) {
    let needed = pass.outline.needed(kept);
    let is_dead = |item: &Item| !item.declares.is_empty() && !item.declares.iter().any(|name| needed.contains(name));
    for items in pass.outline.items.chunk_by(|a, b| a.statement == b.statement) {
        let index = items[0].statement;
        let Some(statement) = pass.body.statements.get(index).filter(|_| !items[0].is_exported) else { continue };
        let list: Vec<_> = items.iter().map(|item| (item.span, is_dead(item) && !item.has_effects)).collect();
        let is_emptied = list.iter().all(|(_, goes)| *goes);
        match statement {
            Statement::ImportDeclaration(_) if is_emptied => pass.body.remove_link(index, pass.surroundings),
            Statement::ImportDeclaration(import) => cut_specifiers(&mut pass.body.editor, import, &list),
            _ if is_emptied => pass.body.remove(index),
            Statement::VariableDeclaration(variables) => {
                pass.body.editor.remove_from_list(&list);
                for (variable, item) in variables.declarations.iter().zip(items) {
                    if !is_dead(item) {
                        patterns::cut(&mut pass.body.editor, &variable.id, &pass.effects, &|name| {
                            !needed.contains(name)
                        });
                    } else if let Some(value) = variable.init.as_ref().filter(|_| items.len() == 1)
                        && !variables.kind.is_using()
                        && !pass.effects.of(|search| search.visit_binding_pattern(&variable.id))
                        && can_stand_alone(&pass.body, index, variable, value)
                    {
                        pass.body.reduce_to(index, value);
                    }
                }
            }
            _ => {}
        }
    }
}

/// A value may owe something to its declaration: the types of its parameters, or an expected error.
fn can_stand_alone(body: &Body, index: usize, variable: &VariableDeclarator, value: &Expression) -> bool {
    let is_parameter = |kind: AstKind| {
        matches!(kind, AstKind::FormalParameter(_) | AstKind::FormalParameterRest(_) | AstKind::ThisExpression(_))
            && value.span().contains_inclusive(kind.span())
    };
    let needs_type =
        variable.type_annotation.is_some() && body.semantic.nodes().iter().any(|node| is_parameter(node.kind()));
    let comments = body.editor.with_comments(body.extent(index));
    !(needs_type
        || !body.reads_as_statement(value)
        || comments.contains("@ts-expect-error")
        || comments.contains("@type"))
}

/// Some of the specifiers stay. A default one stands outside the braces, so it is a list of its own.
fn cut_specifiers(editor: &mut Editor, import: &ImportDeclaration, list: &[(Span, bool)]) {
    let first = import.specifiers.iter().flatten().next();
    let (Some(ImportDeclarationSpecifier::ImportDefaultSpecifier(_)), [(default, goes), others @ ..]) = (first, list)
    else {
        return editor.remove_from_list(list);
    };
    let Some((last, _)) = others.last() else { return };
    if others.iter().all(|(_, goes)| *goes) {
        let mut end = last.end;
        for closing in [',', '}'] {
            let next = editor.next_token(end);
            end = if editor.text[next as usize..].starts_with(closing) { next + 1 } else { end };
        }
        let is_tight = editor.text[end as usize..].starts_with("from");
        return editor.replace(Span::new(default.end, end), if is_tight { " " } else { "" });
    }
    if *goes {
        editor.replace(Span::new(default.start, editor.next_token(editor.next_token(default.end) + 1)), "");
    }
    editor.remove_from_list(others);
}

/// Reads each name that had a reader and must stay without one, so that `noUnusedLocals` has no new complaint.
pub(super) fn read_leftovers(pass: &mut Pass, was_read: &FxHashSet<String>) {
    let (is_read, semantic) = (pass.outline.read_names(), pass.body.semantic);
    let scoping = semantic.scoping();
    let mut symbols: Vec<_> = scoping.iter_bindings_in(scoping.root_scope_id()).collect();
    symbols.sort_unstable();
    for symbol in symbols.into_iter().filter(|symbol| scoping.symbol_flags(*symbol).is_value()) {
        let name = scoping.symbol_name(symbol);
        if was_read.contains(name) && !is_read.contains(name) {
            let last =
                scoping.symbol_redeclarations(symbol).last().map_or(scoping.symbol_span(symbol), |again| again.span);
            let index = pass.body.statements.partition_point(|statement| statement.span().end <= last.start);
            pass.body.editor.add_line_after(pass.body.extent(index), &format!("void {name};"));
        }
    }
}
