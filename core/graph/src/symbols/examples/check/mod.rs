//! Links what an example names and passes to the project, and notes what does not fit.

mod calls;
mod names;
mod restatements;

use fallow_syntax::{Name, SymbolFacts, package_name};
use rustc_hash::FxHashSet;

use super::entries::{Destination, Entries};
use super::meaning::Meaning;
use super::trust::Trust;
use super::{Guest, SymbolGraph, UnitId};
use crate::fit::{ExampleUse, Fit, Manner, Misfit, MisfitKind};
use crate::symbols::infer::Inference;

/// What every object or function has.
const UNIVERSAL_MEMBERS: &str = "__proto__ apply bind call constructor hasOwnProperty isPrototypeOf \
    propertyIsEnumerable prototype toLocaleString toString valueOf";

struct Check<'c, 'g> {
    graph: &'g SymbolGraph<'g>,
    entries: &'c Entries<'c>,
    inference: &'c mut Inference<'g>,
    unit: UnitId,
    guest: &'g Guest,
    facts: &'g SymbolFacts,
    /// Whether the docs themselves add a member of this name to something.
    is_added: &'c dyn Fn(&str) -> bool,
    /// What is called or named at each offset, as misfits name it. Sorted.
    subjects: Vec<(u32, String)>,
    fit: Fit,
}

pub(super) fn page<'g>(
    graph: &'g SymbolGraph<'g>,
    entries: &Entries,
    units: &[UnitId],
    added: &FxHashSet<&str>,
) -> Vec<Fit> {
    let guests = || units.iter().filter_map(|&unit| Some((unit, graph.guest(unit)?)));
    let assigned: FxHashSet<&str> = guests().flat_map(|(_, it)| &it.facts.assigned).map(Name::as_str).collect();
    let is_added = &|name: &str| added.contains(name) || assigned.contains(name);
    let mut inference = Inference::reading(graph);
    let check = |(unit, guest): (UnitId, &'g Guest)| {
        let (facts, inference) = (&guest.facts.symbols, &mut inference);
        Check { graph, entries, inference, unit, guest, facts, is_added, subjects: Vec::new(), fit: Fit::default() }
            .run()
    };
    guests().map(check).collect()
}

impl Check<'_, '_> {
    fn run(mut self) -> Fit {
        let snippet = &self.guest.facts;
        for (import, link) in snippet.imports.iter().zip(&self.guest.links) {
            if let Destination::Missing { is_sure } = *link {
                let (offset, specifier) = (import.specifier_offset, &import.specifier);
                self.misfit(offset, MisfitKind::MissingModule, package_name(specifier), specifier, is_sure);
            }
        }
        // In the order of the text, each link of a chain finds the one before it worked out.
        let mut namings = snippet.namings.clone();
        namings.sort_by_key(|naming| naming.offset);
        namings.iter().for_each(|naming| self.naming(naming));
        snippet.literals.iter().for_each(|literal| self.literal(literal));
        snippet.bindings.iter().for_each(|&(name, term)| self.restatement(name, term));

        let mut fit = self.fit;
        fit.uses.sort_by(|a, b| (a.offset, &a.spot, a.manner).cmp(&(b.offset, &b.spot, b.manner)));
        fit.uses.dedup_by(|a, b| (a.offset, &a.spot) == (b.offset, &b.spot));
        fit.misfits.sort_by(|a, b| (a.offset, a.kind, &a.name).cmp(&(b.offset, b.kind, &b.name)));
        fit.misfits.dedup_by(|a, b| (a.offset, a.kind, &a.name) == (b.offset, b.kind, &b.name));
        fit
    }

    fn misfit(&mut self, offset: u32, kind: MisfitKind, subject: &str, name: &str, is_sure: bool) {
        let is_sure = is_sure && !self.guest.facts.expects_errors && !(self.is_added)(name);
        let offset = self.guest.facts.source_offset(offset);
        self.fit.misfits.push(Misfit { offset, kind, subject: subject.to_owned(), name: name.into(), is_sure });
    }

    /// Tells whether the project declares any of them.
    fn link(&mut self, offset: u32, meanings: &[Meaning], manner: Manner, trust: Trust) -> bool {
        let (offset, before) = (self.guest.facts.source_offset(offset), self.fit.uses.len());
        for (at, meaning) in meanings.iter().enumerate() {
            let is_repeat = at > 0 && self.graph.is_repeat(&meanings[at - 1], meaning);
            let spot = self.graph.spot(meaning).filter(|_| !is_repeat);
            self.fit.uses.extend(spot.map(|spot| ExampleUse {
                offset,
                spot,
                manner,
                is_assumed: trust == Trust::Assumed,
            }));
        }
        self.fit.uses.len() > before
    }
}
