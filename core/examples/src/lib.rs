//! Runs a documentation example in a scratch copy of the project.
//!
//! This side decides what to copy and where each import leads, reading only through the session, so that the copy
//! shows the session's state of the project. `npm/runner` makes the copy and runs the example.

mod blocks;
mod copy;
mod implied;
mod imports;
mod lower;
mod plan;
mod runner;

use fallow_graph::Session;
use fallow_graph::fit::Snippet;
use fallow_host::{Error, ErrorCode, SlashPath};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use implied::with_implied_imports;
pub use runner::is_recorded;

pub struct Job<'a> {
    /// Where the example stands, which decides what its imports mean. Without one, it stands in the root.
    pub page: Option<SlashPath>,
    /// The page's blocks of one language family, up to and including the one to run.
    pub blocks: Vec<Snippet<'a>>,
    pub timeout_ms: u32,
    /// Run it even if an identical run is on record.
    pub fresh: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum ExampleStatus {
    Passed,
    Failed,
    TimedOut,
    /// Something that it needs is not here, so the run says nothing about the example.
    NotRunnable,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct ExampleRun {
    /// The same for the same code, project content and interpreter version.
    pub id: String,
    pub status: ExampleStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i64>,
    pub stdout: String,
    pub stderr: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub duration_ms: u32,
    /// It was answered from the record of an earlier run.
    pub is_recorded: bool,
}

/// The session must be loaded with modules.
pub fn run(session: &Session, job: &Job) -> Result<ExampleRun, Error> {
    let Some(wanted) = job.blocks.last() else {
        return Err(Error::new(ErrorCode::InvalidParameters, "there is no example to run")
            .with_help("Name a fenced block of JavaScript, TypeScript or Python."));
    };
    let (plan, files) = match wanted.language {
        "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => plan::for_node(session, job),
        "py" => plan::for_python(session, job),
        other => {
            let reason = format!("it is written in {other}, and only JavaScript, TypeScript and Python can run");
            return Ok(runner::not_runnable(wanted.code, reason));
        }
    };
    runner::ask(&session.project, job, &plan, &files)
}
