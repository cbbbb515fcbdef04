//! What calling or constructing gives, with type parameters inferred from the arguments.

use fallow_syntax::{DeclKind, Term, TermId};

use super::builtins;
use super::infer::Inference;
use super::ty::{Bindings, Ty, bind, bound};
use super::{DeclRef, UnitId};

impl Inference<'_> {
    pub(super) fn call(&mut self, unit: UnitId, callee: TermId, arguments: &[TermId], bindings: &Bindings) -> Ty {
        self.eval(unit, callee, bindings).map(|called| self.call_one(called, unit, callee, arguments, bindings))
    }

    /// `called` is one alternative of `callee`.
    pub(super) fn call_one(
        &mut self,
        called: &Ty,
        unit: UnitId,
        callee: TermId,
        arguments: &[TermId],
        bindings: &Bindings,
    ) -> Ty {
        let argument =
            |this: &mut Self, at: usize| arguments.get(at).map_or(Ty::Unknown, |term| this.eval(unit, *term, bindings));
        if let Some(ty) =
            self.is_hopeful.then(|| self.hoped_result(called, unit, callee, arguments, bindings)).flatten()
        {
            return ty;
        }
        match called {
            Ty::Value(decl, outer) => {
                let inferred = self.infer_parameters(*decl, outer, argument);
                self.result(*decl, inferred)
            }
            Ty::Method(kind, name, item) if arguments.len() < 2 => builtins::method_result(*kind, name, item, || {
                let callback = argument(self, 0);
                self.result_of(&callback)
            }),
            Ty::Global(name) => match self.graph.facts(unit).terms[callee] {
                Term::Applied(_, types) if !name.contains('.') => {
                    builtins::instance(name, self.eval_all(unit, types, bindings))
                }
                _ => builtins::function_result(name, arguments.len(), || argument(self, 0)),
            },
            _ => Ty::Unknown,
        }
    }

    fn result(&mut self, called: DeclRef, bindings: Bindings) -> Ty {
        let declared = self.graph.decl(called);
        match declared.kind {
            DeclKind::Class => Ty::Instance { decl: called, bindings, is_exact: true },
            DeclKind::Function if self.navigates() && self.graph.attachments(called, true).next().is_some() => {
                Ty::Instance { decl: called, bindings, is_exact: true }
            }
            DeclKind::Function | DeclKind::Method => self.eval(called.unit, declared.ty, &bindings),
            _ => Ty::Unknown,
        }
    }

    pub(super) fn result_of(&mut self, function: &Ty) -> Ty {
        function.map(|part| {
            if let Ty::Value(decl, bindings) = part { self.result(*decl, bindings.clone()) } else { Ty::Unknown }
        })
    }

    fn parameter_terms(&self, function: DeclRef) -> Vec<TermId> {
        self.graph
            .decl(function)
            .details
            .as_ref()
            .map_or_else(Vec::new, |details| self.graph.facts(function.unit).list(details.parameters).to_vec())
    }

    /// A type parameter that no argument gives away is unknown: its bound would hide what the caller really has.
    fn infer_parameters(
        &mut self,
        function: DeclRef,
        outer: &Bindings,
        argument: impl Fn(&mut Self, usize) -> Ty,
    ) -> Bindings {
        let mut bindings = outer.clone();
        for parameter in self.type_parameters(function).filter(|parameter| bound(outer, *parameter).is_none()) {
            let mut candidates = Vec::new();
            for (at, expected) in self.parameter_terms(function).into_iter().enumerate() {
                candidates.extend(self.unify(parameter, expected, &|this| argument(this, at)));
            }
            bindings = bind(bindings, parameter, Ty::union(candidates).widened());
        }
        bindings
    }

    /// What `parameter` must be for an argument to have the type `expected`: `T`, `T[]`, `() => T` or `new () => T`.
    fn unify(&mut self, parameter: DeclRef, expected: TermId, actual: &dyn Fn(&mut Self) -> Ty) -> Option<Ty> {
        let facts = self.graph.facts(parameter.unit);
        match facts.terms[expected] {
            Term::Instance(named, _) if facts.terms[named] == Term::Decl(parameter.decl) => Some(actual(self)),
            Term::Array(item) => self.unify(parameter, item, &|this| builtins::element(&actual(this))),
            Term::Decl(function) if facts.decls[function].kind == DeclKind::Function => {
                self.unify(parameter, facts.decls[function].ty, &|this| {
                    let function = actual(this);
                    this.result_of(&function)
                })
            }
            _ => None,
        }
    }

    pub(super) fn callback_parameter(&mut self, callee: &Ty, argument: u16, parameter: u16) -> Ty {
        match callee {
            Ty::Method(_, name, item) => builtins::callback_parameter(name, item, argument, parameter),
            Ty::Value(function, bindings) => {
                let open =
                    self.type_parameters(*function).fold(bindings.clone(), |all, own| bind(all, own, Ty::Unknown));
                let callback = self.parameter_type(*function, argument, &open);
                callback.map(|part| {
                    if let Ty::Value(decl, bindings) = part {
                        self.parameter_type(*decl, parameter, bindings)
                    } else {
                        Ty::Unknown
                    }
                })
            }
            _ => Ty::Unknown,
        }
    }

    pub(super) fn parameter_type(&mut self, function: DeclRef, at: u16, bindings: &Bindings) -> Ty {
        self.parameter_terms(function)
            .get(usize::from(at))
            .map_or(Ty::Unknown, |term| self.eval(function.unit, *term, bindings))
    }
}
