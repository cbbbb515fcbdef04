//! Which type each method belongs to, and which types extend or implement which.

use std::collections::BTreeMap;

use fallow_graph::linked::DefinitionRef;
use fallow_syntax::{DefinitionKind, Name};
use rustc_hash::FxHashMap;

use super::eval::Evaluator;
use super::ty::Kind;
use super::world::{Member, TypeLinks, World};
use crate::captures::Mark;
use crate::facts::{Scope, TermId};
use crate::language::is_among;

/// Pairs of a definition and the one above it.
#[derive(Default)]
pub struct Hierarchy {
    pub owners: Vec<(DefinitionRef, DefinitionRef)>,
    pub supertypes: Vec<(DefinitionRef, DefinitionRef)>,
    /// The methods of traits that the project implements for types from outside.
    pub extending: Vec<DefinitionRef>,
}

type Methods<'f> = BTreeMap<&'f str, DefinitionRef>;

impl Hierarchy {
    /// Also fills in the world's `types`.
    pub fn of<'f>(world: &mut World<'f>) -> Self {
        let (mut hierarchy, mut types) = (Self::default(), FxHashMap::default());
        let mut evaluator = Evaluator::new(world);
        for (file, source) in world.files.iter().enumerate() {
            for (id, scope) in source.facts.scopes.iter().enumerate() {
                hierarchy.add_scope(&mut evaluator, &mut types, (file, id), scope);
            }
        }
        world.types = types;
        if world.language.rules.is_structural {
            hierarchy.add_implementations(world);
        } else if !world.language.words.protocols.is_empty() {
            hierarchy.add_protocols(world);
        }
        hierarchy
    }

    fn add_scope<'f>(
        &mut self,
        evaluator: &mut Evaluator,
        types: &mut FxHashMap<DefinitionRef, TypeLinks<'f>>,
        (file, id): (usize, usize),
        scope: &'f Scope,
    ) {
        let world = evaluator.world;
        let mut type_of = |term: TermId| match evaluator.instance_of(file, term).kind {
            Kind::Instance(of) => Some(of),
            _ => None,
        };
        let own = scope.definition.map(|definition| DefinitionRef { file, definition });
        let extended = scope.owner.or(own.and_then(|it| world.details(it).owner));
        let bases: Vec<DefinitionRef> = scope.bases.iter().filter_map(|&base| type_of(base)).collect();
        let mut members: Vec<(&Name, Member)> = Vec::new();
        for (name, bindings) in scope.members.iter().filter(|_| extended.is_some()) {
            let is_for_trait = !scope.bases.is_empty();
            members.extend(bindings.iter().map(|&binding| (name, Member { file, binding, is_for_trait })));
        }
        members.sort_by_key(|(_, member)| member.binding.definition);
        let defined = |it: &Member| it.binding.definition.map(|definition| DefinitionRef { file: it.file, definition });
        let Some(owner) = extended.map_or(own, type_of).filter(|it| extended.is_none() || !bases.contains(it)) else {
            for (name, member) in &members {
                for inherited in bases.iter().flat_map(|&base| world.members(base, name)) {
                    self.supertypes.extend(defined(member).zip(defined(&inherited)));
                }
            }
            // `impl<T: Trait> Trait for &T` gives the methods to nothing new.
            let target = extended.map(|it| evaluator.instance_of(file, it)).unwrap_or_default();
            let is_new = |base: &&DefinitionRef| {
                ![&target, &target.part(0)]
                    .iter()
                    .any(|it| it.choices().iter().any(|it| it.kind == Kind::Instance(**base)))
            };
            let methods = bases.iter().filter(is_new).flat_map(|&base| own_methods(world, base).into_values());
            return self.extending.extend(methods);
        };
        if extended.is_none() && scope.bases.is_empty() {
            return;
        }
        let links = types.entry(owner).or_default();
        let is_bare = |base: &&TermId| match evaluator.ty(file, **base).kind {
            Kind::Foreign(_, name) => is_among(&name, world.language.words.bare),
            _ => false,
        };
        links.has_foreign_base |=
            extended.is_none() && bases.len() + scope.bases.iter().filter(is_bare).count() < scope.bases.len();
        links.extensions.extend((extended.is_some() && !scope.embeds.is_empty()).then_some((file, id)));
        for base in bases.into_iter().filter(|base| *base != owner) {
            links.bases.push(base);
            self.supertypes.push((owner, base));
        }
        for (name, member) in members {
            links.members.entry(name).or_default().push(member);
            self.owners.extend(defined(&member).map(|member| (member, owner)));
        }
    }

    /// A class fits each protocol whose members it has, by name. Special methods alone say too little.
    fn add_protocols(&mut self, world: &World) {
        let mut evaluator = Evaluator::new(world);
        let scope = |of: DefinitionRef| world.details(of).inside.map(|it| &world.facts(of.file).scopes[it]);
        let classes = world.definitions().filter(|it| world.definition(*it).kind == DefinitionKind::Class);
        let (protocols, classes): (Vec<_>, Vec<_>) = classes.partition(|&of| {
            scope(of).into_iter().flat_map(|it| &it.bases).any(|&base| {
                matches!(evaluator.ty(of.file, base).kind, Kind::Foreign(_, name) if is_among(&name, world.language.words.protocols))
            })
        });
        if protocols.is_empty() {
            return;
        }
        // Each name with its method, if it is one. The nearest class comes last, and wins.
        let members = |of: DefinitionRef| {
            let mut all = BTreeMap::new();
            for owner in world.ancestry(of).into_iter().rev() {
                let methods = own_methods(world, owner);
                let names = scope(owner).into_iter().flat_map(|it| it.members.keys()).map(Name::as_str);
                all.extend(names.map(|name| (name, methods.get(name).copied())));
            }
            all
        };
        let classes = Vec::from_iter(classes.into_iter().map(|it| (it, members(it))));
        let mut having = FxHashMap::<&str, Vec<usize>>::default();
        for (at, (_, members)) in classes.iter().enumerate() {
            members.keys().for_each(|name| having.entry(name).or_default().push(at));
        }
        for protocol in protocols {
            let mut wanted = members(protocol);
            wanted.retain(|name, _| !matches!(*name, "__slots__" | "__init__"));
            let telling = wanted.keys().filter(|name| !name.starts_with("__"));
            let rarest = telling.map(|name| having.get(name).map_or(&[][..], Vec::as_slice)).min_by_key(|it| it.len());
            let fitting = rarest.unwrap_or_default().iter().map(|&at| &classes[at]);
            for (class, own) in fitting.filter(|(_, own)| wanted.keys().all(|name| own.contains_key(name))) {
                let is_getter = |it: DefinitionRef| world.details(it).marks.contains(&Mark::Getter);
                let pairs = Vec::from_iter(wanted.iter().filter_map(|(name, method)| own[name].zip(*method)));
                let is_alike = pairs.iter().all(|&(own, wanted)| is_getter(own) == is_getter(wanted));
                if is_alike && !world.ancestry(*class).contains(&protocol) {
                    self.supertypes.push((*class, protocol));
                    self.supertypes.extend(pairs.into_iter().filter(|(own, wanted)| own != wanted));
                }
            }
        }
    }

    /// A type implements each interface whose methods it has, by name and signature.
    fn add_implementations(&mut self, world: &World) {
        let mut evaluator = Evaluator::new(world);
        let is_type = |it: &DefinitionRef| {
            use DefinitionKind::*;
            matches!(world.definition(*it).kind, Struct | Type | Interface) && !world.details(*it).is_alias
        };
        let (mut interfaces, mut concrete) = (Vec::new(), Vec::new());
        for of in world.definitions().filter(is_type) {
            let mut methods = Methods::new();
            for layer in evaluator.layers(&Kind::Instance(of).into()).iter().rev() {
                let Kind::Instance(layer) = layer.kind else { continue };
                methods.extend(world.ancestry(layer).into_iter().rev().flat_map(|it| own_methods(world, it)));
            }
            let is_interface = world.definition(of).kind == DefinitionKind::Interface;
            if is_interface { &mut interfaces } else { &mut concrete }.push((of, methods));
        }
        let mut having = FxHashMap::<&str, Vec<usize>>::default();
        for (at, (_, methods)) in concrete.iter().enumerate() {
            methods.keys().for_each(|name| having.entry(name).or_default().push(at));
        }
        for (interface, wanted) in &interfaces {
            let rarest =
                wanted.keys().map(|name| having.get(name).map_or(&[][..], Vec::as_slice)).min_by_key(|it| it.len());
            for (of, methods) in rarest.unwrap_or_default().iter().map(|&at| &concrete[at]) {
                let fitting = |(name, wanted): (&&str, &DefinitionRef)| {
                    methods.get(name).filter(|method| fits(world, **method, *wanted)).map(|method| (*method, *wanted))
                };
                if let Some(pairs) = wanted.iter().map(fitting).collect::<Option<Vec<_>>>() {
                    self.supertypes.push((*of, *interface));
                    self.supertypes.extend(pairs);
                }
            }
        }
    }
}

