//! The names that `import` and `export ... from` statements take, each with its own place.

use oxc_ast::ast::{ImportDeclarationSpecifier, Program, Statement};
use oxc_span::GetSpan;
use serde::{Deserialize, Serialize};

use crate::Name;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportedName {
    /// The [`crate::Import::specifier_offset`] of its statement.
    pub specifier_offset: u32,
    pub statement_offset: u32,
    pub offset: u32,
    /// As the other module exports it; `*` for a namespace.
    pub name: Name,
    /// Marked `type`, itself or through its statement.
    pub is_type: bool,
}

/// In the order of the text.
pub(crate) fn extract(program: &Program) -> Vec<ImportedName> {
    let mut names = Vec::new();
    for statement in &program.body {
        let statement_offset = statement.span().start;
        let mut push = |specifier_offset, offset, name: &str, is_type| {
            names.push(ImportedName { specifier_offset, statement_offset, offset, name: name.into(), is_type });
        };
        match statement {
            Statement::ImportDeclaration(import) => {
                for specifier in import.specifiers.iter().flatten() {
                    let (name, is_type) = match specifier {
                        ImportDeclarationSpecifier::ImportSpecifier(named) => {
                            (named.imported.name().as_str(), named.import_kind.is_type())
                        }
                        ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => ("default", false),
                        ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => ("*", false),
                    };
                    let is_type = is_type || import.import_kind.is_type();
                    push(import.source.span.start, specifier.span().start, name, is_type);
                }
            }
            Statement::ExportFromDeclaration(export) => {
                for specifier in &export.specifiers {
                    let is_type = export.export_kind.is_type() || specifier.export_kind.is_type();
                    push(export.source.span.start, specifier.span.start, &specifier.local.name(), is_type);
                }
            }
            _ => {}
        }
    }
    names
}
