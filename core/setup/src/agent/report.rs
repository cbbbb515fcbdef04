//! What `fallow agent` answers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::AgentHarness;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum AgentAction {
    Install,
    Uninstall,
    #[default]
    Status,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum AgentScope {
    Project,
    User,
}

/// The `fallow` entry of a config file, as it was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum AgentEntryState {
    Absent,
    Installed,
    /// It starts the server in another way than the one that is known to work.
    Stale,
    /// It is no command that we can take apart.
    Foreign,
    Unreadable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum AgentChange {
    None,
    Added,
    Updated,
    Removed,
    Skipped,
}

#[derive(Debug, Serialize, Tsify)]
pub struct AgentConfig {
    pub harness: AgentHarness,
    pub name: String,
    /// The files and variables which show that the agent is in use.
    pub evidence: Vec<String>,
    pub scope: AgentScope,
    /// From the root, or from `~`.
    pub path: String,
    pub state: AgentEntryState,
    pub change: AgentChange,
    /// The program and arguments of the entry as it is left; empty if there is none.
    pub command: Vec<String>,
    /// What is wrong, or what is left to do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct AgentOutput {
    pub action: AgentAction,
    pub dry_run: bool,
    pub configs: Vec<AgentConfig>,
    /// Every change, as a unified diff.
    pub diff: String,
}
