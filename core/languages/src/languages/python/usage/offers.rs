//! All that users can name, from the public modules down to parameters.

use std::collections::BTreeSet;

use fallow_graph::fit::{Offer, OfferKind, Spot};
use fallow_graph::linked::DefinitionRef;
use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_syntax::{DefinitionKind, Name};
use rustc_hash::FxHashMap;

use super::library::Library;
use super::signature::Signature;
use super::trust::choices;
use crate::captures::Mark;
use crate::facts::Space;
use crate::languages::python::syntax::Passing;
use crate::resolve::{Evaluator, Kind, Module, Ty};

struct Catalog<'c> {
    library: &'c Library<'c>,
    evaluator: Evaluator<'c>,
    offers: Vec<Offer>,
    places: FxHashMap<(Spot, Name), usize>,
    /// The offers whose members and options are still to be added, each with what it stands for.
    pending: Vec<(usize, Ty)>,
    members: FxHashMap<DefinitionRef, Vec<usize>>,
}

pub fn all(library: &Library) -> Vec<Offer> {
    let public = &library.installed.public;
    public.par_iter().filter_map(|it| library.file_of(it)).for_each(|file| _ = library.outline(file));
    let (offers, places, pending, members) = Default::default();
    let mut catalog = Catalog { library, evaluator: Evaluator::new(&library.world), offers, places, pending, members };
    public.iter().for_each(|module| catalog.add_module(module));
    while let Some((place, ty)) = catalog.pending.pop() {
        catalog.complete(place, &ty);
    }
    for offer in &mut catalog.offers {
        offer.members.sort_unstable();
        offer.members.dedup();
    }
    catalog.offers
}

impl Catalog<'_> {
    fn add(&mut self, name: &str, spot: Spot, kind: OfferKind, ty: Ty) -> usize {
        *self.places.entry((spot.clone(), name.into())).or_insert_with(|| {
            let (modules, members, options) = Default::default();
            self.pending.push((self.offers.len(), ty));
            self.offers.push(Offer { name: name.into(), spot, kind, modules, members, options, is_discouraged: false });
            self.offers.len() - 1
        })
    }

    fn add_definition(&mut self, name: &str, of: DefinitionRef, ty: Ty) -> Option<usize> {
        let (library, of) = (self.library, self.library.first(of));
        let definition = library.world.definition(of);
        let kind = match definition.kind {
            DefinitionKind::Function => OfferKind::Function,
            DefinitionKind::Class => OfferKind::Class,
            DefinitionKind::Type => OfferKind::Type,
            DefinitionKind::Method if !library.world.details(of).marks.contains(&Mark::Getter) => OfferKind::Method,
            DefinitionKind::Method | DefinitionKind::Property => OfferKind::Property,
            _ => OfferKind::Value,
        };
        let place = self.add(name, library.spot(of)?, kind, ty);
        self.offers[place].is_discouraged = library.outline(of.file).discouraged.contains(&definition.offset);
        Some(place)
    }

    fn add_namespace(&mut self, name: &str, module: &SlashPath) -> Option<usize> {
        Some(self.add(name, self.library.module_spot(module)?, OfferKind::Namespace, Ty::default()))
    }

    fn export(&mut self, place: usize, module: &str) {
        let modules = &mut self.offers[place].modules;
        modules.extend((!modules.iter().any(|it| it == module)).then(|| module.into()));
    }

    fn add_module(&mut self, module: &SlashPath) {
        let (library, dotted) = (self.library, self.library.installed.name_of(module));
        let Some(own) = self.add_namespace(module.file_name(), module) else { return };
        let parent = dotted.rsplit_once('.').map(|(parent, _)| parent);
        self.export(own, parent.unwrap_or(dotted));
        if let Some(parent) = parent.and_then(|_| self.add_namespace(module.dir().file_name(), &module.dir())) {
            self.offers[parent].members.push(own);
        }
        for name in library.exports(module) {
            let found = self.evaluator.member_of_module(&Module::Files(module.clone()), name, Space::Value);
            // An import counts before the fallback that stands in when it fails.
            let main = found.definitions.iter().copied().min_by_key(|it| Some(it.file) == library.file_of(module));
            let place = match (main, &found.ty.kind) {
                (Some(main), _) => self.add_definition(name, main, found.ty),
                (None, Kind::Module(Module::Files(inner))) if inner != module => {
                    let place = self.add_namespace(name, inner);
                    self.pending.extend(place.map(|it| (it, found.ty.clone())));
                    place
                }
                _ => None,
            };
            if let Some(place) = place {
                self.export(place, dotted);
                self.offers[own].members.push(place);
            }
        }
    }

    fn complete(&mut self, place: usize, ty: &Ty) {
        let library = self.library;
        for ty in choices(library, ty) {
            let (signature, value) = match ty.kind {
                Kind::Function(function) => (library.signature(function), self.evaluator.result_of(ty)),
                Kind::Type(class) => (Some(library.constructor(class)), ty.clone()),
                _ => (None, ty.clone()),
            };
            if let Some(signature) = signature.filter(|_| self.offers[place].options.is_empty()) {
                self.offers[place].options = self.options(&signature);
            }
            // A context manager is typed as an iterator over what it gives.
            let value = if value.kind == Kind::Holder { value.part(0) } else { value };
            for choice in value.choices() {
                let members = match &choice.kind {
                    Kind::Instance(class) | Kind::Type(class) => self.members_of(*class),
                    Kind::Module(Module::Files(module)) => self.contents_of(module),
                    _ => continue,
                };
                self.offers[place].members.extend(members);
            }
        }
    }

    fn options(&mut self, signature: &Signature) -> Vec<usize> {
        let (library, mut names) = (self.library, BTreeSet::new());
        let all = signature.parameters.iter().chain(&signature.passed_on);
        let single = all.filter(|(_, it)| !matches!(it.passing, Passing::OtherPlaces | Passing::OtherNames));
        let public = single.filter(|(_, it)| !it.name.starts_with('_') && names.insert(&it.name));
        let spots = public.filter_map(|(file, it)| library.spot_at(*file, &it.name, it.offset));
        spots.map(|spot| self.add(&spot.name.clone(), spot, OfferKind::Property, Ty::default())).collect()
    }

    /// Of a module that another exports, whether or not its own name is public.
    fn contents_of(&mut self, module: &SlashPath) -> Vec<usize> {
        let names = self.library.exports(module);
        let offer = |name| {
            let found = self.evaluator.member_of_module(&Module::Files(module.clone()), name, Space::Value);
            self.add_definition(name, *found.definitions.first()?, found.ty)
        };
        names.into_iter().filter_map(offer).collect()
    }

    fn members_of(&mut self, class: DefinitionRef) -> Vec<usize> {
        if let Some(known) = self.members.get(&class) {
            return known.clone();
        }
        let (library, ancestry, mut members) = (self.library, self.library.world.ancestry(class), Vec::new());
        let names = ancestry.iter().filter_map(|it| library.class(*it)).flat_map(|it| it.members.keys());
        for name in BTreeSet::from_iter(names.filter(|it| !it.starts_with('_'))) {
            let Some(owner) = library.owner(&ancestry, name) else { continue };
            let ty = self.evaluator.member(&Kind::Instance(owner).into(), name, Space::Value).ty;
            members.extend(match library.declared(owner, name) {
                Some(declared) => self.add_definition(name, declared, ty),
                None => library.member_spot(owner, name).map(|spot| self.add(name, spot, OfferKind::Property, ty)),
            });
        }
        self.members.insert(class, members.clone());
        self.add_definition(&library.world.definition(class).name, class, Kind::Type(class).into());
        members
    }
}
