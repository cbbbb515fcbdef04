//! The `duplicates` section of the config.

use serde::Deserialize;

pub(super) const KEYS: &[&str] = &[
    "enabled",
    "mode",
    "minTokens",
    "minLines",
    "minOccurrences",
    "threshold",
    "ignore",
    "ignoreDefaults",
    "skipLocal",
    "ignoreImports",
];

pub(super) const PENDING_KEYS: &[&str] =
    &["near", "ignoredClones", "crossLanguage", "ignoreSymlinks", "normalization", "tests"];

#[derive(Debug, Clone, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DuplicatesConfig {
    pub enabled: bool,
    pub mode: DuplicatesMode,
    pub min_tokens: usize,
    pub min_lines: usize,
    pub min_occurrences: usize,
    /// The percentage of duplicated lines above which a run fails; 0 sets no limit.
    pub threshold: f64,
    pub ignore: Vec<String>,
    /// Whether tests and the output folders of frameworks are left out as well.
    pub ignore_defaults: bool,
    pub skip_local: bool,
    pub ignore_imports: bool,
}

impl Default for DuplicatesConfig {
    fn default() -> Self {
        Self {
            enabled: true,
            mode: DuplicatesMode::Mild,
            min_tokens: 50,
            min_lines: 5,
            min_occurrences: 2,
            threshold: 0.0,
            ignore: Vec::new(),
            ignore_defaults: true,
            skip_local: false,
            ignore_imports: true,
        }
    }
}

/// How alike two pieces of code must be to count as copies.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Deserialize,
    serde::Serialize,
    tsify::Tsify,
    schemars::JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum DuplicatesMode {
    /// The same as mild.
    Strict,
    /// The same tokens; comments, layout and quotes may differ.
    Mild,
    /// Strings may differ too.
    Weak,
    /// Strings, numbers and names may differ too.
    Semantic,
}
