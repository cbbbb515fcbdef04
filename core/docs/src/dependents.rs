//! The docs that depend on a symbol, before anyone changes it.

use std::collections::{BTreeMap, BTreeSet};

use fallow_host::Error;
use fallow_host::words::counted;
use serde::Serialize;
use tsify::Tsify;

use crate::breaks::{self, BrokenLine};
use crate::impact::rank::strength;
use crate::library::{ExampleRef, SectionRef};
use crate::links::{DocGraph, MOST_HOPS, Target, Trail, Walk};
use crate::section::{DocsEvidence, SectionPlace};

const MOST_EVIDENCE: usize = 2;

pub struct Dependents {
    /// The ids of all that the name can mean.
    pub symbols: Vec<String>,
    /// The nearest first.
    pub sections: Vec<DependentSection>,
    /// The lines of those sections that do not fit the code.
    pub already_stale: Vec<BrokenLine>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DependentSection {
    #[serde(flatten)]
    pub place: SectionPlace,
    /// It names or calls the symbol itself.
    pub direct: bool,
    pub evidence: Vec<DocsEvidence>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<String>,
}

impl Dependents {
    pub fn of(graph: &DocGraph, targets: &[Target]) -> Result<Self, Error> {
        let starts = Vec::from_iter(targets.iter().flat_map(|target| starts(graph, target)));
        let walk = Walk::new(graph, starts.iter().map(|(target, _)| target))?;
        let mut by_section: BTreeMap<SectionRef, Vec<(Target, Trail)>> = BTreeMap::new();
        for (start, most_hops) in starts {
            for trail in walk.trails(&start, most_hops) {
                by_section.entry(trail.link.section).or_default().push((start.clone(), trail));
            }
        }
        let order = |(_, a): &(Target, Trail), (_, b): &(Target, Trail)| {
            a.hops.cmp(&b.hops).then(strength(b.link).total_cmp(&strength(a.link)))
        };
        by_section.values_mut().for_each(|trails| trails.sort_by(order));
        let mut already_stale = breaks::stale(graph.library, graph.state);
        already_stale.retain(|line| by_section.contains_key(&line.section));
        let mut sections = Vec::from_iter(by_section);
        sections.sort_by(|a, b| order(&a.1[0], &b.1[0]));
        Ok(Self {
            symbols: targets.iter().map(|it| it.id(graph.index, graph.repo())).collect(),
            sections: sections.iter().map(|(at, trails)| describe(graph, *at, trails)).collect(),
            already_stale,
        })
    }

    pub fn summary(&self, symbol: &str) -> String {
        if self.sections.is_empty() {
            return format!("No doc section reaches {symbol} within {MOST_HOPS} calls.");
        }
        let direct = self.sections.iter().filter(|it| it.direct).count();
        let repositories = match BTreeSet::from_iter(self.sections.iter().map(|it| &it.place.repo)).len() {
            1 => String::new(),
            count => format!(", in {count} repositories"),
        };
        let stale = match self.already_stale.len() {
            0 => String::new(),
            count => format!(" Already out of date there: {}.", counted(count, "line")),
        };
        format!(
            "{symbol} is reached by {} ({direct} directly{repositories}).{stale}",
            counted(self.sections.len(), "doc section")
        )
    }
}

/// Docs on the members of a class or the keys of a type are docs on it.
fn starts(graph: &DocGraph, target: &Target) -> Vec<(Target, usize)> {
    let Target::Symbol(symbol) = target else { return vec![(target.clone(), 0)] };
    let nested = graph.index.with_nested(*symbol);
    let inside = graph
        .links
        .iter()
        .map(|it| &it.target)
        .filter(|it| *it != target && it.symbol().is_some_and(|it| nested.contains(&it)));
    [(target.clone(), MOST_HOPS)]
        .into_iter()
        .chain(BTreeSet::from_iter(inside).into_iter().map(|it| (it.clone(), 0)))
        .collect()
}

fn describe(graph: &DocGraph, at: SectionRef, trails: &[(Target, Trail)]) -> DependentSection {
    let mut evidence: Vec<DocsEvidence> = Vec::new();
    for found in trails.iter().map(|(start, trail)| graph.evidence(None, start, trail)) {
        if evidence.len() < MOST_EVIDENCE && evidence.iter().all(|it| it.path != found.path) {
            evidence.push(found);
        }
    }
    let examples = BTreeSet::from_iter(trails.iter().filter_map(|(_, trail)| trail.link.example));
    DependentSection {
        place: graph.library.place(at),
        direct: trails[0].1.hops == 0,
        evidence,
        examples: examples
            .into_iter()
            .map(|example| graph.library.example_id(ExampleRef { page: at.page, example }))
            .collect(),
    }
}
