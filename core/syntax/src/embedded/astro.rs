//! Astro components.

use super::document::Document;
use super::jsx;
use super::lexer::{Lexer, skip_past, skip_space};
use super::markup::{Dialect, Scanner};

/// Exports that Astro itself reads.
pub(super) const FRAMEWORK_EXPORTS: &[&str] = &["Props", "getStaticPaths", "prerender", "partial"];

const FENCE: &str = "---";

pub(super) fn read(document: &mut Document) {
    document.use_language(Some("ts"));
    document.bundles_scripts = true;
    let text = document.text;
    let mut scanner = Scanner::new(text, 0, Dialect::Jsx);
    if let Some(start) = frontmatter_start(text) {
        let end = frontmatter_end(text, start);
        document.script(&text[start..end]);
        scanner.at = end;
    }
    while let Some(node) = scanner.next() {
        jsx::read_node(document, &mut scanner, &node);
    }
}

/// Comments may come before the opening fence.
fn frontmatter_start(text: &str) -> Option<usize> {
    let mut at = super::lexer::skip_trivia(text, 0, true);
    while text[at..].starts_with("<!--") {
        at = skip_space(text, skip_past(text, at, "-->"));
    }
    text[at..].starts_with(FENCE).then_some(at + FENCE.len())
}

/// A fence inside a string or a comment ends nothing.
fn frontmatter_end(text: &str, start: usize) -> usize {
    let fence = Lexer::new(text, start).map(|token| token.start).find(|&at| text[at..].starts_with(FENCE));
    fence.or_else(|| Some(start + text[start..].find("\n---")?)).unwrap_or(text.len())
}
