//! The questions we put to git. Answers do not depend on the user's git config, and no command writes to the
//! repository.

use std::{fmt, io};

use fallow_host::{Error, ErrorCode, Host, ProcessOutput, SlashPath};

use crate::Project;

/// A branch, tag or commit as a person wrote it, which git cannot mistake for an option or a range.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Revision<'a>(&'a str);

impl<'a> Revision<'a> {
    /// `source` is the flag or config key that gave the text.
    pub fn parse(text: &'a str, source: &str) -> Result<Self, Error> {
        // Spaces and dots are free inside the braces of `main@{1 week ago}`.
        let name = text.split('{').next().unwrap_or(text);
        let fault = if text.is_empty() {
            "be empty"
        } else if text.starts_with('-') {
            "start with '-'"
        } else if name.contains("..") {
            "be a range"
        } else if name.contains(' ') || text.contains(char::is_control) {
            "hold spaces or control characters"
        } else {
            return Ok(Self(text));
        };
        let message = format!("invalid {source} '{}': a git ref cannot {fault}", text.escape_debug());
        Err(Error::new(ErrorCode::ChangedFilesFailed, message)
            .with_help("Give one branch, tag or commit, such as origin/main or HEAD~3. It is compared with HEAD."))
    }
}

/// The full hash of a commit that exists.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Commit(String);

impl Commit {
    pub fn hash(&self) -> &str {
        &self.0
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum GitError {
    Missing,
    NotARepository,
    UnknownRevision {
        name: String,
        is_on_origin: bool,
        is_shallow: bool,
    },
    NoMergeBase {
        name: String,
        is_shallow: bool,
    },
    /// Git's own words.
    Failed(String),
}

impl GitError {
    pub fn remedy(&self) -> String {
        match self {
            Self::Missing => "Install git, or put it on the PATH.".to_owned(),
            Self::NotARepository => "Run fallow in a git checkout, or pass a diff with --diff-file.".to_owned(),
            Self::UnknownRevision { name, is_on_origin: true, .. } => format!("Did you mean origin/{name}?"),
            Self::UnknownRevision { is_shallow: true, .. } | Self::NoMergeBase { is_shallow: true, .. } => {
                "This is a shallow clone: run `git fetch --unshallow` and fetch the ref, or set `fetch-depth: 0` on \
                 actions/checkout or `GIT_DEPTH: 0` in GitLab CI."
                    .to_owned()
            }
            Self::UnknownRevision { .. } => "Check the spelling, or get the ref with `git fetch`.".to_owned(),
            Self::NoMergeBase { .. } => "Name a ref that this branch grew from.".to_owned(),
            Self::Failed(_) => "Check that `git status` works in this folder.".to_owned(),
        }
    }
}

impl fmt::Display for GitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => f.write_str("git is not installed"),
            Self::NotARepository => f.write_str("the project is not in a git repository"),
            Self::UnknownRevision { name, .. } => write!(f, "git knows no commit named '{name}'"),
            Self::NoMergeBase { name, .. } => write!(f, "'{name}' and HEAD have no common ancestor in this clone"),
            Self::Failed(words) => write!(f, "git failed ({words})"),
        }
    }
}

/// The work tree that holds a project. Paths in its answers are relative to the project's root.
pub struct Git<'a> {
    host: &'a dyn Host,
    top: &'a SlashPath,
    /// The way from `top` to the root.
    prefix: SlashPath,
}

impl<'a> Git<'a> {
    pub fn open(project: &'a Project) -> Result<Self, GitError> {
        let top = project.repository.as_ref().ok_or(GitError::NotARepository)?;
        Ok(Self::at(&*project.host, top, &project.root))
    }

    /// For work that goes on while something else has the project.
    pub fn at(host: &'a dyn Host, top: &'a SlashPath, root: &SlashPath) -> Self {
        Self { host, top, prefix: root.relative_to(top) }
    }

    pub fn resolve(&self, Revision(name): Revision) -> Result<Commit, GitError> {
        self.find_commit(name)?.ok_or_else(|| GitError::UnknownRevision {
            name: name.to_owned(),
            is_on_origin: matches!(self.find_commit(&format!("refs/remotes/origin/{name}")), Ok(Some(_))),
            is_shallow: self.is_shallow(),
        })
    }

    /// Where HEAD branched off from `revision`.
    pub fn merge_base(&self, revision: Revision) -> Result<Commit, GitError> {
        let base = self.look_up(&["merge-base", &self.resolve(revision)?.0, "HEAD"])?;
        base.map(Commit)
            .ok_or_else(|| GitError::NoMergeBase { name: revision.0.to_owned(), is_shallow: self.is_shallow() })
    }

