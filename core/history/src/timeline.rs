//! History in the one shape that git and a churn file are both read into.

use fallow_host::SlashPath;
use rustc_hash::FxHashMap;
use serde::Serialize;
use tsify::Tsify;

pub(crate) const DAY: i64 = 24 * 60 * 60;
const HALF_LIFE: i64 = 90 * DAY;

/// The moment that ages are measured from.
#[derive(Debug, Clone, Copy, Serialize, Tsify)]
pub struct HistoryClock {
    pub source: ClockSource,
    pub epoch_secs: i64,
    /// Always true: the time of day is never used.
    pub reproducible: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum ClockSource {
    HeadCommit,
    NewestEvent,
}

impl HistoryClock {
    pub(crate) fn new(source: ClockSource, epoch_secs: i64) -> Self {
        Self { source, epoch_secs, reproducible: true }
    }
}

#[derive(Default)]
pub(crate) struct Timeline {
    pub commits: Vec<Commit>,
    /// By the file's present path.
    pub touches: FxHashMap<SlashPath, Vec<Touch>>,
    pub clock: Option<HistoryClock>,
    pub since: String,
    pub coupling_since: String,
    pub is_shallow: bool,
    pub is_partial: bool,
    pub warnings: Vec<String>,
}

pub(crate) struct Commit {
    /// When it was written, which a rebase leaves alone.
    pub time: i64,
    /// An e-mail address, or empty.
    pub author: String,
    /// Whether it is in the window of hotspots, and not only in that of coupling.
    pub is_recent: bool,
    /// False for an event of a churn file that names no commit.
    pub knows_all_files: bool,
    pub knows_lines: bool,
}

/// What one commit did to one file.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub commit: usize,
    pub added: u32,
    pub deleted: u32,
}

impl Timeline {
    pub fn recent(&self, path: &str) -> Vec<(&Commit, Touch)> {
        let touches = self.touches.get(path).into_iter().flatten();
        touches.map(|&touch| (&self.commits[touch.commit], touch)).filter(|(commit, _)| commit.is_recent).collect()
    }

    /// In seconds.
    pub fn age(&self, time: i64) -> i64 {
        self.clock.map_or(0, |clock| clock.epoch_secs.saturating_sub(time).max(0))
    }

    /// 1 for a commit as new as the clock. Never 0, so that shares of it exist.
    pub fn weight(&self, commit: &Commit) -> f64 {
        // The standard library's `exp2` is the platform's, whose last bits differ between engines.
        libm::exp2(-(self.age(commit.time) as f64) / HALF_LIFE as f64).max(f64::MIN_POSITIVE)
    }
}
