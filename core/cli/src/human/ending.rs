//! What closes a report: gaps, next steps, the verdict and timings.

use fallow_api::words::{counted, grouped};
use fallow_api::{GateStatus, ReportFooter, ReportHeader, StageTiming};
use fallow_project::Diagnostic;

use super::View;
use crate::failure;
use crate::screen::{BAD, COMMAND, FAINT, GOOD, PLAIN, WARNING};

const GAP_ROWS: usize = 3;

pub(super) fn render(view: &mut View, header: &ReportHeader, footer: &ReportFooter) {
    gaps(view, &footer.workspace_diagnostics);
    view.screen.gap();
    for step in &footer.next_steps {
        view.screen.put(FAINT, &format!("{}: ", step.reason)).put(COMMAND, &step.command).end();
    }
    if footer.source_files == 0 {
        view.screen.put(WARNING, "No source files were found. Check the folder, .gitignore and ignorePatterns.").end();
    }

    let warned = footer.gate_outcomes.values().find(|gate| gate.status == GateStatus::Warn);
    let caveat = warned.map(|gate| format!(" with {}", gate.cause)).unwrap_or_default();
    match failure::causes(footer) {
        None => view.screen.put(GOOD, "✓ Passed").put(WARNING, &caveat),
        Some(causes) => view.screen.put(BAD, "✗ Failed").put(PLAIN, &format!(" on {causes}")),
    };
    let elapsed = match header.elapsed_ms {
        ms @ ..1000 => format!("{ms} ms"),
        ms => format!("{:.1} s", f64::from(ms) / 1000.0),
    };
    view.screen.put(FAINT, &format!(" · {} in {elapsed}", counted(footer.source_files, "file"))).end();
}

/// Lists what could not be analyzed, then what is only worth knowing.
pub(super) fn gaps(view: &mut View, diagnostics: &[Diagnostic]) {
    let (gaps, notes): (Vec<_>, Vec<_>) = diagnostics.iter().partition(|diagnostic| diagnostic.degrades_analysis);
    match (gaps.len(), notes.len()) {
        (0, 0) => return,
        (0, notes) => view.heading("Notes", &grouped(notes)),
        (gaps, notes) => {
            let others = if notes > 0 { format!("; {} besides", counted(notes, "note")) } else { String::new() };
            view.heading("Gaps", &format!("{} may make this report incomplete{others}", counted(gaps, "problem")));
        }
    }
    // `--top` is about findings: a small one must not hide that the answer is partial.
    let shown = view.limit(GAP_ROWS).max(GAP_ROWS);
    for diagnostic in gaps.iter().chain(&notes).take(shown) {
        let path = view.path(&diagnostic.path);
        let style = if diagnostic.degrades_analysis { WARNING } else { PLAIN };
        view.screen.table(&[[(style, path), (FAINT, diagnostic.message.clone())]]);
    }
    view.more(diagnostics.len().saturating_sub(shown), &view.rerun.in_full());
}

pub(crate) fn timings(stages: &[StageTiming]) -> String {
    stages.iter().map(|StageTiming { stage, ms }| format!("{ms:>9.1} ms  {stage}\n")).collect()
}
