//! What a call of a function or a class takes.

use fallow_graph::linked::DefinitionRef;
use rustc_hash::FxHashMap;

use super::library::Library;
use crate::languages::python::syntax::Passing;
use crate::languages::python::syntax::outline::{Parameter, Record};
use crate::resolve::{Evaluator, Kind};

/// With its file.
pub type Placed<'l> = (usize, &'l Parameter);

#[derive(Default)]
pub struct Signature<'l> {
    pub parameters: Vec<Placed<'l>>,
    /// The keys that its `**kwargs` unpack, and the keywords of the methods that it overrides, to which they are taken to go.
    pub passed_on: Vec<Placed<'l>>,
    /// The function that has it.
    pub function: Option<DefinitionRef>,
    /// Code outside the project decides what it takes.
    pub is_foreign: bool,
    pub is_sure: bool,
}

impl<'l> Signature<'l> {
    pub fn has(&self, passing: Passing) -> bool {
        self.parameters.iter().any(|(_, it)| it.passing == passing)
    }

    pub fn keywords(&self) -> impl Iterator<Item = Placed<'l>> {
        self.parameters.iter().chain(&self.passed_on).copied().filter(|(_, it)| it.passing.has_name())
    }
}

impl Library<'_> {
    pub fn signature(&self, of: DefinitionRef) -> Option<Signature<'_>> {
        let (function, definition) = (self.function(of)?, self.world.definition(of));
        let mut signature = Signature {
            parameters: function.parameters.iter().map(|it| (of.file, it)).collect(),
            passed_on: self.unpacked_keys(of).unwrap_or_default(),
            function: Some(of),
            is_sure: !function.is_wrapped && self.world.facts(of.file).problem.is_none(),
            ..Signature::default()
        };
        let class = definition.parent.filter(|_| signature.has(Passing::OtherNames));
        let bases = class.into_iter().flat_map(|definition| self.world.ancestry(DefinitionRef { definition, ..of }));
        for base in bases.skip(1) {
            let Some(overridden) = self.declared(base, &definition.name).and_then(|it| self.function(it)) else {
                continue;
            };
            signature.passed_on.extend(overridden.parameters.iter().map(|it| (base.file, it)));
            if overridden.parameters.iter().all(|it| it.passing != Passing::OtherNames) {
                break;
            }
        }
        Some(signature)
    }

    fn unpacked_keys(&self, of: DefinitionRef) -> Option<Vec<Placed<'_>>> {
        let (annotation, references) = (self.function(of)?.unpacked.as_ref()?, &self.world.facts(of.file).references);
        let from = references.partition_point(|it| it.offset < annotation.start);
        let mut evaluator = Evaluator::new(&self.world);
        references[from..].iter().take_while(|it| it.offset < annotation.end).find_map(|it| {
            let Kind::Type(class) = evaluator.ty(of.file, it.term).kind else { return None };
            Some(self.fields(self.world.ancestry(class).into_iter()))
        })
    }

    pub fn constructor(&self, class: DefinitionRef) -> Signature<'_> {
        let ancestry = self.world.ancestry(class);
        let record = |of: DefinitionRef| self.class(of).and_then(|it| it.record);
        let makes_it = |it: &DefinitionRef| {
            !self.world.members(*it, "__init__").is_empty() || record(*it).is_some_and(|it| it != Record::Model)
        };
        let (maker, new) = (ancestry.iter().position(makes_it), self.owner(&ancestry, "__new__"));
        let has_foreign = |classes: &[DefinitionRef]| classes.iter().any(|it| self.has_foreign_base(*it));
        let written = |owner, name| self.declared(owner, name).and_then(|it| self.signature(it));
        let foreign = || Signature { is_foreign: true, ..Signature::default() };
        let mut signature = match (maker, new) {
            (Some(at), _) if !self.world.members(ancestry[at], "__init__").is_empty() => {
                written(ancestry[at], "__init__").unwrap_or_else(foreign)
            }
            (Some(at), _) => Signature {
                parameters: self.fields(ancestry[at..].iter().copied().filter(|it| record(*it).is_some())),
                is_sure: record(ancestry[at]) == Some(Record::NamedTuple) || !has_foreign(&ancestry[at..]),
                ..Signature::default()
            },
            (None, Some(owner)) => written(owner, "__new__").unwrap_or_else(foreign),
            _ if ancestry.iter().any(|it| record(*it).is_some()) => {
                Signature { parameters: self.fields(ancestry.iter().copied()), ..Signature::default() }
            }
            _ if has_foreign(&ancestry) || !ancestry.iter().all(|it| self.is_as_written(*it)) => foreign(),
            _ => Signature { is_sure: true, ..Signature::default() },
        };
        signature.is_sure &= ancestry.iter().all(|it| self.is_as_written(*it))
            && maker.is_none_or(|at| new.is_none() && !has_foreign(&ancestry[..at]));
        signature
    }

    /// Those of a base come first, and keep their place when a subclass declares them again.
    fn fields(&self, classes: impl DoubleEndedIterator<Item = DefinitionRef>) -> Vec<Placed<'_>> {
        let (mut fields, mut places) = (Vec::new(), FxHashMap::default());
        for class in classes.rev() {
            for field in self.class(class).into_iter().flat_map(|it| &it.fields) {
                let place = *places.entry(&field.name).or_insert(fields.len());
                match fields.get_mut(place) {
                    Some(known) => *known = (class.file, field),
                    None => fields.push((class.file, field)),
                }
            }
        }
        fields
    }
}
