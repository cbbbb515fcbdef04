//! Variables and parameters: takes patterns apart, and gives each name its value.

use fallow_syntax::{DefinitionId, Name};
use rustc_hash::FxHashSet;

use super::Extractor;
use super::terms::inner;
use crate::captures::{Binder, Mark, Match, Part, Role, Shape, Span};
use crate::facts::{Binding, Origin, Reference, ScopeKind, Space, Term, TermId, UNKNOWN};

/// One name in a pattern, or one member that is assigned to.
pub(super) struct Leaf<'a> {
    pub found: &'a Match,
    pub binder: Binder,
    pub span: Span,
    pub is_member: bool,
    pub value: TermId,
    pub definition: Option<DefinitionId>,
}

impl<'a> Extractor<'a> {
    /// By start.
    pub(super) fn leaves(&mut self) -> Vec<Leaf<'a>> {
        let mut binding: Vec<&Match> = self.matches.iter().filter(|it| matches!(it.role, Role::Bind(_))).collect();
        binding.sort_by_key(|it| it.rank);
        let mut leaves = Vec::new();
        for found in binding {
            self.take_apart(found, &mut leaves);
        }
        let mut seen = FxHashSet::default();
        leaves.retain(|it| seen.insert((it.span, it.found.part(Part::Within))));
        leaves.sort_by_key(|it| it.span.start);
        leaves
    }

    fn take_apart(&mut self, found: &'a Match, leaves: &mut Vec<Leaf<'a>>) {
        let (Role::Bind(binder), value) = (found.role, self.bound_value(found)) else { return };
        let mut pending = vec![(found.part(Part::Pattern).unwrap_or(found.span), value)];
        while let Some((span, value)) = pending.pop() {
            let Some(&(_, pattern @ &Match { role: Role::Term(shape), .. })) = self.shapes.get(&span) else { continue };
            let is_name = matches!(shape, Shape::Name | Shape::TypeName)
                && (binder == Binder::Generic || (self.language.rules.is_variable)(span.text(self.text)));
            if is_name || shape == Shape::Member {
                leaves.push(Leaf { found, binder, span, is_member: !is_name, value, definition: None });
            }
            let (case, is_single) = (self.term_of(pattern, Part::Callee), inner(pattern).count() == 1);
            for (place, item) in inner(pattern).enumerate().filter(|(_, item)| span.holds(*item)) {
                let term = match (shape, case) {
                    (Shape::Case, Some(case)) => Term::Payload { case, value, place },
                    (Shape::Tuple, _) if !is_single => Term::Item(value, place),
                    (Shape::List, _) => Term::Iterated(value),
                    (Shape::Rest, _) => Term::List([value].into()),
                    (Shape::Same | Shape::Tuple, _) => Term::Either([value].into()),
                    _ => break,
                };
                pending.push((item, self.push(term)));
            }
        }
    }

    fn bound_value(&mut self, found: &Match) -> TermId {
        let term = if let Some(stated) = self.term_of(found, Part::Type) {
            Term::Instance(stated)
        } else if let Some(stated) = self.term_of(found, Part::Many) {
            Term::List([self.push(Term::Instance(stated))].into())
        } else if let Some(iterated) = self.term_of(found, Part::Iterated) {
            Term::Iterated(iterated)
        } else if let Some(indexed) = self.term_of(found, Part::Indexed) {
            Term::Index(indexed, Box::default())
        } else if let Some((object, field)) = self.term_of(found, Part::Object).zip(found.part(Part::Field)) {
            let member = self.push(Term::Member { object, name: self.name(field), space: Space::Field });
            self.facts.references.push(Reference { term: member, offset: field.start, is_call: false });
            return member;
        } else {
            return self.term_of(found, Part::Value).unwrap_or(UNKNOWN);
        };
        self.push(term)
    }

    pub(super) fn add_variables(&mut self, leaves: &[Leaf]) {
        let mut receivers = FxHashSet::default();
        for leaf in leaves {
            if leaf.is_member {
                self.add_assigned_member(leaf, &receivers);
                continue;
            }
            let (name, within) = (self.name(leaf.span), leaf.found.part(Part::Within));
            let scope = self.scope_at(within.unwrap_or(leaf.span).start);
            let mut binding = self.variable(leaf, &name, scope);
            if let Some(receiver) = self.receiver(leaf, scope) {
                binding.value = receiver;
                receivers.insert((scope, name.clone()));
            }
            if within.is_none() {
                self.declared.insert(leaf.span);
            }
            let scope = &mut self.facts.scopes[scope];
            if leaf.binder == Binder::Generic && !scope.generics.contains(&name) {
                scope.generics.push(name.clone());
            } else if scope.kind == ScopeKind::Type && leaf.binder == Binder::Variable {
                scope.members.entry(name.clone()).or_default().push(binding);
            }
            scope.names.entry(name).or_default().push(binding);
        }
    }

    fn variable(&mut self, leaf: &Leaf, name: &Name, scope: usize) -> Binding {
        let (found, at) = (leaf.found, leaf.span.start);
        let is_stated = found.part(Part::Type).is_some();
        let after = found.parts.iter().map(|(_, span)| span.end).max().unwrap_or(leaf.span.end);
        let mut binding =
            self.binding(if is_stated { Origin::Stated } else { Origin::Assigned }, leaf.value, at, after);
        binding.definition = leaf.definition;
        binding.is_exported = (self.language.rules.is_exported)(name, found.span.text(self.text));
        match leaf.binder {
            Binder::Generic => {
                let value = self.push(Term::Generic(name.clone(), is_stated.then_some(leaf.value)));
                binding = Binding { origin: Origin::Generic, value, from: 0, ..binding };
            }
            Binder::Parameter | Binder::Receiver => binding.from = self.facts.scopes[scope].body_start,
            Binder::Injected => {
                let provider = self.push(Term::Provider(name.clone(), at));
                self.facts.references.push(Reference { term: provider, offset: at, is_call: true });
                binding.value = if is_stated { leaf.value } else { self.push(Term::Call(provider, Box::default())) };
                binding.from = self.facts.scopes[scope].body_start;
            }
            Binder::Variable if leaf.definition.is_some() && !self.language.rules.is_dynamic => binding.from = 0,
            Binder::Hoisted => binding.from = 0,
            Binder::Variable | Binder::Local => {}
        }
        if let Some(within) = found.part(Part::Within) {
            (binding.from, binding.to, binding.certain_to) = (within.start, within.end, within.end);
        }
        binding
    }

    /// The value of a parameter that holds a method's object or class.
    fn receiver(&mut self, leaf: &Leaf, scope: usize) -> Option<TermId> {
        let facts = &self.facts;
        let outer = facts.nest.outwards(Some(scope)).nth(1).filter(|_| leaf.binder == Binder::Receiver)?;
        let marks = facts.scopes[scope].definition.map_or(&[][..], |it| &facts.details[it].marks);
        if facts.scopes[outer].kind != ScopeKind::Type || marks.contains(&Mark::Static) {
            return None;
        }
        let is_of_class = marks.contains(&Mark::OfClass);
        let own = self.push(Term::OwnType(leaf.span.start));
        Some(if is_of_class { own } else { self.push(Term::Instance(own)) })
    }

    /// `self.name = value` gives the class a member.
    fn add_assigned_member(&mut self, leaf: &Leaf, receivers: &FxHashSet<(usize, Name)>) -> Option<()> {
        let facts = &self.facts;
        let Term::Member { object, name, .. } = &facts.terms[self.term_at(leaf.span)] else { return None };
        let Term::Name { name: object, .. } = &facts.terms[*object] else { return None };
        let mut around = facts.nest.around(leaf.span.start);
        around.find(|&scope| receivers.contains(&(scope, object.clone())))?;
        let origin = if leaf.found.part(Part::Type).is_some() { Origin::Stated } else { Origin::Assigned };
        let (class, name, binding) = (around.next()?, name.clone(), self.binding(origin, leaf.value, 0, leaf.span.end));
        drop(around);
        self.facts.scopes[class].members.entry(name).or_default().push(binding);
        Some(())
    }
}
