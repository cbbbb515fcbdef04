//! A change between two commits, of which neither has to be checked out.

use std::collections::BTreeMap;
use std::sync::Arc;

use fallow_host::{Error, ErrorCode, Host, SlashPath};
use fallow_project::find_repository;
use fallow_project::git::{Commit, Git, GitError, Revision};

use super::base::failure;
use super::{CANNOT_READ, Change, is_followed_for_docs, records};
use crate::overlay::{Entry, Overlay};

impl Change {
    /// What `head` has done since it branched off from `base`. Of the work tree, only what git ignores shows through,
    /// such as installed packages.
    pub fn between(disk: &Arc<dyn Host>, root: &SlashPath, base: &str, head: &str) -> Result<Self, Error> {
        let fail = |cause: GitError| failure(CANNOT_READ, &cause);
        let top = find_repository(&**disk, root).ok_or(GitError::NotARepository).map_err(fail)?;
        let git = Git::at(&**disk, &top, root);
        let (base_commit, head_commit) = (resolve(&git, base, "base")?, resolve(&git, head, "head")?);
        let start = git.look_up(&["merge-base", base_commit.hash(), head_commit.hash()]).map_err(fail)?;
        let start = start.ok_or_else(|| {
            let remedy = GitError::NoMergeBase { name: base.to_owned(), is_shallow: git.is_shallow() }.remedy();
            let message = format!("{CANNOT_READ}: '{base}' and '{head}' have no common ancestor in this clone");
            Error::new(ErrorCode::ChangedFilesFailed, message).with_help(remedy)
        })?;

        let mut later = records::work_tree_hidden(&git).map_err(fail)?;
        later.extend(records::tree(&git, head_commit.hash()).map_err(fail)?);
        let earlier = records::old_sides(&git, &["diff-tree", "-r", &start, head_commit.hash()]).map_err(fail)?;
        let placed = |entries| confined(&git, &top, root, entries).map_err(fail);
        let after = Overlay::new(disk.clone(), &top, placed(later)?).map_err(fail)?.tracking(Some(head_commit.hash()));
        let change = Self::over(Arc::new(after), &top, root, placed(earlier)?, Some(&start), &is_followed_for_docs)?;
        Ok(Self {
            base_ref: base.to_owned(),
            head_sha: Some(head_commit.hash().to_owned()),
            base_sha: Some(start),
            ..change
        })
    }
}

fn resolve(git: &Git, name: &str, side: &str) -> Result<Commit, Error> {
    let revision = Revision::parse(name, side)
        .map_err(|error| error.with_help("Give one branch, tag or commit, such as origin/main or HEAD~3."))?;
    git.resolve(revision).map_err(|cause| failure(&format!("cannot compare with {side} '{name}'"), &cause))
}

/// The entries by absolute path, without links that leave the repository: a commit may come from a stranger.
fn confined(
    git: &Git,
    top: &SlashPath,
    root: &SlashPath,
    entries: BTreeMap<SlashPath, Entry>,
) -> Result<BTreeMap<SlashPath, Entry>, GitError> {
    let mut entries: BTreeMap<_, _> = entries.into_iter().map(|(path, entry)| (root.join(&path), entry)).collect();
    let (paths, ids): (Vec<SlashPath>, Vec<&str>) = (entries.iter())
        .filter_map(|(path, entry)| match entry {
            Entry::Stored(blob) if blob.is_link => Some((path.clone(), blob.id.as_str())),
            _ => None,
        })
        .unzip();
    for (path, target) in paths.into_iter().zip(git.blobs(&ids)?) {
        if target.is_none_or(|target| path.dir().join(&fallow_host::decode(&target)).below(top).is_none()) {
            entries.insert(path, Entry::Absent);
        }
    }
    Ok(entries)
}
