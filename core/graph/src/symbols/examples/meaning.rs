//! The declarations that a name stands for, before it is known whether a value or a type is meant.

use fallow_syntax::{DeclFlags, DeclKind, ExportSource, ImportId, Name, Term, TermId};

use super::scope::Source;
use super::surface::Surface;
use super::{DeclRef, SymbolGraph, UnitId, unit_of};
use crate::fit::Spot;
use crate::symbols::infer::Inference;
use crate::symbols::ty::{Bindings, Ty};
use crate::{ExportRef, ModuleId};

#[derive(Debug, Clone)]
pub(super) enum Meaning {
    Decl(DeclRef, Bindings),
    /// An export with no named declaration of the project behind it.
    Export(ExportRef, Ty),
    Other(Ty),
}

impl Inference<'_> {
    /// None at all for a name that is not there.
    pub(super) fn meanings(&mut self, unit: UnitId, term: TermId, bindings: &Bindings) -> Vec<Meaning> {
        self.deeper(vec![Meaning::Other(Ty::Unknown)], |this| {
            let facts = this.graph.facts(unit);
            match facts.terms[term] {
                _ if facts.form(term).is_some() => vec![Meaning::Other(this.eval(unit, term, bindings))],
                Term::Decl(decl) => match this.graph.guest(unit).and_then(|guest| guest.guesses.get(&decl)) {
                    Some(source) => this.meanings_of(source, ""),
                    None => vec![Meaning::Decl(DeclRef { unit, decl }, bindings.clone())],
                },
                Term::Union(parts) => {
                    let mut of_part = |part: &TermId| or_unknown(this.meanings(unit, *part, bindings));
                    facts.list(parts).iter().flat_map(&mut of_part).collect()
                }
                Term::Import(import, name) => this.imported(unit, import, name.map(|name| &facts.names[name])),
                Term::Member(object, name) => {
                    let object = this.eval(unit, object, bindings);
                    this.members_named(&object, &facts.names[name]).0
                }
                Term::Global(name) => match this.graph.guest(unit).and_then(|guest| guest.sources.get(&name)) {
                    Some(source) => this.meanings_of(source, &facts.names[name]),
                    None => vec![Meaning::Other(Ty::Global(facts.names[name].clone()))],
                },
                _ => vec![Meaning::Other(this.eval(unit, term, bindings))],
            }
        })
    }

    fn meanings_of(&mut self, source: &Source, name: &str) -> Vec<Meaning> {
        match source {
            Source::Bound(unit, term, _) => self.meanings(*unit, *term, &None),
            Source::Exported(modules) => self.exported_by(modules, name),
            Source::Instance(decl) => {
                vec![Meaning::Other(Ty::Instance { decl: *decl, bindings: None, is_exact: false })]
            }
            Source::Lacking(_) => Vec::new(),
        }
    }

    fn imported(&mut self, unit: UnitId, import: ImportId, name: Option<&Name>) -> Vec<Meaning> {
        let (session, module) = (self.graph.session, ModuleId::new(unit.index()));
        let targets = match self.graph.guest(unit) {
            Some(guest) => guest.links[import].modules(),
            None => &session.modules[module].links[import].targets,
        };
        match name {
            _ if targets.is_empty() && self.graph.guest(unit).is_some() => vec![Meaning::Other(Ty::Unknown)],
            _ if targets.is_empty() => vec![Meaning::Other(self.import(module, import, name))],
            Some(name) => self.exported_by(targets, name),
            None => {
                // `module.exports` may be a function or a class.
                let whole = targets.iter().copied().filter(|it| session.modules[*it].facts.module.is_commonjs);
                let whole: Vec<_> = whole.filter(|it| !session.find_export(*it, "default").is_empty()).collect();
                let mut meanings = self.exported_by(&whole, "default");
                meanings.extend(targets.iter().map(|target| Meaning::Other(Ty::Module(*target))));
                meanings
            }
        }
    }

    pub(super) fn exported_by(&mut self, modules: &[ModuleId], name: &str) -> Vec<Meaning> {
        let (session, mut meanings) = (self.graph.session, Vec::new());
        for &module in modules {
            match session.find_export(module, name) {
                [] if name == "default" && session.modules[module].facts.module.is_commonjs => {
                    meanings.push(Meaning::Other(Ty::Module(module)))
                }
                exports => exports.iter().for_each(|&export| meanings.extend(self.behind(export))),
            }
        }
        meanings
    }

    pub(super) fn behind(&mut self, export: ExportRef) -> Vec<Meaning> {
        let (graph, unit) = (self.graph, unit_of(export.module));
        let meanings =
            self.deeper(vec![Meaning::Other(Ty::Unknown)], |this| match &graph.session.export(export).source {
                ExportSource::Named(import, name) => {
                    let meanings = this.imported(unit, *import, Some(name));
                    let mut targets = graph.session.modules[export.module].links[*import].targets.iter();
                    let is_broken = meanings.is_empty() && targets.all(|it| graph.session.lists_all_exports(*it));
                    if is_broken { meanings } else { or_unknown(meanings) }
                }
                ExportSource::Namespace(import) => this.imported(unit, *import, None),
                ExportSource::Local(_) => or_unknown(
                    graph.value_of_export(export).map_or_else(Vec::new, |term| this.meanings(unit, term, &None)),
                ),
            });
        let is_named = |meaning: &Meaning| match meaning {
            Meaning::Decl(decl, _) => !graph.name(*decl).is_empty(),
            other => matches!(other, Meaning::Export(..)),
        };
        if meanings.is_empty() || meanings.iter().any(is_named) {
            return meanings;
        }
        vec![Meaning::Export(export, self.value_of(&meanings))]
    }

    /// With what was seen of the types that were searched.
    pub(super) fn members_named(&mut self, object: &Ty, name: &str) -> (Vec<Meaning>, Surface) {
        let mut meanings = Vec::new();
        for part in object.parts() {
            match part {
                Ty::Module(module) => meanings.extend(self.exported_by(&[*module], name)),
                Ty::Global(path) if path == "import.meta" => {}
                Ty::Collection(..) | Ty::Global(_) | Ty::Foreign(_) => {
                    meanings.push(Meaning::Other(self.member(part, name)))
                }
                _ => {}
            }
        }
        let surface = self.surface(object, Some(name));
        for member in &surface.members {
            match self.graph.decl(member.owner).flags.contains(DeclFlags::NAMESPACE) {
                true => meanings.extend(self.meanings(member.decl.unit, self.graph.decl(member.decl).ty, &None)),
                false => meanings.push(Meaning::Decl(member.decl, member.bindings.clone())),
            }
        }
        if surface.members.is_empty() {
            meanings.extend(surface.values.iter().cloned().map(Meaning::Other));
        }
        if surface.is_vague && object.parts().iter().any(|part| !matches!(part, Ty::Global(_) | Ty::Foreign(_))) {
            meanings.push(Meaning::Other(Ty::Unknown));
        }
        (meanings, surface)
    }

    pub(super) fn value_of(&mut self, meanings: &[Meaning]) -> Ty {
        let graph = self.graph;
        Ty::union(meanings.iter().filter_map(|meaning| match meaning {
            Meaning::Decl(decl, _) if graph.is_only_type(*decl) => None,
            Meaning::Decl(decl, bindings) => Some(self.declaration(*decl, bindings)),
            Meaning::Export(_, ty) | Meaning::Other(ty) => Some(ty.clone()),
        }))
    }
}

