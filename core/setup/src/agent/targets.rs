//! Decides which config files a request is about.

use fallow_host::{Error, ErrorCode, SlashPath};

use super::harness::{HARNESSES, Harness};
use super::{AgentAction, AgentHarness, AgentScope, Options};
use crate::machine::Machine;

pub(super) struct Target {
    pub harness: &'static Harness,
    pub scope: AgentScope,
    pub path: SlashPath,
    /// False for a file in the home folder that the user did not ask for.
    pub may_write: bool,
}

pub(super) fn choose(machine: &Machine, options: Options) -> Result<Vec<Target>, Error> {
    let is_status = options.action == AgentAction::Status;
    if !is_status && !options.user && machine.root_is_home() {
        return Err(Error::new(ErrorCode::InvalidRoot, "the home folder is not a project")
            .with_help("Run this in a project, or pass --user to change your own settings."));
    }
    let is_auto = options.harnesses.is_empty() || options.harnesses.contains(&AgentHarness::Auto);
    let mut targets = Vec::new();
    for harness in HARNESSES {
        let is_named = options.harnesses.contains(&harness.id);
        let is_in_play = || options.action != AgentAction::Install || !harness.evidence(machine).is_empty();
        if !(is_named || is_auto && is_in_play()) {
            continue;
        }
        let in_project = harness.project_file.filter(|_| !options.user).map(|file| machine.root.join(file));
        if let Some(path) = in_project.clone() {
            targets.push(Target { harness, scope: AgentScope::Project, path, may_write: true });
        }
        if in_project.is_none() || is_status {
            let may_write = !is_status && (options.user || is_named);
            match (harness.user_file)(machine) {
                Some(path) => targets.push(Target { harness, scope: AgentScope::User, path, may_write }),
                None if may_write => return Err(no_home(harness)),
                None => {}
            }
        }
    }
    if targets.is_empty() && options.action == AgentAction::Install {
        return Err(Error::new(ErrorCode::InvalidParameters, "found no sign of a coding agent")
            .with_help("Name one with --harness: claude, codex, cursor, vscode or windsurf."));
    }
    Ok(targets)
}

fn no_home(harness: &Harness) -> Error {
    Error::new(ErrorCode::InvalidParameters, format!("cannot tell where {} keeps its settings", harness.name))
        .with_help("Set HOME, or on Windows USERPROFILE and APPDATA.")
}
