//! The score with what each lost point is for, its trend, and the score of each group.

use fallow_api::operations::check_health::HealthBody;
use fallow_api::words::{counted, grouped};
use fallow_health::{HealthScore, HealthTrend, TrendDirection, VitalSigns};

use super::{View, sifted, table, under};
use crate::screen::{ERROR, GOOD, PLAIN, STRONG};

pub(super) fn section(view: &mut View, body: &HealthBody) {
    let Some(health) = &body.figures.health_score else { return };
    view.heading("Health", &format!("{} of 100, grade {}", health.score, health.grade));
    let mut losses = losses(health, &body.figures.vital_signs);
    losses.retain(|(points, _)| *points > 0.0);
    losses.sort_by(|a, b| b.0.total_cmp(&a.0));
    view.flow(&Vec::from_iter(losses.iter().map(|(points, cause)| format!("-{points} for {cause}"))));
    if let Some(trend) = &body.health_trend {
        changes(view, trend);
    }
    if let Some(file) = &body.snapshot_saved_to {
        sifted::note(view, &format!("Saved the snapshot to {file}."));
    }
}

fn losses(health: &HealthScore, signs: &VitalSigns) -> Vec<(f64, String)> {
    let (lost, dead, counts) = (&health.penalties, signs.dead_code.clone().unwrap_or_default(), &signs.counts);
    vec![
        (lost.dead_files, counted(counts.dead_files.unwrap_or(0), "unused file")),
        (lost.dead_exports, counted(counts.dead_exports.unwrap_or(0), "unused export")),
        (lost.complexity, format!("{}% of functions with 50 paths or more", signs.critical_complexity_pct)),
        (lost.maintainability, format!("{}% of files hard to maintain", dead.maintainability_low_pct)),
        (lost.hotspots, format!("{} with many changes", counted(signs.hotspot_count.unwrap_or(0), "complex file"))),
        (lost.unused_deps, counted(dead.unused_dep_count, "unused package")),
        (lost.circular_deps, counted(dead.circular_dep_count, "import cycle")),
        (lost.unit_size, format!("{}% of functions over 60 lines", signs.unit_size_profile.very_high_risk)),
        (lost.coupling, format!("{}% of files with very many importers", signs.coupling_high_pct)),
        (lost.duplication, format!("{}% duplicated lines", signs.duplication_pct.unwrap_or(0.0))),
    ]
}

fn changes(view: &mut View, trend: &HealthTrend) {
    let direction = format!("{:?}", trend.overall_direction).to_lowercase();
    view.heading("Trend", &format!("{direction} since {}", trend.compared_to.timestamp));
    let rows = trend.metrics.iter().filter(|metric| metric.delta != 0.0).map(|metric| {
        let verdict = match metric.direction {
            TrendDirection::Improving => (GOOD, "better"),
            TrendDirection::Stable => (PLAIN, "about the same"),
            TrendDirection::Declining => (ERROR, "worse"),
        };
        let change = format!("{}{unit} → {}{unit}", metric.previous, metric.current, unit = metric.unit);
        [(PLAIN, metric.label.to_owned()), (PLAIN, change), (verdict.0, verdict.1.to_owned())]
    });
    view.screen.table(&Vec::from_iter(rows));
}

pub(super) fn groups(view: &mut View, body: &HealthBody) {
    const HEADER: [&str; 5] = ["score", "grade", "files", "findings", ""];
    let Some(groups) = &body.groups else { return };
    view.heading("Health by group", &grouped(groups.len()));
    let shown = table(view, HEADER, (groups, super::ROOM_ALONE), |_, group| {
        let (score, grade) = group.findings.figures.health_score.as_ref().map_or((0.0, ""), |it| (it.score, it.grade));
        [
            (STRONG, under(HEADER[0], format!("{score:.1}"))),
            (PLAIN, under(HEADER[1], grade)),
            (PLAIN, under(HEADER[2], group.findings.files_analyzed)),
            (PLAIN, under(HEADER[3], group.total_issues)),
            (PLAIN, sifted::label(group)),
        ]
    });
    view.more(groups.len() - shown, &view.rerun.in_full());
}
