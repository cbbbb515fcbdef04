//! The `typeAware` section of the config.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::unsupported;

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, transform = unsupported(&["apiEntryPoints"]))]
pub struct TypeAwareConfig {
    /// Has the project's TypeScript judge the unused exports, types and members.
    pub enabled: bool,
    /// The tsconfig files to use, in place of those that own each file.
    pub projects: Vec<String>,
    /// `complete` fails a run in which the checker could not see everything.
    pub require: TypeAwareRequire,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Tsify, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum TypeAwareRequire {
    #[default]
    BestEffort,
    Complete,
}
