//! Stops a script from exporting some names. The declarations stay; the sweep decides about those.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashSet;

use super::effects::Effects;
use super::outline::{Names, Outline, bound_names, own_name};
use super::statements::{Body, class_of};
use super::surroundings::Surroundings;
use super::{Pass, commonjs, patterns};

struct Unexport<'p, 's, 'a> {
    body: &'p mut Body<'s, 'a>,
    effects: &'p Effects<'s, 'a>,
    outline: &'p Outline<'s>,
    surroundings: &'p Surroundings<'p>,
    mentioned: Names<'s>,
    /// The items that have no effects.
    pure: FxHashSet<Span>,
    dead: &'p Names<'p>,
}

pub(super) fn unexport(pass: &mut Pass, dead: &Names) {
    let Pass { body, effects, outline, surroundings } = pass;
    let pure = outline.items.iter().filter(|item| !item.has_effects).map(|item| item.span).collect();
    let mut unexport =
        Unexport { body, effects, outline, surroundings, mentioned: outline.mentioned_names(), pure, dead };
    (0..unexport.body.statements.len()).for_each(|index| unexport.statement(index));
}

impl<'a> Unexport<'_, '_, 'a> {
    fn statement(&mut self, index: usize) {
        let statement = &self.body.statements[index];
        match statement {
            Statement::ExportDeclaration(export) => match &export.declaration {
                Declaration::VariableDeclaration(variables) => self.variables(index, variables),
                _ if own_name(statement).is_some_and(|name| self.dead.contains(name)) => self.drop_keywords(index),
                _ => {}
            },
            Statement::ExportDefaultDeclaration(export) if self.dead.contains("default") => self.default(index, export),
            Statement::ExportNamedDeclaration(export) if self.cut_specifiers(&export.specifiers) => {
                self.body.remove(index);
            }
            Statement::ExportFromDeclaration(export) if self.cut_specifiers(&export.specifiers) => {
                self.body.remove_link(index, self.surroundings);
            }
            Statement::ExportAllDeclaration(export)
                if export.exported.as_ref().is_some_and(|name| self.is_dead(name)) =>
            {
                self.body.remove_link(index, self.surroundings);
            }
            _ => commonjs::unexport(self.body, index, self.effects, self.dead),
        }
    }

    fn is_dead(&self, name: &ModuleExportName) -> bool {
        self.dead.contains(name.name().as_str())
    }

    /// Removes the dead specifiers, unless that is all of them. Tells whether it is.
    fn cut_specifiers(&mut self, specifiers: &[ExportSpecifier]) -> bool {
        let list: Vec<_> =
            specifiers.iter().map(|specifier| (specifier.span, self.is_dead(&specifier.exported))).collect();
        let is_emptied = !list.is_empty() && list.iter().all(|(_, goes)| *goes);
        if !is_emptied {
            self.body.editor.remove_from_list(&list);
        }
        is_emptied
    }

    /// Where `export` or `export default` stands, with the space after it.
    fn keywords(&self, index: usize) -> Span {
        let (statement, editor) = (&self.body.statements[index], &self.body.editor);
        let decorators = class_of(statement).into_iter().flat_map(|class| &class.decorators);
        let places = decorators.map(|decorator| editor.next_token(decorator.span.end));
        let is_export = |at: &u32| editor.text[*at as usize..].starts_with("export");
        let start = places.into_iter().find(is_export).unwrap_or(statement.span().start);
        let mut end = start + "export".len() as u32;
        if matches!(statement, Statement::ExportDefaultDeclaration(_)) {
            end = editor.next_token(end) + "default".len() as u32;
        }
        Span::new(start, (editor.text.len() - editor.text[end as usize..].trim_start().len()) as u32)
    }

    fn drop_keywords(&mut self, index: usize) {
        self.body.editor.replace(self.keywords(index), "");
    }

    fn default(&mut self, index: usize, export: &ExportDefaultDeclaration<'a>) {
        let has_effects = self.outline.items.iter().any(|item| item.statement == index && item.has_effects);
        match export.declaration.as_expression() {
            _ if own_name(&self.body.statements[index]).is_some() => self.drop_keywords(index),
            _ if !has_effects => self.body.remove(index),
            Some(value) => self.body.reduce_to(index, value),
            // A class without a name cannot stand alone, and as an expression it would lose its decorators.
            None => {}
        }
    }

    fn variables(&mut self, index: usize, variables: &VariableDeclaration<'a>) {
        let (dead, mentioned) = (self.dead, &self.mentioned);
        let is_idle = |name: &str| dead.contains(name) && !mentioned.contains(name);
        let is_annotated = self.body.editor.with_comments(self.body.extent(index)).contains("fallow-ignore");
        // For each declarator, whether it loses its `export`; and the live names among those that do.
        let (mut goes_private, mut listed) = (Vec::new(), Vec::new());
        for variable in &variables.declarations {
            let (gone, live): (Vec<&str>, Vec<&str>) =
                bound_names(&variable.id).into_iter().partition(|name| dead.contains(name));
            let is_cut = !live.is_empty()
                && gone.iter().all(|name| is_idle(name))
                && patterns::cut(&mut self.body.editor, &variable.id, self.effects, &is_idle);
            // In a list of its own, a name would be out of reach of the comment that keeps it.
            let is_private = !gone.is_empty() && !is_cut && (live.is_empty() || !is_annotated);
            listed.extend(live.into_iter().filter(|_| is_private));
            goes_private.push(is_private);
        }
        let is_removable = |variable: &VariableDeclarator| {
            self.pure.contains(&variable.span) && bound_names(&variable.id).into_iter().all(is_idle)
        };
        let list: Vec<_> =
            variables.declarations.iter().map(|variable| (variable.span, is_removable(variable))).collect();
        if goes_private.contains(&false) && list.iter().map(|(_, goes)| goes).eq(&goes_private) {
            return self.body.editor.remove_from_list(&list);
        }
        self.split(index, variables, &goes_private);
        if !listed.is_empty() {
            self.body.editor.add_line_after(self.body.extent(index), &format!("export {{ {} }};", listed.join(", ")));
        }
    }

    /// Parts the declarators into exported and private statements, in the order in which they run.
    fn split(&mut self, index: usize, variables: &VariableDeclaration, goes_private: &[bool]) {
        if goes_private[0] {
            self.drop_keywords(index);
        }
        let editor = &mut self.body.editor;
        let kind = format!("{}{} ", if variables.declare { "declare " } else { "" }, variables.kind.as_str());
        for (pair, private) in variables.declarations.windows(2).zip(goes_private.windows(2)) {
            if private[0] == private[1] {
                continue;
            }
            let gap = Span::new(pair[0].span.end, pair[1].span.start);
            let keywords = if private[1] { kind.clone() } else { format!("export {kind}") };
            if editor.slice(gap).trim() == "," {
                editor.replace(gap, format!(";{}{keywords}", editor.break_at(variables.span.start)));
            } else {
                editor.replace(Span::sized(editor.next_token(gap.start), 1), ";");
                editor.replace(Span::empty(gap.end), keywords);
            }
        }
    }
}
