//! Shows which findings are new since the last report, and which are gone.

use std::collections::BTreeSet;

use anstyle::Style;
use fallow_api::words::grouped;
use fallow_findings::Headline;

use crate::human::View;
use crate::screen::{FAINT, GOOD, PLAIN, WARNING};

const ROWS: usize = 10;

pub(super) fn render(view: &mut View, before: &[Headline], now: &[Headline]) {
    let (new, gone) = (missing_from(before, now), missing_from(now, before));
    if new.is_empty() && gone.is_empty() {
        view.screen.put(PLAIN, "No finding is new, and none is gone.").end();
    }
    list(view, "New", (WARNING, "+"), &new);
    list(view, "Gone", (GOOD, "-"), &gone);
}

/// Ids survive a move to another line, so such a finding is neither new nor gone.
pub(super) fn missing_from<'a>(others: &[Headline], findings: &'a [Headline]) -> Vec<&'a Headline> {
    let known: BTreeSet<&str> = others.iter().map(|finding| finding.id.as_str()).collect();
    findings.iter().filter(|finding| !known.contains(finding.id.as_str())).collect()
}

fn list(view: &mut View, title: &str, (style, sign): (Style, &str), findings: &[&Headline]) {
    if findings.is_empty() {
        return;
    }
    view.heading(title, &grouped(findings.len()));
    let shown = view.limit(ROWS).min(findings.len());
    let row = |finding: &&Headline| {
        let place =
            finding.line().map_or_else(|| view.path(finding.path()), |line| view.location(finding.path(), line));
        [(style, sign.to_owned()), (PLAIN, place), (FAINT, finding.message.clone())]
    };
    let rows = findings[..shown].iter().map(row).collect();
    view.fitted_table(rows);
    view.more(findings.len() - shown, &view.rerun.in_full());
}
