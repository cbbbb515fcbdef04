//! A source file without its comments and blank lines.

use std::collections::BTreeSet;

use fallow_host::SlashPath;
use fallow_syntax::{FileFacts, Language, Problem, Wanted};

pub(super) struct Code {
    pub path: SlashPath,
    pub lines: Vec<Line>,
    /// What it defines and exports. Known for a script that parses.
    pub names: Option<BTreeSet<String>>,
}

pub(super) struct Line {
    pub number: u32,
    pub indent: usize,
    pub text: String,
}

/// How a language writes what hides its code.
struct Marks {
    /// The start and end of each kind of comment.
    comments: &'static [(&'static str, &'static str)],
    /// The longest first. A string of one plain quote ends with its line.
    quotes: &'static [&'static str],
    /// Indentation is syntax, and a string that stands alone is documentation.
    is_pythonic: bool,
}

const LIKE_C: Marks = Marks { comments: &[("//", "\n"), ("/*", "*/")], quotes: &["\"", "'", "`"], is_pythonic: false };

impl Marks {
    fn of(path: &SlashPath) -> Self {
        match path.extension() {
            "py" | "pyi" => Self { comments: &[("#", "\n")], quotes: &["\"\"\"", "'''", "\"", "'"], is_pythonic: true },
            "rs" => Self { quotes: &["\""], ..LIKE_C },
            "vue" | "svelte" | "astro" | "html" | "mdx" => {
                Self { comments: &[("//", "\n"), ("/*", "*/"), ("<!--", "-->")], ..LIKE_C }
            }
            _ => LIKE_C,
        }
    }

    /// The text with only the line ends of its comments.
    fn without_comments(&self, text: &str) -> String {
        let (mut code, mut rest) = (String::with_capacity(text.len()), text);
        while let Some(first) = rest.chars().next() {
            let comment = self.comments.iter().find(|(start, _)| rest.starts_with(start));
            // In `https://host` and `image/*`, markup and styles have no comment.
            let comment = comment.filter(|(start, _)| !start.starts_with('/') || !code.ends_with(is_part_of_address));
            let (length, is_code) = match (comment, self.quotes.iter().find(|quote| rest.starts_with(**quote))) {
                (Some((start, end)), _) => {
                    (rest[start.len()..].find(end).map_or(rest.len(), |at| start.len() + at + end.len()), false)
                }
                (None, Some(quote)) => (string_length(rest, quote), !(quote.len() == 3 && self.opens_block(&code))),
                (None, None) => (first.len_utf8(), true),
            };
            let (piece, after) = rest.split_at(length);
            if is_code {
                code.push_str(piece)
            } else {
                code.extend(piece.matches('\n'))
            }
            rest = after;
        }
        code
    }

    /// Whether what follows `code` is the first thing in a file or a Python block.
    fn opens_block(&self, code: &str) -> bool {
        let Some(header) = code.trim_end().rsplit('\n').next().map(str::trim_start) else { return true };
        header.is_empty() || (header.ends_with(':') && !header.starts_with(['"', '\'']))
    }
}

fn is_part_of_address(before: char) -> bool {
    before.is_alphabetic() || matches!(before, ':' | '\\')
}

/// With both quotes.
fn string_length(text: &str, quote: &str) -> usize {
    let mut rest = text.char_indices().skip(quote.len());
    while let Some((at, letter)) = rest.next() {
        match letter {
            _ if text[at..].starts_with(quote) => return at + quote.len(),
            '\\' if quote != "`" => _ = rest.next(),
            '\n' if matches!(quote, "\"" | "'") => return at,
            _ => {}
        }
    }
    text.len()
}

impl Code {
    pub fn new(path: &SlashPath, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let wanted = Wanted { modules: true, outline: true, tokens: true, ..Wanted::NOTHING };
        let script = Language::of(path).filter(|language| matches!(language, Language::Script(_)));
        let facts = script.map(|language| FileFacts::extract(&text, language, wanted));
        let facts = facts.filter(|facts| !facts.problem.as_ref().is_some_and(Problem::loses_facts));
        let lines = facts.as_ref().map_or_else(|| scanned_lines(&text, &Marks::of(path)), |it| token_lines(&text, it));
        Self { path: path.clone(), lines, names: facts.as_ref().map(declared_names) }
    }

    /// Where in `lines` a name is first written.
    pub fn first_mention(&self, name: &str) -> Option<usize> {
        self.lines.iter().position(|line| line.mentions(name))
    }
}

impl Line {
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split(|it: char| !it.is_alphanumeric() && !matches!(it, '_' | '$')).filter(|word| !word.is_empty())
    }

    /// `name` may be several words, as that of a file is.
    pub fn mentions(&self, name: &str) -> bool {
        let is_in_word = |it: char| it.is_alphanumeric() || matches!(it, '_' | '$');
        let stands_alone =
            |at: usize| !self.text[..at].ends_with(is_in_word) && !self.text[at + name.len()..].starts_with(is_in_word);
        self.text.match_indices(name).any(|(at, _)| stands_alone(at))
    }
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn scanned_lines(text: &str, marks: &Marks) -> Vec<Line> {
    let line = |(line, number): (&str, u32)| {
        let text = if marks.is_pythonic { line.trim_end() } else { line.trim() };
        (!text.is_empty()).then(|| Line { number, indent: indent_of(line), text: text.to_owned() })
    };
    marks.without_comments(text).lines().zip(1..).filter_map(line).collect()
}

/// Only a parser can tell a comment from a regular expression or the text in JSX.
fn token_lines(text: &str, facts: &FileFacts) -> Vec<Line> {
    let indents: Vec<usize> = text.lines().map(indent_of).collect();
    let mut lines: Vec<Line> = Vec::new();
    for span in facts.tokens.spans() {
        let (number, token) = (facts.lines.position(span.start).line, &text[span.start as usize..span.end as usize]);
        match lines.last_mut().filter(|line| line.number == number) {
            Some(line) => line.text.extend([" ", token]),
            None => {
                let indent = indents.get(number as usize - 1).copied().unwrap_or_default();
                lines.push(Line { number, indent, text: token.to_owned() });
            }
        }
    }
    lines
}

fn declared_names(facts: &FileFacts) -> BTreeSet<String> {
    let definitions = &facts.outline.definitions;
    let qualified = |id: fallow_syntax::DefinitionId| {
        let lineage = std::iter::successors(Some(id), |&inner| definitions[inner].parent);
        Vec::from_iter(lineage.map(|it| definitions[it].name.as_str())).join(" in ")
    };
    let exports = facts.module.exports.iter().map(|export| format!("export {}", export.name));
    definitions.indices().map(qualified).chain(exports).collect()
}
