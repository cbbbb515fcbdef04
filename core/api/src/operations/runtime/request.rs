//! What a report on runtime coverage is asked for.

use fallow_runtime::Limits;
use fallow_syntax::Wanted;
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use crate::sift::GroupParams;
use crate::values::{NonNegative, Ratio};
use crate::{CommonParams, ScopeParams};

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct RuntimeRequest {
    /// A NODE_V8_COVERAGE folder, one V8 file, or Istanbul JSON.
    #[arg(long = "runtime-coverage", alias = "coverage", value_name = "PATH")]
    pub coverage: String,
    /// The project's path where it was captured.
    #[arg(long, global = true, value_name = "DIR")]
    #[serde(default)]
    pub coverage_root: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub lists: RuntimeListParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub limits: RuntimeLimitParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub scope: ScopeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub group: GroupParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Default, Clone, Copy, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct RuntimeListParams {
    /// Flag functions from this CRAP score (default 30).
    #[arg(long, value_name = "N")]
    #[tsify(type = "number")]
    pub max_crap: Option<NonNegative>,
    /// List only the first N.
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
    /// Also show the blast radius.
    #[arg(long)]
    #[serde(skip)]
    pub blast_radius: bool,
    /// Also show importance.
    #[arg(long)]
    #[serde(skip)]
    pub importance: bool,
}

/// For a report that takes a capture on request.
#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct RuntimeParams {
    /// Add hot and cold code from a V8 or Istanbul capture.
    #[arg(long, value_name = "PATH", help_heading = HEADING)]
    pub runtime_coverage: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub limits: RuntimeLimitParams,
}

const HEADING: &str = "Runtime coverage";

#[derive(Default, Clone, Copy, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct RuntimeLimitParams {
    /// Calls that make a function hot (default 100).
    #[arg(long, value_name = "N", help_heading = HEADING)]
    pub min_invocations_hot: Option<u64>,
    /// Total calls needed for safe_to_delete (default 5000).
    #[arg(long, value_name = "N", help_heading = HEADING)]
    pub min_observation_volume: Option<u64>,
    /// Share of all calls under which traffic is low (default 0.001).
    #[arg(long, value_name = "RATIO", help_heading = HEADING)]
    #[tsify(type = "number")]
    pub low_traffic_threshold: Option<Ratio>,
}

impl RuntimeParams {
    pub(crate) fn wanted(&self) -> Wanted {
        if self.runtime_coverage.is_some() { fallow_runtime::WANTED } else { Wanted::NOTHING }
    }
}

impl RuntimeLimitParams {
    pub(crate) fn or_defaults(self) -> Limits {
        let defaults = Limits::default();
        Limits {
            min_invocations_hot: self.min_invocations_hot.unwrap_or(defaults.min_invocations_hot),
            min_observation_volume: self.min_observation_volume.unwrap_or(defaults.min_observation_volume),
            low_traffic_threshold: self.low_traffic_threshold.map_or(defaults.low_traffic_threshold, Ratio::get),
        }
    }
}
