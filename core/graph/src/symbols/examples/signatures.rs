//! The ways in which a value can be called, and what each takes and gives.

use fallow_syntax::{DeclFlags, DeclKind, Need, Parameter, SymbolFacts, Term, TermId};

use super::reading::{Exact, item_of, loose};
use super::{DeclRef, SymbolGraph, UnitId};
use crate::symbols::infer::Inference;
use crate::symbols::ty::{Bindings, Ty};

/// Further overloads that take as many arguments seldom tell anything new.
const MAX_OVERLOADS: usize = 10;

#[derive(Default)]
pub(super) struct Signatures {
    pub all: Vec<Signature>,
    /// There may be others.
    pub is_vague: bool,
}

#[derive(Clone)]
pub(super) struct Signature {
    /// A function, or a class that has no constructor.
    pub function: DeclRef,
    pub bindings: Bindings,
    /// The class that it constructs.
    class: Option<Ty>,
}

impl SymbolGraph<'_> {
    pub(super) fn parameters(&self, function: DeclRef) -> &[Parameter] {
        self.facts(function.unit).contract(function.decl).map_or(&[], |contract| &contract.parameters)
    }

    /// The fewest and the most arguments that it takes.
    pub(super) fn arity(&self, function: DeclRef) -> (usize, usize) {
        let parameters = self.parameters(function);
        let is_endless = parameters.last().is_some_and(|last| last.need == Need::Rest)
            || self.decl(function).flags.contains(DeclFlags::UNLISTED)
            || self.facts(function.unit).fine.is_none();
        let fewest = parameters.iter().rposition(|it| it.need == Need::Required).map_or(0, |last| last + 1);
        (fewest, if is_endless { usize::MAX } else { parameters.len() })
    }

    pub(super) fn takes(&self, function: DeclRef, count: usize) -> bool {
        let (fewest, most) = self.arity(function);
        (fewest..=most).contains(&count)
    }
}

