//! The `import` and `export` statements of a module.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_semantic::{SymbolFlags, SymbolId};
use oxc_span::GetSpan;
use rustc_hash::FxHashMap;

use super::Extractor;
use super::facts::{Export, ExportSource, Import, ImportId, ImportKind, Reach, Timing, Use, UsePath};

impl Extractor<'_, '_> {
    #[inline(never)]
    pub(super) fn read_declarations(&mut self) {
        let program = self.semantic.nodes().program();
        for statement in &program.body {
            match statement {
                Statement::ImportDeclaration(import) => self.read_import(import),
                Statement::TSImportEqualsDeclaration(import) => self.read_import_equals(import),
                _ => {}
            }
        }
        for statement in &program.body {
            let first_new = self.facts.exports.len();
            self.read_export(statement);
            self.document_exports(first_new, statement.span().start);
        }
        self.merge_namesakes();
        let is_module = program.body.iter().any(Statement::is_module_declaration);
        self.facts.is_ambient |= !is_module && program.source_type.is_typescript() && declares_only(&program.body);
    }

    fn read_import(&mut self, declaration: &ImportDeclaration) {
        let specifiers = declaration.specifiers.as_ref().map_or(&[][..], |specifiers| specifiers);
        let offset = specifiers.first().map_or(declaration.span.start, |specifier| specifier.local().span.start);
        let id = self.push_static(&declaration.source, ImportKind::Static, offset, declaration.import_kind);
        let mut reads_a_value = specifiers.is_empty();
        for specifier in specifiers {
            let (name, is_type) = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => {
                    (Some(named.imported.name().as_str()), named.import_kind.is_type())
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => (Some("default"), false),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => (None, false),
            };
            let symbol = specifier.local().symbol_id();
            let path: UsePath = name.into_iter().map(Into::into).collect();
            let mut uses = Vec::new();
            let (mut is_exported, mut is_read) = (false, false);
            for reference in self.semantic.symbol_references(symbol) {
                reads_a_value |= !is_type && (reference.is_value() && !reference.flags().is_value_as_type());
                if matches!(self.semantic.nodes().parent_kind(reference.node_id()), AstKind::ExportSpecifier(_)) {
                    is_exported = true;
                } else {
                    is_read = true;
                    self.follow_value(reference.node_id(), path.clone(), &mut uses);
                }
            }
            // An import that nothing reads still stops compiling once its export is gone.
            if !is_exported && !is_read {
                uses.push(Use { path, reach: Reach::Name });
            }
            self.facts.imports[id].uses.append(&mut uses);
            self.facts.imports[id].binds_namespace |= name.is_none();
            self.origins
                .bindings
                .insert(symbol, name.map_or(ExportSource::Namespace(id), |name| ExportSource::Named(id, name.into())));
        }
        let import = &mut self.facts.imports[id];
        if !reads_a_value && import.timing == Timing::Eager && self.semantic.source_type().is_typescript() {
            import.timing = Timing::Elidable;
        }
    }

    fn read_import_equals(&mut self, declaration: &TSImportEqualsDeclaration) {
        let TSModuleReference::ExternalModuleReference(module) = &declaration.module_reference else { return };
        let id = self.push_static(
            &module.expression,
            ImportKind::Require,
            declaration.id.span.start,
            declaration.import_kind,
        );
        let mut uses = Vec::new();
        self.follow_symbol(declaration.id.symbol_id(), &UsePath::new(), &mut uses);
        self.facts.imports[id].uses = uses;
        self.origins.bindings.insert(declaration.id.symbol_id(), ExportSource::Namespace(id));
    }

