//! The `health` section of the config.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{GlobText, unsupported};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields, transform = unsupported(&[
    "maxCrap", "maxUnitSize", "maxFileLines", "crapRefactorBand", "cyclomaticPolicy", "coverage", "coverageRoot",
    "inlineThresholdOverrides", "thresholdOverrides", "ownership", "changeCoupling", "shallowDirectories",
    "tailwindIgnorePatterns",
]))]
pub struct HealthConfig {
    /// The highest cyclomatic complexity that a function may have.
    pub max_cyclomatic: u32,
    /// The highest cognitive complexity that a function may have.
    pub max_cognitive: u32,
    /// Files that are not measured.
    #[schemars(with = "Vec<GlobText>")]
    pub ignore: Vec<String>,
    /// Whether a finding offers a suppression comment among its actions.
    pub suggest_inline_suppression: bool,
}

impl Default for HealthConfig {
    fn default() -> Self {
        Self { max_cyclomatic: 20, max_cognitive: 15, ignore: Vec::new(), suggest_inline_suppression: true }
    }
}
