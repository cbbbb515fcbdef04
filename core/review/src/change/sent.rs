//! A change that is given as the new contents of some files.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::sync::Arc;

use fallow_host::{EntryKind, Error, ErrorCode, Host, SlashPath, describe_io_error};
use fallow_project::find_repository;
use fallow_project::git::{Git, GitError};

use super::base::failure;
use super::{CANNOT_READ, Change, MOST_READ_BYTES, is_followed_for_docs, records};
use crate::overlay::{Entry, Overlay};

impl Change {
    /// `files` laid over the disk; `None` deletes one. Each is compared with its version in HEAD, since whoever sends
    /// an edit has usually saved it. Without git or a commit that has the project, it is compared with the disk.
    pub fn of_files(
        disk: &Arc<dyn Host>,
        root: &SlashPath,
        files: &[(SlashPath, Option<String>)],
    ) -> Result<Self, Error> {
        let fail = |cause: GitError| failure(CANNOT_READ, &cause);
        let sent = entries_of(&**disk, root, files)?;
        let repository = find_repository(&**disk, root);
        let top = repository.as_ref().unwrap_or(root);
        let git = Git::at(&**disk, top, root);
        let head = match repository.as_ref().map(|_| git.find_commit("HEAD")) {
            None | Some(Err(GitError::Missing)) => None,
            Some(found) => found.map_err(fail)?.map(|commit| commit.hash().to_owned()),
        };
        let committed = head.as_ref().map(|head| records::tree(&git, head)).transpose().map_err(fail)?;
        let committed = committed.filter(|tree| !tree.is_empty());

        let earlier_entry = |path: &SlashPath| match &committed {
            // HEAD does not have the files of a submodule.
            Some(tree) if find_repository(&**disk, &path.dir()) == repository => {
                Ok(tree.get(&path.relative_to(root)).cloned().unwrap_or(Entry::Absent))
            }
            _ => on_disk(&**disk, root, path),
        };
        let earlier = sent.keys().map(|path| Ok((path.clone(), earlier_entry(path)?))).collect::<Result<_, Error>>()?;
        let after = Arc::new(Overlay::new(disk.clone(), top, sent).map_err(fail)?);
        let mut change = Self::over(after, top, root, earlier, None, &is_followed_for_docs)?;
        change.forget_equal_files();
        let base_ref = if committed.is_some() { "HEAD" } else { "the disk" }.to_owned();
        Ok(Self { base_ref, base_sha: head.clone(), head_sha: head, ..change })
    }

    fn forget_equal_files(&mut self) {
        let mut files = std::mem::take(&mut self.files);
        files.retain(|file| match self.both_texts(file) {
            [Some((old_path, old)), Some((new_path, new))] => old_path != new_path || old.lines().ne(new.lines()),
            _ => true,
        });
        self.set_files(files);
    }
}

fn refusal(path: &SlashPath, cause: &str, help: &str) -> Error {
    let message = format!("cannot take the file `{}`: {cause}", path.to_string().escape_debug());
    Error::new(ErrorCode::InvalidParameters, message).with_help(help)
}

/// What was sent, by absolute path.
fn entries_of(
    disk: &dyn Host,
    root: &SlashPath,
    files: &[(SlashPath, Option<String>)],
) -> Result<BTreeMap<SlashPath, Entry>, Error> {
    let mut entries = BTreeMap::new();
    for (named, text) in files {
        let path = real_place(disk, &root.join(named));
        let Some(inside) = path.below(root).filter(|inside| !inside.split('/').any(|name| name == ".git")) else {
            return Err(refusal(named, "it is outside the project", "Give its path from the project's root."));
        };
        if inside.is_empty() || disk.kind(&path).is_ok_and(|kind| kind != EntryKind::File) {
            return Err(refusal(named, "it is not a regular file", "Send each file of a folder by its own path."));
        }
        let entry = text.as_ref().map_or(Entry::Absent, |text| Entry::held(text.clone().into_bytes()));
        if entries.insert(path, entry).is_some() {
            return Err(refusal(named, "it was sent twice", "Send each file once, with its whole new content."));
        }
    }
    Ok(entries)
}

/// An absolute path with the links resolved in as much of it as exists.
fn real_place(disk: &dyn Host, path: &SlashPath) -> SlashPath {
    let mut upwards = std::iter::once(path.as_str()).chain(path.ancestors());
    let real = upwards.find_map(|start| Some(disk.real_path(&SlashPath::new(start)).ok()?.join(path.below(start)?)));
    real.unwrap_or_else(|| path.clone())
}

fn on_disk(disk: &dyn Host, root: &SlashPath, path: &SlashPath) -> Result<Entry, Error> {
    match disk.read(path, MOST_READ_BYTES) {
        Ok(bytes) => Ok(Entry::held(bytes)),
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(Entry::Absent),
        Err(cause) => {
            let cause = format!("its version on disk cannot be read, as {}", describe_io_error(&cause));
            Err(refusal(&path.relative_to(root), &cause, "Leave this file out."))
        }
    }
}
