//! The health report: the functions that are hardest to follow.

use fallow_api::operations::check_health::{CheckHealth, HealthBody, HealthOutput, HealthRequest};
use fallow_api::words::{counted, grouped};
use fallow_health::{HealthFinding, HealthReport, HealthSummary};
use fallow_project::Severity;

use super::{Human, View, ending, sifted};
use crate::screen::{self, Cell, ERROR, FAINT, PLAIN, STRONG, WARNING};

const HEADER: [&str; 5] = ["cyclomatic", "cognitive", "lines", "function", ""];
const WIDEST_NAME: usize = 28;

impl Human for CheckHealth {
    fn render(view: &mut View, _: &HealthRequest, response: &HealthOutput) {
        let report = &response.body.report;
        section(view, &response.body, 30);
        if !report.findings.is_empty() {
            view.screen.gap();
            view.screen
                .put(FAINT, "Cyclomatic counts the paths through a function; cognitive also weighs nesting.")
                .end();
        }
        ending::render(view, &response.header, &response.footer);
    }
}

pub(super) fn section(view: &mut View, body: &HealthBody, room: usize) {
    list(view, &body.report, room);
    sifted::sizes(view, body.groups.as_deref());
    sifted::notes(view, &body.sifted);
}

fn list(view: &mut View, report: &HealthReport, room: usize) {
    let summary = &report.summary;
    let complex = summary.functions_above_threshold;
    let headline = format!(
        "{} of {} above cyclomatic {} or cognitive {}",
        if complex == 0 { "none".to_owned() } else { grouped(complex) },
        counted(summary.functions_analyzed, "function"),
        summary.max_cyclomatic_threshold,
        summary.max_cognitive_threshold,
    );
    view.heading("Complexity", &headline);

    let shown = &report.findings[..view.limit(room).min(report.findings.len())];
    if !shown.is_empty() {
        let mut rows = vec![HEADER.map(|title| (FAINT, title.to_owned()))];
        rows.extend(shown.iter().map(|finding| row(view, finding, summary)));
        view.screen.table(&rows);
    }
    view.more(complex - shown.len(), &view.rerun.command(&["health", "--all"]));
}

fn row(view: &View, finding: &HealthFinding, summary: &HealthSummary) -> [Cell; 5] {
    let alarm = if finding.effective_severity == Severity::Error { ERROR } else { WARNING };
    let number = |column: usize, value: u32, limit: u32| {
        (if value > limit { alarm } else { PLAIN }, format!("{value:>0$}", HEADER[column].len()))
    };
    [
        number(0, finding.cyclomatic, summary.max_cyclomatic_threshold),
        number(1, finding.cognitive, summary.max_cognitive_threshold),
        number(2, finding.line_count, u32::MAX),
        (STRONG, screen::shorten(&finding.name, if view.shows_all() { usize::MAX } else { WIDEST_NAME })),
        (PLAIN, view.location(&finding.path, finding.line)),
    ]
}
