//! Everything that a user of the project's packages can name.

use fallow_host::parallel::prelude::*;
use fallow_syntax::{DeclFlags, DeclKind, Name, Need, Term, TermList, discourages};
use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::Entries;
use super::meaning::Meaning;
use super::reading::{Exact, THIS, item_of};
use super::{DeclRef, SymbolGraph};
use crate::fit::{Offer, OfferKind};
use crate::symbols::builtins::Collection;
use crate::symbols::infer::Inference;
use crate::symbols::ty::{Ty, bind};
use crate::{ExportRef, ModuleId, Session};

/// Overloads beyond these seldom take other options.
const MAX_OVERLOADS: usize = 8;
/// Offers that share what inference remembers. A fixed number keeps the threads out of the result.
const BATCH: usize = 128;

/// An offer that is not looked into yet.
#[derive(Clone)]
struct Lead<'g> {
    name: &'g str,
    /// Its overloads. Without any, it is an export and no more.
    decls: Vec<DeclRef>,
    export: Option<ExportRef>,
    /// What it is a member of.
    owner: Option<DeclRef>,
    is_discouraged: bool,
}

/// The keys of each `Pick` (true) and `Omit` (false) around a type.
type Filters = Vec<(Vec<Name>, bool)>;

#[derive(Default)]
struct Listing<'g> {
    members: Vec<Lead<'g>>,
    /// The named types that those belong to.
    types: Vec<Lead<'g>>,
    /// Classes and interfaces, whose members are listed once for everyone.
    shared: Vec<(DeclRef, Filters)>,
}

#[derive(Default)]
struct Behind<'g> {
    members: Listing<'g>,
    options: Listing<'g>,
    is_callable: bool,
    is_module: bool,
}

struct Catalog<'g> {
    graph: &'g SymbolGraph<'g>,
    offers: Vec<Offer>,
    leads: Vec<Lead<'g>>,
    places: FxHashMap<(&'g str, ModuleId, u32), usize>,
    listed: FxHashMap<DeclRef, Vec<usize>>,
}

impl Session {
    /// The exports of each entry point by name, and then what lies behind them. The session needs `Wanted::outline`.
    pub fn offers(&self) -> Vec<Offer> {
        let (graph, entries) = (&SymbolGraph::for_examples(self), Entries::new(self));
        let mut catalog = Catalog {
            graph,
            offers: Vec::new(),
            leads: Vec::new(),
            places: FxHashMap::default(),
            listed: FxHashMap::default(),
        };
        let exported: Vec<_> = entries.all.par_iter().map(|entry| exports_of(graph, &entry.modules)).collect();
        for (entry, leads) in entries.all.iter().zip(exported) {
            for at in catalog.add_all(leads) {
                catalog.offers[at].modules.push(entry.specifier.clone());
            }
        }
        let mut done = 0;
        while done < catalog.leads.len() {
            let wave: Vec<Behind> =
                catalog.leads[done..].par_chunks(BATCH).flat_map_iter(|leads| behind_all(graph, leads)).collect();
            for behind in wave {
                let (members, options) = (catalog.add_listing(behind.members), catalog.add_listing(behind.options));
                let offer = &mut catalog.offers[done];
                (offer.members, offer.options) = (members, options);
                offer.kind = match offer.kind {
                    OfferKind::Value if behind.is_module => OfferKind::Namespace,
                    OfferKind::Value if behind.is_callable => OfferKind::Function,
                    OfferKind::Property if behind.is_callable => OfferKind::Method,
                    kind => kind,
                };
                done += 1;
            }
        }
        catalog.offers
    }
}

impl<'g> Catalog<'g> {
    fn add_listing(&mut self, listing: Listing<'g>) -> Vec<usize> {
        self.add_all(listing.types);
        let mut places = self.add_all(listing.members);
        for (decl, filters) in listing.shared {
            if !self.listed.contains_key(&decl) {
                let (instance, mut own) = (Ty::Instance { decl, bindings: None, is_exact: false }, Listing::default());
                list(&mut Inference::reading(self.graph), &instance, &mut own);
                let own = self.add_listing(own);
                self.listed.insert(decl, own);
            }
            let passes =
                |at: &&usize| filters.iter().all(|(keys, keeps)| keys.contains(&self.offers[**at].name) == *keeps);
            places.extend(self.listed[&decl].iter().filter(passes));
        }
        places.sort_unstable();
        places.dedup();
        places
    }

