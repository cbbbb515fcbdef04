//! What the core asks of the world: files, processes, the clock, the environment and threads.
//!
//! Nothing above this crate touches `std::fs`, `std::process`, `std::env` or `std::time`, so the same code runs
//! natively, in WebAssembly and against a project held in memory.

mod error;
mod memory;
#[cfg(not(target_family = "wasm"))]
mod os;
pub mod parallel;
mod path;

use std::io;

pub use error::{Error, ErrorCode};
pub use memory::MemoryHost;
#[cfg(not(target_family = "wasm"))]
pub use os::OsHost;
pub use path::SlashPath;

/// Every path handed to a host is absolute.
pub trait Host: Send + Sync {
    /// Reads a regular file. One longer than `max_bytes` fails with [`io::ErrorKind::FileTooLarge`] before it is
    /// read, and anything else (a pipe would block forever) with [`io::ErrorKind::InvalidInput`].
    fn read(&self, path: &SlashPath, max_bytes: u64) -> io::Result<Vec<u8>>;

    /// Lists a folder in any order, without following links.
    fn list(&self, dir: &SlashPath) -> io::Result<Vec<DirEntry>>;

    /// What a path leads to once links are followed.
    fn kind(&self, path: &SlashPath) -> io::Result<EntryKind>;

    /// The path with every link resolved.
    fn real_path(&self, path: &SlashPath) -> io::Result<SlashPath>;

    /// Runs a program to its end, with no shell and no input.
    fn run(&self, program: &str, args: &[&str], cwd: &SlashPath) -> io::Result<ProcessOutput>;

    fn cwd(&self) -> SlashPath;

    fn env(&self, name: &str) -> Option<String>;

    /// Milliseconds since an arbitrary moment; never runs backwards.
    fn clock_ms(&self) -> f64;

    /// Reads a file as UTF-8, or as UTF-16 when its byte order mark says so. The mark is dropped.
    fn read_text(&self, path: &SlashPath, max_bytes: u64) -> io::Result<String> {
        Ok(encoding_rs::UTF_8.decode(&self.read(path, max_bytes)?).0.into_owned())
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DirEntry {
    pub name: String,
    pub kind: EntryKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Dir,
    Symlink,
    /// A pipe, socket or device.
    Special,
}

#[derive(Debug, Clone)]
pub struct ProcessOutput {
    pub success: bool,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// Words for a failed file operation that are the same on every host, so both engines print the same report.
pub fn describe_io_error(error: &io::Error) -> &'static str {
    match error.kind() {
        io::ErrorKind::NotFound => "it does not exist",
        io::ErrorKind::PermissionDenied => "permission is denied",
        io::ErrorKind::FileTooLarge => "it is too large",
        io::ErrorKind::InvalidInput | io::ErrorKind::IsADirectory => "it is not a regular file",
        io::ErrorKind::NotADirectory => "it is not a folder",
        _ => "the system refused to read it",
    }
}
