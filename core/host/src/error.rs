//! The error that ends a request, as a person or an agent reads it.

use std::fmt;

/// Why a request cannot be answered. The message names the file and the cause; `help` gives the remedy.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    pub help: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorCode {
    InvalidCliArguments,
    InvalidParameters,
    InvalidRoot,
    InvalidConfig,
    InvalidBaseline,
    InvalidChurnFile,
    InvalidFlagState,
    ChangedFilesFailed,
    PullRequestFailed,
    CloudApiKeyMissing,
    CloudApiUrlMissing,
    CloudRequestFailed,
    TraceTargetNotFound,
    AmbiguousTarget,
    TypeScriptUnavailable,
    ModelUnavailable,
    CandidateNotFound,
    UnknownIssueType,
    WriteFailed,
    FixConfirmationRequired,
    NoLauncher,
    AlreadyExists,
    InvalidImpactStore,
    InvalidDocsRecord,
    StoreUnavailable,
    NotIndexed,
    IndexingFailed,
    ServeFailed,
    RequestRefused,
    Internal,
}

impl ErrorCode {
    /// The stable spelling that programs match on.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::InvalidCliArguments => "FALLOW_INVALID_CLI_ARGUMENTS",
            Self::InvalidParameters => "FALLOW_INVALID_PARAMETERS",
            Self::InvalidRoot => "FALLOW_INVALID_ROOT",
            Self::InvalidConfig => "FALLOW_INVALID_CONFIG",
            Self::InvalidBaseline => "FALLOW_INVALID_BASELINE",
            Self::InvalidChurnFile => "FALLOW_INVALID_CHURN_FILE",
            Self::InvalidFlagState => "FALLOW_FLAG_STATE_INVALID",
            Self::ChangedFilesFailed => "FALLOW_CHANGED_FILES_FAILED",
            Self::PullRequestFailed => "FALLOW_PULL_REQUEST_FAILED",
            Self::CloudApiKeyMissing => "cloud_api_key_missing",
            Self::CloudApiUrlMissing => "cloud_api_url_missing",
            Self::CloudRequestFailed => "FALLOW_CLOUD_REQUEST_FAILED",
            Self::TraceTargetNotFound => "FALLOW_TRACE_TARGET_NOT_FOUND",
            Self::AmbiguousTarget => "FALLOW_AMBIGUOUS_TARGET",
            Self::TypeScriptUnavailable => "FALLOW_TYPESCRIPT_UNAVAILABLE",
            Self::ModelUnavailable => "FALLOW_MODEL_UNAVAILABLE",
            Self::CandidateNotFound => "FALLOW_CANDIDATE_NOT_FOUND",
            Self::UnknownIssueType => "unknown_issue_type",
            Self::FixConfirmationRequired => "FALLOW_FIX_CONFIRMATION_REQUIRED",
            Self::WriteFailed => "FALLOW_WRITE_FAILED",
            Self::NoLauncher => "FALLOW_NO_LAUNCHER",
            Self::AlreadyExists => "FALLOW_ALREADY_EXISTS",
            Self::InvalidImpactStore => "FALLOW_INVALID_IMPACT_STORE",
            Self::InvalidDocsRecord => "FALLOW_INVALID_DOCS_RECORD",
            Self::StoreUnavailable => "FALLOW_STORE_UNAVAILABLE",
            Self::NotIndexed => "FALLOW_NOT_INDEXED",
            Self::IndexingFailed => "FALLOW_INDEXING_FAILED",
            Self::ServeFailed => "FALLOW_SERVE_FAILED",
            Self::RequestRefused => "FALLOW_REQUEST_REFUSED",
            Self::Internal => "FALLOW_INTERNAL_ERROR",
        }
    }
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), help: None }
    }

    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
