//! From a piece of code, through what uses it, to the docs.

use std::borrow::Cow;

use fallow_host::Error;
use fallow_navigate::SymbolId;
use rustc_hash::FxHashSet;

use super::stored::Fetched;
use super::{DocGraph, Link, LinkKind, Target};

/// A way from a piece of code to a line of the docs.
pub(crate) struct Trail<'g> {
    /// The symbols after the start, each of which uses or stands for the one before it.
    pub through: Vec<SymbolId>,
    pub hops: usize,
    /// Some call on the way is only by name.
    pub by_name: bool,
    pub link: &'g Link,
}

/// Follows the edges of the graph in memory or, where there is a store, only those that it gave.
pub(crate) struct Walk<'g> {
    graph: &'g DocGraph<'g>,
    fetched: Option<Fetched>,
}

#[derive(Clone, Copy)]
struct Step {
    symbol: SymbolId,
    previous: Option<usize>,
    hops: usize,
    by_name: bool,
}

impl<'g> Walk<'g> {
    /// `starts` are all that [`Self::trails`] will be asked about, so that a store is asked once.
    pub fn new<'t>(graph: &'g DocGraph<'g>, starts: impl IntoIterator<Item = &'t Target>) -> Result<Self, Error> {
        Ok(Self { graph, fetched: graph.store.map(|store| Fetched::around(graph, store, starts)).transpose()? })
    }

    /// The docs that name `start`, or what uses it within `most_hops` calls; the nearest first.
    pub fn trails(&self, start: &Target, most_hops: usize) -> Vec<Trail<'g>> {
        let Target::Symbol(start) = *start else {
            let direct = |link| Trail { through: Vec::new(), hops: 0, by_name: false, link };
            return self.links_to(start).map(direct).collect();
        };
        let steps = self.steps(start, most_hops);
        let mut trails = Vec::new();
        for step in &steps {
            let is_telling = |link: &&Link| step.hops == 0 || link.kind != LinkKind::Beneath;
            for link in self.links_to(&Target::Symbol(step.symbol)).filter(is_telling) {
                let way = std::iter::successors(Some(step), |it| it.previous.map(|at| &steps[at]));
                let mut through: Vec<SymbolId> = way.map(|it| it.symbol).filter(|it| *it != start).collect();
                through.reverse();
                trails.push(Trail { through, hops: step.hops, by_name: step.by_name, link });
            }
        }
        trails
    }

    fn steps(&self, start: SymbolId, most_hops: usize) -> Vec<Step> {
        let is_type = |symbol| self.graph.is_type(symbol);
        let mut seen = FxHashSet::from_iter([start]);
        let mut steps = vec![Step { symbol: start, previous: None, hops: 0, by_name: false }];
        let mut level = 0..0;
        for hops in 0..=most_hops {
            let mut next = level.end;
            // A type shapes what is declared with it, and does nothing to the callers of that.
            for at in level.filter(|at| !is_type(start) || is_type(steps[*at].symbol)).collect::<Vec<_>>() {
                for &(symbol, by_name) in self.users_of(steps[at].symbol).iter().filter(|(it, _)| seen.insert(*it)) {
                    steps.push(Step { symbol, previous: Some(at), hops, by_name: by_name || steps[at].by_name });
                }
            }
            let first = next;
            while let Some(&step) = steps.get(next) {
                let others = self.known_as(step.symbol).into_iter().filter(|it| seen.insert(*it));
                steps.extend(others.map(|symbol| Step { symbol, previous: Some(next), ..step }));
                next += 1;
            }
            level = first..steps.len();
        }
        steps
    }

    fn links_to(&self, target: &Target) -> impl Iterator<Item = &'g Link> + use<'_, 'g> {
        let by_target = self.fetched.as_ref().map_or(&self.graph.by_target, |it| &it.links);
        by_target.get(target).into_iter().flatten().map(|&at| &self.graph.links[at])
    }

    fn users_of(&self, symbol: SymbolId) -> Cow<'_, [(SymbolId, bool)]> {
        match &self.fetched {
            Some(fetched) => fetched.users.get(&symbol).map_or(&[][..], Vec::as_slice).into(),
            None => self.graph.users_of(symbol).into(),
        }
    }

    fn known_as(&self, symbol: SymbolId) -> Vec<SymbolId> {
        match &self.fetched {
            Some(fetched) => fetched.known_as.get(&symbol).cloned().unwrap_or_default(),
            None => self.graph.known_as(symbol).collect(),
        }
    }
}
