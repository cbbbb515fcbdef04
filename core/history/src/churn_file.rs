//! Reads a `fallow-churn/v1` file, the history of a project that is not kept in git.

use fallow_host::{Error, ErrorCode, SlashPath, describe_io_error};
use fallow_project::git::Git;
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::Reader;
use crate::timeline::{ClockSource, Commit, HistoryClock, Timeline, Touch};

const SCHEMA: &str = "fallow-churn/v1";
const LABEL: &str = "imported churn";
const MOST_BYTES: u64 = 256 << 20;
/// The year 5138 in seconds, and 1973 in milliseconds.
const LATEST_SECOND: u64 = 100_000_000_000;
const LONGEST_QUOTE: usize = 60;

struct Event<'a> {
    path: SlashPath,
    time: i64,
    added: u32,
    deleted: u32,
    author: &'a str,
    commit: Option<&'a str>,
}

pub(crate) fn read(reader: &Reader, path: &SlashPath) -> Result<Timeline, Error> {
    let invalid = |cause: String| {
        Error::new(ErrorCode::InvalidChurnFile, format!("cannot read the churn file '{path}': {cause}")).with_help(
            format!(
                "Give a file, relative to the root, like {{\"schema\": \"{SCHEMA}\", \"events\": [{{\"path\": \
                 \"src/a.ts\", \"timestamp\": 1767225600, \"added\": 3, \"deleted\": 1, \"author\": \"ann@example.com\"}}]}}."
            ),
        )
    };
    let text = reader.host.read_text(&reader.root.join(path), MOST_BYTES);
    let text = text.map_err(|cause| invalid(describe_io_error(&cause).to_owned()))?;
    let document: Value = fallow_project::parse_jsonc(&text).map_err(invalid)?;
    let events = events(&document).map_err(invalid)?;

    let git = reader.repository.as_ref().map(|top| Git::at(&*reader.host, top, &reader.root));
    let head = git.and_then(|git| crate::git::head(&git).ok()?);
    let newest = || events.iter().map(|event| event.time).max();
    let clock = (head.map(|head| HistoryClock::new(ClockSource::HeadCommit, head.time)))
        .or_else(|| Some(HistoryClock::new(ClockSource::NewestEvent, newest()?)));
    Ok(Timeline { clock, since: LABEL.to_owned(), coupling_since: LABEL.to_owned(), ..gather(events) })
}

fn gather(events: Vec<Event>) -> Timeline {
    let mut timeline = Timeline::default();
    let mut named: FxHashMap<&str, usize> = FxHashMap::default();
    for Event { path, time, added, deleted, author, commit: name } in events {
        let next = timeline.commits.len();
        let commit = name.map_or(next, |name| *named.entry(name).or_insert(next));
        if commit == next {
            let (author, knows_all_files) = (author.to_owned(), name.is_some());
            timeline.commits.push(Commit { time, author, is_recent: true, knows_all_files, knows_lines: true });
        }
        timeline.touches.entry(path).or_default().push(Touch { commit, added, deleted });
    }
    timeline
}

fn events(document: &Value) -> Result<Vec<Event<'_>>, String> {
    field(document, "schema", &format!("\"{SCHEMA}\""), |schema| (schema == SCHEMA).then_some(()))?;
    let listed = field(document, "events", "a list", Value::as_array)?;
    let read = |(number, value): (usize, _)| event(value).map_err(|cause| format!("in events[{number}], {cause}"));
    listed.iter().enumerate().map(read).collect()
}

fn event(value: &Value) -> Result<Event<'_>, String> {
    let lines = |key| field(value, key, "a whole number of lines, 0 or more", |count| count.as_u64()?.try_into().ok());
    let text = |key| (!value[key].is_null()).then(|| field(value, key, "a string", Value::as_str)).transpose();
    let is_inside = |path: &SlashPath| !path.is_empty() && !path.is_absolute() && !path.escapes();
    Ok(Event {
        path: field(value, "path", "a path inside the project, relative to its root", |path| {
            path.as_str().map(SlashPath::new).filter(is_inside)
        })?,
        time: field(value, "timestamp", "whole seconds since 1970, not milliseconds", |time| {
            time.as_u64().filter(|&time| time < LATEST_SECOND)?.try_into().ok()
        })?,
        added: lines("added")?,
        deleted: lines("deleted")?,
        author: text("author")?.unwrap_or_default().trim(),
        commit: text("commit")?,
    })
}

fn field<'a, T>(
    object: &'a Value,
    key: &str,
    expected: &str,
    read: impl FnOnce(&'a Value) -> Option<T>,
) -> Result<T, String> {
    let value = object.get(key).ok_or_else(|| format!("`{key}` is missing"))?;
    read(value).ok_or_else(|| format!("`{key}` must be {expected}, but is {:.LONGEST_QUOTE$}", value.to_string()))
}