    fn add_all(&mut self, leads: Vec<Lead<'g>>) -> Vec<usize> {
        let mut places: Vec<usize> = leads.into_iter().filter_map(|lead| self.add(lead)).collect();
        places.sort_unstable();
        places.dedup();
        places
    }

    fn add(&mut self, lead: Lead<'g>) -> Option<usize> {
        let meaning = match lead.decls.first() {
            Some(&decl) => Meaning::Decl(decl, None),
            None => Meaning::Export(lead.export?, Ty::Unknown),
        };
        let (module, offset, _) = self.graph.place(&meaning)?;
        let at = *self.places.entry((lead.name, module, offset)).or_insert(self.offers.len());
        if at < self.offers.len() {
            return Some(at);
        }
        let declared = lead.decls.first().map(|decl| self.graph.decl(*decl));
        let kind = match declared.map(|it| (it.kind, it.flags.contains(DeclFlags::NAMESPACE))) {
            Some((_, true)) => OfferKind::Namespace,
            Some((DeclKind::Function, _)) => OfferKind::Function,
            Some((DeclKind::Class, _)) => OfferKind::Class,
            Some((DeclKind::Interface | DeclKind::Alias | DeclKind::Enum, _)) => OfferKind::Type,
            Some((DeclKind::Method, _)) => OfferKind::Method,
            Some((DeclKind::Property | DeclKind::EnumMember, _)) => OfferKind::Property,
            _ => OfferKind::Value,
        };
        let (name, spot, is_discouraged) = (lead.name.into(), self.graph.spot(&meaning)?, lead.is_discouraged);
        let (modules, members, options) = Default::default();
        self.offers.push(Offer { name, spot, kind, modules, members, options, is_discouraged });
        self.leads.push(lead);
        Some(at)
    }
}

fn exports_of<'g>(graph: &'g SymbolGraph<'g>, modules: &[ModuleId]) -> Vec<Lead<'g>> {
    let session = graph.session;
    let mut exports: Vec<ExportRef> = modules.iter().flat_map(|module| session.visible_exports(*module)).collect();
    exports.sort_unstable_by_key(|export| (&session.export(*export).name, *export));
    let (mut inference, mut leads) = (Inference::reading(graph), Vec::new());
    for export in exports {
        inference.refuel();
        let is_tagged = |it: ExportRef| session.export(it).doc.as_deref().is_some_and(discourages);
        let (meanings, first) = (inference.behind(export), leads.len());
        add_leads(graph, &meanings, &mut leads);
        for lead in &mut leads[first..] {
            let name = session.export(export).name.as_str();
            lead.name = if name == "default" { lead.name } else { name };
            lead.is_discouraged = session.forwarding_chain(export).any(is_tagged);
        }
    }
    leads
}

/// One for each declaration, under its own name.
fn add_leads<'g>(graph: &'g SymbolGraph<'g>, meanings: &[Meaning], leads: &mut Vec<Lead<'g>>) {
    for (at, meaning) in meanings.iter().enumerate() {
        let Some((.., name)) = graph.place(meaning) else { continue };
        match (meaning, leads.last_mut()) {
            (Meaning::Decl(decl, _), Some(last)) if at > 0 && graph.is_repeat(&meanings[at - 1], meaning) => {
                last.is_discouraged &= graph.decl(*decl).flags.contains(DeclFlags::DISCOURAGED);
                last.decls.push(*decl);
            }
            (Meaning::Decl(decl, _), _) => {
                let is_discouraged = graph.decl(*decl).flags.contains(DeclFlags::DISCOURAGED);
                leads.push(Lead { name, decls: vec![*decl], export: None, owner: None, is_discouraged });
            }
            (Meaning::Export(export, _), _) => {
                leads.push(Lead { name, decls: Vec::new(), export: Some(*export), owner: None, is_discouraged: false })
            }
            (Meaning::Other(_), _) => {}
        }
    }
}

fn behind_all<'g>(graph: &'g SymbolGraph<'g>, leads: &[Lead<'g>]) -> Vec<Behind<'g>> {
    let mut inference = Inference::reading(graph);
    leads.iter().map(|lead| behind(&mut inference, lead)).collect()
}

