//! Runtime coverage: how much was seen, then the top of each list.

use fallow_api::Operation;
use fallow_api::operations::runtime::cloud::GetCloudRuntimeContext;
use fallow_api::operations::runtime::{
    CheckRuntimeCoverage, GetBlastRadius, GetCleanupCandidates, GetHotPaths, GetImportance, RuntimeCoverageOutput,
    RuntimeListOutput, RuntimeListParams, RuntimeRequest,
};
use fallow_api::words::{counted, grouped};
use fallow_runtime::{
    BlastRadiusEntry, BlastRiskBand, CleanupVerdict, HotPath, ImportanceEntry, RuntimeCoverage, RuntimeFinding,
    RuntimeFunction, RuntimeVerdict, StaticStatus, counted_calls, grouped_count,
};

use super::health::{table, under};
use super::sifted::note;
use super::{Human, View, ending};
use crate::screen::{Cell, ERROR, FAINT, PLAIN, STRONG, WARNING};

/// The rows of a list that has the screen to itself, and of one among several.
const ROOM_ALONE: usize = 25;
const ROOM_SHARED: usize = 5;

impl Human for CheckRuntimeCoverage {
    fn render(view: &mut View, request: &RuntimeRequest, response: &RuntimeCoverageOutput) {
        section_with_lists(view, &response.runtime_coverage, request.lists);
        ending::render(view, &response.header, &response.footer);
    }
}

/// The report, and those of its further lists that were asked for.
pub(super) fn section_with_lists(view: &mut View, report: &RuntimeCoverage, asked: RuntimeListParams) {
    section(view, report, ROOM_SHARED);
    report.blast_radius.iter().filter(|_| asked.blast_radius).for_each(|it| blast_radius(view, it, ROOM_SHARED));
    report.importance.iter().filter(|_| asked.importance).for_each(|it| importance(view, it, ROOM_SHARED));
}

macro_rules! render_as_list {
    ($($operation:ty),*) => {$(
        impl Human for $operation {
            fn render(view: &mut View, _: &RuntimeRequest, response: &RuntimeListOutput) {
                list(view, response);
            }
        }
    )*};
}

render_as_list!(GetHotPaths, GetBlastRadius, GetImportance, GetCleanupCandidates);

fn list(view: &mut View, response: &RuntimeListOutput) {
    let report = &response.runtime_coverage;
    section(view, report, if report.findings.is_some() { ROOM_ALONE / 3 } else { ROOM_ALONE });
    report.blast_radius.iter().for_each(|entries| blast_radius(view, entries, ROOM_ALONE));
    report.importance.iter().for_each(|entries| importance(view, entries, ROOM_ALONE));
    ending::render(view, &response.header, &response.footer);
}

pub(super) fn section(view: &mut View, report: &RuntimeCoverage, room: usize) {
    let summary = &report.summary;
    let ran =
        format!("{} of {} ran", grouped(summary.functions_hit), counted(summary.functions_tracked, "tracked function"));
    view.heading("Runtime coverage", &ran);
    let seen = [counted_calls(summary.trace_count), counted(summary.capture_quality.captures as usize, "capture")];
    note(
        view,
        &format!("{} in {}; {} not covered.", seen[0], seen[1], counted(summary.functions_untracked, "function")),
    );
    let groups = report.groups.iter().flatten();
    let totals = groups.map(|it| {
        format!("{}: {}, {}", it.key.key, counted_calls(it.invocations), counted(it.total_issues, "finding"))
    });
    view.flow(&Vec::from_iter(totals));
    lists(view, report, room);
}

/// What an audit shows.
pub(super) fn of_change(view: &mut View, report: &RuntimeCoverage) {
    let outcome = match report.verdict {
        RuntimeVerdict::HotPathTouched => "the change edits hot code",
        RuntimeVerdict::ColdCodeDetected => "the change edits code that never ran",
        RuntimeVerdict::Clean => "the change edits no hot or cold code",
        RuntimeVerdict::Unknown => "the captures do not cover all that the change edits",
    };
    view.heading("Runtime coverage", outcome);
    lists(view, report, ROOM_SHARED);
}

fn lists(view: &mut View, report: &RuntimeCoverage, room: usize) {
    let summary = &report.summary;
    if let Some(paths) = report.hot_paths.as_ref().filter(|_| summary.hot_paths > 0 || report.findings.is_none()) {
        let edited = if report.verdict == RuntimeVerdict::HotPathTouched { " with changed lines" } else { "" };
        view.heading("Hot paths", &(counted(summary.hot_paths, "function") + edited));
        hot_paths(view, paths, summary.hot_paths, room);
    }
    let Some(findings) = &report.findings else { return };
    let totals = [summary.safe_to_delete, summary.review_required, summary.low_traffic, summary.coverage_unavailable];
    for (verdict, total) in CleanupVerdict::ALL.into_iter().zip(totals).filter(|(_, total)| *total > 0) {
        let about = match verdict {
            CleanupVerdict::SafeToDelete => counted(total, "function") + " that nothing uses and that never ran",
            CleanupVerdict::ReviewRequired => counted(total, "function") + " to review before deleting",
            CleanupVerdict::LowTraffic => counted(total, "function"),
            CleanupVerdict::CoverageUnavailable => counted(total, "place") + " on which the captures are silent",
        };
        view.heading(verdict.rule().title, &about);
        let own = findings.iter().filter(|finding| finding.verdict == verdict).take(view.limit(room));
        let rows = Vec::from_iter(own.map(|finding| finding_row(view, finding)));
        let shown = rows.len();
        view.fitted_table(rows);
        more(view, total - shown, "coverage cleanup");
    }
}

