//! MDX: Markdown with `import` and `export` statements, elements and expressions.

use super::document::Document;
use super::jsx;
use super::lexer::{Lexer, skip_past, skip_while};
use super::markup::{Dialect, Node, Scanner};
use crate::{Import, ImportKind};

pub(super) fn read(document: &mut Document) {
    let text = document.text;
    let mut scanner = Scanner::new(text, read_front_matter(document), Dialect::Jsx);
    let mut starts_block = true;
    while scanner.at < text.len() {
        let start = scanner.at;
        let line = line_at(text, start);
        if let Some(fence) = fence(line) {
            scanner.at = fence_end(text, start + line.len(), fence);
        } else if starts_block && is_module_statement(line) {
            scanner.at = statements_end(text, start);
            document.script(&text[start..scanner.at]);
            scanner.at = skip_past(text, scanner.at, "\n");
        } else {
            read_line(document, &mut scanner);
        }
        starts_block = line.trim().is_empty() || line.starts_with(['#', '`', '~', '<', '{']);
    }
}

/// Notes the `layout` that wraps the page, and returns the offset of the content.
fn read_front_matter(document: &mut Document) -> usize {
    let mut lines = document.text.trim_start().split_inclusive('\n');
    if lines.next().map(str::trim_end) != Some("---") {
        return 0;
    }
    for line in lines {
        if line.trim_end() == "---" {
            return document.offset(line) as usize + line.len();
        }
        let value = line.strip_prefix("layout:").and_then(|value| value.split(" #").next());
        // Most generators take the name of a layout here, not a path.
        if let Some(path) = value.map(|value| value.trim().trim_matches(['"', '\''])).filter(|path| path.contains('/'))
        {
            let import = Import::new(path, ImportKind::Static, document.offset(path)).using_all();
            if path.starts_with(['.', '@', '~', '#', '$', '/']) || path.ends_with(".astro") {
                document.imports.push(Import { optional: !path.starts_with('.'), ..import });
            }
        }
    }
    0
}

fn line_at(text: &str, at: usize) -> &str {
    &text[at..skip_past(text, at, "\n")]
}

fn is_module_statement(line: &str) -> bool {
    ["import", "export"].iter().any(|word| line.strip_prefix(word).is_some_and(|rest| rest.starts_with([' ', '{'])))
}

/// Statements run up to the first blank line outside brackets.
fn statements_end(text: &str, start: usize) -> usize {
    let mut lexer = Lexer::new(text, start);
    let mut end = start;
    loop {
        let is_outermost = lexer.depth() == 0;
        let Some(token) = lexer.next() else { return text.len() };
        let mut gap = text[end..token.start].split_inclusive('\n');
        let rest_of_line = gap.next().unwrap_or_default();
        if is_outermost && gap.any(|line| line.ends_with('\n') && line.trim().is_empty()) {
            return end + rest_of_line.len() - 1;
        }
        end = token.end();
    }
}

/// The backticks or tildes with which `line` opens or closes a code block, also in a list or a quote.
fn fence(line: &str) -> Option<&str> {
    let content = line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t>-*+.".contains(c));
    let mark = content.bytes().next().filter(|mark| matches!(mark, b'`' | b'~'))?;
    let (fence, info) = content.split_at(skip_while(content, 0, |byte| byte == mark));
    (fence.len() >= 3 && !(mark == b'`' && info.contains('`'))).then_some(fence)
}

fn fence_end(text: &str, mut at: usize, opening: &str) -> usize {
    for line in text[at..].split_inclusive('\n') {
        at += line.len();
        if fence(line).is_some_and(|closing| closing.starts_with(opening) && line.trim_end().ends_with(closing)) {
            break;
        }
    }
    at
}

/// Reads to the end of the line, or of the last line of what starts in it.
fn read_line<'a>(document: &mut Document<'a>, scanner: &mut Scanner<'a>) {
    let text = document.text;
    loop {
        let at = skip_while(text, scanner.at, |byte| !b"\n\\`<{".contains(&byte));
        scanner.at = (at + 1).min(text.len());
        let node = match text.as_bytes()[at..] {
            [] | [b'\n', ..] => return,
            [b'<', ..] => scanner.angle(),
            [b'{', ..] => Some(Node::Sign(b'{')),
            [b'`', ..] => {
                scanner.at = code_span_end(text, at);
                None
            }
            [_, escaped, ..] => {
                scanner.at += usize::from(escaped.is_ascii_punctuation());
                None
            }
            _ => None,
        };
        if let Some(node) = node {
            jsx::read_node(document, scanner, &node);
        }
    }
}

/// A span ends at as many backticks as opened it, within its paragraph. Without those, the backticks are text.
fn code_span_end(text: &str, start: usize) -> usize {
    /// Keeps a paragraph of unmatched backticks from being searched once for each.
    const LONGEST_SPAN: usize = 2048;
    let run_end = |at| skip_while(text, at, |byte| byte == b'`');
    let content = run_end(start);
    let mut at = content;
    while at < text.len().min(content + LONGEST_SPAN) {
        match text.as_bytes()[at..] {
            [b'`', ..] if run_end(at) - at == content - start => return run_end(at),
            [b'`', ..] => at = run_end(at),
            [b'\n', b'\n', ..] | [b'\n', b'\r', b'\n', ..] => break,
            _ => at += 1,
        }
    }
    content
}
