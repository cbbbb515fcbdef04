//! Code as tokens that a formatter leaves as they are.

use fallow_syntax::Name;
use rustc_hash::FxHashSet;
use tree_sitter::Node;

use super::{children, docstring, string_content, text_of};
use crate::language::is_among;

/// Parentheses matter only around one of these, and only inside another or before a `.`, `[` or `(`.
const OPERATIONS: &str = "binary_operator unary_operator not_operator boolean_operator comparison_operator \
    conditional_expression lambda await";

enum Step<'t> {
    /// With the kind of its parent.
    Visit(Node<'t>, &'t str),
    Close(&'static str),
}

pub fn tokens(node: Node, text: &str) -> Vec<Name> {
    tokens_without(node, &FxHashSet::default(), text)
}

/// `skipped` are the ids of nodes.
pub fn tokens_without(node: Node, skipped: &FxHashSet<usize>, text: &str) -> Vec<Name> {
    let (mut all, mut pending) = (Vec::<Name>::new(), vec![Step::Visit(node, "")]);
    while let Some(step) = pending.pop() {
        let (node, parent) = match step {
            Step::Visit(node, parent) => (node, parent),
            Step::Close(token) => {
                all.push(token.into());
                continue;
            }
        };
        match node.kind() {
            _ if node.is_extra() || skipped.contains(&node.id()) || docstring(node).is_some() => {}
            ";" | "pass_statement" => {}
            "(" | ")" if matches!(parent, "with_clause" | "import_from_statement") => {}
            "string" if parent == "type" => all.push(string_content(node, text).replace('\'', "\"").into()),
            "string" | "concatenated_string" => all.push(string(node, text)),
            "integer" | "float" => all.push(text_of(node, text).to_lowercase().into()),
            "parenthesized_expression" if !groups(node, parent) => {
                pending.extend(children(node).into_iter().map(|it| Step::Visit(it, parent)));
            }
            kind if node.child_count() > 0 || kind == "block" => {
                let brackets = match kind {
                    "block" if !parent.is_empty() => Some(("{", "}")),
                    "expression_list" | "pattern_list" => Some(("(", ")")),
                    _ => None,
                };
                if let Some((open, close)) = brackets {
                    all.push(open.into());
                    pending.push(Step::Close(close));
                }
                pending.extend(without_trailing_comma(node).into_iter().rev().map(|it| Step::Visit(it, kind)));
            }
            _ => all.push(text_of(node, text).into()),
        }
    }
    all
}

fn groups(parentheses: Node, parent: &str) -> bool {
    (is_among(parent, OPERATIONS) || matches!(parent, "attribute" | "subscript" | "call"))
        && children(parentheses)
            .iter()
            .any(|it| is_among(it.kind(), OPERATIONS) || it.kind() == "parenthesized_expression")
}

/// The comma that makes a tuple of one item stays.
fn without_trailing_comma(node: Node) -> Vec<Node> {
    let mut all: Vec<Node> = node.children(&mut node.walk()).filter(|it| !it.is_extra()).collect();
    let makes_tuple = is_among(node.kind(), "tuple tuple_pattern expression_list pattern_list subscript")
        && all.iter().filter(|it| it.kind() == ",").count() == 1;
    let last = all.iter().rposition(|it| !matches!(it.kind(), ")" | "]" | "}"));
    if let Some(last) = last.filter(|&it| all[it].kind() == "," && !makes_tuple) {
        all.remove(last);
    }
    all
}

/// In double quotes, however it is quoted or split.
fn string(node: Node, text: &str) -> Name {
    let strings = if node.kind() == "string" { vec![node] } else { children(node) };
    let (mut prefix, mut content) = (String::new(), String::new());
    for piece in strings.into_iter().flat_map(children) {
        let written = text_of(piece, text);
        match piece.kind() {
            "string_start" => prefix = written.to_lowercase(),
            "string_content" if prefix.contains('r') => content.push_str(&written.replace('\\', "\\\\")),
            "string_content" => content.push_str(&written.replace("\\'", "'").replace("\\\"", "\"")),
            "interpolation" => {
                content.push('$');
                content.extend(written.replace('"', "'").split_whitespace());
            }
            _ => {}
        }
    }
    format!("{}\"{}\"", if prefix.contains('b') { "b" } else { "" }, content.replace('\r', "").replace('\n', "\\n"))
        .into()
}

/// On one line, spaced as is usual.
pub fn line(node: Node, text: &str) -> String {
    let is_word = |it: char| it.is_alphanumeric() || matches!(it, '_' | '"');
    let mut line = String::new();
    for token in tokens(node, text) {
        let parts_words = line.ends_with(is_word) && token.starts_with(is_word);
        if parts_words || token == "|" || line.ends_with([',', '|', ':']) {
            line.push(' ');
        }
        line.push_str(&Vec::from_iter(token.split_whitespace()).join(" "));
    }
    line
}
