//! Which earlier blocks a JavaScript or TypeScript example needs, and the code that hands their names to it.
//!
//! Each block stays a module of its own, so that two may declare the same name and each keeps its line numbers.

use std::collections::{BTreeMap, BTreeSet};

use fallow_graph::fit::Snippet;
use fallow_host::SlashPath;
use fallow_syntax::{FileFacts, Import, Language, Wanted, with_tree};
use oxc_semantic::{Semantic, SymbolFlags};

/// `npm/runner/main.js` makes this list.
const SHARED: &str = "globalThis[Symbol.for(\"blocks\")]";

pub(crate) struct Block<'a> {
    pub index: usize,
    pub extension: &'a str,
    pub language: Language,
    pub code: String,
    pub imports: Vec<Import>,
}

#[derive(Default)]
struct Names {
    bound: BTreeSet<String>,
    free: BTreeSet<String>,
}

/// The last block after those that it needs, directly or not.
pub(crate) fn needed<'a>(snippets: &[Snippet<'a>]) -> Vec<Block<'a>> {
    // Each name that no block has supplied yet, with the blocks that read it.
    let mut wanted: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    let mut blocks: Vec<Block> = Vec::new();
    for (index, snippet) in snippets.iter().enumerate().rev() {
        if !blocks.is_empty() && wanted.is_empty() {
            break;
        }
        let Some((extension, language, names)) = read(snippet) else { continue };
        let supplied = Vec::from_iter(names.bound.iter().filter_map(|name| wanted.remove_entry(name)));
        if supplied.is_empty() && !blocks.is_empty() {
            continue;
        }
        let mut code = snippet.code.strip_prefix("#!").map_or(snippet.code.to_owned(), |rest| format!("//{rest}"));
        let facts = FileFacts::extract(&code, language, Wanted { modules: true, ..Wanted::NOTHING });
        for (name, readers) in supplied {
            // A function gives the value as it is when the later block starts.
            code += &format!("\n;({SHARED}[{index}] ??= {{}}).{name} = () => {name};");
            for reader in readers {
                blocks[reader].code.insert_str(0, &format!("let {name} = {SHARED}[{index}].{name}();"));
            }
        }
        names.free.into_iter().for_each(|name| wanted.entry(name).or_default().push(blocks.len()));
        blocks.push(Block { index, extension, language, code, imports: facts.module.imports.raw });
    }
    blocks.reverse();
    blocks
}

/// Docs often label TypeScript as `js` and JSX as `ts`. A block that parses as none of them has no names.
fn read<'a>(snippet: &Snippet<'a>) -> Option<(&'a str, Language, Names)> {
    let language_of = |extension: &str| Language::of(&SlashPath::new(&format!("block.{extension}")));
    let labelled = language_of(snippet.language).filter(|language| language.is_script())?;
    let parsed = [snippet.language, "ts", "tsx"].into_iter().find_map(|extension| {
        let language = language_of(extension)?;
        Some((extension, language, with_tree(snippet.code, language, names_of)?))
    });
    Some(parsed.unwrap_or((snippet.language, labelled, Names::default())))
}

fn names_of(semantic: &Semantic) -> Names {
    let scoping = semantic.scoping();
    let is_value = |flags: SymbolFlags| {
        flags.intersects(SymbolFlags::Value | SymbolFlags::Import) && !flags.contains(SymbolFlags::Ambient)
    };
    let top = scoping.iter_bindings_in(scoping.root_scope_id());
    let unresolved = scoping.root_unresolved_references().iter();
    let read = unresolved.filter(|(_, uses)| uses.iter().any(|&it| scoping.get_reference(it).is_value()));
    Names {
        bound: top.filter(|&it| is_value(scoping.symbol_flags(it))).map(|it| scoping.symbol_name(it).into()).collect(),
        free: read.map(|(name, _)| name.to_string()).collect(),
    }
}
