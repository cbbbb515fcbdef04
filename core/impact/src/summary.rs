//! One recorded run, and what a series of them adds up to.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::attribution::{Credits, MOST_FOLLOWED};
use crate::{ImpactContainment, ImpactCounts, ImpactGateRuns, ImpactResolution};

pub(crate) const RECENT: usize = 10;
const BLOCKS_KEPT: usize = 50;
const VIEWS_KEPT: usize = 12;

#[derive(Serialize, Deserialize)]
pub(crate) struct Event {
    pub at: String,
    pub git_sha: Option<String>,
    pub counts: ImpactCounts,
    /// A run without one is on the whole project.
    pub audit: Option<Audit>,
    /// The name of the snapshot that it left.
    pub view: Option<String>,
    pub credits: Credits,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Audit {
    pub failed: bool,
    pub gate: Option<String>,
    /// The same for every try at one commit: a digest of work tree, branch and parent.
    pub commit: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Series {
    pub runs: usize,
    pub previous: Option<ImpactCounts>,
    pub latest: Option<ImpactCounts>,
}

/// Every list has its oldest entry first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub first_recorded: Option<String>,
    pub last_recorded: Option<String>,
    pub latest_git_sha: Option<String>,
    pub audits: Series,
    pub whole: Series,
    pub gate_runs: Option<ImpactGateRuns>,
    pub blocked_total: usize,
    pub cleared_total: usize,
    /// By [`Audit::commit`].
    pub blocks: Vec<(String, ImpactContainment)>,
    pub resolved_total: usize,
    pub suppressed_total: usize,
    pub recent_resolved: Vec<ImpactResolution>,
    /// The findings that are counted already, so that a second run, branch or command does not count them again.
    pub credited: Vec<String>,
    pub views: Vec<String>,
}

impl Summary {
    pub fn add(&mut self, event: &Event) {
        self.first_recorded.get_or_insert_with(|| event.at.clone());
        self.last_recorded = Some(event.at.clone());
        let series = if event.audit.is_some() { &mut self.audits } else { &mut self.whole };
        *series = Series { runs: series.runs + 1, previous: series.latest, latest: Some(event.counts) };
        if let Some(audit) = &event.audit {
            self.latest_git_sha.clone_from(&event.git_sha);
            self.add_gate_run(event, audit);
        }
        if let Some(view) = &event.view {
            self.views.retain(|known| known != view);
            self.views.push(view.clone());
            keep_last(&mut self.views, VIEWS_KEPT);
        }
        self.add_credits(&event.credits);
    }

    fn add_gate_run(&mut self, event: &Event, audit: &Audit) {
        let Some(gate) = &audit.gate else { return };
        self.gate_runs.get_or_insert_default().count(gate);
        match self.blocks.iter_mut().find(|(commit, _)| *commit == audit.commit) {
            Some((_, block)) if audit.failed => {
                self.cleared_total = self.cleared_total.saturating_sub(block.cleared_at.take().is_some().into());
            }
            Some((_, block)) if block.cleared_at.is_none() => {
                block.cleared_at = Some(event.at.clone());
                self.cleared_total += 1;
            }
            None if audit.failed => {
                let block = ImpactContainment {
                    blocked_at: event.at.clone(),
                    cleared_at: None,
                    git_sha: event.git_sha.clone(),
                    blocked_counts: event.counts,
                };
                self.blocked_total += 1;
                self.blocks.push((audit.commit.clone(), block));
                keep_last(&mut self.blocks, BLOCKS_KEPT);
            }
            _ => {}
        }
    }

    fn add_credits(&mut self, credits: &Credits) {
        if credits.resolved.is_empty() && credits.suppressed.is_empty() {
            return;
        }
        let known: BTreeSet<&String> = self.credited.iter().collect();
        let fresh = |keys: &[String]| Vec::from_iter(keys.iter().filter(|key| !known.contains(key)).cloned());
        let (resolved, suppressed) = (fresh(&credits.resolved), fresh(&credits.suppressed));
        self.resolved_total += resolved.len();
        self.suppressed_total += suppressed.len();
        let described = credits.resolved.iter().zip(&credits.examples).filter(|(key, _)| !known.contains(key));
        self.recent_resolved.extend(described.map(|(_, example)| example.clone()));
        self.credited.extend(resolved.into_iter().chain(suppressed));
        keep_last(&mut self.recent_resolved, RECENT);
        keep_last(&mut self.credited, MOST_FOLLOWED);
    }
}

pub(crate) fn keep_last<T>(list: &mut Vec<T>, count: usize) {
    list.drain(..list.len().saturating_sub(count));
}
