//! What became of a request to narrow a report.

use fallow_project::git::GitError;
use serde::Serialize;
use tsify::Tsify;

/// Whether a request was honoured. One that was not leaves the report wider than was asked for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
pub struct RequestOutcome {
    pub status: RequestStatus,
    pub affects: RequestEffect,
    /// The ref, flag or config key, as it was given.
    pub requested: String,
    /// The changed source files for a ref, or the added lines for a diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope_size: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<NotAppliedReason>,
    /// The cause, its effect on the report, and the remedy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum RequestStatus {
    Applied,
    NotApplied,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum RequestEffect {
    /// Which findings the report holds.
    Scope,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum NotAppliedReason {
    GitMissing,
    NotARepository,
    GitFailed,
    UnknownWorkspace,
    Unreadable,
    Oversize,
    NotADiff,
    /// The diff names no file of this project.
    ForeignNamespace,
}

/// Why a request cannot be applied.
#[derive(Debug)]
pub(super) struct Obstacle {
    pub reason: NotAppliedReason,
    pub cause: String,
    pub remedy: String,
}

impl Obstacle {
    pub fn new(reason: NotAppliedReason, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { reason, cause: cause.into(), remedy: remedy.into() }
    }
}

impl From<GitError> for Obstacle {
    fn from(error: GitError) -> Self {
        let reason = match error {
            GitError::Missing => NotAppliedReason::GitMissing,
            GitError::NotARepository => NotAppliedReason::NotARepository,
            _ => NotAppliedReason::GitFailed,
        };
        Self::new(reason, error.to_string(), error.remedy())
    }
}

impl RequestOutcome {
    pub(super) fn applied(requested: &str, scope_size: Option<usize>) -> Self {
        Self {
            status: RequestStatus::Applied,
            affects: RequestEffect::Scope,
            requested: requested.to_owned(),
            scope_size,
            reason: None,
            message: None,
        }
    }

    /// `label` is the request as a sentence names it.
    pub(super) fn not_applied(requested: &str, label: &str, Obstacle { reason, cause, remedy }: Obstacle) -> Self {
        let message =
            format!("{label} was not applied because {cause}, so the report is wider than requested. {remedy}");
        Self {
            status: RequestStatus::NotApplied,
            reason: Some(reason),
            message: Some(message),
            ..Self::applied(requested, None)
        }
    }
}
