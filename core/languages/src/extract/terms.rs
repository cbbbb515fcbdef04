//! Expressions and types.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Extractor;
use crate::captures::{Match, Part, Role, Shape, Span};
use crate::facts::{Space, Term, TermId, UNKNOWN};

/// The first few items of a long list tell what it holds.
const MOST_ITEMS: usize = 16;

impl Extractor<'_> {
    /// Nodes are known by their span, so one that only wraps another needs no pattern.
    pub(super) fn add_terms(&mut self) {
        self.push(Term::Unknown);
        let fields: FxHashSet<Span> = self.matches.iter().flat_map(|it| it.all(Part::Field)).collect();
        let (mut shaped, mut choices) = (Vec::new(), FxHashMap::<TermId, Vec<&Match>>::default());
        for found in self.matches {
            let Role::Term(shape) = found.role else { continue };
            if inner(found).any(|span| span == found.span) {
                continue;
            }
            if !self.shapes.contains_key(&found.span) {
                let term = self.push(Term::Unknown);
                self.shapes.insert(found.span, (term, found));
                shaped.push((term, shape, found));
            }
            choices.entry(self.term_at(found.span)).or_default().push(found);
        }
        // The inner first, since a term tells its parts how they are meant.
        for (id, shape, found) in shaped.into_iter().rev() {
            let alike = Vec::from_iter(choices[&id].iter().copied().filter(|it| it.role == found.role));
            self.facts.terms[id] = self.term(shape, &alike);
            let is_plain = matches!(shape, Shape::Name | Shape::TypeName) && !fields.contains(&found.span);
            let name = found.part(Part::Field).or(is_plain.then_some(found.span));
            self.named.extend(name.map(|name| (id, name)));
        }
    }

    /// `alike` are the matches of one node, the best first.
    fn term(&mut self, shape: Shape, alike: &[&Match]) -> Term {
        let (found, counted) = (alike[0], if shape == Shape::Same { alike } else { &alike[..1] });
        let items = counted.iter().flat_map(|it| inner(it)).take(MOST_ITEMS);
        let inner: Box<[TermId]> = items.map(|span| self.term_at(span)).collect();
        let part = |part| self.term_of(found, part).unwrap_or(UNKNOWN);
        let (object, callee, stated, offset) =
            (part(Part::Object), part(Part::Callee), part(Part::Type), found.span.start);
        let field = self.name(found.part(Part::Field).unwrap_or_default());
        match shape {
            Shape::Name => Term::Name { name: self.name(found.span), offset, space: Space::Value },
            Shape::TypeName => Term::Name { name: self.name(found.span), offset, space: Space::Type },
            Shape::Member => Term::Member { object, name: field, space: Space::Field },
            Shape::Path | Shape::TypePath => {
                self.mean(object, Space::Type);
                Term::Member {
                    object,
                    name: field,
                    space: if shape == Shape::Path { Space::Value } else { Space::Type },
                }
            }
            Shape::Call | Shape::Macro => {
                let named = self.mean(callee, if shape == Shape::Call { Space::Value } else { Space::Macro });
                self.called.insert(named);
                // `table[key]()` calls what the table holds, and `make[T]()` calls `make`.
                if matches!(self.facts.terms[named], Term::Index(..)) {
                    self.named.extend(found.part(Part::Callee).map(|span| (named, span)));
                }
                Term::Call(callee, inner)
            }
            Shape::Construct => {
                let named = self.mean(stated, Space::Type);
                self.called.insert(named);
                Term::Instance(stated)
            }
            Shape::Cast => Term::Instance(stated),
            Shape::Apply => Term::Apply(object, inner),
            Shape::Index => Term::Index(object, inner),
            Shape::Unwrap => Term::Index(inner.first().copied().unwrap_or(UNKNOWN), Box::default()),
            Shape::Same => Term::Either(inner),
            Shape::Tuple if inner.len() == 1 => Term::Either(inner),
            Shape::Tuple => Term::Tuple(inner),
            Shape::Record => {
                let field = |it: &&Match| Some((self.name(it.part(Part::Key)?), self.term_of(it, Part::Type)?));
                Term::Record(alike.iter().filter_map(field).collect())
            }
            Shape::List => Term::List(inner),
            Shape::Map => Term::Map(part(Part::Key), part(Part::Value)),
            Shape::Function if stated == UNKNOWN => Term::Function(part(Part::Value)),
            Shape::Function => Term::Function(self.push(Term::Instance(stated))),
            Shape::Super => Term::Super(offset),
            Shape::Literal => Term::Literal,
            Shape::Nothing => Term::Nothing,
            Shape::Case | Shape::Rest => Term::Unknown,
        }
    }

    /// Says which space a name is in, and gives its term without type arguments.
    pub(super) fn mean(&mut self, mut term: TermId, meant: Space) -> TermId {
        if let Term::Apply(applied, _) = self.facts.terms[term] {
            term = applied;
        }
        if let Term::Name { space, .. } | Term::Member { space, .. } = &mut self.facts.terms[term] {
            *space = meant;
        }
        term
    }
}

pub(super) fn inner(found: &Match) -> impl Iterator<Item = Span> {
    let callee = found.part(Part::Callee);
    found.all(Part::Inner).chain(found.all(Part::Items)).filter(move |item| Some(*item) != callee)
}
