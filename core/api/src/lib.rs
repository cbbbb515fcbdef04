//! The operation registry: the one route from any front end to an answer.
//!
//! An [`Operation`] has a name, a typed request and a typed response. The command line, MCP tools, the Node API and
//! `fallow/types` all derive from the list in [`with_operations!`]. Verdicts are decided here, never in a front end.

mod context;
mod engine;
mod operation;
mod params;
mod registry;

pub use context::{Context, Policy};
pub use engine::{Engine, ErrorOutput, error_json, to_json};
pub use operation::{Hints, Operation};
pub use params::closest;
pub use registry::{OperationInfo, catalogue};

/// The version of the product.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The exit code of a request that ended in an error.
pub const EXIT_ERROR: u8 = 2;
