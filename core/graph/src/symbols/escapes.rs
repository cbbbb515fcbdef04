//! Where classes, their instances and enums go when code passes them on.

use fallow_syntax::{DeclKind, Flow, Name, Sink, Term, TermId};

use super::infer::Inference;
use super::ty::Ty;
use super::{DeclRef, SymbolGraph, UnitId, builtins};

/// A class or enum that flows somewhere.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Escape {
    pub decl: DeclRef,
    /// An instance, rather than the class or enum object.
    pub is_instance: bool,
    pub to: Destination,
    /// The declared types of the slots that it may end up in; `None` when any is possible.
    pub slots: Option<Vec<(UnitId, TermId)>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Destination {
    /// Other code of the project.
    Project,
    /// A caller, whose use of it terms follow.
    Caller,
    /// A function of a dependency, which may call any member.
    Foreign(Name),
    /// The platform, which calls the members of these names.
    Protocol(&'static [&'static str]),
    /// Something that reads each of its own properties.
    Enumerated,
    /// Something that reads its members by computed keys.
    Indexed,
    /// Something that calls them so.
    Dispatched,
}

impl SymbolGraph<'_> {
    pub fn escapes(&self, unit: UnitId, flow: &Flow) -> Vec<Escape> {
        let mut inference = Inference::new(self);
        let mut values = Vec::new();
        for part in inference.eval(unit, flow.value, &None).parts() {
            match part {
                Ty::Value(decl, _) => values.push((*decl, false)),
                Ty::Instance { decl, .. } => {
                    values.extend((self.decl(*decl).kind == DeclKind::Class).then_some((*decl, true)))
                }
                Ty::Module(module) => values.extend(
                    self.session
                        .visible_exports(*module)
                        .flat_map(|export| self.declarations_of(export))
                        .map(|decl| (decl, false)),
                ),
                Ty::Collection(_, element) if matches!(flow.sink, Sink::Argument(_)) => {
                    values.extend(element.parts().iter().filter_map(|item| {
                        if let Ty::Instance { decl, .. } = item { Some((*decl, true)) } else { None }
                    }));
                }
                _ => {}
            }
        }
        values.retain(|(decl, is_instance)| {
            self.is_class_or_enum(*decl) && !(*is_instance && self.decl(*decl).kind == DeclKind::Enum)
        });
        if values.is_empty() {
            return Vec::new();
        }
        let mut slots = None;
        let to = match flow.sink {
            Sink::Stored(slot) => {
                slots = Some(vec![(unit, slot)]);
                self.foreign_type(unit, slot).map_or(Destination::Project, Destination::Foreign)
            }
            Sink::Produced => Destination::Foreign(Name::const_new("whatever calls its factory")),
            Sink::Returned => Destination::Caller,
            Sink::Enumerated => Destination::Enumerated,
            Sink::Indexed => Destination::Indexed,
            Sink::Dispatched => Destination::Dispatched,
            Sink::Argument(callee) => {
                let callee = Inference::new(self).eval(unit, callee, &None);
                slots = self.parameters_of(&callee);
                let foreign = slots.iter().flatten().find_map(|(unit, parameter)| self.foreign_type(*unit, *parameter));
                // A function of the project that takes a dependency's type may well pass it on to the dependency.
                foreign.map_or_else(|| builtins::destination(&callee), Destination::Foreign)
            }
        };
        values
            .into_iter()
            .map(|(decl, is_instance)| Escape { decl, is_instance, to: to.clone(), slots: slots.clone() })
            .collect()
    }

    /// `None` unless every possible callee is a function or class of the project that declares some.
    fn parameters_of(&self, callee: &Ty) -> Option<Vec<(UnitId, TermId)>> {
        let mut all = Vec::new();
        for part in callee.parts() {
            let Ty::Value(function, _) = part else { return None };
            let parameters = self.facts(function.unit).list(self.decl(*function).details.as_ref()?.parameters);
            parameters.first()?;
            all.extend(parameters.iter().map(|parameter| (function.unit, *parameter)));
        }
        Some(all)
    }

    /// Whether a value that goes into one of `slots` may be taken for a `class` from then on.
    pub fn may_become(&self, slots: &[(UnitId, TermId)], class: DeclRef) -> bool {
        slots.iter().any(|&(unit, slot)| {
            let mut pending = vec![Inference::new(self).eval(unit, slot, &None)];
            while let Some(ty) = pending.pop() {
                match ty {
                    Ty::Primitive | Ty::Nothing => {}
                    Ty::Union(parts) => pending.extend(parts.iter().cloned()),
                    Ty::Collection(_, item) => pending.push(Ty::clone(&item)),
                    Ty::Instance { decl, bindings: None, .. }
                        if self.decl(decl).kind == DeclKind::Class && !self.ancestry(decl).known.contains(&class) => {}
                    _ => return true,
                }
            }
            false
        })
    }

    /// The dependency's type that an annotation names, alone or as the item of a list or union.
    fn foreign_type(&self, unit: UnitId, annotation: TermId) -> Option<Name> {
        let facts = self.facts(unit);
        let within = |parts| facts.list(parts).iter().find_map(|part| self.foreign_type(unit, *part));
        match facts.terms[annotation] {
            Term::Array(item) => self.foreign_type(unit, item),
            Term::Union(parts) => within(parts),
            Term::Instance(named, arguments) => match Inference::new(self).eval(unit, named, &None).parts().first()? {
                Ty::Foreign(name) => Some(format!("code that takes a {name}").into()),
                Ty::Global(_) => within(arguments),
                _ => None,
            },
            _ => None,
        }
    }
}
