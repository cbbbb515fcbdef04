//! Requests from other people: which tools they get, what those can reach, and whose store answers.
//!
//! It knows no protocol. A server holds one [`Door`], and leads each call through it.

mod admission;
mod coverage;
mod workspaces;

use std::sync::Arc;

use fallow_checkouts::Bounds;
use fallow_host::{Confined, Error, Host, SlashPath};
use fallow_project::{Config, find_repository, find_root};
use fallow_team::{Kind, Org, SnapshotView, Store, Stores};
use serde_json::Value;

use self::workspaces::Workspaces;
use crate::Context;
use crate::operations::docs::index;

/// Tells the server's operator something.
pub type Log = Arc<dyn Fn(&str) + Send + Sync>;

pub struct DoorSettings<'a> {
    /// The folder to serve. Without one, repositories are indexed as they are asked about.
    pub root: Option<&'a str>,
    pub org: Option<&'a str>,
    pub git_hosts: &'a [String],
    pub most_repo_bytes: u64,
    pub most_fetch_secs: u32,
}

pub struct Door {
    machine: Arc<dyn Host>,
    stores: Arc<Stores>,
    bounds: Arc<Bounds>,
    home: Option<Home>,
    workspaces: Workspaces,
}

/// The checkout that is served.
struct Home {
    root: SlashPath,
    repo: String,
    org: Org,
    host: Arc<dyn Host>,
}

/// What one call has beside its host.
pub struct Served {
    pub(crate) machine: Arc<dyn Host>,
    pub(crate) store: Arc<dyn Store>,
    bounds: Arc<Bounds>,
    /// The repository that stands in for a checkout.
    pub(crate) indexed: Option<SnapshotView>,
}

impl Door {
    /// Fails if the store cannot be used.
    pub fn open(machine: Arc<dyn Host>, settings: &DoorSettings, log: Log) -> Result<Self, Error> {
        let bounds = Bounds::new(&*machine, settings.git_hosts, settings.most_repo_bytes, settings.most_fetch_secs)?;
        let home = settings.root.map(|root| Home::open(&machine, root, settings.org)).transpose()?;
        let workspaces = Workspaces::new(log.clone());
        let door = Self { machine, stores: Arc::default(), bounds: Arc::new(bounds), home, workspaces };
        let store = door.store_of("OWNER")?;
        store.check()?.iter().for_each(|warning| log(&format!("warning: {warning}")));
        let Some(Home { root, repo, .. }) = &door.home else {
            log(&format!(
                "indexing repositories on first use, each into {}",
                store.place().replace("gh-owner", "gh-OWNER")
            ));
            return Ok(door);
        };
        log(&format!("serving {repo} from {root}, with {}", store.place()));
        // The other servers on a database see a checkout only through its index.
        if store.graphs().is_some() {
            let index = || index::of_checkout(&door.machine, root, repo, door.bounds.most_bytes);
            if let Err(error) = door.workspaces.keep_fresh(&*door.machine, &*store, repo, index) {
                log(&format!("warning: other servers will not see its docs: {error}"));
            }
        }
        Ok(door)
    }

    pub fn is_hosted(&self) -> bool {
        self.home.is_none()
    }

    fn store_of(&self, repo: &str) -> Result<Arc<dyn Store>, Error> {
        let of_owner = || Org::of_owner(&format!("gh-{repo}"));
        self.stores.open(&self.machine, &self.home.as_ref().map_or_else(of_owner, |home| home.org.clone()))
    }

    /// Refuses the call, or fits its context and parameters to what is served.
    pub fn enter(&self, context: &mut Context, tool: &str, params: &mut Value) -> Result<(), Error> {
        admission::admit(&*self.machine, self.home.as_ref().map(|home| &home.root), params)?;
        let (store, indexed) = match &self.home {
            Some(home) => {
                (context.host, context.root) = (home.host.clone(), Some(home.root.to_string()));
                (self.store_of(&home.repo)?, None)
            }
            None => {
                let (store, view) = self.route(tool, params)?;
                (context.host, context.root) = (view.host.clone(), Some(view.root.to_string()));
                (store, Some(view))
            }
        };
        let (machine, bounds) = (self.machine.clone(), self.bounds.clone());
        context.served = Some(Arc::new(Served { machine, store, bounds, indexed }));
        context.stores = self.stores.clone();
        Ok(())
    }

    /// Fails unless the store answers.
    pub fn check(&self) -> Result<(), Error> {
        self.store_of("")?.repo("").map(drop)
    }

    /// What `check_pull_request` stored. A hosted server needs the repository.
    pub fn stored_check(&self, repo: &str, id: &str) -> Result<Option<Value>, Error> {
        Ok(self.store_of(repo)?.read_all(Kind::Checks, Some(id))?.pop())
    }
}

impl Home {
    /// It shows the whole repository, since a package reads the settings above it, and the checkouts in `docs.with`.
    fn open(machine: &Arc<dyn Host>, written: &str, org: Option<&str>) -> Result<Self, Error> {
        let root = find_root(&**machine, written)?;
        let (config, _) = Config::load(&**machine, &root, None)?;
        let mut readable = vec![find_repository(&**machine, &root).unwrap_or_else(|| root.clone())];
        readable.extend(config.docs_checkouts(&root).iter().filter_map(|it| machine.real_path(it).ok()));
        let host = Arc::new(Confined::new(machine.clone(), readable, Some(root.join(fallow_verdicts::FOLDER))));
        let repo = fallow_checkouts::name_of(&**machine, &root);
        Ok(Self { org: index::org_of(&**machine, org, &repo)?, root, repo, host })
    }
}

impl Context {
    pub(crate) fn fetch_bounds(&self) -> Option<&Bounds> {
        self.served.as_ref().map(|served| &*served.bounds)
    }

    /// The host on which to read a repository that was fetched to `root`.
    pub(crate) fn host_of_fetched(&self, root: &SlashPath) -> Arc<dyn Host> {
        match &self.served {
            Some(served) => Arc::new(Confined::new(served.machine.clone(), vec![root.clone()], None)),
            None => self.host.clone(),
        }
    }
}
