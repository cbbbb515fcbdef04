//! Writes one run into a project's store.

use std::collections::BTreeSet;

use fallow_host::{Error, SlashPath};

use crate::attribution::{Credits, Outcome, Snapshot};
use crate::log::Log;
use crate::summary::{Audit, Event, RECENT, Summary};
use crate::{ImpactCounts, ImpactResolution, Sight, Sighting, Store, digest};

const SHORT_SHA: usize = 7;

#[derive(Clone, Copy)]
pub enum RunKind<'a> {
    WholeProject,
    Audit { failed: bool, gate_marker: Option<&'a str> },
}

pub struct Observation<'a> {
    pub kind: RunKind<'a>,
    pub counts: ImpactCounts,
    pub head_sha: Option<&'a str>,
    /// Nothing while HEAD is detached.
    pub branch: Option<&'a str>,
    /// A run that saw too little to judge other runs' findings has none.
    pub sight: Option<Sight<'a>>,
}

impl Store<'_> {
    /// The caller has asked [`Self::is_tracking`], before it went to the cost of an observation.
    pub fn record(&self, run: &Observation) -> Result<(), Error> {
        // Listed first: each of these is then in the log, since a run writes its event before its snapshot.
        let snapshots = self.files.documents(&self.snapshots())?;
        let log = Log::read(self.files, &self.history())?;
        let summary = log.summary();

        let checkout = format!("{}\0{}", self.root, run.branch.or(run.head_sha).unwrap_or(""));
        let view = run.sight.as_ref().map(|sight| digest(&format!("{checkout}\0{}", sight.settings)));
        let path = view.as_ref().map(|view| self.snapshots().join(&format!("{view}.json")));
        let before: Option<Snapshot> = path.as_ref().map_or(Ok(None), |path| self.files.read(path))?;
        let outcome = run.sight.as_ref().map(|sight| before.unwrap_or_default().compare(sight));

        let mut event = Event {
            at: timestamp(self.files.0.unix_time()),
            git_sha: run.head_sha.map(|sha| sha.chars().take(SHORT_SHA).collect()),
            counts: run.counts,
            audit: run.audit(&checkout),
            view,
            credits: Credits::default(),
        };
        event.credits = outcome.as_ref().map(|outcome| credits(outcome, &summary, &event)).unwrap_or_default();
        self.note_label()?;
        log.append(self.files, &self.history(), event)?;

        let is_stale = |path: &&SlashPath| !summary.views.iter().any(|view| path.file_name().starts_with(view));
        snapshots.iter().filter(is_stale).try_for_each(|stale| self.files.remove(stale))?;
        path.zip(outcome).map_or(Ok(()), |(path, outcome)| self.files.write(&path, &outcome.open))
    }
}

impl Observation<'_> {
    fn audit(&self, checkout: &str) -> Option<Audit> {
        let RunKind::Audit { failed, gate_marker } = self.kind else { return None };
        let commit = digest(&format!("{checkout}\0{}", self.head_sha.unwrap_or("")));
        Some(Audit { failed, gate: gate_marker.map(str::to_owned), commit })
    }
}

fn credits(outcome: &Outcome, summary: &Summary, event: &Event) -> Credits {
    let known: BTreeSet<&String> = summary.credited.iter().collect();
    let key = |finding: &Sighting| digest(&finding.id);
    let is_fresh = |finding: &&Sighting| !known.contains(&key(finding));
    let example = |finding: &Sighting| ImpactResolution {
        kind: finding.rule.clone(),
        path: finding.paths.first().cloned().unwrap_or_default(),
        symbol: Some(finding.symbol.clone()).filter(|symbol| !symbol.is_empty()),
        git_sha: event.git_sha.clone(),
        timestamp: event.at.clone(),
    };
    Credits {
        resolved: outcome.resolved.iter().filter(is_fresh).map(key).collect(),
        suppressed: outcome.suppressed.iter().filter(is_fresh).map(key).collect(),
        examples: outcome.resolved.iter().filter(is_fresh).take(RECENT).map(example).collect(),
    }
}

fn timestamp(unix_seconds: u64) -> String {
    jiff::Timestamp::from_second(unix_seconds.cast_signed()).unwrap_or_default().to_string()
}
