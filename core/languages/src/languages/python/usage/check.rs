//! Links the imports, names and definitions of one example, and notes those that the project lacks.

use fallow_graph::fit::{ExampleUse, Fit, Manner, Misfit, MisfitKind, Spot};
use fallow_graph::linked::DefinitionRef;
use fallow_host::SlashPath;
use fallow_syntax::Name;

use super::Block;
use super::assume::{Customs, is_builtin};
use super::library::Library;
use super::trust::{Trust, choices, trust};
use crate::facts::{Reference, Space, Term, TermId};
use crate::language::is_among;
use crate::languages::python::syntax::example::{Example, Implied, Import, Word, Written};
use crate::resolve::{Evaluator, Found, Kind, Module};

pub struct Checker<'c, 'w> {
    pub library: &'c Library<'c>,
    customs: &'c Customs,
    pub evaluator: &'c mut Evaluator<'w>,
    pub file: usize,
    example: &'c Example,
    fit: Fit,
}

pub fn check(library: &Library, customs: &Customs, evaluator: &mut Evaluator, block: &Block) -> Fit {
    let Block { file, ref example, .. } = *block;
    let mut checker = Checker { library, customs, evaluator, file, example, fit: Fit::default() };
    example.imports.iter().for_each(|it| checker.import(it));
    library.world.facts(file).references.iter().for_each(|it| checker.reference(it));
    example.implied.iter().for_each(|it| checker.implied(it));
    example.definitions.iter().for_each(|it| checker.definition(it));
    checker.fit
}

impl Checker<'_, '_> {
    pub fn link(&mut self, offset: u32, spot: Option<Spot>, manner: Manner) {
        self.fit.uses.extend(spot.map(|spot| ExampleUse { offset, spot, manner, is_assumed: false }));
    }

    pub fn misfit(&mut self, kind: MisfitKind, subject: &str, (name, offset): &Word, is_sure: bool) {
        let is_sure = is_sure && !self.example.is_doubtful(*offset);
        self.fit.misfits.push(Misfit {
            offset: *offset,
            kind,
            subject: subject.to_owned(),
            name: name.clone(),
            is_sure,
        });
    }

    pub fn trust(&mut self, term: TermId) -> Trust {
        trust(self.library, self.evaluator, self.file, term)
    }

    /// The name of a class, or of the project's class that an example's own extends.
    pub fn subject(&self, ancestry: &[DefinitionRef]) -> Option<Name> {
        ancestry
            .iter()
            .find(|it| self.library.is_own(it.file))
            .map(|it| self.library.world.definition(*it).name.clone())
    }

    fn link_all(&mut self, offset: u32, found: &Found, manner: Manner) {
        found.definitions.iter().for_each(|it| self.link(offset, self.library.spot(*it), manner));
    }

    fn import(&mut self, Import { module: word, names }: &Import) {
        let (library, (specifier, offset)) = (self.library, word);
        let locate = |specifier: &str| library.world.layout.locate(library.world.path(self.file), specifier);
        if let Some(module) = locate(specifier) {
            self.link(*offset, library.module_spot(&module), Manner::Imported);
            return names.iter().for_each(|name| self.export(&module, name, Manner::Imported, |_| true));
        }
        let mut splits = specifier.rmatch_indices('.').map(|(at, _)| (&specifier[..at], &specifier[at + 1..]));
        let known = splits.find_map(|(parent, rest)| Some((locate(parent)?, rest.split('.').next()?)));
        let is_sure = known.is_some_and(|(parent, name)| library.surely_lacks(&parent, name));
        // Even a package that is not the project's may have been before a change.
        if let Some(package) = specifier.split('.').next().filter(|it| !it.is_empty()) {
            self.misfit(MisfitKind::MissingModule, package, word, is_sure);
        }
    }

