//! The few choices in a change that are costly to take back, each as a question for a person.

mod contracts;
mod coupling;
mod dependencies;
mod experts;
mod public_api;

use std::cmp::Reverse;

use fallow_findings::Scope;
use fallow_graph::{Module, Session};
use fallow_history::History;
use fallow_host::{Error, SlashPath};
use fallow_project::is_test_path;
use fallow_syntax::{Import, ImportKind};
use serde::Serialize;
use tsify::Tsify;
use xxhash_rust::xxh3::xxh3_64;

use self::experts::Experts;
use crate::Comparison;

const DEFAULT_SHOWN: u32 = 4;
const FEWEST_SHOWN: u32 = 3;
const MOST_SHOWN: u32 = 5;
const NAMES_IN_A_SENTENCE: usize = 4;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct Decisions {
    /// The gravest first.
    pub decisions: Vec<ReviewDecision>,
    /// Counts every decision, shown or not.
    pub signal_count: usize,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ReviewDecision {
    /// Follows from `category` and `signal_key` alone.
    pub signal_id: String,
    /// The id that it would have had before its anchor was renamed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous_signal_id: Option<String>,
    #[tsify(type = "\"coupling-boundary\" | \"public-api-contract\" | \"dependency\"")]
    pub category: &'static str,
    pub question: String,
    pub anchor_file: String,
    pub anchor_line: u32,
    pub signal_key: String,
    /// How far it reaches. Only for ranking.
    pub blast: usize,
    /// `blast` times how hard it is to take back, from 1 to 5.
    pub consequence: usize,
    /// Whom to ask.
    pub expert: Vec<String>,
    /// Only one person has changed the anchor in the last six months.
    pub bus_factor_one: bool,
    /// The modules outside the change that already depend on what it is about.
    pub internal_consumer_count: usize,
    pub tradeoff: String,
    pub actions: Vec<DecisionAction>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DecisionAction {
    #[serde(rename = "type")]
    #[tsify(type = "\"ask-expert\"")]
    pub kind: &'static str,
    pub description: String,
    pub auto_fixable: bool,
}

const COUPLING: &str = "coupling-boundary";
const CONTRACT: &str = "public-api-contract";
const DEPENDENCY: &str = "dependency";

/// A decision before it is ranked and routed.
struct Signal {
    category: &'static str,
    key: Key,
    anchor: SlashPath,
    line: u32,
    question: String,
    tradeoff: String,
    blast: usize,
    /// How hard it is to take back, from 1 to 5.
    weight: usize,
    consumers: usize,
}

enum Key {
    Fixed(String),
    /// What stands before and after the anchor's path.
    AroundAnchor(&'static str, String),
}

impl Signal {
    fn key_at(&self, anchor: &str) -> String {
        match &self.key {
            Key::Fixed(key) => key.clone(),
            Key::AroundAnchor(before, after) => format!("{before}{anchor}{after}"),
        }
    }

    fn id_at(&self, anchor: &str) -> String {
        format!("sig:{:016x}", xxh3_64(format!("{}\0{}", self.category, self.key_at(anchor)).as_bytes()))
    }

    fn consequence(&self) -> usize {
        self.blast.max(1) * self.weight
    }
}

impl Comparison<'_> {
    /// Without `history`, only CODEOWNERS names experts.
    pub fn decisions(&self, scope: &Scope, history: Option<&History>, most: Option<u32>) -> Result<Decisions, Error> {
        let found = [dependencies::find(self), public_api::find(self), contracts::find(self), coupling::find(self)?];
        let mut signals = Vec::from_iter(found.into_iter().flatten().filter(|it| scope.contains_file(&it.anchor)));
        signals.sort_by_cached_key(|it| (Reverse(it.consequence()), it.key_at(&it.anchor)));
        let signal_count = signals.len();
        signals.truncate(most.unwrap_or(DEFAULT_SHOWN).clamp(FEWEST_SHOWN, MOST_SHOWN) as usize);
        let experts = std::cell::LazyCell::new(|| Experts::new(self, history));
        Ok(Decisions { decisions: signals.into_iter().map(|it| self.route(it, &experts)).collect(), signal_count })
    }

    fn route(&self, signal: Signal, experts: &Experts) -> ReviewDecision {
        let old_anchor = self.change.old_path(&signal.anchor).unwrap_or(&signal.anchor);
        let (expert, bus_factor_one) = experts.of(&signal.anchor, old_anchor);
        let signal_id = signal.id_at(&signal.anchor);
        let ask =
            |expert| DecisionAction { kind: "ask-expert", description: format!("Ask {expert}"), auto_fixable: false };
        ReviewDecision {
            previous_signal_id: Some(signal.id_at(old_anchor)).filter(|id| *id != signal_id),
            signal_id,
            signal_key: signal.key_at(&signal.anchor),
            consequence: signal.consequence(),
            category: signal.category,
            question: signal.question,
            anchor_file: signal.anchor.to_string(),
            anchor_line: signal.line,
            blast: signal.blast.max(1),
            actions: expert.first().map(ask).into_iter().collect(),
            expert,
            bus_factor_one,
            internal_consumer_count: signal.consumers,
            tradeoff: signal.tradeoff,
        }
    }

    /// The modules of the base that the change leaves alone.
    fn bystanders(&self) -> impl Iterator<Item = &Module> {
        self.before.sources().map(|(_, module)| module).filter(|module| !self.change.touched_before(&module.path))
    }

    /// How many of them import the file that is now at `path`.
    fn outside_importers(&self, path: &SlashPath) -> usize {
        let Some(id) = self.change.old_path(path).and_then(|old| self.before.module_at(old)) else { return 0 };
        let imports_it =
            |module: &&Module| module.imports().any(|(it, link)| is_written(it) && link.targets.contains(&id));
        self.bystanders().filter(imports_it).count()
    }

    /// The changed files whose exports are unknown in either state, by today's path.
    fn unreadable(&self) -> Vec<&SlashPath> {
        let is_unread = |session: &Session, path: &Option<SlashPath>| {
            path.as_ref()
                .and_then(|path| session.module_at(path))
                .is_some_and(|id| !session.modules[id].is_understood())
        };
        let files = self.change.files.iter();
        let unread = files.filter(|file| is_unread(self.before, &file.before) || is_unread(self.after, &file.after));
        unread.filter_map(|file| file.after.as_ref()).collect()
    }
}

/// Neither a test, a sample nor a fixture.
fn is_product(module: &Module) -> bool {
    module.is_own && module.folder.is_none() && !is_test_path(&module.path)
}

/// An import, as against a string that may name a file.
fn is_written(import: &Import) -> bool {
    import.is_required() || import.optional || matches!(import.kind, ImportKind::Glob { .. })
}

/// `` `a`, `b` and 3 more``.
fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = Vec::from_iter(names.into_iter().map(|name| format!("`{}`", name.as_ref())));
    if names.len() > NAMES_IN_A_SENTENCE {
        let rest = names.drain(NAMES_IN_A_SENTENCE - 1..).count();
        names.push(format!("{rest} more"));
    }
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

fn by_number<'w>(count: usize, one: &'w str, several: &'w str) -> &'w str {
    if count == 1 { one } else { several }
}

/// `2 modules outside this change already import`, for the verb `import`.
fn outsiders(count: usize, verb: &str) -> String {
    match count {
        0 => format!("no module outside this change {verb}s"),
        1 => format!("1 module outside this change already {verb}s"),
        _ => format!("{count} modules outside this change already {verb}"),
    }
}
