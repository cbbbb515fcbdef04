//! What the server takes from its command line and environment.

use std::time::Duration;

use fallow_api::reference::tools::SERVER;
use fallow_api::{EXIT_ERROR, VERSION};
use fallow_host::Host;

use crate::listing;

const ENVIRONMENT: &str = "\
Environment:
  FALLOW_TIMEOUT_SECS          How long one call may run [default: 120]
  FALLOW_MCP_MAX_OUTPUT_BYTES  The most bytes in an answer [default: 40000]
  FALLOW_MCP_WARM_SESSION      0 keeps no parsed files between calls
  FALKORDB_URL                 The database that holds the team's store";

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(120);
/// A Node timer that is set any later fires at once.
const LONGEST_TIME_LIMIT: Duration = Duration::from_millis(i32::MAX as u64);

#[derive(Debug)]
pub struct Settings {
    /// How long one call may run, not counting its wait for earlier calls.
    pub time_limit: Duration,
    /// The names of the tools to offer.
    pub tools: Vec<&'static str>,
    /// The team's store, for the docs calls that name none.
    pub org: Option<String>,
}

/// Why the server does not run: an answer such as `--help` for stdout (code 0), or an error for stderr.
#[derive(Debug)]
pub struct Exit {
    pub text: String,
    pub code: u8,
}

impl Exit {
    pub(crate) fn error(message: impl std::fmt::Display) -> Self {
        Self { text: format!("error: {message}\n"), code: EXIT_ERROR }
    }
}

impl Settings {
    /// `args` leaves out the program's name.
    pub fn read(host: &dyn Host, args: Vec<String>) -> Result<Self, Exit> {
        let tools = clap::Arg::new("tools")
            .long("tools")
            .value_name("NAMES")
            .value_delimiter(',')
            .action(clap::ArgAction::Append)
            .default_value("all")
            .help("The tools to offer: core, families such as dead-code or trace, or single tools");
        let matches = clap::Command::new(SERVER)
            .version(VERSION)
            .about("Serves fallow's analyses to an MCP client over stdin and stdout.")
            .arg(tools)
            .arg(clap::Arg::new("org").long("org").value_name("NAME").help("The team's store, for the docs tools"))
            .after_help(ENVIRONMENT)
            .no_binary_name(true)
            .try_get_matches_from(args)
            .map_err(|stop| Exit { text: stop.to_string(), code: if stop.use_stderr() { EXIT_ERROR } else { 0 } })?;
        let (time_limit, org) = (time_limit(host).map_err(Exit::error)?, matches.get_one("org").cloned());
        let words: Vec<&str> =
            matches.get_many::<String>("tools").into_iter().flatten().map(|word| word.trim()).collect();
        Ok(Self { time_limit, org, tools: listing::select(&words).map_err(Exit::error)? })
    }
}

pub(crate) fn time_limit(host: &dyn Host) -> Result<Duration, String> {
    let Some(text) = host.env("FALLOW_TIMEOUT_SECS").filter(|text| !text.is_empty()) else {
        return Ok(DEFAULT_TIME_LIMIT);
    };
    match text.trim().parse::<f64>() {
        Ok(seconds) if seconds > 0.0 => Ok(Duration::from_secs_f64(seconds.min(LONGEST_TIME_LIMIT.as_secs_f64()))),
        _ => Err(format!("FALLOW_TIMEOUT_SECS is {text:?}. Set it to a number of seconds above 0.")),
    }
}

#[cfg(test)]
mod tests {
    use fallow_host::MemoryHost;

    use super::*;

    fn time_limit(text: &str) -> Result<Duration, Exit> {
        let host = MemoryHost::default().with_env("FALLOW_TIMEOUT_SECS", text);
        Settings::read(&host, Vec::new()).map(|settings| settings.time_limit)
    }

    #[test]
    fn the_time_limit_is_any_positive_number_of_seconds() {
        assert_eq!(time_limit("").unwrap(), DEFAULT_TIME_LIMIT);
        assert_eq!(time_limit("1.5").unwrap(), Duration::from_millis(1500));
        assert_eq!(time_limit("1e99").unwrap().as_secs(), LONGEST_TIME_LIMIT.as_secs());
        for text in ["0", "-1", "NaN", "soon"] {
            assert!(time_limit(text).unwrap_err().text.contains("FALLOW_TIMEOUT_SECS"), "{text}");
        }
    }
}
