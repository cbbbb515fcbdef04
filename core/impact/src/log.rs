//! A project's events, kept without a lock.
//!
//! Every file in the folder is a whole log, and merging two logs is idempotent. A writer merges the files that it
//! finds, adds its event, writes the result under a new name and only then removes what it read. Runs that overlap, or
//! die halfway, leave several files, which the next one merges.

use std::sync::atomic::{AtomicU32, Ordering};

use fallow_host::{Error, Host, SlashPath};
use serde::{Deserialize, Serialize};

use crate::digest;
use crate::files::{Files, unreadable};
use crate::summary::{Event, Summary};

/// Older events are folded into the summary. A run is lost only if this many finish while it writes.
const EVENTS_KEPT: usize = 128;
const READ_ATTEMPTS: usize = 1000;

/// Orders an event after all that its run had read.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Stamp(u64, String);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Log {
    /// The last event in `folded`.
    through: Stamp,
    folded: Summary,
    events: Vec<(Stamp, Event)>,
    #[serde(skip)]
    sources: Vec<SlashPath>,
}

impl Log {
    pub fn read(files: Files, folder: &SlashPath) -> Result<Self, Error> {
        for _ in 0..READ_ATTEMPTS {
            let sources = files.documents(folder)?;
            // A file that has gone was merged into one that this listing lacks.
            let parts: Option<Vec<Self>> = sources.iter().map(|path| files.read(path)).collect::<Result<_, _>>()?;
            if let Some(parts) = parts {
                return Ok(Self { sources, ..parts.into_iter().fold(Self::default(), Self::merge) });
            }
        }
        Err(unreadable(folder, "it lists a file that cannot be opened"))
    }

    fn merge(self, other: Self) -> Self {
        let (mut ahead, behind) = if self.through >= other.through { (self, other) } else { (other, self) };
        ahead.events.extend(behind.events.into_iter().filter(|(stamp, _)| *stamp > ahead.through));
        ahead.events.sort_by(|(a, _), (b, _)| a.cmp(b));
        ahead.events.dedup_by(|(a, _), (b, _)| a == b);
        ahead
    }

    pub fn summary(&self) -> Summary {
        let mut summary = self.folded.clone();
        self.events.iter().for_each(|(_, event)| summary.add(event));
        summary
    }

    pub fn append(mut self, files: Files, folder: &SlashPath, event: Event) -> Result<(), Error> {
        let last = self.events.last().map_or(&self.through, |(stamp, _)| stamp);
        let stamp = Stamp(last.0.saturating_add(1), unique_name(files.0));
        let path = folder.join(&format!("{}-{}.json", stamp.0, stamp.1));
        self.events.push((stamp, event));
        for (stamp, event) in self.events.drain(..self.events.len().saturating_sub(EVENTS_KEPT)) {
            self.folded.add(&event);
            self.through = stamp;
        }
        files.write(&path, &self)?;
        self.sources.iter().try_for_each(|source| files.remove(source))
    }
}

/// The counter tells threads apart. The clock, which counts from each process's own start, tells processes apart.
fn unique_name(host: &dyn Host) -> String {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    digest(&format!("{} {} {} {:p}", host.unix_time(), host.clock_ms(), CALLS.fetch_add(1, Ordering::Relaxed), &CALLS))
}
