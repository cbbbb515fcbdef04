//! What the core asks of the world: files, processes, the clock, the environment and threads.
//!
//! Nothing above this crate touches `std::fs`, `std::process`, `std::env` or `std::time`, so the same code runs
//! natively, in WebAssembly and against a project held in memory.

mod confined;
pub mod diff;
mod error;
mod forward;
pub mod markup;
mod memory;
#[cfg(not(target_family = "wasm"))]
mod os;
pub mod parallel;
mod path;
pub mod user_folders;
pub mod words;

use std::io;

pub use confined::Confined;
pub use error::{Error, ErrorCode};
pub use memory::MemoryHost;
#[cfg(not(target_family = "wasm"))]
pub use os::OsHost;
pub use path::SlashPath;

/// Every path handed to a host is absolute. One that implements only the required methods cannot write.
pub trait Host: Send + Sync {
    /// Reads a regular file. One longer than `max_bytes` fails with [`io::ErrorKind::FileTooLarge`] before it is
    /// read, and anything else (a pipe would block forever) with [`io::ErrorKind::InvalidInput`].
    fn read(&self, path: &SlashPath, max_bytes: u64) -> io::Result<Vec<u8>>;

    /// Up to `length` bytes of a regular file from `offset` on, for one too large to hold. Past its end there are none.
    fn read_part(&self, path: &SlashPath, offset: u64, length: u32) -> io::Result<Vec<u8>> {
        let bytes = self.read(path, u64::MAX)?;
        let rest = &bytes[offset.min(bytes.len() as u64) as usize..];
        Ok(rest[..rest.len().min(length as usize)].to_vec())
    }

    /// Lists a folder in any order, without following links.
    fn list(&self, dir: &SlashPath) -> io::Result<Vec<DirEntry>>;

    /// What a path leads to once links are followed.
    fn kind(&self, path: &SlashPath) -> io::Result<EntryKind>;

    /// The path with every link resolved.
    fn real_path(&self, path: &SlashPath) -> io::Result<SlashPath>;

    /// Runs a program to its end, with no shell and no input.
    fn run(&self, program: &str, args: &[&str], cwd: &SlashPath) -> io::Result<ProcessOutput>;

    /// As [`Self::run`], with `input` on the program's standard input.
    fn run_with_input(
        &self,
        _program: &str,
        _args: &[&str],
        _cwd: &SlashPath,
        _input: &[u8],
    ) -> io::Result<ProcessOutput> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn cwd(&self) -> SlashPath;

    fn env(&self, name: &str) -> Option<String>;

    /// Milliseconds since an arbitrary moment; never runs backwards.
    fn clock_ms(&self) -> f64;

    /// Seconds since 1970.
    fn unix_time(&self) -> u64 {
        0
    }

    /// Standard input to its end, or one line of it.
    fn read_input(&self, _whole: bool) -> io::Result<String> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Reads a named pipe to its end, however long that takes.
    fn read_pipe(&self, _path: &SlashPath) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Writes a temporary file in the folder `staging`, gives it the mode of `path` and renames it over `path`, so that
    /// a reader sees the old file or the new one. Across file systems it fails with [`io::ErrorKind::CrossesDevices`].
    /// A device or pipe, which a rename would replace, is written directly.
    fn write_staged(&self, _path: &SlashPath, _bytes: &[u8], _staging: &SlashPath) -> io::Result<()> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }

    /// Makes a folder and those above it.
    fn make_dirs(&self, _dir: &SlashPath) -> io::Result<()> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }

    /// Lets whoever can read a file run it. It does nothing on a system without that permission.
    fn make_executable(&self, _path: &SlashPath) -> io::Result<()> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }

    /// Removes a file or a link.
    fn remove(&self, _path: &SlashPath) -> io::Result<()> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }

    /// Replaces or creates a file in one step, with any folders that it needs. A link stays, and its target changes.
    fn write(&self, path: &SlashPath, bytes: &[u8]) -> io::Result<()> {
        let path = self.real_path(path).unwrap_or_else(|_| path.clone());
        self.make_dirs(&path.dir())?;
        self.write_staged(&path, bytes, &path.dir())
    }

    /// Reads a file as UTF-8, or as UTF-16 when its byte order mark says so. The mark is dropped.
    fn read_text(&self, path: &SlashPath, max_bytes: u64) -> io::Result<String> {
        Ok(decode(&self.read(path, max_bytes)?))
    }
}

/// Bytes as text, by the rule of [`Host::read_text`].
pub fn decode(bytes: &[u8]) -> String {
    as_text(bytes).into_owned()
}

/// As [`decode`], without a copy of what is already UTF-8.
pub fn as_text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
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

/// As [`describe_io_error`], for a failed write.
pub fn describe_write_error(error: &io::Error) -> &'static str {
    match error.kind() {
        io::ErrorKind::PermissionDenied => "permission is denied",
        io::ErrorKind::ReadOnlyFilesystem => "the file system is read-only",
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "the disk is full",
        io::ErrorKind::IsADirectory => "it is a folder",
        io::ErrorKind::NotADirectory | io::ErrorKind::AlreadyExists => "a file stands where its folder should be",
        _ => "the system refused to write it",
    }
}
