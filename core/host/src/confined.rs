//! A host for requests from other people: it shows some folders, and nothing else exists.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use crate::{DirEntry, EntryKind, Host, ProcessOutput, SlashPath};

/// It runs no program but git. Links are followed before a path is judged, so none leads outside.
pub struct Confined {
    inner: Arc<dyn Host>,
    readable: Vec<SlashPath>,
    writable: Option<SlashPath>,
}

impl Confined {
    /// The folders are absolute, with links resolved.
    pub fn new(inner: Arc<dyn Host>, readable: Vec<SlashPath>, writable: Option<SlashPath>) -> Self {
        Self { inner, readable, writable }
    }

    fn reader(&self, path: &SlashPath) -> io::Result<&dyn Host> {
        self.real_path(path).map(|_| &*self.inner)
    }

    /// Whatever stands outside, the answer is the same.
    fn writer(&self, path: &SlashPath) -> io::Result<&dyn Host> {
        let mut upwards = std::iter::once(path.as_str()).chain(path.ancestors());
        let real = upwards.find_map(|at| Some(self.inner.real_path(&SlashPath::new(at)).ok()?.join(path.below(at)?)));
        match real.zip(self.writable.as_ref()).is_some_and(|(real, folder)| real.below(folder).is_some()) {
            true => Ok(&*self.inner),
            false => Err(ErrorKind::PermissionDenied.into()),
        }
    }

    fn runner(&self, program: &str, cwd: &SlashPath) -> io::Result<&dyn Host> {
        if program == "git" { self.reader(cwd) } else { Err(ErrorKind::PermissionDenied.into()) }
    }
}

impl Host for Confined {
    crate::forward!(inner: cwd, env, clock_ms, unix_time);

    fn read(&self, path: &SlashPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        self.reader(path)?.read(path, max_bytes)
    }

    fn read_part(&self, path: &SlashPath, offset: u64, length: u32) -> io::Result<Vec<u8>> {
        self.reader(path)?.read_part(path, offset, length)
    }

    fn list(&self, dir: &SlashPath) -> io::Result<Vec<DirEntry>> {
        self.reader(dir)?.list(dir)
    }

    fn kind(&self, path: &SlashPath) -> io::Result<EntryKind> {
        self.reader(path)?.kind(path)
    }

    fn real_path(&self, path: &SlashPath) -> io::Result<SlashPath> {
        let is_shown = |real: &SlashPath| self.readable.iter().any(|folder| real.below(folder).is_some());
        self.inner.real_path(path).ok().filter(is_shown).ok_or(ErrorKind::NotFound.into())
    }

    fn run(&self, program: &str, args: &[&str], cwd: &SlashPath) -> io::Result<ProcessOutput> {
        self.runner(program, cwd)?.run(program, args, cwd)
    }

    fn run_with_input(&self, program: &str, args: &[&str], cwd: &SlashPath, input: &[u8]) -> io::Result<ProcessOutput> {
        self.runner(program, cwd)?.run_with_input(program, args, cwd, input)
    }

    fn write_staged(&self, path: &SlashPath, bytes: &[u8], staging: &SlashPath) -> io::Result<()> {
        self.writer(staging)?;
        self.writer(path)?.write_staged(path, bytes, staging)
    }

    fn make_dirs(&self, dir: &SlashPath) -> io::Result<()> {
        self.writer(dir)?.make_dirs(dir)
    }
}
