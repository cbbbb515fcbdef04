//! The part of the health report that comes from version history: hotspots, their owners, and coupled files.

use fallow_api::words::{counted, grouped};
use fallow_history::{
    ChangeCoupling, ChurnTrend, CoupledPair, FileOwnership, Hotspot, HotspotReport, HotspotSummary, OwnershipState,
};
use fallow_project::is_test_path;

use super::View;
use crate::screen::{Cell, FAINT, PLAIN, STRONG, WARNING};

const HEADER: [&str; 7] = ["score", "commits", "lines", "density", "importers", "trend", "file"];
const OWNERS_HEADER: [&str; 5] = ["bus factor", "authors", "knows it best", "file", ""];
const PAIRS_HEADER: [&str; 4] = ["together", "commits", "files", ""];

const HOTSPOTS_LEGEND: &str = "The score is 100 for a file that has both the most commits, with new ones counting \
    more, and the highest density, which is paths through the code per line. Lines are those added or deleted, \
    importers are the files that a change can break, and the trend says whether commits are speeding up.";
const OWNERS_LEGEND: &str = "The bus factor is the fewest people who made half of a file's recent commits: at 1, \
    losing one person loses most of what is known about it.";
const PAIRS_LEGEND: &str = "Together is the part of their commits that changed both files. No import links them, so \
    nothing reminds whoever changes one of the other.";

pub(super) fn section(view: &mut View, report: &HotspotReport, room: usize) {
    let shown: Vec<&Hotspot> = report.hotspots.iter().take(view.limit(room)).collect();

    view.heading("Hotspots", &headline(&report.hotspot_summary));
    for warning in &report.hotspot_summary.warnings {
        view.paragraph(warning);
    }
    let rows = shown.iter().map(|hotspot| row(view, hotspot)).collect();
    table(view, HEADER, rows, report.hotspots.len(), HOTSPOTS_LEGEND);
    owners(view, &shown);
    pairs(view, &report.change_coupling, room);
}

fn headline(summary: &HotspotSummary) -> String {
    let files =
        if summary.files_analyzed == 0 { "no file".to_owned() } else { counted(summary.files_analyzed, "file") };
    format!("{files} with at least {} {}", counted(summary.min_commits, "commit"), period(&summary.since))
}

fn period(since: &str) -> String {
    match since.split_once(' ') {
        None => format!("since {since}"),
        Some((count, _)) if count.parse::<u32>().is_ok() => format!("in the {since} up to HEAD"),
        Some(_) => format!("in the {since}"),
    }
}

/// `total` counts the rows that there was no room for too.
fn table<const N: usize>(view: &mut View, header: [&str; N], mut rows: Vec<[Cell; N]>, total: usize, legend: &str) {
    let shown = rows.len();
    if shown > 0 {
        rows.insert(0, header.map(|title| (FAINT, title.to_owned())));
        view.screen.table(&rows);
    }
    view.more(total - shown, &view.rerun.command(&["health", "--hotspots", "--all"]));
    if shown > 0 {
        view.paragraph(legend);
    }
}

/// Right-aligned under its title.
fn figure(title: &str, text: String) -> Cell {
    (PLAIN, format!("{text:>0$}", title.len()))
}

fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

fn row(view: &View, hotspot: &Hotspot) -> [Cell; 7] {
    let trend = match hotspot.trend {
        ChurnTrend::Accelerating => (WARNING, "accelerating"),
        ChurnTrend::Stable => (PLAIN, "stable"),
        ChurnTrend::Cooling => (FAINT, "cooling"),
    };
    let lines = usize::try_from(hotspot.lines_added + hotspot.lines_deleted).unwrap_or(usize::MAX);
    [
        figure(HEADER[0], format!("{:.1}", hotspot.score)),
        figure(HEADER[1], grouped(hotspot.commits)),
        figure(HEADER[2], grouped(lines)),
        figure(HEADER[3], format!("{:.2}", hotspot.complexity_density)),
        figure(HEADER[4], grouped(hotspot.fan_in)),
        (trend.0, trend.1.to_owned()),
        file(view, hotspot),
    ]
}

fn file(view: &View, hotspot: &Hotspot) -> Cell {
    let path = view.path(&hotspot.path);
    if hotspot.is_test_path { (FAINT, format!("{path} (test)")) } else { (STRONG, path) }
}

fn owners(view: &mut View, hotspots: &[&Hotspot]) {
    let owned: Vec<_> = hotspots.iter().filter_map(|&hotspot| Some((hotspot, hotspot.ownership.as_ref()?))).collect();
    if owned.is_empty() {
        return;
    }
    let at_risk = owned.iter().filter(|(_, ownership)| ownership.bus_factor == 1).count();
    view.heading(
        "Ownership",
        &format!("a bus factor of 1 in {} of {}", grouped(at_risk), counted(owned.len(), "hotspot")),
    );
    let rows = owned.iter().map(|(hotspot, ownership)| owner_row(view, hotspot, ownership)).collect();
    table(view, OWNERS_HEADER, rows, owned.len(), OWNERS_LEGEND);
}

fn owner_row(view: &View, hotspot: &Hotspot, ownership: &FileOwnership) -> [Cell; 5] {
    let top = &ownership.top_contributor;
    let remark = match (ownership.ownership_state, &ownership.declared_owner) {
        (OwnershipState::Unowned, _) => "not in CODEOWNERS".to_owned(),
        (OwnershipState::DeclaredInactive, Some(owner)) => format!("no commit by {owner} in 90 days"),
        (OwnershipState::Drifting, _) => "earliest author now under 10%".to_owned(),
        _ => String::new(),
    };
    let (_, bus_factor) = figure(OWNERS_HEADER[0], grouped(ownership.bus_factor));
    [
        (if ownership.bus_factor == 1 { WARNING } else { PLAIN }, bus_factor),
        figure(OWNERS_HEADER[1], grouped(ownership.contributor_count)),
        (PLAIN, format!("{} ({})", top.identifier, percent(top.share))),
        file(view, hotspot),
        (FAINT, remark),
    ]
}

fn pairs(view: &mut View, coupling: &ChangeCoupling, room: usize) {
    if coupling.pairs.is_empty() {
        return;
    }
    let mut shown: Vec<&CoupledPair> = coupling.pairs.iter().collect();
    shown.sort_by_key(|pair| is_test_path(&pair.path_a) || is_test_path(&pair.path_b));
    shown.truncate(view.limit(room));

    let count = counted(coupling.total_pairs, "pair");
    view.heading("Change coupling", &format!("{count} of files changed together {}", period(&coupling.since)));
    let row = |pair: &&CoupledPair| {
        [
            figure(PAIRS_HEADER[0], percent(pair.degree)),
            figure(PAIRS_HEADER[1], pair.shared_revisions.to_string()),
            (PLAIN, view.path(&pair.path_a)),
            (PLAIN, view.path(&pair.path_b)),
        ]
    };
    let rows = shown.iter().map(row).collect();
    table(view, PAIRS_HEADER, rows, coupling.pairs.len(), PAIRS_LEGEND);
}
