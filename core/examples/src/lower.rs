//! Rewrites the code that sucrase gets wrong, line for line. It drops namespaces; it keeps a re-export of a type, which
//! Node then cannot link; and for `require` it reads an export list where it stands, even above the declarations.

use std::collections::BTreeSet;
use std::fmt::Write;

use fallow_graph::{ExportRef, ModuleId, Session};
use fallow_syntax::{ExportSource, Language, with_tree};
use oxc_ast::AstKind;
use oxc_ast::ast::{
    Declaration, ExportSpecifier, ModuleExportName, Statement, TSNamespaceDeclaration, TSNamespaceDeclarationBody,
};
use oxc_semantic::{Semantic, SymbolFlags};
use oxc_span::{GetSpan, Span};

#[derive(Default)]
pub(crate) struct Lowered {
    /// `None` when the file can stay as it is.
    pub text: Option<String>,
    pub has_decorators: bool,
}

pub(crate) fn lower(text: &str, language: Language, module: Option<(&Session, ModuleId)>) -> Lowered {
    let (types, appendix) = module.filter(|_| language.is_typescript()).map(re_exported_types).unwrap_or_default();
    let may_decorate = text.lines().any(|line| line.trim_start().starts_with('@')) || text.contains("(@");
    let may_nest = language.is_typescript() && (text.contains("namespace ") || text.contains("module "));
    if types.is_empty() && !may_decorate && !may_nest && !text.contains("export {") {
        return Lowered::default();
    }
    let read = |semantic: &Semantic| {
        let mut editor = Editor { semantic, edits: Vec::new() };
        let body = &semantic.nodes().program().body;
        let moved = editor.export_lists(body, &types);
        editor.statements(body, None);
        Lowered {
            text: (!editor.edits.is_empty()).then(|| editor.apply(text) + &moved + &appendix),
            has_decorators: semantic.nodes().iter().any(|node| matches!(node.kind(), AstKind::Decorator(_))),
        }
    };
    with_tree(text, language, read).unwrap_or_default()
}

/// The re-exports to erase. A capitalized name from a dependency may be a type or a value, so it is erased too, and
/// the returned code exports whatever the dependency has under that name.
fn re_exported_types((session, id): (&Session, ModuleId)) -> (BTreeSet<&str>, String) {
    let (module, mut types, mut appendix) = (&session.modules[id], BTreeSet::new(), String::new());
    for (export, facts) in module.facts.module.exports.iter_enumerated().filter(|(_, facts)| !facts.is_type) {
        let ExportSource::Named(import, name) = &facts.source else { continue };
        let link = &module.links[*import];
        if session.is_type(ExportRef { module: id, export }) {
            types.insert(facts.name.as_str());
        } else if link.targets.is_empty() && link.package.is_some() && is_capitalized(&facts.name) {
            types.insert(facts.name.as_str());
            let [from, name] = [&module.facts.module.imports[*import].specifier, name].map(|it| serde_json::json!(it));
            let at = export.index();
            _ = write!(appendix, "\nimport * as __from{at} from {from}; const __value{at} = __from{at}[{name}];");
            _ = write!(appendix, "export {{ __value{at} as {} }};", facts.name);
        }
    }
    (types, appendix)
}

