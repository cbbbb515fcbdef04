//! The styling part of a health report.

use fallow_findings::{Collector, Findings, Headline};
use fallow_styling::Styling;

use crate::GateOutcome;
use crate::run::Run;

/// The session must have the facts of `fallow_styling::wanted`. A scope narrows the lists, and not the grade.
pub(crate) fn report(run: &Run) -> Option<Styling> {
    if let Some(auditor) = run.auditor {
        return run.stage("styling", || auditor.styling(run));
    }
    let mut styling = run.stage("styling", || fallow_styling::analyze(run.session, &Collector::new(run.session, &[])));
    styling.styling_findings.retain(|finding| run.scope.contains(&finding.headline()));
    styling.css_analytics.retain_paths(|path| run.scope.contains_file(path));
    Some(styling)
}

pub(crate) fn headlines(styling: Option<&Styling>) -> Vec<Headline> {
    styling.map(|styling| styling.styling_findings.headlines()).unwrap_or_default()
}

pub(crate) fn gate(run: &Run, styling: &Styling) -> GateOutcome {
    GateOutcome::on_headlines("styling-findings", "styling", &headlines(Some(styling)), run.context.policy)
}
