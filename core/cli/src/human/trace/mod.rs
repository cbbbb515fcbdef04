//! Traces: the verdict first, then the evidence, each line a place to click.

mod clone;
mod dependency;
mod export;
mod file;
mod stack;
pub(super) mod symbol;

use fallow_api::words::grouped;
use fallow_trace::{ImportHop, Reachability, Standing, UseStatus};

use super::View;
use crate::screen::{Cell, ERROR, FAINT, GOOD, PLAIN, STRONG, WARNING};

const ROWS: usize = 40;

fn status_cell(status: UseStatus) -> Cell {
    let (style, word) = match status {
        UseStatus::Used => (GOOD, "used"),
        UseStatus::Kept => (GOOD, "kept"),
        UseStatus::Unknown => (WARNING, "perhaps unused"),
        UseStatus::Unused => (ERROR, "unused"),
    };
    (style, word.to_owned())
}

pub(super) fn verdict(view: &mut View, subject: &str, place: &str, standing: &Standing) {
    let (style, word) = status_cell(standing.status);
    view.screen.put(STRONG, subject).put(PLAIN, " is ").put(style, &word).put(FAINT, &format!("  {place}")).end();
    view.screen.put(PLAIN, &format!("  {}", standing.reason)).end();
}

/// A list under a heading; nothing at all when it is empty.
fn section<T, const N: usize>(view: &mut View, title: &str, entries: &[T], row: impl Fn(&View, &T) -> [Cell; N]) {
    if entries.is_empty() {
        return;
    }
    view.heading(title, &grouped(entries.len()));
    let rows: Vec<_> = entries.iter().take(view.limit(ROWS)).map(|entry| row(view, entry)).collect();
    view.screen.table(&rows);
    view.more(entries.len() - rows.len(), &view.rerun.in_full());
}

fn paths(view: &mut View, title: &str, paths: &[String]) {
    section(view, title, paths, |view, path| [(PLAIN, view.path(path))]);
}

fn place(view: &View, path: &str, line: Option<u32>) -> Cell {
    (PLAIN, line.map_or_else(|| view.path(path), |line| view.location(path, line)))
}

/// Joins the remarks that apply.
fn remarks<const N: usize>(remarks: [Option<String>; N]) -> Cell {
    (FAINT, remarks.into_iter().flatten().collect::<Vec<_>>().join(" · "))
}

fn when(applies: bool, remark: &str) -> Option<String> {
    applies.then(|| remark.to_owned())
}

fn in_unused_file(applies: bool) -> Option<String> {
    when(applies, "in an unused file")
}

fn hops(view: &mut View, hops: &[ImportHop]) {
    let row = |hop: &ImportHop| {
        [
            place(view, &hop.from, hop.import_line),
            remarks([Some(hop.kind.to_owned()), when(hop.type_only, "types only")]),
        ]
    };
    let end = hops.last().map(|hop| [place(view, &hop.to, None), (PLAIN, String::new())]);
    let rows: Vec<_> = hops.iter().map(row).chain(end).collect();
    view.screen.table(&rows);
}

fn entry_chain(view: &mut View, reachability: &Reachability) {
    let reasons: Vec<String> = reachability.entry_points.iter().map(|entry| entry.label()).collect();
    if !reasons.is_empty() {
        let title =
            if reachability.entry_chain.is_empty() { "The file is an entry point" } else { "From an entry point" };
        view.heading(title, &reasons.join(", "));
        hops(view, &reachability.entry_chain);
    }
}
