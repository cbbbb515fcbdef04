//! The local, opt-in record of what fallow stopped and what was fixed.
//!
//! A [`Store`] is one project's folder in the user's [`Ledger`]. A run becomes an event in its log, and a report is the
//! fold of those events.

mod attribution;
mod files;
mod ledger;
mod log;
mod record;
mod report;
mod store;
mod summary;

pub use attribution::{Comment, Sight, Sighting, Witness};
pub use ledger::{ImpactProject, ImpactProjects, ImpactSort, ImpactTotals, Ledger, is_ci};
pub use record::{Observation, RunKind};
pub use report::{
    ImpactContainment, ImpactCounts, ImpactDirection, ImpactEnabledSource, ImpactGateRuns, ImpactReport,
    ImpactResolution, ImpactTrend,
};
pub use store::Store;

/// A short name for `text` that gives nothing of it away.
fn digest(text: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
}
