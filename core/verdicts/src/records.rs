//! Decisions and verdicts, and the seam behind which they are stored.

use std::collections::BTreeMap;

use fallow_host::Error;
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use xxhash_rust::xxh3::xxh3_64;

/// A maintainer's ruling on how some docs are to read.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct DocsDecision {
    pub id: String,
    pub title: String,
    pub text: String,
    /// The ids of the sections and symbols that it applies to.
    pub governs: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// The id of the decision that it replaces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supersedes: Option<String>,
    pub created_at: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum DocsVerdictKind {
    /// The section is still true.
    #[default]
    Ok,
    /// A decision says that it stays as it is.
    Governed,
    Skipped,
    /// It is false, and `replacement` is its new text.
    Stale,
}

impl DocsVerdictKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Governed => "governed",
            Self::Skipped => "skipped",
            Self::Stale => "stale",
        }
    }
}

/// What one change means for one section.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct DocsVerdict {
    pub id: String,
    /// A pull request's URL or a commit's hash.
    pub change: String,
    pub section_id: String,
    pub verdict: DocsVerdictKind,
    pub reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision_id: Option<String>,
    /// The ids of the example runs that back it.
    pub runs: Vec<String>,
    /// Of the text that was judged.
    pub section_hash: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replacement: Option<String>,
    pub created_at: String,
}

/// Storage that only grows. Lists come oldest first, and adding a record fills in its `id` and `created_at`.
pub trait Records: Sync {
    fn decisions(&self) -> Result<Vec<DocsDecision>, Error>;

    fn add_decision(&self, decision: DocsDecision) -> Result<DocsDecision, Error>;

    fn verdicts(&self) -> Result<Vec<DocsVerdict>, Error>;

    /// Those on one change.
    fn verdicts_on(&self, change: &str) -> Result<Vec<DocsVerdict>, Error> {
        Ok(self.verdicts()?.into_iter().filter(|it| it.change == change).collect())
    }

    /// Adds all of them or none. They are on one change.
    fn add_verdicts(&self, verdicts: Vec<DocsVerdict>) -> Result<Vec<DocsVerdict>, Error>;
}

/// Tells whether a section changed. It is stored, so it must stay the same from one release to the next.
pub fn section_hash(text: &str) -> String {
    let mut lines: Vec<&str> = text.trim_start_matches('\u{feff}').lines().collect();
    while lines.pop_if(|line| line.trim().is_empty()).is_some() {}
    format!("{:016x}", xxh3_64(lines.join("\n").trim_end_matches('\r').as_bytes()))
}

/// The last verdict that each section got for a change, by section id.
pub fn latest<'v>(verdicts: &'v [DocsVerdict], change: &str) -> BTreeMap<&'v str, &'v DocsVerdict> {
    let mut latest = BTreeMap::new();
    latest.extend(verdicts.iter().filter(|it| it.change == change).map(|it| (it.section_id.as_str(), it)));
    latest
}

/// The newest decision that names `id` as the one that it replaces.
pub fn superseded_by<'d>(decisions: &'d [DocsDecision], id: &str) -> Option<&'d DocsDecision> {
    decisions.iter().rfind(|decision| decision.supersedes.as_deref() == Some(id))
}
