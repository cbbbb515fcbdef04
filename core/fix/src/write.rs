//! Puts a draft on disk, all of it or none.

use std::io;

use fallow_host::{Error, ErrorCode, SlashPath, describe_write_error};
use fallow_project::Project;

use crate::draft::Draft;

pub(crate) fn write_all(project: &Project, draft: &Draft) -> Result<(), Error> {
    // Importers were edited before what they import, so a run that is killed halfway seldom leaves a dangling import.
    let mut changes: Vec<_> = draft.changes().collect();
    changes.sort_by_key(|(_, change)| change.order);
    // Edits can be taken back exactly; a deleted file would lose its mode.
    changes.sort_by_cached_key(|(_, change)| change.bytes_after().is_none());
    let staging = staging_folders(project);
    let put = |path: &SlashPath, bytes: Option<Vec<u8>>| {
        let path = project.root.join(path);
        bytes.map_or_else(|| project.host.remove(&path), |bytes| replace(project, &path, &bytes, &staging))
    };
    for (done, (path, change)) in changes.iter().enumerate() {
        let Err(cause) = put(path, change.bytes_after()) else { continue };
        let undone =
            changes[..done].iter().rev().filter(|(path, change)| put(path, Some(change.bytes_before())).is_err());
        let stuck: Vec<&str> = undone.map(|(path, _)| path.as_str()).collect();
        let state = if stuck.is_empty() {
            "No file was changed".to_owned()
        } else {
            format!("Only {} changed", stuck.join(", "))
        };
        return Err(Error::new(
            ErrorCode::WriteFailed,
            format!("cannot write {path}: {}", describe_write_error(&cause)),
        )
        .with_help(format!(
            "{state}. Make the file and its folder writable, or keep it out of the fix with ignoreFindings."
        )));
    }
    Ok(())
}

/// Places outside the work tree, where a killed run's temporary file is in nobody's way.
fn staging_folders(project: &Project) -> Vec<SlashPath> {
    let git = project.repository.as_ref().map(|top| top.join(".git"));
    let named = ["TMPDIR", "TEMP"].into_iter().filter_map(|name| project.host.env(name));
    let temporary = named.chain(["/tmp".to_owned()]).map(|dir| SlashPath::new(&dir)).filter(SlashPath::is_absolute);
    git.into_iter().chain(temporary).chain([project.root.join("node_modules")]).collect()
}

/// A rename cannot leave its file system, so beside the file is the last place to stage it.
fn replace(project: &Project, path: &SlashPath, bytes: &[u8], staging: &[SlashPath]) -> io::Result<()> {
    let is_written = staging.iter().any(|dir| project.host.write_staged(path, bytes, dir).is_ok());
    if is_written { Ok(()) } else { project.host.write(path, bytes) }
}
