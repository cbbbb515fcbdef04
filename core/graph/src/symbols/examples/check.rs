//! Links what an example names and passes to the project, and notes what does not fit.

use fallow_syntax::{
    Arguments, DeclKind, Form, ImportId, Literal, Name, Naming, Purpose, SymbolFacts, Term, TermId, TermList,
    package_name,
};
use rustc_hash::FxHashSet;

use super::custom::imported;
use super::entries::{Destination, Entries};
use super::meaning::Meaning;
use super::scope::{Source, restated};
use super::trust::Trust;
use super::{DeclRef, Guest, SymbolGraph, UnitId, is_among};
use crate::ModuleId;
use crate::fit::{ExampleUse, Fit, Manner, Misfit, MisfitKind};
use crate::symbols::infer::Inference;
use crate::symbols::ty::Ty;

/// What every object or function has.
const UNIVERSAL_MEMBERS: &str = "__proto__ apply bind call constructor hasOwnProperty isPrototypeOf \
    propertyIsEnumerable prototype toLocaleString toString valueOf";
/// What a framework takes for itself, or passes in another way.
const FRAMEWORK_PROPS: &str = "children key ref slot";

struct Check<'c, 'g> {
    graph: &'g SymbolGraph<'g>,
    entries: &'c Entries<'c>,
    inference: &'c mut Inference<'g>,
    unit: UnitId,
    guest: &'g Guest,
    facts: &'g SymbolFacts,
    /// Whether the docs themselves add a member of this name to something.
    is_added: &'c dyn Fn(&str) -> bool,
    /// What is called or named at each offset, as misfits name it. Sorted.
    subjects: Vec<(u32, String)>,
    fit: Fit,
}

pub(super) fn page<'g>(
    graph: &'g SymbolGraph<'g>,
    entries: &Entries,
    units: &[UnitId],
    added: &FxHashSet<&str>,
) -> Vec<Fit> {
    let guests = || units.iter().filter_map(|&unit| Some((unit, graph.guest(unit)?)));
    let assigned: FxHashSet<&str> = guests().flat_map(|(_, it)| &it.facts.assigned).map(Name::as_str).collect();
    let is_added = &|name: &str| added.contains(name) || assigned.contains(name);
    let mut inference = Inference::reading(graph);
    let check = |(unit, guest): (UnitId, &'g Guest)| {
        let (facts, inference) = (&guest.facts.symbols, &mut inference);
        Check { graph, entries, inference, unit, guest, facts, is_added, subjects: Vec::new(), fit: Fit::default() }
            .run()
    };
    guests().map(check).collect()
}

