//! The coding agents that we know: how each shows itself, and where it lists its MCP servers.

use fallow_host::SlashPath;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::json::Json;
use super::servers::ServerList;
use super::toml::Toml;
use crate::machine::Machine;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum AgentHarness {
    Auto,
    Claude,
    Codex,
    Cursor,
    Vscode,
    Windsurf,
}

pub(crate) struct Harness {
    pub id: AgentHarness,
    pub name: &'static str,
    pub(super) format: &'static dyn ServerList,
    pub project_file: Option<&'static str>,
    pub user_file: fn(&Machine) -> Option<SlashPath>,
    project_markers: &'static [&'static str],
    user_marker: fn(&Machine) -> Option<SlashPath>,
    /// Set in the shells that the agent starts.
    variables: &'static [&'static str],
    /// What the user still has to do once the entry is written.
    pub next_step: &'static str,
}

pub(crate) const HARNESSES: &[Harness] = &[
    Harness {
        id: AgentHarness::Claude,
        name: "Claude Code",
        format: &Json { key: "mcpServers", states_type: true },
        project_file: Some(".mcp.json"),
        user_file: |machine| Some(machine.folder_in("CLAUDE_CONFIG_DIR").or(machine.home())?.join(".claude.json")),
        project_markers: &[".mcp.json", ".claude", "CLAUDE.md"],
        user_marker: |machine| machine.folder_in("CLAUDE_CONFIG_DIR").or(in_home(machine, ".claude")),
        variables: &["CLAUDECODE"],
        next_step: "Start a new session, and approve the server if asked.",
    },
    Harness {
        id: AgentHarness::Codex,
        name: "Codex",
        format: &Toml,
        project_file: Some(".codex/config.toml"),
        user_file: |machine| Some(codex_home(machine)?.join("config.toml")),
        project_markers: &[".codex"],
        user_marker: codex_home,
        variables: &["CODEX_THREAD_ID", "CODEX_SANDBOX"],
        next_step: "Start a new session. Codex reads a project's file only if you trust the project.",
    },
    Harness {
        id: AgentHarness::Cursor,
        name: "Cursor",
        format: &Json { key: "mcpServers", states_type: false },
        project_file: Some(".cursor/mcp.json"),
        user_file: |machine| in_home(machine, ".cursor/mcp.json"),
        project_markers: &[".cursor", ".cursorrules"],
        user_marker: |machine| in_home(machine, ".cursor"),
        variables: &["CURSOR_AGENT", "CURSOR_TRACE_ID"],
        next_step: "Turn the server on in Cursor's MCP settings.",
    },
    Harness {
        id: AgentHarness::Vscode,
        name: "VS Code",
        format: &Json { key: "servers", states_type: true },
        project_file: Some(".vscode/mcp.json"),
        user_file: |machine| Some(vscode_profile(machine)?.join("mcp.json")),
        project_markers: &[".vscode"],
        user_marker: vscode_profile,
        // Cursor and Windsurf are forks, and set the same variables as VS Code.
        variables: &[],
        next_step: "Trust the server when VS Code asks.",
    },
    Harness {
        id: AgentHarness::Windsurf,
        name: "Windsurf",
        format: &Json { key: "mcpServers", states_type: false },
        project_file: None,
        user_file: |machine| in_home(machine, ".codeium/windsurf/mcp_config.json"),
        project_markers: &[".windsurf", ".windsurfrules"],
        user_marker: |machine| in_home(machine, ".codeium/windsurf"),
        variables: &[],
        next_step: "Restart Windsurf.",
    },
];

impl Harness {
    /// The files and variables which show that the agent is in use.
    pub fn evidence(&self, machine: &Machine) -> Vec<String> {
        let paths = self.project_markers.iter().map(|name| machine.root.join(name)).chain((self.user_marker)(machine));
        let paths = paths.filter(|path| machine.exists(path)).map(|path| machine.show(&path));
        let variables = self.variables.iter().filter(|name| machine.env(name).is_some());
        paths.chain(variables.map(|name| format!("${name}"))).collect()
    }
}

fn in_home(machine: &Machine, path: &str) -> Option<SlashPath> {
    Some(machine.home()?.join(path))
}

fn codex_home(machine: &Machine) -> Option<SlashPath> {
    machine.folder_in("CODEX_HOME").or(in_home(machine, ".codex"))
}

fn vscode_profile(machine: &Machine) -> Option<SlashPath> {
    Some(machine.settings_folder()?.join("Code/User"))
}
