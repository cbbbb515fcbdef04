//! The health report: the score, what to refactor first, and the top of each list behind them.

mod files;
mod functions;
mod score;

use fallow_api::operations::check_health::{CheckHealth, HealthBody, HealthOutput, HealthRequest, HealthSection};

use super::{Human, View, ending, hotspots, sifted, styling};
use crate::screen::{Cell, FAINT};

/// The rows of a list that has the screen to itself, and of one among several.
const ROOM_ALONE: usize = 30;
const ROOM_SHARED: usize = 5;

impl Human for CheckHealth {
    fn render(view: &mut View, _: &HealthRequest, response: &HealthOutput) {
        let body = &response.body;
        let lists = [
            HealthSection::Complexity,
            HealthSection::FileScores,
            HealthSection::CoverageGaps,
            HealthSection::Hotspots,
            HealthSection::Targets,
        ];
        let is_shared = lists.iter().filter(|list| body.sections.contains(list)).count() > 1;
        let (room, little_room) = if is_shared { (ROOM_SHARED, 3) } else { (ROOM_ALONE, ROOM_ALONE) };
        score::section(view, body);
        if let Some(targets) = &body.figures.targets {
            files::targets(view, targets, little_room);
        }
        if body.sections.contains(&HealthSection::Complexity) {
            functions::section(view, body, room);
            functions::explain(view, body);
        }
        files::scores(view, body, if is_shared { 0 } else { room });
        if let Some(gaps) = &body.coverage_gaps {
            files::gaps(view, gaps, room);
        }
        if let Some(report) = &body.history {
            hotspots::section(view, report, little_room);
        }
        if let Some(report) = &body.styling {
            styling::section(view, report);
        }
        if let Some(report) = &body.runtime_coverage {
            super::runtime::section(view, report, ROOM_SHARED);
        }
        score::groups(view, body);
        sifted::notes(view, &body.sifted);
        ending::render(view, &response.header, &response.footer);
    }
}

/// What the bare run shows.
pub(super) fn section(view: &mut View, body: &HealthBody, room: usize) {
    functions::section(view, body, room);
    sifted::notes(view, &body.sifted);
    score::section(view, body);
    score::groups(view, body);
}

/// The first rows under their titles, if there are any. Gives how many it showed.
pub(super) fn table<T, const N: usize>(
    view: &mut View,
    header: [&str; N],
    (items, room): (&[T], usize),
    row: impl Fn(&View, &T) -> [Cell; N],
) -> usize {
    let shown = &items[..view.limit(room).min(items.len())];
    if !shown.is_empty() {
        let mut rows = vec![header.map(|title| (FAINT, title.to_owned()))];
        rows.extend(shown.iter().map(|item| row(view, item)));
        view.screen.table(&rows);
    }
    shown.len()
}

/// A number that ends where the title of its column does.
pub(super) fn under(title: &str, number: impl std::fmt::Display) -> String {
    format!("{number:>0$}", title.len())
}
