//! The operation registry: the one route from any front end to an answer.
//!
//! An [`Operation`] has a name, a typed request and a typed response. The command line, MCP tools, the Node API and
//! `fallow/types` all derive from the list in [`with_operations!`]. Verdicts are decided here, never in a front end.

mod common;
mod context;
mod engine;
pub mod env;
mod envelope;
mod gate;
mod issue_types;
mod operation;
pub mod operations;
mod params;
mod registry;
mod run;
pub mod shell;
mod values;
pub mod words;

pub use common::CommonParams;
pub use context::{Context, Policy};
pub use engine::{Engine, ErrorOutput, error_json, to_json};
pub use envelope::{NextStep, ReportFooter, ReportHeader, StageTiming};
pub use gate::{GateOutcome, GateStatus};
pub use operation::{Hints, Operation};
pub use params::closest;
pub use registry::{OperationInfo, catalogue};

/// The version of the product.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The exit code of a run in which an enforced gate failed.
pub const EXIT_FAILED: u8 = 1;

/// The exit code of a request that ended in an error.
pub const EXIT_ERROR: u8 = 2;
