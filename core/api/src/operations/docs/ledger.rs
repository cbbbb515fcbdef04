//! The records of a site: those committed with its checkout, and those in the team's store.

use fallow_examples::ExampleStatus;
use fallow_host::Error;
use fallow_team::{Entry, Kind, SharedRecords};
use fallow_verdicts::{DocsDecision, DocsVerdict, Folder, Records};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::DocsChange;
use super::run::ExampleRuns;
use super::site::{Site, repo_of};
use crate::to_json;

pub(super) struct Ledger<'s> {
    site: &'s Site,
    committed: Committed<'s>,
    /// Where there is one, it takes all that is new.
    shared: Option<SharedRecords<'s>>,
}

/// Records leave out the name of their own repository, which differs from one fork or clone to the next.
struct Committed<'s> {
    folder: Folder<'s>,
    prefix: String,
}

impl<'s> Ledger<'s> {
    pub fn new(site: &'s Site) -> Self {
        let Site { home, store, caller, .. } = site;
        let committed = Committed { folder: Folder::new(&*home.host, &home.root), prefix: format!("{}:", home.repo) };
        let is_shared = store.graphs().is_some() || home.indexed.is_some();
        let shared = is_shared.then(|| SharedRecords { store: &**store, now: caller.machine().unix_time() });
        Self { site, committed, shared }
    }

    pub fn is_shared(&self) -> bool {
        self.shared.is_some()
    }

    fn writer(&self) -> &dyn Records {
        self.shared.as_ref().map_or(&self.committed, |shared| shared)
    }

    fn merged<T>(
        &self,
        read: impl Fn(&dyn Records) -> Result<Vec<T>, Error>,
        time: fn(&T) -> &str,
    ) -> Result<Vec<T>, Error> {
        let committed = read(&self.committed)?;
        let mut shared = self.shared.as_ref().map_or(Ok(Vec::new()), |it| read(it))?.into_iter().peekable();
        // Each list keeps its own order, which does not rest on the clocks.
        let mut all = Vec::new();
        for record in committed {
            all.extend(std::iter::from_fn(|| shared.next_if(|it| time(it) < time(&record))));
            all.push(record);
        }
        all.extend(shared);
        Ok(all)
    }

    /// Stores it under its own id, unless the caller is alone or may not write.
    fn share(&self, kind: Kind, id: &str, json: &str) -> Result<bool, Error> {
        let Site { caller, store, .. } = self.site;
        let shares = caller.may_record && (self.is_shared() || caller.served.is_some());
        shares.then(|| store.add(&Entry { kind, topic: id, id, json })).transpose().map(|added| added.is_some())
    }

    /// The same report on the same change is the same check.
    pub fn add_check(&self, change: &DocsChange, report: &str, summary: &str) -> Result<Option<String>, Error> {
        let mut check = json!({ "version": 1, "change": change, "summary": summary, "report": report });
        let id = format!("chk-{:012x}", xxh3_64(check.to_string().as_bytes()) >> 16);
        check["id"] = id.as_str().into();
        Ok(self.share(Kind::Checks, &id, &check.to_string())?.then_some(id))
    }

    /// Only a run that passed or failed says something about its example.
    pub fn add_runs(&self, ExampleRuns { example_id, runs }: &ExampleRuns) -> Result<(), Error> {
        for run in runs.iter().map(|it| &it.run) {
            if matches!(run.status, ExampleStatus::Passed | ExampleStatus::Failed) {
                let json = to_json(&json!({ "version": 1, "example_id": example_id, "run": run }), false)?;
                self.share(Kind::Runs, &run.id, &json)?;
            }
        }
        Ok(())
    }

    pub fn has_run(&self, id: &str) -> Result<bool, Error> {
        Ok(fallow_examples::is_recorded(&*self.site.caller.host, id)
            || !self.site.store.read_all::<Value>(Kind::Runs, Some(id))?.is_empty())
    }
}

impl Records for Ledger<'_> {
    fn decisions(&self) -> Result<Vec<DocsDecision>, Error> {
        self.merged(|records| records.decisions(), |it| &it.created_at)
    }

    fn add_decision(&self, decision: DocsDecision) -> Result<DocsDecision, Error> {
        self.writer().add_decision(decision)
    }

    fn verdicts(&self) -> Result<Vec<DocsVerdict>, Error> {
        self.merged(|records| records.verdicts(), |it| &it.created_at)
    }

    fn verdicts_on(&self, change: &str) -> Result<Vec<DocsVerdict>, Error> {
        self.merged(|records| records.verdicts_on(change), |it| &it.created_at)
    }

    fn add_verdicts(&self, verdicts: Vec<DocsVerdict>) -> Result<Vec<DocsVerdict>, Error> {
        self.writer().add_verdicts(verdicts)
    }
}

impl Committed<'_> {
    fn shorten(&self, id: &mut String) {
        if id.get(..self.prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(&self.prefix)) {
            id.drain(..self.prefix.len());
        }
    }

    fn complete(&self, id: &mut String) {
        if repo_of(id.split('#').next().unwrap_or_default()).is_none() {
            id.insert_str(0, &self.prefix);
        }
    }

    fn whole_decision(&self, mut decision: DocsDecision) -> DocsDecision {
        decision.governs.iter_mut().for_each(|id| self.complete(id));
        decision
    }

    fn whole_verdicts(&self, mut verdicts: Vec<DocsVerdict>) -> Vec<DocsVerdict> {
        verdicts.iter_mut().for_each(|it| self.complete(&mut it.section_id));
        verdicts
    }
}

impl Records for Committed<'_> {
    fn decisions(&self) -> Result<Vec<DocsDecision>, Error> {
        Ok(self.folder.decisions()?.into_iter().map(|it| self.whole_decision(it)).collect())
    }

    fn add_decision(&self, mut decision: DocsDecision) -> Result<DocsDecision, Error> {
        decision.governs.iter_mut().for_each(|id| self.shorten(id));
        Ok(self.whole_decision(self.folder.add_decision(decision)?))
    }

    fn verdicts(&self) -> Result<Vec<DocsVerdict>, Error> {
        Ok(self.whole_verdicts(self.folder.verdicts()?))
    }

    fn add_verdicts(&self, mut verdicts: Vec<DocsVerdict>) -> Result<Vec<DocsVerdict>, Error> {
        verdicts.iter_mut().for_each(|it| self.shorten(&mut it.section_id));
        Ok(self.whole_verdicts(self.folder.add_verdicts(verdicts)?))
    }
}
