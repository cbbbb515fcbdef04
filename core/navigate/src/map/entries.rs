//! Puts entry points in the order in which a newcomer would want them.

use std::cmp::Reverse;

use oxc_index::index_vec;

use super::Purpose;
use crate::{File, FileId, Index};

/// Only so many are followed to their ends, or a project with thousands of routes would take quadratic time.
const MOST_FOLLOWED: usize = 100;
const MAIN_NAMES: &[&str] = &["index", "main", "lib", "cli", "app", "server", "__main__", "__init__"];

/// Without those of fixtures. Product code first; then those that lead to much of the project, lie near its top and are named like a start.
pub(super) fn ranked(index: &Index, files: &[FileId]) -> Vec<FileId> {
    let least = index.best_purpose(files).max(Purpose::Sample);
    let is_entry = |it: &FileId| index.files[*it].entry.is_some() && index.files[*it].purpose() <= least;
    let mut entries: Vec<FileId> = files.iter().copied().filter(is_entry).collect();
    let depth = |id: FileId| index.files[id].path.matches('/').count();
    let is_main = |id: FileId| index.files[id].has_main_name();
    let is_minor = |id: FileId| {
        let file = &index.files[id];
        let is_in_script = file.entry.as_ref().is_some_and(|reason| reason.ends_with(" script"));
        is_in_script || fallow_syntax::is_declaration_file(&file.path) || matches!(file.language, "css" | "mdx")
    };
    let purpose = |id: FileId| index.files[id].purpose();
    entries.sort_by_cached_key(|&it| (purpose(it), is_minor(it), !is_main(it), depth(it)));
    let followed = entries.len().min(MOST_FOLLOWED);
    entries[..followed].sort_by_cached_key(|&it| {
        // A level of folders, or a plain name, costs as much as leading to a quarter as many files.
        let worth = i64::from(files_reached(index, it).ilog2()) - 2 * depth(it) as i64 + 3 * i64::from(is_main(it));
        (purpose(it), is_minor(it), Reverse(worth))
    });
    entries
}

impl File {
    pub(crate) fn has_main_name(&self) -> bool {
        self.path.file_name().split('.').next().is_some_and(|stem| MAIN_NAMES.contains(&stem))
    }
}

/// With the file itself.
fn files_reached(index: &Index, start: FileId) -> usize {
    let (mut is_seen, mut pending, mut count) = (index_vec![false; index.files.len()], vec![start], 0);
    is_seen[start] = true;
    while let Some(file) = pending.pop() {
        count += 1;
        pending.extend(index.files[file].imports.iter().filter(|it| !std::mem::replace(&mut is_seen[**it], true)));
    }
    count
}
