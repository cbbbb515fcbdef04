//! The plain `fallow` binary.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;

use fallow_api::EXIT_ERROR;
use fallow_cli::Terminal;
use fallow_host::OsHost;

fn main() -> ExitCode {
    let terminal = Terminal {
        stdout_is_tty: io::stdout().is_terminal(),
        stderr_is_tty: io::stderr().is_terminal(),
        columns: terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0),
    };
    let args = std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned()).collect();
    let outcome = fallow_cli::run(Arc::new(OsHost::default()), args, &terminal, Arc::new(write_stderr));

    let written = io::stdout().write_all(outcome.stdout.as_bytes()).and_then(|()| io::stdout().flush());
    write_stderr(&outcome.stderr);
    match written {
        // A reader such as `head` may leave early; the verdict stands.
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            write_stderr(&format!("error: cannot write the report: {cause}\n"));
            ExitCode::from(EXIT_ERROR)
        }
        _ => ExitCode::from(outcome.exit_code),
    }
}

/// A failure here has nowhere to be reported.
fn write_stderr(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
