//! Which definitions an expression names, through imports, barrels, aliases and the types of receivers.

use fallow_syntax::{DeclKind, DefinitionKind, ExportSource, ImportId, Term, TermId};
use smallvec::SmallVec;

use super::infer::Inference;
use super::ty::Ty;
use super::{DeclRef, SymbolGraph, UnitId};
use crate::linked::DefinitionRef;
use crate::{ExportRef, ModuleId};

#[derive(Default)]
pub(super) struct Referents {
    pub definitions: SmallVec<[DefinitionRef; 2]>,
    /// It is a member of something that we cannot tell.
    pub is_unknown: bool,
}

pub(super) struct Search<'g> {
    inference: Inference<'g>,
    found: Referents,
}

impl<'g> Search<'g> {
    pub fn of_term(graph: &'g SymbolGraph<'g>, unit: UnitId, term: TermId) -> Referents {
        Self::run(graph, |search| search.term(unit, term))
    }

    pub fn of_member(graph: &'g SymbolGraph<'g>, unit: UnitId, receiver: TermId, name: &str) -> Referents {
        Self::run(graph, |search| search.member(unit, receiver, name))
    }

    fn run(graph: &'g SymbolGraph<'g>, start: impl FnOnce(&mut Self)) -> Referents {
        let mut search = Self { inference: Inference::hopeful(graph), found: Referents::default() };
        start(&mut search);
        search.found
    }

    fn term(&mut self, unit: UnitId, term: TermId) {
        if !self.inference.spend() {
            return self.found.is_unknown = true;
        }
        let facts = self.inference.graph.facts(unit);
        match facts.terms[term] {
            Term::Decl(decl) => self.declaration(DeclRef { unit, decl }),
            Term::Import(import, name) => {
                self.import(ModuleId::new(unit.index()), import, name.map(|name| facts.names[name].as_str()))
            }
            Term::Member(object, name) => self.member(unit, object, &facts.names[name]),
            Term::Union(parts) => facts.list(parts).iter().for_each(|part| self.term(unit, *part)),
            Term::Widened(inner) | Term::Applied(inner, _) => self.term(unit, inner),
            Term::Call(callee, arguments) => match (facts.terms[callee], facts.list(arguments).first()) {
                (Term::Member(function, name), _) if facts.names[name] == "bind" => self.term(unit, function),
                (Term::Member(_, name), Some(&function)) if facts.names[name] == "assign" => self.term(unit, function),
                (_, Some(&function)) if facts.is_wrapper(callee) => self.term(unit, function),
                _ => self.made_by(unit, term),
            },
            _ => {}
        }
    }

    /// The functions and classes that a call gives back.
    fn made_by(&mut self, unit: UnitId, call: TermId) {
        let graph = self.inference.graph;
        for part in self.inference.eval(unit, call, &None).parts() {
            if let Ty::Value(decl, _) = *part
                && matches!(graph.decl(decl).kind, DeclKind::Function | DeclKind::Method | DeclKind::Class)
            {
                self.declaration(decl);
            }
        }
    }

    /// Without a name it is the module itself, which in CommonJS can be a function.
    fn import(&mut self, module: ModuleId, import: ImportId, name: Option<&str>) {
        let session = self.inference.graph.session;
        for &target in &session.modules[module].links[import].targets {
            if name.is_some() || session.modules[target].facts.module.is_commonjs {
                self.exported(target, name.unwrap_or("default"));
            }
        }
    }

    fn exported(&mut self, module: ModuleId, name: &str) {
        let session = self.inference.graph.session;
        session.find_export(module, name).iter().for_each(|&export| self.export(export));
    }

    fn export(&mut self, export: ExportRef) {
        let graph = self.inference.graph;
        let facts = graph.session.export(export);
        match &facts.source {
            _ if !self.inference.spend() => {}
            ExportSource::Named(import, name) => self.import(export.module, *import, Some(name)),
            ExportSource::Namespace(_) => {}
            ExportSource::Local(_) => {
                let known = self.found.definitions.len();
                graph.term_of_export(export).inspect(|&term| self.term(UnitId::new(export.module.index()), term));
                if self.found.definitions.len() == known {
                    self.add(export.module, facts.offset);
                }
            }
        }
    }

    fn member(&mut self, unit: UnitId, receiver: TermId, name: &str) {
        let mut is_explained = false;
        for part in self.inference.eval(unit, receiver, &None).parts() {
            is_explained |= match part {
                Ty::Module(module) => {
                    self.exported(*module, name);
                    true
                }
                Ty::Value(decl, _) | Ty::Instance { decl, .. } => {
                    let members = self.inference.find_members(part, name);
                    members.iter().for_each(|(member, _)| self.declaration(*member));
                    !members.is_empty() || self.has_foreign_base(*decl)
                }
                Ty::Unknown | Ty::Nothing => false,
                // A project can put anything on `window`.
                Ty::Global(path) => !path.starts_with("window.") && !path.starts_with("globalThis."),
                _ => true,
            };
        }
        self.found.is_unknown |= !is_explained && !self.attached(unit, receiver, name);
    }

    /// Follows what was assigned to a member of the definition that `receiver` names, and tells whether anything was.
    fn attached(&mut self, unit: UnitId, receiver: TermId, name: &str) -> bool {
        let found = std::mem::take(&mut self.found);
        self.term(unit, receiver);
        let mut is_attached = false;
        for DefinitionRef { file, definition } in std::mem::replace(&mut self.found, found).definitions {
            let facts = &self.inference.graph.session.modules[ModuleId::new(file)].facts;
            for &(owner, member, value) in &facts.outline.attachments {
                if owner == definition && facts.symbols.names[member] == name {
                    self.term(UnitId::new(file), value);
                    is_attached = true;
                }
            }
        }
        is_attached
    }

    fn has_foreign_base(&self, decl: DeclRef) -> bool {
        let graph = self.inference.graph;
        graph.decl(decl).kind == DeclKind::Class && graph.ancestry(decl).foreign.iter().any(|base| !base.is_implemented)
    }

    /// A variable or property that only holds another definition leads on to that one.
    fn declaration(&mut self, decl: DeclRef) {
        let graph = self.inference.graph;
        let declared = graph.decl(decl);
        let is_own_unit = graph.template(decl.unit).is_none();
        let kind = is_own_unit.then(|| self.add(graph.module_of(decl), declared.offset)).flatten();
        let may_be_alias = matches!(kind, None | Some(DefinitionKind::Variable | DefinitionKind::Property));
        let holds_value = matches!(declared.kind, DeclKind::Variable | DeclKind::Property);
        if may_be_alias && holds_value {
            self.term(decl.unit, declared.ty);
        }
    }

    fn add(&mut self, module: ModuleId, offset: u32) -> Option<DefinitionKind> {
        let outline = &self.inference.graph.session.modules[module].facts.outline;
        let found = DefinitionRef { file: module.index(), definition: outline.anchored_at(offset)? };
        if !self.found.definitions.contains(&found) {
            self.found.definitions.push(found);
        }
        Some(outline.definitions[found.definition].kind)
    }
}