fn is_capitalized(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

struct Editor<'s, 'a> {
    semantic: &'s Semantic<'a>,
    edits: Vec<(Span, String)>,
}

impl Editor<'_, '_> {
    /// Erases `types` from export lists. Returns the lists that it took out because they stand above a declaration
    /// that they name.
    fn export_lists(&mut self, body: &[Statement], types: &BTreeSet<&str>) -> String {
        let (scoping, mut moved) = (self.semantic.scoping(), String::new());
        let is_type = |specifier: &&ExportSpecifier| types.contains(specifier.exported.name().as_str());
        let is_early = |specifier: &ExportSpecifier| {
            let ModuleExportName::IdentifierReference(local) = &specifier.local else { return false };
            let symbol = scoping.get_reference(local.reference_id()).symbol_id();
            symbol.is_some_and(|symbol| scoping.symbol_span(symbol).start > specifier.span.start)
        };
        for statement in body {
            let specifiers: &[ExportSpecifier] = match statement {
                Statement::ExportNamedDeclaration(export) if export.export_kind.is_type() => continue,
                Statement::ExportNamedDeclaration(export) if export.specifiers.iter().any(is_early) => {
                    let kept = export.specifiers.iter().filter(|it| !is_type(it));
                    let names = Vec::from_iter(kept.map(|it| it.span.source_text(self.semantic.source_text())));
                    _ = write!(moved, "\nexport {{ {} }};", names.join(", "));
                    self.edits.push((export.span, ";".into()));
                    continue;
                }
                Statement::ExportNamedDeclaration(export) => &export.specifiers,
                Statement::ExportFromDeclaration(export) => &export.specifiers,
                _ => continue,
            };
            self.edits.extend(specifiers.iter().filter(is_type).map(|it| (Span::empty(it.span.start), "type ".into())));
        }
        moved
    }

    /// `owner` is the object of the namespace that the statements are in.
    fn statements(&mut self, body: &[Statement], owner: Option<&str>) {
        let mut declared = BTreeSet::new();
        for statement in body {
            let (declaration, is_exported) = match statement {
                Statement::ExportDeclaration(export) => (&export.declaration, true),
                other => match other.as_declaration() {
                    Some(declaration) => (declaration, false),
                    None => continue,
                },
            };
            let keyword = Span::new(statement.span().start, declaration.span().start.max(statement.span().start));
            let exporter = owner.filter(|_| is_exported);
            let names = self.values_of(declaration);
            let namespace = match declaration {
                Declaration::TSNamespaceDeclaration(namespace) if !names.is_empty() => Some(namespace),
                _ => None,
            };
            let is_merged = namespace.is_some() && declared.contains(&names[0]);
            if exporter.is_some() || is_merged {
                self.edits.push((keyword, String::new()));
            }
            match (namespace, exporter) {
                (Some(namespace), _) => self.namespace(namespace, exporter, is_merged),
                (None, Some(owner)) => {
                    let assignments = names.iter().map(|name| format!(";{owner}.{name} = {name};"));
                    self.edits.push((Span::empty(statement.span().end), assignments.collect()));
                }
                (None, None) => {}
            }
            declared.extend(names);
        }
    }

    /// The names that a declaration binds at run time.
    fn values_of(&self, declaration: &Declaration) -> Vec<String> {
        let names = match declaration {
            _ if declaration.declare() => Vec::new(),
            Declaration::VariableDeclaration(variables) => {
                variables.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()).collect()
            }
            Declaration::FunctionDeclaration(function) if function.body.is_some() => Vec::from_iter(&function.id),
            Declaration::ClassDeclaration(class) => Vec::from_iter(&class.id),
            Declaration::TSEnumDeclaration(enumeration) => vec![&enumeration.id],
            Declaration::TSNamespaceDeclaration(namespace) => {
                let flags = self.semantic.scoping().symbol_flags(namespace.id.symbol_id());
                Vec::from_iter(flags.contains(SymbolFlags::ValueModule).then_some(&namespace.id))
            }
            _ => Vec::new(),
        };
        names.iter().map(|id| id.name.to_string()).collect()
    }

    fn namespace(&mut self, namespace: &TSNamespaceDeclaration, exporter: Option<&str>, is_merged: bool) {
        let name = namespace.id.name.as_str();
        let object = format!("{name}$");
        let header = format!("{};(({object}) => {{", if is_merged { String::new() } else { format!("var {name}") });
        match &namespace.body {
            TSNamespaceDeclarationBody::TSModuleBlock(block) => {
                self.edits.push((Span::new(namespace.span.start, block.span.start + 1), header));
                self.statements(&block.body, Some(&object));
            }
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                self.edits.push((Span::new(namespace.span.start, inner.span.start), header));
                self.namespace(inner, Some(&object), false);
                self.edits.push((Span::empty(namespace.span.end), "}".into()));
            }
        }
        let value = exporter.map_or("{}".into(), |owner| format!("{owner}.{name} ??= {{}}"));
        self.edits.push((Span::empty(namespace.span.end), format!(")({name} || ({name} = {value}));")));
    }

    fn apply(&mut self, text: &str) -> String {
        self.edits.sort_by_key(|(span, _)| span.start);
        let (mut lowered, mut done) = (String::new(), 0);
        for (span, new) in &self.edits {
            lowered += &text[done..span.start as usize];
            lowered += new;
            lowered.extend(span.source_text(text).matches('\n'));
            done = span.end as usize;
        }
        lowered + &text[done..]
    }
}
