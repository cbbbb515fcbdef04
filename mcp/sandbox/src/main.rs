//! Runs JavaScript that can do nothing but exchange lines with the MCP server, whose `code_mode` module decides what
//! the lines mean.
//!
//! boa has no heap cap and cannot be interrupted, so it lives where it can be killed: in a process, or in a
//! WebAssembly instance on a worker thread. Each one serves a single snippet.

mod interpreter;
mod json;
#[cfg(not(target_family = "wasm"))]
mod limits;
#[cfg(not(target_family = "wasm"))]
mod process;
#[cfg(target_family = "wasm")]
mod wasm;

fn main() {
    #[cfg(not(target_family = "wasm"))]
    process::run();
}
