//! The versioned JSON files of the ledger.

use std::fmt::Display;
use std::io::ErrorKind;

use fallow_host::{DirEntry, EntryKind, Error, ErrorCode, Host, SlashPath, describe_io_error, describe_write_error};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
const MOST_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Files<'a>(pub &'a dyn Host);

impl Files<'_> {
    pub fn read<T: DeserializeOwned>(self, path: &SlashPath) -> Result<Option<T>, Error> {
        let text = match self.0.read_text(path, MOST_BYTES) {
            Err(cause) if is_absence(cause.kind()) => return Ok(None),
            read => read.map_err(|cause| unreadable(path, describe_io_error(&cause)))?,
        };
        let damaged = |cause| unreadable(path, format!("it is damaged ({cause})"));
        let Header { version } = serde_json::from_str(&text).map_err(damaged)?;
        if version > VERSION {
            let cause = format!("a newer fallow wrote it (format {version}; this one reads {VERSION})");
            return Err(unreadable(path, cause).with_help("Upgrade fallow. Until then, nothing is recorded there."));
        }
        serde_json::from_str(&text).map(Some).map_err(damaged)
    }

    pub fn write(self, path: &SlashPath, content: &impl Serialize) -> Result<(), Error> {
        let bytes = serde_json::to_vec(&Versioned { version: VERSION, content }).expect("plain data is valid JSON");
        self.0.write(path, &bytes).map_err(|cause| unwritable(path, &cause))
    }

    /// As [`Self::write`], unless the file that is there cannot be read.
    pub fn replace<T: Serialize + DeserializeOwned>(self, path: &SlashPath, content: &T) -> Result<(), Error> {
        self.read::<T>(path)?;
        self.write(path, content)
    }

    /// Another run may have removed it first.
    pub fn remove(self, path: &SlashPath) -> Result<(), Error> {
        match self.0.remove(path) {
            Err(cause) if !is_absence(cause.kind()) => Err(unwritable(path, &cause)),
            _ => Ok(()),
        }
    }

    /// The JSON files in a folder, which leaves out those that are still being written.
    pub fn documents(self, folder: &SlashPath) -> Result<Vec<SlashPath>, Error> {
        self.list(folder, |entry| entry.name.ends_with(".json") && !entry.name.starts_with('.'))
    }

    pub fn folders(self, folder: &SlashPath) -> Result<Vec<SlashPath>, Error> {
        self.list(folder, |entry| entry.kind == EntryKind::Dir)
    }

    fn list(self, folder: &SlashPath, is_wanted: fn(&DirEntry) -> bool) -> Result<Vec<SlashPath>, Error> {
        let entries = match self.0.list(folder) {
            Err(cause) if is_absence(cause.kind()) => Vec::new(),
            listed => listed.map_err(|cause| unreadable(folder, describe_io_error(&cause)))?,
        };
        let mut paths: Vec<_> = entries.into_iter().filter(is_wanted).map(|entry| folder.join(&entry.name)).collect();
        paths.sort_unstable();
        Ok(paths)
    }
}

fn is_absence(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::NotFound | ErrorKind::NotADirectory)
}

pub(crate) fn unreadable(path: &SlashPath, cause: impl Display) -> Error {
    Error::new(ErrorCode::InvalidImpactStore, format!("cannot read the impact store {path}: {cause}"))
        .with_help("Restore or delete that file. Until then, nothing is recorded there.")
}

fn unwritable(path: &SlashPath, cause: &std::io::Error) -> Error {
    Error::new(ErrorCode::WriteFailed, format!("cannot write {path}: {}", describe_write_error(cause)))
        .with_help("Check that you can write to your config folder.")
}
