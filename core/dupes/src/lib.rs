//! Finds repeated runs of tokens.
//!
//! `sources` chooses the files, `prefilter` discards the code that cannot hold a clone, and `corpus` joins the rest into
//! one text. `repeats` lists that text's maximal repeats from its suffix array, `trim` cuts them to whole statements,
//! and `select` keeps those worth extracting. `near` adds functions that are only similar. `groups`, `families`,
//! `stats` and `text` turn all that into the report.

mod baseline;
mod corpus;
mod families;
mod groups;
mod near;
mod options;
mod passage;
mod prefilter;
mod ranges;
mod repeats;
mod select;
mod sources;
mod stats;
mod symbol;
mod text;
mod trace;
mod trim;

use fallow_findings::{Collector, Comments, Draft, Place, Rule};
use fallow_graph::Session;
use fallow_project::{DuplicatesConfig, Project, Severity};
use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

pub use baseline::BASELINE;
pub use fallow_project::DuplicatesMode as Mode;
pub use families::{CloneFamily, Suggestion, SuggestionKind};
pub use groups::{CloneGroup, CloneInstance, CloneLocation, Copies};
pub use options::Options;
pub use stats::DupesStats;
pub use trace::{CloneTrace, Target, TracedClone};

use crate::corpus::Corpus;
use crate::sources::Source;
use crate::stats::{LeftOut, Totals};

pub const RULE: Rule = Rule {
    id: "code-duplication",
    key: "code-duplication",
    flag: "code-duplication",
    title: "Duplicated code",
    why: "The same code stands in several places, so every change to it has to be made in each.",
    default: Severity::Warn,
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DupesReport {
    /// Product code before samples and tests, logic before declarations, then by the lines that would be saved.
    pub clone_groups: Vec<CloneGroup>,
    /// The groups shown, gathered by the files they join.
    pub clone_families: Vec<CloneFamily>,
    /// Counts every group, shown or not.
    pub stats: DupesStats,
    pub clone_groups_shown: usize,
    pub clone_groups_omitted: usize,
    pub clone_families_shown: usize,
    pub clone_families_omitted: usize,
    /// The limit on `duplication_percentage`, when one is set.
    #[serde(skip)]
    pub threshold: Option<f64>,
}

impl DupesReport {
    pub fn exceeds_threshold(&self) -> bool {
        self.threshold.is_some_and(|limit| self.stats.duplication_percentage > limit)
    }
}

/// The clones that belong to one owner, folder or package.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ClonesOfGroup {
    pub clone_groups: Vec<CloneGroup>,
    pub clone_families: Vec<CloneFamily>,
    /// Its share of the duplication, against the totals of the whole project.
    pub stats: DupesStats,
}

/// Every clone group, before a scope, a baseline or `min_occurrences` drops some.
pub struct Found<'s> {
    pub groups: Vec<CloneGroup>,
    /// The files that were searched.
    pub compared: Vec<fallow_host::SlashPath>,
    /// The entries of `ignoredClones` that name no group.
    idle_ignores: Vec<String>,
    /// What [`Self::hide_rare`] took out of `groups`.
    rare: Vec<CloneGroup>,
    min_occurrences: usize,
    project: &'s Project,
    totals: Totals,
    left_out: LeftOut,
    threshold: f64,
}

/// The session must have been loaded with `Wanted::tokens`.
pub fn find<'s>(session: &'s Session, options: &Options, collector: &Collector) -> Found<'s> {
    let config = options.over(&session.project.config.duplicates);
    let sources = sources::gather(session, &config, &collector.comments);
    let (mut groups, comparisons) = detect(&sources, &config, &collector.comments);
    let ignored: FxHashSet<&str> = config.ignored_clones.iter().map(|key| key.0.as_str()).collect();
    let hidden: Vec<String> =
        groups.extract_if(.., |group| ignored.contains(group.key().as_str())).map(|group| group.key()).collect();
    let entries = config.ignored_clones.iter().map(|key| key.0.to_string());
    let idle_ignores = entries.filter(|key| !hidden.contains(key)).collect();
    let left_out = LeftOut { ignored: hidden.len(), comparisons };
    let mut groups = collector.collect(&RULE, || groups.into_iter().map(Draft::sure).collect());
    // The sort is stable, so ties stay in the order of their places.
    groups.sort_by_cached_key(|group| group.rank());
    let compared = sources.iter().map(|source| source.path.clone()).collect();
    Found {
        groups,
        compared,
        idle_ignores,
        rare: Vec::new(),
        min_occurrences: config.min_occurrences,
        project: &session.project,
        totals: Totals::of(&sources),
        left_out,
        threshold: config.threshold,
    }
}

