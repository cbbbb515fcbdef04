//! Edits to whole statements, where the grammar has traps: semicolons, and what may begin a statement.

use oxc_ast::ast::*;
use oxc_semantic::Semantic;
use oxc_span::{GetSpan, Span};

use super::editor::{Comments, Editor};
use super::surroundings::{Need, Surroundings};
use crate::text::words;

/// A statement with the decorators before its `export`, and without a semicolon on a later line, which guards the next
/// statement or ends the script of a component.
pub(super) fn extent(statement: &Statement, semantic: &Semantic) -> Span {
    let span = statement.span();
    let first_decorator = class_of(statement).and_then(|class| class.decorators.first());
    let start = first_decorator.map_or(span.start, |decorator| decorator.span.start.min(span.start));
    let text = semantic.source_text();
    let Some(mut code) = text[..span.end as usize].strip_suffix(';').filter(|_| span.size() > 1) else {
        return Span::new(start, span.end);
    };
    let comments = semantic.comments();
    code = code.trim_end();
    for comment in comments[..comments.partition_point(|comment| comment.span.end < span.end)].iter().rev() {
        if (comment.span.end as usize) < code.len() {
            break;
        }
        code = text[..comment.span.start as usize].trim_end();
    }
    Span::new(start, if text[code.len()..span.end as usize].contains('\n') { code.len() as u32 } else { span.end })
}

pub(super) fn declaration_of<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Declaration<'a>> {
    match statement {
        Statement::ExportDeclaration(export) => Some(&export.declaration),
        _ => statement.as_declaration(),
    }
}

pub(super) fn class_of<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Class<'a>> {
    match (statement, declaration_of(statement)) {
        (_, Some(Declaration::ClassDeclaration(class))) => Some(class),
        (Statement::ExportDefaultDeclaration(export), _) => match &export.declaration {
            ExportDefaultDeclarationKind::ClassDeclaration(class) => Some(class),
            _ => None,
        },
        _ => None,
    }
}

/// The module that a statement imports or re-exports, and whether it says `type`.
pub(super) fn source_of<'s, 'a>(statement: &'s Statement<'a>) -> Option<(&'s StringLiteral<'a>, bool)> {
    match statement {
        Statement::ImportDeclaration(import) => Some((&import.source, import.import_kind.is_type())),
        Statement::ExportFromDeclaration(export) => Some((&export.source, export.export_kind.is_type())),
        Statement::ExportAllDeclaration(export) => Some((&export.source, export.export_kind.is_type())),
        _ => None,
    }
}

/// An editor that knows the top-level statements.
pub(super) struct Body<'s, 'a> {
    pub editor: Editor<'s>,
    pub statements: &'s [Statement<'a>],
    pub semantic: &'s Semantic<'a>,
    removed: Vec<bool>,
    /// The statement that now follows a deleted one may run on from this.
    last_directive: Option<Span>,
}

impl<'s, 'a> Body<'s, 'a> {
    pub fn new(text: &'s str, semantic: &'s Semantic<'a>) -> Self {
        let program = semantic.nodes().program();
        // What lies past the end is the code of a template.
        let written = program.body.partition_point(|statement| (statement.span().start as usize) < text.len());
        Self {
            editor: Editor::new(text, semantic),
            statements: &program.body[..written],
            semantic,
            removed: vec![false; written],
            last_directive: program.directives.last().map(GetSpan::span),
        }
    }

    pub fn extent(&self, index: usize) -> Span {
        extent(&self.statements[index], self.semantic)
    }

    pub fn remove(&mut self, index: usize) {
        let is_import = matches!(self.statements[index], Statement::ImportDeclaration(_));
        self.removed[index] = true;
        self.editor.remove(self.extent(index), if is_import { Comments::Directives } else { Comments::Own });
    }

    /// Removes an import or re-export, and leaves a bare import if loading the module matters.
    pub fn remove_link(&mut self, index: usize, surroundings: &Surroundings) {
        let Some((source, is_type)) = source_of(&self.statements[index]) else { return };
        let is_namesake = |earlier| {
            source_of(earlier).is_some_and(|(other, says_type)| other.value == source.value && (is_type || !says_type))
        };
        let need = surroundings.need_for(&source.value, is_type);
        let keywords = match need.filter(|_| !self.statements[..index].iter().any(is_namesake)) {
            Some(Need::Runs) => "import ",
            Some(Need::Types) => "import type {} from ",
            None => return self.remove(index),
        };
        // An error that a directive expects lay in the names.
        let start = self.editor.start_of_directives(self.extent(index));
        self.editor.replace(Span::new(start, source.span.start), keywords);
    }

    /// Cuts a statement down to the expression at its end, which is evaluated as before.
    pub fn reduce_to(&mut self, index: usize, value: &Expression) {
        let head = Span::new(self.extent(index).start, value.span().start);
        if self.reads_as_statement(value) {
            self.editor.replace(head, "");
        } else {
            self.editor.replace(head, "void (");
            self.editor.replace(Span::empty(value.span().end), ")");
        }
    }

    /// Whether an expression is an action, and begins with nothing that the grammar would take for something else.
    pub fn reads_as_statement(&self, value: &Expression) -> bool {
        let first_word = words(self.editor.slice(value.span())).next().unwrap_or_default();
        let is_action = matches!(
            value,
            Expression::CallExpression(_)
                | Expression::NewExpression(_)
                | Expression::AwaitExpression(_)
                | Expression::TaggedTemplateExpression(_)
                | Expression::ImportExpression(_)
                | Expression::AssignmentExpression(_)
                | Expression::UpdateExpression(_)
        );
        is_action && !matches!(first_word, "" | "function" | "class" | "async" | "let")
    }

    pub fn finish(mut self) -> String {
        let (mut before, mut follows_gap) = (self.last_directive, false);
        for index in 0..self.statements.len() {
            if self.removed[index] {
                follows_gap = true;
                continue;
            }
            let span = self.statements[index].span();
            let text = self.semantic.source_text().as_bytes();
            let is_guarded = follows_gap && self.extent(index - 1).end < self.statements[index - 1].span().end;
            let runs_on = b"([`+-/<".contains(&text[span.start as usize])
                && !is_guarded
                && before.is_some_and(|before| text.get(before.end as usize - 1) != Some(&b';'));
            if follows_gap && runs_on {
                self.editor.replace(Span::empty(span.start), ";");
            }
            (before, follows_gap) = (Some(span), false);
        }
        self.editor.finish()
    }
}
