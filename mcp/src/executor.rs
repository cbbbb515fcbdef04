//! The seam between the protocol and analysis.

use std::time::Duration;

use fallow_api::{EXIT_ERROR, error_json};
use fallow_host::{Error, ErrorCode};
use serde_json::{Value, json};

/// Runs operations away from the protocol's thread. The server starts one call at a time.
pub trait Executor: Send + 'static {
    /// Gives the operation's response as JSON. Keeping the time limit is the executor's job, since only it has
    /// a clock and knows how to let go of its worker.
    fn execute(&mut self, call: Call) -> impl Future<Output = Result<String, Failure>> + Send;
}

#[derive(Debug)]
pub struct Call {
    pub tool: &'static str,
    pub params: Value,
    pub time_limit: Duration,
}

#[derive(Debug)]
pub enum Failure {
    /// The operation answered with an error, held here as JSON.
    Refused(String),
    TimedOut,
    /// The worker died, for this reason.
    Crashed(String),
}

impl Failure {
    /// The text of a tool error: the JSON error of the command line, with the tool as its `context`.
    pub(crate) fn into_json(self, tool: &str, time_limit: Duration) -> String {
        let mut error = match self {
            Self::Refused(json) => serde_json::from_str(&json).expect("the engine writes errors as JSON"),
            Self::TimedOut => json!({
                "error": true,
                "message": format!("{tool} did not finish within {} s", time_limit.as_secs_f64()),
                "exit_code": EXIT_ERROR,
                "code": "FALLOW_MCP_API_TIMEOUT",
                "help": "Raise FALLOW_TIMEOUT_SECS in the server's environment, or pass a smaller root.",
            }),
            Self::Crashed(cause) => {
                let error = Error::new(ErrorCode::Internal, format!("{tool} crashed: {cause}"))
                    .with_help("The server is still running, and the next call starts afresh.");
                return Self::Refused(error_json(&error)).into_json(tool, time_limit);
            }
        };
        error["context"] = tool.into();
        error.to_string()
    }
}