    fn read_export(&mut self, statement: &Statement) {
        match statement {
            Statement::ExportDeclaration(export) => self.read_exported_declaration(&export.declaration),
            Statement::ExportNamedDeclaration(export) => {
                for specifier in &export.specifiers {
                    let ModuleExportName::IdentifierReference(local) = &specifier.local else { continue };
                    let (name, offset) = (specifier.exported.name(), specifier.exported.span().start);
                    let mut exported = match self.symbol_of(local) {
                        Some(symbol) => match self.origins.bindings.get(&symbol) {
                            Some(source) => Export::new(&name, offset, source.clone()),
                            None => self.export_of_symbol(&name, offset, symbol),
                        },
                        None => Export::new(&name, offset, ExportSource::Local(None)),
                    };
                    exported.is_type |= export.export_kind.is_type() || specifier.export_kind.is_type();
                    self.push_documented(exported, specifier.span.start);
                }
            }
            Statement::ExportFromDeclaration(export) => self.read_export_from(export),
            Statement::ExportAllDeclaration(export) => {
                let kind = if export.exported.is_some() { ImportKind::Static } else { ImportKind::Star };
                let id = self.push_static(&export.source, kind, export.span.start, export.export_kind);
                if let Some(name) = &export.exported {
                    let namespace = Export::new(&name.name(), name.span().start, ExportSource::Namespace(id));
                    self.facts.exports.push(Export { is_type: export.export_kind.is_type(), ..namespace });
                }
            }
            Statement::ExportDefaultDeclaration(export) => {
                let symbol = match &export.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                        function.id.as_ref().map(BindingIdentifier::symbol_id)
                    }
                    ExportDefaultDeclarationKind::ClassDeclaration(class) => {
                        class.id.as_ref().map(BindingIdentifier::symbol_id)
                    }
                    ExportDefaultDeclarationKind::TSInterfaceDeclaration(interface) => Some(interface.id.symbol_id()),
                    ExportDefaultDeclarationKind::Identifier(identifier) => self.symbol_of(identifier),
                    _ => None,
                };
                let exported = match symbol {
                    Some(symbol) => self.export_of_symbol("default", export.span.start, symbol),
                    None => Export::new("default", export.span.start, ExportSource::Local(None)),
                };
                self.facts.exports.push(exported);
            }
            Statement::TSExportAssignment(_) => self.facts.is_commonjs = true,
            _ => {}
        }
    }

    fn read_export_from(&mut self, export: &ExportFromDeclaration) {
        let offset = export.specifiers.first().map_or(export.span.start, |specifier| specifier.span.start);
        let id = self.push_static(&export.source, ImportKind::Static, offset, export.export_kind);
        for specifier in &export.specifiers {
            let source = ExportSource::Named(id, specifier.local.name().as_str().into());
            let mut exported = Export::new(&specifier.exported.name(), specifier.exported.span().start, source);
            exported.is_type = export.export_kind.is_type() || specifier.export_kind.is_type();
            self.push_documented(exported, specifier.span.start);
        }
        let only_types =
            !export.specifiers.is_empty() && export.specifiers.iter().all(|name| name.export_kind.is_type());
        if only_types && !export.export_kind.is_type() {
            self.facts.imports[id].timing = Timing::Elidable;
        }
    }

    fn read_exported_declaration(&mut self, declaration: &Declaration) {
        if let Declaration::TSImportEqualsDeclaration(import) = declaration {
            self.read_import_equals(import);
        }
        for name in declared_names(declaration) {
            let export = self.export_of_symbol(&name.name, name.span.start, name.symbol_id());
            self.facts.exports.push(export);
        }
    }

    fn export_of_symbol(&self, name: &str, offset: u32, symbol: SymbolId) -> Export {
        let (scoping, nodes) = (self.semantic.scoping(), self.semantic.nodes());
        let mut export = Export::new(name, offset, ExportSource::Local(Some(scoping.symbol_name(symbol).into())));
        export.is_type = !scoping.symbol_flags(symbol).intersects(SymbolFlags::Value | SymbolFlags::Import);
        export.used_locally = self.semantic.symbol_references(symbol).any(|reference| {
            let parent = nodes.parent_kind(reference.node_id());
            !matches!(parent, AstKind::ExportSpecifier(_) | AstKind::ExportDefaultDeclaration(_))
        });
        // The block may stand on the declaration, far from the `export` that names it.
        let declaration = scoping.symbol_declaration(symbol);
        let statement = match nodes.kind(declaration) {
            AstKind::VariableDeclarator(_) => nodes.parent_kind(declaration),
            other => other,
        };
        export.doc = super::doc_tags_at(self.semantic, statement.span().start);
        export
    }

    fn push_documented(&mut self, export: Export, start: u32) {
        let id = self.facts.exports.push(export);
        self.document_exports(id.index(), start);
    }

    /// A declaration that goes out under several names must stay when one of them is removed.
    pub(super) fn mark_shared_declarations(&mut self) {
        let mut counts: FxHashMap<crate::Name, u32> = FxHashMap::default();
        for name in self.facts.exports.iter().filter_map(Export::local_name) {
            *counts.entry(name.into()).or_default() += 1;
        }
        for export in &mut self.facts.exports {
            export.used_locally |= export.local_name().is_some_and(|name| counts[name] > 1);
        }
    }

    /// Overloads, and a type and a value of one name, are a single export.
    fn merge_namesakes(&mut self) {
        let mut first_of = FxHashMap::default();
        for export in std::mem::take(&mut self.facts.exports) {
            let id = *first_of.entry(export.name.clone()).or_insert_with(|| self.facts.exports.next_idx());
            match self.facts.exports.get_mut(id) {
                Some(first) => first.doc = first.doc.take().or(export.doc),
                None => _ = self.facts.exports.push(export),
            }
        }
    }

    fn push_static(
        &mut self,
        source: &StringLiteral,
        kind: ImportKind,
        offset: u32,
        keyword: ImportOrExportKind,
    ) -> ImportId {
        let is_erased = keyword.is_type() || self.semantic.source_type().is_typescript_definition();
        let timing = if is_erased { Timing::Never } else { Timing::Eager };
        self.facts.imports.push(Import {
            specifier_offset: source.span.start,
            timing,
            ..Import::new(&source.value, kind, offset)
        })
    }

    #[inline(never)]
    pub(super) fn read_module_declaration(&mut self, module: &TSExternalModuleDeclaration) {
        self.facts.is_ambient = true;
        // In a module this augments a package; in a script it only stands in for the types of one.
        let augments = self.semantic.nodes().program().body.iter().any(Statement::is_module_declaration);
        if !augments {
            self.facts.declared_modules.push(module.id.value.as_str().into());
        }
        let mut augmented = Import::new(&module.id.value, ImportKind::Static, module.id.span.start);
        for statement in module.body.iter().flat_map(|block| &block.body) {
            let declaration = match statement {
                Statement::ImportDeclaration(import) => {
                    self.read_import(import);
                    continue;
                }
                Statement::ExportDeclaration(export) => Some(&export.declaration),
                _ => statement.as_declaration(),
            };
            // An augmentation merges with the export of the same name.
            for name in declaration.into_iter().flat_map(declared_names) {
                let path = UsePath::from([name.name.as_str().into()]);
                augmented.uses.push(Use { path, reach: Reach::Name });
            }
        }
        self.facts.imports.extend(augments.then_some(Import { timing: Timing::Never, optional: true, ..augmented }));
    }
}

pub(crate) fn declared_names<'s, 'a>(declaration: &'s Declaration<'a>) -> Vec<&'s BindingIdentifier<'a>> {
    match declaration {
        Declaration::VariableDeclaration(variables) => {
            variables.declarations.iter().flat_map(|variable| variable.id.get_binding_identifiers()).collect()
        }
        _ => declaration.id().into_iter().collect(),
    }
}

/// A TypeScript file without imports or exports is a script, whose types are visible everywhere.
fn declares_only(body: &[Statement]) -> bool {
    !body.is_empty() && body.iter().all(Statement::is_typescript_syntax)
}
