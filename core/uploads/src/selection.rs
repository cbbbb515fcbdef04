//! Which uploads a reader asks for.

use fallow_host::{Error, ErrorCode};
use serde::{Deserialize, Serialize};

use crate::Upload;
use crate::labels::Labels;

/// A label that is left out accepts any. An unknown one is refused, since ignoring it would widen the selection.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Selection {
    pub repo: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub environment: Option<String>,
    /// The whole hash or its start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit_sha: Option<String>,
    /// Counted back from now, by the time at which an upload arrived.
    #[serde(default = "default_period")]
    pub period_days: u32,
}

fn default_period() -> u32 {
    Selection::DEFAULT_PERIOD_DAYS
}

impl Selection {
    pub const DEFAULT_PERIOD_DAYS: u32 = 30;
    pub const MOST_PERIOD_DAYS: u32 = 90;

    pub fn check(&self) -> Result<(), Error> {
        let invalid = |cause| Error::new(ErrorCode::InvalidParameters, cause);
        let labels = Labels {
            repo: &self.repo,
            project_id: self.project_id.as_deref(),
            environment: self.environment.as_deref(),
            commit_sha: self.commit_sha.as_deref(),
        };
        labels.check().map_err(invalid)?;
        match (self.period_days, Self::MOST_PERIOD_DAYS) {
            (days, most) if (1..=most).contains(&days) => Ok(()),
            (days, most) => Err(invalid(format!("`period_days` must be from 1 to {most}, not {days}"))),
        }
    }

    /// Goes by the labels alone. The period is for the server to apply, which knows when the upload arrived.
    pub fn accepts(&self, upload: &Upload) -> bool {
        let fits = |asked: &Option<String>, label: &Option<String>| asked.is_none() || asked == label;
        let is_commit = |asked: &String| {
            upload.commit_sha.as_ref().is_some_and(|sha| sha.starts_with(asked) || asked.starts_with(sha))
        };
        self.repo == upload.repo
            && fits(&self.project_id, &upload.project_id)
            && fits(&self.environment, &upload.environment)
            && self.commit_sha.as_ref().is_none_or(is_commit)
    }
}
