//! The embedded store. Each write is one file, renamed into place: a line that describes it, then its JSON.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use fallow_host::{Error, ErrorCode, Host, SlashPath, decode, describe_io_error, describe_write_error};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::store::{VERSION, Visit, check_version, key_of, parse, repo_key, to_json};
use crate::{Entry, IndexedRepo, Kind, Snapshot, Store};

const REPOS: &str = "repos";
const EXTENSION: &str = ".jsonl";
const FIRST_READ_BYTES: u32 = 16 << 10;
const CHOOSE_FOLDER: &str = "Set FALLOW_DATA_DIR to a folder that you can read and write.";

pub(crate) struct Files {
    host: Arc<dyn Host>,
    /// A user without a home has none, and so an empty store.
    folder: Option<SlashPath>,
}

#[derive(Serialize, Deserialize)]
struct Header<T> {
    version: u32,
    #[serde(flatten)]
    about: T,
}

#[derive(Serialize, Deserialize)]
struct Arrival {
    topic: String,
    id: String,
    stored_at: u64,
}

#[derive(Deserialize)]
struct Anything {}

impl Files {
    pub fn new(host: Arc<dyn Host>, folder: Option<SlashPath>) -> Self {
        Self { host, folder }
    }

    fn path(&self, name: &str) -> Result<SlashPath, Error> {
        let homeless =
            || Error::new(ErrorCode::StoreUnavailable, "this user has no data folder").with_help(CHOOSE_FOLDER);
        Ok(self.folder.as_ref().ok_or_else(homeless)?.join(name))
    }

    fn repo_path(&self, repo: &str) -> Option<SlashPath> {
        self.path(&format!("{REPOS}/{}{EXTENSION}", repo_key(repo))).ok()
    }

    /// A file that is still being written starts with a dot.
    fn list(&self, name: &str) -> Result<Vec<String>, Error> {
        let Ok(folder) = self.path(name) else { return Ok(Vec::new()) };
        let names = present(&folder, self.host.list(&folder))?.unwrap_or_default().into_iter().map(|it| it.name);
        Ok(names.filter(|it| !it.starts_with('.')).map(|it| format!("{name}/{it}")).collect())
    }

    fn files_in(&self, name: &str) -> Result<Vec<SlashPath>, Error> {
        self.list(name)?.iter().filter(|it| it.ends_with(EXTENSION)).map(|it| self.path(it)).collect()
    }

    fn write(&self, path: &SlashPath, about: impl Serialize, json: &str) -> Result<(), Error> {
        let text = format!("{}\n{}\n", to_json(&Header { version: VERSION, about }), json.trim_end());
        self.host.write(path, text.as_bytes()).map_err(|cause| unwritable(path, &cause))
    }

    fn header<T: DeserializeOwned>(&self, path: &SlashPath) -> Result<Option<T>, Error> {
        let mut length = FIRST_READ_BYTES;
        while let Some(bytes) = present(path, self.host.read_part(path, 0, length))? {
            if bytes.contains(&b'\n') || bytes.len() < length as usize {
                return Ok(Some(split(path, &decode(&bytes))?.0));
            }
            length = length.saturating_mul(8);
        }
        Ok(None)
    }

    fn text(&self, path: &SlashPath) -> Result<Option<String>, Error> {
        present(path, self.host.read_text(path, u64::MAX))
    }
}

impl Store for Files {
    fn place(&self) -> String {
        self.folder.as_ref().map_or_else(|| "no folder".to_owned(), SlashPath::to_string)
    }

    fn check(&self) -> Result<Vec<String>, Error> {
        self.list(REPOS).map(|_| Vec::new())
    }

    fn add(&self, &Entry { kind, topic, id, json }: &Entry) -> Result<bool, Error> {
        let path = self.path(&format!("{}/{}/{}{EXTENSION}", kind.name(), key_of(topic), key_of(id)))?;
        let is_new = self.host.kind(&path).is_err();
        if is_new {
            let arrival = Arrival { topic: topic.to_owned(), id: id.to_owned(), stored_at: self.host.unix_time() };
            self.write(&path, arrival, json)?;
        }
        Ok(is_new)
    }

    fn each(&self, kind: Kind, topic: Option<&str>, since: u64, visit: Visit) -> Result<(), Error> {
        let folders = match topic {
            Some(topic) => vec![format!("{}/{}", kind.name(), key_of(topic))],
            None => self.list(kind.name())?,
        };
        for folder in folders {
            for path in self.files_in(&folder)? {
                let is_old = since > 0 && self.header::<Arrival>(&path)?.is_none_or(|it| it.stored_at < since);
                if !is_old && let Some(text) = self.text(&path)? {
                    let named = |error: Error| Error { message: format!("{path}: {}", error.message), ..error };
                    visit(split::<Arrival>(&path, &text)?.1.trim_end()).map_err(named)?;
                }
            }
        }
        Ok(())
    }

    fn put(&self, Snapshot { repo, files }: &Snapshot) -> Result<(), Error> {
        self.write(&self.path(&format!("{REPOS}/{}{EXTENSION}", repo_key(&repo.name)))?, repo, &to_json(files))
    }

    fn remove(&self, repo: &str) -> Result<bool, Error> {
        let Some(path) = self.repo_path(repo).filter(|path| self.host.kind(path).is_ok()) else { return Ok(false) };
        self.host.remove(&path).map(|()| true).map_err(|cause| unwritable(&path, &cause))
    }

    fn repos(&self) -> Result<Vec<IndexedRepo>, Error> {
        let headers = self.files_in(REPOS)?.into_iter().filter_map(|path| self.header(&path).transpose());
        let mut repos: Vec<IndexedRepo> = headers.collect::<Result<_, _>>()?;
        repos.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(repos)
    }

    fn repo(&self, name: &str) -> Result<Option<IndexedRepo>, Error> {
        self.repo_path(name).map_or(Ok(None), |path| self.header(&path))
    }

    fn documenting(&self, repo: &str, packages: &[String]) -> Result<Vec<IndexedRepo>, Error> {
        Ok(self.repos()?.into_iter().filter(|it| it.documents(repo, packages)).collect())
    }

    fn snapshot(&self, repo: &str) -> Result<Option<Snapshot>, Error> {
        let Some(path) = self.repo_path(repo) else { return Ok(None) };
        let Some(text) = self.text(&path)? else { return Ok(None) };
        let (repo, files) = split(&path, &text)?;
        Ok(Some(Snapshot { repo, files: parse(files, &path)? }))
    }
}

fn split<'t, T: DeserializeOwned>(path: &SlashPath, text: &'t str) -> Result<(T, &'t str), Error> {
    let (header, rest) = text.split_once('\n').unwrap_or((text, ""));
    check_version(parse::<Header<Anything>>(header, path)?.version, path)?;
    Ok((parse::<Header<T>>(header, path)?.about, rest))
}

fn present<T>(path: &SlashPath, outcome: io::Result<T>) -> Result<Option<T>, Error> {
    match outcome {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        outcome => outcome.map(Some).map_err(|cause| {
            Error::new(ErrorCode::StoreUnavailable, format!("cannot read {path}: {}", describe_io_error(&cause)))
                .with_help(CHOOSE_FOLDER)
        }),
    }
}

fn unwritable(path: &SlashPath, cause: &io::Error) -> Error {
    Error::new(ErrorCode::StoreUnavailable, format!("cannot write {path}: {}", describe_write_error(cause)))
        .with_help(CHOOSE_FOLDER)
}
