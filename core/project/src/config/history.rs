//! The settings of what is read from version history, and of its cache.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::GlobText;

const BOTS: [&str; 6] = ["*\\[bot\\]*", "dependabot*", "renovate*", "github-actions*", "svc-*", "*-service-account*"];

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct OwnershipConfig {
    /// Authors who own nothing, by their address or the part before its `@`. Replaces the built-in list.
    #[schemars(with = "Vec<GlobText>")]
    pub bot_patterns: Vec<String>,
    /// How an author is shown: the whole address, the part before `@`, or a hash.
    pub email_mode: EmailMode,
}

impl Default for OwnershipConfig {
    fn default() -> Self {
        Self { bot_patterns: BOTS.map(str::to_owned).into(), email_mode: EmailMode::default() }
    }
}

// `Hash` is another name for `Anonymized`. It is no alias, since reports repeat the name that was asked for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum EmailMode {
    Raw,
    #[default]
    Handle,
    Anonymized,
    Hash,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct ChangeCouplingConfig {
    /// A commit that changes more source files than this links none of them.
    #[schemars(range(min = 2, max = 1000))]
    pub max_files_per_commit: u32,
    /// The commits that each file of a pair needs.
    pub min_revisions: u32,
    /// The commits that must change both files.
    pub min_shared_revisions: u32,
    /// The lowest ratio of shared commits to the mean commit count of the two files.
    #[schemars(range(min = 0, max = 1))]
    pub min_degree: f64,
}

impl Default for ChangeCouplingConfig {
    fn default() -> Self {
        Self { max_files_per_commit: 30, min_revisions: 5, min_shared_revisions: 5, min_degree: 0.3 }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct CacheConfig {
    /// A folder inside the project to use in place of the git folder. `FALLOW_CACHE_DIR` beats it.
    pub dir: Option<String>,
    /// A cache above this many MB (default 256) is not written.
    pub max_size_mb: Option<u32>,
}
