//! `fallow completions`: a script that teaches a shell the grammar.

use clap::builder::Resettable::Reset;
use clap::{Arg, Command, Id, value_parser};
use clap_complete::Shell;
use fallow_api::VERSION;

use crate::nesting::Typed;
use crate::{Invocation, Outcome, args};

pub(crate) const COMMAND: &str = "completions";
const SHELL: &str = "shell";

pub(crate) fn command() -> (&'static str, Command) {
    let shell = Arg::new(SHELL).value_name("SHELL").help("The shell that will load it").required(true);
    let command = Command::new(COMMAND).about("Print a script that completes commands and flags in a shell");
    (COMMAND, command.arg(shell.value_parser(value_parser!(Shell))))
}

pub(crate) fn script(&Invocation { command, matches, .. }: &Invocation) -> Outcome {
    let shell = *Typed::of(command, matches).matches.get_one::<Shell>(SHELL).expect("it is required");
    // A command borrows its names for good, and the process ends with this answer.
    let grammar = Box::leak(Box::new(args::command()));
    grammar.build();
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut offered(grammar).version(VERSION), "fallow", &mut script);
    Outcome { stdout: String::from_utf8_lossy(&script).into_owned(), ..Outcome::default() }
}

/// What help shows of a built command. The generators would also offer the flags that it ignores.
fn offered(command: &'static Command) -> Command {
    // zsh would take the name of a command for the PATH that may come before it.
    let is_offered = |arg: &&Arg| !(arg.is_hide_set() || (arg.is_positional() && command.has_subcommands()));
    let alone = |arg: &Arg| arg.clone().global(false).conflicts_with(Reset::<Id>).requires(Reset::<Id>);
    Command::new(command.get_name())
        .about(command.get_about().cloned().unwrap_or_default())
        .visible_aliases(command.get_visible_aliases())
        .disable_help_flag(true)
        .disable_help_subcommand(true)
        .disable_version_flag(true)
        .args(command.get_arguments().filter(is_offered).map(alone))
        .subcommands(command.get_subcommands().filter(|inner| inner.get_name() != "help").map(offered))
}
