//! Runtime counts on their way into the store and back.

use fallow_host::Error;
use fallow_team::{Entry, Kind};
use fallow_uploads::{Selection, Totals, Upload};
use serde_json::{Value, json};

use super::Door;
use crate::to_json;

const DAY_SECONDS: u64 = 24 * 60 * 60;

impl Door {
    /// One that is there already counts once.
    pub fn add_upload(&self, body: &[u8]) -> Result<Value, Error> {
        let upload = Upload::parse(body)?;
        let (topic, json) = (upload.repo.to_lowercase(), to_json(&upload, false)?);
        let entry = Entry { kind: Kind::Uploads, topic: &topic, id: &upload.id, json: &json };
        Ok(json!({ "id": upload.id, "is_new": self.store_of(&upload.repo)?.add(&entry)? }))
    }

    pub fn totals(&self, selection: &Selection) -> Result<Totals, Error> {
        selection.check()?;
        let since = self.machine.unix_time().saturating_sub(u64::from(selection.period_days) * DAY_SECONDS);
        let mut totals = Totals::default();
        self.store_of(&selection.repo)?.each(
            Kind::Uploads,
            Some(&selection.repo.to_lowercase()),
            since,
            &mut |json| {
                let upload = Upload::parse(json.as_bytes())?;
                if selection.accepts(&upload) {
                    totals.add(&upload);
                }
                Ok(())
            },
        )?;
        Ok(totals)
    }
}
