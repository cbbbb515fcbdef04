//! What one run asks for.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::HealthFinding;

/// A limit left as `None` takes its value from the config.
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub max_cyclomatic: Option<u32>,
    pub max_cognitive: Option<u32>,
    pub max_crap: Option<f64>,
    pub max_file_lines: Option<u32>,
    /// A baseline is the way to accept findings in this run, so they offer no comment for it.
    pub has_baseline: bool,
    /// A CRAP score that rests on estimated coverage is at most a warning.
    pub estimates_only_warn: bool,
    pub sort: Option<Sort>,
}

/// What puts a finding first.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize, Tsify, schemars::JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    /// The most paths through it.
    #[default]
    Cyclomatic,
    /// The hardest to read.
    Cognitive,
    /// The longest.
    Lines,
    /// Critical, then high, then moderate.
    Severity,
}

impl Sort {
    /// The sort is stable, so ties stay in the order of paths and lines.
    pub(crate) fn apply(self, findings: &mut [HealthFinding]) {
        findings.sort_by_key(|finding| {
            let first = match self {
                Self::Cyclomatic => finding.cyclomatic,
                Self::Cognitive => finding.cognitive,
                Self::Lines => finding.line_count,
                Self::Severity => finding.severity as u32,
            };
            Reverse((first, finding.cyclomatic, finding.cognitive))
        });
    }
}
