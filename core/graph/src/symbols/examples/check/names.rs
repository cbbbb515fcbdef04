//! The names, imports and members that an example writes.

use fallow_syntax::{DeclKind, ImportId, Naming, Purpose, Term, TermId, package_name};

use super::{Check, UNIVERSAL_MEMBERS};
use crate::ModuleId;
use crate::fit::{Manner, MisfitKind};
use crate::symbols::examples::custom::imported;
use crate::symbols::examples::entries::Destination;
use crate::symbols::examples::meaning::Meaning;
use crate::symbols::examples::scope::Source;
use crate::symbols::examples::trust::Trust;
use crate::symbols::examples::{Guest, is_among};
use crate::symbols::ty::Ty;
use crate::symbols::{DeclRef, UnitId};

impl<'g> Check<'_, 'g> {
    pub(super) fn naming(&mut self, naming: &Naming) {
        self.inference.refuel();
        let trust = self.graph.trust(self.unit, naming.term);
        let (mut meanings, subject) = match self.facts.terms[naming.term] {
            Term::Member(object, _) => self.member(naming, object, trust),
            _ => self.plain_name(naming),
        };
        // Of a type and a value with one name, the one that is meant.
        let is_meant = |meaning: &Meaning| match (meaning, naming.purpose) {
            (Meaning::Decl(decl, _), Purpose::Type) => self.graph.is_type(*decl),
            (Meaning::Decl(decl, _), Purpose::Value | Purpose::Apply | Purpose::Call(_)) => {
                !self.graph.is_only_type(*decl)
            }
            _ => true,
        };
        if meanings.iter().any(is_meant) || trust == Trust::Assumed {
            meanings.retain(is_meant);
        }
        let manner = match naming.purpose {
            Purpose::Import => Manner::Imported,
            Purpose::Apply | Purpose::Call(_) => Manner::Called,
            _ => Manner::Named,
        };
        self.link(naming.offset, &meanings, manner, trust);
        if let Purpose::Call(arguments) = naming.purpose {
            self.arguments(naming, arguments, &subject, trust);
        }
        self.subjects.push((naming.offset, subject));
    }

    fn plain_name(&mut self, naming: &Naming) -> (Vec<Meaning>, String) {
        let written = &self.facts.names[naming.name];
        let (unit, term) = self.binding(naming.term);
        let facts = self.graph.facts(unit);
        let import = self.graph.guest(unit).and_then(|guest| Some((guest, imported(facts, term)?)));
        // A variable that only holds what was required, or a method taken from a result, stands for that.
        let term = match facts.terms[term] {
            Term::Decl(decl) if facts.decls[decl].kind == DeclKind::Variable && self.graph.guest(unit).is_some() => {
                let is_call = matches!(naming.purpose, Purpose::Call(_) | Purpose::Apply);
                if is_call || import.is_some() { facts.decls[decl].ty } else { term }
            }
            _ => term,
        };
        let meanings = self.inference.meanings(unit, term, &None);
        let export = import.and_then(|(_, (_, export))| export).map(|export| &facts.names[export]);
        match (import, self.guest.sources.get(&naming.name), self.facts.terms[naming.term]) {
            // In the example that imports it, the import is the one place to tell.
            (Some((guest, (import, Some(name)))), ..) if unit != self.unit || naming.purpose == Purpose::Import => {
                self.imported_name(naming, guest, import, &facts.names[name], meanings.is_empty())
            }
            (Some((guest, (import, Some(name)))), ..)
                if matches!(naming.purpose, Purpose::Value | Purpose::Apply | Purpose::Call(_))
                    && self.is_exported_as_type(guest.links[import].modules(), &facts.names[name]) =>
            {
                let specifier = &guest.facts.imports[import].specifier;
                self.misfit(naming.offset, MisfitKind::MissingExport, specifier, &facts.names[name], false)
            }
            (None, Some(Source::Lacking(specifier)), Term::Global(_)) => {
                self.misfit(naming.offset, MisfitKind::MissingExport, specifier, written, false)
            }
            _ => {}
        }
        (meanings, export.filter(|export| *export != "default").unwrap_or(written).to_string())
    }

    fn imported_name(&mut self, naming: &Naming, guest: &Guest, import: ImportId, name: &str, is_missing: bool) {
        let (specifier, link) = (&guest.facts.imports[import].specifier, &guest.links[import]);
        match link {
            Destination::Nowhere | Destination::Missing { is_sure: false } => {
                self.misfit(naming.offset, MisfitKind::MissingModule, package_name(specifier), specifier, false)
            }
            Destination::Missing { .. } if naming.purpose != Purpose::Import => {
                self.misfit(naming.offset, MisfitKind::MissingModule, package_name(specifier), specifier, false)
            }
            Destination::Package(modules) | Destination::File(modules)
                if is_missing && !self.may_be_foreign(modules) =>
            {
                let is_stated = naming.purpose == Purpose::Import && matches!(link, Destination::Package(_));
                let is_sure = is_stated && self.surely_lack(modules, name);
                self.misfit(naming.offset, MisfitKind::MissingExport, specifier, name, is_sure);
            }
            _ => {}
        }
    }

    fn may_be_foreign(&self, modules: &[ModuleId]) -> bool {
        modules.iter().any(|module| self.graph.session.forwards_foreign(*module))
    }

    /// `export type { Level }` leaves an enum or a class out of the build.
    fn is_exported_as_type(&self, modules: &[ModuleId], name: &str) -> bool {
        let session = self.graph.session;
        let mut exports = modules.iter().flat_map(|module| session.find_export(*module, name)).peekable();
        exports.peek().is_some() && exports.all(|export| session.is_type(*export))
    }

    fn surely_lack(&self, modules: &[ModuleId], name: &str) -> bool {
        let session = self.graph.session;
        // The default import of a build in CommonJS is the whole module.
        let is_only_esm = |module: ModuleId| {
            let manifest = &session.project.packages[session.modules[module].package].manifest;
            let has_require = |value: &&fallow_syntax::Value| value.get("require").is_some();
            manifest.text("type") == Some("module") && !manifest.value.descendants().iter().any(has_require)
        };
        modules.iter().all(|&module| {
            session.find_export(module, name).is_empty()
                && session.lists_all_exports(module)
                && (name != "default" || is_only_esm(module))
        }) && !self.graph.guests.augmentations.contains_key(name)
    }

    fn member(&mut self, naming: &Naming, object: TermId, trust: Trust) -> (Vec<Meaning>, String) {
        let name = self.facts.names[naming.name].as_str();
        let ty = self.inference.eval(self.unit, object, &None);
        let (meanings, surface) = self.inference.members_named(&ty, name);
        let modules = ty.parts().iter().filter_map(|part| if let Ty::Module(it) = part { Some(*it) } else { None });
        let modules: Vec<ModuleId> = modules.collect();
        let owner =
            surface.owners.iter().map(|owner| self.graph.name(*owner)).find(|owner| !matches!(*owner, "" | "default"));
        let owner = owner.unwrap_or_else(|| self.written(object));
        let is_found = meanings.iter().any(|meaning| !matches!(meaning, Meaning::Other(_)));
        let is_ours = (!modules.is_empty() || !surface.owners.is_empty()) && !self.may_be_foreign(&modules);
        if is_ours && !is_found && !is_among(name, UNIVERSAL_MEMBERS) {
            let is_function = |part: &Ty| matches!(part, Ty::Value(..)) && matches!(name, "name" | "length");
            let is_closed = !(surface.is_open || surface.may_be_builtin || ty.parts().iter().any(is_function));
            if modules.is_empty() {
                let is_sure = is_closed && trust == Trust::Stated && !self.may_be_heir(&ty, name);
                self.misfit(naming.offset, MisfitKind::MissingMember, owner, name, is_sure);
            } else {
                let whole = self.whole_import(object);
                // Whichever part of the package the page means by the name, none has it.
                let is_nowhere = || {
                    let package = self.graph.session.modules[modules[0]].package;
                    let mut entries = self.entries.all.iter().filter(|entry| entry.package == package);
                    whole.is_some_and(|(_, link)| matches!(link, Destination::Package(_)))
                        && entries.all(|entry| self.surely_lack(&entry.modules, name))
                };
                let is_sure = is_closed
                    && self.surely_lack(&modules, name)
                    && (trust == Trust::Stated || trust == Trust::Likely && is_nowhere());
                let subject = whole.map_or(self.written(object), |(specifier, _)| specifier);
                self.misfit(naming.offset, MisfitKind::MissingExport, subject, name, is_sure);
            }
        }
        (meanings, if modules.is_empty() && !owner.is_empty() { format!("{owner}.{name}") } else { name.to_owned() })
    }

    /// The last name in an expression.
    fn written(&self, mut term: TermId) -> &'g str {
        let facts = self.facts;
        loop {
            match facts.terms[term] {
                Term::Member(_, name) | Term::Global(name) | Term::Import(_, Some(name)) => return &facts.names[name],
                Term::Decl(decl) => return &facts.names[facts.decls[decl].name],
                Term::Call(inner, _) | Term::New(inner, _) | Term::Applied(inner, _) | Term::Awaited(inner) => {
                    term = inner
                }
                _ => return "",
            }
        }
    }

    /// Only what comes straight from `new` is surely no more than its type says.
    fn may_be_heir(&self, ty: &Ty, name: &str) -> bool {
        let declared =
            |part: &Ty| if let Ty::Instance { decl, is_exact: false, .. } = part { Some(*decl) } else { None };
        let owners: Vec<DeclRef> = ty.parts().iter().filter_map(declared).collect();
        !owners.is_empty() && self.graph.has_heir_with(&owners, name)
    }

    /// The binding that a name means, in this example or another.
    fn binding(&self, term: TermId) -> (UnitId, TermId) {
        match self.facts.terms[term] {
            Term::Global(name) if let Some(&Source::Bound(unit, term, _)) = self.guest.sources.get(&name) => {
                (unit, term)
            }
            _ => (self.unit, term),
        }
    }

    /// The specifier of a name that is bound to an import, and where that leads.
    fn whole_import(&self, object: TermId) -> Option<(&'g str, &'g Destination)> {
        let (unit, term) = self.binding(object);
        let guest = self.graph.guest(unit)?;
        let (import, _) = imported(&guest.facts.symbols, term)
            .filter(|_| !matches!(guest.facts.symbols.terms[term], Term::Member(..)))?;
        Some((&guest.facts.imports[import].specifier, &guest.links[import]))
    }
}
