//! The declarations of the project that an example writes out again.

use fallow_syntax::{DeclKind, NameId, Term, TermId, TermList};

use super::Check;
use crate::fit::{Manner, MisfitKind};
use crate::symbols::DeclRef;
use crate::symbols::examples::meaning::Meaning;
use crate::symbols::examples::scope::{Source, restated};
use crate::symbols::examples::trust::Trust;
use crate::symbols::ty::Ty;

impl Check<'_, '_> {
    pub(super) fn restatement(&mut self, name: NameId, binding: TermId) {
        let (graph, unit, text) = (self.graph, self.unit, &self.facts.names[name]);
        for copy in restated(self.facts, binding).into_iter().map(|decl| DeclRef { unit, decl }) {
            self.inference.refuel();
            let offset = graph.decl(copy).offset;
            let mut meanings = match self.guest.sources.get(&name) {
                Some(Source::Exported(modules)) => self.inference.exported_by(modules, text),
                Some(Source::Lacking(specifier)) => {
                    return self.misfit(offset, MisfitKind::MissingExport, specifier, text, false);
                }
                _ => return,
            };
            let is_alike =
                |it: &Meaning| !matches!(it, Meaning::Decl(real, _) if graph.is_type(*real) != graph.is_type(copy));
            if meanings.iter().any(is_alike) {
                meanings.retain(is_alike);
            }
            self.link(offset, &meanings, Manner::Restated, Trust::Assumed);
            let real = self.inference.type_of(&meanings, self.unit, TermList::default(), &None);
            let real = Ty::union([real, self.inference.value_of(&meanings)]);
            for member in self.written_members(copy) {
                self.inference.refuel();
                let (name, offset) = (graph.name(member), graph.decl(member).offset);
                let (meanings, surface) = self.inference.members_named(&real, name);
                if !self.link(offset, &meanings, Manner::Restated, Trust::Assumed) && !surface.owners.is_empty() {
                    self.misfit(offset, MisfitKind::MissingMember, text, name, false);
                }
            }
        }
    }

    /// Its own, or those of the literals that an alias is made of.
    fn written_members(&self, copy: DeclRef) -> Vec<DeclRef> {
        let declared = self.graph.decl(copy);
        let mut members: Vec<DeclRef> = self.graph.members(copy).collect();
        let mut pending = Vec::from_iter((declared.kind == DeclKind::Alias).then_some(declared.ty));
        while let Some(term) = pending.pop() {
            match self.facts.terms[term] {
                Term::Union(parts) => pending.extend(self.facts.list(parts)),
                Term::Instance(named, _) => pending.push(named),
                Term::Decl(decl) if self.graph.name(DeclRef { decl, ..copy }).is_empty() => {
                    members.extend(self.graph.members(DeclRef { decl, ..copy }))
                }
                _ => {}
            }
        }
        members
    }
}