fn finding_row(view: &View, finding: &RuntimeFinding) -> [Cell; 3] {
    let evidence = &finding.evidence;
    let size = finding.line_count().map(|lines| counted(lines as usize, "line"));
    let remarks = [
        finding.invocations.filter(|&calls| calls > 0).map(counted_calls),
        size,
        match evidence.static_status {
            StaticStatus::Unused if finding.verdict != CleanupVerdict::SafeToDelete => Some("unused".to_owned()),
            StaticStatus::Unknown => Some("perhaps unused".to_owned()),
            _ => None,
        },
        evidence.untracked_reason.map(|code| code.replace('_', " ")),
        finding.confidence_reason.clone(),
    ];
    let name = finding.function.clone().or(evidence.function_count.map(|count| counted(count, "function")));
    let place = finding.line.map_or_else(|| view.path(&finding.path), |line| view.location(&finding.path, line));
    [
        (STRONG, name.unwrap_or_default()),
        (PLAIN, place),
        (FAINT, Vec::from_iter(remarks.into_iter().flatten()).join(", ")),
    ]
}

fn hot_paths(view: &mut View, paths: &[HotPath], total: usize, room: usize) {
    const HEADER: [&str; 4] = ["      calls", "loops a call", "function", ""];
    let shown = table(view, HEADER, (paths, room), |view, path| {
        let loops = path.optimization_target.inner_iterations_per_call.map(|it| format!("{it:.1}")).unwrap_or_default();
        let [name, place] = identify(view, &path.row);
        [(PLAIN, under(HEADER[0], grouped_count(path.row.invocations))), (PLAIN, under(HEADER[1], loops)), name, place]
    });
    more(view, total - shown, "coverage hot-paths");
}

fn blast_radius(view: &mut View, entries: &[BlastRadiusEntry], room: usize) {
    const HEADER: [&str; 6] = ["risk", "callers", "in reach", "their traffic", "function", ""];
    view.heading("Blast radius", &format!("{}, the riskiest first", counted(entries.len(), "function")));
    let shown = table(view, HEADER, (entries, room), |view, entry| {
        let (style, band) = match entry.risk_band {
            BlastRiskBand::High => (ERROR, "high"),
            BlastRiskBand::Medium => (WARNING, "medium"),
            BlastRiskBand::Low => (PLAIN, "low"),
        };
        let [name, place] = identify(view, &entry.row);
        [
            (style, band.to_owned()),
            (PLAIN, under(HEADER[1], entry.caller_count)),
            (PLAIN, under(HEADER[2], entry.caller_reach)),
            (PLAIN, under(HEADER[3], grouped_count(entry.caller_count_weighted_by_traffic))),
            name,
            place,
        ]
    });
    more(view, entries.len() - shown, "coverage blast-radius");
}

fn importance(view: &mut View, entries: &[ImportanceEntry], room: usize) {
    const HEADER: [&str; 6] = ["score", "      calls", "cyclomatic", "owners", "function", ""];
    view.heading("Importance", &format!("{}, scored from 0 to 100", counted(entries.len(), "function")));
    let shown = table(view, HEADER, (entries, room), |view, entry| {
        let [name, place] = identify(view, &entry.row);
        [
            (STRONG, under(HEADER[0], format!("{:.1}", entry.importance_score))),
            (PLAIN, under(HEADER[1], grouped_count(entry.row.invocations))),
            (PLAIN, under(HEADER[2], entry.cyclomatic)),
            (PLAIN, under(HEADER[3], entry.owner_count)),
            name,
            place,
        ]
    });
    more(view, entries.len() - shown, "coverage importance");
}

/// The name, and the place with what to know about it.
fn identify(view: &View, row: &RuntimeFunction) -> [Cell; 2] {
    let crap = row.crap.map(|crap| format!(" (CRAP {crap:.1})")).unwrap_or_default();
    let doubt = if row.mapping.is_approximate() { " (approximate)" } else { "" };
    [(STRONG, row.function.clone()), (PLAIN, format!("{}{crap}{doubt}", view.location(&row.path, row.line)))]
}

fn more(view: &mut View, left_out: usize, command: &str) {
    // Uploaded counts have no command for each list.
    let words = match (view.rerun.is(GetCloudRuntimeContext::COMMAND), command) {
        (true, "coverage blast-radius") => vec![GetCloudRuntimeContext::COMMAND, "--blast-radius", "--all"],
        (true, "coverage importance") => vec![GetCloudRuntimeContext::COMMAND, "--importance", "--all"],
        (true, _) => vec![GetCloudRuntimeContext::COMMAND, "--all"],
        (false, _) => vec![command, "--all"],
    };
    view.more(left_out, &view.rerun.command(&words));
}