fn or_unknown(meanings: Vec<Meaning>) -> Vec<Meaning> {
    if meanings.is_empty() { vec![Meaning::Other(Ty::Unknown)] } else { meanings }
}

impl SymbolGraph<'_> {
    pub(super) fn is_only_type(&self, decl: DeclRef) -> bool {
        matches!(self.decl(decl).kind, DeclKind::Interface | DeclKind::Alias | DeclKind::TypeParameter)
    }

    pub(super) fn is_type(&self, decl: DeclRef) -> bool {
        self.is_only_type(decl) || self.is_class_or_enum(decl)
    }

    fn value_of_export(&self, export: ExportRef) -> Option<TermId> {
        let (facts, name) = (self.facts(unit_of(export.module)), &self.session.export(export).name);
        let assigned = || facts.fine.as_ref()?.assigned_exports.iter().rfind(|it| facts.names[it.0] == *name);
        self.term_of_export(export)
            .filter(|term| *term != fallow_syntax::SymbolFacts::UNKNOWN)
            .or_else(|| Some(assigned()?.1))
    }

    /// The file, offset and name of what the project declares.
    pub(super) fn place(&self, meaning: &Meaning) -> Option<(ModuleId, u32, &str)> {
        match *meaning {
            Meaning::Decl(decl, _) if self.guest(decl.unit).is_none() && !self.name(decl).is_empty() => {
                Some((self.module_of(decl), self.decl(decl).offset, self.name(decl)))
            }
            Meaning::Export(export, _) => {
                let facts = self.session.export(export);
                Some((export.module, facts.offset, &facts.name))
            }
            _ => None,
        }
    }

    pub(super) fn spot(&self, meaning: &Meaning) -> Option<Spot> {
        let (module, offset, name) = self.place(meaning)?;
        let module = &self.session.modules[module];
        Some(Spot { path: module.path.clone(), offset: module.facts.lines.source_offset(offset), name: name.into() })
    }

    /// Whether `later` is a further overload or accessor of what `earlier` declares.
    pub(super) fn is_repeat(&self, earlier: &Meaning, later: &Meaning) -> bool {
        let (Meaning::Decl(first, _), Meaning::Decl(second, _)) = (earlier, later) else { return false };
        if first.unit != second.unit || self.guest(first.unit).is_some() {
            return false;
        }
        let outline = &self.session.modules[self.module_of(*first)].facts.outline;
        let definition = |decl: &DeclRef| outline.anchored_at(self.decl(*decl).offset);
        first == second || definition(first).is_some_and(|it| Some(it) == definition(second))
    }
}