impl Inference<'_> {
    pub(super) fn signatures(&mut self, callee: &Ty, is_new: bool) -> Signatures {
        let (graph, mut found) = (self.graph, Signatures::default());
        self.add_signatures(callee, is_new, &mut found);
        // Callers do not see the implementation of overloads, nor the JavaScript behind declarations.
        let is_bodiless = |it: &Signature| graph.decl(it.function).flags.contains(DeclFlags::BODILESS);
        let overloaded: Vec<DeclRef> = found.all.iter().filter(|it| is_bodiless(it)).map(|it| it.function).collect();
        let hides = |overload: &DeclRef, body: DeclRef| {
            graph.name(*overload) == graph.name(body) && (overload.unit == body.unit || !graph.is_typed(body.unit))
        };
        found.all.retain(|it| is_bodiless(it) || !overloaded.iter().any(|overload| hides(overload, it.function)));
        found
    }

    fn add_signatures(&mut self, callee: &Ty, is_new: bool, found: &mut Signatures) {
        let graph = self.graph;
        let is_complete = self.deeper(false, |this| {
            let (decl, bindings) = match callee {
                Ty::Value(decl, bindings) | Ty::Instance { decl, bindings, .. } => (*decl, bindings),
                Ty::Union(parts) => return this.add_each(parts, is_new, found),
                Ty::Exact(exact) if let Exact::All(parts) = &**exact => return this.add_each(parts, is_new, found),
                Ty::Exact(exact) => return matches!(**exact, Exact::Text(_) | Exact::Tuple(_)),
                other => return matches!(other, Ty::Nothing | Ty::Primitive | Ty::Collection(..)),
            };
            let (declared, contract) = (graph.decl(decl), graph.facts(decl.unit).contract(decl.decl));
            let class = (declared.kind == DeclKind::Class).then(|| callee.clone());
            let signature = |function| Signature { function, bindings: bindings.clone(), class: class.clone() };
            let own = contract.map_or(&[][..], |it| if is_new { &it.constructors } else { &it.calls });
            let own = own.iter().map(|&function| signature(DeclRef { decl: function, ..decl }));
            let extends = declared.details.as_ref().map(|details| details.extends).unwrap_or_default();
            match (declared.kind, callee) {
                (DeclKind::Function | DeclKind::Method, _) => found.all.push(signature(decl)),
                (DeclKind::Interface, _) => {
                    found.all.extend(own);
                    let bases = this.eval_all(decl.unit, extends, bindings);
                    this.add_each(&bases, is_new, found);
                    return !graph.guests.augmentations.contains_key(graph.name(decl));
                }
                (DeclKind::Class, Ty::Value(..)) if is_new && own.len() > 0 => found.all.extend(own),
                (DeclKind::Class, Ty::Value(..)) if is_new => {
                    let (first, bases) = (found.all.len(), this.eval_all(decl.unit, extends, bindings));
                    for base in bases.iter().flat_map(Ty::parts) {
                        match base {
                            Ty::Instance { decl, bindings, .. } if graph.decl(*decl).kind == DeclKind::Class => {
                                this.add_signatures(&Ty::Value(*decl, bindings.clone()), true, found)
                            }
                            _ => found.is_vague = true,
                        }
                    }
                    found.all[first..].iter_mut().for_each(|inherited| inherited.class = class.clone());
                    found.all.extend(bases.is_empty().then(|| signature(decl)));
                }
                _ => {}
            }
            true
        });
        found.is_vague |= !is_complete;
    }

    fn add_each(&mut self, callees: &[Ty], is_new: bool, found: &mut Signatures) -> bool {
        callees.iter().for_each(|callee| self.add_signatures(callee, is_new, found));
        true
    }

    /// Those that take `count` arguments, if any do.
    fn fitting(&mut self, callee: &Ty, is_new: bool, count: usize) -> Signatures {
        let (graph, mut found) = (self.graph, self.signatures(callee, is_new));
        if found.all.iter().any(|it| graph.takes(it.function, count)) {
            found.all.retain(|it| graph.takes(it.function, count));
        }
        found.is_vague |= found.all.len() > MAX_OVERLOADS;
        found.all.truncate(MAX_OVERLOADS);
        found
    }

    pub(super) fn read_call(&mut self, unit: UnitId, call: TermId, bindings: &Bindings) -> Ty {
        let facts = self.graph.facts(unit);
        let (Term::Call(callee, arguments) | Term::New(callee, arguments)) = facts.terms[call] else {
            return Ty::Unknown;
        };
        let (arguments, is_new) = (facts.list(arguments), matches!(facts.terms[call], Term::New(..)));
        let called = self.eval(unit, callee, bindings);
        let signatures = self.fitting(&called, is_new, arguments.len());
        if let (true, Some(&wrapped)) = (signatures.all.is_empty() && facts.is_wrapper(callee), arguments.first()) {
            return loose(self.eval(unit, wrapped, bindings));
        }
        if let (true, Some(&token)) = (signatures.all.is_empty() && is_injection(facts, callee), arguments.first()) {
            let token = self.eval(unit, token, bindings);
            return loose(self.result_of(&token));
        }
        if signatures.all.is_empty() {
            return called
                .map(|part| gotten(part).unwrap_or_else(|| self.call_one(part, unit, callee, arguments, bindings)));
        }
        let result = Ty::union(signatures.all.into_iter().map(|Signature { function, bindings: outer, class }| {
            self.call_one(&class.unwrap_or(Ty::Value(function, outer)), unit, callee, arguments, bindings)
        }));
        if signatures.is_vague { loose(result) } else { result }
    }

    /// What it gives, whatever the arguments are.
    pub(super) fn results_of(&mut self, function: &Ty) -> Ty {
        let signatures = self.signatures(function, false).all.into_iter().take(MAX_OVERLOADS);
        let results = signatures.map(|it| self.eval(it.function.unit, self.graph.decl(it.function).ty, &it.bindings));
        Ty::union(results.chain(function.parts().iter().filter_map(gotten)))
    }

    pub(super) fn expected_argument(&mut self, unit: UnitId, call: TermId, at: usize, bindings: &Bindings) -> Ty {
        let facts = self.graph.facts(unit);
        let (Term::Call(callee, arguments) | Term::New(callee, arguments)) = facts.terms[call] else {
            return Ty::Unknown;
        };
        let called = self.eval(unit, callee, bindings);
        let signatures = self.fitting(&called, matches!(facts.terms[call], Term::New(..)), facts.list(arguments).len());
        self.parameter_at(&signatures, at)
    }

    pub(super) fn parameter_at(&mut self, signatures: &Signatures, at: usize) -> Ty {
        let graph = self.graph;
        let ty = Ty::union(signatures.all.iter().filter_map(|Signature { function, bindings, .. }| {
            let parameters = graph.parameters(*function);
            let parameter = parameters.get(at).or(parameters.last().filter(|last| last.need == Need::Rest))?;
            let ty = self.eval(function.unit, parameter.ty, bindings);
            Some(if parameter.need == Need::Rest { item_of(&ty, Some(at + 1 - parameters.len())) } else { ty })
        }));
        if signatures.is_vague { loose(ty) } else { ty }
    }

    pub(super) fn props_of(&mut self, component: &Ty) -> Ty {
        let graph = self.graph;
        Ty::union(component.parts().iter().map(|part| match part {
            Ty::Exact(exact) if let Exact::Component(props) = &**exact => props.clone(),
            Ty::Value(class, bindings) if graph.decl(*class).kind == DeclKind::Class => {
                let extends = graph.decl(*class).details.as_ref().map(|details| details.extends).unwrap_or_default();
                let base = Ty::union(self.eval_all(class.unit, extends, bindings));
                self.deeper(Ty::Unknown, |this| this.props_of(&base))
            }
            _ => {
                let signatures = self.signatures(part, false);
                self.parameter_at(&signatures, 0)
            }
        }))
    }
}

/// Angular's `inject(Class)`.
fn is_injection(facts: &SymbolFacts, callee: TermId) -> bool {
    matches!(facts.terms[callee], Term::Global(name) | Term::Import(_, Some(name)) if facts.names[name] == "inject")
}

fn gotten(function: &Ty) -> Option<Ty> {
    match function {
        Ty::Exact(exact) if let Exact::Getter(value) = &**exact => Some(loose(value.clone())),
        _ => None,
    }
}
