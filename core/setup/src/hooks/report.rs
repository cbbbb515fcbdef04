//! What `fallow hooks` takes and answers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::agent::{AgentChange, AgentEntryState};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum HooksAction {
    Install,
    Uninstall,
    #[default]
    Status,
    // The agent hook's question: which audits does the tool call on standard input need?
    #[value(hide = true)]
    Match,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum HookTarget {
    Git,
    Agent,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum HookAgent {
    Claude,
    Codex,
}

#[derive(Debug, Serialize, Tsify)]
pub struct HookReport {
    pub target: HookTarget,
    /// The program that starts the hook.
    pub runner: String,
    /// From the root, or from `~`.
    pub path: String,
    /// As it was found.
    pub state: AgentEntryState,
    pub change: AgentChange,
    /// What is wrong, or what is left to do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct HookAudit {
    #[tsify(type = "\"staged\" | \"uncommitted\" | \"branch\"")]
    pub change: &'static str,
    /// Where git would run.
    pub folder: String,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct HooksOutput {
    pub action: HooksAction,
    pub dry_run: bool,
    pub hooks: Vec<HookReport>,
    /// Every change, as a unified diff.
    pub diff: String,
    /// The answer to `match`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub audits: Vec<HookAudit>,
}
