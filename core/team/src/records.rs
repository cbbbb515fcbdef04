//! Decisions and verdicts in a team's store.

use fallow_host::Error;
use fallow_verdicts::{Batch, DocsDecision, DocsVerdict, Record, Records};

use crate::{Entry, Kind, Store};

pub struct SharedRecords<'s> {
    pub store: &'s dyn Store,
    /// In seconds since 1970.
    pub now: u64,
}

impl SharedRecords<'_> {
    fn batches<T: Record>(&self, kind: Kind, topic: Option<&str>) -> Result<Vec<Batch<T>>, Error> {
        let mut batches: Vec<Batch<T>> = self.store.read_all(kind, topic)?;
        batches.sort_by_cached_key(|batch| (batch.order, batch.name()));
        Ok(batches)
    }

    fn all<T: Record>(&self, kind: Kind, topic: Option<&str>) -> Result<Vec<T>, Error> {
        Ok(self.batches(kind, topic)?.into_iter().flat_map(|batch| batch.records).collect())
    }

    fn add<T: Record>(&self, kind: Kind, topic: &str, records: Vec<T>) -> Result<Vec<T>, Error> {
        let batch = Batch::after(self.batches(kind, Some(topic))?.last(), self.now, records);
        self.store.add(&Entry { kind, topic, id: &batch.name(), json: &batch.text() })?;
        Ok(batch.records)
    }
}

impl Records for SharedRecords<'_> {
    fn decisions(&self) -> Result<Vec<DocsDecision>, Error> {
        self.all(Kind::Decisions, None)
    }

    fn add_decision(&self, decision: DocsDecision) -> Result<DocsDecision, Error> {
        Ok(self.add(Kind::Decisions, "", vec![decision])?.remove(0))
    }

    fn verdicts(&self) -> Result<Vec<DocsVerdict>, Error> {
        self.all(Kind::Verdicts, None)
    }

    fn verdicts_on(&self, change: &str) -> Result<Vec<DocsVerdict>, Error> {
        self.all(Kind::Verdicts, Some(change))
    }

    fn add_verdicts(&self, verdicts: Vec<DocsVerdict>) -> Result<Vec<DocsVerdict>, Error> {
        match verdicts.first().map(|it| it.change.clone()) {
            Some(change) => self.add(Kind::Verdicts, &change, verdicts),
            None => Ok(verdicts),
        }
    }
}
