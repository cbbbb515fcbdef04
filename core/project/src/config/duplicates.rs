//! The `duplicates` section of the config.

use fallow_syntax::TokenClass;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{GlobText, unsupported};
use crate::Globs;

/// Tests repeat themselves on purpose, and the rest is generated.
const DEFAULT_IGNORES: &[&str] = &[
    "**/*.{test,spec}.*",
    "**/{__tests__,__mocks__}/**",
    "**/{.next,.nuxt,.svelte-kit,.turbo,.parcel-cache,.vite,.cache,out,storybook-static}/**",
];

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields, transform = unsupported(&[
    "minCorpusSizeForShingleFilter", "minCorpusSizeForTokenCache",
]))]
pub struct DuplicatesConfig {
    /// Whether the bare `fallow` looks for duplicates.
    pub enabled: bool,
    /// How alike two pieces of code must be.
    pub mode: DuplicatesMode,
    /// Also looks for functions that were copied and then edited.
    pub near: bool,
    /// Replaces single choices of the mode.
    pub normalization: Normalization,
    /// The shortest clone, in tokens.
    pub min_tokens: usize,
    /// The shortest clone, in lines.
    pub min_lines: usize,
    /// How many copies make a finding.
    pub min_occurrences: usize,
    /// The percentage of duplicated lines above which a run fails; 0 sets no limit.
    pub threshold: f64,
    /// Files that are not compared.
    #[schemars(with = "Vec<GlobText>")]
    pub ignore: Vec<String>,
    /// Whether tests and the output folders of frameworks are left out as well.
    pub ignore_defaults: bool,
    /// Leaves out clones whose copies are all in one folder.
    pub skip_local: bool,
    /// Leaves import statements out of the comparison.
    pub ignore_imports: bool,
    /// Leaves out files that are symbolic links.
    pub ignore_symlinks: bool,
    /// Leaves types out of the comparison, so that TypeScript can match JavaScript.
    pub cross_language: bool,
    /// Accepted groups, each as `dup:ID:COPIES`. One comes back when its code or its number of copies changes.
    #[schemars(with = "Vec<String>")]
    pub ignored_clones: Vec<CloneKey>,
    /// Settings for groups whose copies are all in tests.
    pub tests: DuplicatesTests,
}

impl Default for DuplicatesConfig {
    fn default() -> Self {
        Self {
            enabled: true,
            mode: DuplicatesMode::Mild,
            near: false,
            normalization: Normalization::default(),
            min_tokens: 50,
            min_lines: 5,
            min_occurrences: 2,
            threshold: 0.0,
            ignore: Vec::new(),
            ignore_defaults: true,
            skip_local: false,
            ignore_imports: true,
            ignore_symlinks: false,
            cross_language: false,
            ignored_clones: Vec::new(),
            tests: DuplicatesTests::default(),
        }
    }
}

impl DuplicatesConfig {
    pub fn ignored_files(&self) -> Globs {
        let defaults = if self.ignore_defaults { DEFAULT_IGNORES } else { &[] };
        Globs::new(defaults.iter().copied().chain(self.ignore.iter().map(String::as_str)))
    }

    /// Whether tokens of this class may differ between copies.
    pub fn lets_differ(&self, class: TokenClass) -> bool {
        let (written, is_semantic) = (&self.normalization, self.mode == DuplicatesMode::Semantic);
        match class {
            TokenClass::Name => written.ignore_identifiers.unwrap_or(is_semantic),
            TokenClass::Number => written.ignore_numeric_values.unwrap_or(is_semantic),
            TokenClass::Text => {
                written.ignore_string_values.unwrap_or(is_semantic || self.mode == DuplicatesMode::Weak)
            }
            _ => false,
        }
    }
}

/// A clone group's fingerprint, a colon and its number of copies.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct CloneKey(pub String);

impl TryFrom<String> for CloneKey {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        let parts = key.strip_prefix("dup:").and_then(|rest| rest.split_once(':'));
        match parts.is_some_and(|(id, copies)| id.len() >= 8 && copies.parse().is_ok_and(|copies: u32| copies > 1)) {
            true => Ok(Self(key)),
            false => Err(format!(
                "`{key}` in `duplicates.ignoredClones` must be a fingerprint and a number of copies, as in dup:6f12ab34:2"
            )),
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct DuplicatesTests {
    /// Files that are tests, besides those with the usual names.
    #[schemars(with = "Vec<GlobText>")]
    pub patterns: Vec<String>,
    /// A higher `minTokens` for clones among tests.
    pub min_tokens: Option<usize>,
    /// A higher `minLines` for clones among tests.
    pub min_lines: Option<usize>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct Normalization {
    /// Whether names may differ between copies.
    pub ignore_identifiers: Option<bool>,
    /// Whether strings may differ between copies.
    pub ignore_string_values: Option<bool>,
    /// Whether numbers may differ between copies.
    pub ignore_numeric_values: Option<bool>,
    /// Whether each name must stand for one name in every other copy, where names may differ.
    pub consistent_identifiers: Option<bool>,
}

/// How alike two pieces of code must be to count as copies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize, tsify::Tsify, JsonSchema, clap::ValueEnum)]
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
