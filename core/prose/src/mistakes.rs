//! The lines that an example's own comments show as mistakes, or as the old way.

use std::ops::Range;

use crate::labels::{Label, Versions, WRONG_SIGNS};
use crate::lines::is_blank;

struct Line {
    is_blank: bool,
    has_code: bool,
    label: Option<Label>,
    /// Its comment starts with `=>` or `^`.
    points_up: bool,
    /// It tells the compiler to expect an error on the next line.
    expects_error: bool,
    /// From the line that opens the brackets closed here, to the line that closes those opened here.
    reach: Range<usize>,
}

pub(crate) struct Remarks(Vec<Line>);

impl Remarks {
    pub fn read(code: &[&str], is_python: bool) -> Self {
        let mut lines = Vec::<Line>::with_capacity(code.len());
        let mut open = Vec::new();
        for (index, text) in code.iter().enumerate() {
            let mut reach = index..index + 1;
            let (code, comment) = split_comment(text, is_python, |opens| {
                if opens {
                    open.push(index);
                } else if let Some(opener) = open.pop().filter(|&opener| opener < index) {
                    reach.start = opener;
                    lines[opener].reach.end = index + 1;
                }
            });
            let is_flagged = comment.contains("[!code error") || comment.contains("$ExpectError");
            let label = match comment {
                "" => None,
                _ if is_flagged => Some(Label::Wrong),
                _ => Label::of_comment(comment),
            };
            lines.push(Line {
                is_blank: is_blank(text),
                has_code: !matches!(code.trim(), "" | "{"),
                label,
                points_up: comment.trim_start().starts_with(['=', '^', '→']) && !comment.contains("=="),
                expects_error: comment.contains("@ts-expect-error") || comment.contains("@ts-ignore"),
                reach,
            });
        }
        Self(lines)
    }

    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        self.0.iter().filter_map(|line| line.label.as_ref())
    }

    /// The indices of the wrong lines, in order.
    pub fn wrong_lines(&self, versions: &Versions) -> Vec<usize> {
        let lines = &self.0;
        let is_wrong = |line: &Line| line.label.as_ref().is_some_and(|label| versions.disowns(label));
        // For each line, the end of the longest wrong stretch that starts there.
        let mut ends = vec![0; lines.len()];
        let mut mark = |stretch: Range<usize>| ends[stretch.start] = stretch.end.max(ends[stretch.start]);
        let (mut expects_error, mut last_code) = (false, None::<&Line>);
        for (index, line) in lines.iter().enumerate() {
            if line.has_code {
                if is_wrong(line) {
                    mark(line.reach.clone());
                } else if expects_error {
                    mark(index..index + 1);
                }
                (expects_error, last_code) = (false, Some(line));
            } else if is_wrong(line) {
                let covered = index..self.end_of_cover(index, versions);
                // With no code below it, the comment is the outcome of the finished statement above.
                let is_last =
                    line.label == Some(Label::Wrong) && !lines[covered.clone()].iter().any(|line| line.has_code);
                match last_code.filter(|above| line.points_up || is_last && above.reach.end <= index) {
                    Some(above) => mark(above.reach.start..index),
                    None => mark(covered),
                }
            } else if line.is_blank {
                last_code = None;
            }
            expects_error |= line.expects_error;
        }
        let mut end = 0;
        (0..lines.len())
            .filter(|&index| {
                end = end.max(ends[index]);
                let line = &lines[index];
                index < end && line.has_code && (line.label.is_none() || is_wrong(line))
            })
            .collect()
    }

    /// A comment on its own line reaches to the next blank line outside brackets, or to the end of those around it.
    /// The old half of a pair reaches to the new half, however far that is.
    fn end_of_cover(&self, start: usize, versions: &Versions) -> usize {
        let lines = &self.0;
        let next = (start + 1..lines.len()).find(|&index| !lines[index].has_code && lines[index].label.is_some());
        let opposite = next.filter(|&next| lines[next].label.as_ref().is_some_and(|label| !versions.disowns(label)));
        if let Some(opposite) = opposite.filter(|_| lines[start].label != Some(Label::Wrong)) {
            return opposite;
        }
        let limit = next.unwrap_or(lines.len());
        let mut closed = 0;
        (start + 1..limit)
            .find(|&index| {
                let ends = lines[index].is_blank && index >= closed || lines[index].reach.start < start;
                closed = closed.max(lines[index].reach.end);
                ends
            })
            .unwrap_or(limit)
    }
}

/// A line's code and the text of its comment. `bracket` hears whether each bracket in the code opens or closes.
fn split_comment(line: &str, is_python: bool, mut bracket: impl FnMut(bool)) -> (&str, &str) {
    let (mut quote, mut is_escaped) = (None, false);
    for (at, c) in line.char_indices() {
        let (code, rest) = line.split_at(at);
        match c {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            _ if quote == Some(c) => quote = None,
            _ if quote.is_some() => {}
            '"' | '\'' | '`' => quote = Some(c),
            '#' if is_python => return (code, &rest[1..]),
            '/' if !is_python && rest.starts_with("//") && !code.ends_with(':') => return (code, &rest[2..]),
            '/' if !is_python && rest.starts_with("/*") => {
                let (comment, after) = rest[2..].split_once("*/").unwrap_or((&rest[2..], ""));
                if matches!(after.trim(), "" | "}") {
                    if !is_blank(after) {
                        bracket(false);
                    }
                    return (code, comment);
                }
                // Code goes on after it, so it is about one argument.
                return (line, "");
            }
            '<' if rest.starts_with("<!--") => return (code, rest[4..].trim_end().trim_end_matches("-->")),
            '(' | '[' | '{' => bracket(true),
            ')' | ']' | '}' => bracket(false),
            _ if WRONG_SIGNS.contains(&c) => return (code, rest),
            _ => {}
        }
    }
    (line, "")
}
