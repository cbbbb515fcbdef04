//! Records as files to commit. Each write makes a new file, named after its content, so that neither a second process
//! nor another branch can overwrite it.

use std::fmt::Display;
use std::io::ErrorKind;

use fallow_host::{Error, ErrorCode, Host, SlashPath, describe_io_error, describe_write_error};
use jsonc_parser::ParseOptions;
use serde::Deserialize;
use serde_json::Value;

use crate::batch::{Batch, Record, VERSION};
use crate::{DocsDecision, DocsVerdict, Records};

/// The folder's name, in the project's root.
pub const FOLDER: &str = ".fallow-docs";
const MOST_BYTES: u64 = 64 << 20;

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Header {
    version: u32,
}

pub struct Folder<'a> {
    host: &'a dyn Host,
    root: SlashPath,
}

impl<'a> Folder<'a> {
    pub fn new(host: &'a dyn Host, root: &SlashPath) -> Self {
        Self { host, root: root.clone() }
    }

    fn batches<T: Record>(&self) -> Result<Vec<Batch<T>>, Error> {
        let folder = SlashPath::new(FOLDER).join(T::KIND);
        let entries = match self.host.list(&self.root.join(&folder)) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
            listed => listed.map_err(|cause| unreadable(&folder, describe_io_error(&cause)))?,
        };
        // A file that is still being written starts with a dot.
        let names = entries.into_iter().map(|entry| entry.name);
        let mut names = Vec::from_iter(names.filter(|name| name.ends_with(".json") && !name.starts_with('.')));
        names.sort_unstable();
        let mut batches: Vec<Batch<T>> =
            names.iter().map(|name| self.read(&folder.join(name))).collect::<Result<_, _>>()?;
        batches.sort_by_key(|batch| batch.order);
        Ok(batches)
    }

    fn read<T: Record>(&self, path: &SlashPath) -> Result<Batch<T>, Error> {
        let text = self.host.read_text(&self.root.join(path), MOST_BYTES);
        let text = text.map_err(|cause| unreadable(path, describe_io_error(&cause)))?;
        let value: Value = jsonc_parser::parse_to_serde_value(&text, &ParseOptions::default())
            .map_err(|cause| unreadable(path, format!("it is not JSON ({cause})")))?;
        let damaged = |cause: serde_path_to_error::Error<serde_json::Error>| match cause.path().iter().len() {
            0 => unreadable(path, cause.inner()),
            _ => unreadable(path, format!("`{}`: {}", cause.path(), cause.inner())),
        };
        let Header { version } = serde_path_to_error::deserialize(&value).map_err(damaged)?;
        if version > VERSION {
            let cause = format!("`version` is {version}, and this fallow reads up to {VERSION}");
            return Err(unreadable(path, cause).with_help("Upgrade fallow."));
        }
        serde_path_to_error::deserialize(&value).map_err(damaged)
    }

    fn all<T: Record>(&self) -> Result<Vec<T>, Error> {
        Ok(self.batches()?.into_iter().flat_map(|batch| batch.records).collect())
    }

    fn add<T: Record>(&self, records: Vec<T>) -> Result<Vec<T>, Error> {
        if records.is_empty() {
            return Ok(records);
        }
        let batch = Batch::after(self.batches::<T>()?.last(), self.host.unix_time(), records);
        let path = SlashPath::new(&format!("{FOLDER}/{}/{}.json", T::KIND, batch.name()));
        let text = batch.text();
        if text.len() as u64 > MOST_BYTES {
            let message = format!("cannot write {path}: it would be larger than {} MB", MOST_BYTES >> 20);
            return Err(Error::new(ErrorCode::WriteFailed, message).with_help("Record less text at a time."));
        }
        self.host.write(&self.root.join(&path), text.as_bytes()).map_err(|cause| {
            Error::new(ErrorCode::WriteFailed, format!("cannot write {path}: {}", describe_write_error(&cause)))
                .with_help(format!("Check that you can write to {FOLDER} in the project's root."))
        })?;
        Ok(batch.records)
    }
}

impl Records for Folder<'_> {
    fn decisions(&self) -> Result<Vec<DocsDecision>, Error> {
        self.all()
    }

    fn add_decision(&self, decision: DocsDecision) -> Result<DocsDecision, Error> {
        Ok(self.add(vec![decision])?.remove(0))
    }

    fn verdicts(&self) -> Result<Vec<DocsVerdict>, Error> {
        self.all()
    }

    fn add_verdicts(&self, verdicts: Vec<DocsVerdict>) -> Result<Vec<DocsVerdict>, Error> {
        self.add(verdicts)
    }
}

fn unreadable(path: &SlashPath, cause: impl Display) -> Error {
    Error::new(ErrorCode::InvalidDocsRecord, format!("cannot read {path}: {cause}"))
        .with_help("Correct it, restore it from git, or delete it with the records that it holds.")
}
