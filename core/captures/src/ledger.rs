//! Adds up what each script says about each function. The order of the entries makes no difference.

use std::collections::{BTreeMap, BTreeSet};

use fallow_graph::{ModuleId, Session};

use crate::roots::RootId;
use crate::source::Source;
use crate::{CaptureProblem, Observations, ObservedFile, ObservedFunction, ResolutionStatus};

/// What one script says about one function.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Evidence {
    /// It has nothing to add.
    Silent,
    /// The function may have run uncounted, so no other script can show that it never ran.
    Doubt,
    Counted(Count, Option<ResolutionStatus>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Count {
    pub calls: u64,
    /// `None` when it ran without block counters.
    pub busiest_block: Option<u64>,
}

impl Count {
    pub const NEVER: Self = Self { calls: 0, busiest_block: Some(0) };

    pub fn plus(self, other: Self) -> Self {
        Self {
            calls: self.calls.saturating_add(other.calls),
            busiest_block: self.busiest_block.zip(other.busiest_block).map(|(a, b)| a.saturating_add(b)),
        }
    }
}

impl Evidence {
    pub fn is_never(self) -> bool {
        matches!(self, Self::Counted(Count { calls: 0, .. }, _))
    }
}

#[derive(Default)]
pub(crate) struct Ledger {
    files: BTreeMap<(RootId, ModuleId), FileTally>,
    /// The scripts that led to files below each root.
    scripts: BTreeMap<RootId, BTreeSet<String>>,
    unmatched: BTreeSet<String>,
    problems: BTreeSet<(String, String)>,
}

#[derive(Default)]
struct FileTally {
    is_stale: bool,
    has_fit: bool,
    /// By place in `facts.functions`.
    functions: Vec<Tally>,
}

#[derive(Default, Clone, Copy)]
struct Tally {
    count: Option<Count>,
    has_doubt: bool,
    mapping: Option<ResolutionStatus>,
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.count = self.count.into_iter().chain(other.count).reduce(Count::plus);
        self.has_doubt |= other.has_doubt;
        self.mapping = self.mapping.max(other.mapping);
    }
}

impl FileTally {
    fn function(&mut self, fact: usize) -> &mut Tally {
        if self.functions.len() <= fact {
            self.functions.resize(fact + 1, Tally::default());
        }
        &mut self.functions[fact]
    }

    fn add(&mut self, other: Self) {
        self.is_stale |= other.is_stale;
        self.has_fit |= other.has_fit;
        for (fact, tally) in other.functions.into_iter().enumerate() {
            self.function(fact).add(tally);
        }
    }
}

impl Ledger {
    /// `evidence` follows `source.functions`, and is `None` when the script was made from other text.
    pub fn enter(&mut self, root: RootId, script: &str, source: &Source, evidence: Option<Vec<Evidence>>) {
        self.scripts.entry(root).or_default().insert(script.to_owned());
        let file = self.files.entry((root, source.module)).or_default();
        file.is_stale |= evidence.is_none();
        file.has_fit |= evidence.is_some();
        for (function, evidence) in source.functions.iter().zip(evidence.unwrap_or_default()) {
            file.function(function.fact).add(match evidence {
                Evidence::Silent => continue,
                Evidence::Doubt => Tally { has_doubt: true, ..Tally::default() },
                Evidence::Counted(count, mapping) => Tally { count: Some(count), has_doubt: false, mapping },
            });
        }
    }

    /// The file ran in some compiled form that no map leads back from.
    pub fn enter_unmapped(&mut self, root: RootId, script: &str, source: &Source) {
        self.enter(root, script, source, None);
        let file = self.files.entry((root, source.module)).or_default();
        for function in &source.functions {
            let mapping = Some(ResolutionStatus::Unresolved);
            file.function(function.fact).add(Tally { count: None, has_doubt: true, mapping });
        }
    }

    pub fn unmatched(&mut self, script: &str) {
        self.unmatched.insert(script.to_owned());
    }

    pub fn problem(&mut self, path: &str, message: impl Into<String>) {
        self.problems.insert((path.to_owned(), message.into()));
    }

    pub fn merged(mut self, other: Self) -> Self {
        for (key, file) in other.files {
            self.files.entry(key).or_default().add(file);
        }
        for (root, scripts) in other.scripts {
            self.scripts.entry(root).or_default().extend(scripts);
        }
        self.unmatched.extend(other.unmatched);
        self.problems.extend(other.problems);
        self
    }

    /// Completes `observations` with the files, the unmatched scripts and the problems.
    pub fn close(mut self, session: &Session, observations: Observations) -> Observations {
        // Another program can have an `index.js` too. Beside a root that fits, one where nothing does is not ours.
        let fitting: BTreeSet<RootId> = self.files.iter().filter(|it| it.1.has_fit).map(|it| it.0.0).collect();
        let is_ours = |root: RootId| root == RootId::KNOWN || fitting.is_empty() || fitting.contains(&root);
        self.unmatched.extend(self.scripts.into_iter().filter(|it| !is_ours(it.0)).flat_map(|it| it.1));
        let mut files: BTreeMap<ModuleId, FileTally> = BTreeMap::new();
        for ((_, module), file) in self.files.into_iter().filter(|it| is_ours(it.0.0)) {
            files.entry(module).or_default().add(file);
        }
        let observed = |tally: Tally| {
            let count = tally.count.filter(|count| count.calls > 0 || !tally.has_doubt);
            ObservedFunction {
                calls: count.map(|count| count.calls),
                busiest_block: count.and_then(|count| count.busiest_block).filter(|_| observations.has_blocks),
                mapping: tally.mapping,
                volume: None,
            }
        };
        let files = files.into_iter().map(|(module, mut file)| {
            file.functions.resize(session.modules[module].facts.functions.len(), Tally::default());
            ObservedFile {
                module,
                is_stale: file.is_stale,
                functions: file.functions.into_iter().map(observed).collect(),
            }
        });
        Observations {
            files: files.collect(),
            unmatched_scripts: self.unmatched.into_iter().collect(),
            problems: self.problems.into_iter().map(|(path, message)| CaptureProblem { path, message }).collect(),
            ..observations
        }
    }
}
