//! The one `git log` command that says what commits changed, and the reader of its output.

use fallow_host::parallel::prelude::*;
use fallow_project::git::{Git, GitError, text_of};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Listed;

/// This many hashes of either length fit in a command line on Windows.
const BATCH: usize = 400;

/// Overrides every setting that would change the answer.
const COMMAND: &str = "--no-replace-objects -c protocol.allow=never -c diff.relative=false -c log.follow=false \
    -c core.attributesFile= -c core.bigFileThreshold=512m -c mailmap.file= -c mailmap.blob= \
    log --no-walk=unsorted --root -z --raw --format=%H%x00%ct%x00%at%x00%aE --encoding=UTF-8 --no-color --no-notes \
    --no-show-signature --no-ext-diff --no-textconv --diff-algorithm=myers --ignore-submodules=all -O/dev/null -l1000";

/// How much is known of a commit. Each step needs more of the files' contents, and more time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Detail {
    /// The paths, and renames that changed nothing else.
    Paths,
    Renames,
    Lines,
}

impl Detail {
    fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Paths => &["--find-renames=100%"],
            Self::Renames => &["--find-renames=50%"],
            Self::Lines => &["--find-renames=50%", "--numstat"],
        }
    }

    fn less(self) -> Option<Self> {
        match self {
            Self::Paths => None,
            Self::Renames => Some(Self::Paths),
            Self::Lines => Some(Self::Renames),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub hash: String,
    pub committed: i64,
    pub written: i64,
    pub author: String,
    pub detail: Detail,
    pub changes: Vec<Change>,
}

/// Paths start at the top of the repository. A binary file has no lines.
#[derive(Serialize, Deserialize)]
pub(super) struct Change {
    pub path: String,
    pub origin: Origin,
    pub added: u32,
    pub deleted: u32,
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Origin {
    Same,
    New,
    Renamed(String),
}

/// What a clone left on its remote, and would fetch if asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LeftOut {
    Nothing,
    Contents,
    Anything,
}

pub(super) struct Log<'a> {
    git: &'a Git<'a>,
    left_out: LeftOut,
}

impl<'a> Log<'a> {
    pub fn open(git: &'a Git<'a>) -> Result<Self, GitError> {
        let keys = r"^(extensions\.partialclone|remote\..*\.(promisor|partialclonefilter))$";
        let settings = git.look_up(&["config", "--get-regexp", keys])?.unwrap_or_default();
        let filters: Vec<_> = settings.lines().filter_map(|line| line.split_once(".partialclonefilter ")).collect();
        let left_out = if settings.lines().all(|line| line.ends_with(".promisor false")) {
            LeftOut::Nothing
        } else if !filters.is_empty() && filters.iter().all(|(_, filter)| filter.starts_with("blob:")) {
            LeftOut::Contents
        } else {
            LeftOut::Anything
        };
        Ok(Self { git, left_out })
    }

    pub fn is_partial(&self) -> bool {
        self.left_out != LeftOut::Nothing
    }

    /// As much of `detail` as can be had without a fetch.
    pub fn at_most(&self, detail: Detail) -> Detail {
        if self.is_partial() { Detail::Paths } else { detail }
    }

    /// A record for each commit, with less than the wanted detail where the clone lacks an object.
    pub fn read(&self, wanted: &[(&Listed, Detail)]) -> Result<Vec<Record>, GitError> {
        let of_detail = |detail| wanted.iter().filter(move |wish| wish.1 == detail).map(|wish| wish.0.hash.as_str());
        let hashes = [Detail::Lines, Detail::Renames, Detail::Paths].map(|it| (Vec::from_iter(of_detail(it)), it));
        let batches: Vec<_> =
            hashes.iter().flat_map(|(hashes, detail)| hashes.chunks(BATCH).map(|batch| (batch, *detail))).collect();
        let read: Vec<_> = batches.par_iter().map(|&(batch, detail)| self.read_batch(batch, detail)).collect();
        Ok(read.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    /// Git stops at the first object that it cannot read, so that commit is read alone and the rest anew.
    fn read_batch(&self, hashes: &[&str], detail: Detail) -> Result<Vec<Record>, GitError> {
        let mut records = Vec::new();
        while records.len() < hashes.len() {
            let (read, _) = self.ask(&hashes[records.len()..], detail)?;
            records.extend(read);
            if let Some(stuck) = hashes.get(records.len()) {
                records.push(self.read_alone(stuck, detail)?);
            }
        }
        Ok(records)
    }

    fn read_alone(&self, hash: &str, detail: Detail) -> Result<Record, GitError> {
        let (mut read, complaint) = self.ask(&[hash], detail)?;
        match (read.pop(), detail.less()) {
            (Some(record), _) => Ok(record),
            (None, Some(less)) => self.read_alone(hash, less),
            (None, None) => Err(complaint.unwrap_or_else(|| GitError::Failed(format!("it did not describe {hash}")))),
        }
    }

    /// The records of the first of `hashes`, as far as git got, and why it got no further.
    fn ask(&self, hashes: &[&str], detail: Detail) -> Result<(Vec<Record>, Option<GitError>), GitError> {
        // Git before 2.45 rejects the option, which also fetches nothing.
        let mut args = Vec::from_iter((self.left_out == LeftOut::Anything).then_some("--no-lazy-fetch"));
        args.extend(COMMAND.split_whitespace());
        args.extend([detail.flags(), hashes, &["--"]].concat());
        let output = self.git.run(&args)?;
        let mut records = parse(&String::from_utf8_lossy(&output.stdout), detail);
        let complaint = text_of(output).err();
        if complaint.is_some() {
            // It may be cut short.
            records.pop();
        }
        let as_asked = records.iter().zip(hashes).take_while(|(record, hash)| record.hash == **hash).count();
        records.truncate(as_asked);
        Ok((records, complaint))
    }
}

/// Fields end in NUL. Each entry says by its first field how many more it has, so a path is never taken for an entry.
fn parse(text: &str, detail: Detail) -> Vec<Record> {
    let mut fields = text.split_terminator('\0').peekable();
    std::iter::from_fn(|| {
        let hash = fields.next()?.trim_start().to_owned();
        let (committed, written) = (fields.next()?.parse().unwrap_or(0), fields.next()?.parse().unwrap_or(0));
        let author = fields.next()?.to_owned();

        let mut paths = Vec::new();
        while let Some(entry) = fields.next_if(|field| field.trim_start().starts_with(':')) {
            let origin = match entry.rsplit(' ').next()?.chars().next()? {
                'R' => Origin::Renamed(fields.next()?.to_owned()),
                'A' => Origin::New,
                _ => Origin::Same,
            };
            paths.push((fields.next()?, origin));
        }
        let mut counts = FxHashMap::default();
        while let Some(entry) = fields.next_if(|field| field.contains('\t')) {
            let (added, rest) = entry.split_once('\t')?;
            let (deleted, path) = rest.split_once('\t')?;
            let path = if path.is_empty() { fields.nth(1)? } else { path };
            counts.insert(path, (added.parse().unwrap_or(0), deleted.parse().unwrap_or(0)));
        }
        let change = |(path, origin): (&str, Origin)| {
            let (added, deleted) = counts.get(path).copied().unwrap_or_default();
            Change { path: path.to_owned(), origin, added, deleted }
        };
        Some(Record { hash, committed, written, author, detail, changes: paths.into_iter().map(change).collect() })
    })
    .collect()
}
