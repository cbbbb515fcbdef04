//! The sum of uploads. It grows with the distinct texts of functions and files, and its order makes no difference.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Counts, Format, Upload};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub version: u32,
    pub capabilities: Vec<String>,
    pub uploads: u32,
    pub formats: BTreeSet<Format>,
    pub captures: u32,
    /// Of the uploads that tell.
    pub observed_seconds: Option<f64>,
    pub has_blocks: bool,
    pub unmatched_scripts: u32,
    pub unreadable_inputs: u32,
    /// By path.
    pub files: BTreeMap<String, FileTotals>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileTotals {
    /// Of each text that it was uploaded with.
    pub hashes: BTreeSet<String>,
    pub is_stale: bool,
    /// By hash, so each text of a function has its own.
    pub functions: BTreeMap<String, FunctionTotals>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FunctionTotals {
    pub name: String,
    #[serde(flatten)]
    pub counts: Counts,
    /// That of the uploads that hold it. Calls from before it was written do not show that it is cold.
    pub volume: u64,
}

impl Default for Totals {
    fn default() -> Self {
        Self {
            version: Upload::VERSION,
            capabilities: vec![Self::FUNCTION_IDENTITY.to_owned()],
            uploads: 0,
            formats: BTreeSet::new(),
            captures: 0,
            observed_seconds: None,
            has_blocks: false,
            unmatched_scripts: 0,
            unreadable_inputs: 0,
            files: BTreeMap::new(),
        }
    }
}

impl Totals {
    pub const FUNCTION_IDENTITY: &str = "function_identity_v2";

    pub fn add(&mut self, upload: &Upload) {
        self.uploads = self.uploads.saturating_add(1);
        self.formats.insert(upload.format);
        self.captures = self.captures.saturating_add(upload.captures);
        self.observed_seconds = self.observed_seconds.into_iter().chain(upload.observed_seconds).reduce(|a, b| a + b);
        self.has_blocks |= upload.has_blocks;
        self.unmatched_scripts = self.unmatched_scripts.saturating_add(upload.unmatched_scripts);
        self.unreadable_inputs = self.unreadable_inputs.saturating_add(upload.unreadable_inputs);
        for file in &upload.files {
            let totals = self.files.entry(file.path.clone()).or_default();
            totals.hashes.insert(file.hash.clone());
            totals.is_stale |= file.is_stale;
            for function in &file.functions {
                let (counts, volume) = (function.counts, upload.volume);
                match totals.functions.entry(function.hash.clone()) {
                    Entry::Vacant(place) => {
                        place.insert(FunctionTotals { name: function.name.clone(), counts, volume });
                    }
                    Entry::Occupied(place) => {
                        let sum = place.into_mut();
                        (sum.counts, sum.volume) = (sum.counts.plus(counts), sum.volume.saturating_add(volume));
                    }
                }
            }
        }
    }
}

impl Counts {
    /// Unknown and 0 make unknown, since it may have run uncounted. Unknown and more make a lower bound.
    fn plus(self, other: Self) -> Self {
        let blocks = self.busiest_block.zip(other.busiest_block).map(|(a, b)| a.saturating_add(b));
        let (calls, busiest_block) = match (self.calls, other.calls) {
            (Some(0), Some(0)) => (Some(0), blocks),
            (None | Some(0), None | Some(0)) => (None, None),
            (_, None | Some(0)) => (self.calls, self.busiest_block),
            (None | Some(0), _) => (other.calls, other.busiest_block),
            (Some(a), Some(b)) => (Some(a.saturating_add(b)), blocks),
        };
        Self { calls, busiest_block, resolution_status: self.resolution_status.max(other.resolution_status) }
    }
}
