//! The operation registry as a Model Context Protocol server.
//!
//! The protocol never waits for analysis: [`Server`] hands each call to an [`Executor`], which runs it elsewhere.
//! A native process uses a thread; WebAssembly brings its own executor and byte streams.

mod executor;
#[cfg(not(target_family = "wasm"))]
mod native;
mod server;
mod settings;

pub use executor::{Call, Executor, Failure};
#[cfg(not(target_family = "wasm"))]
pub use native::{ThreadExecutor, run_on_stdio, serve_streams};
pub use server::Server;
pub use settings::{Exit, Settings};