    fn export(&mut self, module: &SlashPath, word: &Word, manner: Manner, is_trusted: impl FnOnce(&mut Self) -> bool) {
        let (library, (name, offset)) = (self.library, word);
        let found = match library.export(module, name) {
            Some(found) if !found.is_missing() => found,
            bound => {
                let is_sure = bound.is_none()
                    && library.surely_lacks(module, name)
                    && !library.is_stored(name)
                    && is_trusted(self);
                return self.misfit(MisfitKind::MissingExport, library.installed.name_of(module), word, is_sure);
            }
        };
        self.link_all(*offset, &found, manner);
        if let Kind::Module(Module::Files(inner)) = &found.ty.kind {
            self.link(*offset, library.module_spot(inner), manner);
        }
    }

    fn reference(&mut self, &Reference { term, offset, is_call }: &Reference) {
        let manner = if is_call { Manner::Called } else { Manner::Named };
        let misfits = self.fit.misfits.len();
        match &self.library.world.facts(self.file).terms[term] {
            Term::Name { name, .. } => self.name(term, &(name.clone(), offset), manner),
            Term::Member { object, name, .. } => self.member(*object, &(name.clone(), offset), manner),
            _ => return,
        }
        if let Some(call) = self.example.calls.get(&offset).filter(|_| is_call && self.fit.misfits.len() == misfits) {
            self.call(term, offset, call);
        }
    }

    fn name(&mut self, term: TermId, word: &Word, manner: Manner) {
        let (found, (name, offset)) = (self.evaluator.find(self.file, term, None), word);
        self.link_all(*offset, &found, manner);
        // It may have been assumed to be an export before a change.
        let is_free = matches!(&found.ty.kind, Kind::Foreign(owner, own) if owner.is_empty() && own == name);
        let is_like_export = manner == Manner::Called || name.starts_with(char::is_uppercase);
        if let Some(package) = self.customs.package.as_ref().filter(|_| is_free && is_like_export && !is_builtin(name))
        {
            self.misfit(MisfitKind::MissingExport, package, word, false);
        }
    }

    fn member(&mut self, object: TermId, word: &Word, manner: Manner) {
        let (library, (name, offset), ty) = (self.library, word, self.evaluator.ty(self.file, object));
        let (receivers, mut lacking, mut is_found) = (choices(library, &ty), None, false);
        for receiver in &receivers {
            match receiver.kind {
                Kind::Module(Module::Files(ref module)) if receivers.len() == 1 => {
                    self.export(module, word, manner, |this| this.trust(object) > Trust::Guessed);
                }
                Kind::Instance(class) | Kind::Type(class) | Kind::Super(class) => {
                    let ancestry =
                        library.world.ancestry(class).split_off(usize::from(receiver.kind == Kind::Super(class)));
                    match library.owner(&ancestry, name) {
                        Some(owner) => {
                            self.link(*offset, library.member_spot(owner, name), manner);
                            is_found = true;
                        }
                        None => lacking = lacking.or(self.subject(&ancestry).map(|it| (it, class))),
                    }
                }
                _ => {
                    let found = self.evaluator.member(receiver, name, Space::Value);
                    self.link_all(*offset, &found, manner);
                    is_found |= !found.definitions.is_empty();
                }
            }
        }
        let Some((subject, class)) = lacking.filter(|_| !is_found) else { return };
        let ancestry = library.world.ancestry(class);
        let is_inborn = name.starts_with("__") || (ty.kind == Kind::Type(class) && is_among(name, "mro register"));
        let is_sure = !is_inborn
            && library.is_closed(&ancestry)
            && !library.is_stored(name)
            && self.rules_out_subclass(object, class, name);
        self.misfit(MisfitKind::MissingMember, &subject, word, is_sure);
    }

