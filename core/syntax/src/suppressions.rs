//! `fallow-ignore` comments, in the comment syntax of any language we read.

use crate::{FileFacts, LineIndex, Name};

const MARKER: &str = "fallow-ignore-";
const COMMENT_OPENERS: &[&str] = &["//", "/*", "/**", "<!--", "*"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Suppression {
    /// The line it covers, or `None` for the whole file.
    pub line: Option<u32>,
    /// Rule ids; empty for all.
    pub kinds: Vec<Name>,
}

pub(crate) fn extract(text: &str, lines: &LineIndex) -> Vec<Suppression> {
    let read = |at: usize| {
        if !COMMENT_OPENERS.iter().any(|opener| text[..at].trim_end_matches([' ', '\t']).ends_with(opener)) {
            return None;
        }
        let comment = text[at + MARKER.len()..].lines().next()?.split("--").next()?.split("*/").next()?;
        let mut words = comment.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let line = match words.next()? {
            "next-line" => Some(lines.position(at as u32).line + 1),
            "file" => None,
            _ => return None,
        };
        Some(Suppression { line, kinds: words.map(Name::from).collect() })
    };
    memchr::memmem::find_iter(text.as_bytes(), MARKER).filter_map(read).collect()
}

impl FileFacts {
    pub fn is_suppressed(&self, id: &str, line: Option<u32>) -> bool {
        let mut covering = self.suppressions.iter().filter(|comment| comment.line.is_none() || comment.line == line);
        covering.any(|comment| comment.kinds.is_empty() || comment.kinds.iter().any(|kind| kind == id))
    }
}
