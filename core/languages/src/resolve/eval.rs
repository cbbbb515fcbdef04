//! Works out what terms stand for.

use fallow_graph::linked::DefinitionRef;
use fallow_syntax::DefinitionKind;
use rustc_hash::FxHashMap;

use super::World;
use super::ty::{Found, Kind, Module, Ty};
use crate::facts::{ScopeKind, Space, Term, TermId};
use crate::language::is_among;

/// Terms lead to terms in chains that the input chooses. What lies deeper than this is unknown.
const DEEPEST: usize = 160;
const MOST_RETURNS: usize = 8;

/// What it remembers can depend on where a cycle was entered, so each file gets its own, whatever thread it is on.
pub struct Evaluator<'w> {
    pub world: &'w World<'w>,
    known: FxHashMap<(usize, TermId, Option<Space>), Found>,
    depth: usize,
}

impl<'w> Evaluator<'w> {
    pub fn new(world: &'w World<'w>) -> Self {
        Self { world, known: FxHashMap::default(), depth: 0 }
    }

    pub fn ty(&mut self, file: usize, term: TermId) -> Ty {
        self.find(file, term, None).ty
    }

    /// `space` replaces the term's own: an import brings in whatever has its name.
    pub fn find(&mut self, file: usize, term: TermId, space: Option<Space>) -> Found {
        let key = (file, term, space.filter(|_| self.world.language.rules.has_namespaces));
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        if self.depth == DEEPEST {
            return Found::default();
        }
        self.known.insert(key, Kind::Missing.into());
        self.depth += 1;
        let found = match &self.world.facts(file).terms[term] {
            Term::Name { name, offset, space } => self.name(file, *offset, name, key.2.unwrap_or(*space)),
            Term::Member { object, name, space } => {
                let object = self.ty(file, *object);
                self.member(&object, name, key.2.unwrap_or(*space))
            }
            Term::Provider(name, offset) => self.provider(file, *offset, name),
            Term::Record(_) => Kind::Record(file, term).into(),
            term => self.value(file, term).into(),
        };
        self.depth -= 1;
        // A path whose start is still being looked up may be found when it is asked for again.
        match found.ty.kind == Kind::Missing && found.doubt.is_some() && self.depth > 0 {
            true => self.known.remove(&key),
            false => self.known.insert(key, found.clone()),
        };
        found
    }

    fn all(&mut self, file: usize, terms: &[TermId]) -> Vec<Ty> {
        terms.iter().map(|&term| self.ty(file, term)).collect()
    }

    fn value(&mut self, file: usize, term: &Term) -> Ty {
        match *term {
            Term::Nothing => Kind::Nothing.into(),
            Term::Literal => Kind::Outside.into(),
            Term::Module(ref specifier) => match self.world.layout.locate(self.world.path(file), specifier) {
                Some(module) => Kind::Module(Module::Files(module)).into(),
                None => Kind::Foreign("".into(), specifier.clone()).into(),
            },
            Term::Definition(definition) => self.defined(DefinitionRef { file, definition }),
            Term::Call(callee, ref arguments) => {
                self.each(file, callee, |this, callee| this.call(callee, file, arguments))
            }
            Term::Instance(of) => self.instance_of(file, of),
            Term::Apply(of, ref arguments) => self.each(file, of, |this, of| this.apply(of, file, arguments)),
            Term::Index(of, ref arguments) => self.each(file, of, |this, of| match of.kind {
                Kind::Type(_) | Kind::Function(_) | Kind::Foreign(..) if !arguments.is_empty() => {
                    this.apply(of, file, arguments)
                }
                _ => this.element(of, false),
            }),
            Term::Iterated(of) => self.each(file, of, |this, of| this.element(of, true)),
            Term::Entered(of) => self.each(file, of, Self::entered),
            Term::Item(of, place) => self.each(file, of, |this, of| match of.kind {
                Kind::Tuple => of.part(place),
                _ => this.element(of, true),
            }),
            Term::Payload { case, value, place } => self.each(file, case, |this, case| match &case.kind {
                Kind::Foreign(_, name) if is_among(name, this.world.language.words.holding) => {
                    this.each(file, value, |this, value| this.element(value, false))
                }
                Kind::Type(of) => {
                    let value = this.ty(file, value);
                    let arguments =
                        value.parts.into_iter().filter(|_| value.kind == Kind::Instance(this.world.whole(*of)));
                    let case = case.kind.clone().of(arguments);
                    this.member(&case, &place.to_string(), Space::Field).ty
                }
                _ => Ty::default(),
            }),
            Term::Either(ref terms) => Ty::union(self.all(file, terms)),
            Term::List(ref terms) => Kind::Holder.of([Ty::union(self.all(file, terms))]),
            Term::Map(key, value) => Kind::Map.of(self.all(file, &[key, value])),
            Term::Tuple(ref terms) => Kind::Tuple.of(self.all(file, terms)),
            Term::Function(result) => Kind::Closure.of([self.ty(file, result)]),
            Term::Generic(ref name, bound) => Kind::Generic(name.clone()).of(bound.map(|it| self.ty(file, it))),
            Term::OwnType(offset) => self.own_type(file, offset),
            Term::Super(offset) => match self.own_type(file, offset).kind {
                Kind::Type(class) => Kind::Super(class).into(),
                _ => Ty::default(),
            },
            Term::Unknown | Term::Record(_) | Term::Name { .. } | Term::Member { .. } | Term::Provider(..) => {
                Ty::default()
            }
        }
    }

