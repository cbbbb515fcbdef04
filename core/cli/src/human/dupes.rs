//! The duplication report: the share of copied lines, then the clone groups that would save the most.

use fallow_api::operations::find_dupes::{DupesBody, DupesOutput, DupesRequest, FindDupes};
use fallow_api::words::{counted, grouped};
use fallow_dupes::{CloneGroup, Copies, DupesReport};

use super::{Human, View, ending, sifted};
use crate::screen::{Cell, FAINT, PLAIN, WARNING};

const COPIES_SHOWN: usize = 2;

impl Human for FindDupes {
    fn render(view: &mut View, _: &DupesRequest, response: &DupesOutput) {
        section(view, &response.body, 18);
        ending::render(view, &response.header, &response.footer);
    }
}

pub(super) fn section(view: &mut View, body: &DupesBody, room: usize) {
    list(view, &body.report, room);
    sifted::sizes(view, body.groups.as_deref());
    sifted::notes(view, &body.sifted);
}

fn list(view: &mut View, report: &DupesReport, room: usize) {
    let stats = &report.stats;
    let rare = stats.clone_groups_below_min_occurrences.unwrap_or(0);
    if stats.clone_groups + rare == 0 {
        return view.heading("Duplication", "none found");
    }
    let summary = format!(
        "{:.1}% of lines ({} of {}), in {}",
        stats.duplication_percentage,
        grouped(stats.duplicated_lines),
        grouped(stats.total_lines),
        counted(stats.clone_groups + rare, "clone group"),
    );
    view.heading("Duplication", &summary);

    let shown = &report.clone_groups[..view.limit(room).min(report.clone_groups.len())];
    let rows: Vec<_> = shown.iter().flat_map(|group| rows(view, group)).collect();
    view.screen.table(&rows);
    view.more(stats.clone_groups - shown.len(), &view.rerun.command(&["dupes", "--all"]));
    if rare > 0 {
        sifted::note(view, &format!("Not listed: {} with too few copies for minOccurrences.", counted(rare, "group")));
    }
}

/// Its fingerprint, and what sets it apart from an exact copy of logic.
pub(super) fn label(copies: &Copies) -> String {
    let likeness = copies.similarity.map(|share| format!(" · near miss, {:.0}% alike", (share * 100.0).floor()));
    let nature = if copies.is_declarative { " · types or data" } else { "" };
    format!("{}{}{nature}", copies.fingerprint, likeness.unwrap_or_default())
}

fn rows(view: &View, group: &CloneGroup) -> Vec<[Cell; 3]> {
    let copies = group.instances.len();
    let shown = if view.shows_all() { copies } else { copies.min(COPIES_SHOWN) };
    let size = format!("{} × {}", counted(group.line_count, "line"), grouped(copies));
    let mut rows: Vec<[Cell; 3]> = (group.instances[..shown].iter())
        .map(|copy| [Cell::default(), (PLAIN, view.location(&copy.file, copy.start_line)), Cell::default()])
        .collect();
    rows[0][0] = (WARNING, size);
    rows[0][2] = (FAINT, label(group));
    if shown < copies {
        rows[shown - 1][2] = (FAINT, format!("and {} more", grouped(copies - shown)));
    }
    rows
}
