//! What a run could not see or had to assume.

use std::io;

use fallow_host::describe_io_error;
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
    UnsupportedLanguage,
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
    NeedsNativeEngine,
}

impl Diagnostic {
    pub fn gap(path: impl ToString, kind: DiagnosticKind, message: impl Into<String>) -> Self {
        Self { path: path.to_string(), kind, message: message.into(), degrades_analysis: true }
    }

    /// A source file that could not be read within `most_mb` megabytes.
    pub fn unread(path: impl ToString, cause: io::ErrorKind, most_mb: u32) -> Self {
        let (kind, problem) = match cause {
            io::ErrorKind::FileTooLarge => {
                (DiagnosticKind::FileTooLarge, format!("it is larger than {most_mb} MB. Raise --max-file-size"))
            }
            _ => (DiagnosticKind::UnreadableFile, format!("{}. Make it readable", describe_io_error(&cause.into()))),
        };
        Self::gap(path, kind, format!("Skipped: {problem}, or add it to ignorePatterns."))
    }

    pub fn remark(path: impl ToString, kind: DiagnosticKind, message: impl Into<String>) -> Self {
        Self { degrades_analysis: false, ..Self::gap(path, kind, message) }
    }
}
