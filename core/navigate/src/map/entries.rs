//! Puts entry points in the order in which a newcomer would want them.

use std::cmp::Reverse;

use oxc_index::index_vec;

use crate::{FileId, Index};

/// Only so many are followed to their ends, or a project with thousands of routes would take quadratic time.
const MOST_FOLLOWED: usize = 100;
const MAIN_NAMES: &[&str] = &["index", "main", "lib", "cli", "app", "server", "__main__", "__init__"];

/// Product code first; then those that lead to much of the project, lie near its top and are named like a start.
pub(super) fn ranked(index: &Index, files: &[FileId]) -> Vec<FileId> {
    let mut entries: Vec<FileId> = files.iter().copied().filter(|it| index.files[*it].entry.is_some()).collect();
    let depth = |id: FileId| index.files[id].path.matches('/').count();
    let is_main = |id: FileId| MAIN_NAMES.contains(&index.files[id].path.file_name().split('.').next().unwrap_or(""));
    let purpose = |id: FileId| index.files[id].purpose();
    entries.sort_by_cached_key(|&it| (purpose(it), index.files[it].imports.is_empty(), depth(it), !is_main(it)));
    let followed = entries.len().min(MOST_FOLLOWED);
    entries[..followed].sort_by_cached_key(|&it| {
        // Each doubling of what it leads to is worth half a level of folders.
        let worth =
            i64::from(files_reached(index, it).ilog2()) - 2 * depth(it) as i64 + if is_main(it) { 3 } else { 0 };
        (purpose(it), index.files[it].imports.is_empty(), Reverse(worth))
    });
    entries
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
