//! Everything that the holder of some exports can get at: through results, properties, parameters and bases.
//!
//! This follows what terms are made from rather than what they evaluate to, so it also sees through types that
//! inference gives up on. It errs towards exposed.

use fallow_syntax::{DeclFlags, ExportSource, ImportId, Name, Term, TermId};
use rustc_hash::FxHashSet;

use super::{DeclRef, SymbolGraph, UnitId};
use crate::{ExportRef, ModuleId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Export(ExportRef),
    Term(UnitId, TermId),
    Decl(DeclRef),
}

impl SymbolGraph<'_> {
    /// The classes and enums that can be reached from `exports`.
    pub fn exposed_by(&self, exports: impl Iterator<Item = ExportRef>) -> FxHashSet<DeclRef> {
        let mut pending: Vec<Item> = exports.map(Item::Export).collect();
        let (mut seen, mut exposed) = (FxHashSet::default(), FxHashSet::default());
        while let Some(item) = pending.pop() {
            if !seen.insert(item) {
                continue;
            }
            match item {
                Item::Export(export) => match &self.session.export(export).source {
                    ExportSource::Named(import, name) => {
                        self.queue_import(export.module, *import, Some(name), &mut pending)
                    }
                    ExportSource::Namespace(import) => self.queue_import(export.module, *import, None, &mut pending),
                    ExportSource::Local(_) => pending.extend(
                        self.term_of_export(export).map(|term| Item::Term(UnitId::new(export.module.index()), term)),
                    ),
                },
                Item::Term(unit, term) => self.queue_parts(unit, term, &mut pending),
                Item::Decl(decl) => {
                    exposed.extend(self.is_class_or_enum(decl).then_some(decl));
                    let (declared, facts) = (self.decl(decl), self.facts(decl.unit));
                    let lists = declared.details.iter().flat_map(|details| {
                        [details.parameters, details.type_parameters, details.extends, details.implements]
                    });
                    pending.extend(
                        lists
                            .flat_map(|list| facts.list(list))
                            .chain([&declared.ty])
                            .map(|term| Item::Term(decl.unit, *term)),
                    );
                    pending.extend(
                        self.members(decl)
                            .filter(|member| !self.decl(*member).flags.contains(DeclFlags::PRIVATE))
                            .map(Item::Decl),
                    );
                }
            }
        }
        exposed
    }

    fn queue_import(&self, module: ModuleId, import: ImportId, name: Option<&Name>, pending: &mut Vec<Item>) {
        for &target in &self.session.modules[module].links[import].targets {
            match name {
                Some(name) => pending.extend(self.session.find_export(target, name).iter().copied().map(Item::Export)),
                None => pending.extend(self.session.visible_exports(target).map(Item::Export)),
            }
        }
    }

    fn queue_parts(&self, unit: UnitId, term: TermId, pending: &mut Vec<Item>) {
        let facts = self.facts(unit);
        let module = ModuleId::new(unit.index());
        let (first, rest) = match facts.terms[term] {
            Term::Nothing | Term::Primitive | Term::Global(_) | Term::Host => return,
            Term::Decl(decl) => return pending.push(Item::Decl(DeclRef { unit, decl })),
            Term::Import(import, name) => {
                return self.queue_import(module, import, name.map(|name| &facts.names[name]), pending);
            }
            Term::Member(object, name) => match facts.terms[object] {
                Term::Import(import, None) => {
                    return self.queue_import(module, import, Some(&facts.names[name]), pending);
                }
                _ => (Some(object), None),
            },
            Term::Opaque(parts) | Term::Union(parts) => (None, Some(parts)),
            Term::Instance(first, rest)
            | Term::Applied(first, rest)
            | Term::Call(first, rest)
            | Term::New(first, rest) => (Some(first), Some(rest)),
            Term::Widened(inner)
            | Term::Element(inner)
            | Term::Awaited(inner)
            | Term::Promise(inner)
            | Term::Array(inner) => (Some(inner), None),
            Term::CallbackParameter { callee, .. } => (Some(callee), None),
        };
        pending
            .extend(rest.iter().flat_map(|list| facts.list(*list)).chain(&first).map(|term| Item::Term(unit, *term)));
    }
}
