//! Names checkouts, and fetches pull requests and default branches.
//!
//! All that needs the network is done by Node, with the scripts in `npm/github`. The token never passes through here.

mod address;
mod bounds;
mod cache;
mod head;
mod name;
mod node;
mod pull_request;

pub use address::is_repo;
pub use bounds::Bounds;
pub use cache::cached;
pub use head::{Head, with_head};
pub use name::name_of;
pub use node::{Failure, run_script};
pub use pull_request::{PullRequest, fetch, repo_of_pull};