    /// Applies `step` to each thing that a term may be.
    fn each(&mut self, file: usize, term: TermId, mut step: impl FnMut(&mut Self, &Ty) -> Ty) -> Ty {
        Ty::union(self.ty(file, term).choices().iter().map(|choice| step(self, choice)))
    }

    pub fn instance_of(&mut self, file: usize, term: TermId) -> Ty {
        let ty = self.ty(file, term);
        self.world.instance(&ty)
    }

    fn defined(&mut self, of: DefinitionRef) -> Ty {
        let details = self.world.details(of);
        match (self.world.definition(of).kind, details.stated, details.inside) {
            (DefinitionKind::Function | DefinitionKind::Method | DefinitionKind::Macro, ..) => {
                Kind::Function(of).into()
            }
            (DefinitionKind::Module, None, Some(scope)) => Kind::Module(Module::Inline(of.file, scope)).into(),
            (DefinitionKind::Module | DefinitionKind::Type, Some(stated), _) => self.ty(of.file, stated),
            _ if details.is_alias => Ty::default(),
            _ => Kind::Type(of).into(),
        }
    }

    pub fn own_type(&mut self, file: usize, offset: u32) -> Ty {
        let facts = self.world.facts(file);
        let mut around = facts.nest.around(offset).map(|scope| &facts.scopes[scope]);
        match around.find(|scope| scope.kind == ScopeKind::Type).map(|scope| (scope.owner, scope.definition)) {
            Some((Some(owner), _)) => self.ty(file, owner),
            Some((_, Some(definition))) => Kind::Type(self.world.whole(DefinitionRef { file, definition })).into(),
            _ => Ty::default(),
        }
    }

    fn apply(&mut self, to: &Ty, file: usize, arguments: &[TermId]) -> Ty {
        let arguments = self.all(file, arguments);
        let mut generics = Vec::new();
        collect_generics(to, &mut generics);
        match to.kind {
            Kind::Function(_) => to.clone(),
            Kind::Builtin(_) => to.kind.clone().of(to.parts.iter().cloned().chain(arguments)),
            Kind::Type(_) | Kind::Foreign(..) if to.parts.is_empty() => to.kind.clone().of(arguments),
            // An alias, whose parameters are taken in the order that it uses them.
            _ => to.with_arguments(&|name| arguments.get(generics.iter().position(|it| *it == name)?).cloned()),
        }
    }

    fn call(&mut self, callee: &Ty, file: usize, arguments: &[TermId]) -> Ty {
        match &callee.kind {
            Kind::Foreign(..) | Kind::Builtin(_) => {
                let arguments = self.all(file, arguments);
                self.outside_call(callee, &arguments)
            }
            // A conversion, if it is a type.
            Kind::Outside | Kind::Holder | Kind::Map => self.world.instance(callee),
            _ => self.result_of(callee),
        }
    }

    /// What calling a value gives, whatever the arguments.
    pub fn result_of(&mut self, callee: &Ty) -> Ty {
        match &callee.kind {
            Kind::Function(function) => self.result(*function, &callee.part(0)),
            Kind::Closure => callee.part(0),
            Kind::Type(_) => self.world.instance(callee),
            Kind::Generic(_) => self.result_of(&callee.part(0)),
            Kind::Instance(_) => match self.member(callee, self.world.language.words.call_member, Space::Value).ty.kind
            {
                Kind::Function(function) => self.result(function, callee),
                _ => Ty::default(),
            },
            _ => Ty::default(),
        }
    }

    pub fn result(&mut self, function: DefinitionRef, receiver: &Ty) -> Ty {
        let (details, facts) = (self.world.details(function), self.world.facts(function.file));
        let returns = details.inside.map_or(&[][..], |scope| &facts.scopes[scope].returns);
        let result = match details.stated {
            Some(stated) => self.instance_of(function.file, stated),
            None if returns.is_empty() => Ty::default(),
            None => Ty::union(self.all(function.file, &returns[..returns.len().min(MOST_RETURNS)])),
        };
        self.world.seen_from(receiver, &result)
    }
}

fn collect_generics<'t>(ty: &'t Ty, names: &mut Vec<&'t fallow_syntax::Name>) {
    match &ty.kind {
        Kind::Generic(name) if !names.contains(&name) => names.push(name),
        _ => ty.parts.iter().for_each(|part| collect_generics(part, names)),
    }
}
