//! How far the resolver's answer for a term can be relied on. It keeps what it knows of a value and drops what it does
//! not, which suits navigation, but is no ground for telling users that a line is wrong.

use fallow_graph::linked::DefinitionRef;

use super::library::Library;
use crate::captures::Mark;
use crate::facts::{Binding, FILE_SCOPE, Origin, Space, Term, TermId};
use crate::resolve::{Evaluator, Kind, Ty};

/// How many terms one question may visit.
const MOST_STEPS: usize = 96;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    Guessed,
    /// An annotation says so, which leaves room for a subclass.
    Stated,
    Exact,
}

pub fn trust(library: &Library, evaluator: &mut Evaluator, file: usize, term: TermId) -> Trust {
    Judge { library, evaluator, steps: MOST_STEPS }.term(file, term)
}

/// What a value may be, without the setters that the resolver lists beside a property's result.
pub fn choices<'t>(library: &Library, ty: &'t Ty) -> Vec<&'t Ty> {
    let is_accessor =
        |it: &Ty| matches!(it.kind, Kind::Function(of) if library.function(of).is_some_and(|it| it.is_accessor));
    ty.choices().iter().filter(|it| !is_accessor(it)).collect()
}

struct Judge<'j, 'w> {
    library: &'j Library<'j>,
    evaluator: &'j mut Evaluator<'w>,
    steps: usize,
}

impl Judge<'_, '_> {
    fn all(&mut self, file: usize, terms: impl IntoIterator<Item = TermId>) -> Trust {
        terms.into_iter().map(|it| self.term(file, it)).min().unwrap_or(Trust::Guessed)
    }

    fn single(&mut self, file: usize, term: TermId) -> Ty {
        match choices(self.library, &self.evaluator.ty(file, term))[..] {
            [only] => only.clone(),
            _ => Ty::default(),
        }
    }

    fn term(&mut self, file: usize, term: TermId) -> Trust {
        let (ty, facts) = (self.single(file, term), self.library.world.facts(file));
        self.steps = self.steps.saturating_sub(1);
        if self.steps == 0 || matches!(ty.kind, Kind::Unknown | Kind::Missing) {
            return Trust::Guessed;
        }
        match facts.terms[term] {
            Term::Nothing | Term::Module(_) | Term::Definition(_) => Trust::Exact,
            Term::Instance(_) | Term::OwnType(_) => Trust::Stated,
            Term::Name { ref name, offset, .. } => self.name(file, term, name, offset),
            Term::Member { object, ref name, .. } => match self.single(file, object).kind {
                Kind::Module(_) => self.defined(file, term),
                Kind::Instance(class) | Kind::Type(class) => self.term(file, object).min(self.member(class, name)),
                _ => Trust::Guessed,
            },
            Term::Call(callee, _) => match self.single(file, callee).kind {
                Kind::Type(class) if self.library.is_as_written(class) => self.term(file, callee),
                Kind::Function(function) => self.term(file, callee).min(self.result(function)),
                _ => Trust::Guessed,
            },
            Term::Entered(manager) => {
                let entered = self.single(file, manager);
                let members = self.library.world.language.words.enter_members.split_ascii_whitespace();
                let methods = members.flat_map(|it| self.evaluator.member(&entered, it, Space::Value).definitions);
                let methods = Vec::from_iter(methods.filter(|_| entered.kind != Kind::Holder));
                let is_foreign = matches!(entered.kind, Kind::Instance(_)) && methods.is_empty();
                let own = if is_foreign { Trust::Guessed } else { self.term(file, manager) };
                methods
                    .into_iter()
                    .map(|it| if self.returns_self(it) { own } else { self.result(it) })
                    .fold(own, Trust::min)
            }
            Term::Iterated(of) | Term::Item(of, _) | Term::Index(of, _) => self.term(file, of).min(Trust::Stated),
            Term::Either(ref terms) | Term::List(ref terms) => self.all(file, terms.iter().copied()),
            _ => Trust::Guessed,
        }
    }

    fn name(&mut self, file: usize, term: TermId, name: &str, offset: u32) -> Trust {
        let (world, facts) = (&self.library.world, self.library.world.facts(file));
        for bindings in facts.nest.around(offset).filter_map(|it| facts.scopes[it].names.get(name)) {
            let earlier = &bindings[..bindings.partition_point(|it| it.from <= offset)];
            if !earlier.is_empty() {
                return self.bindings(file, earlier, offset);
            }
        }
        match world.guest(file).and_then(|it| it.earlier.get(name)) {
            Some(&earlier) => self.bindings(earlier, &world.facts(earlier).scopes[FILE_SCOPE].names[name], u32::MAX),
            None => self.defined(file, term),
        }
    }

    /// Those that may still hold at an offset.
    fn bindings(&mut self, file: usize, all: &[Binding], at: u32) -> Trust {
        let mut recent = all.iter().rev().take(MOST_STEPS);
        let count = recent.position(|it| at <= it.certain_to).map_or(all.len().min(MOST_STEPS), |it| it + 1);
        self.all(file, all.iter().rev().take(count).map(|it| it.value))
    }

    /// A name at the top of a module.
    fn defined(&mut self, file: usize, term: TermId) -> Trust {
        let (world, found) = (&self.library.world, self.evaluator.find(file, term, None));
        match found.definitions[..] {
            [] if matches!(found.ty.kind, Kind::Module(_)) => Trust::Exact,
            [only] => {
                let scope = &world.facts(only.file).scopes[world.details(only).outside];
                let bindings = scope.names.get(&world.definition(only).name);
                bindings.map_or(Trust::Guessed, |it| self.bindings(only.file, it, u32::MAX))
            }
            _ => Trust::Guessed,
        }
    }

    fn member(&mut self, class: DefinitionRef, name: &str) -> Trust {
        let (library, world) = (self.library, &self.library.world);
        let ancestry = world.ancestry(class);
        let Some(owner) = library.owner(&ancestry, name) else { return Trust::Guessed };
        // A base from outside may come before the owner.
        if ancestry.iter().take_while(|it| **it != owner).any(|it| library.has_foreign_base(*it)) {
            return Trust::Guessed;
        }
        let members = world.members(owner, name);
        match library.declared(owner, name) {
            Some(getter) if world.details(getter).marks.contains(&Mark::Getter) => self.result(getter),
            _ if members.iter().any(|it| it.binding.origin == Origin::Stated) => Trust::Stated,
            _ => self.all(owner.file, members.iter().map(|it| it.binding.value)),
        }
    }

    fn returns(&self, function: DefinitionRef) -> Vec<TermId> {
        let world = &self.library.world;
        world
            .details(function)
            .inside
            .map(|it| world.facts(function.file).scopes[it].returns.clone())
            .unwrap_or_default()
    }

    fn returns_self(&self, method: DefinitionRef) -> bool {
        let (terms, returns) = (&self.library.world.facts(method.file).terms, self.returns(method));
        !returns.is_empty() && returns.iter().all(|&it| matches!(&terms[it], Term::Name { name, .. } if name == "self"))
    }

    fn result(&mut self, function: DefinitionRef) -> Trust {
        let stated = self.library.world.details(function).stated;
        match stated {
            _ if self.library.function(function).is_none_or(|it| it.is_wrapped) => Trust::Guessed,
            Some(stated) if self.evaluator.instance_of(function.file, stated).is_vague() => Trust::Guessed,
            Some(_) => Trust::Stated,
            None => self.all(function.file, self.returns(function)),
        }
    }
}
