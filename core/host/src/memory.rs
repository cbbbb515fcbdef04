//! A host whose files live in memory, for tests. It has no links, no programs and a clock that stands still.

use std::collections::BTreeMap;
use std::io;

use crate::{DirEntry, EntryKind, Host, ProcessOutput, SlashPath};

const CWD: &str = "/project";

#[derive(Default)]
pub struct MemoryHost {
    files: BTreeMap<SlashPath, Vec<u8>>,
    env: BTreeMap<String, String>,
}

impl MemoryHost {
    /// A project of `(path, text)` pairs in the working folder.
    pub fn new(files: &[(&str, &str)]) -> Self {
        files.iter().fold(Self::default(), |host, (path, text)| host.with_file(path, *text))
    }

    #[must_use]
    pub fn with_file(mut self, path: &str, content: impl Into<Vec<u8>>) -> Self {
        self.files.insert(self.cwd().join(path), content.into());
        self
    }

    #[must_use]
    pub fn with_env(mut self, name: &str, value: &str) -> Self {
        self.env.insert(name.to_owned(), value.to_owned());
        self
    }

    fn paths_below<'a>(&'a self, dir: &'a SlashPath) -> impl Iterator<Item = &'a str> {
        let from_dir = self.files.range(dir.clone()..).map(|(path, _)| path);
        from_dir.take_while(|path| path.starts_with(dir.as_str())).filter_map(|path| path.below(dir))
    }
}

impl Host for MemoryHost {
    fn read(&self, path: &SlashPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        match self.files.get(path) {
            Some(bytes) if bytes.len() as u64 > max_bytes => Err(io::ErrorKind::FileTooLarge.into()),
            Some(bytes) => Ok(bytes.clone()),
            None => self.kind(path).and(Err(io::ErrorKind::InvalidInput.into())),
        }
    }

    fn list(&self, dir: &SlashPath) -> io::Result<Vec<DirEntry>> {
        if self.kind(dir)? != EntryKind::Dir {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        let children: BTreeMap<&str, EntryKind> = self
            .paths_below(dir)
            .map(|rest| rest.split_once('/').map_or((rest, EntryKind::File), |(name, _)| (name, EntryKind::Dir)))
            .collect();
        Ok(children.into_iter().map(|(name, kind)| DirEntry { name: name.to_owned(), kind }).collect())
    }

    fn kind(&self, path: &SlashPath) -> io::Result<EntryKind> {
        if self.files.contains_key(path) {
            Ok(EntryKind::File)
        } else if path.as_str() == CWD || self.paths_below(path).next().is_some() {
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
}
