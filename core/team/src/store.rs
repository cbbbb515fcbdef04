//! The contract that both stores keep.

use fallow_docs::GraphStore;
use fallow_host::{Error, ErrorCode};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tsify::Tsify;
use xxhash_rust::xxh3::xxh3_128;

use crate::{IndexedRepo, Snapshot};

/// Of the layout of a store, and of all that it holds apart from uploads and batches, which carry their own.
pub(crate) const VERSION: u32 = 1;

/// A write is whole or absent, for readers and after a crash. Names of repositories are matched in any letter case.
pub trait Store: Send + Sync {
    /// Where it is, without any password.
    fn place(&self) -> String;

    /// Fails unless it can be used, and gives what its operator should know.
    fn check(&self) -> Result<Vec<String>, Error>;

    /// False when an entry of that kind, topic and id is there already. That one stays as it is.
    fn add(&self, entry: &Entry) -> Result<bool, Error>;

    /// Visits the JSON of each entry that arrived at `since` or later, in no particular order.
    fn each(&self, kind: Kind, topic: Option<&str>, since: u64, visit: Visit) -> Result<(), Error>;

    /// Takes the place of an earlier index of that repository, and leaves all entries alone.
    fn put(&self, snapshot: &Snapshot) -> Result<(), Error>;

    /// False when it was not indexed.
    fn remove(&self, repo: &str) -> Result<bool, Error>;

    /// By name, like [`Self::documenting`].
    fn repos(&self) -> Result<Vec<IndexedRepo>, Error>;

    fn repo(&self, name: &str) -> Result<Option<IndexedRepo>, Error>;

    /// The other repositories whose docs are about `repo`, which publishes `packages`.
    fn documenting(&self, repo: &str, packages: &[String]) -> Result<Vec<IndexedRepo>, Error>;

    fn snapshot(&self, repo: &str) -> Result<Option<Snapshot>, Error>;

    /// Present in a database.
    fn graphs(&self) -> Option<&dyn GraphStore> {
        None
    }

    /// Those that it has run since it was opened.
    fn queries(&self) -> Vec<RanQuery> {
        Vec::new()
    }
}

pub(crate) type Visit<'v> = &'v mut dyn FnMut(&str) -> Result<(), Error>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Decisions,
    Verdicts,
    Checks,
    Runs,
    Uploads,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Decisions => "decisions",
            Self::Verdicts => "verdicts",
            Self::Checks => "checks",
            Self::Runs => "runs",
            Self::Uploads => "uploads",
        }
    }
}

pub struct Entry<'a> {
    pub kind: Kind,
    /// What it is looked up by.
    pub topic: &'a str,
    pub id: &'a str,
    pub json: &'a str,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct RanQuery {
    pub name: String,
    /// How often it ran. The next two are sums.
    pub runs: u32,
    pub rows: usize,
    /// As FalkorDB measured it.
    pub ms: f64,
    /// An agent gets it as text, beside the JSON.
    #[serde(skip)]
    pub cypher: String,
}

impl dyn Store + '_ {
    pub fn read_all<T: DeserializeOwned>(&self, kind: Kind, topic: Option<&str>) -> Result<Vec<T>, Error> {
        let mut all = Vec::new();
        self.each(kind, topic, 0, &mut |json| {
            all.push(parse(json, &format!("one of the {} in {}", kind.name(), self.place()))?);
            Ok(())
        })?;
        Ok(all)
    }
}

/// Any text as a name that is safe in a path and in an index.
pub(crate) fn key_of(text: &str) -> String {
    format!("{:032x}", xxh3_128(text.as_bytes()))
}

pub(crate) fn repo_key(name: &str) -> String {
    key_of(&name.to_lowercase())
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data is valid JSON")
}

pub(crate) fn parse<T: DeserializeOwned>(json: &str, what: &str) -> Result<T, Error> {
    serde_json::from_str(json).map_err(|cause| {
        Error::new(ErrorCode::StoreUnavailable, format!("cannot read {what}: it is damaged ({cause})"))
            .with_help("Restore it from a backup, or delete it.")
    })
}

pub(crate) fn check_version(version: u32, what: &str) -> Result<(), Error> {
    if version <= VERSION {
        return Ok(());
    }
    let message = format!("cannot read {what}: its version is {version}, and this fallow reads up to {VERSION}");
    Err(Error::new(ErrorCode::StoreUnavailable, message).with_help("Upgrade fallow."))
}
