//! The functions that are above a limit.

use fallow_api::operations::check_health::HealthBody;
use fallow_api::words::{counted, grouped};
use fallow_health::{CoverageModel, Exceeded, HealthFinding, OverrideStatus};
use fallow_project::Severity;

use super::{View, sifted::note, table, under};
use crate::screen::{self, Cell, ERROR, FAINT, PLAIN, STRONG, WARNING};

const HEADER: [&str; 6] = ["cyclomatic", "cognitive", "   CRAP", "lines", "function", ""];
const WIDEST_NAME: usize = 28;
const COSTLIEST_LINES: usize = 6;

pub(super) fn section(view: &mut View, body: &HealthBody, room: usize) {
    let summary = &body.summary;
    let complex = summary.counts.functions_above_threshold;
    let mut headline = format!(
        "{} of {} above cyclomatic {} or cognitive {}",
        if complex == 0 { "none".to_owned() } else { grouped(complex) },
        counted(summary.functions_analyzed, "function"),
        summary.max_cyclomatic_threshold,
        summary.max_cognitive_threshold,
    );
    headline
        .extend((summary.max_crap_threshold > 0.0).then(|| format!(", or from CRAP {}", summary.max_crap_threshold)));
    headline.extend(
        summary.max_file_lines_threshold.map(|limit| format!(", or files above {}", counted(limit as usize, "line"))),
    );
    view.heading("Complexity", &headline);
    let shown = table(view, HEADER, (&body.figures.findings, room), row);
    view.more(complex - shown, &view.rerun.command(&["health", "--complexity", "--all"]));
    body.figures.findings[..shown].iter().for_each(|finding| breakdown(view, finding));
}

fn row(view: &View, finding: &HealthFinding) -> [Cell; 6] {
    let alarm = if finding.effective_severity == Severity::Error { ERROR } else { WARNING };
    let number =
        |column: usize, value: String, is_above| (if is_above { alarm } else { PLAIN }, under(HEADER[column], value));
    let exceeded = finding.exceeded;
    [
        number(0, finding.cyclomatic.to_string(), exceeded.cyclomatic()),
        number(1, finding.cognitive.to_string(), exceeded.cognitive()),
        number(2, finding.crap.map_or("-".to_owned(), |crap| format!("{crap:.1}")), exceeded.crap()),
        number(3, finding.line_count.to_string(), exceeded == Exceeded::FileLines),
        (STRONG, screen::shorten(&finding.name, if view.shows_all() { usize::MAX } else { WIDEST_NAME })),
        (PLAIN, view.location(&finding.path, finding.line)),
    ]
}

/// The constructs that cost a reader most.
fn breakdown(view: &mut View, finding: &HealthFinding) {
    let mut costs: Vec<_> = finding.contributions.iter().flatten().filter(|it| it.metric == "cognitive").collect();
    if costs.is_empty() {
        return;
    }
    costs.sort_by_key(|cost| std::cmp::Reverse(cost.weight));
    costs.truncate(if view.shows_all() { usize::MAX } else { COSTLIEST_LINES });
    let place = view.location(&finding.path, finding.line);
    view.screen.gap();
    view.screen.put(STRONG, &format!("  {}", finding.name)).put(FAINT, &format!("  {place}, hardest to read:")).end();
    view.flow(&Vec::from_iter(costs.iter().map(|cost| format!("line {} {} +{}", cost.line, cost.kind, cost.weight))));
}

/// What the numbers mean, and the exceptions to the limits that do nothing.
pub(super) fn explain(view: &mut View, body: &HealthBody) {
    if !body.figures.findings.is_empty() {
        note(view, "Cyclomatic counts the paths through a function; cognitive also weighs nesting.");
        let source = match (body.summary.coverage_model, &body.summary.istanbul) {
            (CoverageModel::Istanbul, Some(fit)) => {
                format!("recorded for {} of {}", grouped(fit.istanbul_matched), counted(fit.istanbul_total, "function"))
            }
            _ => "guessed from imports; --coverage gives the real one".to_owned(),
        };
        note(view, &format!("CRAP is high for many paths and few tests. Coverage is {source}."));
    }
    for row in body
        .threshold_overrides
        .iter()
        .filter(|row| matches!(row.status, OverrideStatus::Stale | OverrideStatus::NoMatch))
    {
        note(view, &format!("{} changes no verdict, and can go.", row.label()));
    }
}
