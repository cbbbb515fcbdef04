//! From the matches of a query to the facts of a file.

mod bindings;
mod definitions;
mod imports;
mod terms;

use fallow_syntax::{DefinitionKind, LineIndex, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::captures::{Match, Part, Role, Span};
use crate::facts::{Binding, FILE_SCOPE, Facts, Nest, Origin, Reference, Scope, ScopeKind, Term, TermId, UNKNOWN};
use crate::language::Language;

struct Extractor<'a> {
    language: &'a Language,
    text: &'a str,
    /// By start, the outer before the inner.
    matches: &'a [Match],
    facts: Facts,
    /// The term of each node that has one, and the match that gave it.
    shapes: FxHashMap<Span, (TermId, &'a Match)>,
    /// Names that are declared where they stand, and so refer to nothing.
    declared: FxHashSet<Span>,
    /// Code whose names are no uses: imports, and the types that methods belong to.
    silent: Vec<Span>,
    /// The offset of the name in each term that has one.
    named: Vec<(TermId, Span)>,
    called: FxHashSet<TermId>,
    branches: Nest,
}

pub fn extract(language: &Language, text: &str, mut matches: Vec<Match>) -> Facts {
    matches.sort_by_key(|it| (it.span.order(), it.rank, !it.parts.len()));
    // Of the patterns that fit one definition, the first counts.
    let mut seen = FxHashSet::default();
    matches.retain(|it| !is_definition(it) || it.part(Part::Declared).is_some_and(|name| seen.insert(name)));
    let branches = Nest::new(matches.iter().filter(|it| it.role == Role::Branch).map(|it| it.span).collect());
    let (shapes, declared, silent, named, called) = Default::default();
    let facts = Facts { lines: LineIndex::new(text), ..Facts::default() };
    let matches = &matches;
    let mut extractor = Extractor { language, text, matches, facts, shapes, declared, silent, named, called, branches };
    extractor.add_terms();
    let opened = extractor.add_scopes();
    let mut leaves = extractor.leaves();
    extractor.add_definitions(&opened, &mut leaves);
    extractor.add_imports();
    extractor.add_variables(&leaves);
    extractor.add_remarks();
    extractor.finish()
}

fn is_definition(found: &Match) -> bool {
    matches!(found.role, Role::Define(_) | Role::Alias | Role::Variant)
}

fn scope_kind(found: &Match) -> Option<ScopeKind> {
    Some(match found.role {
        Role::Define(DefinitionKind::Variable) => return None,
        Role::Define(DefinitionKind::Module) => found.part(Part::Body).map(|_| ScopeKind::Module)?,
        Role::Define(DefinitionKind::Function | DefinitionKind::Macro) => ScopeKind::Function,
        Role::Define(_) | Role::Variant | Role::Extension => ScopeKind::Type,
        Role::Scope | Role::Alias => ScopeKind::Block,
        _ => return None,
    })
}

impl Extractor<'_> {
    fn name(&self, span: Span) -> Name {
        span.text(self.text).trim_start_matches("r#").into()
    }

    fn push(&mut self, term: Term) -> TermId {
        self.facts.terms.push(term)
    }

    fn term_at(&self, span: Span) -> TermId {
        self.shapes.get(&span).map_or(UNKNOWN, |&(term, _)| term)
    }

    fn term_of(&self, found: &Match, part: Part) -> Option<TermId> {
        found.part(part).map(|span| self.term_at(span))
    }

    fn scope_at(&self, offset: u32) -> usize {
        self.facts.nest.around(offset).next().unwrap_or(FILE_SCOPE)
    }

    /// A binding that is visible from `from` on.
    fn binding(&self, origin: Origin, value: TermId, at: u32, from: u32) -> Binding {
        let certain_to = self.branches.around(at).next().map_or(u32::MAX, |it| self.branches.span(it).end);
        Binding { origin, value, definition: None, from, to: u32::MAX, certain_to, is_exported: true }
    }

    /// Gives the scope that each definition opens, by the definition's name.
    fn add_scopes(&mut self) -> FxHashMap<Span, usize> {
        let extent = |it: &Match| match (it.role, it.part(Part::Body)) {
            (Role::Scope, Some(body)) => Span { end: body.end, ..it.span },
            _ => it.span,
        };
        let mut opening: Vec<_> = self.matches.iter().filter_map(|it| Some((it, scope_kind(it)?))).collect();
        opening.sort_by_key(|(it, _)| extent(it).order());
        opening.dedup_by_key(|(it, _)| (it.span, it.role));
        let whole = Span { start: 0, end: u32::MAX };
        self.facts.nest = Nest::new([whole].into_iter().chain(opening.iter().map(|(it, _)| extent(it))).collect());
        self.facts.scopes.push(Scope { kind: ScopeKind::Module, ..Scope::default() });
        let mut opened = FxHashMap::default();
        for (found, kind) in opening {
            opened.extend(found.part(Part::Declared).map(|name| (name, self.facts.scopes.len())));
            let owner = self.term_of(found, Part::Owner).filter(|_| found.role == Role::Extension);
            let body_start = found.part(Part::Body).map_or(found.span.end, |body| body.start);
            self.facts.scopes.push(Scope { kind, owner, body_start, ..Scope::default() });
            self.silent.extend(found.part(Part::Owner));
            self.declared.extend(found.part(Part::Declared));
        }
        opened
    }

    /// What the matches say about the file, or the type or function that they stand in.
    fn add_remarks(&mut self) {
        for found in self.matches {
            let around = |kind| self.facts.nest.around(found.span.start).find(|it| self.facts.scopes[*it].kind == kind);
            let scope = match found.role {
                Role::Base | Role::Embed => around(ScopeKind::Type),
                Role::Return | Role::Signature => around(ScopeKind::Function),
                Role::Package | Role::Main => Some(FILE_SCOPE),
                _ => None,
            };
            let Some(scope) = scope else { continue };
            let (term, text) = (self.term_at(found.span), found.span.text(self.text));
            let scope = &mut self.facts.scopes[scope];
            let name_at = scope.definition.map_or(0, |it| self.facts.definitions[it].offset);
            match found.role {
                Role::Base => scope.bases.push(term),
                Role::Embed => scope.embeds.push(term),
                Role::Return => scope.returns.push(term),
                Role::Signature if (name_at..scope.body_start).contains(&found.span.start) => {
                    let mut words = text.rsplit(|it: char| !it.is_alphanumeric() && it != '_');
                    scope.signature.extend(words.find(|word| !word.is_empty()).map(Name::from));
                }
                Role::Package => self.facts.package = text.into(),
                Role::Main => self.facts.has_main = true,
                _ => {}
            }
        }
    }

    fn finish(mut self) -> Facts {
        let silent = Nest::new(self.silent);
        let is_use = |span: &Span| !self.declared.contains(span) && silent.around(span.start).next().is_none();
        let uses = self.named.iter().filter(|(_, span)| is_use(span));
        let reference = |&(term, span): &(TermId, Span)| Reference {
            term,
            offset: span.start,
            is_call: self.called.contains(&term),
        };
        self.facts.references.extend(uses.map(reference));
        self.facts.references.sort_by_key(|it| it.offset);
        let lists = self.facts.scopes.iter_mut().flat_map(|it| it.names.values_mut().chain(it.members.values_mut()));
        lists.for_each(|bindings| bindings.sort_by_key(|it| it.from));
        self.facts
    }
}
