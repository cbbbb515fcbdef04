//! What a change to one file can affect.

use std::collections::{BTreeMap, BTreeSet};

use fallow_graph::ModuleId;
use fallow_project::is_test_path;
use serde::Serialize;
use tsify::Tsify;

use crate::references::References;
use crate::{Tracer, is_false, sorted};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ImpactClosureTrace {
    pub seed: String,
    /// Every file that imports the seed, directly or through others.
    pub affected_not_shown: Vec<String>,
    /// Those of them that are tests.
    pub affected_tests: Vec<String>,
    /// Those that are entry points, tests aside.
    pub affected_entry_points: Vec<String>,
    /// The files that read the seed's exports, and so may have to change with it.
    pub coordination_gap: Vec<ContractConsumer>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ContractConsumer {
    pub consumer_file: String,
    pub consumed_symbols: Vec<String>,
    pub note: &'static str,
    #[serde(default, skip_serializing_if = "is_false")]
    pub from_unused_file: bool,
}

pub fn impact_closure(tracer: &Tracer, seed: ModuleId) -> ImpactClosureTrace {
    let session = tracer.session;
    let path = |module: ModuleId| &session.modules[module].path;
    let affected = tracer.closure(&[seed]);
    let paths = |fits: &dyn Fn(ModuleId) -> bool| {
        sorted(affected.keys().filter(|module| fits(**module)).map(|module| path(*module).to_string()))
    };
    let entries: BTreeSet<ModuleId> = tracer.loading_roots().map(|(module, _)| module).collect();
    ImpactClosureTrace {
        seed: path(seed).to_string(),
        affected_not_shown: paths(&|_| true),
        affected_tests: paths(&|module| is_test_path(path(module))),
        affected_entry_points: paths(&|module| entries.contains(&module) && !is_test_path(path(module))),
        coordination_gap: consumers(tracer, seed),
    }
}

fn consumers(tracer: &Tracer, seed: ModuleId) -> Vec<ContractConsumer> {
    let session = tracer.session;
    let mut consumed: BTreeMap<ModuleId, (BTreeSet<&str>, bool)> = BTreeMap::new();
    for export in session.visible_exports(seed) {
        let references = References::through(tracer, seed, export);
        for reader in references.readers.iter().filter(|reader| reader.module != seed) {
            let (names, takes_all) = consumed.entry(reader.module).or_default();
            names.insert(&session.export(export).name);
            *takes_all |= !reader.is_named;
        }
    }
    let describe = |(module, (names, takes_all)): (ModuleId, (BTreeSet<&str>, bool))| ContractConsumer {
        consumer_file: session.modules[module].path.to_string(),
        consumed_symbols: names.into_iter().map(str::to_owned).collect(),
        note: if takes_all {
            "passes the whole module on, so it may read any of these"
        } else {
            "imports these; check it when they change"
        },
        from_unused_file: !tracer.is_reachable(module),
    };
    consumed.into_iter().map(describe).collect()
}
