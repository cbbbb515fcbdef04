//! The saved snapshots and this run, as lines to draw.

use fallow_health::TrendSeries;
use fallow_host::words::escape;
use serde::Serialize;

use crate::Found;

const MOST_SNAPSHOTS: usize = 500;

#[derive(Serialize)]
pub(crate) struct Trend {
    /// Oldest first. A series has one more value when this run is in it.
    snapshots: Vec<Taken>,
    series: Vec<TrendSeries>,
}

#[derive(Serialize)]
struct Taken {
    time: String,
    commit: Option<String>,
}

impl Trend {
    pub fn new(found: &Found) -> Self {
        let snapshots = &found.snapshots[found.snapshots.len().saturating_sub(MOST_SNAPSHOTS)..];
        let taken =
            snapshots.iter().map(|it| Taken { time: escape(&it.timestamp), commit: it.git_sha.as_deref().map(escape) });
        // A snapshot is of the whole project, so the figures of a part do not continue it.
        let today = found.signs.filter(|_| found.scope.is_whole());
        Self { snapshots: taken.collect(), series: TrendSeries::all(snapshots, today) }
    }
}
