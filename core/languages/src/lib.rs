//! Python, Rust and Go for the navigation tools, and Python for checking docs.
//!
//! A language is a tree-sitter query and a few rules (`languages`). The query's matches (`captures`) become the facts of
//! one file (`extract`), and the facts of all files become linked files (`resolve`). Only `languages` names a language.

// The grammars are C, which the WebAssembly engine does not link. There the files are only counted.
#![cfg_attr(target_family = "wasm", allow(dead_code))]

mod captures;
mod docs;
mod extract;
mod facts;
mod language;
mod languages;
#[cfg(not(target_family = "wasm"))]
mod parse;
mod resolve;
mod sources;

pub use docs::parts;
pub use sources::Sources;
