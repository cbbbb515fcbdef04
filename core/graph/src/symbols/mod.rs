//! The symbol graph: which declaration a member read reaches, going by the type of its receiver.
//!
//! Types are worked out on demand from each file's terms, so a question about a few names touches little else. When
//! a receiver cannot be told, the answer says so, and callers fall back on the name.

mod builtins;
mod calls;
mod escapes;
mod examples;
mod exposure;
mod hierarchy;
mod hopeful;
mod infer;
mod linking;
mod loose;
mod referents;
mod ty;

use std::sync::OnceLock;

use fallow_host::parallel::prelude::*;
use fallow_syntax::{Access, Decl, DeclFlags, DeclId, DeclKind, SymbolFacts, TemplateSource, Term};
use rustc_hash::FxHashMap;

pub use escapes::{Destination, Escape};
pub use hierarchy::{Ancestry, ForeignBase};

use crate::{ExportRef, ModuleId, Session};
use infer::Inference;
use ty::Ty;

oxc_index::define_index_type! {
    /// A module, under its own index, a component's template, or an example in the docs.
    pub struct UnitId = u32;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DeclRef {
    pub unit: UnitId,
    pub decl: DeclId,
}

pub struct SymbolGraph<'s> {
    session: &'s Session,
    templates: Vec<TemplateUnit>,
    /// The interfaces of ambient files, by name.
    globals: OnceLock<FxHashMap<fallow_syntax::Name, Vec<DeclRef>>>,
    guests: examples::Guests,
}

struct TemplateUnit {
    host: DeclRef,
    /// `None` when the markup could not be read.
    facts: Option<SymbolFacts>,
}

/// What a member read reaches.
#[derive(Debug, Default)]
pub struct Reached {
    pub members: Vec<ReachedMember>,
    /// The receiver may be something we cannot tell, so any member of that name may be meant.
    pub by_name: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct ReachedMember {
    pub member: DeclRef,
    /// The class that the receiver is only declared to be; anything of its shape can stand in for it.
    pub declared_as: Option<DeclRef>,
}

impl<'s> SymbolGraph<'s> {
    pub fn new(session: &'s Session) -> Self {
        let declared = session
            .modules
            .iter_enumerated()
            .flat_map(|(id, module)| module.facts.symbols.templates.iter().map(move |template| (id, module, template)));
        let read = |(id, module, template): (ModuleId, &crate::Module, &fallow_syntax::Template)| TemplateUnit {
            host: DeclRef { unit: UnitId::new(id.index()), decl: template.class },
            facts: match &template.source {
                TemplateSource::Inline(markup) => SymbolFacts::of_template(markup),
                TemplateSource::File(path) => session
                    .project
                    .read_text(&module.path.dir().join(path))
                    .ok()
                    .and_then(|markup| SymbolFacts::of_template(&markup)),
            },
        };
        Self {
            session,
            globals: OnceLock::new(),
            guests: examples::Guests::default(),
            templates: declared.collect::<Vec<_>>().into_par_iter().map(read).collect(),
        }
    }

    /// Every unit with the module it belongs to.
    pub fn units(&self) -> Vec<(UnitId, ModuleId)> {
        let templates = self.templates.iter().enumerate().filter(|(_, template)| template.facts.is_some());
        let templates = templates
            .map(|(at, template)| (UnitId::new(self.session.modules.len() + at), self.module_of(template.host)));
        self.session.modules.indices().map(|module| (UnitId::new(module.index()), module)).chain(templates).collect()
    }

    pub fn facts(&self, unit: UnitId) -> &SymbolFacts {
        let of_guest = || self.guest(unit).map(|guest| &guest.facts.symbols);
        match self.template(unit).and_then(|template| template.facts.as_ref()).or_else(of_guest) {
            Some(facts) => facts,
            None => &self.session.modules[ModuleId::new(unit.index())].facts.symbols,
        }
    }

    fn template(&self, unit: UnitId) -> Option<&TemplateUnit> {
        self.templates.get(unit.index().checked_sub(self.session.modules.len())?)
    }

    /// Whether all the markup that can read members of `class` was understood.
    pub fn knows_templates(&self, class: DeclRef) -> bool {
        !self.decl(class).flags.contains(DeclFlags::OPEN)
            && !self.templates.iter().any(|template| template.facts.is_none() && template.host == class)
    }

    pub fn module_of(&self, decl: DeclRef) -> ModuleId {
        ModuleId::new(self.template(decl.unit).map_or(decl.unit, |template| template.host.unit).index())
    }

    pub fn decl(&self, decl: DeclRef) -> &Decl {
        &self.facts(decl.unit).decls[decl.decl]
    }

    pub fn name(&self, decl: DeclRef) -> &str {
        &self.facts(decl.unit).names[self.decl(decl).name]
    }

    pub fn members(&self, owner: DeclRef) -> impl Iterator<Item = DeclRef> + use<> {
        self.decl(owner).members().map(move |decl| DeclRef { decl, ..owner })
    }

    /// The classes and enums that an export is.
    pub fn declarations_of(&self, export: ExportRef) -> Vec<DeclRef> {
        let ty = Inference::new(self).export(export);
        ty.parts()
            .iter()
            .filter_map(|part| if let Ty::Value(decl, _) = part { Some(*decl) } else { None })
            .filter(|decl| self.is_class_or_enum(*decl))
            .collect()
    }

    fn is_class_or_enum(&self, decl: DeclRef) -> bool {
        matches!(self.decl(decl).kind, DeclKind::Class | DeclKind::Enum)
    }

    pub fn reached_by(&self, unit: UnitId, access: &Access) -> Reached {
        let mut inference = Inference::new(self);
        let name = &self.facts(unit).names[access.name];
        let mut reached = Reached::default();
        let mut is_explained = false;
        for part in inference.eval(unit, access.receiver, &None).parts() {
            match part {
                Ty::Unknown => reached.by_name = true,
                Ty::Value(..) | Ty::Instance { .. } => {
                    let found = inference.find_members(part, name);
                    // `this` is always an heir, never a look-alike.
                    let declared_as = match (part, self.facts(unit).terms[access.receiver]) {
                        (_, Term::Instance(..)) => None,
                        (Ty::Instance { decl, is_exact: false, .. }, _) => Some(*decl),
                        _ => None,
                    };
                    is_explained |= !found.is_empty();
                    // Narrowing by `instanceof`, `in` or a guard reaches members that the declared type lacks.
                    reached.by_name |= found.is_empty();
                    reached.members.extend(found.into_iter().map(|(member, _)| ReachedMember { member, declared_as }));
                }
                Ty::Nothing => {}
                Ty::Primitive => is_explained |= builtins::has_member(part, name),
                Ty::Module(_) | Ty::Foreign(_) => is_explained = true,
                builtin => {
                    is_explained = true;
                    reached.by_name |= !builtins::has_member(builtin, name);
                }
            }
        }
        reached.by_name |= !is_explained;
        reached
    }
}
