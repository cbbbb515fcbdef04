//! Collects cuts and insertions in one script, and takes along the comments, commas and blank lines that go with them.

use std::ops::Range;

use fallow_project::editing::line_ending;
use oxc_semantic::Semantic;
use oxc_span::Span;

/// Comments that speak for the file or a stretch of it, wherever they stand. In lower case.
const FILE_MARKS: &[&str] = &[
    "copyright",
    "license",
    "licence",
    "/*!",
    "@preserve",
    "<reference",
    "@ts-nocheck",
    "@ts-check",
    "eslint-disable",
    "eslint-enable",
    "eslint-env",
    "/* eslint ",
    "/* global",
    "oxlint-disable",
    "oxlint-enable",
    "tslint:",
    "ignore-file",
    "ignore file",
    "ignore-all",
    "ignore-start",
    "ignore-end",
    "ignore start",
    "ignore stop",
    "#region",
    "#endregion",
    "@jsx",
    "@flow",
    "@file",
    "@module",
    "@generated",
    "@packagedocumentation",
    "@typedef",
    "@callback",
    "@import",
    "-environment",
    "sourcemappingurl",
];

/// Comments that act on a single line, and would fall on another if they stayed.
const LINE_MARKS: &[&str] = &[
    "next-line",
    "disable-line",
    "@ts-expect-error",
    "@ts-ignore",
    "prettier-ignore",
    "biome-ignore ",
    "deno-lint-ignore ",
    "ignore next",
    "__no_side_effects__",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Remark {
    AboutFile,
    AboutLine,
    Doc,
    Plain,
}

/// Which of the comments above a piece of code go with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Comments {
    Own,
    /// What stands above an import is usually about the file.
    Directives,
}

#[derive(Clone)]
pub(super) struct Editor<'t> {
    pub text: &'t str,
    comments: Vec<Range<usize>>,
    edits: Vec<(Range<usize>, String)>,
    dropped_lines: Vec<Range<usize>>,
}

fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

impl<'t> Editor<'t> {
    pub fn new(text: &'t str, semantic: &Semantic) -> Self {
        let comments = semantic.comments().iter().map(|comment| range(comment.span));
        let comments = comments.filter(|comment| comment.end <= text.len()).collect();
        Self { text, comments, edits: Vec::new(), dropped_lines: Vec::new() }
    }

