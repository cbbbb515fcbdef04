//! A fix: its diff, what it holds back, and the question before it writes.

use std::sync::Arc;

use anstyle::AnsiColor;
use fallow_api::Confirm;
use fallow_api::operations::fix::{FixApply, FixOutput, FixReport, FixRequest, FixTarget};
use fallow_api::words::{counted, grouped};
use fallow_host::Host;

use super::{Human, View, ending};
use crate::screen::{self, COMMAND, ERROR, FAINT, GOOD, PLAIN, STRONG, Screen, WARNING};
use crate::{Sink, Terminal};

const HELD_ROWS: usize = 10;

impl Human for FixApply {
    fn render(view: &mut View, _: &FixRequest, response: &FixOutput) {
        let report = &response.report;
        if !response.was_asked {
            diff(&mut view.screen, &report.diff);
        }
        let is_declined = response.was_asked && report.dry_run;
        if !report.fixes.is_empty() && !is_declined {
            view.heading(if report.dry_run { "Would fix" } else { "Fixed" }, &grouped(report.fixes.len()));
            let rows =
                report.fixes.iter().map(|fix| [(PLAIN, place(view, &fix.target)), (PLAIN, describe(&fix.target))]);
            let rows: Vec<_> = rows.take(view.limit(usize::MAX)).collect();
            view.screen.table(&rows);
        }
        held_back(view, report);
        ending::gaps(view, &response.footer.workspace_diagnostics);
        view.screen.gap();
        if report.unused_files_kept > 0 {
            let command = view.rerun.command(&["fix", "--dry-run", "--delete-files"]);
            let kept = counted(report.unused_files_kept, "unused file");
            view.screen.put(FAINT, &format!("Kept {kept}; see which could go: ")).put(COMMAND, &command).end();
        }
        conclusion(view, report);
    }
}

/// The question that `fallow fix` asks, if there is a person to answer it.
pub(crate) fn confirmation(host: &Arc<dyn Host>, terminal: &Terminal, stderr: &Sink) -> Option<Confirm> {
    let (host, stderr) = (host.clone(), stderr.clone());
    let ask = move |plan: &FixReport| {
        let mut screen = Screen::new(screen::wants_colour(&*host, true));
        diff(&mut screen, &plan.diff);
        screen.gap();
        screen.put(STRONG, &format!("Write the changes to {}? [y/N] ", counted(plan.files_changed.len(), "file")));
        // The line of progress may still be there.
        stderr(&format!("{}{}", crate::progress::ERASE_LINE, screen.finish()));
        host.read_input(false).is_ok_and(|answer| matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
    };
    (terminal.stdout_is_tty && terminal.stderr_is_tty).then(|| Arc::new(ask) as Confirm)
}

pub(super) fn diff(screen: &mut Screen, diff: &str) {
    for line in diff.lines() {
        let style = match line.as_bytes() {
            [b'-', b'-', b'-', b' ', b'a', b'/', ..] | [b'+', b'+', b'+', b' ', ..] => STRONG,
            [b'@', ..] => COMMAND,
            [b'-', ..] => ERROR,
            [b'+', ..] => AnsiColor::Green.on_default(),
            _ => PLAIN,
        };
        screen.put(style, &line.replace('\t', "    ")).end();
    }
}

fn held_back(view: &mut View, report: &FixReport) {
    if report.held_back.is_empty() {
        return;
    }
    view.heading("Held back", &grouped(report.held_back.len()));
    let shown = report.held_back.iter().take(view.limit(HELD_ROWS));
    let rows: Vec<_> = shown
        .map(|held| [(PLAIN, place(view, &held.target)), (PLAIN, describe(&held.target)), (FAINT, held.reason.clone())])
        .collect();
    let left_out = report.held_back.len() - rows.len();
    view.fitted_table(rows);
    view.more(left_out, &view.rerun.command(&["fix", "--dry-run", "--all"]));
}

fn conclusion(view: &mut View, report: &FixReport) {
    let extent =
        format!("{} in {}", counted(report.fixes.len(), "finding"), counted(report.files_changed.len(), "file"));
    if report.fixes.is_empty() {
        view.screen.put(GOOD, "✓ Nothing to fix").end();
    } else if report.dry_run {
        let command = view.rerun.command(&["fix", "--yes"]);
        view.screen.put(PLAIN, &format!("No file was changed. To fix {extent}: ")).put(COMMAND, &command).end();
    } else {
        if report.needs_install {
            view.screen
                .put(WARNING, "Dependencies changed: run your package manager's install to update the lockfile.")
                .end();
        }
        view.screen.put(GOOD, &format!("✓ Fixed {extent}")).end();
    }
}

fn place(view: &View, target: &FixTarget) -> String {
    target.line().map_or_else(|| view.path(target.path()), |line| view.location(target.path(), line))
}

fn describe(target: &FixTarget) -> String {
    match target {
        FixTarget::RemoveExport { name, .. } => format!("remove export {name}"),
        FixTarget::RemoveEnumMember { parent, name, .. } => format!("remove enum member {parent}.{name}"),
        FixTarget::RemoveDependency { package, location, .. } => format!("remove {package} from {location}"),
        FixTarget::MoveDependency { package, to, .. } => format!("move {package} to {}", to.join(", ")),
        FixTarget::RemoveCatalogEntry { entry_name, catalog_name, .. } => {
            format!("remove {entry_name} from catalog {catalog_name}")
        }
        FixTarget::RemoveEmptyCatalogGroup { catalog_name, .. } => format!("remove empty catalog {catalog_name}"),
        FixTarget::DeleteFile { .. } => "delete file".to_owned(),
    }
}
