//! Turns a fragment into a program: piece by piece, each wrapped in whatever makes it parse, or else left out.

use std::ops::Range;

use oxc_span::SourceType;

use crate::{Problem, parse};

/// What may be missing around a piece: it is an expression, keys, members, a signature or elements.
const WRAPPERS: &[(&str, &str)] = &[
    ("", ""),
    ("(", "\n)"),
    ("({", "\n})"),
    ("function ", ""),
    ("class $_$ {", "\n}"),
    ("interface $_$ {", "\n}"),
    ("<>", "\n</>"),
];
/// How many stretches that start at the margin may make one statement.
const MAX_JOINED: usize = 6;
/// How many lines of one piece are given up to save the others.
const MAX_DROPPED_LINES: usize = 6;

pub(super) struct Repaired {
    pub code: String,
    pub source_type: SourceType,
    /// Where each piece starts in `code` and in the fragment.
    pub pieces: Vec<(u32, u32)>,
    pub is_whole: bool,
}

pub(super) fn repair(code: &str) -> Repaired {
    // Types are welcome everywhere, but `<T>(x) => x` and elements rule each other out.
    let (plain, with_elements) = (SourceType::ts().with_module(true), SourceType::tsx().with_module(true));
    let source_type = if code.contains("</") || code.contains("/>") { with_elements } else { plain };
    if let Some(source_type) = [source_type, plain].into_iter().find(|it| error_in(code, *it).is_none()) {
        return Repaired { code: code.to_owned(), source_type, pieces: Vec::new(), is_whole: true };
    }
    let mut repaired = Repaired { code: String::new(), source_type, pieces: Vec::new(), is_whole: false };
    let stretches = stretches(code);
    let mut next = 0;
    while let Some(first) = stretches.get(next) {
        let mut joined = stretches[next..].iter().take(MAX_JOINED).map(|last| &code[first.start..last.end]);
        next += match joined.position(|piece| repaired.add_wrapped(piece, first.start)) {
            Some(further) => 1 + further,
            None => {
                repaired.add_salvaged(&code[first.clone()], first.start);
                1
            }
        };
    }
    repaired
}

impl Repaired {
    fn add_wrapped(&mut self, piece: &str, start: usize) -> bool {
        // Anything is text between tags.
        let mut wrappers = WRAPPERS.iter().filter(|(open, _)| *open != "<>" || piece.trim_start().starts_with('<'));
        wrappers.any(|(open, close)| self.add(open, piece, close, start).is_none())
    }

    /// Closes what is left open, and drops the lines that the parser stumbles over.
    fn add_salvaged(&mut self, piece: &str, start: usize) {
        let mut piece = piece.to_owned();
        for _ in 0..=MAX_DROPPED_LINES {
            let Some(error) = self.add("", &piece, &closers(&piece), start) else { return };
            let error = piece.floor_char_boundary(error.min(piece.trim_end().len().saturating_sub(1)));
            let from = piece[..error].rfind('\n').map_or(0, |at| at + 1);
            let to = piece[error..].find('\n').map_or(piece.len(), |at| error + at);
            // A forgotten comma is the usual cause, and costs no line.
            let indent = piece[from..to].len() - piece[from..to].trim_start_matches([' ', '\t']).len();
            if indent > 0 && error == from + indent && !piece[..error].trim_end().ends_with([',', '{', '(', '[']) {
                piece.replace_range(error - 1..error, ",");
            } else {
                piece.replace_range(from..to, &" ".repeat(to - from));
            }
        }
    }

    /// Gives the place in `piece` of the error that kept it out.
    fn add(&mut self, open: &str, piece: &str, close: &str, start: usize) -> Option<usize> {
        let wrapped = format!("{open}{piece}{close}\n;");
        if let Some(error) = error_in(&wrapped, self.source_type) {
            return Some(error.saturating_sub(open.len()));
        }
        self.pieces.push(((self.code.len() + open.len()) as u32, start as u32));
        self.code.push_str(&wrapped);
        None
    }
}

/// The place of an error that the parser does not recover from.
fn error_in(code: &str, source_type: SourceType) -> Option<usize> {
    match parse::with_unbound_script(code, source_type, false, |_| ()) {
        Ok(()) => None,
        Err(Problem::Syntax { offset, .. }) => Some(offset as usize),
        Err(_) => Some(0),
    }
}

/// Cuts before each line that is indented no further than the first and does not look like a continuation.
fn stretches(code: &str) -> Vec<Range<usize>> {
    let (mut stretches, mut margin, mut at): (Vec<Range<usize>>, _, _) = (Vec::new(), None, 0);
    for line in code.split_inclusive('\n') {
        let text = line.trim_start();
        let continues = text.is_empty()
            || text.starts_with([')', ']', '}', '.', ',', '?', ':', '|', '&', '>', '*', '/'])
            || text.starts_with("</")
            || line.len() - text.len() > *margin.get_or_insert(line.len() - text.len());
        match stretches.last_mut() {
            Some(last) if continues => last.end += line.len(),
            _ => stretches.push(at..at + line.len()),
        }
        at += line.len();
    }
    stretches
}

/// The brackets that an example which breaks off would need.
fn closers(code: &str) -> String {
    let mut open = Vec::new();
    for character in code.chars() {
        match character {
            '(' => open.push(')'),
            '[' => open.push(']'),
            '{' => open.push('}'),
            _ if open.last() == Some(&character) => _ = open.pop(),
            _ => {}
        }
    }
    // The comment marks an argument list as cut short.
    "//\n".chars().chain(open.into_iter().rev()).collect()
}
