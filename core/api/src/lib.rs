//! The operation registry: the one route from any front end to an answer.
//!
//! An [`Operation`] has a name, a typed request and a typed response. The command line, MCP tools, the Node API and
//! `fallow/types` all derive from the list in [`with_operations!`]. Verdicts are decided here, never in a front end.

mod baseline;
mod common;
mod context;
pub mod dead_code;
mod decisions;
mod destination;
mod engine;
pub mod env;
mod envelope;
mod gate;
mod id_query;
mod impact;
mod issue_types;
mod nudges;
mod operation;
pub mod operations;
pub mod pages;
mod params;
mod parts;
pub mod reference;
mod registry;
mod regression;
pub mod review;
mod run;
mod scope;
pub mod served;
pub mod shell;
mod sift;
mod styling;
mod survey;
mod type_aware;
mod values;
pub mod words;

pub use baseline::BaselineParams;
pub use common::CommonParams;
pub use context::{Confirm, Context, Policy};
pub use destination::write_typed;
pub use engine::{Engine, ErrorOutput, error_json, to_json};
pub use envelope::{NextStep, ReportFooter, ReportHeader, StageTiming};
pub use gate::{GateOutcome, GateStatus};
pub use operation::{Advice, Family, Hints, Operation};
pub use params::closest;
pub use registry::{OperationInfo, catalogue, rules};
pub use scope::ScopeParams;
pub use sift::{Group, Sifted};

/// The version of the product.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The exit code of a run in which an enforced gate failed.
pub const EXIT_FAILED: u8 = 1;

/// The exit code of a request that ended in an error.
pub const EXIT_ERROR: u8 = 2;
