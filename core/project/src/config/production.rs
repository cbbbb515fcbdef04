//! The `production` key: one switch, or one for each analysis.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::GlobList;

/// The analyses that can be in production mode apart from each other.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Analysis {
    #[default]
    DeadCode,
    Health,
    Dupes,
}

impl Analysis {
    /// The environment variable that switches production mode for this analysis alone.
    pub fn production_variable(self) -> &'static str {
        match self {
            Self::DeadCode => "FALLOW_PRODUCTION_DEAD_CODE",
            Self::Health => "FALLOW_PRODUCTION_HEALTH",
            Self::Dupes => "FALLOW_PRODUCTION_DUPES",
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum ProductionConfig {
    All(bool),
    Each(ProductionByAnalysis),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct ProductionByAnalysis {
    /// Production mode for dead code.
    pub dead_code: bool,
    /// Production mode for health.
    pub health: bool,
    /// Production mode for duplication.
    pub dupes: bool,
    /// Further files that do not ship. They are left out whenever production mode is on.
    pub ignore: GlobList,
}

impl Default for ProductionConfig {
    fn default() -> Self {
        Self::All(false)
    }
}

impl ProductionConfig {
    pub fn is_on(&self, analysis: Analysis) -> bool {
        match (self, analysis) {
            (Self::All(on), _) => *on,
            (Self::Each(each), Analysis::DeadCode) => each.dead_code,
            (Self::Each(each), Analysis::Health) => each.health,
            (Self::Each(each), Analysis::Dupes) => each.dupes,
        }
    }

    pub fn ignores(&self, path: &str) -> bool {
        matches!(self, Self::Each(each) if each.ignore.matches(path))
    }
}
