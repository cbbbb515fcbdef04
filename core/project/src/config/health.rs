//! The `health` section of the config.

use serde::Deserialize;

pub(super) const KEYS: &[&str] = &["maxCyclomatic", "maxCognitive", "ignore", "suggestInlineSuppression"];

pub(super) const PENDING_KEYS: &[&str] = &[
    "maxCrap",
    "maxUnitSize",
    "maxFileLines",
    "crapRefactorBand",
    "cyclomaticPolicy",
    "coverage",
    "coverageRoot",
    "inlineThresholdOverrides",
    "thresholdOverrides",
    "ownership",
    "changeCoupling",
];

#[derive(Debug, Clone, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HealthConfig {
    pub max_cyclomatic: u32,
    pub max_cognitive: u32,
    pub ignore: Vec<String>,
    pub suggest_inline_suppression: bool,
}

impl Default for HealthConfig {
    fn default() -> Self {
        Self { max_cyclomatic: 20, max_cognitive: 15, ignore: Vec::new(), suggest_inline_suppression: true }
    }
}
