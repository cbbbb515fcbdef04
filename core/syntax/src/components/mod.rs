//! Components, stores and injection keys, and what each file does with those of others.
//!
//! Whatever cannot be followed is left out or marked as escaping, so that rules stay quiet about it.

mod angular;
mod astro;
pub mod facts;
mod jsx;
mod pinia;
mod props;
mod reads;
mod roles;
mod svelte;
mod syntax;
mod vue;

use std::ops::Range;

use oxc_ast::ast::Expression;
use oxc_semantic::{Semantic, SymbolId};

use crate::{LineIndex, ModuleFacts, Name};
use facts::{ComponentFacts, Element, Framework};

/// What the markup of a file says beyond its code.
#[derive(Default)]
pub(crate) struct Markup {
    /// Set if the file is a component.
    pub framework: Option<Framework>,
    /// The tags that may be components, by offset.
    pub elements: Vec<Element>,
    /// Svelte's snippets, each of which may be a prop of the element around it.
    pub snippets: Vec<Name>,
    /// Svelte's instance script.
    pub instance: Range<u32>,
    pub has_template: bool,
    /// It chooses a component at run time, perhaps by its name.
    pub has_dynamic_tag: bool,
    pub renders_itself: bool,
    /// Part of it is in another file, or its props can be read from outside.
    pub is_open: bool,
}

struct Reader<'s, 'a> {
    semantic: &'s Semantic<'a>,
    module: &'s ModuleFacts,
    lines: &'s LineIndex,
    markup: &'s Markup,
    is_vue: bool,
    /// The top-level components, stores and keys.
    declared: Vec<SymbolId>,
    facts: ComponentFacts,
}

pub(crate) fn extract(semantic: &Semantic, module: &ModuleFacts, lines: &LineIndex, markup: &Markup) -> ComponentFacts {
    let imports = |package: &str| module.imports.iter().any(|import| import.specifier == package);
    let has_global = |name: &str| module.globals.binary_search_by(|global| global.as_str().cmp(name)).is_ok();
    let is_angular = imports("@angular/core");
    let is_vue = markup.framework == Some(Framework::Vue)
        || ["vue", "pinia", "#imports"].into_iter().any(imports)
        || ["defineStore", "inject"].into_iter().any(has_global);
    let mut reader =
        Reader { semantic, module, lines, markup, is_vue, declared: Vec::new(), facts: ComponentFacts::default() };
    // A key needs no framework, and its users may be anywhere.
    if is_angular || has_global("Symbol") {
        reader.read_keys();
    }
    match markup.framework {
        Some(Framework::Vue) => reader.read_vue(),
        Some(Framework::Svelte) => reader.read_svelte(),
        Some(Framework::Astro) => reader.read_astro(),
        _ if is_angular => reader.read_angular(),
        _ if module.has_jsx => reader.read_jsx(),
        _ => {}
    }
    if is_vue {
        reader.read_stores();
        reader.read_instance_reads();
    }
    let is_concerned = |import: &crate::Import| {
        import.specifier.starts_with("@angular/")
            || import.specifier.ends_with(".vue")
            || import.specifier == "svelte"
            || import.uses.iter().filter_map(|used| used.path.first()).any(|name| is_store_name(name))
    };
    reader.read_local_mentions();
    if is_vue
        || module.has_jsx
        || markup.framework.is_some()
        || module.imports.iter().any(is_concerned)
        || module.globals.iter().any(|name| is_store_name(name))
    {
        reader.read_foreign_mentions();
    }
    reader.facts
}

fn is_store_name(name: &str) -> bool {
    name.ends_with("Store")
}

impl Reader<'_, '_> {
    /// Notes a top-level declaration whose uses matter, and returns its name.
    fn declare(&mut self, symbol: Option<SymbolId>) -> Name {
        self.declared.extend(symbol);
        symbol.map_or(facts::DEFAULT, |symbol| self.semantic.scoping().symbol_name(symbol)).into()
    }

    fn read_keys(&mut self) {
        for (symbol, value) in self.top_level_values() {
            let is_key = match value {
                Expression::CallExpression(call) => call.callee.is_specific_id("Symbol"),
                // A second argument gives the token a factory of its own.
                Expression::NewExpression(new) => {
                    new.arguments.len() < 2 && self.api(&new.callee, "@angular/core") == Some("InjectionToken")
                }
                _ => false,
            };
            if is_key {
                let name = self.declare(symbol);
                self.facts.keys.push(name);
            }
        }
    }
}
