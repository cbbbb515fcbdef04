//! `fallow agent`: the diff, then a line for each config file.

use fallow_api::operations::agent::{
    Agent, AgentAction, AgentChange, AgentConfig, AgentEntryState, AgentOutput, AgentRequest, AgentScope,
};

use super::{Human, View};
use crate::screen::{COMMAND, Cell, ERROR, FAINT, GOOD, PLAIN, STRONG, WARNING};

impl Human for Agent {
    fn render(view: &mut View, _: &AgentRequest, response: &AgentOutput) {
        super::fix::diff(&mut view.screen, &response.diff);
        view.screen.gap();
        let is_of_note = |config: &&AgentConfig| match response.action {
            _ if config.state != AgentEntryState::Absent => true,
            AgentAction::Install => true,
            AgentAction::Uninstall => false,
            AgentAction::Status => !config.evidence.is_empty(),
        };
        let shown: Vec<&AgentConfig> = response.configs.iter().filter(is_of_note).collect();
        let row = |config: &&AgentConfig| {
            let path = if config.scope == AgentScope::Project { view.path(&config.path) } else { config.path.clone() };
            [(STRONG, config.name.clone()), (PLAIN, path), outcome(config.change, config.state, response.dry_run)]
        };
        let rows: Vec<_> = shown.iter().map(row).collect();
        view.screen.table(&rows);
        view.screen.gap();
        for config in shown {
            let is_premature = response.dry_run && matches!(config.change, AgentChange::Added | AgentChange::Updated);
            if let Some(note) = config.note.as_ref().filter(|_| !is_premature) {
                view.screen.put(FAINT, &format!("{}: ", config.name)).put(PLAIN, note).end();
            }
        }
        conclusion(view, response);
    }
}

pub(super) fn outcome(made: AgentChange, state: AgentEntryState, dry_run: bool) -> Cell {
    let change = |done, planned| (GOOD, if dry_run { planned } else { done });
    let (style, text) = match (made, state) {
        (AgentChange::Added, _) => change("added", "would add"),
        (AgentChange::Updated, _) => change("updated", "would update"),
        (AgentChange::Removed, _) => change("removed", "would remove"),
        (AgentChange::Skipped, _) => (WARNING, "skipped"),
        (_, AgentEntryState::Absent) => (FAINT, "absent"),
        (_, AgentEntryState::Installed) => (GOOD, "installed"),
        (_, AgentEntryState::Stale) => (WARNING, "stale"),
        (_, AgentEntryState::Foreign) => (WARNING, "foreign"),
        (_, AgentEntryState::Unreadable) => (ERROR, "unreadable"),
    };
    (style, text.to_owned())
}

fn conclusion(view: &mut View, response: &AgentOutput) {
    let (text, command) = match response.action {
        AgentAction::Status if response.configs.iter().any(|it| it.state == AgentEntryState::Installed) => return,
        AgentAction::Status => ("To register the server: ", view.rerun.command(&["agent", "install"])),
        _ if response.diff.is_empty() => ("No file was changed.", String::new()),
        _ if response.dry_run => ("No file was changed. To make these changes: ", view.rerun.again_with(&[])),
        _ => return,
    };
    view.screen.gap();
    view.screen.put(PLAIN, text).put(COMMAND, &command).end();
}
