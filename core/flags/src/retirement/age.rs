//! How old each flag is, by git. Ages count up to the HEAD commit, so one checkout always gives one answer.

use std::collections::{BTreeMap, BTreeSet};

use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_project::Project;
use fallow_project::git::{Git, GitError};
use fallow_syntax::SCRIPT_EXTENSIONS;
use jiff::Timestamp;

use super::{FlagAgeMode, FlagCommit, RetirementRow};

/// Keeps a command line short enough for Windows. With more lines than this, a whole file is blamed.
const MOST_ARGUMENTS: usize = 200;

#[derive(Default)]
pub(super) struct Ages {
    pub now: Option<Timestamp>,
    pub warnings: Vec<String>,
}

pub(super) fn days(time: i64, now: Timestamp) -> u32 {
    u32::try_from(now.as_second().saturating_sub(time) / 86_400).unwrap_or(0)
}

pub(super) fn measure(project: &Project, rows: &mut [RetirementRow], mode: FlagAgeMode) -> Ages {
    let mut ages = Ages::default();
    if mode != FlagAgeMode::Off
        && let Err(cause) = Git::open(project).and_then(|git| fill(&git, rows, mode, &mut ages))
    {
        ages.warnings.push(format!("Flags have no age, because {cause}."));
    }
    ages
}

fn fill(git: &Git, rows: &mut [RetirementRow], mode: FlagAgeMode, ages: &mut Ages) -> Result<(), GitError> {
    let head = git.output(&["rev-list", "--timestamp", "--max-count=1", "--ignore-missing", "HEAD", "--"])?;
    ages.now = head.split(' ').next().and_then(|time| Timestamp::from_second(time.parse().ok()?).ok());
    let Some(now) = ages.now else {
        ages.warnings.push("Flags have no age, because the repository has no commits.".to_owned());
        return Ok(());
    };
    // Git would download what the clone lacks.
    let promisors = git.look_up(&["config", "--get-regexp", r"^(extensions\.partialclone|remote\..*\.promisor)$"])?;
    if promisors.is_some_and(|lines| lines.lines().any(|line| !line.ends_with(" false"))) {
        ages.warnings.push("Flags have no age, because this is a partial clone. Clone without --filter.".to_owned());
        return Ok(());
    }
    if git.is_shallow() {
        ages.warnings.push("This is a shallow clone, so flags may be older. Run `git fetch --unshallow`.".to_owned());
    }

    let mut lines: BTreeMap<SlashPath, BTreeSet<u32>> = BTreeMap::new();
    for site in rows.iter().flat_map(|row| &row.sites) {
        lines.entry(site.location.path.clone()).or_default().insert(site.location.line);
    }
    let blamed: BTreeMap<_, _> = lines.par_iter().map(|(path, lines)| (path, blame(git, path, lines))).collect();
    if mode == FlagAgeMode::Pickaxe {
        rows.par_chunks_mut(MOST_ARGUMENTS).try_for_each(|rows| find_first_commits(git, rows))?;
    }
    for row in rows {
        let commits = || row.sites.iter().filter_map(|site| blamed[&site.location.path].get(&site.location.line));
        row.oldest_surviving_site = commits().min_by_key(|commit| commit.time).cloned();
        row.last_touched = commits().max_by_key(|commit| commit.time).cloned();
        row.age_days = row.first_seen.iter().chain(&row.oldest_surviving_site).map(|it| days(it.time, now)).max();
    }
    Ok(())
}

/// The commit of each line that has one. Git refuses a file that it does not track, which has none.
fn blame(git: &Git, path: &SlashPath, lines: &BTreeSet<u32>) -> BTreeMap<u32, FlagCommit> {
    let path = git.prefix().join(path);
    let ranges = lines.iter().filter(|_| lines.len() <= MOST_ARGUMENTS).map(|line| format!("-L{line},{line}"));
    let ranges: Vec<String> = ranges.collect();
    let mut arguments = vec!["blame", "--line-porcelain", "--no-textconv", "--no-ignore-revs-file"];
    arguments.extend(ranges.iter().map(String::as_str).chain(["--", path.as_str()]));
    let text = git.output(&arguments).unwrap_or_default();
    // A record is `HASH OLD-LINE LINE`, lines of fields, and the code after a tab.
    let (mut found, mut header) = (BTreeMap::new(), None);
    for line in text.split('\n') {
        let mut words = header.get_or_insert(line).split(' ');
        if let Some(time) = line.strip_prefix("committer-time ") {
            let commit = words.next().and_then(|hash| commit(hash, time));
            found.extend(words.nth(1).and_then(|line| line.parse::<u32>().ok()).zip(commit));
        } else if line.starts_with('\t') {
            header = None;
        }
    }
    found
}

/// One walk of the history serves all the names.
fn find_first_commits(git: &Git, rows: &mut [RetirementRow]) -> Result<(), GitError> {
    // Git takes POSIX expressions, in which only these may follow a backslash.
    let quote = |it: char| r".[\()*+?{|^$".contains(it).then_some('\\').into_iter().chain([it]);
    let names = rows.iter().filter(|row| !row.flag_name.contains(char::is_control));
    let names: Vec<String> = names.map(|row| row.flag_name.chars().flat_map(quote).collect()).collect();
    if names.is_empty() {
        return Ok(());
    }
    let (pattern, folder) = (format!("-G{}", names.join("|")), git.prefix().to_string());
    let files: Vec<_> =
        SCRIPT_EXTENSIONS.iter().chain(&["vue", "svelte", "astro"]).map(|it| format!("*.{it}")).collect();
    let mut arguments =
        vec!["--no-literal-pathspecs", "-C", &folder, "log", "--reverse", "--format=%x00%H %ct", &pattern];
    arguments.extend(
        "-p -U0 --no-color --no-renames --no-textconv --no-ext-diff --no-show-signature --root HEAD --".split(' '),
    );
    arguments.extend(files.iter().map(String::as_str));
    let mut current = None;
    for line in git.output(&arguments)?.lines() {
        if let Some((hash, time)) = line.strip_prefix('\0').and_then(|header| header.split_once(' ')) {
            current = commit(hash, time);
        } else if line.starts_with('+') && !line.starts_with("+++ ") {
            let added = rows.iter_mut().filter(|row| row.first_seen.is_none() && has_word(line, &row.flag_name));
            added.for_each(|row| row.first_seen.clone_from(&current));
        }
    }
    Ok(())
}

fn has_word(line: &str, word: &str) -> bool {
    let continues = |it: char| it.is_alphanumeric() || matches!(it, '_' | '-');
    line.match_indices(word)
        .any(|(at, _)| !line[..at].ends_with(continues) && !line[at + word.len()..].starts_with(continues))
}

/// Nothing for the hash of zeros, which stands for the work tree.
fn commit(hash: &str, time: &str) -> Option<FlagCommit> {
    let time = time.parse().ok().filter(|_| hash.bytes().any(|digit| digit != b'0'))?;
    let date = Timestamp::from_second(time).ok()?.strftime("%F").to_string();
    Some(FlagCommit { commit: hash.get(..12)?.to_owned(), date, time })
}