/// Notes in `collector` which comments hide a clone. The code in a range is never compared, so it takes a second
/// search, with that code left in, to tell whether the range is needed.
pub fn judge_comments(session: &Session, collector: &Collector) {
    find(session, &Options::default(), collector);
    let config = Options::default().over(&session.project.config.duplicates);
    let gather = || sources::gather(session, &config, &collector.comments);
    let with_ranges: Vec<Source> = gather().into_iter().filter(|source| !source.accepted.is_empty()).collect();
    if with_ranges.is_empty() {
        return;
    }
    let whole: Vec<Source> = gather().into_iter().map(|source| Source { accepted: Vec::new(), ..source }).collect();
    let (groups, _) = detect(&whole, &config, &Comments::default());
    let frequent = groups.iter().filter(|group| group.instances.len() >= config.min_occurrences);
    for instance in frequent.flat_map(|group| &group.instances) {
        let Ok(at) = with_ranges.binary_search_by_key(&&instance.file, |source| source.path) else { continue };
        for range in with_ranges[at].accepted_in(instance.start_line..=instance.end_line) {
            collector.comments.hide(RULE.id, None, &Place::line(&instance.file, *range.start()));
        }
    }
}

/// The groups, and how many near-miss comparisons were skipped.
fn detect(sources: &[Source], config: &DuplicatesConfig, comments: &Comments) -> (Vec<Copies>, usize) {
    let corpus = Corpus::new(sources, config);
    let mut groups = select::clone_groups(&corpus, &repeats::find(&corpus, config.min_tokens), config, comments);
    let skipped = if config.near { near::add_groups(&mut groups, sources, config, comments) } else { 0 };
    (groups, skipped)
}

impl Found<'_> {
    /// Takes the groups under `min_occurrences` out of `groups`. Their lines still count in the statistics.
    pub fn hide_rare(&mut self) {
        self.rare.extend(self.groups.extract_if(.., |group| group.instances.len() < self.min_occurrences));
    }

    /// On entries of `ignoredClones` that hide nothing. It holds only if all files were searched as configured.
    pub fn warning(&self) -> Option<String> {
        (!self.idle_ignores.is_empty()).then(|| {
            format!(
                "In duplicates.ignoredClones, no clone group matches {}. The code or its number of copies has changed, \
                 or another version made the fingerprint. Remove the entry, or write FINGERPRINT:COPIES from the \
                 group's `fingerprint` and number of `instances` in `fallow dupes --format json`.",
                self.idle_ignores.join(", ")
            )
        })
    }

    pub fn exceeds_threshold(&self) -> bool {
        let stats = || DupesStats::new(&self.totals, &self.groups, &self.rare, LeftOut::default());
        self.threshold > 0.0 && stats().duplication_percentage > self.threshold
    }

    /// The report on some of the groups. It repeats no fragment, since the whole report has those.
    pub fn part(&self, mut clone_groups: Vec<CloneGroup>) -> ClonesOfGroup {
        text::fill_in(&mut clone_groups, self.project, false);
        let stats = DupesStats::new(&self.totals, &clone_groups, &[], LeftOut::default());
        ClonesOfGroup { clone_families: families::gather(&clone_groups), stats, clone_groups }
    }

    pub fn report(mut self, options: &Options) -> DupesReport {
        self.hide_rare();
        let mut groups = self.groups;
        let stats = DupesStats::new(&self.totals, &groups, &self.rare, self.left_out);
        groups.truncate(options.top.unwrap_or(usize::MAX));
        text::fill_in(&mut groups, self.project, options.fragments);
        let families = families::gather(&groups);
        DupesReport {
            clone_groups_shown: groups.len(),
            clone_groups_omitted: stats.clone_groups - groups.len(),
            clone_families_shown: families.len(),
            clone_families_omitted: stats.clone_families - families.len(),
            clone_groups: groups,
            clone_families: families,
            stats,
            threshold: (self.threshold > 0.0).then_some(self.threshold),
        }
    }
}
