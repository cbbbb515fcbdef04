//! Feature flags, each with its places.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fallow_api::operations::feature_flags::{FeatureFlags, FeatureFlagsOutput, FeatureFlagsRequest};
use fallow_api::words::{counted, grouped};
use fallow_findings::{Confidence, Finding, Location};
use fallow_flags::FeatureFlag;
use fallow_flags::retirement::{FlagRetirement, RetirementRow};

use super::{Human, View, ending};
use crate::screen::{Cell, FAINT, PLAIN, STRONG, WARNING};

const ROOM: usize = 24;
const PLACES: usize = 3;

impl Human for FeatureFlags {
    fn render(view: &mut View, _: &FeatureFlagsRequest, response: &FeatureFlagsOutput) {
        by_flag(view, response);
        if response.total_unnamed_reads > 0 {
            let summary =
                format!("{} whose flag is only known at run time", counted(response.total_unnamed_reads, "read"));
            view.heading("Unnamed", &summary);
            let shown = response.unnamed_reads.iter().take(view.limit(PLACES));
            let places: Vec<_> = shown.map(|read| place(view, &read.location)).collect();
            view.flow(&places);
            view.more(response.total_unnamed_reads - places.len(), &view.rerun.in_full());
        }
        if let Some(report) = &response.retirement {
            retirement(view, report);
        }
        match response.footer.gate_outcomes.is_empty() {
            true => ending::gaps(view, &response.footer.workspace_diagnostics),
            false => ending::render(view, &response.header, &response.footer),
        }
    }
}

fn place(view: &View, location: &Location) -> String {
    view.location(&location.path, location.line)
}

fn by_flag(view: &mut View, response: &FeatureFlagsOutput) {
    let mut flags: BTreeMap<_, Vec<&Finding<FeatureFlag>>> = BTreeMap::new();
    for finding in &response.feature_flags {
        flags.entry((&finding.subject.flag_name, finding.kind)).or_default().push(finding);
    }
    let mut flags: Vec<_> = flags.into_values().collect();
    flags.sort_by_key(|sites| (sites.iter().map(|site| site.confidence).min(), Reverse(sites.len())));
    let summary = match (response.total_flags, response.omitted_flags) {
        (0, 0) => "none".to_owned(),
        (listed, 0) => format!("{} in {}", counted(flags.len(), "flag"), counted(listed, "place")),
        (listed, omitted) => format!("the first {} of {}", grouped(listed), counted(listed + omitted, "place")),
    };
    view.heading("Feature flags", &summary);

    // With a retirement report, that gets most of the screen.
    let (mut room, mut rows) = (view.limit(if response.retirement.is_some() { ROOM / 3 } else { ROOM }), Vec::new());
    let most = view.limit(PLACES);
    for sites in &flags {
        let source = sites.iter().find_map(|site| site.sdk_name.as_deref()).unwrap_or(sites[0].kind.label());
        for (at, site) in sites.iter().take(most.min(room)).enumerate() {
            let (name, source) = if at == 0 { (site.flag_name.as_str(), source) } else { ("", "") };
            let others =
                (at + 1 == most && sites.len() > most).then(|| format!("and {} more", grouped(sites.len() - most)));
            let remarks = others.into_iter().chain((site.confidence == Confidence::Low).then(|| "unsure".to_owned()));
            rows.push([
                (STRONG, name.to_owned()),
                (FAINT, source.to_owned()),
                (PLAIN, place(view, &site.location)),
                (FAINT, remarks.collect::<Vec<_>>().join(", ")),
            ]);
            room -= 1;
        }
    }
    let left_out = response.total_flags + response.omitted_flags - rows.len();
    view.fitted_table(rows);
    view.more(left_out, &view.rerun.in_full());
}

fn retirement(view: &mut View, report: &FlagRetirement) {
    let summary = &report.summary;
    view.heading("Retirement", &counted(summary.candidates, "candidate"));
    let counts = summary.by_reason.iter().map(|(reason, count)| format!("{} {}", grouped(*count), reason.code()));
    view.flow(&counts.collect::<Vec<_>>());
    let rows: Vec<_> = report.flags.iter().take(view.limit(ROOM)).map(|row| retirement_row(view, row)).collect();
    let left_out = report.flags.len() - rows.len();
    view.fitted_table(rows);
    view.more(left_out, &view.rerun.in_full());
}

fn retirement_row(view: &View, row: &RetirementRow) -> [Cell; 4] {
    let at = row.evidence.last().map(|evidence| view.location(&evidence.path, evidence.line));
    [
        (STRONG, row.flag_name.clone()),
        (FAINT, row.age_days.map(|days| counted(days as usize, "day")).unwrap_or_default()),
        (PLAIN, at.or_else(|| Some(place(view, &row.sites.first()?.location))).unwrap_or_default()),
        (WARNING, row.reasons.iter().rev().map(|reason| reason.code()).collect::<Vec<_>>().join(", ")),
    ]
}
