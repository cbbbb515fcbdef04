//! A host whose files live in memory, for tests and indexed repositories. It has no links, no programs and a clock that stands still.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Mutex, MutexGuard};

use crate::{DirEntry, EntryKind, Host, ProcessOutput, SlashPath};

const CWD: &str = "/project";

type Files = BTreeMap<SlashPath, Vec<u8>>;

#[derive(Default)]
pub struct MemoryHost {
    files: Mutex<Files>,
    env: BTreeMap<String, String>,
    input: String,
}

impl MemoryHost {
    /// A project of `(path, text)` pairs in the working folder.
    pub fn new(files: &[(&str, &str)]) -> Self {
        files.iter().fold(Self::default(), |host, (path, text)| host.with_file(path, *text))
    }

    #[must_use]
    pub fn with_file(self, path: &str, content: impl Into<Vec<u8>>) -> Self {
        self.files().insert(self.cwd().join(path), content.into());
        self
    }

    #[must_use]
    pub fn with_env(mut self, name: &str, value: &str) -> Self {
        self.env.insert(name.to_owned(), value.to_owned());
        self
    }

    #[must_use]
    pub fn with_input(mut self, text: &str) -> Self {
        text.clone_into(&mut self.input);
        self
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.files.lock().expect("nothing panics under this lock")
    }
}

fn paths_below<'a>(files: &'a Files, dir: &'a SlashPath) -> impl Iterator<Item = &'a str> {
    let from_dir = files.range(dir.clone()..).map(|(path, _)| path);
    from_dir.take_while(|path| path.starts_with(dir.as_str())).filter_map(|path| path.below(dir))
}

impl Host for MemoryHost {
    fn read(&self, path: &SlashPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        let found = self.files().get(path).cloned();
        match found {
            Some(bytes) if bytes.len() as u64 > max_bytes => Err(io::ErrorKind::FileTooLarge.into()),
            Some(bytes) => Ok(bytes),
            None => self.kind(path).and(Err(io::ErrorKind::InvalidInput.into())),
        }
    }

    fn list(&self, dir: &SlashPath) -> io::Result<Vec<DirEntry>> {
        if self.kind(dir)? != EntryKind::Dir {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        let files = self.files();
        let children: BTreeMap<&str, EntryKind> = paths_below(&files, dir)
            .map(|rest| rest.split_once('/').map_or((rest, EntryKind::File), |(name, _)| (name, EntryKind::Dir)))
            .collect();
        Ok(children.into_iter().map(|(name, kind)| DirEntry { name: name.to_owned(), kind }).collect())
    }

    fn kind(&self, path: &SlashPath) -> io::Result<EntryKind> {
        let files = self.files();
        if files.contains_key(path) {
            Ok(EntryKind::File)
        } else if path.as_str() == CWD || paths_below(&files, path).next().is_some() {
            Ok(EntryKind::Dir)
        } else {
            Err(io::ErrorKind::NotFound.into())
        }
    }

    fn real_path(&self, path: &SlashPath) -> io::Result<SlashPath> {
        self.kind(path).map(|_| path.clone())
    }

    fn run(&self, _program: &str, _args: &[&str], _cwd: &SlashPath) -> io::Result<ProcessOutput> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn cwd(&self) -> SlashPath {
        SlashPath::new(CWD)
    }

    fn env(&self, name: &str) -> Option<String> {
        self.env.get(name).cloned()
    }

    fn clock_ms(&self) -> f64 {
        0.0
    }

    fn read_input(&self, whole: bool) -> io::Result<String> {
        Ok(if whole { &self.input } else { self.input.split_inclusive('\n').next().unwrap_or_default() }.to_owned())
    }

    fn write_staged(&self, path: &SlashPath, bytes: &[u8], _staging: &SlashPath) -> io::Result<()> {
        if self.kind(path).is_ok_and(|kind| kind == EntryKind::Dir) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        self.files().insert(path.clone(), bytes.to_vec());
        Ok(())
    }

    fn make_dirs(&self, _dir: &SlashPath) -> io::Result<()> {
        Ok(())
    }

    fn make_executable(&self, path: &SlashPath) -> io::Result<()> {
        self.kind(path).map(drop)
    }

    fn remove(&self, path: &SlashPath) -> io::Result<()> {
        self.files().remove(path).map(drop).ok_or(io::ErrorKind::NotFound.into())
    }
}
