//! How far we can rely on what a term of an example was taken to mean.

use fallow_project::is_test_path;
use fallow_syntax::{DeclFlags, DeclKind, Form, Name, Term, TermId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::Destination;
use super::scope::Source;
use super::{DeclRef, SymbolGraph, UnitId, unit_of};

/// How many terms are followed towards the name that a value starts from.
const MAX_STEPS: usize = 400;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trust {
    /// The page imports it from a package by name.
    Stated,
    Likely,
    Assumed,
}

impl SymbolGraph<'_> {
    /// That of the weakest link between a term and the names that it starts from.
    pub(super) fn trust(&self, unit: UnitId, term: TermId) -> Trust {
        let (mut trust, mut pending) = (Trust::Stated, vec![(unit, term)]);
        for _ in 0..MAX_STEPS {
            let Some((unit, term)) = pending.pop() else { return trust };
            let Some(guest) = self.guest(unit) else { continue };
            let facts = &guest.facts.symbols;
            let mut follow = |terms: &[TermId]| pending.extend(terms.iter().map(|term| (unit, *term)));
            let mut is_doubtful = false;
            match (facts.form(term), facts.terms[term]) {
                (Some(Form::Any(parts) | Form::All(parts)), _) | (None, Term::Union(parts)) => {
                    follow(facts.list(parts))
                }
                (Some(Form::Argument(inner, _) | Form::Key(inner, _) | Form::Parameter(inner, _)), _)
                | (Some(Form::Props(inner) | Form::Item(inner) | Form::Result(inner)), _)
                | (
                    _,
                    Term::Call(inner, _) | Term::New(inner, _) | Term::Applied(inner, _) | Term::Instance(inner, _),
                )
                | (_, Term::Awaited(inner) | Term::Promise(inner) | Term::Element(inner) | Term::Array(inner)) => {
                    follow(&[inner])
                }
                (_, Term::Member(inner, _)) => {
                    is_doubtful = guest.narrowed.contains(&inner) && !matches!(facts.terms[inner], Term::Import(..));
                    follow(&[inner]);
                }
                (_, Term::Widened(inner)) => {
                    is_doubtful = true;
                    follow(&[inner]);
                }
                (_, Term::Decl(decl)) if guest.guesses.contains_key(&decl) => return Trust::Assumed,
                (_, Term::Decl(decl)) => {
                    let declared = &facts.decls[decl];
                    is_doubtful = declared.kind != DeclKind::Variable;
                    follow(&[declared.ty]);
                    declared.details.iter().for_each(|details| follow(facts.list(details.extends)));
                }
                (_, Term::Import(import, _)) => is_doubtful = !matches!(guest.links[import], Destination::Package(_)),
                (_, Term::Global(name)) => match guest.sources.get(&name) {
                    Some(&Source::Bound(unit, term, own)) => {
                        trust = trust.max(own);
                        pending.push((unit, term));
                    }
                    Some(_) => return Trust::Assumed,
                    None => is_doubtful = true,
                },
                _ => is_doubtful = true,
            }
            trust = trust.max(if is_doubtful { Trust::Likely } else { Trust::Stated });
        }
        trust.max(Trust::Likely)
    }

    /// Whether something that extends one of `owners` has the member, so that the value may well have it too.
    pub(super) fn has_heir_with(&self, owners: &[DeclRef], name: &str) -> bool {
        let heirs = self.guests.heirs.get_or_init(|| {
            let mut heirs: FxHashMap<Name, Vec<DeclRef>> = FxHashMap::default();
            for (id, module) in self.session.sources().filter(|(_, module)| !is_test_path(&module.path)) {
                let facts = &module.facts.symbols;
                for (decl, declared) in facts.decls.iter_enumerated() {
                    let mut bases = declared.details.iter().flat_map(|it| [it.extends, it.implements]);
                    if bases.any(|bases| !facts.list(bases).is_empty()) {
                        let heir = DeclRef { unit: unit_of(id), decl };
                        self.members(heir).for_each(|it| heirs.entry(self.name(it).into()).or_default().push(heir));
                    }
                }
            }
            heirs
        });
        let mut heirs = heirs.get(name).into_iter().flatten();
        heirs.any(|heir| self.ancestry(*heir).known[1..].iter().any(|base| owners.contains(base)))
    }
}

/// What any example adds to the project's modules and types with `declare module`.
pub(super) fn added_members<'g>(graph: &'g SymbolGraph, units: &[Vec<UnitId>]) -> FxHashSet<&'g str> {
    let mut added = FxHashSet::default();
    for &unit in units.iter().flatten() {
        let decls = graph.facts(unit).decls.iter_enumerated().filter(|it| it.1.flags.contains(DeclFlags::AUGMENTS));
        for decl in decls.map(|(decl, _)| DeclRef { unit, decl }) {
            added.extend(graph.members(decl).chain([decl]).map(|member| graph.name(member)));
        }
    }
    added
}