    /// Never sure of a lack: a decorator or an `await` may stand between the class and the statement.
    fn implied(&mut self, &Implied { offset, object, methods }: &Implied) {
        let (library, ty) = (self.library, self.evaluator.ty(self.file, object));
        for receiver in choices(library, &ty) {
            let Kind::Instance(class) = receiver.kind else { continue };
            let ancestry = library.world.ancestry(class);
            let Some(subject) = self.subject(&ancestry) else { continue };
            for &name in methods {
                // A loop makes do with indexing.
                let mut names = [name].into_iter().chain((name == "__iter__").then_some("__getitem__"));
                match names.find_map(|it| Some((library.owner(&ancestry, it)?, it))) {
                    Some((owner, name)) => self.link(offset, library.member_spot(owner, name), Manner::Called),
                    None => self.misfit(MisfitKind::MissingMember, &subject, &(name.into(), offset), false),
                }
            }
        }
    }

    /// Whether `object` has the member `name` just as `class` has it.
    pub fn rules_out_subclass(&mut self, object: TermId, class: DefinitionRef, name: &str) -> bool {
        match self.trust(object) {
            Trust::Guessed => false,
            Trust::Stated => {
                !self.library.is_refined(class, name) && self.library.class(class).is_some_and(|it| !it.is_abstract)
            }
            Trust::Exact => true,
        }
    }

    fn definition(&mut self, written: &Written) {
        let (library, (name, offset)) = (self.library, &written.name);
        let definitions = &library.world.facts(self.file).definitions;
        let own = definitions.raw.binary_search_by_key(offset, |it| it.offset).ok();
        let own = own.map(|at| DefinitionRef { file: self.file, definition: at.into() });
        let is_class = own.is_some_and(|it| library.class(it).is_some());
        match self.customs.exports.get(name).map(|it| &it.ty.kind).filter(|_| !written.has_body) {
            Some(&Kind::Function(function)) if !is_class => {
                self.link(*offset, library.spot(function), Manner::Restated);
                self.restated_parameters(function, name, written);
            }
            Some(&Kind::Type(class)) if is_class && own.is_some_and(|own| self.has_like_bases(own, class)) => {
                self.link(*offset, library.spot(class), Manner::Restated);
                self.members(&library.world.ancestry(class), written, Manner::Restated);
            }
            _ => own.into_iter().for_each(|it| self.members(&library.world.ancestry(it)[1..], written, Manner::Named)),
        }
    }

    /// An example's own model or subclass may happen to have the name of a class of the project.
    fn has_like_bases(&self, own: DefinitionRef, class: DefinitionRef) -> bool {
        let names = |of: DefinitionRef| {
            let (world, facts) = (&self.library.world, self.library.world.facts(of.file));
            let bases = world.details(of).inside.into_iter().flat_map(|it| &facts.scopes[it].bases);
            Vec::from_iter(bases.filter_map(|&it| facts.terms[it].name()))
        };
        let (written, real) = (names(own), names(class));
        written.is_empty() || written.iter().any(|it| real.contains(it))
    }

    /// The members that an example's class restates or overrides.
    fn members(&mut self, ancestry: &[DefinitionRef], class: &Written, manner: Manner) {
        let Some(subject) = self.subject(ancestry) else { return };
        for member in &class.members {
            let (name, offset) = &member.name;
            let Some(owner) = self.library.owner(ancestry, name) else {
                // A subclass is free to have a constructor, whatever its base has.
                if name != "__init__" {
                    self.misfit(MisfitKind::MissingMember, &subject, &member.name, false);
                }
                continue;
            };
            self.link(*offset, self.library.member_spot(owner, name), manner);
            if let Some(method) = self.library.declared(owner, name).filter(|_| manner == Manner::Restated) {
                self.restated_parameters(method, &format!("{subject}.{name}"), member);
            }
        }
    }

    fn restated_parameters(&mut self, of: DefinitionRef, subject: &str, written: &Written) {
        let Some(function) = self.library.function(of) else { return };
        for word in &written.parameters {
            match function.parameters.iter().find(|it| it.name == word.0) {
                Some(it) => self.link(word.1, self.library.spot_at(of.file, &it.name, it.offset), Manner::Restated),
                None => self.misfit(MisfitKind::UnknownOption, subject, word, false),
            }
        }
    }
}
