//! Builds the grammar of the command line from the operation registry.

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command};
use fallow_api::{Operation, VERSION, closest};
use fallow_host::{EntryKind, Error, ErrorCode, Host};
use fallow_project::{find_repository, find_root};

use crate::failure::usage_error;
use crate::nesting::{self, Typed};
use crate::output::OutputFlags;
use crate::spellings::{SPELLINGS, Spelling};
use crate::{completions, watch};

/// The id of the optional path that stands for `--within` or `--root`.
pub(crate) const FOLDER: &str = "folder";

/// The heading, never shown, of flags that a command ignores.
const IDLE: &str = "Ignored";

/// Flags of the published package that only add detail, so a CI line with one can still run.
const UNSUPPORTED_FLAGS: [&str; 2] = ["include-dupes", "shared-state"];

const AFTER_HELP: &str = "\
Examples:
  fallow                             Everything, on one screen
  fallow dead-code --unused-exports  One kind of finding
  fallow dupes --threshold 5         Fail above 5% duplicated lines
  fallow health --format json        For scripts and agents

Exit codes: 0 passed, 1 findings failed a gate, 2 the run could not be done.";

pub(crate) fn command() -> Command {
    grammar(&|_| true)
}

/// Enough to parse `args`. A command that they do not name has no flags, since building all of them slows every start.
pub(crate) fn command_to_parse(args: &[String]) -> Command {
    grammar(&|command| {
        let mut names = command.get_name().rsplit(' ').take(1).chain(command.get_all_aliases());
        names.any(|name| name.is_empty() || args.iter().any(|word| word == name))
    })
}

fn grammar(is_needed: &dyn Fn(&Command) -> bool) -> Command {
    let with_flags_if_needed = |name, named: Command, with_flags: fn() -> Command| {
        (name, if is_needed(&named) { with_flags() } else { named })
    };
    macro_rules! commands {
        (commands: $($operation:ty,)*; tools: $($tool:ty,)*) => {
            vec![$(with_flags_if_needed(<$operation>::COMMAND, named::<$operation>(), command_for::<$operation>),)*]
        };
    }
    let all = fallow_api::with_operations!(commands).into_iter().chain(with_own_commands!(commands));
    let all = all.chain([watch::command(), completions::command()]);
    let (mut bare, subcommands): (Vec<_>, Vec<_>) = all.partition(|(name, _)| name.is_empty());
    let (_, bare) = bare.pop().expect("the registry has a bare command");
    let subcommands =
        nesting::nest(
            subcommands,
            &bare,
            |command, above| {
                if is_needed(&command) { with_idle_flags(command, above) } else { command }
            },
        );
    let summary = bare.get_about().cloned().unwrap_or_default();
    let version = Arg::new("version").short('v').short_alias('V').long("version").help("Print the version");
    OutputFlags::augment_args(bare)
        .next_help_heading(None)
        .name("fallow")
        .bin_name("fallow")
        .no_binary_name(true)
        .about(summary)
        .after_help(AFTER_HELP)
        .version(VERSION)
        .disable_version_flag(true)
        .arg(version.action(ArgAction::Version))
        .disable_help_flag(true)
        // One layout for -h and --help: clap's long one takes three lines for each flag.
        .arg(Arg::new("help").short('h').long("help").help("Print help").action(ArgAction::HelpShort).global(true))
        .args(UNSUPPORTED_FLAGS.map(|flag| {
            Arg::new(flag).long(flag).action(ArgAction::SetTrue).global(true).hide(true).help_heading(IDLE)
        }))
        // A script may add flags to those that a package.json script already passes.
        .args_override_self(true)
        .subcommands(subcommands)
}

fn named<O: Operation>() -> Command {
    Command::new(O::COMMAND).visible_aliases(O::ALIASES).about(O::SUMMARY)
}

pub(crate) fn command_for<O: Operation<Request: Args>>() -> Command {
    let command = O::Request::augment_args(named::<O>()).next_help_heading(None);
    let takes_folder = command.get_positionals().next().is_none();
    let folder = Arg::new(FOLDER).value_name("PATH").help("The project folder, or one file to report on");
    let command = command.args(takes_folder.then_some(folder));
    let in_group = SPELLINGS.iter().find(|it| O::COMMAND.contains(' ') && it.commands.contains(&O::COMMAND));
    let command = match in_group {
        Some(Spelling { flag, means, .. }) => command.after_help(format!("With {flag}, this is `fallow {means}`.")),
        None => command,
    };
    // The request's own doc comment has taken the place of the summary.
    command.about(O::SUMMARY).long_about(None)
}

/// Any command accepts the shared flags of the one above it, so that one CI template serves all. Help hides those it ignores.
fn with_idle_flags(command: Command, above: &Command) -> Command {
    let is_own = |arg: &Arg| command.get_arguments().any(|own| own.get_id() == arg.get_id());
    let idle = above.get_arguments().filter(|arg| arg.is_global_set() && !is_own(arg));
    let idle: Vec<Arg> = idle.map(|arg| arg.clone().hide(true).help_heading(IDLE)).collect();
    command.args(idle)
}

/// A line for each typed flag that the command accepts and ignores.
pub(crate) fn idle_flag_notes(command: &Command, matches: &ArgMatches) -> String {
    let Typed { name, command, matches } = Typed::of(command, matches);
    let run = ["fallow", &name].join(" ");
    let idle =
        typed_flags(command, matches).filter(|(flag, arg)| arg.get_help_heading() == Some(IDLE) && *flag != "root");
    idle.map(|(flag, _)| format!("warning: --{flag} has no effect on `{}`\n", run.trim_end())).collect()
}

