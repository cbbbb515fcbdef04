//! The files that differ between two states of a project, and a host for each state.

mod base;
mod commits;
mod records;
mod renames;
mod sent;

use std::collections::BTreeMap;
use std::sync::Arc;

use fallow_host::{Error, ErrorCode, Host, SlashPath};
use fallow_project::git::{Git, GitError};
use fallow_project::{Config, OpenOptions, Project, find_repository};
use fallow_syntax::Language;
use rustc_hash::FxHashMap;

pub use self::base::Base;
use self::base::{Start, failure};
use self::records::Status;
use self::renames::Lines;
use crate::overlay::{Batch, Entry, Overlay};

const CANNOT_READ: &str = "cannot tell what has changed";
/// A larger file is not looked into, to find where it moved or what it holds.
const MOST_READ_BYTES: u64 = 8 << 20;

pub struct Change {
    /// The base as it was named.
    pub base_ref: String,
    /// The commit that it stands for; `None` before the first.
    pub base_sha: Option<String>,
    pub head_sha: Option<String>,
    pub is_staged: bool,
    /// Sorted by their last path.
    pub files: Vec<ChangedFile>,
    /// Shows the project after the change.
    pub after: Arc<dyn Host>,
    before: Arc<dyn Host>,
    top: SlashPath,
    root: SlashPath,
    /// What `before` lays over `after`, by absolute path.
    earlier: BTreeMap<SlashPath, Entry>,
    by_old_path: FxHashMap<SlashPath, usize>,
    by_new_path: FxHashMap<SlashPath, usize>,
}

/// A file's path in each state where it exists.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChangedFile {
    pub before: Option<SlashPath>,
    pub after: Option<SlashPath>,
}

impl Change {
    /// `root` is absolute, with links resolved.
    pub fn read(disk: &Arc<dyn Host>, root: &SlashPath, base: Base) -> Result<Self, Error> {
        Self::read_following(disk, root, base, &|path| Language::of(path).is_some())
    }

    /// As [`Self::read`], also finding the renames among Python files and pages.
    pub fn read_for_docs(disk: &Arc<dyn Host>, root: &SlashPath, base: Base) -> Result<Self, Error> {
        Self::read_following(disk, root, base, &is_followed_for_docs)
    }

    /// As [`Self::read`], finding the renames among the files that `is_source` accepts.
    pub fn read_following(
        disk: &Arc<dyn Host>,
        root: &SlashPath,
        base: Base,
        is_source: &dyn Fn(&SlashPath) -> bool,
    ) -> Result<Self, Error> {
        let fail = |cause: GitError| failure(CANNOT_READ, &cause);
        let top = find_repository(&**disk, root).ok_or(GitError::NotARepository).map_err(fail)?;
        let git = Git::at(&**disk, &top, root);
        let status = records::status(&git).map_err(fail)?;
        let (start, base_ref) = base.find(&git, status.head.is_some())?;
        let is_staged = matches!(base, Base::Staged);
        let absolute = |entries: BTreeMap<SlashPath, Entry>| -> BTreeMap<_, _> {
            entries.into_iter().map(|(path, entry)| (root.join(&path), entry)).collect()
        };
        let after = match is_staged {
            true => Arc::new(Overlay::new(disk.clone(), &top, absolute(index_of(&status)?)).map_err(fail)?),
            false => disk.clone(),
        };
        let earlier = absolute(earlier_state(&git, &status, &start, is_staged).map_err(fail)?);
        Ok(Self {
            base_ref,
            base_sha: match start {
                Start::Head => status.head.clone(),
                Start::Commit(commit) => Some(commit.hash().to_owned()),
                Start::Nothing => None,
            },
            head_sha: status.head,
            is_staged,
            ..Self::over(after, &top, root, earlier, None, is_source)?
        })
    }

    /// The change that led to `after` from `earlier`. Its two ends have no names yet.
    fn over(
        after: Arc<dyn Host>,
        top: &SlashPath,
        root: &SlashPath,
        earlier: BTreeMap<SlashPath, Entry>,
        tracked_before: Option<&str>,
        is_source: &dyn Fn(&SlashPath) -> bool,
    ) -> Result<Self, Error> {
        let before = Overlay::new(after.clone(), top, earlier.clone()).map_err(|cause| failure(CANNOT_READ, &cause))?;
        let files = changed_files(&earlier, root, &before, &*after, is_source);
        let mut change = Self {
            base_ref: String::new(),
            base_sha: None,
            head_sha: None,
            is_staged: false,
            files: Vec::new(),
            after,
            before: Arc::new(before.tracking(tracked_before)),
            top: top.clone(),
            root: root.clone(),
            earlier,
            by_old_path: FxHashMap::default(),
            by_new_path: FxHashMap::default(),
        };
        change.set_files(files);
        Ok(change)
    }

