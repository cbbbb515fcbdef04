//! `fallow hooks`. It is no MCP tool: an agent does not get to remove its own gate.

use fallow_host::Error;
use fallow_setup::hooks::{self, Options};
pub use fallow_setup::hooks::{HookAgent, HookAudit, HookReport, HookTarget, HooksAction, HooksOutput};
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use crate::{Context, Hints, Operation};

pub struct Hooks;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct HooksRequest {
    /// Add the hook, remove it, or show where it is.
    #[arg(value_enum, default_value = "status")]
    pub action: HooksAction,
    /// Git's pre-commit hook (the default for install), or the gate on an agent's commits and pushes.
    #[arg(long, value_enum)]
    pub target: Option<HookTarget>,
    /// The agent to gate, in place of those that are detected.
    #[arg(long, value_enum)]
    pub agent: Option<HookAgent>,
    /// Put the agent hook in the home folder instead of the project.
    #[arg(long)]
    pub user: bool,
    /// Show the changes as a diff, and write nothing.
    #[arg(long)]
    pub dry_run: bool,
    /// Also replace a script that fallow did not write, or use a hooks folder outside the repository.
    #[arg(long)]
    pub force: bool,
    /// Project folder; the current one by default.
    #[arg(short, long, global = true, value_name = "DIR", help_heading = "Project")]
    pub root: Option<String>,
}

impl Operation for Hooks {
    const TOOL: &str = "hooks";
    const COMMAND: &str = "hooks";
    const SUMMARY: &str = "Audit every commit, through a git hook or a coding agent's";
    const HINTS: Hints = Hints { read_only: false, destructive: true, listed: false, ..Hints::READ_ONLY };

    type Request = HooksRequest;
    type Response = HooksOutput;

    fn run(context: &Context, request: &HooksRequest) -> Result<HooksOutput, Error> {
        let &HooksRequest { action, target, agent, user, dry_run, force, ref root } = request;
        let root = context.find_root(root.as_deref())?;
        hooks::run(&*context.host, root, Options { action, target, agent, user, dry_run, force })
    }
}
