//! What only navigation assumes about untyped code: a slot keeps its first value, and `exports` is the module.

use fallow_syntax::{Attachment, DeclKind, Form, Outline, Term, TermId};

use super::infer::Inference;
use super::ty::Ty;
use super::{DeclRef, SymbolGraph, UnitId};
use crate::{ExportRef, ModuleId};

impl SymbolGraph<'_> {
    pub(super) fn outline(&self, module: ModuleId) -> &Outline {
        &self.session.modules[module].facts.outline
    }

    /// What is assigned to the members of a value, or to the prototype of an instance.
    pub(super) fn attachments(&self, decl: DeclRef, is_instance: bool) -> impl Iterator<Item = &Attachment> {
        let all = self.outline(self.module_of(decl)).attached_at(self.decl(decl).offset);
        all.filter(move |it| it.is_on_prototype == is_instance)
    }

    /// The term of a variable or property, also where plain inference allows for any later assignment.
    pub(super) fn first_value(&self, slot: DeclRef) -> TermId {
        let (facts, declared) = (self.facts(slot.unit), self.decl(slot));
        let Term::Opaque(parts) = facts.terms[declared.ty] else { return declared.ty };
        let is_typed = self.session.modules[self.module_of(slot)].language.is_typescript();
        let values = match (declared.kind, facts.form(declared.ty)) {
            // A value that follows a type of its name.
            (DeclKind::Variable, Some(Form::Any(values))) => facts.list(values),
            (DeclKind::Property, None) if !is_typed => facts.list(parts),
            _ => &[],
        };
        match *values {
            [value] if !matches!(facts.terms[value], Term::Instance(..) | Term::Primitive) => value,
            _ => declared.ty,
        }
    }

    /// The values of an export that is declared, or assigned as in CommonJS.
    pub(super) fn values_of_export(&self, export: ExportRef) -> Vec<TermId> {
        let assigned = self.outline(export.module).assigned_export(&self.session.export(export).name);
        match self.term_of_export(export).filter(|term| *term != fallow_syntax::SymbolFacts::UNKNOWN) {
            Some(declared) => vec![declared],
            None => assigned.collect(),
        }
    }
}

impl Inference<'_> {
    pub(super) fn navigates(&self) -> bool {
        self.is_hopeful && self.reading.is_none()
    }

    /// The type of a term that plain inference knows nothing of.
    pub(super) fn assumed(&mut self, unit: UnitId, term: TermId) -> Option<Ty> {
        let facts = self.graph.facts(unit);
        match facts.terms[term] {
            Term::Global(_) | Term::Member(..) => self.own_module(unit, term),
            Term::Opaque(_) => {
                let Form::Argument(call, at) = facts.form(term)? else { return None };
                let (Term::Call(callee, _) | Term::New(callee, _)) = facts.terms[call] else { return None };
                Some(self.eval(unit, callee, &None).map(|callee| match callee {
                    Ty::Value(function, bindings) => self.parameter_type(*function, at, bindings),
                    _ => Ty::Unknown,
                }))
            }
            _ => None,
        }
    }

    /// The module itself, for `exports` and `module.exports`.
    fn own_module(&self, unit: UnitId, term: TermId) -> Option<Ty> {
        let (facts, id) = (self.graph.facts(unit), ModuleId::new(unit.index()));
        self.graph.session.modules.get(id).filter(|module| module.facts.module.is_commonjs)?;
        let is_global = |term, wanted| matches!(facts.terms[term], Term::Global(name) if facts.names[name] == wanted);
        let is_own = match facts.terms[term] {
            Term::Member(object, name) => facts.names[name] == "exports" && is_global(object, "module"),
            _ => is_global(term, "exports"),
        };
        is_own.then_some(Ty::Module(id))
    }

    /// What is assigned to `module.exports`, whose members are exports too.
    pub(super) fn module_value(&mut self, module: ModuleId) -> Ty {
        self.eval_each(module, &self.graph.outline(module).module_values)
    }

    pub(super) fn eval_each(&mut self, module: ModuleId, terms: &[TermId]) -> Ty {
        Ty::union(terms.iter().map(|term| self.eval(UnitId::new(module.index()), *term, &None)))
    }
}
