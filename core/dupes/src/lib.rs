//! Finds repeated runs of tokens.
//!
//! `prefilter` discards the code that cannot hold a clone, `corpus` joins the rest into one text, `repeats` lists that
//! text's maximal repeats from its suffix array, and `select` keeps those worth extracting. `groups`, `families` and
//! `stats` turn them into the report.

mod baseline;
mod corpus;
mod families;
mod groups;
mod options;
mod prefilter;
mod ranges;
mod repeats;
mod select;
mod stats;
mod symbol;

use fallow_findings::{Collector, Draft, Place, Rule};
use fallow_graph::{Module, Session};
use fallow_project::Severity;
use serde::Serialize;
use tsify::Tsify;

pub use baseline::BASELINE;
pub use fallow_project::DuplicatesMode as Mode;
pub use families::{CloneFamily, Suggestion, SuggestionKind};
pub use groups::{CloneGroup, CloneInstance, CloneLocation, Copies};
pub use options::Options;
pub use stats::DupesStats;

use crate::corpus::Corpus;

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
    /// Those that would save the most lines come first.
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

/// Every clone group, before a scope or a baseline drops some.
pub struct Found<'s> {
    pub groups: Vec<CloneGroup>,
    session: &'s Session,
    modules: Vec<&'s Module>,
    too_rare: usize,
    threshold: f64,
}

/// The session must have been loaded with `Wanted::tokens`.
pub fn find<'s>(session: &'s Session, options: &Options, collector: &Collector) -> Found<'s> {
    let config = options.over(&session.project.config.duplicates);
    let is_ignored = options::ignored_paths(&config);
    let modules: Vec<&Module> = session
        .sources()
        .map(|(_, module)| module)
        .filter(|module| !module.facts.tokens.as_slice().is_empty() && !is_ignored(&module.path))
        .filter(|module| !collector.comments.hide(RULE.id, None, &Place::file(&module.path)))
        .collect();

    let corpus = Corpus::new(&modules, &config);
    let repeats = repeats::find(corpus.symbols(), config.min_tokens);
    let (groups, too_rare): (Vec<_>, Vec<_>) = select::clone_groups(&corpus, &repeats, &config, &collector.comments)
        .into_iter()
        .partition(|group| group.instances.len() >= config.min_occurrences);
    let mut groups = collector.collect(&RULE, || groups.into_iter().map(Draft::sure).collect());
    groups::rank(&mut groups);
    Found { groups, session, modules, too_rare: too_rare.len(), threshold: config.threshold }
}

impl Found<'_> {
    pub fn report(self, options: &Options) -> DupesReport {
        let mut groups = self.groups;
        let stats = DupesStats::new(&self.modules, &groups, self.too_rare);
        groups.truncate(options.top.unwrap_or(usize::MAX));
        if options.fragments {
            groups::add_fragments(&mut groups, &self.session.project);
        }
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
