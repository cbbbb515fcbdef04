//! Import cycles. A tangle lists only some of its loops, so one that the base did not list may well be old.

use std::cell::LazyCell;

use fallow_findings::{Attribution, Headline, Place};
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use crate::Comparison;

impl Comparison<'_> {
    /// A loop is inherited if the base had all its imports, and worsened if its files were in one tangle already.
    pub(super) fn cycle_judge(&self) -> impl Fn(&Headline) -> Option<Attribution> {
        let before = LazyCell::new(|| {
            let imports = fallow_dead_code::eager_imports(self.before).map(|(from, to, _)| (from.raw(), to.raw()));
            let graph = DiGraph::<(), ()>::from_edges(imports);
            let tangles = petgraph::algo::kosaraju_scc(&graph).into_iter().enumerate();
            let tangle_of: FxHashMap<NodeIndex, usize> =
                tangles.flat_map(|(number, files)| files.into_iter().map(move |file| (file, number))).collect();
            (graph, tangle_of)
        });
        move |cycle| {
            let earlier = |place: &Place| {
                Some(NodeIndex::new(self.before.module_at(self.change.old_path(&place.path)?)?.index()))
            };
            let places = (cycle.rule.id == "circular-dependency").then_some(&cycle.places)?;
            let files: Vec<NodeIndex> = places.iter().map(earlier).collect::<Option<_>>()?;
            let (graph, tangle_of) = &*before;
            let mut imports = files.iter().zip(files.iter().cycle().skip(1));
            if imports.all(|(&from, &to)| graph.contains_edge(from, to)) {
                return Some(Attribution::Inherited);
            }
            let tangle = tangle_of.get(&files[0])?;
            files.iter().all(|file| tangle_of.get(file) == Some(tangle)).then_some(Attribution::Worsened)
        }
    }
}
