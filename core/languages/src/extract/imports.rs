//! Imports, each as a name that is bound to a module or to a member of one.

use fallow_syntax::Name;

use super::Extractor;
use crate::captures::{Match, Part, Role};
use crate::facts::{Binding, Nest, Origin, Space, Term, TermId};
use crate::language::is_among;

impl Extractor<'_> {
    pub(super) fn add_imports(&mut self) {
        let groups: Vec<&Match> = self.matches.iter().filter(|it| it.role == Role::ImportGroup).collect();
        let nest = Nest::new(groups.iter().map(|it| it.span).collect());
        let (mut prefixes, mut last) = (Vec::<Option<TermId>>::new(), None);
        for found in self.matches {
            let is_import = matches!(found.role, Role::Import | Role::ImportAll | Role::ImportRoot);
            let key = Some((found.span, found.part(Part::Module), found.part(Part::Field)));
            if found.role != Role::ImportGroup && (!is_import || std::mem::replace(&mut last, key) == key) {
                continue;
            }
            let around: Vec<usize> = nest.around(found.span.start).filter(|at| *at < prefixes.len()).collect();
            let term = self.imported(found, around.first().and_then(|&at| prefixes[at]));
            self.silent.extend(found.parts.iter().map(|&(_, span)| span));
            match term {
                _ if found.role == Role::ImportGroup => prefixes.push(term),
                Some(term) => {
                    let statement = around.last().map_or(found.span, |&at| nest.span(at));
                    self.bind_import(found, term, statement.text(self.text));
                }
                None => {}
            }
        }
    }

    fn imported(&mut self, found: &Match, prefix: Option<TermId>) -> Option<TermId> {
        if let Some(module) = found.part(Part::Module) {
            let object = self.push(Term::Module(self.name(module)));
            let name = found.part(Part::Field).map(|field| self.name(field));
            return Some(name.map_or(object, |name| self.push(Term::Member { object, name, space: Space::Value })));
        }
        let Some(path) = self.term_of(found, Part::Value) else { return prefix };
        if found.role != Role::Import {
            self.mean(path, Space::Type);
        }
        let Some(object) = prefix else { return Some(path) };
        let mut first = path;
        while let Term::Member { object, .. } = self.facts.terms[first] {
            first = object;
        }
        let Term::Name { name, space, .. } = self.facts.terms[first].clone() else { return None };
        if first == path && is_among(&name, self.language.words.own_module) {
            return prefix;
        }
        self.facts.terms[first] = Term::Member { object, name, space };
        Some(path)
    }

    fn bind_import(&mut self, found: &Match, mut term: TermId, statement: &str) {
        let (rules, scope) = (&self.language.rules, self.scope_at(found.span.start));
        self.facts.imports.push(term);
        let mut name = found.part(Part::Declared).map(|it| self.name(it)).or(self.facts.terms[term].name().cloned());
        match (found.role, &self.facts.terms[term]) {
            (Role::ImportAll, _) => {
                return self.facts.scopes[scope].globs.push((term, (rules.is_exported)("", statement)));
            }
            (Role::ImportRoot, Term::Module(dotted)) => {
                let root = Name::from(dotted.split('.').next().unwrap_or_default());
                (term, name) = (self.push(Term::Module(root.clone())), Some(root));
            }
            _ => {}
        }
        let Some(name) = name else { return self.facts.packages.push(term) };
        let from = if rules.is_dynamic { found.span.end } else { 0 };
        let binding = self.binding(Origin::Import, term, found.span.start, from);
        let binding = Binding { is_exported: (rules.is_exported)(&name, statement), ..binding };
        self.facts.scopes[scope].names.entry(name).or_default().push(binding);
    }
}
