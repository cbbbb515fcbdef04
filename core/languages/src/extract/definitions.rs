//! Definitions, with the attributes and comments above them.

use fallow_syntax::{Definition, DefinitionId, DefinitionKind, Name};
use rustc_hash::FxHashMap;

use super::bindings::Leaf;
use super::{Extractor, is_definition};
use crate::captures::{Binder, Mark, Match, Part, Role, Span};
use crate::facts::{Binding, Details, Nest, Origin, ScopeKind, Term, UNKNOWN};

/// What stands above a definition.
struct Heading {
    start: u32,
    doc_start: u32,
    marks: Vec<Mark>,
    file: Option<Span>,
    /// The attribute that makes it an accessor.
    accessor: Option<Span>,
}

/// Attributes and comments, by their end.
type Notes<'a> = FxHashMap<u32, Vec<&'a Match>>;

impl<'a> Extractor<'a> {
    pub(super) fn add_definitions(&mut self, opened: &FxHashMap<Span, usize>, leaves: &mut [Leaf<'a>]) {
        let mut notes = Notes::default();
        for note in self.matches.iter().filter(|it| matches!(it.role, Role::Attribute(_) | Role::Comment)) {
            notes.entry(note.span.start + note.span.text(self.text).trim_end().len() as u32).or_default().push(note);
        }
        let stated = self.matches.iter().filter(|it| is_definition(it)).map(|it| (it, None));
        let variables = leaves.iter().enumerate().filter(|(_, it)| it.binder == Binder::Variable && !it.is_member);
        let mut all: Vec<(&Match, Option<usize>)> =
            stated.chain(variables.map(|(at, it)| (it.found, Some(at)))).collect();
        all.sort_by_key(|(it, _)| it.span.order());
        let mut known = FxHashMap::<(usize, Name), DefinitionId>::default();
        for (found, leaf) in all {
            let name = leaf.map(|at| leaves[at].span).or(found.part(Part::Declared)).unwrap_or_default();
            let inside = opened.get(&name).copied();
            let outside = self.facts.nest.outwards(inside).nth(1).unwrap_or_else(|| self.scope_at(name.start));
            let key = (outside, self.name(name));
            match leaf {
                Some(_) if !matches!(self.facts.scopes[outside].kind, ScopeKind::Module | ScopeKind::Type) => {}
                Some(at) => {
                    let define = || self.define(found, name, (None, outside), &self.heading(&notes, found.span.start));
                    leaves[at].definition = Some(*known.entry(key).or_insert_with(define));
                }
                None => {
                    let heading = self.heading(&notes, found.span.start);
                    self.declared.insert(name);
                    let property = known.get(&key).filter(|it| self.facts.details[**it].marks.contains(&Mark::Getter));
                    if let (Some(&property), Some(attribute), Some(inside)) = (property, heading.accessor, inside) {
                        self.facts.definitions[property].span.end = found.span.end;
                        self.facts.scopes[inside].definition = Some(property);
                        self.silent.push(attribute);
                    } else if !heading.marks.contains(&Mark::Overload) && key.1 != "_" {
                        let id = self.define(found, name, (inside, outside), &heading);
                        self.describe(id, found, &heading);
                        self.bind_definition(id, found);
                        known.insert(key, id);
                    }
                }
            }
        }
        self.mark_tests(&notes);
    }

    fn heading(&self, notes: &Notes, start: u32) -> Heading {
        let mut heading = Heading { start, doc_start: start, marks: Vec::new(), file: None, accessor: None };
        loop {
            let before = self.text.get(..heading.doc_start as usize).unwrap_or_default();
            let end = before.trim_end().len();
            let Some(here) = notes.get(&(end as u32)).filter(|it| it[0].span.start < heading.doc_start) else { break };
            if here[0].role == Role::Comment {
                let line_before = before.get(..here[0].span.start as usize).unwrap_or_default();
                let starts_line =
                    line_before.trim_end_matches([' ', '\t']).bytes().next_back().is_none_or(|it| it == b'\n');
                if !starts_line || before[end..].matches('\n').count() > 1 {
                    break;
                }
            }
            heading.doc_start = here[0].span.start;
            for note in here {
                if let Role::Attribute(mark) = note.role {
                    heading.start = note.span.start;
                    heading.marks.push(mark);
                    heading.accessor = heading.accessor.or((mark == Mark::Accessor).then_some(note.span));
                    heading.file = heading.file.or(note.part(Part::Value));
                }
            }
        }
        heading
    }

    fn define(&mut self, found: &Match, name: Span, scopes: (Option<usize>, usize), heading: &Heading) -> DefinitionId {
        let (facts, (inside, outside)) = (&self.facts, scopes);
        let is_member = facts.scopes[outside].kind == ScopeKind::Type || found.part(Part::Owner).is_some();
        let kind = match found.role {
            Role::Define(DefinitionKind::Function) if is_member => DefinitionKind::Method,
            Role::Define(DefinitionKind::Variable) | Role::Bind(_) if is_member => DefinitionKind::Property,
            Role::Define(kind) => kind,
            Role::Alias => DefinitionKind::Type,
            Role::Variant => DefinitionKind::Property,
            _ => DefinitionKind::Variable,
        };
        let parent = facts.nest.outwards(Some(outside)).find_map(|scope| facts.scopes[scope].definition);
        let (span, doc_start) = (heading.start..found.span.end, heading.doc_start);
        let definition = Definition { name: self.name(name), kind, offset: name.start, span, doc_start, parent };
        self.facts.details.push(Details { inside, outside, marks: heading.marks.clone(), ..Details::default() });
        self.facts.definitions.push(definition)
    }

    fn describe(&mut self, id: DefinitionId, found: &Match, heading: &Heading) {
        let (mut stated, owner) = (self.term_of(found, Part::Type), self.term_of(found, Part::Owner));
        if let Some(inside) = self.facts.details[id].inside {
            self.facts.scopes[inside].definition = Some(id);
            for (place, item) in found.all(Part::Items).enumerate() {
                let value = self.push(Term::Instance(self.term_at(item)));
                let field = self.binding(Origin::Stated, value, 0, 0);
                self.facts.scopes[inside].members.insert(place.to_string().into(), vec![field]);
            }
        } else if found.role == Role::Define(DefinitionKind::Module) {
            let module = self.push(Term::Module(self.file_of_module(id, heading)));
            self.facts.imports.push(module);
            stated = Some(module);
        }
        let details = &mut self.facts.details[id];
        (details.stated, details.owner) = (stated, owner);
        (details.is_alias, details.is_variant) = (found.role == Role::Alias, found.role == Role::Variant);
    }

    /// The names of the modules around it, then its own or that of its file.
    fn file_of_module(&self, id: DefinitionId, heading: &Heading) -> Name {
        let definitions = &self.facts.definitions;
        let lineage = std::iter::successors(Some(&definitions[id]), |it| Some(&definitions[it.parent?]));
        let mut names: Vec<&str> =
            lineage.filter(|it| it.kind == DefinitionKind::Module).map(|it| it.name.as_str()).collect();
        names[0] = heading.file.map_or(names[0], |file| file.text(self.text));
        names.reverse();
        names.join("/").into()
    }

    fn bind_definition(&mut self, id: DefinitionId, found: &Match) {
        let (rules, Details { outside, stated, owner, .. }) = (&self.language.rules, &self.facts.details[id]);
        let (outside, stands_alone, name) = (*outside, owner.is_some(), self.facts.definitions[id].name.clone());
        let value = match (found.role, *stated) {
            (Role::Define(DefinitionKind::Variable), stated) => self.push(Term::Instance(stated.unwrap_or(UNKNOWN))),
            _ => self.push(Term::Definition(id)),
        };
        let from = if rules.is_dynamic { found.span.end } else { 0 };
        let is_exported = (rules.is_exported)(&name, found.span.text(self.text));
        let binding = self.binding(Origin::Definition, value, found.span.start, from);
        let binding = Binding { definition: Some(id), is_exported, ..binding };
        // A method that stands alone is its own extension.
        let scope = self.facts.details[id].inside.filter(|_| stands_alone).unwrap_or(outside);
        let scope = &mut self.facts.scopes[scope];
        let is_member = stands_alone || scope.kind == ScopeKind::Type;
        if is_member {
            scope.members.entry(name.clone()).or_default().push(binding);
        }
        if !is_member || rules.is_dynamic {
            scope.names.entry(name).or_default().push(binding);
        }
    }

    fn mark_tests(&mut self, notes: &Notes) {
        let marked = self.matches.iter().filter(|it| is_definition(it) || it.role == Role::Extension);
        let tests = marked.filter(|it| self.heading(notes, it.span.start).marks.contains(&Mark::Test));
        let tests = Nest::new(tests.map(|it| it.span).collect());
        for (definition, details) in self.facts.definitions.iter().zip(&mut self.facts.details) {
            details.is_test = tests.around(definition.offset).next().is_some();
        }
    }
}
