//! Runs a language's query over a file, and over the code that is embedded in it.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use tree_sitter::{Node, Parser, Query, QueryCursor, QueryMatch, StreamingIterator, Tree};

use crate::captures::{Match, Part, Role, Span};
use crate::facts::{Facts, Nest, Problem};
use crate::language::Language;

/// A query's cost grows with the square of the depth.
const DEEPEST_TREE: usize = 2000;
/// Embedded code is parsed again for each level that it lies in.
const DEEPEST_EMBEDDING: usize = 8;

/// A query takes tens of milliseconds to compile, so that waits for the first file of its language.
pub struct Grammar {
    load: fn() -> tree_sitter::Language,
    compiled: OnceLock<Compiled>,
}

struct Compiled {
    query: Query,
    captures: Vec<(Option<Role>, Option<Part>)>,
}

impl Grammar {
    pub const fn new(load: fn() -> tree_sitter::Language) -> Self {
        Self { load, compiled: OnceLock::new() }
    }
}

/// None if it nests too deeply.
pub fn tree_of(language: &Language, text: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&(language.grammar.load)()).expect("the grammar fits the library");
    parser.parse(text, None).filter(|tree| !is_too_deep(tree))
}

pub fn facts_of(language: &Language, text: &str) -> Facts {
    let grammar = (language.grammar.load)();
    let mut parser = Parser::new();
    parser.set_language(&grammar).expect("the grammar fits the library");
    let mut parse = |text: &str| parser.parse(text, None).expect("nothing cancels the parser");
    let tree = parse(text);
    if is_too_deep(&tree) {
        return Facts { problem: Some(Problem::TooDeep), ..crate::extract::extract(language, text, Vec::new()) };
    }
    let compiled = language.grammar.compiled.get_or_init(|| Compiled::new(&grammar, language));
    let (mut matches, mut level) = (compiled.run(&tree, text, 0), 0);
    for _ in 0..DEEPEST_EMBEDDING {
        let embedded = matches[level..].iter().filter(|it| matches!(it.role, Role::Embedded | Role::Template));
        let embedded: Vec<(Role, Span)> = embedded.map(|it| (it.role, it.span)).collect();
        level = matches.len();
        for (role, span) in embedded {
            // Braces hold items as often as statements, and those belong to the scope around them.
            let braced = span.text(text).strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
            let code = format!("{};", braced.unwrap_or(span.text(text)));
            let tree = parse(&code);
            if !is_too_deep(&tree) {
                let defines = role == Role::Embedded && !tree.root_node().has_error();
                let found = compiled.run(&tree, &code, span.start + u32::from(braced.is_some()));
                matches.extend(found.into_iter().filter_map(|it| if defines { Some(it) } else { as_template(it) }));
            }
        }
    }
    Facts { problem: first_error(&tree).map(Problem::Syntax), ..crate::extract::extract(language, text, matches) }
}

/// Keeps what code uses, and drops what it defines.
fn as_template(found: Match) -> Option<Match> {
    let role = match found.role {
        Role::Define(_) | Role::Alias | Role::Variant => Role::Scope,
        Role::Embedded => Role::Template,
        Role::Base | Role::Embed | Role::Main => return None,
        role => role,
    };
    Some(Match { role, ..found })
}

impl Compiled {
    fn new(grammar: &tree_sitter::Language, language: &Language) -> Self {
        let query = Query::new(grammar, language.query)
            .unwrap_or_else(|cause| panic!("the query for {} is invalid: {cause}", language.name));
        let meaning = |name: &&str| {
            let meaning = (Role::named(name), Part::named(name));
            assert!(meaning != (None, None) || name.starts_with('_'), "@{name} is no capture name");
            meaning
        };
        Self { captures: query.capture_names().iter().map(meaning).collect(), query }
    }

    /// `code` starts at `base` in the file.
    fn run(&self, tree: &Tree, code: &str, base: u32) -> Vec<Match> {
        let (mut cursor, mut all) = (QueryCursor::new(), Vec::new());
        let mut found = cursor.matches(&self.query, tree.root_node(), code.as_bytes());
        while let Some(found) = found.next() {
            all.extend(self.read(found, base));
        }
        let is_opaque = |it: &&Match| matches!(it.role, Role::Ignore | Role::Embedded | Role::Template);
        let opaque = Nest::new(all.iter().filter(is_opaque).map(|it| it.span).collect());
        let ignored: FxHashSet<Span> = all.iter().filter(|it| it.role == Role::Ignore).map(|it| it.span).collect();
        all.retain_mut(|it| {
            it.parts.retain(|(part, span)| *part != Part::Items || !ignored.contains(span));
            let is_about_itself = matches!(it.role, Role::Embedded | Role::Template | Role::Attribute(_));
            let mut around = opaque.around(it.span.start).map(|at| opaque.span(at));
            !around.any(|span| span.holds(it.span) && !(is_about_itself && span == it.span))
        });
        all
    }

    fn read(&self, found: &QueryMatch, base: u32) -> Option<Match> {
        let span = |node: Node| Span { start: base + node.start_byte() as u32, end: base + node.end_byte() as u32 };
        let (mut head, mut parts) = (None, smallvec::SmallVec::new());
        for capture in found.captures() {
            match self.captures[capture.index as usize] {
                (Some(role), _) => head = Some((role, span(capture.node))),
                (_, Some(Part::Items)) => {
                    let mut cursor = capture.node.walk();
                    // A wildcard has no name in some grammars, and still takes a place.
                    let is_item = |item: &Node| (item.is_named() && !item.is_extra()) || item.kind() == "_";
                    let items = capture.node.children(&mut cursor).filter(is_item);
                    parts.extend(items.map(|item| (Part::Items, span(item))));
                }
                (_, part) => parts.extend(part.map(|part| (part, span(capture.node)))),
            }
        }
        head.map(|(role, span)| Match { role, span, rank: found.pattern_index, parts })
    }
}

fn is_too_deep(tree: &Tree) -> bool {
    let mut pending = vec![(tree.root_node(), 0)];
    while let Some((node, depth)) = pending.pop() {
        if depth > DEEPEST_TREE {
            return true;
        }
        if depth + node.descendant_count() > DEEPEST_TREE {
            pending.extend(node.children(&mut node.walk()).map(|child| (child, depth + 1)));
        }
    }
    false
}

fn first_error(tree: &Tree) -> Option<u32> {
    let root = Some(tree.root_node()).filter(Node::has_error);
    let path = std::iter::successors(root, |node| node.children(&mut node.walk()).find(Node::has_error));
    path.last().map(|node| node.start_byte() as u32)
}
