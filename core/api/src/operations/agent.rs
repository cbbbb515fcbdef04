//! `fallow agent`. It is no MCP tool: an agent does not get to edit its own settings.

use fallow_host::Error;
use fallow_setup::agent::{self, Options};
pub use fallow_setup::agent::{
    AgentAction, AgentChange, AgentConfig, AgentEntryState, AgentHarness, AgentOutput, AgentScope,
};
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use crate::{Context, Hints, Operation};

pub struct Agent;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct AgentRequest {
    /// Add the MCP server to the agents' configs, remove it, or show where it is.
    #[arg(value_enum, default_value = "status")]
    pub action: AgentAction,
    /// Agents to set up, in place of those that are detected.
    #[arg(long, value_enum, value_delimiter = ',', value_name = "NAME")]
    pub harness: Vec<AgentHarness>,
    /// Use the configs in the home folder instead of the project's.
    #[arg(long)]
    pub user: bool,
    /// Show the changes as a diff, and write nothing.
    #[arg(long)]
    pub dry_run: bool,
    /// Also replace or remove a `fallow` entry that is not a plain fallow-mcp command.
    #[arg(long)]
    pub force: bool,
    /// Project folder; the current one by default.
    #[arg(short, long, global = true, value_name = "DIR", help_heading = "Project")]
    pub root: Option<String>,
}

impl Operation for Agent {
    const TOOL: &str = "agent";
    const COMMAND: &str = "agent";
    const SUMMARY: &str = "Register the MCP server with Claude Code, Codex, Cursor, VS Code or Windsurf";
    const HINTS: Hints = Hints { read_only: false, destructive: true, listed: false, ..Hints::READ_ONLY };

    type Request = AgentRequest;
    type Response = AgentOutput;

    fn run(context: &Context, request: &AgentRequest) -> Result<AgentOutput, Error> {
        let &AgentRequest { action, ref harness, user, dry_run, force, ref root } = request;
        let root = context.find_root(root.as_deref())?;
        agent::run(&*context.host, root, Options { action, harnesses: harness, user, dry_run, force })
    }
}
