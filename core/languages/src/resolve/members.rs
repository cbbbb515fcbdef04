//! Looks members up in types, in what those inherit, and in what they embed.

use fallow_graph::linked::DefinitionRef;
use fallow_syntax::DefinitionKind;

use super::eval::Evaluator;
use super::names::MOST_VALUES;
use super::ty::{Doubt, Found, Kind, Ty};
use crate::captures::Mark;
use crate::facts::{Origin, Space, Term};
use crate::language::is_among;

const MOST_EMBEDDED: usize = 64;

impl Evaluator<'_> {
    pub fn member(&mut self, object: &Ty, name: &str, space: Space) -> Found {
        let builtin = || Kind::Builtin(name.into()).of([object.clone()]);
        match &object.kind {
            Kind::Union => Found::union(object.parts.iter().map(|part| self.member(part, name, space))),
            Kind::Module(module) => self.member_of_module(module, name, space),
            Kind::Type(_) | Kind::Instance(_) | Kind::Super(_) => self.member_of_type(object, name, space),
            Kind::Generic(_) if !object.parts.is_empty() => self.member(&object.parts[0], name, space),
            Kind::Foreign(_, owner) => Kind::Foreign(owner.clone(), name.into()).of(object.parts.clone()).into(),
            Kind::Tuple if let Ok(place) = name.parse() => object.part(place).into(),
            Kind::Holder if let Some(found) = self.member_of_held(object, name, space) => found,
            Kind::Outside | Kind::Holder | Kind::Map | Kind::Tuple | Kind::Closure => {
                Found::doubted(Doubt::Extension, builtin())
            }
            Kind::Builtin(_) if object.is_outside() => Found::doubted(Doubt::Extension, builtin()),
            Kind::Record(file, record)
                if let Term::Record(fields) = &self.world.facts(*file).terms[*record]
                    && let Some(&(_, field)) = fields.iter().find(|(known, _)| known == name) =>
            {
                self.instance_of(*file, field).into()
            }
            // A decorator may have made anything of it.
            Kind::Function(_) => Found::doubted(Doubt::Overload, Kind::Unknown),
            Kind::Missing => Found::doubted(Doubt::Receiver, Kind::Missing),
            _ => Found::doubted(Doubt::Receiver, Kind::Unknown),
        }
    }

    /// Context managers, fixtures and locks are typed as holders, and give what they hold.
    fn member_of_held(&mut self, holder: &Ty, name: &str, space: Space) -> Option<Found> {
        let (rules, words) = (&self.world.language.rules, &self.world.language.words);
        let lists = [words.keeping, words.taking, words.mapping, words.chaining, words.values, words.own_methods];
        let held =
            holder.parts.first().filter(|it| !it.is_outside() && !lists.iter().any(|list| is_among(name, list)))?;
        let found = Some(self.member(held, name, space))
            .filter(|it| !it.definitions.is_empty() && (rules.is_dynamic || space == Space::Value))?;
        Some(Found { doubt: (!rules.is_dynamic).then_some(Doubt::Held), ..found })
    }

    fn member_of_type(&mut self, object: &Ty, name: &str, space: Space) -> Found {
        let (world, mut is_open) = (self.world, false);
        let layers = self.layers(object);
        for (depth, layer) in layers.iter().enumerate() {
            let (Kind::Type(of) | Kind::Instance(of) | Kind::Super(of)) = layer.kind else {
                return self.member(layer, name, space);
            };
            if depth > 0 && world.language.rules.is_structural && world.definition(of).name == name {
                return layer.clone().into();
            }
            let ancestry = world.ancestry(of);
            is_open |= ancestry.iter().any(|it| world.types.get(it).is_some_and(|it| it.has_foreign_base));
            for owner in ancestry.into_iter().skip(usize::from(layer.kind == Kind::Super(of))) {
                let found = self.own_member(owner, layer, name, space);
                if !found.is_missing() {
                    return found;
                }
            }
        }
        match world.language {
            language if is_among(name, language.words.keeping) && !language.rules.is_dynamic => {
                Kind::Closure.of([object.clone()]).into()
            }
            language if is_open && language.rules.is_structural => self.member(&Kind::Outside.into(), name, space),
            // A subclass or a mixin may have it.
            language if language.rules.is_dynamic && !is_open => Found::doubted(Doubt::Receiver, Kind::Unknown),
            _ if space == Space::Value && matches!(object.kind, Kind::Type(_)) && !is_open => {
                Found::doubted(Doubt::Extension, Kind::Closure.of([world.instance(object)]))
            }
            _ => Found::doubted(Doubt::Extension, Kind::Unknown),
        }
    }

    /// A value, then what it embeds, the nearest first. What is from outside the project comes last.
    pub fn layers(&mut self, object: &Ty) -> Vec<Ty> {
        let (mut layers, mut next) = (vec![object.clone()], 0);
        while let Some(layer) = layers.get(next).filter(|_| next < MOST_EMBEDDED).cloned() {
            next += 1;
            let (Kind::Type(of) | Kind::Instance(of)) = layer.kind else { continue };
            for (file, scope) in self.world.bodies(of) {
                for &embed in &self.world.facts(file).scopes[scope].embeds {
                    let embedded = self.instance_of(file, embed);
                    let embedded = self.world.seen_from(&layer, &embedded);
                    if !layers.contains(&embedded) {
                        layers.push(embedded);
                    }
                }
            }
        }
        layers[1..].sort_by_key(|it| !matches!(it.kind, Kind::Instance(_)));
        layers
    }

    fn own_member(&mut self, owner: DefinitionRef, receiver: &Ty, name: &str, space: Space) -> Found {
        let world = self.world;
        let mut members = world.members(owner, name);
        let kind_of = |file, definition| world.definition(DefinitionRef { file, definition }).kind;
        if world.language.rules.has_namespaces {
            members.retain(|it| match it.binding.definition.map(|definition| kind_of(it.file, definition)) {
                Some(DefinitionKind::Method) => space == Space::Value,
                Some(DefinitionKind::Type) => space == Space::Type,
                _ => space == Space::Field || matches!(receiver.kind, Kind::Type(_)),
            });
            let is_method = |it: &super::world::Member| {
                it.binding.definition.is_some_and(|id| kind_of(it.file, id) == DefinitionKind::Method)
            };
            if members.iter().any(is_method) {
                members.retain(is_method);
            }
        }
        if members.iter().any(|it| !it.is_for_trait) {
            members.retain(|it| !it.is_for_trait);
        }
        let is_stated = members.iter().any(|it| it.binding.origin == Origin::Stated);
        let mut all = Vec::new();
        for member in members.iter().take(MOST_VALUES) {
            let definition =
                member.binding.definition.map(|definition| DefinitionRef { file: member.file, definition });
            let ty = match self.ty(member.file, member.binding.value) {
                _ if is_stated && member.binding.origin == Origin::Assigned => Kind::Missing.into(),
                Ty { kind: Kind::Function(getter), .. } if world.details(getter).marks.contains(&Mark::Getter) => {
                    self.result(getter, receiver)
                }
                Ty { kind: kind @ Kind::Function(_), .. } => kind.of([receiver.clone()]),
                Ty { kind: Kind::Missing, .. } => Ty::default(),
                ty => world.seen_from(receiver, &ty),
            };
            all.push(Found { definitions: definition.into_iter().collect(), ty, doubt: None });
        }
        let found = Found::union(all);
        // Only the types of the arguments could tell which trait is meant.
        if members.len() > 1 && members[0].is_for_trait { Found::doubted(Doubt::Overload, found.ty) } else { found }
    }

    /// What a collection or an optional value holds: what a loop gives, or else what an index does.
    pub fn element(&mut self, of: &Ty, is_loop: bool) -> Ty {
        let language = self.world.language;
        if matches!(of.kind, Kind::Instance(_)) {
            if let Some(name) = language.words.element_members.split_ascii_whitespace().nth(usize::from(!is_loop)) {
                let space = if language.rules.has_namespaces { Space::Type } else { Space::Value };
                match self.member(of, name, space) {
                    Found { definitions, .. } if definitions.is_empty() => {}
                    Found { ty: ty @ Ty { kind: Kind::Function(_), .. }, .. } => {
                        let result = self.result_of(&ty);
                        return if is_loop { self.held(&result, true) } else { result };
                    }
                    Found { ty, .. } => return self.world.instance(&ty),
                }
            }
            return Ty::union(self.layers(of).iter().map(|layer| self.held(layer, is_loop)));
        }
        self.held(of, is_loop)
    }

    /// What a `with` block gets. A manager that gives itself keeps its own class, whichever base says so.
    pub fn entered(&mut self, manager: &Ty) -> Ty {
        let Kind::Instance(class) = manager.kind else {
            return if manager.kind == Kind::Holder { manager.part(0) } else { manager.clone() };
        };
        for name in self.world.language.words.enter_members.split_ascii_whitespace() {
            let method = self.member(manager, name, Space::Value).ty;
            let given = self.result_of(&method);
            let is_itself = matches!(given.kind, Kind::Instance(of) if self.world.ancestry(class).contains(&of));
            if !is_itself && !given.is_vague() && !matches!(given.kind, Kind::Generic(_)) {
                return given;
            }
        }
        manager.clone()
    }

    fn held(&self, of: &Ty, is_loop: bool) -> Ty {
        match of.kind {
            Kind::Holder => of.part(0),
            Kind::Map if !is_loop => of.part(1),
            Kind::Map if self.world.language.rules.iterates_pairs => Kind::Tuple.of(of.parts.clone()),
            Kind::Map => of.part(0),
            Kind::Tuple => Ty::union(of.parts.clone()),
            Kind::Generic(_) => self.held(&of.part(0), is_loop),
            _ if of.is_outside() && of.kind != Kind::Nothing => Kind::Outside.into(),
            _ => Ty::default(),
        }
    }
}
