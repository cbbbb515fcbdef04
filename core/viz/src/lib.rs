//! The page of `fallow viz`: its data, and the one HTML file that holds that data and the code of `npm/viz`.
//!
//! Nothing is analyzed here. `npm/viz/types.d.ts` describes the same data for the page.

mod browser;
mod diagram;
mod excerpts;
mod files;
mod findings;
mod html;
mod knots;
mod trend;

use fallow_dead_code::DeadCodeFindings;
use fallow_findings::{Headline, Scope};
use fallow_graph::Session;
use fallow_health::{FileScore, HealthScore, Snapshot, VitalSigns};
use fallow_history::HotspotReport;
use fallow_host::Error;
use fallow_host::words::{counted, escape, grouped};
use fallow_project::git::Git;
use serde::Serialize;

pub use browser::open_in_browser;
pub use diagram::Diagram;
pub use findings::Area;

use crate::files::{File, Files};
use crate::findings::{Listed, RuleText};
use crate::knots::Knot;
use crate::trend::Trend;

/// What one run found. A part is absent when its analysis did not run.
pub struct Found<'a> {
    pub version: &'static str,
    pub session: &'a Session,
    pub scope: &'a Scope,
    /// Those that were checked.
    pub areas: Vec<Area>,
    pub findings: Vec<(Area, &'a Headline)>,
    /// How many more findings a baseline holds.
    pub accepted: usize,
    pub dead_code: Option<&'a DeadCodeFindings>,
    pub duplication_pct: Option<f64>,
    pub signs: Option<&'a VitalSigns>,
    pub file_scores: &'a [FileScore],
    pub history: Option<&'a HotspotReport>,
    /// Oldest first.
    pub snapshots: &'a [Snapshot],
    pub warnings: &'a [String],
}

#[derive(Serialize)]
pub struct Page {
    version: &'static str,
    project: String,
    /// The short hash and the date of `HEAD`. The time of the run would make every page differ.
    commit: Option<String>,
    score: Option<HealthScore>,
    areas: Vec<Area>,
    duplication_pct: Option<f64>,
    history_since: Option<String>,
    /// Why the page may show less than there is.
    notes: Vec<String>,
    files: Vec<File>,
    rules: Vec<RuleText>,
    findings: Vec<Listed>,
    excerpts: Vec<String>,
    knots: Vec<Knot>,
    trend: Trend,
    #[serde(skip)]
    cuts: Vec<String>,
}

const MOST_GAPS: usize = 50;

impl Page {
    /// Without `with_code`, the page holds no line of source.
    pub fn new(found: &Found, with_code: bool) -> Result<Self, Error> {
        let project = &found.session.project;
        let mut files = Files::new(found)?;
        let chosen = findings::choose(&found.findings);
        let (rules, mut listed) = findings::list(&found.findings, &chosen, &mut files);
        let knots = knots::find(found, &chosen, &mut files);
        let (excerpts, without_code) =
            if with_code { excerpts::attach(project, &files, &mut listed) } else { Default::default() };

        let mut cuts = Vec::new();
        if chosen.len() < found.findings.len() {
            let (listed, all) = (grouped(chosen.len()), grouped(found.findings.len()));
            cuts.push(format!("The page lists {listed} of {all} findings. Narrow it with --workspace or --within."));
        }
        if without_code > 0 {
            let (count, limit) = (grouped(without_code), excerpts::BUDGET_MB);
            cuts.push(format!("The page holds at most {limit} MB of code, so {count} findings have no excerpt."));
        }
        let head = ["log", "-1", "--no-show-signature", "--format=%h %cs"];
        let name = project.packages.at("").and_then(|package| package.name.as_deref());
        Ok(Self {
            version: found.version,
            project: escape(name.unwrap_or(project.root.file_name())),
            commit: Git::open(project).ok().and_then(|git| git.look_up(&head).ok()?),
            score: found.signs.map(HealthScore::new),
            areas: found.areas.clone(),
            duplication_pct: found.duplication_pct,
            history_since: found.history.map(|history| history.hotspot_summary.since.clone()),
            notes: [cuts.clone(), notes(found)].concat(),
            files: files.list,
            rules,
            findings: listed,
            excerpts,
            knots,
            trend: Trend::new(found),
            cuts,
        })
    }

    /// A sentence for each limit that left something out.
    pub fn cuts(&self) -> &[String] {
        &self.cuts
    }

    pub fn file_count(&self) -> usize {
        self.files.iter().filter(|file| !file.off_map).count()
    }
}

fn notes(found: &Found) -> Vec<String> {
    let mut notes = found.warnings.to_vec();
    if !found.scope.is_whole() {
        notes.push("The page shows a part of the project. Its trend is that of the whole, without this run.".into());
    }
    if found.accepted > 0 {
        let accepted = counted(found.accepted, "finding");
        notes.push(format!("A baseline hides {accepted}, on the map too. Pass --no-baseline to see all."));
    }
    let gaps: Vec<_> = found.session.diagnostics().into_iter().filter(|gap| gap.degrades_analysis).collect();
    notes.extend(gaps.iter().take(MOST_GAPS).map(|gap| format!("{}: {}", gap.path, gap.message)));
    if gaps.len() > MOST_GAPS {
        notes.push(format!("`fallow --explain-skipped` lists all {} gaps.", grouped(gaps.len())));
    }
    notes.iter().map(|note| escape(note)).collect()
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
