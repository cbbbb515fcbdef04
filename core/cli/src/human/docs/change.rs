//! What a change does to the docs.

use fallow_api::operations::docs::advice::DocsAdvice;
use fallow_api::operations::docs::check::*;
use fallow_api::words::counted;
use fallow_docs::{DriftSeverity, ImpactedSection, SymbolChange};

use super::{PAGE, ROOM, close, heading, lines, rest, section, shown};
use crate::human::{Human, View};
use crate::screen::{COMMAND, ERROR, FAINT, PLAIN, WARNING};

impl Human for CheckChanges {
    fn render(view: &mut View, request: &CheckChangesRequest, response: &CheckChangesOutput) {
        let answer = &response.answer;
        impact(view, &answer.change.repo, &answer.impact, &request.page, ROOM);
        heading(view, "New and not documented", answer.undocumented.len());
        let rows = Vec::from_iter(answer.undocumented.iter().take(view.limit(ROOM)).map(|it| symbol(view, it)));
        view.screen.table(&rows);
        view.more(answer.undocumented.len() - rows.len(), &view.rerun.in_full());
        close(view, response);
    }
}

impl Human for DocsImpact {
    fn render(view: &mut View, request: &DocsImpactRequest, response: &DocsImpactOutput) {
        impact(view, &response.answer.change.repo, &response.answer.impact, &request.of.page, PAGE);
        close(view, response);
    }
}

impl Human for CheckPullRequest {
    fn render(view: &mut View, _: &CheckPullRequestRequest, response: &CheckPullRequestOutput) {
        view.verbatim(&response.answer.report);
    }
}

impl Human for Clearance {
    fn render(view: &mut View, request: &ClearanceRequest, response: &ClearanceOutput) {
        let answer = &response.answer;
        heading(view, "Cleared", answer.total);
        let row = |it: &ClearedSymbol| {
            let [place, name] = symbol(view, &it.symbol);
            [place, name, (COMMAND, it.command.clone())]
        };
        let shown = shown(view, &request.of.page, PAGE, answer.cleared.len());
        view.screen.table(&Vec::from_iter(answer.cleared[..shown].iter().map(row)));
        rest(view, request.of.page.offset, shown, answer.total);
        close(view, response);
    }
}

/// The part of an audit.
pub(in crate::human) fn advice(view: &mut View, advice: &DocsAdvice) {
    let own = advice.sections.first().map_or("", |it| &it.place.repo);
    view.heading("Docs", &format!("{} may need an edit (advice only)", counted(advice.sections_total, "section")));
    let row = |it: &fallow_docs::BrokenLine| [(PLAIN, view.location(&it.path, it.line)), (PLAIN, it.reason.clone())];
    view.screen.table(&Vec::from_iter(advice.predicted.iter().map(row)));
    advice.sections.iter().filter(|it| !it.breaks).take(3).for_each(|it| impacted(view, own, it));
    view.screen.put(FAINT, "  All of them: ").put(COMMAND, &view.rerun.command(&["docs check"])).end();
}

fn impact(view: &mut View, own: &str, page: &ImpactPage, asked: &PageParams, room: usize) {
    lines(view, "Predicted to break", own, &page.predicted);
    heading(view, "Sections to review", page.total);
    let shown = shown(view, asked, room, page.sections.len());
    page.sections[..shown].iter().for_each(|it| impacted(view, own, it));
    rest(view, page.offset, shown, page.total);
    lines(view, "Already out of date", own, &page.already_stale);
}

fn impacted(view: &mut View, own: &str, it: &ImpactedSection) {
    let style = match it.severity {
        DriftSeverity::Breaking => ERROR,
        DriftSeverity::Api => WARNING,
        DriftSeverity::Behavior => FAINT,
    };
    let remarks = it.edited.then_some("edited").into_iter().chain(it.verdict.as_ref().map(|it| it.verdict.name()));
    let remark = String::from_iter(remarks.map(|word| format!(", {word}")));
    section(view, own, (style, it.severity.name().to_owned()), &it.place, &it.evidence, &remark);
}

fn symbol(view: &View, change: &SymbolChange) -> [crate::screen::Cell; 2] {
    [(PLAIN, view.location(&change.file, change.line)), (PLAIN, change.symbol.clone())]
}
