//! What the users of a declaration can see of it: no bodies, initial values, private members, comments or layout.

mod words;
mod writer;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use fallow_graph::{Module, Session};
use fallow_syntax::{Export, with_tree};
use oxc_ast::ast::{
    AssignmentTarget, Declaration, ExportDefaultDeclarationKind as DefaultExport, Expression, Function, Program,
    Statement,
};
use oxc_span::{GetSpan, Span};

use self::writer::Writer;

#[derive(Debug, Clone, Default)]
pub struct Signature {
    /// On one line, without the declared name.
    pub text: String,
    /// Equal for two signatures that callers cannot tell apart: it lacks separators and the names of parameters.
    pub shape: Vec<String>,
    /// The whole declaration, with its overloads and its body.
    span: Span,
}

impl Signature {
    pub fn lines(&self, module: &Module) -> RangeInclusive<u32> {
        module.position(self.span.start).line..=module.position(self.span.end).line
    }
}

/// Whether the shape `new` has all of `old`, and no further parameter or property that is required.
pub(crate) fn only_grew(old: &[String], new: &[String]) -> bool {
    let is_required = |pair: &&[String]| match (pair[0].as_str(), pair[1].as_str()) {
        ("_", next) => next != "?",
        (previous, next) => next == ":" && !matches!(previous, "?" | ")"),
    };
    let required = |shape: &[String]| shape.windows(2).filter(is_required).count();
    let mut rest = new.iter();
    required(old) == required(new) && old.iter().all(|word| rest.any(|other| other == word))
}

/// The top-level declarations of a file by name; `default` for an anonymous default export.
#[derive(Debug, Default)]
pub struct Signatures(BTreeMap<String, Signature>);

impl Signatures {
    /// Parses the file again. One with a syntax error has none.
    pub fn of(session: &Session, module: &Module) -> Self {
        let text = session.project.read_text(&module.path).ok();
        let read = |text: String| with_tree(&text, module.language, |tree| Self::read(tree.nodes().program()));
        text.and_then(read).unwrap_or_default()
    }

    pub fn named(&self, name: &str) -> Option<&Signature> {
        self.0.get(name)
    }

    pub fn of_export(&self, export: &Export) -> Option<&Signature> {
        self.named(export.local_name().unwrap_or(&export.name))
    }

    fn read(program: &Program) -> Self {
        let mut all = Self::default();
        program.body.iter().for_each(|statement| all.add_statement(program, statement));
        all
    }

    fn add_statement(&mut self, program: &Program, statement: &Statement) {
        match statement {
            Statement::ExportDeclaration(export) => self.add_declaration(program, &export.declaration),
            Statement::ExportDefaultDeclaration(export) => match &export.declaration {
                DefaultExport::FunctionDeclaration(function) => self.add_function(program, function),
                DefaultExport::ClassDeclaration(class) => {
                    let name = class.id.as_ref().map_or("default", |id| id.name.as_str());
                    self.writer(program, name, class.span).class(class);
                }
                DefaultExport::TSInterfaceDeclaration(it) => self.add_type(program, &it.id.name, it.id.span, it.span),
                value => self.writer(program, "default", export.span).value(None, value.as_expression()),
            },
            // CommonJS: `exports.name = value` and `module.exports = value`.
            Statement::ExpressionStatement(statement) => {
                if let Expression::AssignmentExpression(assignment) = &statement.expression
                    && let AssignmentTarget::StaticMemberExpression(target) = &assignment.left
                {
                    let name = match (target.object.span().source_text(program.source_text), &*target.property.name) {
                        ("module", "exports") => "default",
                        ("exports" | "module.exports", name) => name,
                        _ => return,
                    };
                    if !matches!(assignment.right, Expression::Identifier(_)) {
                        self.writer(program, name, statement.span).value(None, Some(&assignment.right));
                    }
                }
            }
            _ => statement.as_declaration().into_iter().for_each(|it| self.add_declaration(program, it)),
        }
    }

    fn add_declaration(&mut self, program: &Program, declaration: &Declaration) {
        match declaration {
            Declaration::FunctionDeclaration(function) => self.add_function(program, function),
            Declaration::ClassDeclaration(class) => {
                class.id.iter().for_each(|id| self.writer(program, &id.name, class.span).class(class));
            }
            Declaration::VariableDeclaration(variables) => {
                for variable in &variables.declarations {
                    let is_whole = variable.id.is_binding_identifier();
                    for id in variable.id.get_binding_identifiers() {
                        let annotation = variable.type_annotation.as_deref().filter(|_| is_whole);
                        let value = variable.init.as_ref().filter(|_| is_whole);
                        self.writer(program, &id.name, variable.span).value(annotation, value);
                    }
                }
            }
            Declaration::TSTypeAliasDeclaration(it) => self.add_type(program, &it.id.name, it.id.span, it.span),
            Declaration::TSInterfaceDeclaration(it) => self.add_type(program, &it.id.name, it.id.span, it.span),
            Declaration::TSEnumDeclaration(it) => self.add_type(program, &it.id.name, it.id.span, it.span),
            Declaration::TSNamespaceDeclaration(namespace) => {
                let mut members = Self::default();
                if let oxc_ast::ast::TSNamespaceDeclarationBody::TSModuleBlock(block) = &namespace.body {
                    let is_seen = |it: &&Statement| namespace.declare || it.is_module_declaration();
                    block.body.iter().filter(is_seen).for_each(|it| members.add_statement(program, it));
                }
                self.writer(program, &namespace.id.name, namespace.span).members(members.0);
            }
            _ => {}
        }
    }

    fn add_function(&mut self, program: &Program, function: &Function) {
        let name = function.id.as_ref().map_or("default", |id| id.name.as_str());
        self.writer(program, name, function.span).overload(function);
    }

    fn add_type(&mut self, program: &Program, name: &str, id: Span, whole: Span) {
        self.writer(program, name, whole).source(Span::new(id.end, whole.end));
    }

    /// Declarations of one name merge.
    fn writer<'w>(&'w mut self, program: &'w Program<'w>, name: &str, span: Span) -> Writer<'w> {
        let signature = self.0.entry(name.to_owned()).or_insert_with(|| Signature { span, ..Signature::default() });
        signature.span = signature.span.merge(span);
        Writer { program, signature }
    }
}
