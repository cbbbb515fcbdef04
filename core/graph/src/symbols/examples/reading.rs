//! Evaluates terms with their forms: intersections, `this`, `Omit` and its kin, and what a place expects.

use std::rc::Rc;

use fallow_syntax::{DeclKind, Form, Name, Term, TermId, TermList};
use rustc_hash::FxHashMap;

use super::meaning::Meaning;
use super::{DeclRef, SymbolGraph, UnitId, is_among};
use crate::symbols::builtins::{self, Collection};
use crate::symbols::infer::Inference;
use crate::symbols::ty::{Bindings, Ty, bind, bound};

/// Steps for one question.
const FUEL: u32 = 6000;
const MAX_DEPTH: u32 = 160;
/// Chained calls of overloads multiply the alternatives.
const MAX_ALTERNATIVES: usize = 48;

/// Types of dependencies that have about the members of their first argument.
const SIMILAR: &str = "Exclude Extract PropsWithChildren PropsWithRef ParentProps Simplify Prettify Merge Except \
    ToRefs SetOptional SetRequired PartialDeep DeepPartial DeepReadonly UnwrapRef MaybeRef MaybePromise";
const COMPONENTS: &str = "FC FunctionComponent ComponentType Component PureComponent ParentComponent VoidComponent";

/// The type parameter under which the receiver of a member is bound.
pub(super) const THIS: DeclRef =
    DeclRef { unit: UnitId::from_raw_unchecked(u32::MAX), decl: fallow_syntax::DeclId::from_raw_unchecked(0) };

#[derive(Default)]
pub(in crate::symbols) struct Reading {
    depth: u32,
    /// The aliases whose text is being read, so that one which names itself comes to an end.
    aliases: Vec<DeclRef>,
    /// The terms of examples, which chains of calls ask for again and again.
    known: FxHashMap<(UnitId, TermId), Ty>,
    /// What each alias without type parameters means.
    plain_aliases: FxHashMap<DeclRef, Ty>,
}

/// What only close reading tells of a type.
#[derive(Debug)]
pub(in crate::symbols) enum Exact {
    All(Vec<Ty>),
    Text(Name),
    Tuple(Vec<Ty>),
    /// With only these members, or without them.
    Filtered {
        inner: Ty,
        keys: Vec<Name>,
        keeps: bool,
    },
    /// With no member required.
    Optional(Ty),
    /// A component of some framework, with its props.
    Component(Ty),
    /// A function of some framework that gives this.
    Getter(Ty),
    /// A written type argument, worked out when it is needed. Only bindings hold one.
    Lazy {
        unit: UnitId,
        term: TermId,
        bindings: Bindings,
        aliases: Vec<DeclRef>,
    },
}

impl From<Exact> for Ty {
    fn from(exact: Exact) -> Self {
        Self::Exact(Rc::new(exact))
    }
}

/// Probably `ty`.
pub(super) fn loose(ty: Ty) -> Ty {
    Ty::union([ty, Ty::Unknown])
}

fn capped(ty: Ty) -> Ty {
    match ty.parts().get(..MAX_ALTERNATIVES) {
        Some(first) => loose(Ty::union(first.iter().cloned())),
        None => ty,
    }
}

/// The items of the lists among the alternatives: those at one place, or all.
pub(super) fn item_of(list: &Ty, at: Option<usize>) -> Ty {
    Ty::union(list.parts().iter().filter_map(|part| match part {
        Ty::Collection(..) => Some(builtins::element(part)),
        Ty::Exact(exact) => match &**exact {
            Exact::Tuple(items) => Some(loose(match at.and_then(|at| items.get(at)) {
                Some(item) => item.clone(),
                None => Ty::union(items.iter().cloned()),
            })),
            Exact::Text(_) => None,
            _ => Some(Ty::Unknown),
        },
        Ty::Primitive | Ty::Instance { .. } | Ty::Value(..) => None,
        _ => Some(Ty::Unknown),
    }))
}

impl<'g> Inference<'g> {
    pub(super) fn reading(graph: &'g SymbolGraph<'g>) -> Self {
        let mut inference = Self::hopeful(graph);
        inference.reading = Some(Box::default());
        inference.refuel();
        inference
    }

    pub(super) fn refuel(&mut self) {
        self.fuel = FUEL;
    }

    fn state(&mut self) -> &mut Reading {
        self.reading.get_or_insert_default()
    }

    /// Takes a step that may lead back to itself.
    pub(super) fn deeper<T>(&mut self, given_up: T, step: impl FnOnce(&mut Self) -> T) -> T {
        if !self.spend() || self.state().depth == MAX_DEPTH {
            return given_up;
        }
        self.state().depth += 1;
        let found = step(self);
        self.state().depth -= 1;
        found
    }

