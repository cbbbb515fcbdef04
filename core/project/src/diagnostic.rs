//! What a run could not see or had to assume.

use serde::Serialize;
use tsify::Tsify;

/// A gap in the analysis, or a remark on the project's set-up.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
pub struct Diagnostic {
    pub path: String,
    pub kind: DiagnosticKind,
    /// The cause and the remedy.
    pub message: String,
    /// Whether findings may be missing, or less certain, because of it.
    pub degrades_analysis: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum DiagnosticKind {
    UnreadableFile,
    UnreadableFolder,
    FileTooLarge,
    NestingTooDeep,
    ParseError,
    InvalidManifest,
    InvalidToolConfig,
    UnmappedEntryPoint,
    UnsupportedConfigKey,
    UnknownRule,
    UnmatchedEntry,
    IneffectiveConfig,
    UnmatchedZone,
    UnsupportedRuleKind,
    BoundariesNotConfigured,
    RulePacksNotConfigured,
}

impl Diagnostic {
    pub fn gap(path: impl ToString, kind: DiagnosticKind, message: impl Into<String>) -> Self {
        Self { path: path.to_string(), kind, message: message.into(), degrades_analysis: true }
    }

    pub fn remark(path: impl ToString, kind: DiagnosticKind, message: impl Into<String>) -> Self {
        Self { degrades_analysis: false, ..Self::gap(path, kind, message) }
    }
}