impl<'g> Check<'_, 'g> {
    fn run(mut self) -> Fit {
        let snippet = &self.guest.facts;
        for (import, link) in snippet.imports.iter().zip(&self.guest.links) {
            if let Destination::Missing { is_sure } = *link {
                let (offset, specifier) = (import.specifier_offset, &import.specifier);
                self.misfit(offset, MisfitKind::MissingModule, package_name(specifier), specifier, is_sure);
            }
        }
        // In the order of the text, each link of a chain finds the one before it worked out.
        let mut namings = snippet.namings.clone();
        namings.sort_by_key(|naming| naming.offset);
        namings.iter().for_each(|naming| self.naming(naming));
        snippet.literals.iter().for_each(|literal| self.literal(literal));
        snippet.bindings.iter().for_each(|&(name, term)| self.restatement(name, term));

        let mut fit = self.fit;
        fit.uses.sort_by(|a, b| (a.offset, &a.spot, a.manner).cmp(&(b.offset, &b.spot, b.manner)));
        fit.uses.dedup_by(|a, b| (a.offset, &a.spot) == (b.offset, &b.spot));
        fit.misfits.sort_by(|a, b| (a.offset, a.kind, &a.name).cmp(&(b.offset, b.kind, &b.name)));
        fit.misfits.dedup_by(|a, b| (a.offset, a.kind, &a.name) == (b.offset, b.kind, &b.name));
        fit
    }

    fn misfit(&mut self, offset: u32, kind: MisfitKind, subject: &str, name: &str, is_sure: bool) {
        let is_sure = is_sure && !self.guest.facts.expects_errors && !(self.is_added)(name);
        let offset = self.guest.facts.source_offset(offset);
        self.fit.misfits.push(Misfit { offset, kind, subject: subject.to_owned(), name: name.into(), is_sure });
    }

    /// Tells whether the project declares any of them.
    fn link(&mut self, offset: u32, meanings: &[Meaning], manner: Manner, trust: Trust) -> bool {
        let (offset, before) = (self.guest.facts.source_offset(offset), self.fit.uses.len());
        for (at, meaning) in meanings.iter().enumerate() {
            let is_repeat = at > 0 && self.graph.is_repeat(&meanings[at - 1], meaning);
            let spot = self.graph.spot(meaning).filter(|_| !is_repeat);
            self.fit.uses.extend(spot.map(|spot| ExampleUse {
                offset,
                spot,
                manner,
                is_assumed: trust == Trust::Assumed,
            }));
        }
        self.fit.uses.len() > before
    }

    fn naming(&mut self, naming: &Naming) {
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
            Destination::Package(modules) | Destination::File(modules) if is_missing => {
                let is_stated = naming.purpose == Purpose::Import && matches!(link, Destination::Package(_));
                let is_sure = is_stated && self.surely_lack(modules, name);
                self.misfit(naming.offset, MisfitKind::MissingExport, specifier, name, is_sure);
            }
            _ => {}
        }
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
        let owner = surface.owners.iter().map(|owner| self.graph.name(*owner)).find(|owner| !owner.is_empty());
        let owner = owner.unwrap_or_else(|| self.written(object));
        let is_found = meanings.iter().any(|meaning| !matches!(meaning, Meaning::Other(_)));
        if !is_found && !is_among(name, UNIVERSAL_MEMBERS) && !(modules.is_empty() && surface.owners.is_empty()) {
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

    fn arguments(&mut self, naming: &Naming, arguments: Arguments, subject: &str, trust: Trust) {
        let (graph, Some(count)) = (self.graph, arguments.count.map(usize::from)) else { return };
        let callee = self.inference.eval(self.unit, naming.term, &None);
        let signatures = self.inference.signatures(&callee, arguments.is_new);
        let functions = || signatures.all.iter().map(|it| it.function);
        if functions().any(|it| graph.takes(it, count) || graph.guest(it.unit).is_some()) {
            return;
        }
        let is_sure = trust == Trust::Stated && !signatures.is_vague && functions().all(|it| graph.is_typed(it.unit));
        let wanting = signatures.all.iter().filter(|it| graph.arity(it.function).0 > count);
        if let Some(signature) = wanting.min_by_key(|it| graph.arity(it.function).0) {
            let (function, parameter) = (signature.function, graph.parameters(signature.function)[count]);
            let name = parameter.name.map_or("options", |name| &graph.facts(function.unit).names[name]);
            // A type parameter may stand for `void`.
            let ty = self.inference.eval(function.unit, parameter.ty, &signature.bindings);
            let may_be_void = parameter.ty != SymbolFacts::UNKNOWN
                && ty.parts().iter().any(|part| matches!(part, Ty::Unknown | Ty::Nothing));
            let is_listing = arguments.is_idle && count == 0 && self.guest.facts.imports.is_empty();
            let is_real = self.guest.facts.is_whole && !arguments.has_comment && !is_listing;
            self.misfit(naming.offset, MisfitKind::MissingArgument, subject, name, is_sure && is_real && !may_be_void);
        } else if let Some(most) = functions().map(|it| graph.arity(it).1).max() {
            self.misfit(naming.offset, MisfitKind::ExtraArgument, subject, &most.to_string(), is_sure);
        }
    }

    fn literal(&mut self, literal: &Literal) {
        self.inference.refuel();
        let expected = self.inference.eval(self.unit, literal.expected, &None);
        let surface = self.inference.surface(&expected, None);
        if surface.owners.is_empty() {
            return;
        }
        let (graph, trust) = (self.graph, self.graph.trust(self.unit, literal.expected));
        let subject = self.subject_of(literal);
        let is_props = matches!(self.facts.form(literal.expected), Some(Form::Props(_)));
        let is_implied = |name: &str| is_props && (is_among(name, FRAMEWORK_PROPS) || name.contains('-'));
        let mut members: Vec<_> = surface.members.iter().map(|it| (graph.name(it.decl), it)).collect();
        members.sort_by_key(|(name, _)| *name);
        for &(key, offset) in &literal.keys {
            let key = self.facts.names[key].as_str();
            let found = members[members.partition_point(|it| it.0 < key)..].iter().take_while(|it| it.0 == key);
            let found: Vec<Meaning> = found.map(|(_, member)| Meaning::Decl(member.decl, None)).collect();
            self.link(offset, &found, Manner::Passed, trust);
            if found.is_empty() && !is_implied(key) {
                let is_sure = trust == Trust::Stated && !surface.is_open && !literal.is_lenient;
                self.misfit(
                    offset,
                    MisfitKind::UnknownOption,
                    &subject,
                    key,
                    is_sure && !is_among(key, UNIVERSAL_MEMBERS),
                );
            }
        }
        let given: FxHashSet<&str> = literal.keys.iter().map(|(key, _)| self.facts.names[*key].as_str()).collect();
        for (name, _) in members.iter().filter(|(name, it)| it.is_required && !given.contains(name)) {
            if !literal.is_partial && !is_implied(name) {
                self.misfit(literal.anchor, MisfitKind::MissingArgument, &subject, name, false);
            }
        }
    }

    /// The function or type that expects it, and the keys on the way down: `defineConfig.server`.
    fn subject_of(&self, literal: &Literal) -> String {
        let (mut path, mut term) = (Vec::new(), literal.expected);
        while let Some(form @ (Form::Key(outer, _) | Form::Item(outer) | Form::Result(outer))) = self.facts.form(term) {
            path.extend(if let Form::Key(_, name) = form { Some(self.facts.names[name].as_str()) } else { None });
            term = outer;
        }
        let anchor = self.subjects.binary_search_by_key(&literal.anchor, |it| it.0);
        path.extend(anchor.ok().map(|at| self.subjects[at].1.as_str()));
        path.reverse();
        path.join(".")
    }

    fn restatement(&mut self, name: fallow_syntax::NameId, binding: TermId) {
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
