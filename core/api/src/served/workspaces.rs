//! A hosted server's way from a call to its repository, which it indexes on first use.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use fallow_host::{Error, ErrorCode, Host};
use fallow_team::{IndexedRepo, Snapshot, SnapshotView, Store};
use serde_json::Value;

use super::{Door, Log};
use crate::VERSION;
use crate::operations::docs::{index, repo_of};
use crate::params::invalid;

const FRESH_SECONDS: u64 = 7 * 24 * 60 * 60;
const INDEXING_TOOLS: &[&str] =
    &["check_pull_request", "docs_impact", "clearance", "check_changes", "docs_for_symbol", "audit_docs"];
const ID_PARAMETERS: &[&str] = &["symbol", "section_id", "section_ids", "target_id", "governs"];

/// How the one call that indexes a repository ended, for those that waited on it.
type Turn = Mutex<Option<Result<(), Error>>>;

pub(super) struct Workspaces {
    turns: Mutex<Vec<(String, Weak<Turn>)>>,
    log: Log,
}

impl Door {
    pub(super) fn route(&self, tool: &str, params: &Value) -> Result<(Arc<dyn Store>, SnapshotView), Error> {
        let name = repo_in(&*self.machine, params)?;
        let store = self.store_of(&name)?;
        if INDEXING_TOOLS.contains(&tool) {
            let fetch = || index::of_remote(&self.machine, &name, Some(&self.bounds), self.bounds.most_bytes);
            self.workspaces.keep_fresh(&*self.machine, &*store, &name, fetch)?;
        }
        let view = store.repo(&name)?.map_or(Ok(None), |repo| self.stores.view(&*store, &repo))?;
        let message = format!("{name} is not indexed yet: call check_pull_request with one of its pull requests first");
        Ok((store, view.ok_or_else(|| Error::new(ErrorCode::NotIndexed, message))?))
    }
}

fn repo_in(machine: &dyn Host, params: &Value) -> Result<String, Error> {
    let first = |name: &str| params[name].as_str().or_else(|| params[name][0].as_str()).filter(|it| !it.is_empty());
    if let Some(url) = first("pr_url") {
        return fallow_checkouts::repo_of_pull(machine, url);
    }
    let named = first("repo").or_else(|| first("repos"));
    let named = named.or_else(|| ID_PARAMETERS.iter().find_map(|name| repo_of(first(name)?)));
    named.filter(|it| fallow_checkouts::is_repo(it)).map(str::to_owned).ok_or_else(|| {
        let ways = "a pull request URL (pr_url), repo or repos (\"owner/name\"), or ids that start with owner/repo:";
        invalid(format!("name a repository: pass {ways}"))
    })
}

impl Workspaces {
    pub fn new(log: Log) -> Self {
        Self { turns: Mutex::default(), log }
    }

    /// Indexes the repository unless it has a recent index. An old one still serves while no new one can be had.
    pub fn keep_fresh(
        &self,
        machine: &dyn Host,
        store: &dyn Store,
        name: &str,
        take: impl FnOnce() -> Result<Snapshot, Error>,
    ) -> Result<(), Error> {
        let is_fresh =
            |it: &IndexedRepo| it.indexed_by == VERSION && machine.unix_time() <= it.indexed_at + FRESH_SECONDS;
        if store.repo(name)?.as_ref().is_some_and(is_fresh) {
            return Ok(());
        }
        let turn = self.turn_of(name);
        let mut outcome = turn.lock().unwrap_or_else(PoisonError::into_inner);
        let index = || {
            // Another call may have finished between the look above and this turn.
            let earlier = store.repo(name)?;
            if earlier.as_ref().is_some_and(is_fresh) {
                return Ok(());
            }
            (self.log)(&format!("indexing {name}"));
            take().and_then(|snapshot| index::put(store, snapshot, &[])).or_else(|error| {
                earlier.map(|_| (self.log)(&format!("warning: the old index stays: {error}"))).ok_or(error)
            })
        };
        outcome.get_or_insert_with(index).clone()
    }

    fn turn_of(&self, name: &str) -> Arc<Turn> {
        let mut turns = self.turns.lock().expect("nothing panics under this lock");
        turns.retain(|(_, turn)| turn.strong_count() > 0);
        let running = turns.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).and_then(|(_, it)| it.upgrade());
        running.unwrap_or_else(|| {
            let turn = Arc::default();
            turns.push((name.to_owned(), Arc::downgrade(&turn)));
            turn
        })
    }
}
