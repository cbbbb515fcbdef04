//! Shows an error: on stderr for a person, as JSON on stdout for a program.

use fallow_api::{EXIT_ERROR, ReportFooter, error_json};
use fallow_host::{Error, ErrorCode, Host};

use crate::formats::Format;
use crate::output::guess_format;
use crate::screen::{self, BAD, PLAIN, STRONG, Screen};
use crate::{Outcome, Terminal};

pub(crate) fn usage_error(message: String) -> Error {
    Error::new(ErrorCode::InvalidCliArguments, message)
}

/// Clap writes paragraphs: the cause, any tips, the usage and a pointer to help.
pub(crate) fn from_clap(error: &clap::Error) -> Error {
    let text = error.render().to_string();
    let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    let tip =
        [("tip: a similar", "A similar"), ("tip: some similar", "Some similar")].iter().find_map(|(start, ours)| {
            text.lines().find_map(|line| line.trim().strip_prefix(start)).map(|tip| format!("{ours}{tip}. "))
        });
    usage_error(cause.lines().map(str::trim).collect::<Vec<_>>().join(" "))
        .with_help(format!("{}Add --help to see what is accepted.", tip.unwrap_or_default()))
}

pub(crate) fn outcome(error: &Error, host: &dyn Host, args: &[String], terminal: &Terminal) -> Outcome {
    let mut outcome = Outcome { exit_code: EXIT_ERROR, ..Outcome::default() };
    match guess_format(args, host) {
        Format::Json => outcome.stdout = error_json(error) + "\n",
        _ => {
            let mut screen = Screen::new(screen::wants_colour(host, terminal.stderr_is_tty));
            show(&mut screen, error);
            outcome.stderr = screen.finish();
        }
    }
    outcome
}

pub(crate) fn show(screen: &mut Screen, error: &Error) {
    screen.put(BAD, "error: ").put(PLAIN, &error.message).end();
    if let Some(help) = &error.help {
        screen.put(STRONG, "help: ").put(PLAIN, help).end();
    }
}

/// What the run failed on, if it did.
pub(crate) fn causes(footer: &ReportFooter) -> Option<String> {
    let causes: Vec<&str> = footer.failed_gates().map(|gate| gate.cause.as_str()).collect();
    (!causes.is_empty()).then(|| causes.join(", "))
}
