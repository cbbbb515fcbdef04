//! Names checkouts, and fetches pull requests into a cache.
//!
//! All that needs the network is done by Node, with the scripts in `npm/github`. The token never passes through here.

mod address;
mod cache;
mod name;
mod node;
mod pull_request;

pub use cache::cached;
pub use name::name_of;
pub use node::{Failure, run_script};
pub use pull_request::{PullRequest, fetch};