pub(crate) fn takes_values(arg: &Arg) -> bool {
    arg.get_action().takes_values() && arg.get_num_args().is_none_or(|range| range.takes_values())
}

/// The flags of `command` that were typed.
pub(crate) fn typed_flags<'a>(
    command: &'a Command,
    matches: &'a ArgMatches,
) -> impl Iterator<Item = (&'a str, &'a Arg)> {
    let typed = |arg: &&Arg| matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
    command.get_arguments().filter(typed).filter_map(|arg| Some((arg.get_long()?, arg)))
}

/// Clap accepts the bare run's own flags in front of a command, where nothing would read them.
pub(crate) fn reject_misplaced_flags(command: &Command, matches: &ArgMatches) -> Result<(), Error> {
    let Typed { name, .. } = Typed::of(command, matches);
    match typed_flags(command, matches).find(|(_, arg)| !name.is_empty() && !arg.is_global_set()) {
        None => Ok(()),
        Some((flag, _)) => Err(usage_error(format!("--{flag} cannot come before the command `{name}`"))
            .with_help(format!("A command's own flags follow its name; `fallow {name} --help` lists them."))),
    }
}

fn value(matches: &ArgMatches, id: &str) -> Option<String> {
    matches.try_get_one::<String>(id).ok().flatten().cloned()
}

pub(crate) fn threads(matches: &ArgMatches) -> Option<usize> {
    matches.get_raw("threads")?.next_back()?.to_str()?.parse().ok()
}

/// Each PATH, before or after the command.
fn paths(matches: &ArgMatches) -> impl Iterator<Item = String> {
    let after_command = nesting::steps(matches).filter_map(|(_, matches)| value(matches, FOLDER));
    value(matches, FOLDER).into_iter().chain(after_command)
}

/// The PATH, if it narrows the report: a file, or anything beside `--root`. A folder on its own is the root.
pub(crate) fn part_of_project(command: &Command, matches: &ArgMatches, host: &dyn Host) -> Option<String> {
    let is_file = |typed: &str| host.kind(&host.cwd().join(typed)).is_ok_and(|kind| kind == EntryKind::File);
    path_inside(command, matches, host).filter(|typed| value(matches, "root").is_some() || is_file(typed))
}

/// Warns of a root that is only a part of a package: analyzed alone, it lacks its entry points and its users.
pub(crate) fn partial_root_note(command: &Command, matches: &ArgMatches, host: &dyn Host) -> Option<String> {
    let typed = path_inside(command, matches, host).filter(|_| part_of_project(command, matches, host).is_none())?;
    host.kind(&host.cwd().join(&typed).join("package.json")).is_err().then(|| {
        format!(
            "warning: `{}` is analyzed as a project of its own; --within narrows the report instead\n",
            typed.escape_debug()
        )
    })
}

/// The PATH, if it lies inside the project and the command has a scope.
fn path_inside(command: &Command, matches: &ArgMatches, host: &dyn Host) -> Option<String> {
    let own = Typed::of(command, matches).command;
    let has_scope = own.get_arguments().any(|arg| arg.get_id() == "within" && arg.get_help_heading() != Some(IDLE));
    let [typed] = <[String; 1]>::try_from(Vec::from_iter(paths(matches))).ok()?;
    let named_root = value(matches, "root");
    let root = find_root(host, named_root.as_deref().unwrap_or(".")).ok()?;
    let is_project = named_root.is_some() || host.kind(&root.join("package.json")).is_ok();
    let path = [root.join(&typed), host.cwd().join(&typed)].into_iter().find(|path| host.kind(path).is_ok())?;
    let is_inside =
        path != root && path.below(&root).is_some() && find_repository(host, &path) == find_repository(host, &root);
    (has_scope && is_project && is_inside).then_some(typed)
}

/// The project folder, from `--root` or from a PATH that is no part of a project.
pub(crate) fn root(command: &Command, matches: &ArgMatches, host: &dyn Host) -> Result<Option<String>, Error> {
    if part_of_project(command, matches, host).is_some() {
        return Ok(value(matches, "root"));
    }
    if let Some(word) = &value(matches, FOLDER)
        && !word.contains(['/', '\\', '.'])
        && host.kind(&host.cwd().join(word)).is_err()
    {
        return Err(neither_command_nor_folder(command, word));
    }
    let mut folders = value(matches, "root").into_iter().chain(paths(matches));
    match (folders.next(), folders.next()) {
        (Some(one), Some(other)) => Err(usage_error(format!("two project folders are given: `{one}` and `{other}`"))
            .with_help("Name the project once. Beside --root, PATH must be a part of that project.")),
        (folder, _) => Ok(folder),
    }
}

fn neither_command_nor_folder(command: &Command, word: &str) -> Error {
    let names: Vec<&str> = command.get_subcommands().map(Command::get_name).collect();
    let help = match closest(word, &names) {
        Some(name) => format!("Did you mean `fallow {name}`?"),
        None => "`fallow --help` lists the commands.".to_owned(),
    };
    Error::new(ErrorCode::InvalidRoot, format!("`{word}` is neither a command nor a folder")).with_help(help)
}
