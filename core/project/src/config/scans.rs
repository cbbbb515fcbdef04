//! Settings of the searches that run only when asked for: flags, security and similar code.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::GlobText;

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct FlagsConfig {
    /// Further functions that read a flag.
    pub sdk_patterns: Vec<SdkPattern>,
    /// Further prefixes of the environment variables that are flags.
    pub env_prefixes: Vec<String>,
    /// Also reports properties of objects with names such as `features` and `flags`.
    pub config_object_heuristics: bool,
    /// Taken off the front of the keys in a `--flag-state` file, before they are compared with the code.
    pub vendor_key_prefix: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct SdkPattern {
    /// The name of the function or method.
    pub function: String,
    /// Which argument names the flag, counted from 0.
    #[serde(default)]
    pub name_arg: usize,
    /// What the report calls the SDK.
    #[serde(default)]
    pub provider: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct SecurityConfig {
    /// Which categories are searched for.
    #[serde(deserialize_with = "super::syntax::null_as_default")]
    #[schemars(with = "Option<SecurityCategories>")]
    pub categories: SecurityCategories,
    /// Further names of variables that hold an HTTP request.
    pub request_receivers: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct SecurityCategories {
    /// Only these. `hardcoded-secret` and `secret-to-network` run only when they are named here.
    pub include: Option<Vec<String>>,
    /// Never these.
    pub exclude: Option<Vec<String>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct SimilarCodeConfig {
    /// The least similarity of a candidate, from 0 to 1. Its meaning depends on the model.
    #[schemars(range(min = 0, max = 1))]
    pub threshold: Option<f64>,
    /// Shorter functions are not compared.
    pub min_lines: Option<u32>,
    /// Files whose functions are not compared.
    #[schemars(with = "Vec<GlobText>")]
    pub ignore: Vec<String>,
}
