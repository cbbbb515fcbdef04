//! How much of each function the tests run: recorded by a test runner, or estimated from what the tests import.

mod estimate;
mod gaps;
mod istanbul;
mod matching;

use serde::Serialize;
use tsify::Tsify;

pub(crate) use estimate::TestReach;
pub use gaps::{COVERAGE_GAPS_RULE, CoverageGaps};
pub use istanbul::{Recorded, RecordedFile, Stretch, below_coverage_root, coverage_roots, read_istanbul};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Coverage {
    /// From 0 to 1.
    pub share: f64,
    pub source: CoverageSource,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum CoverageSource {
    Estimated,
    Istanbul,
}

/// Nothing, under 70%, or more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum CoverageTier {
    None,
    Partial,
    High,
}

impl Coverage {
    pub fn tier(self) -> CoverageTier {
        match self.share {
            ..=0.0 => CoverageTier::None,
            ..0.7 => CoverageTier::Partial,
            _ => CoverageTier::High,
        }
    }

    /// Change Risk Anti-Patterns: the complexity itself when fully tested, and its square on top when untested.
    pub fn crap(self, cyclomatic: u32) -> f64 {
        let (paths, missed) = (f64::from(cyclomatic), 1.0 - self.share);
        crate::round(paths * paths * missed * missed * missed + paths, 1)
    }
}