    /// What was committed since `base`, and what is staged, unstaged or untracked, sorted. Deleted files are listed,
    /// and both names of a renamed one. A submodule or nested repository is listed as its folder.
    pub fn changed_paths(&self, base: &Commit) -> Result<Vec<SlashPath>, GitError> {
        let prefix = self.prefix.to_string();
        let options = ["-z", "--no-renames", "--ignore-submodules=none"];
        let list = |command: &[&str]| self.output(&[&command[..1], &options, &command[1..], &["--", &prefix]].concat());
        // Not `git diff`: it reads the user's diff settings, and rewrites the index even without optional locks.
        let committed = list(&["diff-tree", "-r", "--name-only", &base.0, "HEAD"])?;
        let pending = list(&["status", "--porcelain=v1", "--untracked-files=all"])?;
        let pending = pending.split_terminator('\0').filter_map(|entry| entry.get("XY ".len()..));
        let mut paths: Vec<SlashPath> = (committed.split_terminator('\0').chain(pending))
            .filter_map(|path| SlashPath::new(path).below(&self.prefix).map(SlashPath::new))
            .collect();
        paths.sort_unstable();
        paths.dedup();
        Ok(paths)
    }

    /// Where HEAD branched off from its upstream, or else from the default branch.
    pub fn default_base(&self) -> Result<Commit, GitError> {
        self.merge_base(Revision(self.default_base_name().unwrap_or("origin/main")))
    }

    pub fn default_base_name(&self) -> Option<&'static str> {
        let names = ["@{upstream}", "origin/HEAD", "origin/main", "origin/master", "main", "master"];
        names.into_iter().find(|name| matches!(self.find_commit(name), Ok(Some(_))))
    }

    /// The text of a file in a commit, if it is there.
    pub fn text_at(&self, commit: &Commit, path: &SlashPath) -> Result<Option<String>, GitError> {
        let Some(blob) =
            self.look_up(&["rev-parse", "--verify", "--quiet", &format!("{}:{}", commit.0, self.prefix.join(path))])?
        else {
            return Ok(None);
        };
        self.output(&["cat-file", "blob", &blob]).map(Some)
    }

    pub fn is_shallow(&self) -> bool {
        self.output(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer.trim() == "true")
    }

    /// `name` must not come from a user; [`Self::resolve`] is for those.
    pub fn find_commit(&self, name: &str) -> Result<Option<Commit>, GitError> {
        Ok(self.look_up(&["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")])?.map(Commit))
    }

    /// The line that a command prints, or nothing when it fails without complaint, as git does to say "none".
    pub fn look_up(&self, args: &[&str]) -> Result<Option<String>, GitError> {
        match self.run(args)? {
            output if !output.success && output.stderr.is_empty() => Ok(None),
            output => Ok(Some(text_of(output)?.trim().to_owned())),
        }
    }

    pub fn output(&self, args: &[&str]) -> Result<String, GitError> {
        text_of(self.run(args)?)
    }

    /// The way from the top of the work tree to the root.
    pub fn prefix(&self) -> &SlashPath {
        &self.prefix
    }

    /// The content of each blob, from one process. One that the repository lacks is `None`.
    pub fn blobs(&self, ids: &[&str]) -> Result<Vec<Option<Vec<u8>>>, GitError> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let input: String = ids.iter().flat_map(|id| [id, "\n"]).collect();
        let output = self.start(&["cat-file", "--batch"], Some(input.as_bytes()))?;
        if !output.success {
            return text_of(output).map(|_| Vec::new());
        }
        let mut rest = &output.stdout[..];
        // Each is `ID TYPE SIZE`, the content and a line break; or `ID missing`.
        let mut next = || {
            let (header, body) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')? + 1);
            rest = body;
            let size: usize = str::from_utf8(header).ok()?.trim_end().rsplit(' ').next()?.parse().ok()?;
            rest = body.get(size + 1..)?;
            Some(body[..size].to_vec())
        };
        Ok(ids.iter().map(|_| next()).collect())
    }

    /// Runs git at the top of the work tree.
    pub fn run(&self, args: &[&str]) -> Result<ProcessOutput, GitError> {
        self.start(args, None)
    }

    fn start(&self, args: &[&str], input: Option<&[u8]>) -> Result<ProcessOutput, GitError> {
        // A repository's own config could otherwise name a file-system monitor for git to run.
        let mut all = vec!["--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"];
        // A hook inherits these from wherever it started. Naming the folders always would skip git's `safe.directory`
        // check.
        if ["GIT_DIR", "GIT_WORK_TREE"].iter().any(|name| self.host.env(name).is_some()) {
            all.extend(["--git-dir=.git", "--work-tree=."]);
        }
        all.extend(args);
        let output = match input {
            Some(input) => self.host.run_with_input("git", &all, self.top, input),
            None => self.host.run("git", &all, self.top),
        };
        output.map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => GitError::Missing,
            _ => GitError::Failed("it could not be started".to_owned()),
        })
    }
}

/// What a command printed, or its complaint.
pub fn text_of(output: ProcessOutput) -> Result<String, GitError> {
    if output.success {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    Err(GitError::Failed(String::from_utf8_lossy(&output.stderr).split_whitespace().collect::<Vec<_>>().join(" ")))
}
