//! Which functions a change edits, and what they did before it.

use std::ops::RangeInclusive;

use fallow_captures::{Observations, ObservedFile};
use fallow_graph::Session;
use fallow_host::SlashPath;
use fallow_host::diff::{self, Algorithm, DiffTag};
use rustc_hash::FxHashMap;

use crate::activity::observed_file;
use crate::naming;

#[derive(Clone, Copy)]
pub enum Touched<'a> {
    Lines(&'a ChangedLines),
    /// The scope alone tells, as it does for a diff.
    InScope,
}

/// For each changed file, its edits in ascending half lines: line `n` is `2n`, and a deletion after it is `2n + 1`.
#[derive(Default)]
pub struct ChangedLines(FxHashMap<SlashPath, Vec<RangeInclusive<usize>>>);

impl ChangedLines {
    pub fn add(&mut self, path: &SlashPath, before: &str, after: &str) {
        let [old, new] = [before, after].map(|text| Vec::from_iter(text.lines()));
        let edits = diff::steps(Algorithm::Patience, &old, &new).into_iter().filter_map(|op| match op.as_tag_tuple() {
            (DiffTag::Equal, ..) => None,
            (DiffTag::Delete, _, new) => Some(2 * new.start + 1..=2 * new.start + 1),
            (_, _, new) => Some(2 * (new.start + 1)..=2 * new.end),
        });
        self.0.insert(path.clone(), edits.collect());
    }

    pub(crate) fn has_file(&self, path: &SlashPath) -> bool {
        self.0.contains_key(path)
    }

    pub fn reach(&self, path: &SlashPath, first_line: u32, last_line: u32) -> bool {
        let edits = self.0.get(path).map_or(&[][..], Vec::as_slice);
        let next = edits.get(edits.partition_point(|edit| *edit.end() < 2 * first_line as usize));
        next.is_some_and(|edit| *edit.start() <= 2 * last_line as usize)
    }
}

/// Gives the functions of stale files the counts that they had in an earlier state of the project, from which the
/// captures were made. The files stay stale, so nothing in them becomes safe to delete. Both sessions need
/// [`crate::WANTED`].
pub fn carry_over(session: &Session, observations: &mut Observations, before: &Session, earlier: &Observations) {
    // Captures fit a whole file or none of it. Uploads fit function by function, and give those a volume.
    let is_open = |file: &&mut ObservedFile| file.functions.iter().all(|it| it.calls.is_none() || it.volume.is_some());
    for file in observations.files.iter_mut().filter(|file| file.is_stale).filter(is_open) {
        let module = &session.modules[file.module];
        let Some(old) = before.module_at(&module.path).and_then(|id| observed_file(earlier, id)) else { continue };
        let identities = naming::functions_of(before, &before.modules[old.module]).into_iter().map(|it| it.identity);
        let counts: FxHashMap<_, _> = identities.zip(&old.functions).collect();
        let functions = file.functions.iter_mut().zip(naming::functions_of(session, module));
        for (function, named) in functions.filter(|(function, _)| function.volume.is_none()) {
            *function = counts.get(&named.identity).map_or(*function, |counts| **counts);
        }
    }
}
