//! Which definitions an expression names, through imports, barrels, aliases and the types of receivers.

use fallow_syntax::{DeclFlags, DeclKind, DefinitionKind, ExportSource, ImportId, Term, TermId};
use smallvec::SmallVec;

use super::builtins::Collection;
use super::infer::Inference;
use super::ty::Ty;
use super::{DeclRef, SymbolGraph, UnitId, hopeful};
use crate::linked::DefinitionRef;
use crate::{ExportRef, ModuleId};

#[derive(Default)]
pub(super) struct Referents {
    pub definitions: SmallVec<[DefinitionRef; 2]>,
    /// It is a member of something that we cannot tell.
    pub is_unknown: bool,
    /// It is a member of an interface or a type literal, for which anything of that shape can stand in.
    pub is_signature: bool,
    /// The classes among the definitions.
    pub classes: SmallVec<[DeclRef; 1]>,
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

    pub fn of_export(graph: &'g SymbolGraph<'g>, export: ExportRef) -> Referents {
        Self::run(graph, |search| search.export(export))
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
                (_, Some(&loader)) if hopeful::is_lazy(&self.inference.eval(unit, callee, &None)) => {
                    self.loaded_by(unit, loader)
                }
                _ => self.made_by(unit, term),
            },
            _ => {}
        }
    }

    /// The component that a function, or the `loader` among some options, promises.
    fn loaded_by(&mut self, unit: UnitId, loader: TermId) {
        let graph = self.inference.graph;
        let is_object = |ty: &Ty| matches!(ty, Ty::Value(decl, _) if graph.decl(*decl).kind == DeclKind::Object);
        let given = self.inference.eval(unit, loader, &None);
        let loader = if is_object(&given) { self.inference.member(&given, "loader") } else { given };
        let promised = self.inference.result_of(&loader);
        for promise in promised.parts().iter().filter(|it| matches!(it, Ty::Collection(Collection::Promise, _))) {
            for loaded in promise.awaited().parts() {
                match loaded {
                    Ty::Value(component, _) if !is_object(loaded) => self.declaration(*component),
                    _ => _ = self.member_of(loaded, "default"),
                }
            }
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

    /// Tells whether the module is known to have the name, or known to lack it.
    fn exported(&mut self, module: ModuleId, name: &str) -> bool {
        let session = self.inference.graph.session;
        let exports = session.find_export(module, name);
        exports.iter().for_each(|&export| self.export(export));
        if !exports.is_empty() || !session.modules[module].facts.module.is_commonjs || name == "default" {
            return true;
        }
        let whole = self.inference.module_value(module);
        self.member_of(&whole, name)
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
                for value in graph.values_of_export(export) {
                    self.term(UnitId::new(export.module.index()), value);
                }
                if self.found.definitions.len() == known {
                    self.add(export.module, facts.offset);
                }
            }
        }
    }

    fn member(&mut self, unit: UnitId, receiver: TermId, name: &str) {
        let object = self.inference.eval(unit, receiver, &None);
        let is_explained = self.member_of(&object, name) || self.attached(unit, receiver, name);
        self.found.is_unknown |= !is_explained;
    }

    /// Tells whether the type explains the member.
    fn member_of(&mut self, object: &Ty, name: &str) -> bool {
        let mut is_explained = false;
        for part in object.parts() {
            is_explained |= match part {
                Ty::Module(module) => self.exported(*module, name),
                Ty::Value(decl, _) | Ty::Instance { decl, .. } => {
                    self.declared_member(part, *decl, name)
                        || self.added_member(part, *decl, name)
                        || self.has_foreign_base(*decl)
                }
                Ty::Unknown | Ty::Nothing => false,
                // A project can put anything on `window`.
                Ty::Global(path) => !path.starts_with("window.") && !path.starts_with("globalThis."),
                _ => true,
            };
        }
        is_explained
    }

    fn declared_member(&mut self, object: &Ty, owner: DeclRef, name: &str) -> bool {
        let graph = self.inference.graph;
        let mut members = self.inference.find_members(object, name.strip_prefix('#').unwrap_or(name));
        // `#x` and `x` are declared under one name, and only their definitions tell them apart.
        let is_spelled_so = |member: DeclRef| {
            let outline = graph.outline(graph.module_of(member));
            outline.anchored_at(graph.decl(member).offset).is_none_or(|it| outline.definitions[it].name == name)
        };
        if members.len() > 1 && members.iter().any(|(member, _)| is_spelled_so(*member)) {
            members.retain(|(member, _)| is_spelled_so(*member));
        }
        members.iter().for_each(|(member, _)| self.declaration(*member));
        self.found.is_signature |= !members.is_empty() && graph.decl(owner).kind == DeclKind::Interface;
        !members.is_empty()
    }

    /// A member that is assigned to an object or a prototype, or spread into a literal.
    fn added_member(&mut self, object: &Ty, owner: DeclRef, name: &str) -> bool {
        let graph = self.inference.graph;
        let (declared, facts) = (graph.decl(owner), graph.facts(owner.unit));
        let attachments = graph.attachments(owner, matches!(object, Ty::Instance { .. }));
        let values = Vec::from_iter(attachments.filter(|it| facts.names[it.name] == name).map(|it| it.value));
        values.iter().for_each(|value| self.term(owner.unit, *value));
        match facts.terms[declared.ty] {
            Term::Opaque(spread)
                if values.is_empty()
                    && declared.kind == DeclKind::Object
                    && declared.flags.contains(DeclFlags::OPEN) =>
            {
                let (known, sources) =
                    (self.found.definitions.len(), self.inference.eval_all(owner.unit, spread, &None));
                // A later spread hides an earlier one.
                sources.iter().rev().any(|source| self.member_of(source, name) && self.found.definitions.len() > known)
            }
            _ => !values.is_empty(),
        }
    }

    /// Follows what was assigned to a member of the definition that `receiver` names, and tells whether anything was.
    fn attached(&mut self, unit: UnitId, receiver: TermId, name: &str) -> bool {
        let found = std::mem::take(&mut self.found);
        self.term(unit, receiver);
        let mut is_attached = false;
        for DefinitionRef { file, definition } in std::mem::replace(&mut self.found, found).definitions {
            let facts = &self.inference.graph.session.modules[ModuleId::new(file)].facts;
            for attachment in facts.outline.attached_to(definition) {
                if !attachment.is_on_prototype && facts.symbols.names[attachment.name] == name {
                    self.term(UnitId::new(file), attachment.value);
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
            self.term(decl.unit, graph.first_value(decl));
        } else if let (Some(DefinitionKind::Class), true) = (kind, holds_value) {
            let value = self.inference.declaration(decl, &None);
            let classes =
                value.parts().iter().filter_map(|it| if let Ty::Value(class, _) = it { Some(*class) } else { None });
            self.found.classes.extend(classes);
        } else if declared.kind == DeclKind::Class {
            self.found.classes.push(decl);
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
