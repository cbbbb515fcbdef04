//! What a class extends and implements, at any distance.

use fallow_syntax::{DeclKind, Name, Term, TermId};

use super::infer::Inference;
use super::ty::Ty;
use super::{DeclRef, SymbolGraph, UnitId};

#[derive(Debug, Default)]
pub struct Ancestry {
    /// Classes and interfaces of the project, starting with the one asked about.
    pub known: Vec<DeclRef>,
    pub foreign: Vec<ForeignBase>,
}

/// A base class or interface whose members we cannot see.
#[derive(Debug, Clone)]
pub struct ForeignBase {
    /// Its last name, as in `Component` for `React.Component`; empty when it is computed.
    pub name: Name,
    pub is_implemented: bool,
}

impl SymbolGraph<'_> {
    pub fn ancestry(&self, decl: DeclRef) -> Ancestry {
        let mut ancestry = Ancestry { known: vec![decl], foreign: Vec::new() };
        let mut next = 0;
        while let Some(&current) = ancestry.known.get(next) {
            next += 1;
            let Some(details) = &self.decl(current).details else { continue };
            let facts = self.facts(current.unit);
            for (list, is_clause) in [(details.extends, false), (details.implements, true)] {
                for &base in facts.list(list) {
                    self.add_base(
                        current.unit,
                        base,
                        is_clause || self.decl(current).kind == DeclKind::Interface,
                        &mut ancestry,
                    );
                }
            }
        }
        ancestry
    }

    fn add_base(&self, unit: UnitId, base: TermId, is_implemented: bool, ancestry: &mut Ancestry) {
        let facts = self.facts(unit);
        let Term::Instance(named, _) = facts.terms[base] else { return };
        let ty = Inference::new(self).eval(unit, base, &None);
        let mut is_foreign = false;
        for part in ty.parts() {
            match part {
                Ty::Instance { decl, .. } if !ancestry.known.contains(decl) => ancestry.known.push(*decl),
                Ty::Instance { .. } => {}
                _ => is_foreign = true,
            }
        }
        let name = match facts.terms[named] {
            Term::Global(name) | Term::Member(_, name) | Term::Import(_, Some(name)) => facts.names[name].clone(),
            // The class inside a mixin extends its parameter; each user of the mixin lists what it passes.
            Term::Decl(decl)
                if facts.decls[decl].kind == DeclKind::Variable && is_mixin_parameter(facts, facts.decls[decl].ty) =>
            {
                return;
            }
            _ => Name::default(),
        };
        ancestry.foreign.extend(is_foreign.then_some(ForeignBase { name, is_implemented }));
    }
}

fn is_mixin_parameter(facts: &fallow_syntax::SymbolFacts, ty: TermId) -> bool {
    let Term::Instance(named, _) = facts.terms[ty] else { return false };
    matches!(facts.terms[named], Term::Decl(decl) if facts.decls[decl].kind == DeclKind::TypeParameter)
}
