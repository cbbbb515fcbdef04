//! Puts an audit in front of commits: git's pre-commit hook, and the hook that agents run before a shell command.

mod agents;
mod git;
mod lefthook;
mod report;
mod script;
mod simple_git_hooks;
mod tool_call;

use fallow_host::{Error, ErrorCode, Host, SlashPath};
use fallow_project::find_repository;

pub use report::*;

use crate::agent::{AgentChange, AgentEntryState};
use crate::files::Files;
use crate::machine::Machine;

#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    pub action: HooksAction,
    /// Without one, `install` means git unless an agent option is set, and the other actions mean both.
    pub target: Option<HookTarget>,
    pub agent: Option<HookAgent>,
    pub user: bool,
    pub dry_run: bool,
    pub force: bool,
}

/// Writes every file or none. `root` is absolute, with links resolved.
pub fn run(host: &dyn Host, root: SlashPath, options: Options) -> Result<HooksOutput, Error> {
    let Options { action, dry_run, .. } = options;
    if action == HooksAction::Match {
        return Ok(HooksOutput { action, audits: tool_call::audits(host)?, ..Default::default() });
    }
    let mut files = Files::default();
    let hooks = plan(&Machine { host, root }, options, &mut files)?;
    if !dry_run {
        files.write(host)?;
    }
    Ok(HooksOutput { action, dry_run, hooks, diff: files.diff(), audits: Vec::new() })
}

pub(crate) fn plan(machine: &Machine, options: Options, files: &mut Files) -> Result<Vec<HookReport>, Error> {
    let is_for_agents = options.agent.is_some() || options.user;
    let top = find_repository(machine.host, &machine.root);
    let project = top.as_ref().map(|top| machine.root.relative_to(top)).unwrap_or_default();
    let mut job = Job { machine, options, files, top, project };
    match options.target {
        Some(HookTarget::Git) if is_for_agents => {
            Err(Error::new(ErrorCode::InvalidParameters, "--agent and --user do not apply to a git hook")
                .with_help("Leave them out, or use --target agent."))
        }
        Some(HookTarget::Git) => Ok(vec![git::visit(&mut job)?]),
        None if !is_for_agents && job.installs() => Ok(vec![git::visit(&mut job)?]),
        None if !is_for_agents && job.top.is_some() => {
            Ok(std::iter::once(git::visit(&mut job)?).chain(agents::visit(&mut job)?).collect())
        }
        _ => agents::visit(&mut job),
    }
}

struct Job<'a> {
    machine: &'a Machine<'a>,
    options: Options,
    files: &'a mut Files,
    /// Of the work tree.
    top: Option<SlashPath>,
    /// The way from the top to the root.
    project: SlashPath,
}

impl Job<'_> {
    fn installs(&self) -> bool {
        self.options.action == HooksAction::Install
    }

    fn change_for(&self, state: AgentEntryState) -> AgentChange {
        use {AgentEntryState::*, HooksAction::*};
        match (self.options.action, state) {
            (Install, Absent) => AgentChange::Added,
            (Install, Stale | Foreign) => AgentChange::Updated,
            (Uninstall, Installed | Stale) => AgentChange::Removed,
            _ => AgentChange::None,
        }
    }

    /// `next_step` is told once the hook is written.
    fn report(
        &self,
        runner: (HookTarget, &str),
        path: &SlashPath,
        state: AgentEntryState,
        next_step: Option<&str>,
    ) -> HookReport {
        let change = self.change_for(state);
        let note = next_step.filter(|_| self.installs() && change != AgentChange::None).map(str::to_owned);
        HookReport { target: runner.0, runner: runner.1.to_owned(), path: self.machine.show(path), state, change, note }
    }

    /// Writes or removes a script that is all ours, and tells how it was found.
    fn own_script(&mut self, path: &SlashPath, text: String) -> Result<AgentEntryState, Error> {
        let file = self.files.open(self.machine, path)?;
        let state = match file.text() {
            None => AgentEntryState::Absent,
            Some(found) if found == text => AgentEntryState::Installed,
            Some(found) if found.contains(script::SIGNATURE.trim_end()) => AgentEntryState::Stale,
            Some(_) => AgentEntryState::Foreign,
        };
        match (self.options.action, state == AgentEntryState::Foreign && !self.options.force) {
            (HooksAction::Install, true) => {
                return Err(Error::new(ErrorCode::AlreadyExists, format!("{} is not fallow's script", file.shown))
                    .with_help("Move it away, or replace it with --force. No file was changed."));
            }
            (HooksAction::Install, false) => file.set_text(Some(text)),
            (HooksAction::Uninstall, false) => file.set_text(None),
            _ => {}
        }
        Ok(state)
    }
}

/// The state of a hook that is a script and an entry which starts it.
fn joint_state(script: AgentEntryState, has_entry: bool) -> AgentEntryState {
    match (script, has_entry) {
        (AgentEntryState::Installed, false) | (AgentEntryState::Absent, true) => AgentEntryState::Stale,
        _ => script,
    }
}
