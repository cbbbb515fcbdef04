//! What a change is measured from.

use fallow_host::{Error, ErrorCode};
use fallow_project::git::{Commit, Git, GitError, Revision};

/// How to say "the commit before this one".
const PARENT_OF_HEAD: [&str; 4] = ["HEAD~1", "HEAD~", "HEAD^", "HEAD^1"];

#[derive(Debug, Clone, Copy)]
pub enum Base<'a> {
    /// The index against HEAD: what `git commit` would record.
    Staged,
    /// The work tree against where HEAD branched off from this ref. `source` is the flag or variable that named it.
    Named { name: &'a str, source: &'a str },
    /// The same, from the upstream or the default branch.
    Default,
}

pub(super) enum Start {
    Head,
    Commit(Commit),
    /// Before the first commit.
    Nothing,
}

impl Base<'_> {
    /// Where the change starts, and a name for that.
    pub(super) fn find(self, git: &Git, has_commits: bool) -> Result<(Start, String), Error> {
        match self {
            Self::Staged | Self::Named { name: "HEAD", .. } => Ok((Start::Head, "HEAD".to_owned())),
            Self::Default if !has_commits => Self::Staged.find(git, has_commits),
            Self::Named { name, source } => match git.merge_base(Revision::parse(name, source)?) {
                Ok(commit) => Ok((Start::Commit(commit), name.to_owned())),
                Err(GitError::UnknownRevision { is_shallow: false, .. }) if PARENT_OF_HEAD.contains(&name) => {
                    Ok((Start::Nothing, name.to_owned()))
                }
                Err(cause) => Err(failure(&format!("cannot compare with {source} '{name}'"), &cause)),
            },
            Self::Default => match git.default_base_name() {
                Some(name) => Base::Named { name, source: "the default base" }.find(git, has_commits),
                None => Err(Error::new(
                    ErrorCode::ChangedFilesFailed,
                    "cannot tell where this branch started: it has no upstream, and there is no main or master",
                )
                .with_help("Name the branch with --base, or pass --base HEAD for what is not committed yet.")),
            },
        }
    }
}

pub(super) fn failure(what: &str, cause: &GitError) -> Error {
    let remedy = match cause {
        GitError::NotARepository => "Run it in a git checkout. The bare `fallow` needs no git.".to_owned(),
        _ => cause.remedy(),
    };
    Error::new(ErrorCode::ChangedFilesFailed, format!("{what}: {cause}")).with_help(remedy)
}
