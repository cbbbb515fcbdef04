//! Sets of files, as git and `--file` name them.

use fallow_host::SlashPath;
use fallow_project::Project;
use fallow_project::git::{Git, GitError, Revision};
use fallow_syntax::Language;
use rustc_hash::FxHashSet;

/// Files, and folders that stand for everything below them.
#[derive(Debug, Default)]
pub(super) struct PathSet {
    members: FxHashSet<SlashPath>,
    /// The folders above the members.
    parents: FxHashSet<SlashPath>,
}

impl PathSet {
    pub fn changed_since(project: &Project, revision: Revision) -> Result<Self, GitError> {
        let git = Git::open(project)?;
        Ok(git.changed_paths(&git.merge_base(revision)?)?.into_iter().collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &SlashPath> {
        self.members.iter()
    }

    pub fn contains(&self, path: &SlashPath) -> bool {
        self.members.contains(path) || path.ancestors().any(|dir| self.members.contains(dir))
    }

    /// Whether a change to these files bears on the findings in `path`. A dependency falls out of use through an edit
    /// to the code that imported it, so a manifest answers for its whole folder.
    pub fn affects(&self, path: &SlashPath) -> bool {
        self.contains(path) || (is_manifest(path) && self.parents.contains(&path.dir()))
    }

    pub fn count_sources(&self, project: &Project) -> usize {
        let paths = project.listing.files().iter().map(|file| &file.path);
        paths.filter(|path| self.contains(path) && Language::of(path).is_some() && !project.is_excluded(path)).count()
    }
}

impl FromIterator<SlashPath> for PathSet {
    fn from_iter<I: IntoIterator<Item = SlashPath>>(paths: I) -> Self {
        let members: FxHashSet<SlashPath> = paths.into_iter().collect();
        Self { parents: members.iter().flat_map(SlashPath::ancestors).map(SlashPath::new).collect(), members }
    }
}

pub(super) fn is_manifest(path: &SlashPath) -> bool {
    matches!(path.file_name(), "package.json" | "pnpm-workspace.yaml")
}

/// The real, absolute path of what a person named, starting from the root or else from the working folder.
pub(super) fn locate(project: &Project, written: &str) -> Option<SlashPath> {
    [&project.root, &project.host.cwd()].iter().find_map(|base| project.host.real_path(&base.join(written)).ok())
}
