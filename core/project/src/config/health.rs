//! The `health` section of the config.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{GlobText, unsupported};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields, transform = unsupported(&[ "shallowDirectories",
    "tailwindIgnorePatterns",
]))]
pub struct HealthConfig {
    /// The highest cyclomatic complexity that a function may have.
    pub max_cyclomatic: u32,
    /// The highest cognitive complexity that a function may have.
    pub max_cognitive: u32,
    /// The CRAP score from which a function is reported; 0 turns the check off.
    #[schemars(range(min = 0))]
    pub max_crap: f64,
    /// The most lines that a function may have before it is listed as large.
    pub max_unit_size: u32,
    /// The most lines that a file may have; 0 for any number.
    pub max_file_lines: Option<u32>,
    /// How close to `maxCyclomatic` an undertested function must be for refactoring to be suggested too.
    pub crap_refactor_band: u32,
    /// How `maxCyclomatic` and CRAP count the paths through a function.
    pub cyclomatic_policy: CyclomaticPolicy,
    /// An Istanbul `coverage-final.json`, or its folder.
    pub coverage: Option<String>,
    /// The absolute path that the project had where the coverage was recorded.
    pub coverage_root: Option<String>,
    /// Other limits for some files or functions; a later entry wins.
    pub threshold_overrides: Vec<ThresholdOverride>,
    /// Whether `fallow-override-threshold-next-line` comments apply.
    pub inline_threshold_overrides: bool,
    /// Files that are not measured.
    #[schemars(with = "Vec<GlobText>")]
    pub ignore: Vec<String>,
    /// Whether a finding offers a suppression comment among its actions.
    pub suggest_inline_suppression: bool,
    /// Who counts as an author, and how authors are shown.
    pub ownership: super::OwnershipConfig,
    /// When two files count as changing together.
    pub change_coupling: super::ChangeCouplingConfig,
}

impl Default for HealthConfig {
    fn default() -> Self {
        Self {
            max_cyclomatic: 20,
            max_cognitive: 15,
            max_crap: 30.0,
            max_unit_size: 60,
            max_file_lines: None,
            crap_refactor_band: 5,
            cyclomatic_policy: CyclomaticPolicy::Standard,
            coverage: None,
            coverage_root: None,
            threshold_overrides: Vec::new(),
            inline_threshold_overrides: true,
            ignore: Vec::new(),
            suggest_inline_suppression: true,
            ownership: super::OwnershipConfig::default(),
            change_coupling: super::ChangeCouplingConfig::default(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CyclomaticPolicy {
    /// Every `||` is a path.
    Standard,
    /// A chain such as `kind === "a" || kind === "b"` is one condition.
    LiteralMembership,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct ThresholdOverride {
    /// The files that it applies to.
    #[schemars(with = "Vec<GlobText>")]
    pub files: Vec<String>,
    /// The names of the functions that it applies to; all by default.
    #[serde(default)]
    pub functions: Vec<String>,
    /// In place of `health.maxCyclomatic`.
    pub max_cyclomatic: Option<u32>,
    /// In place of `health.maxCognitive`.
    pub max_cognitive: Option<u32>,
    /// In place of `health.maxCrap`.
    #[schemars(range(min = 0))]
    pub max_crap: Option<f64>,
    /// In place of `health.maxUnitSize`.
    pub max_unit_size: Option<u32>,
    /// In place of `health.maxFileLines`, in an entry without `functions`.
    pub max_file_lines: Option<u32>,
    /// Why the exception is made.
    pub reason: Option<String>,
}
