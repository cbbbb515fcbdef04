//! The disk, with an environment and a clock that a test sets.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use fallow_host::{Host, OsHost, ProcessOutput, SlashPath};

pub struct Machine {
    pub disk: OsHost,
    pub variable: (&'static str, String),
    pub now: AtomicU64,
}

impl Host for Machine {
    fallow_host::forward!(disk: read, list, kind, real_path, cwd, write_staged, make_dirs, remove);

    fn run(&self, _: &str, _: &[&str], _: &SlashPath) -> io::Result<ProcessOutput> {
        Err(io::ErrorKind::NotFound.into())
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
}
