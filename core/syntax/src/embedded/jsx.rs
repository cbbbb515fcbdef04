//! Markup and expressions nested in each other, as Astro and MDX write them.
//!
//! That is not quite JSX: it has comments, void elements and several roots. So each run of elements is rewritten as an
//! array of the code in it, and `list.map(x => <Row a={x}>text</Row>)` becomes `list.map(x => [Row, [x]])`.

use super::document::Document;
use super::lexer::{Kind, Lexer, closing_bracket, skip_space};
use super::markup::{Dialect, Node, OpenElements, Scanner, Tag};
use super::template::{Parts, RAW_HTML_SUFFIX};
use super::{elements, html};

/// Bounds the recursion. Deeper code is left as it is, and its identifiers all count as used.
const MAX_DEPTH: usize = 48;

/// Reads the node that `scanner` has just found outside any expression.
pub(super) fn read_node<'a>(document: &mut Document<'a>, scanner: &mut Scanner<'a>, node: &Node<'a>) {
    let text = document.text;
    let mut rewriter = Rewriter { document, parts: Parts::from_iter(["[".into()]), depth: 0 };
    rewriter.node(text, scanner, node);
    let mut parts = rewriter.parts;
    if parts.len() > 1 {
        parts.push("];".into());
        document.template.push(parts);
    }
}

struct Rewriter<'d, 'a> {
    document: &'d mut Document<'a>,
    parts: Parts<'a>,
    depth: usize,
}

impl<'a> Rewriter<'_, 'a> {
    fn write(&mut self, parts: &[&'a str]) {
        self.parts.extend(parts.iter().map(|&part| part.into()));
    }

    /// Whether the node leaves an element open.
    fn node(&mut self, text: &'a str, scanner: &mut Scanner<'a>, node: &Node<'a>) -> bool {
        match node {
            Node::Open(tag) => return self.element(scanner, tag),
            Node::Sign(_) => scanner.at = self.expression(text, scanner.at),
            Node::Close(_) | Node::Comment | Node::Mustache(_) => {}
        }
        false
    }

    fn element(&mut self, scanner: &mut Scanner<'a>, tag: &Tag<'a>) -> bool {
        if self.document.component(tag.name) {
            self.document.markup.elements.push(elements::braced(self.document.offset(tag.name), tag));
            self.write(&[tag.name, ","]);
        }
        for attribute in tag.attributes.iter().filter(|attribute| attribute.is_code) {
            let html = attribute.name.strip_prefix("set:").filter(|name| *name == "html");
            html.iter().for_each(|html| self.write(&["{", html, RAW_HTML_SUFFIX, ":"]));
            self.expression(attribute.value, 0);
            html.iter().for_each(|_| self.write(&["},"]));
        }
        match tag.name {
            // Astro bundles a script, as TypeScript, unless it has an attribute other than `src`.
            "script"
                if self.document.bundles_scripts && tag.attributes.iter().all(|attribute| attribute.name == "src") =>
            {
                html::read_module_script(self.document, tag, scanner.raw_text(tag));
            }
            "script" => html::read_page_script(self.document, tag, scanner.raw_text(tag)),
            "style" => _ = html::read_style(self.document, tag, scanner.raw_text(tag)),
            "link" => html::read_link(self.document, tag),
            _ if tag.has("is:raw") => _ = scanner.raw_text(tag),
            _ => return tag.has_children(),
        }
        false
    }

    /// Rewrites the code from `start` to its closing brace, and returns the offset after that.
    fn expression(&mut self, text: &'a str, start: usize) -> usize {
        self.write(&["["]);
        self.depth += 1;
        let (rest, end) =
            if self.depth > MAX_DEPTH { (start, closing_bracket(text, start)) } else { self.code(text, start) };
        self.depth -= 1;
        self.write(&[&text[rest..end], "\n],"]);
        (end + 1).min(text.len())
    }

    /// Writes the code up to the end of its last element, and returns the range of what is left.
    fn code(&mut self, text: &'a str, mut rest: usize) -> (usize, usize) {
        let mut lexer = Lexer::new(text, rest);
        loop {
            let is_outermost = lexer.depth() == 0;
            let Some(token) = lexer.next() else { return (rest, text.len()) };
            if is_outermost && token.kind == Kind::Close {
                return (rest, token.start);
            }
            if !token.follows_operand && starts_element(&text[token.start..]) {
                self.write(&[&text[rest..token.start], "["]);
                rest = self.elements(text, token.start);
                self.write(&["]"]);
                lexer.resume(rest);
            }
        }
    }

    /// Rewrites the sibling elements from `start` on, and returns their end.
    fn elements(&mut self, text: &'a str, start: usize) -> usize {
        let mut scanner = Scanner::new(text, start, Dialect::Jsx);
        let mut open = OpenElements::default();
        while let Some(node) = scanner.next() {
            match (self.node(text, &mut scanner, &node), node) {
                (true, Node::Open(tag)) => open.open(tag.name, 0),
                (_, Node::Close(name)) => _ = open.close(name),
                _ => {}
            }
            if open.depth() == 0 && !starts_element(&text[skip_space(text, scanner.at)..]) {
                break;
            }
        }
        scanner.at
    }
}

fn starts_element(text: &str) -> bool {
    text.strip_prefix('<')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '>') || rest.starts_with("!--"))
}
