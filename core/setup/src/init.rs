//! The files of a first set-up: a config, a block in AGENTS.md and the git hook.

use fallow_host::{Error, ErrorCode, Host, SlashPath};
use fallow_project::Config;
use fallow_project::editing::line_ending;
use serde::Serialize;
use tsify::Tsify;

use crate::block::{self, Markers};
use crate::files::Files;
use crate::hooks::{self, HookReport, HookTarget, HooksAction};
use crate::machine::Machine;
use crate::recommend::proposed_config;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ConfigFormat {
    Json,
    Toml,
}

#[derive(Default)]
pub struct Options<'a> {
    pub config: Option<ConfigFormat>,
    /// What to do and the command to run first, for AGENTS.md.
    pub tasks: Option<&'a [(&'a str, &'a str)]>,
    pub hooks: bool,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct InitOutput {
    /// The files that were made or changed, from the root.
    pub written: Vec<String>,
    pub hooks: Vec<HookReport>,
    /// Whether this run turned the `setup` step off.
    pub declined: bool,
}

/// Writes every file or none. `root` is absolute, with links resolved.
pub fn run(host: &dyn Host, root: SlashPath, options: &Options) -> Result<InitOutput, Error> {
    let (machine, mut files) = (Machine { host, root }, Files::default());
    if let Some(format) = options.config {
        add_config(&machine, &mut files, format)?;
    }
    if let Some(tasks) = options.tasks {
        add_guide(&machine, &mut files, tasks)?;
    }
    let git = hooks::Options { action: HooksAction::Install, target: Some(HookTarget::Git), ..Default::default() };
    let hooks = if options.hooks { hooks::plan(&machine, git, &mut files)? } else { Vec::new() };
    files.write(host)?;
    Ok(InitOutput { written: files.changed().map(|file| file.shown.clone()).collect(), hooks, declined: false })
}

fn add_config(machine: &Machine, files: &mut Files, format: ConfigFormat) -> Result<(), Error> {
    // One in a folder above counts too: a new file here would take its place.
    if let Some(path) = Config::load(machine.host, &machine.root, None)?.0.path {
        return Err(Error::new(ErrorCode::AlreadyExists, format!("this project already has a config, {path}"))
            .with_help("Edit that file. `fallow recommend` lists the settings worth a look."));
    }
    let config = proposed_config(machine)?;
    let (name, text) = match format {
        ConfigFormat::Json => (".fallowrc.json", format!("{config:#}\n")),
        ConfigFormat::Toml => {
            ("fallow.toml", format!("#:schema {}\n{TOML_BODY}", config["$schema"].as_str().unwrap_or_default()))
        }
    };
    files.open(machine, &machine.root.join(name))?.set_text(Some(text));
    Ok(())
}

const TOML_BODY: &str = "
# Files that nothing imports but that do run, beyond those that `fallow list` shows.
entry = []
# Files to leave out of every analysis.
ignorePatterns = []

# \"error\", \"warn\" or \"off\" for each rule.
[rules]
";

fn add_guide(machine: &Machine, files: &mut Files, tasks: &[(&str, &str)]) -> Result<(), Error> {
    let markers = Markers { begin: "<!-- fallow:begin -->".to_owned(), end: "<!-- fallow:end -->".to_owned() };
    let rows: String = tasks.iter().map(|(task, command)| format!("| {task} | `{command}` |\n")).collect();
    let guide = markers.around(&format!(
        "## Checking changes with fallow\n\n\
         Run the installed `fallow`; do not download one. These commands change no file. Add `--format json` for data.\n\
         Exit code 1 means findings, and 2 that the command could not run.\n\n\
         | Before you | Run |\n|---|---|\n{rows}\n"
    ));
    let file = files.open(machine, &machine.root.join("AGENTS.md"))?;
    let text = file.text().unwrap_or_default();
    let (range, gap) = match markers.find(file)? {
        Some(range) => (range, ""),
        None => (text.len()..text.len(), if text.is_empty() { "" } else { "\n" }),
    };
    file.set_text(Some(block::put(text, range, &[gap, &guide].concat(), line_ending(text))));
    Ok(())
}
