//! The imports that the graph marks: those of a cycle, and those that cross a boundary.

use fallow_findings::Headline;
use fallow_host::SlashPath;
use fallow_host::words::escape;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::files::Files;
use crate::{Area, Found};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum KnotKind {
    Cycle,
    Violation,
}

#[derive(Serialize)]
pub(crate) struct Knot {
    pub kind: KnotKind,
    label: String,
    /// The importer and the imported file.
    pub edges: Vec<(usize, usize)>,
    /// Its index, if the page lists it.
    finding: Option<usize>,
}

pub(crate) fn find(found: &Found, listed: &[(Area, &Headline)], files: &mut Files) -> Vec<Knot> {
    let Some(dead_code) = found.dead_code else { return Vec::new() };
    let index_of: FxHashMap<&str, usize> =
        listed.iter().enumerate().map(|(index, (_, finding))| (finding.id.as_str(), index)).collect();
    let mut knots = Vec::new();
    let mut add = |kind, label: &str, id: &str, edges: Vec<(usize, usize)>| {
        if !edges.is_empty() {
            knots.push(Knot { kind, label: escape(label), edges, finding: index_of.get(id).copied() });
        }
    };
    for violation in &dead_code.boundary_violations {
        let edge = (files.index(&violation.from_path), files.index(&violation.to_path));
        let label = format!("{} → {}", violation.from_zone, violation.to_zone);
        add(KnotKind::Violation, &label, &violation.finding_id, vec![edge]);
    }
    let package = |path: &SlashPath| found.session.project.packages.owner(path).id;
    for (_, finding) in found.findings.iter().filter(|(_, finding)| is_cycle(finding)) {
        let members: Vec<usize> = finding.places.iter().map(|place| files.index(&place.path)).collect();
        let steps = members.iter().copied().zip(members.iter().copied().cycle().skip(1));
        let imports = |from: usize| files.list[from].imports.iter().map(move |&to| (from, to));
        let edges = match finding.rule.id {
            FILE_CYCLE => steps.collect(),
            PACKAGE_CYCLE => {
                let owner = |file: usize| package(&files.list[file].path);
                steps.filter_map(|(from, next)| imports(from).find(|&(_, to)| owner(to) == owner(next))).collect()
            }
            _ => members.iter().flat_map(|&from| imports(from)).filter(|(_, to)| members.contains(to)).collect(),
        };
        add(KnotKind::Cycle, &finding.subject, &finding.id, edges);
    }
    knots
}

const FILE_CYCLE: &str = "circular-dependency";
const PACKAGE_CYCLE: &str = "package-cycle";
const RE_EXPORT_CYCLE: &str = "re-export-cycle";

fn is_cycle(finding: &Headline) -> bool {
    matches!(finding.rule.id, FILE_CYCLE | PACKAGE_CYCLE | RE_EXPORT_CYCLE)
}
