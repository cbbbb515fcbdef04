//! `fallow serve`: the tools over Streamable HTTP, and the routes beside them. It needs the native engine.

#[cfg(not(target_family = "wasm"))]
mod gate;
#[cfg(not(target_family = "wasm"))]
mod listener;
#[cfg(not(target_family = "wasm"))]
mod routes;
#[cfg(not(target_family = "wasm"))]
mod tools;

use fallow_api::operations::docs::index::DEFAULT_MAX_REPO_MB;
use fallow_api::{Context, Operation};
use fallow_host::Error;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub struct Serve;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct ServeRequest {
    /// The port; 0 takes a free one.
    #[arg(long, value_name = "N", default_value_t = 8080)]
    pub port: u16,
    /// The address to listen on. Any but loopback needs FALLOW_SERVE_TOKEN.
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    pub host: String,
    /// A name by which clients reach the server, as through a proxy. It needs FALLOW_SERVE_TOKEN.
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub allow_host: Vec<String>,
    /// Serve no checkout, and index each repository when it is first asked about.
    #[arg(long)]
    pub hosted: bool,
    /// The team's store; FALLOW_ORG, or the repository's owner, by default.
    #[arg(long, value_name = "NAME", conflicts_with = "hosted")]
    pub org: Option<String>,
    /// The git hosts to fetch from; that of GITHUB_API_URL by default.
    #[arg(long, value_name = "HOST", value_delimiter = ',')]
    pub git_host: Vec<String>,
    /// Refuse a request with a larger body.
    #[arg(long, value_name = "MB", default_value_t = 32, value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = LIMITS)]
    pub max_body_size: u16,
    /// Refuse a request while this many are open.
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u16).range(1..), help_heading = LIMITS)]
    pub max_concurrency: u16,
    /// Requests a minute from one address; 0 lifts the limit.
    #[arg(long, value_name = "N", default_value_t = 1200, help_heading = LIMITS)]
    pub rate_limit: u32,
    /// Refuse a repository that is larger, as fetched or as text.
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_MAX_REPO_MB, help_heading = LIMITS)]
    pub max_repo_size: u32,
    /// Give up a fetch that takes longer.
    #[arg(long, value_name = "SECS", default_value_t = 90, help_heading = LIMITS)]
    pub fetch_timeout: u32,
}

const LIMITS: &str = "Limits";

#[derive(Serialize, Tsify)]
pub struct ServeOutput {
    kind: &'static str,
    /// How many it answered before it was stopped.
    pub requests: usize,
}

impl Operation for Serve {
    const TOOL: &str = "serve";
    const COMMAND: &str = "serve";
    const SUMMARY: &str = "Serve the MCP tools to a team over HTTP, and take in its runtime coverage";

    type Request = ServeRequest;
    type Response = ServeOutput;

    #[cfg(not(target_family = "wasm"))]
    fn run(context: &Context, request: &ServeRequest) -> Result<ServeOutput, Error> {
        Ok(ServeOutput { kind: "serve", requests: listener::run(context, request)? })
    }

    #[cfg(target_family = "wasm")]
    fn run(_: &Context, _: &ServeRequest) -> Result<ServeOutput, Error> {
        Err(Error::new(
            fallow_host::ErrorCode::ServeFailed,
            "`fallow serve` needs the native engine, and this is the wasm one",
        )
        .with_help("Unset FALLOW_ENGINE, or use a package that has an addon for this platform."))
    }
}
