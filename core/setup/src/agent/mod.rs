//! Registers the MCP server with coding agents, removes it again, and tells where it stands.

mod harness;
pub(crate) mod json;
mod launcher;
mod report;
mod servers;
mod targets;
mod toml;

use std::cell::OnceCell;

use fallow_host::{Error, ErrorCode, Host, SlashPath};

pub use harness::AgentHarness;
pub(crate) use harness::HARNESSES;
pub use report::*;

use crate::files::{File, Files};
use crate::machine::Machine;
use servers::Fault;
use targets::Target;

#[derive(Debug, Clone, Copy, Default)]
pub struct Options<'a> {
    pub action: AgentAction,
    /// None means `Auto`.
    pub harnesses: &'a [AgentHarness],
    /// Use the files in the home folder instead of the project's.
    pub user: bool,
    pub dry_run: bool,
    /// Also replace or remove a foreign entry.
    pub force: bool,
}

/// Writes every file or none. `root` is absolute, with links resolved.
pub fn run(host: &dyn Host, root: SlashPath, options: Options) -> Result<AgentOutput, Error> {
    let job = Job { machine: Machine { host, root }, options, launchers: Default::default() };
    let targets = targets::choose(&job.machine, options)?;
    let mut files = Files::default();
    // Opened ahead, so that an edit knows of every link to its file. A failure comes up again in `visit`.
    targets.iter().for_each(|target| _ = files.open(&job.machine, &target.path));
    let configs = targets.iter().map(|target| job.visit(target, &mut files)).collect::<Result<_, _>>()?;
    if !options.dry_run {
        files.write(host)?;
    }
    Ok(AgentOutput { action: options.action, dry_run: options.dry_run, configs, diff: files.diff() })
}

struct Job<'a> {
    machine: Machine<'a>,
    options: Options<'a>,
    /// By scope.
    launchers: [OnceCell<Result<Vec<String>, Error>>; 2],
}

impl Job<'_> {
    fn launcher(&self, scope: AgentScope) -> Result<&[String], Error> {
        let found = self.launchers[scope as usize].get_or_init(|| launcher::find(&self.machine, scope));
        found.as_deref().map_err(Error::clone)
    }

    fn visit(&self, target: &Target, files: &mut Files) -> Result<AgentConfig, Error> {
        let mut config = AgentConfig {
            harness: target.harness.id,
            name: target.harness.name.to_owned(),
            evidence: target.harness.evidence(&self.machine),
            scope: target.scope,
            path: self.machine.show(&target.path),
            state: AgentEntryState::Unreadable,
            change: AgentChange::None,
            command: Vec::new(),
            note: None,
        };
        let opened = files.open(&self.machine, &target.path).and_then(|file| Ok((command_in(target, file)?, file)));
        let (command, file) = match opened {
            Ok(opened) => opened,
            Err(error) if self.only_looks_at(target) => return Ok(AgentConfig { note: Some(error.message), ..config }),
            Err(error) => return Err(error),
        };
        config.state = command.as_deref().map_or(AgentEntryState::Absent, |command| self.judge(command, target.scope));
        config.change = self.change_for(target, config.state);
        self.edit(target, file, config.change, command.as_deref())?;
        config.command = command_in(target, file)?.unwrap_or_default();
        config.note = self.note(target, &config);
        Ok(config)
    }

    fn only_looks_at(&self, target: &Target) -> bool {
        self.options.action == AgentAction::Status || !target.may_write
    }

    /// Never runs `command`, which may come from a stranger's repository.
    fn judge(&self, command: &[String], scope: AgentScope) -> AgentEntryState {
        match launcher::length_in(command) {
            None => AgentEntryState::Foreign,
            Some(length) if self.launcher(scope) == Ok(&command[..length]) => AgentEntryState::Installed,
            Some(_) => AgentEntryState::Stale,
        }
    }

    fn change_for(&self, target: &Target, state: AgentEntryState) -> AgentChange {
        use {AgentAction::*, AgentEntryState::*};
        match (self.options.action, state) {
            (Status, _) | (Install, Installed) | (Uninstall, Absent) => AgentChange::None,
            _ if !target.may_write || (state == Foreign && !self.options.force) => AgentChange::Skipped,
            (Install, Absent) => AgentChange::Added,
            (Install, _) => AgentChange::Updated,
            (Uninstall, _) => AgentChange::Removed,
        }
    }

    fn edit(&self, target: &Target, file: &mut File, change: AgentChange, old: Option<&[String]>) -> Result<(), Error> {
        let (format, text) = (target.harness.format, file.text().unwrap_or_default());
        let edited = match change {
            AgentChange::None | AgentChange::Skipped => return Ok(()),
            AgentChange::Added => format.add(file.text(), self.launcher(target.scope)?).map(Some),
            AgentChange::Updated => {
                let launcher = self.launcher(target.scope)?;
                let replace = || format.add(format.remove(text)?.as_deref(), launcher);
                let relaunch = |length| format.relaunch(text, length, launcher);
                old.and_then(launcher::length_in).map_or_else(replace, relaunch).map(Some)
            }
            AgentChange::Removed => {
                format.remove(text).map(|rest| rest.or_else(|| file.is_linked.then(|| format.empty().to_owned())))
            }
        };
        file.set_text(edited.map_err(|fault| unusable(file, &fault))?);
        Ok(())
    }

    fn note(&self, target: &Target, config: &AgentConfig) -> Option<String> {
        let note = match (config.change, config.state) {
            (AgentChange::Added | AgentChange::Updated, _) => target.harness.next_step,
            (AgentChange::Skipped, _) if !target.may_write => {
                "Its only config is in the home folder. Name it with --harness to change that."
            }
            (AgentChange::Skipped, _) => {
                "Its entry is not a plain fallow-mcp command. --force changes it all the same."
            }
            (AgentChange::None, AgentEntryState::Stale) => match self.launcher(target.scope) {
                Ok(launcher) => return Some(format!("`install` would start it with `{}`.", launcher.join(" "))),
                Err(error) => return Some(error.message),
            },
            _ => return None,
        };
        Some(note.to_owned())
    }
}

fn command_in(target: &Target, file: &File) -> Result<Option<Vec<String>>, Error> {
    target.harness.format.command(file.text().unwrap_or_default()).map_err(|fault| unusable(file, &fault))
}

fn unusable(file: &File, Fault { line, cause }: &Fault) -> Error {
    Error::new(ErrorCode::InvalidConfig, format!("cannot use {}:{line}: {cause}", file.shown)).with_help(
        "Correct that line, or leave its agent out by naming the others with --harness. No file was changed.",
    )
}
