//! Ranks the files that are both complex and often changed.

use fallow_findings::group::CodeOwners;
use fallow_graph::Session;
use fallow_host::{ErrorCode, SlashPath};
use fallow_project::{Project, is_test_path};
use serde::Serialize;
use tsify::Tsify;

use crate::timeline::{Commit, Touch};
use crate::{ChangeCoupling, FileOwnership, History, HistoryClock, HotspotAction, actions, coupling, rounded, sources};

pub struct FileMeasure<'a> {
    pub path: &'a SlashPath,
    pub complexity_density: f64,
    pub fan_in: usize,
    /// False for tests, fixtures and samples.
    pub is_product: bool,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct HotspotReport {
    /// Product code first, then by falling score.
    pub hotspots: Vec<Hotspot>,
    pub hotspot_summary: HotspotSummary,
    pub change_coupling: ChangeCoupling,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct Hotspot {
    #[tsify(type = "string")]
    pub path: SlashPath,
    /// 100 for a file that has both the most weighted commits and the highest density of all product code.
    pub score: f64,
    pub commits: usize,
    /// Commits, each counting half as much for every 90 days of its age.
    pub weighted_commits: f64,
    pub lines_added: u64,
    pub lines_deleted: u64,
    /// Cyclomatic complexity per line.
    pub complexity_density: f64,
    /// The files that import it.
    pub fan_in: usize,
    pub trend: ChurnTrend,
    /// The usual size of the commits that change it, in source files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub median_files_per_commit: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub median_lines_per_commit: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ownership: Option<FileOwnership>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[tsify(optional)]
    pub is_test_path: bool,
    pub actions: Vec<HotspotAction>,
}

/// How the later half of the time from a file's first commit to its last compares with the earlier half.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ChurnTrend {
    Accelerating,
    Stable,
    Cooling,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct HotspotSummary {
    /// A period such as `6 months`, a date, or `imported churn`.
    pub since: String,
    pub min_commits: usize,
    /// The files that were ranked.
    pub files_analyzed: usize,
    /// The files that changed, but in fewer than `min_commits` commits.
    pub files_excluded: usize,
    pub shallow_clone: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[tsify(optional)]
    pub partial_clone: bool,
    /// Absent when there is no commit to measure from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<HistoryClock>,
    /// What is missing from the history, with the remedy.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[tsify(optional)]
    pub warnings: Vec<String>,
}

impl HotspotReport {
    /// Keeps the hotspots in scope, and the pairs with a file in it. Scores stay those of the whole project.
    pub fn retain(&mut self, is_in_scope: impl Fn(&SlashPath) -> bool) {
        self.hotspots.retain(|hotspot| is_in_scope(&hotspot.path));
        self.change_coupling.pairs.retain(|pair| is_in_scope(&pair.path_a) || is_in_scope(&pair.path_b));
        self.change_coupling.total_pairs = self.change_coupling.pairs.len();
    }
}

impl History {
    /// The session's imports tell which files have a visible reason to change together.
    pub fn hotspots(
        &self,
        session: &Session,
        files: &[FileMeasure],
        min_commits: usize,
        ownership: bool,
    ) -> HotspotReport {
        let timeline = &self.timeline;
        let mut warnings = timeline.warnings.clone();
        let code_owners = ownership.then(|| code_owners(&session.project, &mut warnings)).flatten();

        let changed = files.iter().map(|file| (file, timeline.recent(file.path))).filter(|(_, all)| !all.is_empty());
        let (ranked, excluded): (Vec<_>, Vec<_>) = changed.partition(|(_, changes)| changes.len() >= min_commits);
        let weigh = |changes: &[(&Commit, Touch)]| rounded(changes.iter().map(|(it, _)| timeline.weight(it)).sum(), 2);
        let has_product = ranked.iter().any(|(file, _)| file.is_product);
        let scale = || ranked.iter().filter(|(file, _)| file.is_product || !has_product);
        let most_weight = scale().map(|(_, changes)| weigh(changes)).fold(f64::MIN_POSITIVE, f64::max);
        let most_density = scale().map(|(file, _)| file.complexity_density).fold(f64::MIN_POSITIVE, f64::max);

        let sources = sources::by_commit(timeline, session);
        let hotspot = |(file, changes): &(&FileMeasure, Vec<(&Commit, Touch)>)| {
            let ownership = ownership.then(|| self.ownership(file.path, code_owners.as_ref())).flatten();
            let weight = weigh(changes);
            let sizes = changes.iter().map(|(commit, touch)| (commit, &sources[touch.commit]));
            let sizes = sizes.filter(|(_, size)| !size.files.is_empty());
            let share = (weight / most_weight).min(1.0) * (file.complexity_density / most_density).min(1.0);
            Hotspot {
                path: file.path.clone(),
                score: rounded(100.0 * share, 1),
                commits: changes.len(),
                weighted_commits: weight,
                lines_added: changes.iter().map(|(_, touch)| u64::from(touch.added)).sum(),
                lines_deleted: changes.iter().map(|(_, touch)| u64::from(touch.deleted)).sum(),
                complexity_density: file.complexity_density,
                fan_in: file.fan_in,
                trend: trend(changes.iter().map(|(commit, _)| commit.time).collect()),
                median_files_per_commit: median(sizes.clone().map(|(_, size)| size.files.len() as u64)),
                median_lines_per_commit: median(
                    sizes.filter(|(commit, _)| commit.knows_lines).map(|(_, size)| size.lines),
                ),
                is_test_path: is_test_path(file.path),
                actions: actions::for_hotspot(file.path, ownership.as_ref()),
                ownership,
            }
        };
        let mut hotspots: Vec<_> = ranked.iter().map(|it| (it.0.is_product, hotspot(it))).collect();
        hotspots.sort_by(|(a_is_product, a), (b_is_product, b)| {
            b_is_product.cmp(a_is_product).then(b.score.total_cmp(&a.score)).then_with(|| a.path.cmp(&b.path))
        });
        let hotspots = hotspots.into_iter().map(|(_, hotspot)| hotspot).collect();

        let hotspot_summary = HotspotSummary {
            since: timeline.since.clone(),
            min_commits,
            files_analyzed: ranked.len(),
            files_excluded: excluded.len(),
            shallow_clone: timeline.is_shallow,
            partial_clone: timeline.is_partial,
            clock: timeline.clock,
            warnings,
        };
        let change_coupling = coupling::find(&sources, &timeline.coupling_since, session);
        HotspotReport { hotspots, hotspot_summary, change_coupling }
    }
}

/// Having no such file is fine; one that cannot be read is worth a warning.
fn code_owners(project: &Project, warnings: &mut Vec<String>) -> Option<CodeOwners> {
    let loaded = CodeOwners::load(project);
    if let Some(error) = loaded.as_ref().err().filter(|error| error.code == ErrorCode::InvalidConfig) {
        warnings.push(format!("Declared owners are missing: {error}. {}", error.help.as_deref().unwrap_or_default()));
    }
    loaded.ok()
}

fn trend(mut times: Vec<i64>) -> ChurnTrend {
    times.sort_unstable();
    let middle = times[0].midpoint(times[times.len() - 1]);
    let earlier = times.partition_point(|&time| time <= middle);
    match times.len() - earlier {
        0 => ChurnTrend::Stable,
        later if 2 * later > 3 * earlier => ChurnTrend::Accelerating,
        later if 3 * later <= 2 * earlier => ChurnTrend::Cooling,
        _ => ChurnTrend::Stable,
    }
}

fn median(values: impl Iterator<Item = u64>) -> Option<f64> {
    let mut values: Vec<u64> = values.collect();
    values.sort_unstable();
    let upper = values.get(values.len() / 2)?;
    Some((values[(values.len() - 1) / 2] + upper) as f64 / 2.0)
}
