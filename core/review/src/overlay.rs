//! The disk, with some files as git stores them or as they were sent: the project in another state.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::sync::{Arc, OnceLock};

use fallow_host::{DirEntry, EntryKind, Host, ProcessOutput, SlashPath};
use fallow_project::git::{Git, GitError};
use fallow_syntax::Language;

/// Links that lead to links are followed this far.
const MOST_LINKS: usize = 8;

#[derive(Clone)]
pub(crate) enum Entry {
    Stored(Arc<Blob>),
    Absent,
    /// Left out of its folder, and still there for whoever names it, as a flag names a coverage file.
    Unlisted,
}

pub(crate) struct Blob {
    pub id: String,
    pub is_link: bool,
    content: OnceLock<Option<Vec<u8>>>,
}

impl Entry {
    pub fn stored(id: &str, is_link: bool) -> Self {
        Self::Stored(Arc::new(Blob { id: id.to_owned(), is_link, content: OnceLock::new() }))
    }

    /// A file that git need not have.
    pub fn held(content: Vec<u8>) -> Self {
        Self::Stored(Arc::new(Blob { id: String::new(), is_link: false, content: Some(content).into() }))
    }
}

/// Files of which whoever reads one reads most, so that one process fetches them all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Batch {
    Python,
    RustAndGo,
    Pages,
    Settings,
}

impl Batch {
    pub fn of(path: &SlashPath) -> Option<Self> {
        let name = path.file_name().to_ascii_lowercase();
        let is_json_setting = || ["package.", "tsconfig", "jsconfig", "deno."].iter().any(|it| name.starts_with(it));
        match name.rsplit_once('.')?.1 {
            "py" | "pyi" => Some(Self::Python),
            "rs" | "go" => Some(Self::RustAndGo),
            "md" | "mdx" | "mdc" | "markdown" => Some(Self::Pages),
            "yaml" | "yml" | "toml" | "cfg" | "gitignore" => Some(Self::Settings),
            "json" | "jsonc" if is_json_setting() => Some(Self::Settings),
            _ => None,
        }
    }
}

pub(crate) struct Overlay {
    below: Arc<dyn Host>,
    top: SlashPath,
    /// By absolute path.
    entries: BTreeMap<SlashPath, Entry>,
    /// The names of the entries in each folder, and of the folders that lead to stored ones.
    names_in: BTreeMap<SlashPath, BTreeSet<String>>,
    /// The commit whose files count as tracked, whatever the index holds.
    commit: Option<String>,
    /// For each [`Batch`], whether it has been read.
    batches: [OnceLock<()>; Batch::Settings as usize + 1],
}

impl Overlay {
    /// Source files are read now, all by one process. Any other is read, with its [`Batch`], if an analysis asks for it.
    pub fn new(below: Arc<dyn Host>, top: &SlashPath, entries: BTreeMap<SlashPath, Entry>) -> Result<Self, GitError> {
        let mut names_in: BTreeMap<SlashPath, BTreeSet<String>> = BTreeMap::new();
        for (path, entry) in &entries {
            let depth = if matches!(entry, Entry::Stored(_)) { usize::MAX } else { 1 };
            let upwards = std::iter::once(path.clone()).chain(path.ancestors().map(SlashPath::new));
            for step in upwards.take_while(|step| step != top).take(depth) {
                names_in.entry(step.dir()).or_default().insert(step.file_name().to_owned());
            }
        }
        let overlay = Self { below, top: top.clone(), entries, names_in, commit: None, batches: Default::default() };
        overlay.preload(|path| Language::of(path).is_some())?;
        Ok(overlay)
    }

    pub fn tracking(self, commit: Option<&str>) -> Self {
        Self { commit: commit.map(str::to_owned), ..self }
    }

    fn preload(&self, is_wanted: impl Fn(&SlashPath) -> bool) -> Result<(), GitError> {
        let unread = self.entries.iter().filter_map(|(path, entry)| match entry {
            Entry::Stored(blob) if blob.content.get().is_none() && is_wanted(path) => Some(blob),
            _ => None,
        });
        let unread: Vec<&Arc<Blob>> = unread.collect();
        let ids = Vec::from_iter(unread.iter().map(|blob| blob.id.as_str()));
        for (blob, content) in unread.iter().zip(Git::at(&*self.below, &self.top, &self.top).blobs(&ids)?) {
            let content = content.ok_or_else(|| GitError::Failed(format!("the object {} is missing", blob.id)))?;
            blob.content.get_or_init(|| Some(content));
        }
        Ok(())
    }

