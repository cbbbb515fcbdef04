//! The `audit` section of the config.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Severity, unsupported};

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields, transform = unsupported(&["cacheMaxAgeDays", "cacheMaxSizeMb"]))]
pub struct AuditConfig {
    /// Which findings decide the verdict; `new-only` unless set.
    pub gate: Option<AuditGate>,
    /// The severity of a function that was too complex already and has grown; `warn` unless set.
    pub worsened: Option<Severity>,
    /// Fails the audit on warnings too.
    pub fail_on_warnings: Option<bool>,
    /// `false` leaves out dead code and architecture.
    pub dead_code: Option<bool>,
    /// `false` leaves out complexity.
    pub health: Option<bool>,
    /// `false` leaves out duplication.
    pub dupes: Option<bool>,
    /// `false` leaves out styles.
    pub css: Option<bool>,
    /// `false` leaves out unused and undefined styles, which take the whole project to tell.
    pub css_deep: Option<bool>,
    /// Stands in for `typeAware.enabled` in an audit.
    pub type_aware: Option<bool>,
    /// Stands in for `baselines.deadCode` in an audit.
    pub dead_code_baseline: Option<String>,
    /// Stands in for `baselines.health` in an audit.
    pub health_baseline: Option<String>,
    /// Stands in for `baselines.dupes` in an audit.
    pub dupes_baseline: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Tsify, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum AuditGate {
    /// What the change introduced or worsened.
    NewOnly,
    /// Every finding in a changed file too.
    All,
}
