//! `fallow impact`: what a verb did, one project's record, or a row for each project.

use fallow_api::operations::impact::{
    Impact, ImpactAnswer, ImpactCounts, ImpactDirection, ImpactEnabledSource, ImpactOutput, ImpactProject,
    ImpactProjects, ImpactReport, ImpactRequest, ImpactTrend, ImpactVerb,
};
use fallow_api::words::{counted, grouped};

use super::{Human, View};
use crate::screen::{COMMAND, FAINT, PLAIN, STRONG, WARNING};

impl Human for Impact {
    fn render(view: &mut View, request: &ImpactRequest, response: &ImpactAnswer) {
        let done = match (request.verb, response) {
            (None | Some(ImpactVerb::Status), ImpactAnswer::Project(output)) => return project(view, output),
            (None | Some(ImpactVerb::Status), ImpactAnswer::All(output)) => return projects(view, &output.all),
            (Some(ImpactVerb::Enable), _) => {
                "Impact tracking is on for this project. The record stays on this machine."
            }
            (Some(ImpactVerb::Disable), _) => "Impact tracking is off for this project. Its history is kept.",
            (Some(ImpactVerb::Default), _) if request.is_on() => {
                "Projects with no choice of their own are now tracked."
            }
            (Some(ImpactVerb::Default), _) => "Projects with no choice of their own are now not tracked.",
            (Some(ImpactVerb::Reset), ImpactAnswer::All(_)) => "The impact history of every project is deleted.",
            (Some(ImpactVerb::Reset), _) => "The impact history of this project is deleted.",
        };
        view.screen.put(PLAIN, done).end();
        if request.verb == Some(ImpactVerb::Enable) {
            suggest(view, "To count stopped commits, install the gate: ", &["hooks", "install"]);
        }
    }
}

fn suggest(view: &mut View, text: &str, words: &[&str]) {
    let command = view.rerun.command(words);
    view.screen.put(PLAIN, text).put(COMMAND, &command).end();
}

fn project(view: &mut View, ImpactOutput { report, folder, .. }: &ImpactOutput) {
    let Some(folder) = folder else {
        return view.screen.put(PLAIN, "Impact is not tracked in CI, or without a user config folder.").end();
    };
    match (report.enabled, report.enabled_source) {
        (false, _) => suggest(view, "Impact tracking is off. To turn it on: ", &["impact", "enable"]),
        (true, ImpactEnabledSource::User) => view.screen.put(STRONG, "Impact tracking is on, by your default.").end(),
        (true, _) => view.screen.put(STRONG, "Impact tracking is on.").end(),
    }
    let Some(first) = &report.first_recorded else {
        if report.enabled {
            suggest(view, "Nothing is recorded yet. Start with: ", &["audit"]);
        }
        return;
    };
    view.screen.gap();
    figures(view, report);
    view.screen.gap();
    let resolved = report.recent_resolved.iter().rev().map(|it| {
        let symbol = it.symbol.as_ref().map(|symbol| format!(" {symbol}")).unwrap_or_default();
        [(FAINT, day(&it.timestamp)), (PLAIN, format!("resolved {}", it.kind)), (PLAIN, format!("{}{symbol}", it.path))]
    });
    view.screen.table(&Vec::from_iter(resolved));
    view.screen.gap();
    let source = format!("{} since {}, stored in {folder}", counted(report.record_count, "audit"), day(first));
    view.screen.put(FAINT, &source).end();
}

fn figures(view: &mut View, report: &ImpactReport) {
    let stopped = match (report.containment_count, report.cleared_count) {
        (0, _) => "no commits".to_owned(),
        (all, cleared) => format!("{}, {} then cleared", counted(all, "commit"), grouped(cleared)),
    };
    let rows = [
        ("Stopped at the gate", Some(stopped)),
        ("Resolved", Some(counted(report.resolved_total, "finding"))),
        ("Suppressed", Some(counted(report.suppressed_total, "finding"))),
        ("Last audit", report.surfacing.map(|counts| findings(counts, report.trend))),
        ("Whole project", report.project_surfacing.map(|counts| findings(counts, report.project_trend))),
    ];
    let rows = rows.into_iter().filter_map(|(name, text)| Some([(STRONG, name.to_owned()), (PLAIN, text?)]));
    view.screen.table(&Vec::from_iter(rows));
}

fn findings(counts: ImpactCounts, trend: Option<ImpactTrend>) -> String {
    let ImpactCounts { total_issues, dead_code, complexity, duplication } = counts;
    let change = trend.map_or(String::new(), |trend| match trend.direction {
        ImpactDirection::Improving => format!(", down from {}", grouped(trend.previous_total)),
        ImpactDirection::Declining => format!(", up from {}", grouped(trend.previous_total)),
        ImpactDirection::Stable => ", as before".to_owned(),
    });
    let total = counted(total_issues, "finding");
    format!("{total}{change} (dead code {dead_code}, complexity {complexity}, duplication {duplication})")
}

fn projects(view: &mut View, all: &ImpactProjects) {
    let row = |ImpactProject { project_key, label, last_recorded, report }: &ImpactProject| {
        let name = label.as_ref().unwrap_or(project_key).clone();
        let open = report.project_surfacing.map_or("-".to_owned(), |counts| grouped(counts.total_issues));
        let (stopped, resolved) = (grouped(report.containment_count), grouped(report.resolved_total));
        [name, open, stopped, resolved, day(last_recorded)].map(|text| (PLAIN, text))
    };
    if !all.projects.is_empty() {
        let heading = ["Project", "Findings", "Stopped", "Resolved", "Last run"].map(|text| (FAINT, text.to_owned()));
        view.screen.table(&Vec::from_iter(std::iter::once(heading).chain(all.projects.iter().map(row))));
        view.screen.gap();
    }
    let totals = format!(
        "{} with history: {} stopped, {} resolved, {} suppressed.",
        counted(all.tracked_count, "project"),
        counted(all.totals.containment_count, "commit"),
        counted(all.totals.resolved_total, "finding"),
        grouped(all.totals.suppressed_total),
    );
    view.screen.put(STRONG, &totals).end();
    for warning in &all.warnings {
        view.screen.put(WARNING, warning).end();
    }
}

fn day(timestamp: &str) -> String {
    timestamp.split('T').next().unwrap_or(timestamp).to_owned()
}
