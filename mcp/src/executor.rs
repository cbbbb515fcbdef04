//! The seam between the protocol and all that takes time: analysis, snippets and timers.

use std::time::Duration;

use fallow_api::{EXIT_ERROR, error_json};
use fallow_host::{Error, ErrorCode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::mpsc;

/// Runs jobs away from the protocol's thread.
pub trait Executor: Send + Sync + 'static {
    /// Starts a job, which tells `events` how it goes.
    fn start(&self, job: Job, events: Events) -> Box<dyn Control>;

    /// Milliseconds since an arbitrary moment.
    fn clock_ms(&self) -> f64;
}

#[derive(Debug)]
pub enum Job {
    /// Ends in `Answered`, `Refused` or `Crashed`. The server starts one at a time.
    Call(Call),
    /// A fresh JavaScript interpreter. Each line that it writes is `Answered`, and its end is `Crashed`.
    Sandbox,
    /// Ends in `Elapsed`.
    Timer(Duration),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Call {
    pub tool: String,
    pub params: Value,
    /// A snippet gets the whole result rather than a page, and can write nothing.
    pub from_snippet: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Event {
    /// What the call is busy with.
    Progress(String),
    Answered(String),
    /// The operation answered with an error, held here as JSON.
    Refused(String),
    /// The worker died, for this reason.
    Crashed(String),
    Elapsed,
}

pub type Events = mpsc::UnboundedSender<Event>;

/// The hold on a job that has started.
pub trait Control: Send {
    /// Hands a sandbox a line.
    fn tell(&mut self, _line: String) {}

    /// Ends the job. A call that has begun to write goes on instead, and the answer is false.
    fn stop(&mut self) -> bool;
}

/// A job that is stopped when this is dropped.
pub(crate) struct Task {
    pub control: Box<dyn Control>,
    events: mpsc::UnboundedReceiver<Event>,
}

impl Task {
    pub fn start(executor: &dyn Executor, job: Job) -> Self {
        let (sender, events) = mpsc::unbounded_channel();
        Self { control: executor.start(job, sender), events }
    }

    pub async fn next(&mut self) -> Event {
        self.events.recv().await.unwrap_or_else(|| Event::Crashed("its worker is gone".to_owned()))
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.control.stop();
    }
}

#[derive(Debug)]
pub(crate) enum Failure {
    /// As in [`Event`].
    Refused(String),
    Crashed(String),
    TimedOut(Duration),
    Cancelled,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refused(error_json(&error))
    }
}

impl Failure {
    /// The text of a tool error: the JSON error of the command line, with the tool as its `context`.
    pub fn into_json(self, tool: &str) -> String {
        let internal = |message| Error::new(ErrorCode::Internal, message);
        let mut error = match self {
            Self::Refused(json) => serde_json::from_str(&json).expect("the engine writes errors as JSON"),
            Self::TimedOut(time_limit) => json!({
                "error": true,
                "message": format!("{tool} did not finish within {} s", time_limit.as_secs_f64()),
                "exit_code": EXIT_ERROR,
                "code": "FALLOW_MCP_API_TIMEOUT",
                "help": "Raise FALLOW_TIMEOUT_SECS in the server's environment, or pass a smaller root.",
            }),
            Self::Crashed(cause) => {
                let error = internal(format!("{tool} crashed: {cause}"))
                    .with_help("The server is still running, and the next call starts afresh.");
                return Self::from(error).into_json(tool);
            }
            Self::Cancelled => return Self::from(internal(format!("{tool} was cancelled"))).into_json(tool),
        };
        error["context"] = tool.into();
        error.to_string()
    }
}