    pub fn slice(&self, span: Span) -> &'t str {
        &self.text[range(span)]
    }

    pub fn replace(&mut self, span: Span, with: impl Into<String>) {
        self.edits.push((range(span), with.into()));
    }

    /// A line break, and the indentation of the line that holds `offset`.
    pub fn break_at(&self, offset: u32) -> String {
        let line = &self.text[self.line_start(offset as usize)..];
        let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
        format!("{}{indent}", line_ending(if line.contains('\n') { line } else { self.text }))
    }

    pub fn add_line_after(&mut self, statement: Span, code: &str) {
        let end = self.end_with_remarks(statement.end as usize).unwrap_or(statement.end as usize);
        self.edits.push((end..end, self.break_at(statement.start) + code));
    }

    /// The offset of the first token from `offset` on.
    pub fn next_token(&self, offset: u32) -> u32 {
        let mut at = offset as usize;
        loop {
            at = self.text.len() - self.text[at..].trim_start().len();
            match self.comment_at(at) {
                Some(comment) => at = comment.end,
                None => return at as u32,
            }
        }
    }

    /// The code together with the comments that would go with it.
    pub fn with_comments(&self, span: Span) -> &'t str {
        &self.text[self.start_with_remarks(range(span), Comments::Own)..span.end as usize]
    }

    pub fn start_of_directives(&self, span: Span) -> u32 {
        self.start_with_remarks(range(span), Comments::Directives) as u32
    }

    /// Removes a statement, with its lines if it has them to itself.
    pub fn remove(&mut self, span: Span, comments: Comments) {
        self.remove_range(range(span), comments, false);
    }

    /// Removes the items of a comma-separated list that are marked as going.
    pub fn remove_from_list(&mut self, items: &[(Span, bool)]) {
        let comma_after = |editor: &Self, item: Span| {
            Some(editor.next_token(item.end)).filter(|&at| editor.text[at as usize..].starts_with(','))
        };
        let mut survivor = None;
        let mut runs = items.chunk_by(|a, b| a.1 == b.1).peekable();
        while let Some(run) = runs.next() {
            let ((first, goes), (last, _)) = (run[0], run[run.len() - 1]);
            if !goes {
                survivor = Some(last);
                continue;
            }
            let comma = comma_after(self, last);
            let end = comma.map_or(last.end, |comma| comma + 1);
            self.remove_range(first.start as usize..end as usize, Comments::Own, runs.peek().is_none());
            if let Some(spare) = survivor.filter(|_| comma.is_none()).and_then(|item| comma_after(self, item)) {
                self.replace(Span::sized(spare, 1), "");
            }
        }
    }

    fn remove_range(&mut self, code: Range<usize>, comments: Comments, ends_list: bool) {
        let start = self.start_with_remarks(code.clone(), comments);
        let line_end = self.end_with_remarks(code.end);
        let (before, after) = (&self.text[..start], &self.text[code.end..]);
        match line_end {
            Some(end) if self.starts_line(start) => {
                self.dropped_lines.push(self.line_start(start)..self.next_line(end));
            }
            _ if ends_list || line_end.is_some() => {
                self.edits.push((before.trim_end_matches([' ', '\t']).len()..code.end, String::new()));
            }
            _ => {
                let end = self.text.len() - after.trim_start_matches([' ', '\t']).len();
                self.edits.push((start..end, String::new()));
            }
        }
    }

    /// Where the comments that belong to `code` begin.
    fn start_with_remarks(&self, code: Range<usize>, comments: Comments) -> usize {
        let line_end = self.end_with_remarks(code.end);
        // A plain comment above several lines of code may be the heading of them all.
        let stands_alone = line_end.is_some_and(|end| {
            let next = self.text[self.next_line(end)..].lines().next().unwrap_or_default().trim_start();
            next.is_empty() || next.starts_with(['/', '}', '<'])
        });
        let (mut start, mut top) = (code.start, code.start);
        for comment in self.comments[..self.comments.partition_point(|other| other.end <= code.start)].iter().rev() {
            let gap = &self.text[comment.end..top];
            let breaks = gap.matches('\n').count();
            if !gap.trim().is_empty() || (breaks > 0 && (line_end.is_none() || !self.starts_line(comment.start))) {
                break;
            }
            let opens_file = self.comments[0] == *comment && self.text[..comment.start].trim().is_empty();
            match (self.remark(comment), comments) {
                (Remark::AboutLine, _) if breaks < 2 || start == code.start => start = comment.start,
                (Remark::Doc, Comments::Own) if breaks < 2 => start = comment.start,
                (Remark::Plain, Comments::Own) if breaks < 2 && !opens_file => {
                    start = if stands_alone || breaks == 0 { comment.start } else { start };
                }
                // The lines of a header go together.
                (Remark::AboutFile | Remark::Plain, _) if breaks < 2 && self.text[top..].starts_with("//") => {
                    return self.below_plain_comments(top).min(code.start).max(start);
                }
                _ => break,
            }
            top = comment.start;
        }
        start
    }

    fn below_plain_comments(&self, mut at: usize) -> usize {
        while let Some(comment) = self.comment_at(at).filter(|comment| self.remark(comment) == Remark::Plain) {
            at = self.text.len() - self.text[comment.end..].trim_start().len();
        }
        at
    }

    /// The end of the line, if only comments about that line follow `offset` on it.
    fn end_with_remarks(&self, offset: usize) -> Option<usize> {
        let mut at = offset;
        loop {
            let rest = self.text[at..].trim_start_matches([' ', '\t']);
            at = self.text.len() - rest.len();
            if rest.is_empty() || rest.starts_with('\n') || rest.starts_with("\r\n") {
                return Some(at);
            }
            at = self.comment_at(at).filter(|comment| self.remark(comment) != Remark::AboutFile)?.end;
        }
    }

    fn remark(&self, comment: &Range<usize>) -> Remark {
        let text = self.text[comment.clone()].to_lowercase();
        let has = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
        let is_doc = text.starts_with("/**");
        // A function that checks a licence may say so; a header stands first, or has a tag.
        let is_prose = is_doc && !self.text[..comment.start].trim().is_empty();
        let is_about_file = |mark: &&str| text.contains(mark) && !(is_prose && mark.starts_with("licen"));
        if has(LINE_MARKS) && !has(&["@typedef", "@callback", "@import"]) {
            Remark::AboutLine
        } else if FILE_MARKS.iter().any(is_about_file) || has(&["@license", "spdx-"]) {
            Remark::AboutFile
        } else if is_doc {
            Remark::Doc
        } else {
            Remark::Plain
        }
    }

    fn comment_at(&self, offset: usize) -> Option<&Range<usize>> {
        self.comments.binary_search_by_key(&offset, |comment| comment.start).ok().map(|at| &self.comments[at])
    }

    fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind('\n').map_or(0, |at| at + 1)
    }

    fn next_line(&self, offset: usize) -> usize {
        self.text[offset..].find('\n').map_or(self.text.len(), |at| offset + at + 1)
    }

    fn starts_line(&self, offset: usize) -> bool {
        self.text[self.line_start(offset)..offset].trim().is_empty()
    }

    /// Widens a gap left by whole lines, so that blank lines neither double up nor open or close a block.
    fn with_blank_lines(&self, lines: Range<usize>) -> Range<usize> {
        let (before, after) = (self.text[..lines.start].trim_end(), self.text[lines.end..].trim_start());
        let first_blank = if before.is_empty() { 0 } else { self.next_line(before.len()) };
        let next_code = if after.is_empty() { self.text.len() } else { self.line_start(self.text.len() - after.len()) };
        let opens = before.is_empty() || before.ends_with('{') || before.ends_with("\">") || before == "---";
        let closes = after.is_empty() || ["}", "</", "---"].iter().any(|end| after.starts_with(end));
        match (opens, closes) {
            (true, true) => first_blank..next_code,
            (false, true) => first_blank..lines.end,
            _ if opens || first_blank < lines.start => lines.start..next_code,
            _ => lines,
        }
    }

    pub fn finish(mut self) -> String {
        self.dropped_lines.sort_by_key(|lines| lines.start);
        let mut gaps: Vec<Range<usize>> = Vec::new();
        for lines in &self.dropped_lines {
            match gaps.last_mut() {
                Some(gap) if self.text[gap.end.min(lines.start)..lines.start].trim().is_empty() => {
                    // A blank line between the two still parts what is around them, unless another one does.
                    let is_parted =
                        self.text[..gap.start].lines().next_back().is_none_or(|line| line.trim().is_empty())
                            || self.text[lines.end..].lines().next().is_none_or(|line| line.trim().is_empty());
                    if is_parted || gap.end >= lines.start {
                        gap.end = lines.end;
                    } else {
                        gaps.push(lines.clone());
                    }
                }
                _ => gaps.push(lines.clone()),
            }
        }
        let gaps: Vec<_> = gaps.into_iter().map(|gap| (self.with_blank_lines(gap), String::new())).collect();
        self.edits.extend(gaps);
        self.edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut result, mut done) = (String::with_capacity(self.text.len()), 0);
        for (range, with) in &self.edits {
            result.push_str(&self.text[done..range.start.max(done)]);
            result.push_str(with);
            done = done.max(range.end);
        }
        result + &self.text[done..]
    }
}