    fn set_files(&mut self, files: Vec<ChangedFile>) {
        let index = |side: fn(&ChangedFile) -> &Option<SlashPath>| {
            files.iter().enumerate().filter_map(|(at, file)| Some((side(file).clone()?, at))).collect()
        };
        (self.by_old_path, self.by_new_path) = (index(|file| &file.before), index(|file| &file.after));
        self.files = files;
    }

    /// Shows the project before the change.
    pub fn before(&self) -> &Arc<dyn Host> {
        &self.before
    }

    /// Whether a file that exists after the change is part of it.
    pub fn touches(&self, path: &str) -> bool {
        self.by_new_path.contains_key(path)
    }

    /// The same for a file of the base.
    pub fn touched_before(&self, path: &str) -> bool {
        self.by_old_path.contains_key(path)
    }

    /// Each changed source file that still exists, with its text.
    pub fn texts(&self) -> impl Iterator<Item = (&SlashPath, String)> {
        let sources = self.files.iter().filter_map(|file| file.after.as_ref()).filter(|it| Language::of(it).is_some());
        sources.filter_map(|path| Some((path, self.after.read_text(&self.root.join(path), MOST_READ_BYTES).ok()?)))
    }

    /// A changed file's path and text, before and after. A text that cannot be read is empty.
    pub fn both_texts<'f>(&self, file: &'f ChangedFile) -> [Option<(&'f SlashPath, String)>; 2] {
        [(&file.before, &self.before), (&file.after, &self.after)].map(|(path, host)| {
            path.as_ref().map(|path| (path, host.read_text(&self.root.join(path), MOST_READ_BYTES).unwrap_or_default()))
        })
    }

    /// Shows each edited or deleted file as it was. What the change adds stays, such as a folder of captures.
    pub fn with_old_texts(&self) -> Result<Arc<dyn Host>, Error> {
        let mut earlier = self.earlier.clone();
        earlier.retain(|_, entry| matches!(entry, Entry::Stored(_)));
        let overlay = Overlay::new(self.after.clone(), &self.top, earlier);
        Ok(Arc::new(overlay.map_err(|cause| failure(CANNOT_READ, &cause))?))
    }

    /// What a file was called before; `None` if it is new.
    pub fn old_path<'p>(&'p self, path: &'p SlashPath) -> Option<&'p SlashPath> {
        self.index_after(path).map_or(Some(path), |at| self.files[at].before.as_ref())
    }

    /// What a file of the base is called now; `None` if it is gone.
    pub fn new_path<'p>(&'p self, path: &'p SlashPath) -> Option<&'p SlashPath> {
        self.index_before(path).map_or(Some(path), |at| self.files[at].after.as_ref())
    }

    pub(crate) fn index_before(&self, path: &str) -> Option<usize> {
        self.by_old_path.get(path).copied()
    }

    pub(crate) fn index_after(&self, path: &str) -> Option<usize> {
        self.by_new_path.get(path).copied()
    }

    /// The project as it was, judged by today's config: turning a rule on does not make old findings new. It keeps
    /// the entry points that it had, or moving one would make all that it led to look dead before.
    pub fn project_before(&self, today: &Config, options: &OpenOptions) -> Result<Project, Error> {
        let old_config = self.changed_config(today, options);
        let mut host = self.before.clone();
        if let Some(old) = &old_config {
            let mut earlier = self.earlier.clone();
            self.config_files(today).chain(self.config_files(old)).for_each(|path| drop(earlier.remove(&path)));
            let overlay = Overlay::new(self.after.clone(), &self.top, earlier);
            host = Arc::new(overlay.map_err(|cause| failure(CANNOT_READ, &cause))?);
        }
        let mut project = Project::open(host, options)?;
        if let Some(old) = old_config {
            project.config.entry.extend(old.entry);
            project.config.support_entry.extend(old.support_entry);
            project.config.dynamically_loaded.extend(old.dynamically_loaded);
        }
        Ok(project)
    }

    /// The project as it was with its own config, if that differs and loads.
    pub fn project_as_configured_before(&self, today: &Config, options: &OpenOptions) -> Option<Project> {
        self.changed_config(today, options).and_then(|_| Project::open(self.before.clone(), options).ok())
    }

    /// The config of the base, if the change touches it. One that does not load counts as empty.
    fn changed_config(&self, today: &Config, options: &OpenOptions) -> Option<Config> {
        let old = Config::load(&*self.before, &self.root, options.config.as_deref()).unwrap_or_default().0;
        let is_changed =
            self.config_files(today).chain(self.config_files(&old)).any(|it| self.earlier.contains_key(&it));
        is_changed.then_some(old)
    }

    fn config_files(&self, config: &Config) -> impl Iterator<Item = SlashPath> {
        let sources = config.sources.iter().map(|source| source.path.as_str());
        sources.chain(config.rule_packs.iter().map(String::as_str)).map(|path| self.root.join(path))
    }
}

