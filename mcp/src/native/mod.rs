//! The server in a native process: the protocol on the calling thread, each call on another.

mod patient;
mod sandbox;
mod threads;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use fallow_host::OsHost;
use tokio::io::{AsyncRead, AsyncWrite};

use crate::{Exit, Lines, Server, Settings};
use patient::Patient;
pub use threads::ThreadExecutor;

/// The whole program: serves stdin and stdout until stdin closes, and returns the exit code.
/// `sandbox` is the program `fallow-sandbox`, which only `code_execute` needs.
pub fn run_on_stdio(args: Vec<String>, sandbox: PathBuf) -> u8 {
    let Err(exit) = serve_stdio(args, sandbox) else { return 0 };
    let text = exit.text.as_bytes();
    // When nobody reads the text, the code still tells.
    let _ = if exit.code == 0 { io::stdout().write_all(text) } else { io::stderr().write_all(text) };
    exit.code
}

fn serve_stdio(args: Vec<String>, sandbox: PathBuf) -> Result<(), Exit> {
    let host = Arc::new(OsHost::default());
    let settings = Settings::read(&*host, args)?;
    let server = Server::new(ThreadExecutor::new(host, sandbox), settings);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().map_err(Exit::error)?;
    let outcome = runtime.block_on(serve_streams(server, tokio::io::stdin(), tokio::io::stdout()));
    // Dropping the runtime would wait for calls that ran out of time.
    runtime.shutdown_background();
    outcome
}

/// Serves until `input` ends and every call has its answer.
pub async fn serve_streams(
    server: Server,
    input: impl AsyncRead + Send + Unpin + 'static,
    output: impl AsyncWrite + Send + Unpin + 'static,
) -> Result<(), Exit> {
    server.run(Patient::new(Lines::new(input, output))).await
}