    pub(in crate::symbols) fn read(&mut self, unit: UnitId, term: TermId, bindings: &Bindings) -> Ty {
        let is_kept = bindings.is_none() && self.graph.guest(unit).is_some();
        if is_kept && let Some(ty) = self.state().known.get(&(unit, term)) {
            return ty.clone();
        }
        let ty = capped(self.deeper(Ty::Unknown, |this| this.read_anew(unit, term, bindings)));
        if is_kept {
            self.state().known.insert((unit, term), ty.clone());
        }
        ty
    }

    fn read_anew(&mut self, unit: UnitId, term: TermId, bindings: &Bindings) -> Ty {
        let facts = self.graph.facts(unit);
        if let Some(form) = facts.form(term) {
            return self.read_form(unit, term, form, bindings);
        }
        match facts.terms[term] {
            // What a slot of JavaScript starts with.
            Term::Opaque(parts) if !self.graph.is_typed(unit) => loose(Ty::union(self.eval_all(unit, parts, bindings))),
            Term::Decl(_) | Term::Global(_) | Term::Import(..) | Term::Member(..) | Term::Union(_) => {
                let meanings = self.meanings(unit, term, bindings);
                self.value_of(&meanings)
            }
            Term::Instance(named, arguments) => {
                let meanings = self.meanings(unit, named, bindings);
                self.type_of(&meanings, unit, arguments, bindings)
            }
            Term::Call(..) | Term::New(..) => self.read_call(unit, term, bindings),
            Term::Element(list) => loose(item_of(&self.eval(unit, list, bindings), None)),
            _ => self.eval_plainly(unit, term, bindings),
        }
    }

    fn read_form(&mut self, unit: UnitId, term: TermId, form: Form, bindings: &Bindings) -> Ty {
        let names = &self.graph.facts(unit).names;
        match form {
            Form::Any(parts) => Ty::union(self.eval_all(unit, parts, bindings)),
            Form::All(parts) => Exact::All(self.eval_all(unit, parts, bindings)).into(),
            Form::Text(text) => Exact::Text(names[text].clone()).into(),
            Form::This => {
                bound(bindings, THIS).cloned().unwrap_or_else(|| loose(self.eval_plainly(unit, term, bindings)))
            }
            Form::Roughly(parts) => loose(Ty::union(self.eval_all(unit, parts, bindings))),
            Form::Mapped(sources) => loose(Exact::Optional(Ty::union(self.eval_all(unit, sources, bindings))).into()),
            Form::Dictionary(value) => Ty::collection(Collection::Record, loose(self.eval(unit, value, bindings))),
            Form::Tuple(items) => Exact::Tuple(self.eval_all(unit, items, bindings)).into(),
            Form::Argument(call, at) => self.expected_argument(unit, call, at.into(), bindings),
            Form::Props(component) => {
                let component = self.eval(unit, component, bindings);
                self.props_of(&component)
            }
            Form::Key(object, name) => {
                let object = self.eval(unit, object, bindings);
                let meanings = self.members_named(&object, &names[name]).0;
                self.value_of(&meanings)
            }
            Form::Item(list) => item_of(&self.eval(unit, list, bindings), None),
            Form::Result(function) => {
                let function = self.eval(unit, function, bindings);
                // The compiler lets a callback return more than it has to.
                loose(self.results_of(&function).awaited())
            }
            Form::Parameter(function, at) => {
                let function = self.eval(unit, function, bindings);
                let signatures = self.signatures(&function, false);
                self.parameter_at(&signatures, at.into())
            }
        }
    }

    /// What has the type that a name stands for, given the type arguments written in `unit`.
    pub(super) fn type_of(
        &mut self,
        meanings: &[Meaning],
        unit: UnitId,
        arguments: TermList,
        bindings: &Bindings,
    ) -> Ty {
        let graph = self.graph;
        let mut types: Vec<Ty> = (meanings.iter())
            .filter_map(|meaning| match meaning {
                Meaning::Decl(decl, outer) if graph.is_type(*decl) => {
                    Some(self.declared_type(*decl, outer, unit, arguments, bindings))
                }
                _ => None,
            })
            .collect();
        match types.len() {
            // A base class may be any expression.
            0 => self.value_of(meanings).map(|named| match named {
                Ty::Global(path) | Ty::Foreign(path) => self.library_type(path, unit, arguments, bindings),
                Ty::Value(decl, outer) if graph.is_type(*decl) => {
                    loose(self.declared_type(*decl, outer, unit, arguments, bindings))
                }
                _ => Ty::Unknown,
            }),
            1 => types.remove(0),
            _ => Exact::All(types).into(),
        }
    }

