//! Finds repeated runs of tokens.
//!
//! `prefilter` discards the code that cannot hold a clone, `corpus` joins the rest into one text, `repeats` lists that
//! text's maximal repeats from its suffix array, and `select` keeps those worth extracting. `groups`, `families` and
//! `stats` turn them into the report.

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

use fallow_graph::{Module, Session};
use serde::Serialize;
use tsify::Tsify;

pub use fallow_project::DuplicatesMode as Mode;
pub use families::{CloneFamily, Suggestion, SuggestionKind};
pub use groups::{CloneGroup, CloneInstance, CloneLocation};
pub use options::Options;
pub use stats::DupesStats;

use crate::corpus::Corpus;

/// The id by which findings and suppression comments name duplication.
const RULE_ID: &str = "code-duplication";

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

/// The session must have been loaded with `Wanted::tokens`.
pub fn analyze(session: &Session, options: &Options) -> DupesReport {
    let config = options.over(&session.project.config.duplicates);
    let is_ignored = options::ignored_paths(&config);
    let modules: Vec<&Module> = session
        .sources()
        .map(|(_, module)| module)
        .filter(|module| !module.facts.tokens.as_slice().is_empty() && !is_ignored(&module.path))
        .filter(|module| !module.facts.is_suppressed(RULE_ID, None))
        .collect();

    let corpus = Corpus::new(&modules, &config);
    let repeats = repeats::find(corpus.symbols(), config.min_tokens);
    let (mut groups, too_rare): (Vec<_>, Vec<_>) = select::clone_groups(&corpus, &repeats, &config)
        .into_iter()
        .partition(|group| group.instances.len() >= config.min_occurrences);
    groups::rank(&mut groups);
    let stats = DupesStats::new(&modules, &groups, too_rare.len());

    groups.truncate(options.top.unwrap_or(usize::MAX));
    if options.fragments {
        groups::add_fragments(&mut groups, &session.project);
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
        threshold: (config.threshold > 0.0).then_some(config.threshold),
    }
}
