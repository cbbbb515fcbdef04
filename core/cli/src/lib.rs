//! The command line: arguments in, text and an exit code out.
//!
//! Its commands and their flags come from the operation registry; this crate adds only how an answer is shown.
//! It prints nothing itself, so the same code serves the plain binary, the addon and WebAssembly.

/// As `fallow_api::with_operations!`, for the commands that are no tool and no Node function.
macro_rules! with_own_commands {
    ($callback:ident) => {
        $callback! {
            commands:
            fallow_api::operations::viz::Viz,
            fallow_api::operations::runtime::upload::UploadCoverage,
            fallow_api::operations::docs::index::IndexRepos,
            fallow_mcp::http::Serve,
            fallow_api::operations::similar::upkeep::SetUpModel,
            fallow_api::operations::similar::upkeep::ShowModelStatus,
            fallow_api::operations::similar::upkeep::ClearVectors,
            $crate::manifest::Manifest,
            ;
            tools:
        }
    };
}

mod args;
mod completions;
mod failure;
mod formats;
mod human;
mod manifest;
mod nesting;
mod output;
mod progress;
#[cfg(test)]
mod references;
mod report;
mod rerun;
mod screen;
mod spellings;
mod watch;

use std::cell::OnceCell;
use std::sync::Arc;

use clap::builder::StyledStr;
use clap::{ArgMatches, Command, FromArgMatches};
use fallow_api::{Context, Operation, Policy};
use fallow_host::{Error, Host, parallel};

use crate::human::Human;
use crate::nesting::Typed;
use crate::output::Output;
use crate::progress::ProgressLine;
use crate::report::Report;
use crate::watch::Warm;
pub use crate::watch::Watcher;

#[derive(Debug, Clone, Copy, Default)]
pub struct Terminal {
    pub stdout_is_tty: bool,
    pub stderr_is_tty: bool,
    pub columns: Option<u16>,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub stdout: String,
    pub stderr: String,
    pub exit_code: u8,
    /// The folders to watch before the next round; see [`Watcher::run`].
    pub watched: Vec<String>,
}

type Sink = Arc<dyn Fn(&str) + Send + Sync>;

/// Runs one command. `args` come without the program's name, and `progress` writes to stderr at once.
///
/// The analysis is not freed, since the process is expected to end. A long-lived caller uses `fallow_api::Engine`.
pub fn run(host: Arc<dyn Host>, args: Vec<String>, terminal: &Terminal, progress: Sink) -> Outcome {
    run_in(host, args, terminal, progress, None)
}

fn run_in(
    host: Arc<dyn Host>,
    args: Vec<String>,
    terminal: &Terminal,
    progress: Sink,
    watcher: Option<(&Watcher, &[String])>,
) -> Outcome {
    let args = spellings::respell(args);
    let mut command = args::command_to_parse(&args);
    let parsed = command.try_get_matches_from_mut(&args).and_then(|matches| {
        let Some(part) = args::part_of_project(&command, &matches, &*host) else { return Ok(matches) };
        command.try_get_matches_from_mut([&format!("--within={part}")].into_iter().chain(&args))
    });
    let show_help = |text: StyledStr| {
        let colour = screen::wants_colour(&*host, terminal.stdout_is_tty);
        Ok(Outcome { stdout: if colour { text.ansi().to_string() } else { text.to_string() }, ..Outcome::default() })
    };
    let outcome = match parsed {
        Ok(matches) => match Typed::of(&command, &matches) {
            group if nesting::is_group(&group.name) => show_help(group.command.clone().render_help()),
            _ => {
                let (host, args, command, matches) = (&host, &args[..], &command, &matches);
                let invocation = || Invocation { host, args, command, matches, terminal, progress, warm: None };
                parallel::with_workers(args::threads(matches), || dispatch(&invocation(), watcher)).flatten()
            }
        },
        Err(error) if error.use_stderr() => Err(failure::from_clap(&error)),
        Err(help) => show_help(help.render()),
    };
    outcome.unwrap_or_else(|error| failure::outcome(&error, &*host, &args, terminal))
}

struct Invocation<'a> {
    host: &'a Arc<dyn Host>,
    args: &'a [String],
    command: &'a Command,
    matches: &'a ArgMatches,
    terminal: &'a Terminal,
    progress: Sink,
    /// Present in a round of `fallow watch`.
    warm: Option<&'a Warm>,
}

fn dispatch(invocation: &Invocation, watcher: Option<(&Watcher, &[String])>) -> Result<Outcome, Error> {
    args::reject_misplaced_flags(invocation.command, invocation.matches)?;
    let name = Typed::of(invocation.command, invocation.matches).name;
    macro_rules! execute_named {
        (commands: $($operation:ty,)*; tools: $($tool:ty,)*) => {
            $(if name == <$operation>::COMMAND {
                return execute::<$operation>(invocation);
            })*
        };
    }
    fallow_api::with_operations!(execute_named);
    with_own_commands!(execute_named);
    match name.as_str() {
        watch::COMMAND => watch::round(invocation, watcher),
        completions::COMMAND => Ok(completions::script(invocation)),
        _ => unreachable!("the grammar is built from the same lists"),
    }
}

fn execute<O: Human>(invocation: &Invocation) -> Result<Outcome, Error> {
    let &Invocation { host, command, matches, terminal, ref progress, warm, .. } = invocation;
    let own_matches = Typed::of(command, matches).matches;
    let request = O::Request::from_arg_matches(own_matches).map_err(|error| failure::from_clap(&error))?;
    let output = Output::new(own_matches, &**host)?;
    report::check_formats_before_editing::<O>(&output)?;
    let progress = (!output.quiet).then(|| ProgressLine::start(host.clone(), terminal.stderr_is_tty, progress.clone()));
    let context = Context {
        root: args::root(command, matches, &**host)?,
        policy: Policy { fail_on_issues: output.fail_on_issues, for_person: output.format.is_for_person() },
        progress: progress.as_ref().map(ProgressLine::callback),
        one_shot: warm.is_none(),
        store: warm.map(|warm| warm.store.clone()),
        from_command_line: true,
        confirm: human::confirmation(host, terminal, &invocation.progress),
        ..Context::new(host.clone())
    };
    let response = O::run(&context, &request);
    progress.inspect(|line| line.finish());
    let response = response?;
    warm.inspect(|warm| warm.findings.set(O::findings(&response)));

    let root = context.root.as_deref();
    let report = Report::<O> {
        invocation,
        output: &output,
        root,
        request: &request,
        response: &response,
        findings: OnceCell::new(),
    };
    let mut outcome = report.deliver()?;
    outcome.stderr.insert_str(
        0,
        &(args::idle_flag_notes(command, matches)
            + &args::partial_root_note(command, matches, &**host).unwrap_or_default()),
    );
    outcome.stderr += &O::notes(&request, &response);
    outcome.exit_code = outcome.exit_code.max(O::exit_code(&request, &response));
    if context.one_shot {
        std::mem::forget(response);
    }
    Ok(outcome)
}
