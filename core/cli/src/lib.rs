//! The command line: arguments in, text and an exit code out. It prints nothing itself.

use std::sync::Arc;

use fallow_host::Host;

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
}

/// Runs one command. `args` come without the program's name, and `progress` writes to stderr at once.
pub fn run(
    _host: Arc<dyn Host>,
    args: Vec<String>,
    _terminal: &Terminal,
    _progress: Arc<dyn Fn(&str) + Send + Sync>,
) -> Outcome {
    let command = clap::Command::new("fallow").version(fallow_api::VERSION).no_binary_name(true);
    match command.try_get_matches_from(args) {
        Ok(_) => Outcome::default(),
        Err(error) if error.use_stderr() => {
            Outcome { stderr: error.to_string(), exit_code: fallow_api::EXIT_ERROR, ..Outcome::default() }
        }
        Err(help) => Outcome { stdout: help.to_string(), ..Outcome::default() },
    }
}
