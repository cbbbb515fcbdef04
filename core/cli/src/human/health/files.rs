//! The lists of files: refactoring targets, maintainability, and what no test reaches.

use fallow_api::operations::check_health::HealthBody;
use fallow_api::words::{counted, grouped};
use fallow_health::{CoverageGaps, FileScore, RefactoringTarget};

use super::{View, sifted::note, table, under};
use crate::screen::{COMMAND, FAINT, PLAIN, STRONG};

pub(super) fn targets(view: &mut View, targets: &[RefactoringTarget], room: usize) {
    if targets.is_empty() {
        return view.heading("Refactor first", "nothing stands out");
    }
    view.heading("Refactor first", &format!("{}, by gain for the effort", counted(targets.len(), "file")));
    let shown = view.limit(room).min(targets.len());
    for target in &targets[..shown] {
        let (path, effort) = (view.path(&target.path), format!("  {:?} effort", target.effort).to_lowercase());
        view.screen.put(STRONG, &format!("  {path}")).put(FAINT, &effort).end();
        view.screen.put(PLAIN, &format!("    {}", target.recommendation)).end();
    }
    view.more(targets.len() - shown, &view.rerun.command(&["health", "--targets", "--all"]));
}

/// Without room for rows, it gives only the average.
pub(super) fn scores(view: &mut View, body: &HealthBody, room: usize) {
    const HEADER: [&str; 6] = ["index", "paths a line", "imports", "importers", "unused exports", ""];
    let Some(scores) = &body.figures.file_scores else { return };
    let average = body.summary.average_maintainability;
    view.heading(
        "Maintainability",
        &average.map_or("no file to score".to_owned(), |it| format!("{it} of 100 on average")),
    );
    let row = |view: &View, score: &FileScore| {
        [
            (STRONG, under(HEADER[0], format!("{:.1}", score.maintainability_index))),
            (PLAIN, under(HEADER[1], format!("{:.2}", score.complexity_density))),
            (PLAIN, under(HEADER[2], score.fan_out)),
            (PLAIN, under(HEADER[3], score.fan_in)),
            (PLAIN, under(HEADER[4], format!("{:.0}%", 100.0 * score.dead_code_ratio))),
            (PLAIN, view.path(&score.path)),
        ]
    };
    let shown = table(view, HEADER, (scores, room.div_ceil(2)), row);
    let command = view.rerun.command(&["health", "--file-scores", "--all"]);
    if shown > 0 {
        view.more(scores.len() - shown, &command);
    } else if !scores.is_empty() {
        view.screen.put(FAINT, "  For each file: ").put(COMMAND, &command).end();
    }
    if average.is_some() {
        note(view, "A file loses points for dense branching, for unused exports and for importing much.");
    }
    if let Some(large) = body.large_functions.as_ref().filter(|large| room > 0 && !large.is_empty()) {
        view.heading(
            "Large functions",
            &format!("{} above {} lines", grouped(large.len()), body.summary.max_unit_size_threshold),
        );
        let shown = table(view, ["lines", "function", ""], (large, room.div_ceil(3)), |view, it| {
            [
                (PLAIN, under("lines", it.line_count)),
                (STRONG, it.name.clone()),
                (PLAIN, view.location(&it.path, it.line)),
            ]
        });
        view.more(large.len() - shown, &command);
    }
}

pub(super) fn gaps(view: &mut View, gaps: &CoverageGaps, room: usize) {
    let (summary, room) = (&gaps.summary, room.div_ceil(2));
    let shipped = counted(summary.runtime_files, "shipped file");
    view.heading("Coverage gaps", &format!("tests lead to {} of {shipped}", grouped(summary.covered_files)));
    let files =
        table(view, ["file that no test loads"], (&gaps.files, room), |view, file| [(PLAIN, view.path(&file.path))]);
    let exports = table(view, ["export that no test leads to", ""], (&gaps.exports, room), |view, export| {
        [(STRONG, export.export_name.clone()), (PLAIN, view.location(&export.location.path, export.location.line))]
    });
    let left_out = gaps.files.len() - files + gaps.exports.len() - exports;
    view.more(left_out, &view.rerun.command(&["health", "--coverage-gaps", "--all"]));
}
