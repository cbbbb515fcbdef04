//! The project with a plan's changes laid over it. It is a host, so that the analysis can run on it.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use fallow_host::diff::{self, Algorithm, DiffOp};
use fallow_host::{DirEntry, EntryKind, Host, SlashPath, describe_io_error};
use fallow_project::Project;
use fallow_project::editing::{self, BOM, Encoding};

use crate::{Hold, Refusal};

#[derive(Clone)]
pub(crate) struct Draft {
    disk: Arc<dyn Host>,
    root: SlashPath,
    changes: BTreeMap<SlashPath, Arc<Change>>,
    edits: usize,
}

#[derive(Clone)]
pub(crate) struct Change {
    encoding: Encoding,
    before: String,
    /// `None` once the file is deleted.
    after: Option<String>,
    /// How many edits to any file came before this one's last.
    pub order: usize,
}

impl Change {
    pub fn bytes_before(&self) -> Vec<u8> {
        self.encoding.encode(&self.before)
    }

    pub fn bytes_after(&self) -> Option<Vec<u8>> {
        self.after.as_ref().map(|text| self.encoding.encode(text))
    }
}

/// A file that may be edited.
pub(crate) struct OpenFile {
    path: SlashPath,
    change: Change,
}

impl OpenFile {
    /// As it stands in the draft, without a byte order mark.
    pub fn text(&self) -> &str {
        let text = self.change.after.as_deref().unwrap_or_default();
        text.strip_prefix(BOM).unwrap_or(text)
    }
}

impl Draft {
    pub fn new(project: &Project) -> Self {
        Self { disk: project.host.clone(), root: project.root.clone(), changes: BTreeMap::new(), edits: 0 }
    }

    pub fn open(&self, path: &SlashPath) -> Result<OpenFile, Refusal> {
        if let Some(change) = self.changes.get(path) {
            return Ok(OpenFile { path: path.clone(), change: Change::clone(change) });
        }
        let (absolute, refuse) = (self.root.join(path), |reason: &str| (Hold::Unsupported, format!("{path} {reason}")));
        if self.disk.real_path(&absolute).is_ok_and(|real| real != absolute) {
            return Err(refuse("is reached through a link, so others may share it"));
        }
        let read = self.disk.read(&absolute, u64::MAX);
        let bytes = read.map_err(|cause| refuse(&format!("cannot be read: {}", describe_io_error(&cause))))?;
        let (encoding, before) = editing::decode(&bytes).ok_or_else(|| refuse("is not valid UTF-8 or UTF-16"))?;
        Ok(OpenFile { path: path.clone(), change: Change { encoding, after: Some(before.clone()), before, order: 0 } })
    }

    /// Gives the file a new text, or deletes it.
    pub fn save(&mut self, OpenFile { path, change }: OpenFile, text: Option<String>) {
        let after = text.map(|text| if change.before.starts_with(BOM) { format!("{BOM}{text}") } else { text });
        self.edits += 1;
        if after.as_ref() == Some(&change.before) {
            self.changes.remove(&path);
        } else {
            self.changes.insert(path, Arc::new(Change { after, order: self.edits, ..change }));
        }
    }

    pub fn changes(&self) -> impl Iterator<Item = (&SlashPath, &Change)> {
        self.changes.iter().map(|(path, change)| (path, &**change))
    }

    /// The files that are no longer on disk as we read them, or that `approved` does not edit from that same text.
    pub fn departures_from(&self, approved: &Self) -> Vec<SlashPath> {
        let departs = |(path, change): &(&SlashPath, &Change)| {
            approved.changes.get(*path).is_none_or(|other| other.before != change.before)
                || self.disk.read(&self.root.join(path), u64::MAX).ok() != Some(change.bytes_before())
        };
        self.changes().filter(departs).map(|(path, _)| path.clone()).collect()
    }

    /// Finds, for a line of a file in the draft, where it stands on disk.
    pub fn line_origins(&self, path: &SlashPath) -> impl Fn(u32) -> u32 + use<> {
        let steps: Vec<_> = self.changes.get(path).map_or_else(Vec::new, |change| {
            let [old, new] = [&change.before, change.after.as_deref().unwrap_or_default()].map(diff::lines_of);
            diff::steps(Algorithm::Myers, &old, &new).iter().map(DiffOp::as_tag_tuple).collect()
        });
        move |line| {
            let at = (line as usize).saturating_sub(1);
            let step = steps.iter().find(|(_, _, new)| new.contains(&at));
            step.map_or(line, |(_, old, new)| {
                (old.start + (at - new.start).min(old.len().saturating_sub(1))) as u32 + 1
            })
        }
    }

    pub fn diff(&self) -> String {
        let of_file = |(path, change): (&SlashPath, &Change)| {
            diff::unified(path, Some(&change.before), change.after.as_deref(), 3)
        };
        self.changes().map(of_file).collect()
    }

    fn change_at(&self, absolute: &SlashPath) -> Option<&Change> {
        self.changes.get(absolute.below(&self.root)?).map(|change| &**change)
    }

    fn exists(&self, absolute: &SlashPath) -> io::Result<()> {
        let is_deleted = self.change_at(absolute).is_some_and(|change| change.after.is_none());
        if is_deleted { Err(io::ErrorKind::NotFound.into()) } else { Ok(()) }
    }
}

impl Host for Draft {
    fallow_host::forward!(disk: run, cwd, env, clock_ms, unix_time);

    fn read(&self, path: &SlashPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        match self.change_at(path) {
            Some(change) => change.bytes_after().ok_or(io::ErrorKind::NotFound.into()),
            None => self.disk.read(path, max_bytes),
        }
    }

    fn list(&self, dir: &SlashPath) -> io::Result<Vec<DirEntry>> {
        let mut entries = self.disk.list(dir)?;
        entries.retain(|entry| self.exists(&dir.join(&entry.name)).is_ok());
        Ok(entries)
    }

    fn kind(&self, path: &SlashPath) -> io::Result<EntryKind> {
        self.exists(path).and_then(|()| self.disk.kind(path))
    }

    fn real_path(&self, path: &SlashPath) -> io::Result<SlashPath> {
        self.exists(path).and_then(|()| self.disk.real_path(path))
    }
}