    fn declared_type(
        &mut self,
        decl: DeclRef,
        outer: &Bindings,
        unit: UnitId,
        arguments: TermList,
        bindings: &Bindings,
    ) -> Ty {
        let graph = self.graph;
        let declared = graph.decl(decl);
        if declared.kind == DeclKind::TypeParameter {
            return self.type_argument(decl, bindings);
        }
        // A type literal sees the type parameters around it.
        let mut inner = if graph.name(decl).is_empty() { outer.clone() } else { None };
        for (at, parameter) in self.type_parameters(decl).enumerate() {
            if let Some(&term) = graph.facts(unit).list(arguments).get(at) {
                let (bindings, aliases) = (bindings.clone(), self.state().aliases.clone());
                inner = bind(inner, parameter, Exact::Lazy { unit, term, bindings, aliases }.into());
            }
        }
        match declared.kind {
            DeclKind::Enum => Ty::Primitive,
            DeclKind::Alias if self.state().aliases.contains(&decl) => Ty::Unknown,
            DeclKind::Alias
                if inner.is_none()
                    && let Some(ty) = self.state().plain_aliases.get(&decl) =>
            {
                ty.clone()
            }
            DeclKind::Alias => {
                self.state().aliases.push(decl);
                let ty = self.eval(decl.unit, declared.ty, &inner);
                self.state().aliases.pop();
                // Inside another alias, or without fuel, it may have been cut short.
                if inner.is_none() && self.state().aliases.is_empty() && self.fuel > 0 {
                    self.state().plain_aliases.insert(decl, ty.clone());
                }
                ty
            }
            _ => Ty::Instance { decl, bindings: inner, is_exact: false },
        }
    }

    /// Only one that is written out is known for sure.
    fn type_argument(&mut self, parameter: DeclRef, bindings: &Bindings) -> Ty {
        match bound(bindings, parameter) {
            Some(Ty::Exact(exact)) if let Exact::Lazy { unit, term, bindings, aliases } = &**exact => {
                let inner = std::mem::replace(&mut self.state().aliases, aliases.clone());
                let ty = self.eval(*unit, *term, bindings);
                self.state().aliases = inner;
                ty
            }
            Some(inferred) if !matches!(inferred, Ty::Unknown) => loose(inferred.clone()),
            _ => {
                let default = self.graph.facts(parameter.unit).contract(parameter.decl).and_then(|it| it.fallback);
                // A bound may name its own parameter.
                let inner = bind(bindings.clone(), parameter, Ty::Outside);
                let terms = default.into_iter().chain([self.graph.decl(parameter).ty]);
                loose(Ty::union(terms.map(|term| self.eval(parameter.unit, term, &inner))))
            }
        }
    }

    fn library_type(&mut self, path: &str, unit: UnitId, arguments: TermList, bindings: &Bindings) -> Ty {
        let name = path.rsplit('.').next().unwrap_or(path);
        let terms = self.graph.facts(unit).list(arguments);
        let mut argument = |at: usize| terms.get(at).map_or(Ty::Unknown, |term| self.eval(unit, *term, bindings));
        match name {
            // What the project declares of a global type only adds to it.
            _ if terms.is_empty() => match self.outside_type(path, unit, arguments, bindings) {
                Ty::Outside => Ty::Outside,
                added => loose(added),
            },
            "Omit" | "Pick" => filtered(argument(0), &argument(1), name == "Pick"),
            "Partial" => Exact::Optional(argument(0)).into(),
            "NoInfer" | "Readonly" | "Required" | "NonNullable" => argument(0),
            "ReturnType" => {
                let function = argument(0);
                loose(self.results_of(&function))
            }
            "Accessor" | "Getter" | "Signal" => Exact::Getter(argument(0)).into(),
            "MaybeRefOrGetter" => {
                let value = argument(0);
                loose(Ty::union([value.clone(), Exact::Getter(value).into()]))
            }
            _ if is_among(name, SIMILAR) => loose(argument(0)),
            _ if is_among(name, COMPONENTS) => Exact::Component(argument(0)).into(),
            _ => self.outside_type(path, unit, arguments, bindings),
        }
    }
}

fn filtered(inner: Ty, keys: &Ty, keeps: bool) -> Ty {
    let text = |key: &Ty| match key {
        Ty::Exact(exact) if let Exact::Text(text) = &**exact => Some(text.clone()),
        _ => None,
    };
    match keys.parts().iter().filter(|key| !matches!(key, Ty::Nothing)).map(text).collect() {
        Some(keys) => Exact::Filtered { inner, keys, keeps }.into(),
        None if keeps => loose(Exact::Optional(inner).into()),
        None => {
            let keys = keys.parts().iter().filter_map(text).collect();
            loose(Exact::Optional(Exact::Filtered { inner, keys, keeps }.into()).into())
        }
    }
}
