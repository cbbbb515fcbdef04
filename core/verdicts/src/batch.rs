//! The records of one write, as every store keeps them.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{DocsDecision, DocsVerdict};

pub(crate) const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Batch<T> {
    version: u32,
    /// Milliseconds since 1970, raised above that of every batch which the writer could see. A slow clock thus cannot
    /// reorder one branch, and merged branches interleave by time.
    pub order: u64,
    pub records: Vec<T>,
}

pub trait Record: Serialize + DeserializeOwned {
    const KIND: &str;

    fn id(&self) -> &str;

    fn stamp(&mut self, hash: &str, created_at: &str);
}

impl Record for DocsDecision {
    const KIND: &str = "decisions";

    fn id(&self) -> &str {
        &self.id
    }

    fn stamp(&mut self, hash: &str, created_at: &str) {
        (self.id, self.created_at) = (format!("dec-{hash}"), created_at.to_owned());
    }
}

impl Record for DocsVerdict {
    const KIND: &str = "verdicts";

    fn id(&self) -> &str {
        &self.id
    }

    fn stamp(&mut self, hash: &str, created_at: &str) {
        (self.id, self.created_at) = (format!("ver-{hash}"), created_at.to_owned());
    }
}

impl<T: Record> Batch<T> {
    /// Gives each record its id and its time. `now` is in seconds.
    pub fn after(last: Option<&Self>, now: u64, records: Vec<T>) -> Self {
        let order = last.map_or(0, |last| last.order.saturating_add(1)).max(now * 1000);
        let mut batch = Self { version: VERSION, order, records };
        let created_at = jiff::Timestamp::from_second(now.cast_signed()).unwrap_or_default().to_string();
        let content = xxh3_64_with_seed(batch.text().as_bytes(), now).to_le_bytes();
        for (index, record) in (0..).zip(&mut batch.records) {
            record.stamp(&format!("{:012x}", xxh3_64_with_seed(&content, index) >> 16), &created_at);
        }
        batch
    }

    /// No batch with other records has it.
    pub fn name(&self) -> String {
        let hash = self.records.first().and_then(|it| it.id().rsplit('-').next());
        format!("{}-{}", self.order, hash.unwrap_or_default())
    }

    pub fn text(&self) -> String {
        serde_json::to_string_pretty(self).expect("plain data is valid JSON") + "\n"
    }
}
