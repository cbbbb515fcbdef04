//! The audit: what the change brought about, then a count of what it only inherited.

use fallow_api::operations::audit::{Audit, AuditBody, AuditOutput, AuditPart, AuditRequest};
use fallow_api::words::{counted, grouped};
use fallow_findings::{Attribution, Headline};
use fallow_project::Severity;

use super::{Human, View, ending, sifted};
use crate::screen::{Cell, ERROR, FAINT, PLAIN, WARNING};

const ROOM: usize = 20;

impl Human for Audit {
    fn render(view: &mut View, request: &AuditRequest, response: &AuditOutput) {
        section(view, &response.body, request.show_inherited);
        ending::render(view, &response.header, &response.footer);
    }
}

pub(super) fn section(view: &mut View, body: &AuditBody, show_inherited: bool) {
    let change = &body.change;
    let files = counted(change.changed_files_count, if change.staged { "staged file" } else { "changed file" });
    let base = change.base_sha.as_ref().map(|hash| format!(" since {} ({hash})", change.base_ref));
    view.heading("Audit", &(files + &base.unwrap_or(" in the first commit".to_owned())));

    let titles = [
        (Attribution::Introduced, "Introduced"),
        (Attribution::Worsened, "Made worse"),
        (Attribution::Inherited, "Inherited"),
    ];
    for (attribution, title) in titles {
        list(view, title, body.gated.iter().filter(|it| it.attribution == Some(attribution)).collect());
    }
    let gated: std::collections::BTreeSet<&str> = body.gated.iter().map(|finding| finding.id.as_str()).collect();
    let rest: Vec<_> = body.tally.iter().filter(|it| !gated.contains(it.finding.id.as_str())).collect();
    if show_inherited {
        list(view, "Not counted", rest.iter().map(|it| &it.finding).collect());
    } else if !rest.is_empty() {
        let parts = [
            (AuditPart::DeadCode, "dead code"),
            (AuditPart::Complexity, "complexity"),
            (AuditPart::Duplication, "duplication"),
            (AuditPart::Styling, "styling"),
        ];
        let count = |(part, name)| match rest.iter().filter(|it| it.part == part).count() {
            0 => None,
            count => Some(format!("{name} {}", grouped(count))),
        };
        let counts = Vec::from_iter(parts.into_iter().filter_map(count)).join(", ");
        view.heading("Not counted", &format!("{} already in these files: {counts}", counted(rest.len(), "finding")));
        sifted::note(view, &format!("To list them: {}", view.rerun.again_with(&["--show-inherited"])));
    }
    if let Some(judgement) = body.dead_code.as_ref().and_then(|it| it.checked.outcome.type_aware.as_ref()) {
        super::trace::symbol::judgement(view, judgement);
    }
    if let Some(report) = &body.runtime_coverage {
        super::runtime::of_change(view, report);
    }
    if let Some(advice) = &body.docs {
        super::docs::advice(view, advice);
    }
}

/// Errors first.
pub(super) fn list(view: &mut View, title: &str, mut findings: Vec<&Headline>) {
    if findings.is_empty() {
        return;
    }
    view.heading(title, &counted(findings.len(), "finding"));
    findings.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), finding.confidence));
    let shown = findings.len().min(view.limit(ROOM));
    let rows: Vec<_> = findings[..shown].iter().map(|finding| row(view, finding)).collect();
    view.fitted_table(rows);
    view.more(findings.len() - shown, &view.rerun.in_full());
}

fn row(view: &View, finding: &Headline) -> [Cell; 3] {
    let place = |at: usize| {
        let place = &finding.places[at];
        place.line.map_or_else(|| view.path(&place.path), |line| view.location(&place.path, line))
    };
    let level = if finding.severity == Severity::Error { (ERROR, "error") } else { (WARNING, "warn") };
    let text = match &finding.confidence_reason {
        Some(reason) => (FAINT, format!("{} (low confidence: {reason})", finding.message)),
        None if finding.rule.id == fallow_dupes::RULE.id => (PLAIN, format!("{}, also {}", finding.message, place(1))),
        None => (PLAIN, finding.message.clone()),
    };
    [(level.0, level.1.to_owned()), (PLAIN, place(0)), text]
}
