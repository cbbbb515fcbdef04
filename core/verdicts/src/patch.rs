//! New text for sections, as one diff that `git apply` accepts.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use fallow_host::SlashPath;
use fallow_host::diff::{self, lines_of};

const BOM: &str = "\u{feff}";
const CONTEXT_LINES: usize = 3;

#[derive(Debug, Clone)]
pub struct Edit {
    /// From the top of the repository.
    pub path: SlashPath,
    /// The whole file as it is now.
    pub file: Vec<u8>,
    /// The section's, from 1.
    pub lines: RangeInclusive<u32>,
    /// Blank text removes the section.
    pub replacement: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Patch {
    /// Empty when nothing changes.
    pub diff: String,
    /// The files that it changes, sorted.
    pub files: Vec<SlashPath>,
    /// The edits that it leaves out, in the order given.
    pub refused: Vec<Refusal>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    /// The edit's position among those given.
    pub edit: usize,
    pub path: SlashPath,
    pub reason: String,
}

pub fn patch(edits: &[Edit]) -> Patch {
    let mut by_file: BTreeMap<&SlashPath, Vec<usize>> = BTreeMap::new();
    for (index, edit) in edits.iter().enumerate() {
        by_file.entry(&edit.path).or_default().push(index);
    }
    let mut patch = Patch::default();
    for (path, mut indices) in by_file {
        let mut refuse = |edit, reason: &str| {
            patch.refused.push(Refusal { edit, path: path.clone(), reason: reason.to_owned() });
        };
        let Some(before) = str::from_utf8(&edits[indices[0]].file).ok().filter(|text| !text.contains('\0')) else {
            indices.iter().for_each(|&index| refuse(index, "the file is not UTF-8 text, so a diff cannot hold it"));
            continue;
        };
        indices.sort_by_key(|&index| edits[index].lines.start());
        let mut rewrite = Rewrite::new(before);
        for index in indices {
            if let Err(reason) = rewrite.replace(&edits[index]) {
                refuse(index, reason);
            }
        }
        let after = rewrite.finish();
        if after != before {
            patch.diff += &file_diff(path, before, &after);
            patch.files.push(path.clone());
        }
    }
    patch.refused.sort_by_key(|refusal| refusal.edit);
    patch
}

/// A file's new text, built from top to bottom.
struct Rewrite<'t> {
    lines: Vec<&'t str>,
    line_end: &'static str,
    /// How many of `lines` are dealt with.
    done: usize,
    text: String,
}

impl<'t> Rewrite<'t> {
    fn new(file: &'t str) -> Self {
        let body = file.strip_prefix(BOM).unwrap_or(file);
        let lines = lines_of(body);
        let is_crlf = lines.iter().filter(|line| line.ends_with("\r\n")).count() * 2 >= lines.len().max(1);
        let text = file[..file.len() - body.len()].to_owned();
        Self { lines, line_end: if is_crlf { "\r\n" } else { "\n" }, done: 0, text }
    }

    fn replace(&mut self, edit: &Edit) -> Result<(), &'static str> {
        let (first, last) = (*edit.lines.start() as usize, *edit.lines.end() as usize);
        if first == 0 || first > last || last > self.lines.len() {
            return Err("the file does not have those lines");
        }
        if first <= self.done {
            return Err("another edit changes the same lines");
        }
        self.text.extend(self.lines[self.done..first - 1].iter().copied());
        let new = Vec::from_iter(edit.replacement.trim_start_matches(BOM).lines());
        let (old, new) = (without_blank_ends(&self.lines[first - 1..last]), &new[without_blank_ends(&new)]);
        if new.is_empty() {
            self.done = last;
            return Ok(());
        }
        let (start, end) = (first - 1 + old.start, first - 1 + old.end);
        self.text.extend(self.lines[first - 1..start].iter().copied());
        self.text += &new.join(self.line_end);
        if old.is_empty() || self.lines[end - 1].ends_with('\n') {
            self.text += self.line_end;
        }
        self.text.extend(self.lines[end..last].iter().copied());
        self.done = last;
        Ok(())
    }

    fn finish(self) -> String {
        self.text + &self.lines[self.done..].concat()
    }
}

fn without_blank_ends(lines: &[&str]) -> std::ops::Range<usize> {
    let has_text = |line: &&str| !line.trim().is_empty();
    lines.iter().position(has_text).unwrap_or(0)..lines.iter().rposition(has_text).map_or(0, |last| last + 1)
}

fn file_diff(path: &str, before: &str, after: &str) -> String {
    let hunks = diff::unified(path, Some(before), Some(after), CONTEXT_LINES);
    format!("diff --git {} {}\n{hunks}", diff::quoted('a', path), diff::quoted('b', path))
}
