//! What checking docs needs from Python's syntax trees beyond the facts. Navigation runs none of it.

mod declarations;
pub mod example;
pub mod outline;
pub mod parts;
mod tokens;

use tree_sitter::Node;

pub use declarations::Passing;

fn text_of<'s>(node: Node, text: &'s str) -> &'s str {
    text.get(node.byte_range()).unwrap_or_default()
}

fn start(node: Node) -> u32 {
    node.start_byte() as u32
}

/// Without punctuation and comments.
fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|it| !it.is_extra()).collect()
}

fn field<'t>(node: Node<'t>, name: &str) -> Option<Node<'t>> {
    node.child_by_field_name(name)
}

/// A node and all that is in it, in the order of the text.
fn descendants(node: Node) -> impl Iterator<Item = Node> {
    let mut pending = vec![node];
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        pending.extend(children(next).into_iter().rev());
        Some(next)
    })
}

/// The `c` of `a.b.c`, also where that is called or has type arguments.
fn last_name<'s>(mut node: Node, text: &'s str) -> &'s str {
    loop {
        let inner = match node.kind() {
            "identifier" => return text_of(node, text),
            "attribute" | "member_type" => children(node).pop(),
            "call" | "subscript" | "generic_type" | "type" => node.named_child(0),
            _ => None,
        };
        let Some(inner) = inner else { return "" };
        node = inner;
    }
}

/// The value of a keyword argument in a list of arguments.
fn keyword<'t>(arguments: Node<'t>, name: &str, text: &str) -> Option<Node<'t>> {
    let is_it =
        |it: &Node| it.kind() == "keyword_argument" && field(*it, "name").is_some_and(|it| text_of(it, text) == name);
    field(children(arguments).into_iter().find(is_it)?, "value")
}

/// The string of a statement that is nothing else.
fn docstring(statement: Node) -> Option<Node> {
    let is_single = statement.kind() == "expression_statement" && statement.named_child_count() == 1;
    statement.named_child(0).filter(|it| is_single && matches!(it.kind(), "string" | "concatenated_string"))
}

fn string_content<'s>(string: Node, text: &'s str) -> &'s str {
    children(string).into_iter().find(|it| it.kind() == "string_content").map_or("", |it| text_of(it, text))
}
