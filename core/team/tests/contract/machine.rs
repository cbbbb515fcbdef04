//! The disk, with an environment and a clock that a test sets.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use fallow_host::{DirEntry, EntryKind, Host, OsHost, ProcessOutput, SlashPath};

pub struct Machine {
    pub disk: OsHost,
    pub variable: (&'static str, String),
    pub now: AtomicU64,
}

impl Host for Machine {
    fn read(&self, path: &SlashPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        self.disk.read(path, max_bytes)
    }

    fn list(&self, dir: &SlashPath) -> io::Result<Vec<DirEntry>> {
        self.disk.list(dir)
    }

    fn kind(&self, path: &SlashPath) -> io::Result<EntryKind> {
        self.disk.kind(path)
    }

    fn real_path(&self, path: &SlashPath) -> io::Result<SlashPath> {
        self.disk.real_path(path)
    }

    fn run(&self, _: &str, _: &[&str], _: &SlashPath) -> io::Result<ProcessOutput> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn cwd(&self) -> SlashPath {
        self.disk.cwd()
    }

    fn env(&self, name: &str) -> Option<String> {
        (name == self.variable.0).then(|| self.variable.1.clone())
    }

    fn clock_ms(&self) -> f64 {
        0.0
    }

    fn unix_time(&self) -> u64 {
        self.now.load(Ordering::Relaxed)
    }

    fn write_staged(&self, path: &SlashPath, bytes: &[u8], staging: &SlashPath) -> io::Result<()> {
        self.disk.write_staged(path, bytes, staging)
    }

    fn make_dirs(&self, dir: &SlashPath) -> io::Result<()> {
        self.disk.make_dirs(dir)
    }

    fn remove(&self, path: &SlashPath) -> io::Result<()> {
        self.disk.remove(path)
    }
}