    fn content<'b>(&self, path: &SlashPath, blob: &'b Blob) -> io::Result<&'b [u8]> {
        if let Some(batch) = Batch::of(path).filter(|_| blob.content.get().is_none()) {
            // What a failure leaves unread is tried again below, where it can be blamed on one file.
            self.batches[batch as usize].get_or_init(|| drop(self.preload(|path| Batch::of(path) == Some(batch))));
        }
        let read = || Git::at(&*self.below, &self.top, &self.top).blobs(&[&blob.id]).ok()?.pop()?;
        blob.content.get_or_init(read).as_deref().ok_or(ErrorKind::Other.into())
    }

    /// Where a path leads once stored links are followed, and the file if it is a stored one.
    fn follow(&self, path: &SlashPath) -> io::Result<(SlashPath, Option<&Blob>)> {
        let mut path = path.clone();
        for _ in 0..MOST_LINKS {
            match self.entries.get(&path) {
                Some(Entry::Stored(link)) if link.is_link => {
                    path = path.dir().join(&fallow_host::decode(self.content(&path, link)?));
                }
                Some(Entry::Stored(blob)) => return Ok((path, Some(blob))),
                Some(Entry::Absent) if !self.holds_stored(&path) => break,
                _ => return Ok((path, None)),
            }
        }
        Err(ErrorKind::NotFound.into())
    }

    fn holds_stored(&self, dir: &SlashPath) -> bool {
        self.names_in.get(dir).is_some_and(|names| names.iter().any(|name| self.listed_as(&dir.join(name)).is_some()))
    }

    fn listed_as(&self, path: &SlashPath) -> Option<EntryKind> {
        match self.entries.get(path) {
            Some(Entry::Stored(blob)) => Some(if blob.is_link { EntryKind::Symlink } else { EntryKind::File }),
            _ => self.holds_stored(path).then_some(EntryKind::Dir),
        }
    }
}

impl Host for Overlay {
    fallow_host::forward!(below: run_with_input, cwd, env, clock_ms, unix_time, read_input, read_pipe);

    fn read(&self, path: &SlashPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        match self.follow(path)? {
            (path, Some(blob)) => match self.content(&path, blob)? {
                content if content.len() as u64 > max_bytes => Err(ErrorKind::FileTooLarge.into()),
                content => Ok(content.to_vec()),
            },
            (path, None) => self.below.read(&path, max_bytes),
        }
    }

    fn read_part(&self, path: &SlashPath, offset: u64, length: u32) -> io::Result<Vec<u8>> {
        match self.follow(path)? {
            (path, Some(blob)) => {
                Ok(self.content(&path, blob)?.iter().skip(offset as usize).take(length as usize).copied().collect())
            }
            (path, None) => self.below.read_part(&path, offset, length),
        }
    }

    fn list(&self, dir: &SlashPath) -> io::Result<Vec<DirEntry>> {
        let Some(names) = self.names_in.get(dir) else { return self.below.list(dir) };
        let mut entries = self.below.list(dir).unwrap_or_default();
        entries.retain(|entry| !names.contains(&entry.name));
        let own = |name: &String| Some(DirEntry { name: name.clone(), kind: self.listed_as(&dir.join(name))? });
        entries.extend(names.iter().filter_map(own));
        Ok(entries)
    }

    fn kind(&self, path: &SlashPath) -> io::Result<EntryKind> {
        let (path, _) = self.follow(path)?;
        self.listed_as(&path).map_or_else(|| self.below.kind(&path), Ok)
    }

    fn real_path(&self, path: &SlashPath) -> io::Result<SlashPath> {
        let (path, _) = self.follow(path)?;
        if self.listed_as(&path).is_some() { Ok(path) } else { self.below.real_path(&path) }
    }

    fn run(&self, program: &str, args: &[&str], cwd: &SlashPath) -> io::Result<ProcessOutput> {
        // The walk asks this, to keep files that are committed although git is told to ignore them.
        let listing = args.iter().position(|&arg| program == "git" && arg == "ls-files");
        let Some((commit, at)) = self.commit.as_ref().zip(listing) else { return self.below.run(program, args, cwd) };
        // The last such option holds, so that of an overlay above this one.
        self.below.run(program, &[&args[..=at], &[&format!("--with-tree={commit}")], &args[at + 1..]].concat(), cwd)
    }
}
