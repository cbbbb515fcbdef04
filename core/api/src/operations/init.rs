//! `fallow init`. It is no MCP tool: setting a project up is the user's decision.

use fallow_host::{Error, ErrorCode};
pub use fallow_setup::init::InitOutput;
use fallow_setup::init::{self, ConfigFormat, Options};
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use crate::params::invalid;
use crate::reference::tasks::TASKS;
use crate::{Context, Hints, Operation};

pub struct Init;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct InitRequest {
    /// Write fallow.toml instead of .fallowrc.json.
    #[arg(long)]
    pub toml: bool,
    /// Add a guide for coding agents to AGENTS.md, instead of writing a config.
    #[arg(long)]
    pub agents: bool,
    /// Install the git pre-commit hook, instead of writing a config.
    #[arg(long)]
    pub hooks: bool,
    /// Stay without a config, and stop suggesting the set-up.
    #[arg(long)]
    pub decline: bool,
    /// Project folder; the current one by default.
    #[arg(short, long, global = true, value_name = "DIR", help_heading = "Project")]
    pub root: Option<String>,
}

impl Operation for Init {
    const TOOL: &str = "init";
    const COMMAND: &str = "init";
    const SUMMARY: &str = "Write a first config, a guide for agents or the git hook";
    const HINTS: Hints = Hints { read_only: false, destructive: true, listed: false, ..Hints::READ_ONLY };

    type Request = InitRequest;
    type Response = InitOutput;

    fn run(context: &Context, request: &InitRequest) -> Result<InitOutput, Error> {
        let &InitRequest { toml, agents, hooks, decline, ref root } = request;
        let host = &*context.host;
        let root = context.find_root(root.as_deref())?;
        if decline && (toml || agents || hooks) {
            return Err(invalid("--decline sets nothing up, so it goes with no other option".to_owned()));
        }
        if decline {
            let store = fallow_impact::Store::open(host, &root).ok_or_else(|| {
                Error::new(ErrorCode::WriteFailed, "there is no user config folder to record this in")
                    .with_help("Set HOME, or turn all suggestions off with FALLOW_SUGGESTIONS=off.")
            })?;
            store.decline_onboarding()?;
            return Ok(InitOutput { declined: true, ..Default::default() });
        }
        let config = if toml { Some(ConfigFormat::Toml) } else { (!agents && !hooks).then_some(ConfigFormat::Json) };
        let tasks: Vec<_> = TASKS.iter().map(|task| (task.task, task.command)).collect();
        init::run(host, root, &Options { config, tasks: agents.then_some(&tasks), hooks })
    }
}
