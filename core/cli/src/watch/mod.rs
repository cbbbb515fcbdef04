//! `fallow watch`: the bare run, again after each change.
//!
//! The core cannot wait. Each call is one round, which names the folders to watch; `npm/watch.js` watches them and
//! calls again with the paths that were touched.

mod changes;
mod witness;

use std::cell::Cell;
use std::sync::{Arc, Mutex, MutexGuard};

use clap::{Arg, ArgAction, Command};
use fallow_api::operations::combined::Combined;
use fallow_findings::Headline;
use fallow_graph::FactStore;
use fallow_host::{Error, ErrorCode, Host, SlashPath};
use fallow_project::find_root;

use self::witness::{Seen, Witness};
use crate::failure::{self, usage_error};
use crate::formats::Format;
use crate::human::View;
use crate::nesting::Typed;
use crate::output::Output;
use crate::rerun::Rerun;
use crate::screen::{self, FAINT, Screen};
use crate::{Invocation, Outcome, Sink, Terminal, args, execute};

pub(crate) const COMMAND: &str = "watch";
const NO_CLEAR: &str = "no-clear";
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

pub(crate) fn command() -> (&'static str, Command) {
    let no_clear = Arg::new(NO_CLEAR).long(NO_CLEAR).help("Keep earlier reports on the screen");
    let bare = args::command_for::<Combined>();
    let about = "Analyze again after each change, and show which findings are new and which are gone";
    (COMMAND, bare.name(COMMAND).about(about).arg(no_clear.action(ArgAction::SetTrue)))
}

/// The command line of a caller that can wait for files to change.
#[derive(Default)]
pub struct Watcher {
    last: Mutex<Option<Round>>,
}

impl Watcher {
    /// As [`crate::run`]. While an outcome names folders to watch, call again with the same `args` and the paths that
    /// were `touched` there. If nothing that matters has changed, the outcome has no text.
    pub fn run(
        &self,
        host: Arc<dyn Host>,
        args: Vec<String>,
        terminal: &Terminal,
        progress: Sink,
        touched: &[String],
    ) -> Outcome {
        crate::run_in(host, args, terminal, progress, Some((self, touched)))
    }

    fn last(&self) -> MutexGuard<'_, Option<Round>> {
        self.last.lock().expect("nothing panics under this lock")
    }
}

#[derive(Default)]
struct Round {
    root: SlashPath,
    store: Arc<FactStore>,
    seen: Seen,
    watched: Vec<String>,
    /// Those of the last run that did not end in an error.
    findings: Option<Vec<Headline>>,
    error: Option<Error>,
}

/// What a round gives to its run, and takes from it.
pub(crate) struct Warm {
    pub store: Arc<FactStore>,
    pub findings: Cell<Option<Vec<Headline>>>,
}

pub(crate) fn round(invocation: &Invocation, watcher: Option<(&Watcher, &[String])>) -> Result<Outcome, Error> {
    let &Invocation { host, args, terminal, .. } = invocation;
    let Some((watcher, touched)) = watcher else {
        return Err(usage_error("this program cannot wait for files to change".to_owned())
            .with_help("Run `fallow watch` from the npm package, where Node does the waiting."));
    };
    let earlier = watcher.last().take();
    let is_first = earlier.is_none();
    let earlier = earlier.map_or_else(|| start(invocation), Ok)?;
    if !is_first && !earlier.seen.has_changed(&**host, touched) {
        return Ok(Outcome { watched: watcher.last().insert(earlier).watched.clone(), ..Outcome::default() });
    }

    let witness = Arc::new(Witness::after(&earlier.seen, host.clone()));
    let watching: Arc<dyn Host> = witness.clone();
    let warm = Warm { store: earlier.store.clone(), findings: Cell::default() };
    let progress = invocation.progress.clone();
    let result = execute::<Combined>(&Invocation { host: &watching, warm: Some(&warm), progress, ..*invocation });
    let (mut outcome, error) = match result {
        // No edit to a file can mend these.
        Err(error)
            if is_first && matches!(error.code, ErrorCode::InvalidCliArguments | ErrorCode::InvalidParameters) =>
        {
            return Err(error);
        }
        Err(error) => (failure::outcome(&error, &**host, args, terminal), Some(error)),
        Ok(outcome) => (outcome, None),
    };
    let (seen, findings) = (witness.finish(), warm.findings.take());
    let compared = earlier.findings.as_deref().zip(findings.as_deref());
    let differs = |(before, now): (&[Headline], &[Headline])| {
        before.len() != now.len() || !changes::missing_from(before, now).is_empty()
    };
    // A folder's entries change with each ignored file that comes or goes.
    if is_first || error != earlier.error || !seen.has_same_contents(&earlier.seen) || compared.is_some_and(differs) {
        frame(invocation, compared, &mut outcome)?;
    } else {
        outcome = Outcome::default();
    }
    outcome.watched = seen.folders(&**host, &earlier.root);
    let (findings, watched) = (findings.or(earlier.findings), outcome.watched.clone());
    *watcher.last() = Some(Round { seen, watched, findings, error, root: earlier.root, store: earlier.store });
    Ok(outcome)
}

fn start(&Invocation { host, command, matches, .. }: &Invocation) -> Result<Round, Error> {
    let own = Typed::of(command, matches).matches;
    if own.get_flag("diff_stdin") || own.get_one::<String>("diff_file").is_some_and(|file| file == "-") {
        return Err(usage_error("`fallow watch` cannot read a diff from stdin more than once".to_owned())
            .with_help("Write the diff to a file, and name it with --diff-file."));
    }
    let root = find_root(&**host, args::root(command, matches, &**host)?.as_deref().unwrap_or("."))?;
    Ok(Round { root, ..Round::default() })
}

/// Clears the screen before the report, and says after it what has changed. Other formats keep stdout to themselves.
fn frame(
    &Invocation { host, command, matches, terminal, .. }: &Invocation,
    compared: Option<(&[Headline], &[Headline])>,
    outcome: &mut Outcome,
) -> Result<(), Error> {
    let own = Typed::of(command, matches).matches;
    let output = Output::new(own, &**host)?;
    let is_on_stdout = output.format == Format::Human && output.flags.output_file.is_none();
    let is_tty = if is_on_stdout { terminal.stdout_is_tty } else { terminal.stderr_is_tty };
    if let Some((before, now)) = compared.filter(|_| is_on_stdout || !output.quiet) {
        let root = args::root(command, matches, &**host)?;
        let (screen, root) = (Screen::new(screen::wants_colour(&**host, is_tty)), root.as_deref());
        let mut view = View::new(screen, terminal, &output, Rerun::new(command, matches, root), root);
        changes::render(&mut view, before, now);
        let stream = if is_on_stdout { &mut outcome.stdout } else { &mut outcome.stderr };
        *stream += &format!("\n{}\n", view.finish());
    }
    if !output.quiet {
        let mut screen = Screen::new(screen::wants_colour(&**host, terminal.stderr_is_tty));
        screen.put(FAINT, "Watching for changes. Ctrl-C ends it.").end();
        outcome.stderr += &screen.finish();
    }
    if is_on_stdout && is_tty && !own.get_flag(NO_CLEAR) && host.env("TERM").as_deref() != Some("dumb") {
        outcome.stdout.insert_str(0, CLEAR_SCREEN);
    }
    Ok(())
}
