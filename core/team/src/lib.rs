//! What a team shares: indexed repositories, decisions, verdicts, checks, example runs and coverage.
//!
//! A [`Store`] keeps them, in files or in FalkorDB. It knows nothing of who asks, and analyzes nothing.

#[cfg(not(target_family = "wasm"))]
mod falkor;
mod files;
mod packages;
mod records;
mod snapshot;
mod store;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use fallow_host::{Error, ErrorCode, Host, user_folders};

pub use self::packages::published_by;
pub use self::records::SharedRecords;
pub use self::snapshot::{IndexedRepo, Snapshot, SnapshotView};
pub use self::store::{Entry, Kind, RanQuery, Store};

const DATABASE_VARIABLE: &str = "FALKORDB_URL";
const MOST_ORG_BYTES: usize = 100;
const MOST_VIEWED_BYTES: u64 = 512 << 20;

/// The name of one team's store.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Org(String);

impl Org {
    /// One that somebody typed.
    pub fn named(name: &str) -> Result<Self, Error> {
        let org = Self::of_owner(name);
        if org.0.eq_ignore_ascii_case(name) {
            return Ok(org);
        }
        Err(Error::new(ErrorCode::InvalidParameters, format!("'{}' cannot name an org", name.escape_debug()))
            .with_help(format!("Use up to {MOST_ORG_BYTES} letters, digits, `-` and `_`.")))
    }

    /// The default for a repository, given as `owner/name`.
    pub fn of_owner(repo: &str) -> Self {
        let owner = repo.split('/').next().filter(|it| !it.is_empty()).unwrap_or("local");
        let plain = |it: char| if it.is_ascii_alphanumeric() || it == '_' { it.to_ascii_lowercase() } else { '-' };
        Self(owner.chars().take(MOST_ORG_BYTES).map(plain).collect())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// What a process keeps from one request to the next: its connections, and the repositories that it has unpacked.
#[derive(Default)]
pub struct Stores {
    #[cfg(not(target_family = "wasm"))]
    database: Arc<falkor::Connections>,
    /// The one used last comes first.
    views: Mutex<VecDeque<SnapshotView>>,
}

impl Stores {
    /// FalkorDB where the environment names one, and else the user's data folder. Nothing is read or connected yet.
    pub fn open(&self, host: &Arc<dyn Host>, org: &Org) -> Result<Arc<dyn Store>, Error> {
        match host.env(DATABASE_VARIABLE).filter(|url| !url.trim().is_empty()) {
            Some(url) => self.open_database(host, url.trim(), org),
            None => {
                let folder = user_folders::data(&**host).map(|data| data.join("teams").join(org.as_str()));
                Ok(Arc::new(files::Files::new(host.clone(), folder)))
            }
        }
    }

    #[cfg(not(target_family = "wasm"))]
    fn open_database(&self, host: &Arc<dyn Host>, url: &str, org: &Org) -> Result<Arc<dyn Store>, Error> {
        Ok(Arc::new(falkor::Falkor::new(self.database.clone(), host.clone(), url, org)?))
    }

    #[cfg(target_family = "wasm")]
    fn open_database(&self, _host: &Arc<dyn Host>, _url: &str, _org: &Org) -> Result<Arc<dyn Store>, Error> {
        Err(Error::new(ErrorCode::StoreUnavailable, "FalkorDB needs the native engine, and this is the wasm one")
            .with_help(format!("Use a package with an addon for this platform, or unset {DATABASE_VARIABLE}.")))
    }

    /// The files of an indexed repository, or those of a later index if it has just been replaced.
    pub fn view(&self, store: &dyn Store, repo: &IndexedRepo) -> Result<Option<SnapshotView>, Error> {
        let views = || self.views.lock().expect("nothing panics under this lock");
        let kept = views().iter().find(|it| it.repo.digest == repo.digest).map(|it| it.host.clone());
        let view = match kept {
            Some(host) => Some(SnapshotView::new(repo.clone(), host)),
            None => store.snapshot(&repo.name)?.map(Snapshot::into_view),
        };
        if let Some(view) = &view {
            let (mut views, mut bytes) = (views(), 0);
            views.retain(|it| it.repo.digest != view.repo.digest);
            views.push_front(view.clone());
            views.retain(|it| {
                bytes += it.repo.bytes;
                bytes <= MOST_VIEWED_BYTES
            });
        }
        Ok(view)
    }
}