fn is_followed_for_docs(path: &SlashPath) -> bool {
    Language::of(path).is_some() || matches!(Batch::of(path), Some(Batch::Python | Batch::Pages))
}

/// Where the index differs from the work tree.
fn index_of(status: &Status) -> Result<BTreeMap<SlashPath, Entry>, Error> {
    if let Some((path, _)) = status.pending.iter().find(|(_, pending)| pending.is_unmerged) {
        return Err(Error::new(ErrorCode::ChangedFilesFailed, format!("{CANNOT_READ}: {path} has a merge conflict"))
            .with_help("Resolve it, and stage the file with `git add`."));
    }
    let unstaged = status.pending.iter().filter(|(_, pending)| pending.is_unstaged);
    Ok(unstaged.map(|(path, pending)| (path.clone(), pending.in_index.clone())).collect())
}

/// Each path that may differ, as it was at the start.
fn earlier_state(
    git: &Git,
    status: &Status,
    start: &Start,
    is_staged: bool,
) -> Result<BTreeMap<SlashPath, Entry>, GitError> {
    let pending = status.pending.iter().filter(|(_, pending)| pending.is_staged || !is_staged);
    let mut earlier: BTreeMap<_, _> = pending.map(|(path, pending)| (path.clone(), pending.in_head.clone())).collect();
    match start {
        Start::Commit(commit) if Some(commit.hash()) != status.head.as_deref() => {
            earlier.extend(records::old_sides(git, &["diff-tree", "-r", commit.hash(), "HEAD"])?);
        }
        Start::Nothing if status.head.is_some() => {
            earlier.extend(records::old_sides(git, &["diff-tree", "-r", "--root", "--no-commit-id", "HEAD"])?);
        }
        // What a merge takes unchanged from the other branch is no work of this commit.
        Start::Head if is_staged && git.find_commit("MERGE_HEAD")?.is_some() => {
            let unlike_theirs = records::old_sides(git, &["diff-index", "--cached", "MERGE_HEAD"])?;
            earlier.retain(|path, _| unlike_theirs.contains_key(path));
        }
        _ => {}
    }
    Ok(earlier)
}

fn changed_files(
    earlier: &BTreeMap<SlashPath, Entry>,
    root: &SlashPath,
    before: &dyn Host,
    after: &dyn Host,
    is_source: &dyn Fn(&SlashPath) -> bool,
) -> Vec<ChangedFile> {
    let is_file = |host: &dyn Host, path| host.kind(path).is_ok_and(|kind| kind == fallow_host::EntryKind::File);
    let side = |exists: bool, path: &SlashPath| exists.then(|| path.relative_to(root));
    let mut files: Vec<ChangedFile> = (earlier.iter())
        .map(|(path, entry)| ChangedFile {
            before: side(matches!(entry, Entry::Stored(_)), path),
            after: side(is_file(after, path), path),
        })
        .collect();
    let only = |own: fn(&ChangedFile) -> (&Option<SlashPath>, &Option<SlashPath>)| -> Vec<(usize, SlashPath)> {
        let is_followed = |path: &&SlashPath| is_source(path) || path.file_name() == "package.json";
        let alone =
            |(at, file)| Some((at, own(file).0.as_ref().filter(is_followed).filter(|_| own(file).1.is_none())?));
        files.iter().enumerate().filter_map(alone).map(|(at, path)| (at, path.clone())).collect()
    };
    let (deleted, added) = (only(|file| (&file.before, &file.after)), only(|file| (&file.after, &file.before)));
    if !deleted.is_empty() && !added.is_empty() {
        for (from, to) in renames::find(&lines_of(&deleted, before, root), &lines_of(&added, after, root)) {
            files[added[to].0].before = files[deleted[from].0].before.take();
        }
    }
    files.retain(|file| file.before.is_some() || file.after.is_some());
    files
}

fn lines_of<'p>(files: &'p [(usize, SlashPath)], host: &dyn Host, root: &SlashPath) -> Vec<Lines<'p>> {
    // The path stands in for a text that cannot be read, and matches no other.
    let text = |path: &SlashPath| host.read_text(&root.join(path), MOST_READ_BYTES).unwrap_or(path.to_string());
    files.iter().map(|(_, path)| Lines::new(path, &text(path))).collect()
}
