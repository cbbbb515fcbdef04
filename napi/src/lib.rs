//! The native engine: the core as a Node addon. Its exports are the `Engine` of `npm/engine.js`.

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, LazyLock};

use fallow_api::{Engine, error_json};
use fallow_cli::Watcher;
use fallow_host::OsHost;
use napi::bindgen_prelude::{AsyncTask, Buffer};
use napi::{Env, Task};
use napi_derive::napi;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new(Arc::new(OsHost::default())));
static WATCHER: LazyLock<Watcher> = LazyLock::new(Watcher::default);

#[napi(object)]
pub struct Terminal {
    pub stdout_is_tty: bool,
    pub stderr_is_tty: bool,
    pub columns: Option<u16>,
}

#[napi(object)]
pub struct Outcome {
    pub stdout: Buffer,
    pub stderr: Buffer,
    pub exit_code: u8,
    pub watched: Vec<String>,
}

#[napi(object)]
pub struct Answer {
    pub failed: bool,
    pub json: String,
}

/// Runs the command line on the calling thread.
#[napi(catch_unwind)]
pub fn cli(args: Vec<String>, terminal: Terminal, touched: Vec<String>) -> Outcome {
    let Terminal { stdout_is_tty, stderr_is_tty, columns } = terminal;
    let terminal = fallow_cli::Terminal { stdout_is_tty, stderr_is_tty, columns };
    let progress = Arc::new(|text: &str| drop(io::stderr().write_all(text.as_bytes())));
    let fallow_cli::Outcome { stdout, stderr, exit_code, watched } =
        WATCHER.run(Arc::new(OsHost::default()), args, &terminal, progress, &touched);
    Outcome { stdout: stdout.into(), stderr: stderr.into(), exit_code, watched }
}

/// Runs one operation off the event loop; `params` is JSON.
#[napi]
pub fn call(tool: String, params: String) -> AsyncTask<Call> {
    AsyncTask::new(Call { tool, params })
}

/// Serves MCP on the calling thread until stdin closes, and returns the exit code.
#[napi(catch_unwind)]
pub fn serve_mcp(args: Vec<String>, sandbox: String) -> u8 {
    fallow_mcp::run_on_stdio(args, sandbox.into())
}

pub struct Call {
    tool: String,
    params: String,
}

impl Task for Call {
    type Output = Answer;
    type JsValue = Answer;

    fn compute(&mut self) -> napi::Result<Answer> {
        let params = serde_json::from_str(&self.params).map_err(|cause| napi::Error::from_reason(cause.to_string()))?;
        match panic::catch_unwind(AssertUnwindSafe(|| ENGINE.call(&self.tool, params))) {
            Ok(Ok(json)) => Ok(Answer { failed: false, json }),
            Ok(Err(error)) => Ok(Answer { failed: true, json: error_json(&error) }),
            Err(_) => Err(napi::Error::from_reason("a panic, described on stderr")),
        }
    }

    fn resolve(&mut self, _env: Env, answer: Answer) -> napi::Result<Answer> {
        Ok(answer)
    }
}

/// For the benchmark; see [`fallow_graph::floor`].
#[napi(catch_unwind)]
pub fn floor() -> napi::Result<u32> {
    let files = fallow_graph::floor(Arc::new(OsHost::default()));
    files.map(|files| files as u32).map_err(|error| napi::Error::from_reason(error.message))
}
