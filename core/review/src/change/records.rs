//! What `git status`, `git diff-tree` and their like say of each path, with the blob that it has in each state.

use std::collections::BTreeMap;

use fallow_host::SlashPath;
use fallow_project::git::{Git, GitError};

use crate::overlay::Entry;

const SUBMODULE_MODE: &str = "160000";
const LINK_MODE: &str = "120000";
const NO_MODE: &str = "000000";

/// A path at which HEAD, the index and the work tree are not all the same.
pub(super) struct Pending {
    pub in_head: Entry,
    pub in_index: Entry,
    pub is_staged: bool,
    pub is_unstaged: bool,
    pub is_unmerged: bool,
}

pub(super) struct Status {
    /// `None` before the first commit.
    pub head: Option<String>,
    /// By path from the root.
    pub pending: BTreeMap<SlashPath, Pending>,
}

fn entry(mode: &str, id: &str) -> Entry {
    if mode == NO_MODE { Entry::Absent } else { Entry::stored(id, mode == LINK_MODE) }
}

/// Installed packages are no part of a change, even where git is not told to ignore them.
fn in_project(git: &Git, path: &str) -> Option<SlashPath> {
    let path = SlashPath::new(path).below(git.prefix()).map(SlashPath::new)?;
    (!path.split('/').any(|name| name == "node_modules")).then_some(path)
}

fn list(git: &Git, command: &[&str]) -> Result<String, GitError> {
    let options = ["-z", "--no-renames", "--ignore-submodules=all"];
    git.output(&[&command[..1], &options, &command[1..], &["--", &git.prefix().to_string()]].concat())
}

pub(super) fn status(git: &Git) -> Result<Status, GitError> {
    let text = list(git, &["status", "--porcelain=v2", "--branch", "--no-ahead-behind", "--untracked-files=all"])?;
    let mut status = Status { head: None, pending: BTreeMap::new() };
    for record in text.split_terminator('\0') {
        if let Some(head) = record.strip_prefix("# branch.oid ") {
            status.head = (head != "(initial)").then(|| head.to_owned());
        }
        let Some((path, pending)) = pending(record) else { continue };
        let Some(path) = in_project(git, path) else { continue };
        // After `git rm --cached` a path is both a staged deletion and untracked, in that order.
        match status.pending.get_mut(&path) {
            Some(known) => (known.is_unstaged, known.in_index) = (true, Entry::Unlisted),
            None => drop(status.pending.insert(path, pending)),
        }
    }
    Ok(status)
}

fn pending(record: &str) -> Option<(&str, Pending)> {
    let new = |in_head, in_index, (is_staged, is_unstaged)| Pending {
        in_head,
        in_index,
        is_staged,
        is_unstaged,
        is_unmerged: record.starts_with('u'),
    };
    let fields = |count| Vec::from_iter(record.splitn(count, ' '));
    match record.split_once(' ')? {
        // A repository of its own is listed as a folder.
        ("?", path) if !path.ends_with('/') => Some((path, new(Entry::Absent, Entry::Unlisted, (false, true)))),
        ("1", _) => match fields(9)[..] {
            [_, states, "N...", head_mode, index_mode, _, head, index, path] => {
                let differs = (!states.starts_with('.'), !states.ends_with('.'));
                Some((path, new(entry(head_mode, head), entry(index_mode, index), differs)))
            }
            _ => None,
        },
        ("u", _) => match fields(11)[..] {
            [_, _, "N...", _, our_mode, _, _, _, ours, _, path] => {
                Some((path, new(entry(our_mode, ours), Entry::Absent, (true, true))))
            }
            _ => None,
        },
        _ => None,
    }
}

/// Every file of a commit.
pub(super) fn tree(git: &Git, commit: &str) -> Result<BTreeMap<SlashPath, Entry>, GitError> {
    let text = git.output(&["ls-tree", "-r", "-z", commit, "--", &git.prefix().to_string()])?;
    let file = |record: &str| {
        let (fields, path) = record.split_once('\t')?;
        match Vec::from_iter(fields.split(' '))[..] {
            [mode, "blob", id] => Some((in_project(git, path)?, entry(mode, id))),
            _ => None,
        }
    };
    Ok(text.split_terminator('\0').filter_map(file).collect())
}

/// Every file of the work tree that git does not ignore, as absent. A repository of its own counts as one.
pub(super) fn work_tree_hidden(git: &Git) -> Result<BTreeMap<SlashPath, Entry>, GitError> {
    let prefix = git.prefix().to_string();
    let text = git.output(&["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", &prefix])?;
    Ok(text.split_terminator('\0').filter_map(|path| Some((in_project(git, path)?, Entry::Absent))).collect())
}

/// What `command`, one of git's raw diffs, finds changed, each as it was.
pub(super) fn old_sides(git: &Git, command: &[&str]) -> Result<BTreeMap<SlashPath, Entry>, GitError> {
    let text = list(git, &[&command[..1], &["--raw"], &command[1..]].concat())?;
    let fields: Vec<&str> = text.split_terminator('\0').collect();
    let old_side = |record: &[&str]| match Vec::from_iter(record[0].trim_start_matches(':').split(' '))[..] {
        [old_mode, new_mode, old, _, _] if old_mode != SUBMODULE_MODE && new_mode != SUBMODULE_MODE => {
            Some((in_project(git, record[1])?, entry(old_mode, old)))
        }
        _ => None,
    };
    Ok(fields.chunks_exact(2).filter_map(old_side).collect())
}
