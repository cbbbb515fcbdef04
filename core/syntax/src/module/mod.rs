//! Copies imports and exports out of a bound syntax tree.

mod comments;
mod commonjs;
mod declarations;
pub(crate) mod facts;
mod loaders;
mod signatures;
mod sites;
mod strings;
mod uses;

use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, IdentifierReference};
use oxc_semantic::{NodeId, Semantic, SymbolId};
use rustc_hash::FxHashMap;

use crate::tighten;
pub(crate) use comments::doc_tags_at;
pub(crate) use declarations::declared_names;
use facts::{ExportSource, ImportId, ModuleFacts};
pub use sites::{Site, SiteKind};
pub(crate) use strings::guess_imports;
pub(crate) use uses::outermost_wrapper;

struct Extractor<'s, 'a> {
    semantic: &'s Semantic<'a>,
    facts: ModuleFacts,
    origins: Origins,
    /// The `require` calls whose result becomes, or is spread into, `module.exports`.
    forwarded: Vec<NodeId>,
    mentions_create_require: bool,
}

/// Which parts of the tree stand for which import.
#[derive(Default)]
pub(crate) struct Origins {
    pub bindings: FxHashMap<SymbolId, ExportSource>,
    /// `require()`, `import()` and import types.
    pub loads: FxHashMap<NodeId, ImportId>,
}

pub(crate) fn extract(semantic: &Semantic, with_sites: bool) -> (ModuleFacts, Origins) {
    let mentions_create_require = memchr::memmem::find(semantic.source_text().as_bytes(), b"createRequire").is_some();
    let mut extractor = Extractor {
        semantic,
        facts: ModuleFacts::default(),
        origins: Origins::default(),
        forwarded: Vec::new(),
        mentions_create_require,
    };
    extractor.read_declarations();
    extractor.read_commonjs_exports();
    extractor.read_nodes();
    extractor.read_comments();
    extractor.read_signatures();
    if with_sites {
        extractor.facts.sites = extractor.sites();
    }
    extractor.finish()
}

impl Extractor<'_, '_> {
    /// One flat pass over the tree finds what may stand anywhere in it.
    #[inline(never)]
    fn read_nodes(&mut self) {
        for (id, node) in self.semantic.nodes().iter_enumerated() {
            match node.kind() {
                AstKind::CallExpression(call) => self.read_call(id, call),
                AstKind::NewExpression(new) => self.read_url(new),
                AstKind::ImportExpression(import) => self.read_dynamic_import(id, import),
                AstKind::TSImportType(import) => self.read_import_type(id, import),
                AstKind::StringLiteral(string) => self.read_string(id, &string.value, string.span.start),
                AstKind::TemplateLiteral(template) => self.read_template(id, template),
                AstKind::JSXOpeningElement(_) | AstKind::JSXOpeningFragment(_) => self.facts.has_jsx = true,
                AstKind::TSGlobalDeclaration(_) => self.facts.is_ambient = true,
                AstKind::TSExternalModuleDeclaration(module) => self.read_module_declaration(module),
                _ => {}
            }
        }
    }

    #[inline(never)]
    fn finish(mut self) -> (ModuleFacts, Origins) {
        let unresolved = self.semantic.scoping().root_unresolved_references();
        self.facts.globals = unresolved.keys().map(|name| name.as_str().into()).collect();
        self.facts.globals.sort_unstable();
        self.mark_shared_declarations();
        self.facts.has_shebang = self.semantic.nodes().program().hashbang.is_some();
        self.facts.words.sort_unstable();
        self.facts.words.dedup();
        tighten(&mut self.facts.words);
        tighten(&mut self.facts.imports.raw);
        tighten(&mut self.facts.exports.raw);
        tighten(&mut self.facts.signature_mentions);
        for import in &mut self.facts.imports {
            import.uses.sort_unstable();
            import.uses.dedup();
            tighten(&mut import.uses);
        }
        (self.facts, self.origins)
    }

    fn symbol_of(&self, identifier: &IdentifierReference) -> Option<SymbolId> {
        self.semantic.scoping().get_reference(identifier.reference_id.get()?).symbol_id()
    }

    /// The initializer of the variable that `identifier` names, unless it is assigned again.
    fn constant_value(&self, identifier: &IdentifierReference) -> Option<&Expression<'_>> {
        let symbol = self.symbol_of(identifier)?;
        match self.semantic.symbol_declaration(symbol).kind() {
            AstKind::VariableDeclarator(variable)
                if variable.id.is_binding_identifier() && !self.semantic.scoping().symbol_is_mutated(symbol) =>
            {
                variable.init.as_ref().map(Expression::get_inner_expression)
            }
            _ => None,
        }
    }
}
