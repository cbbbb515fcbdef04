//! `fallow-ignore` comments, in the comment syntax of any language we read.

use oxc_ast::Comment;
use serde::{Deserialize, Serialize};

use crate::{LineIndex, Name};

const MARKER: &str = "fallow-ignore-";
const COMMENT_OPENERS: &[&str] = &["//", "/*", "<!--", "*", "#"];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Suppression {
    /// Where the word `fallow-ignore` starts.
    pub offset: u32,
    pub line: u32,
    /// The line after its comment, which may run over several.
    pub next_line: u32,
    /// Where its comment starts.
    pub col: u32,
    pub extent: Extent,
    /// Rule ids; empty for all.
    pub kinds: Vec<Name>,
    /// The text after `--`.
    pub reason: Option<String>,
    pub next_line_is_blank: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Extent {
    NextLine,
    File,
    /// From `fallow-ignore-start` to the line of its `fallow-ignore-end`. Without one it covers nothing.
    Range {
        end_line: Option<u32>,
    },
}

impl Suppression {
    /// Whether it lies over the lines of a finding, or over a whole file when there are none.
    pub fn covers(&self, line: Option<u32>, end_line: Option<u32>) -> bool {
        match (self.extent, line) {
            (Extent::File, _) => true,
            (Extent::NextLine, Some(line)) => line == self.next_line,
            (Extent::Range { end_line: Some(end) }, Some(line)) => self.line <= line && end_line.unwrap_or(line) <= end,
            _ => false,
        }
    }

    /// Finds them by their text alone.
    pub fn find_all(text: &str, lines: &LineIndex) -> Vec<Self> {
        let mut found: Vec<Self> = Vec::new();
        let mut open_ranges: Vec<usize> = Vec::new();
        for at in memchr::memmem::find_iter(text.as_bytes(), MARKER) {
            let Some((form, comment)) = read(text, at, lines) else { continue };
            let extent = match form {
                "next-line" => Extent::NextLine,
                "file" => Extent::File,
                "start" => {
                    open_ranges.push(found.len());
                    Extent::Range { end_line: None }
                }
                "end" => {
                    let closes = |&start: &usize| comment.kinds.is_empty() || found[start].kinds == comment.kinds;
                    if let Some(open) = open_ranges.iter().rposition(closes) {
                        found[open_ranges.remove(open)].extent = Extent::Range { end_line: Some(comment.line) };
                    }
                    continue;
                }
                _ => continue,
            };
            found.push(Self { extent, ..comment });
        }
        found
    }

    /// Whether the script `code` has it in a string, or in the middle of a comment that only talks about it.
    pub(crate) fn is_quoted(&self, code: &str, comments: &[Comment]) -> bool {
        let at = self.offset as usize;
        let last = comments[..comments.partition_point(|comment| comment.span.start < self.offset)].last();
        match last.filter(|comment| self.offset < comment.span.end) {
            Some(comment) => {
                let before = code[comment.content_span().start as usize..at].rsplit('\n').next();
                !before.unwrap_or_default().trim_start_matches('/').trim_matches([' ', '\t', '*']).is_empty()
            }
            // The markup around a script is blank in `code`, and has comments of its own.
            None => code.get(at..).is_some_and(|rest| rest.starts_with(MARKER)),
        }
    }
}

/// The word that follows the marker at `at`, and the rest of its comment.
fn read<'t>(text: &'t str, at: usize, lines: &LineIndex) -> Option<(&'t str, Suppression)> {
    let before = text[..at].trim_end_matches([' ', '\t']);
    let (start, closer) = match COMMENT_OPENERS.iter().find(|opener| before.ends_with(**opener)) {
        Some(opener) => {
            let start = before[..before.len() - opener.len()].trim_end_matches(['/', '*']).len();
            (start, closer_of(before.rsplit('\n').next()?))
        }
        None => (at, Some(closer_of(before.trim_end().rsplit('\n').next()?)?)),
    };
    let rest = &text[at + MARKER.len()..];
    let end = at + MARKER.len() + closer.and_then(|closer| rest.find(closer)).unwrap_or(0);
    let comment = rest.lines().next()?.split("-->").next()?.split("*/").next()?;
    let (head, reason) = comment.split_once("--").unwrap_or((comment, ""));
    let mut words = head.split([' ', '\t', ',']).filter(|word| !word.is_empty());
    let (form, position) = (words.next()?, lines.position(start as u32));
    let suppression = Suppression {
        offset: at as u32,
        line: position.line,
        next_line: lines.position(end as u32).line + 1,
        col: position.col,
        extent: Extent::NextLine,
        kinds: words.map(Name::from).collect(),
        reason: Some(reason.trim().to_owned()).filter(|reason| !reason.is_empty()),
        next_line_is_blank: text[end..].lines().nth(1).is_some_and(|line| line.trim().is_empty()),
    };
    Some((form, suppression))
}

/// What ends the block comment that `line` has just opened or continued.
fn closer_of(line: &str) -> Option<&'static str> {
    let without_stars = line.trim_end_matches('*');
    let is_block = line.ends_with('*') && (without_stars.ends_with('/') || without_stars.trim().is_empty());
    if line.ends_with("<!--") { Some("-->") } else { (is_block && !without_stars.ends_with("//")).then_some("*/") }
}
