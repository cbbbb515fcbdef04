//! `fallow migrate`. It is no listed MCP tool: it is run once, by a person.

use fallow_host::{Error, ErrorCode};
pub use fallow_migrate::{MigrateNote, MigrateOutput};
use fallow_migrate::{Options, Syntax};
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use crate::{Context, Hints, Operation};

pub struct Migrate;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct MigrateRequest {
    /// Write fallow.toml instead of .fallowrc.json.
    #[arg(long)]
    pub toml: bool,
    /// Write .fallowrc.jsonc instead of .fallowrc.json.
    #[arg(long)]
    pub jsonc: bool,
    /// Show the new config, and write nothing.
    #[arg(long)]
    pub dry_run: bool,
    /// The knip or jscpd config to read, in place of those that are found.
    #[arg(long, value_name = "PATH")]
    pub from: Option<String>,
    /// Project folder; the current one by default.
    #[arg(short, long, value_name = "DIR", help_heading = "Project")]
    pub root: Option<String>,
}

impl Operation for Migrate {
    const TOOL: &str = "migrate";
    const COMMAND: &str = "migrate";
    const SUMMARY: &str = "Write a fallow config from those of knip and jscpd";
    const HINTS: Hints = Hints { read_only: false, listed: false, ..Hints::READ_ONLY };

    type Request = MigrateRequest;
    type Response = MigrateOutput;

    fn run(context: &Context, request: &MigrateRequest) -> Result<MigrateOutput, Error> {
        let syntax = match (request.toml, request.jsonc) {
            (true, true) => {
                return Err(Error::new(ErrorCode::InvalidParameters, "`toml` and `jsonc` exclude each other")
                    .with_help("Pass one of them."));
            }
            (true, false) => Syntax::Toml,
            (false, true) => Syntax::Jsonc,
            (false, false) => Syntax::Json,
        };
        let root = context.find_root(request.root.as_deref())?;
        let options = Options { syntax, dry_run: request.dry_run, from: request.from.as_deref() };
        fallow_migrate::migrate(&context.host, &root, &options)
    }
}