fn own_methods<'f>(world: &World<'f>, of: DefinitionRef) -> Methods<'f> {
    let inside = world.details(of).inside.into_iter().flat_map(|it| world.facts(of.file).scopes[it].members.keys());
    let added = world.types.get(&of).into_iter().flat_map(|it| it.members.keys().copied());
    let method = |name: &'f str| {
        let member = *world.members(of, name).first()?;
        let method = DefinitionRef { file: member.file, definition: member.binding.definition? };
        (world.definition(method).kind == DefinitionKind::Method).then_some((name, method))
    };
    inside.map(Name::as_str).chain(added).filter_map(method).collect()
}

fn fits(world: &World, method: DefinitionRef, wanted: DefinitionRef) -> bool {
    let signature = |of: DefinitionRef| {
        world.details(of).inside.map_or(&[][..], |scope| &world.facts(of.file).scopes[scope].signature)
    };
    let is_vague = |word: &Name| word.len() == 1 || is_among(word, world.language.words.vague);
    let (own, other) = (signature(method), signature(wanted));
    let is_reachable = (world.language.rules.is_exported)(&world.definition(wanted).name, "")
        || world.path(method.file).dir() == world.path(wanted.file).dir();
    is_reachable
        && own.len() == other.len()
        && own
            .iter()
            .zip(other)
            .all(|(own, other)| own == other || other.len() == 1 || (is_vague(own) && is_vague(other)))
}
