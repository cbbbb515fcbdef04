//! The operation registry as a Model Context Protocol server.
//!
//! The protocol never waits for analysis: [`Server`] hands each call to an [`Executor`], which runs it elsewhere.
//! A native process uses a thread; WebAssembly brings its own executor and byte streams.

mod analyst;
mod calls;
pub mod code_mode;
mod executor;
pub mod http;
mod lines;
mod listing;
#[cfg(not(target_family = "wasm"))]
mod native;
mod server;
mod settings;

pub use analyst::{Analyst, Supervisor};
pub use executor::{Call, Control, Event, Events, Executor, Job};
pub use lines::Lines;
#[cfg(not(target_family = "wasm"))]
pub use native::{ThreadExecutor, run_on_stdio, serve_streams};
pub use server::Server;
pub use settings::{Exit, Settings};