fn behind<'g>(inference: &mut Inference<'g>, lead: &Lead<'g>) -> Behind<'g> {
    let (graph, mut behind) = (inference.graph, Behind::default());
    inference.refuel();
    let this = lead.owner.and_then(|decl| bind(None, THIS, Ty::Instance { decl, bindings: None, is_exact: false }));
    let mut meanings: Vec<Meaning> = lead.decls.iter().map(|decl| Meaning::Decl(*decl, this.clone())).collect();
    meanings.extend(lead.export.iter().flat_map(|export| inference.behind(*export)));
    let mut own = vec![inference.value_of(&meanings)];
    if let Some(&decl) = lead.decls.first().filter(|decl| graph.is_type(**decl)) {
        own.push(inference.type_of(&meanings, decl.unit, TermList::default(), &None));
    }
    let own = Ty::union(own);
    for part in own.parts() {
        if let Ty::Module(module) = part {
            behind.is_module = true;
            behind.members.members.extend(exports_of(graph, &[*module]));
        }
    }
    let (calls, constructors) = (inference.signatures(&own, false).all, inference.signatures(&own, true).all);
    let is_function = |part: &Ty| !matches!(part, Ty::Primitive | Ty::Exact(_) | Ty::Collection(..));
    behind.is_callable = !calls.is_empty() && own.parts().iter().all(is_function);
    let mut taken = vec![inference.props_of(&own)];
    for signature in calls.iter().take(MAX_OVERLOADS).chain(constructors.iter().take(MAX_OVERLOADS)) {
        let unit = signature.function.unit;
        for parameter in graph.parameters(signature.function) {
            if !matches!(graph.facts(unit).terms[parameter.ty], Term::Primitive) {
                inference.refuel();
                let ty = inference.eval(unit, parameter.ty, &signature.bindings);
                // Options may come from a function, to be reactive or to depend on something.
                taken.push(inference.results_of(&ty));
                taken.push(if parameter.need == Need::Rest { item_of(&ty, None) } else { ty });
            }
        }
    }
    inference.refuel();
    let result = inference.results_of(&own);
    add_members(inference, &Ty::union([own, result]), &mut behind.members, false);
    add_members(inference, &Ty::union(taken), &mut behind.options, true);
    behind
}

/// Those of the type itself, or of what it lists or promises.
fn add_members<'g>(inference: &mut Inference<'g>, ty: &Ty, listing: &mut Listing<'g>, is_passed: bool) {
    let graph = inference.graph;
    let held = ty.awaited().map(|part| match part {
        Ty::Collection(Collection::List | Collection::Record, item) => Ty::clone(item),
        other => other.clone(),
    });
    let mut pending: Vec<(&Ty, Filters)> = vec![(&held, Vec::new())];
    while let Some((ty, mut filters)) = pending.pop() {
        match ty {
            // An instance is passed as it is, and its members are no options.
            Ty::Instance { decl, .. } if is_passed && graph.decl(*decl).kind == DeclKind::Class => {
                add_leads(graph, &[Meaning::Decl(*decl, None)], &mut listing.types)
            }
            Ty::Instance { decl, .. } => listing.shared.push((*decl, filters)),
            Ty::Union(parts) => pending.extend(parts.iter().rev().map(|part| (part, filters.clone()))),
            Ty::Exact(exact) => match &**exact {
                Exact::All(parts) => pending.extend(parts.iter().rev().map(|part| (part, filters.clone()))),
                Exact::Optional(inner) => pending.push((inner, filters)),
                Exact::Filtered { inner, keys, keeps } => {
                    filters.push((keys.clone(), *keeps));
                    pending.push((inner, filters));
                }
                _ => {}
            },
            Ty::Value(..) => list(inference, ty, listing),
            _ => {}
        }
    }
    let mut seen = FxHashSet::default();
    listing.shared.retain(|shared| seen.insert(shared.clone()));
}

fn list<'g>(inference: &mut Inference<'g>, ty: &Ty, listing: &mut Listing<'g>) {
    let graph = inference.graph;
    inference.refuel();
    let surface = inference.surface(ty, None);
    let mut meanings = Vec::new();
    for member in surface.members.iter().filter(|it| !graph.decl(it.decl).flags.contains(DeclFlags::PROTECTED)) {
        match graph.decl(member.owner).flags.contains(DeclFlags::NAMESPACE) {
            true => meanings.extend(inference.meanings(member.decl.unit, graph.decl(member.decl).ty, &None)),
            false => meanings.push(Meaning::Decl(member.decl, None)),
        }
    }
    let first = listing.members.len();
    add_leads(graph, &meanings, &mut listing.members);
    let owners: FxHashMap<DeclRef, DeclRef> = surface.members.iter().map(|it| (it.decl, it.owner)).collect();
    listing.members[first..]
        .iter_mut()
        .for_each(|it| it.owner = it.decls.first().and_then(|it| owners.get(it)).copied());
    add_leads(graph, &Vec::from_iter(surface.owners.iter().map(|it| Meaning::Decl(*it, None))), &mut listing.types);
}
