//! The server in a native process: the protocol on the calling thread, each call on another.

mod patient;

use std::io::{self, Write};
use std::sync::Arc;

use fallow_api::{Engine, error_json};
use fallow_host::{Host, OsHost};
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::io::{AsyncRead, AsyncWrite};

use crate::{Call, Executor, Exit, Failure, Server, Settings};
use patient::Patient;

/// The whole program: serves stdin and stdout until stdin closes, and returns the exit code.
pub fn run_on_stdio(args: Vec<String>) -> u8 {
    let Err(exit) = serve_stdio(args) else { return 0 };
    let text = exit.text.as_bytes();
    // When nobody reads the text, the code still tells.
    let _ = if exit.code == 0 { io::stdout().write_all(text) } else { io::stderr().write_all(text) };
    exit.code
}

fn serve_stdio(args: Vec<String>) -> Result<(), Exit> {
    let host = Arc::new(OsHost::default());
    let settings = Settings::read(&*host, args)?;
    let server = Server::new(ThreadExecutor::new(host), settings);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().map_err(Exit::error)?;
    let outcome = runtime.block_on(serve_streams(server, tokio::io::stdin(), tokio::io::stdout()));
    // Dropping the runtime would wait for calls that ran out of time.
    runtime.shutdown_background();
    outcome
}

/// Serves until `input` ends and every call has its answer.
pub async fn serve_streams(
    server: Server<impl Executor>,
    input: impl AsyncRead + Send + Unpin + 'static,
    output: impl AsyncWrite + Send + Unpin + 'static,
) -> Result<(), Exit> {
    server.run(Patient::new(AsyncRwTransport::new_server(input, output))).await
}

/// Runs each call on a thread of its own. A thread cannot be stopped, so one that runs out of time is left to
/// finish unheard.
pub struct ThreadExecutor {
    engine: Arc<Engine>,
}

impl ThreadExecutor {
    pub fn new(host: Arc<dyn Host>) -> Self {
        Self { engine: Arc::new(Engine::new(host)) }
    }
}

impl Executor for ThreadExecutor {
    async fn execute(&mut self, call: Call) -> Result<String, Failure> {
        let engine = self.engine.clone();
        let work = tokio::task::spawn_blocking(move || engine.call(call.tool, call.params));
        match tokio::time::timeout(call.time_limit, work).await {
            Ok(Ok(answer)) => answer.map_err(|error| Failure::Refused(error_json(&error))),
            Ok(Err(panic)) => Err(Failure::Crashed(panic.to_string())),
            Err(_) => Err(Failure::TimedOut),
        }
    }
}
