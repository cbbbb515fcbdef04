//! The docs commands: what is broken first, then what is worth reading.

mod change;
mod records;
mod standing;

use fallow_api::operations::docs::DocsOutput;
use fallow_api::operations::docs::check::PageParams;
use fallow_api::words::{counted, grouped};
use fallow_docs::{BrokenLine, DocsEvidence, SectionPlace};

pub(super) use self::change::advice;
use super::{View, ending};
use crate::failure;
use crate::screen::{BAD, Cell, FAINT, PLAIN, STRONG, WARNING};

const ROOM: usize = 15;
/// For a command that shows one list.
const PAGE: usize = 40;

/// The summary closes the report, where a terminal leaves the eye.
fn close<T>(view: &mut View, response: &DocsOutput<T>) {
    ending::gaps(view, &response.footer.workspace_diagnostics);
    view.screen.gap();
    for warning in &response.footer.warnings {
        view.screen.put(WARNING, warning).end();
    }
    view.screen.put(STRONG, &response.summary).end();
    if let Some(causes) = failure::causes(&response.footer) {
        view.screen.put(BAD, "✗ Failed").put(PLAIN, &format!(" on {causes}")).end();
    }
}

/// A path of the project is clickable; that of another checkout starts with its name.
fn location(view: &View, own: &str, repo: &str, path: &str, line: u32) -> String {
    if repo == own { view.location(path, line) } else { format!("{repo}:{path}:{line}") }
}

fn lines(view: &mut View, title: &str, own: &str, lines: &[BrokenLine]) {
    if lines.is_empty() {
        return;
    }
    view.heading(title, &counted(lines.len(), "line"));
    let shown = lines.len().min(view.limit(ROOM));
    let row = |it: &BrokenLine| [(PLAIN, location(view, own, &it.repo, &it.path, it.line)), (PLAIN, it.reason.clone())];
    view.screen.table(&Vec::from_iter(lines[..shown].iter().map(row)));
    view.more(lines.len() - shown, &view.rerun.in_full());
}

/// The id is what the other commands take.
fn section(view: &mut View, own: &str, label: Cell, place: &SectionPlace, evidence: &[DocsEvidence], remark: &str) {
    let id = if place.repo == own { &place.section_id[own.len() + 1..] } else { &place.section_id };
    view.screen.put(label.0, &format!("  {:<9}", label.1)).put(PLAIN, id);
    view.screen.put(FAINT, &format!("  lines {}–{}{remark}", place.line, place.end_line)).end();
    if let Some((through, _)) = evidence.first().and_then(|it| it.path.rsplit_once(" ← ")) {
        view.screen.put(FAINT, &format!("  {:<9}{through} ← line {}", "", evidence[0].line)).end();
    }
}

/// After the first `shown` of a list that is cut into pages.
fn rest(view: &mut View, offset: usize, shown: usize, total: usize) {
    let next = (offset + shown).to_string();
    view.more(total.saturating_sub(offset + shown), &view.rerun.again_with(&["--offset", &next]));
}

/// How much of a list to show. `--limit` has cut it already.
fn shown(view: &View, page: &PageParams, room: usize, count: usize) -> usize {
    count.min(view.limit(if page.limit.is_some() { usize::MAX } else { room }))
}

fn heading(view: &mut View, title: &str, count: usize) {
    if count > 0 {
        view.heading(title, &grouped(count));
    }
}
