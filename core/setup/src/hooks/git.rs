//! The pre-commit hook, placed where whatever manages the repository's hooks will not overwrite it.

use fallow_host::{Error, ErrorCode, SlashPath};
use fallow_project::git::Git;

use super::script::{self, SHEBANG};
use super::{HookReport, HookTarget, HooksAction, Job, joint_state, lefthook, simple_git_hooks};
use crate::agent::{AgentChange, AgentEntryState};
use crate::block::{self, Markers};
use crate::files::File;

/// What a manager's config starts.
const MANAGED_SCRIPT: &str = ".fallow-pre-commit.sh";
/// Where a hook in another language goes. It has no extension, by which Node would refuse it.
const MOVED_HOOK: &str = "pre-commit-before-fallow";
const SHELLS: &[&str] = &["sh", "bash", "dash", "ash", "ksh", "zsh"];

/// A tool that writes git's hooks from a config of its own.
pub(super) struct Manager {
    pub name: &'static str,
    pub config: SlashPath,
    pub next_step: &'static str,
    /// The config with or without the entry; `None` if a person has to make the edit.
    pub edit: fn(&File, &Entry, bool) -> Result<Option<String>, Error>,
}

pub(super) struct Entry {
    pub markers: Markers,
    /// Unique among the projects of the repository.
    pub name: String,
    pub command: String,
}

pub(super) fn visit(job: &mut Job) -> Result<HookReport, Error> {
    let top = job.top.clone().ok_or_else(|| {
        Error::new(ErrorCode::InvalidRoot, format!("{} is not in a git repository", job.machine.root))
            .with_help("Run `git init` first.")
    })?;
    let git = Git::at(job.machine.host, &top, &job.machine.root);
    let folder =
        |args: &[&str]| match git.output(args) {
            Ok(path) => Ok(top.join(path.trim_end_matches(['\r', '\n']))),
            Err(cause) => Err(Error::new(ErrorCode::InvalidRoot, format!("cannot find git's hooks: {cause}"))
                .with_help(cause.remedy())),
        };
    let hooks = folder(&["rev-parse", "--git-path", "hooks"])?;
    let git_dir = folder(&["rev-parse", "--git-common-dir"])?;

    // Husky 9 generates `_`, whose hooks start those one folder up. Husky 8 points git at `.husky` itself.
    if hooks.file_name() == "_" || hooks.file_name() == ".husky" {
        let folder = if hooks.file_name() == "_" { hooks.dir() } else { hooks };
        return in_hook_file(job, "husky", &folder, None);
    }
    if let Some(manager) = lefthook::find(job, &top).or_else(|| simple_git_hooks::find(job, &top)) {
        return through_manager(job, &manager);
    }
    if hooks == git_dir.join("hooks") && job.machine.exists(&top.join(".husky")) {
        return in_hook_file(
            job,
            "husky",
            &top.join(".husky"),
            Some("Husky is not active yet. Run your `prepare` script."),
        );
    }
    if job.installs() && !job.options.force && hooks.below(&top).or(hooks.below(&git_dir)).is_none() {
        let message = format!("core.hooksPath is {hooks}, which other repositories may share");
        return Err(Error::new(ErrorCode::InvalidConfig, message)
            .with_help("Run `git config core.hooksPath .git/hooks` here, or install there with --force."));
    }
    in_hook_file(job, "git", &hooks, None)
}

fn name_of(project: &SlashPath) -> String {
    if project.is_empty() { "fallow".to_owned() } else { format!("fallow {}", project.escape_debug()) }
}

fn markers(project: &SlashPath) -> Markers {
    let name = name_of(project);
    Markers { begin: format!("# >>> {name} >>>"), end: format!("# <<< {name} <<<") }
}

