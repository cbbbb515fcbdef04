//! Reads history from git: lists the commits in the window, and diffs in bulk those that the cache does not hold.

mod cache;
mod log;
mod renames;

use fallow_host::SlashPath;
use fallow_project::git::{Git, GitError};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Reader;
use crate::timeline::{ClockSource, Commit, HistoryClock, Timeline};
use crate::window::Windows;
use cache::Cache;
use log::{Detail, Log, Record};

/// Git's own walk, whatever `git replace` and a commit graph would make of it.
const WALK: [&str; 4] = ["--no-replace-objects", "-c", "core.commitGraph=false", "rev-list"];

const SHALLOW: &str = "This is a shallow clone, so hotspots and ownership miss older commits. Run `git fetch \
                       --unshallow`, or set `fetch-depth: 0` on actions/checkout or `GIT_DEPTH: 0` in GitLab CI.";
const PARTIAL: &str = "This is a partial clone, and fallow fetches nothing: changed lines are not counted, and a file \
                       that was renamed and edited at once loses its past. Clone without --filter for the whole history.";

pub(crate) struct Listed {
    pub hash: String,
    /// When it was committed.
    pub time: i64,
}

pub(crate) fn read(reader: &Reader, top: &SlashPath) -> Timeline {
    let Windows { hotspots, coupling } = reader.windows;
    let mut timeline = Timeline { since: hotspots.label(), coupling_since: coupling.label(), ..Timeline::default() };
    if let Err(cause) = fill(&mut timeline, reader, top) {
        let remedy = if timeline.is_partial { "Clone without --filter.".to_owned() } else { cause.remedy() };
        timeline.warnings.push(format!("Hotspots are missing, because {cause}. {remedy}"));
    }
    timeline
}

/// Nothing before the first commit.
pub(crate) fn head(git: &Git) -> Result<Option<Listed>, GitError> {
    Ok(list(git, &["--max-count=1", "--ignore-missing", "HEAD"])?.pop())
}

fn list(git: &Git, selection: &[&str]) -> Result<Vec<Listed>, GitError> {
    let text = git.output(&[&WALK[..], &["--timestamp"], selection, &["--"]].concat())?;
    let lines = text.lines().filter_map(|line| line.split_once(' '));
    Ok(lines.map(|(time, hash)| Listed { hash: hash.to_owned(), time: time.parse().unwrap_or(0) }).collect())
}

fn fill(timeline: &mut Timeline, reader: &Reader, top: &SlashPath) -> Result<(), GitError> {
    let git = Git::at(&*reader.host, top, &reader.root);
    let Some(head) = head(&git)? else {
        timeline.warnings.push("There are no hotspots yet, because the repository has no commits.".to_owned());
        return Ok(());
    };
    timeline.clock = Some(HistoryClock::new(ClockSource::HeadCommit, head.time));

    let git_folder = top.join(git.output(&["rev-parse", "--git-common-dir"])?.trim_end_matches(['\r', '\n']));
    let shallow = reader.host.read_text(&git_folder.join("shallow"), u64::from(u32::MAX)).unwrap_or_default();
    let log = Log::open(&git)?;
    (timeline.is_shallow, timeline.is_partial) = (!shallow.trim().is_empty(), log.is_partial());
    timeline.warnings.extend(timeline.is_shallow.then(|| SHALLOW.to_owned()));

    let (recent, start) = (reader.windows.hotspots.start(head.time), reader.windows.coupling.start(head.time));
    let mut listed = list(&git, &["--no-merges", "--date-order", &format!("--max-age={start}"), &head.hash])?;
    // Where a shallow clone is cut off, a commit seems to add every file.
    let cut_off: FxHashSet<&str> = shallow.lines().collect();
    listed.retain(|commit| !cut_off.contains(commit.hash.as_str()));

    let wanted = |commit: &Listed| log.at_most(if commit.time >= recent { Detail::Lines } else { Detail::Renames });
    let cache = Cache::open(reader, top, &git_folder, log.is_partial(), &mut timeline.warnings);
    let mut records = cache.as_ref().map(Cache::load).unwrap_or_default();
    let is_known = |commit: &&Listed| records.get(&commit.hash).is_some_and(|record| record.detail >= wanted(commit));
    let unknown: Vec<_> =
        listed.iter().filter(|commit| !is_known(commit)).map(|commit| (commit, wanted(commit))).collect();
    if learn(&mut records, log.read(&unknown)?)
        && let Some(cache) = cache
    {
        cache.save(&records, start.min(Windows::default().coupling.start(head.time)));
    }

    let lacking = listed.iter().filter(|commit| records[&commit.hash].detail < wanted(commit)).count();
    timeline.warnings.extend(timeline.is_partial.then(|| PARTIAL.to_owned()));
    timeline.warnings.extend((lacking > 0).then(|| {
        format!(
            "This clone lacks file contents for {lacking} of its commits, whose lines are not counted. Run `git fsck`."
        )
    }));
    let in_order: Vec<&Record> = listed.iter().map(|commit| &records[&commit.hash]).collect();
    timeline.commits = in_order.iter().map(|record| commit(record, recent)).collect();
    timeline.touches = renames::follow(&in_order, &reader.root.relative_to(top));
    Ok(())
}

/// Whether any of it is news. A commit that git could not read in full is tried again by every run.
fn learn(records: &mut FxHashMap<String, Record>, read: Vec<Record>) -> bool {
    let mut is_news = false;
    for record in read {
        let detail = record.detail;
        is_news |= records.insert(record.hash.clone(), record).is_none_or(|known| known.detail != detail);
    }
    is_news
}

fn commit(record: &Record, recent: i64) -> Commit {
    Commit {
        time: record.written,
        author: record.author.clone(),
        is_recent: record.committed >= recent,
        knows_all_files: true,
        knows_lines: record.detail == Detail::Lines,
    }
}
