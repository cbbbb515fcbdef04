//! The `PreToolUse` hook of Claude Code and Codex, which share its format.

use fallow_host::{Error, ErrorCode, SlashPath};
use jsonc_parser::cst::{CstNode, CstObject};
use jsonc_parser::json;

use super::{HookAgent, HookReport, HookTarget, Job, joint_state, script};
use crate::agent::{AgentChange, AgentHarness, HARNESSES};
use crate::files::File;

const SCRIPT: &str = "hooks/fallow-gate.sh";
const EVENT: &str = "PreToolUse";

struct Agent {
    id: HookAgent,
    harness: AgentHarness,
    folder: &'static str,
    /// Names another folder than the one in the home folder.
    variable: &'static str,
    settings: &'static str,
    next_step: &'static str,
}

const AGENTS: &[Agent] = &[
    Agent {
        id: HookAgent::Claude,
        harness: AgentHarness::Claude,
        folder: ".claude",
        variable: "CLAUDE_CONFIG_DIR",
        settings: "settings.json",
        next_step: "Start a new session.",
    },
    Agent {
        id: HookAgent::Codex,
        harness: AgentHarness::Codex,
        folder: ".codex",
        variable: "CODEX_HOME",
        settings: "hooks.json",
        next_step: "Start a new session, and trust the hook under /hooks.",
    },
];

/// `install` sets up the agents in use, or Claude Code if none is.
pub(super) fn visit(job: &mut Job) -> Result<Vec<HookReport>, Error> {
    let known = || AGENTS.iter().filter_map(|agent| Some((agent, HARNESSES.iter().find(|it| it.id == agent.harness)?)));
    let mut chosen: Vec<_> = match job.options.agent {
        Some(id) => known().filter(|(agent, _)| agent.id == id).collect(),
        None => known().filter(|(_, harness)| !job.installs() || !harness.evidence(job.machine).is_empty()).collect(),
    };
    if chosen.is_empty() {
        chosen.extend(known().next());
    }
    chosen.into_iter().map(|(agent, harness)| agent.visit(job, harness.name)).collect()
}

impl Agent {
    fn visit(&self, job: &mut Job, name: &str) -> Result<HookReport, Error> {
        let folder = self.folder(job)?;
        let (settings, gate) = (folder.join(self.settings), folder.join(SCRIPT));
        let (root, top) = crate::agent::json::tree(job.files.open(job.machine, &settings)?)?;
        let ours = our_handlers(&top);
        let text = script::agent_gate((!job.options.user).then_some(&job.project));
        let state = joint_state(job.own_script(&gate, text)?, !ours.is_empty());
        let report = job.report((HookTarget::Agent, name), &settings, state, Some(self.next_step));
        let command = self.command(job, &gate);
        let file = job.files.open(job.machine, &settings)?;
        match report.change {
            AgentChange::Added | AgentChange::Updated if ours.is_empty() => {
                let groups = top.object_value_or_create("hooks").and_then(|hooks| hooks.array_value_or_create(EVENT));
                let group = json!({ "matcher": "Bash", "hooks": [{ "type": "command", "command": command }] });
                groups.ok_or_else(|| misshapen(file))?.append(group);
                file.set_text(Some(root.to_string()));
            }
            AgentChange::Removed if !ours.is_empty() => {
                ours.into_iter().for_each(remove_handler);
                drop_empty_lists(&top);
                let rest = root.to_string();
                let is_empty = rest.split_whitespace().collect::<String>() == "{}";
                file.set_text((!is_empty || file.is_linked).then_some(rest));
            }
            _ => {}
        }
        Ok(report)
    }

    fn folder(&self, job: &Job) -> Result<SlashPath, Error> {
        if !job.options.user {
            return Ok(job.machine.root.join(self.folder));
        }
        job.machine.folder_in(self.variable).or_else(|| Some(job.machine.home()?.join(self.folder))).ok_or_else(|| {
            Error::new(ErrorCode::InvalidParameters, "--user needs a home folder").with_help("Set HOME.")
        })
    }

    /// A missing script must not block: `sh` may answer it with exit code 2.
    fn command(&self, job: &Job, gate: &SlashPath) -> String {
        let in_project = format!("{}/{SCRIPT}", self.folder);
        let path = match self.id {
            _ if job.options.user => script::quote(gate),
            HookAgent::Claude => format!("\"$CLAUDE_PROJECT_DIR\"/{in_project}"),
            HookAgent::Codex => {
                format!("\"$(git rev-parse --show-toplevel)\"/{}", script::quote(&job.project.join(&in_project)))
            }
        };
        format!("gate={path}; [ ! -f \"$gate\" ] || sh \"$gate\"")
    }
}

/// Each with the group that holds it.
fn our_handlers(top: &CstObject) -> Vec<(CstObject, CstNode)> {
    let groups = top.object_value("hooks").and_then(|hooks| hooks.array_value(EVENT));
    let groups = groups.into_iter().flat_map(|groups| groups.elements()).filter_map(|group| group.as_object());
    let handlers = groups.flat_map(|group| {
        let handlers = group.array_value("hooks").map(|list| list.elements()).unwrap_or_default();
        handlers.into_iter().map(move |handler| (group.clone(), handler))
    });
    handlers.filter(|(_, handler)| handler.to_string().contains(SCRIPT)).collect()
}

fn remove_handler((group, handler): (CstObject, CstNode)) {
    handler.remove();
    if group.array_value("hooks").is_some_and(|list| list.elements().is_empty()) {
        group.remove();
    }
}

fn drop_empty_lists(top: &CstObject) {
    let Some(hooks) = top.object_value("hooks") else { return };
    if hooks.array_value(EVENT).is_some_and(|groups| groups.elements().is_empty()) {
        hooks.get(EVENT).into_iter().for_each(|member| member.remove());
    }
    if hooks.properties().is_empty() {
        top.get("hooks").into_iter().for_each(|member| member.remove());
    }
}

fn misshapen(file: &File) -> Error {
    Error::new(ErrorCode::InvalidConfig, format!("cannot use {}: `hooks.{EVENT}` must be a list", file.shown))
        .with_help("Correct it and try again. No file was changed.")
}