fn through_manager(job: &mut Job, manager: &Manager) -> Result<HookReport, Error> {
    let command = format!("sh {}", script::from_top(&job.project.join(MANAGED_SCRIPT)));
    let entry = Entry { markers: markers(&job.project), name: name_of(&job.project), command };
    let text = [SHEBANG, &script::pre_commit(&job.project, false)].concat();
    let (action, installs) = (job.options.action, job.installs());
    let file = job.files.open(job.machine, &manager.config)?;
    let mentions =
        |file: &File| file.text().is_some_and(|text| text.contains(&job.project.join(MANAGED_SCRIPT).to_string()));
    let had_entry = mentions(file) || entry.markers.find(file)?.is_some();
    let needs_edit = action != HooksAction::Status && had_entry != installs;
    let edited = if needs_edit { (manager.edit)(file, &entry, installs)? } else { None };
    let is_left_to_user = needs_edit && edited.is_none();
    if edited.is_some() {
        file.set_text(edited);
    }
    let runner = (HookTarget::Git, manager.name);
    let (shown, command) = (job.machine.show(&manager.config), &entry.command);
    if is_left_to_user && !installs {
        // Without its script, the entry would stop every commit.
        let note = Some(format!("Take `{command}` out of {shown}, and uninstall again."));
        let report = job.report(runner, &manager.config, AgentEntryState::Installed, None);
        return Ok(HookReport { change: AgentChange::Skipped, note, ..report });
    }
    let state = joint_state(job.own_script(&job.machine.root.join(MANAGED_SCRIPT), text)?, had_entry);
    let mut report = job.report(runner, &manager.config, state, Some(manager.next_step));
    if is_left_to_user {
        report.change = AgentChange::Skipped;
        report.note = Some(format!("Add `{command}` to the pre-commit hook in {shown}. {}", manager.next_step));
    } else if report.change == AgentChange::Removed {
        report.note = Some(manager.next_step.to_owned());
    }
    Ok(report)
}

fn in_hook_file(job: &mut Job, runner: &str, folder: &SlashPath, next_step: Option<&str>) -> Result<HookReport, Error> {
    let (path, markers) = (folder.join("pre-commit"), markers(&job.project));
    let block = markers.around(&script::pre_commit(&job.project, runner == "husky"));
    let file = job.files.open(job.machine, &path)?;
    let (text, found) = (file.text().unwrap_or(SHEBANG).to_owned(), markers.find(file)?);
    let state = match found.clone() {
        None => AgentEntryState::Absent,
        Some(range) if text[range.clone()] == block => AgentEntryState::Installed,
        Some(_) => AgentEntryState::Stale,
    };
    let report = job.report((HookTarget::Git, runner), &path, state, next_step);
    let handover = format!("{SHEBANG}exec \"$(dirname -- \"$0\")/{MOVED_HOOK}\" \"$@\"\n");
    let edited = match (report.change, found) {
        (AgentChange::Added, _) => {
            let text = if is_shell(&text) { text } else { move_aside(job, folder, text).map(|()| handover)? };
            let at = after_preamble(&text);
            Some(block::put(&text, at..at, &block, "\n"))
        }
        (AgentChange::Updated, Some(range)) => Some(block::put(&text, range, &block, "\n")),
        (AgentChange::Removed, Some(range)) => match block::put(&text, range, "", "\n") {
            rest if rest == handover => job.files.open(job.machine, &folder.join(MOVED_HOOK))?.take_text(),
            rest => Some(rest),
        },
        _ => return Ok(report),
    };
    let file = job.files.open(job.machine, &path)?;
    file.set_text(edited.filter(|text| text != SHEBANG || file.is_linked));
    file.is_program = true;
    Ok(report)
}

fn move_aside(job: &mut Job, folder: &SlashPath, text: String) -> Result<(), Error> {
    let is_linked = job.files.open(job.machine, &folder.join("pre-commit"))?.is_linked;
    let moved = job.files.open(job.machine, &folder.join(MOVED_HOOK))?;
    if is_linked || moved.text().is_some() {
        let hook = job.machine.show(&folder.join("pre-commit"));
        return Err(Error::new(
            ErrorCode::AlreadyExists,
            format!("{hook} is no shell script, and cannot be moved aside"),
        )
        .with_help("Have it run `fallow audit --staged --gate-marker pre-commit`, and fail on exit code 1."));
    }
    moved.set_text(Some(text));
    moved.is_program = true;
    Ok(())
}

/// Git and husky give a file without `#!` to `sh`.
fn is_shell(text: &str) -> bool {
    let interpreter = text.lines().next().and_then(|line| line.strip_prefix("#!"));
    interpreter.is_none_or(|line| line.split([' ', '\t', '/']).any(|word| SHELLS.contains(&word)))
}

/// The block goes first, where no `exec` or `exit` can skip it. Husky 8's line reruns the file, so it stays above.
fn after_preamble(text: &str) -> usize {
    let is_preamble = |&(at, line): &(usize, &str)| {
        (at == 0 && line.starts_with("#!")) || (line.starts_with(". ") && line.contains("/husky.sh"))
    };
    block::lines(text).filter(is_preamble).last().map_or(0, |(at, line)| at + line.len())
}
