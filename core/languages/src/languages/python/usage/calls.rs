//! Holds the arguments of a call against what the callee takes.

use fallow_graph::fit::{Manner, MisfitKind};
use fallow_graph::linked::DefinitionRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::check::Checker;
use super::signature::Signature;
use super::trust::{Trust, choices};
use crate::captures::Mark;
use crate::facts::{Space, Term, TermId};
use crate::languages::python::syntax::Passing;
use crate::languages::python::syntax::example::{Call, Word};
use crate::resolve::{Kind, Ty};

struct Callee<'c> {
    subject: String,
    signature: Signature<'c>,
    /// The class that it makes.
    class: Option<DefinitionRef>,
    /// A method that is read from its class. Code passes it the object first, and a reference page leaves that out.
    is_unbound: bool,
}

impl<'c> Checker<'c, '_> {
    pub fn call(&mut self, term: TermId, offset: u32, call: &Call) {
        let ty = self.evaluator.ty(self.file, term);
        let callees = Vec::from_iter(choices(self.library, &ty).into_iter().filter_map(|it| self.callee(term, it)));
        let mut all = Vec::new();
        for callee in &callees {
            for declared in callee.class.into_iter().chain(callee.signature.function) {
                self.link(offset, self.library.spot(declared), Manner::Called);
            }
            all.push(self.arguments(callee, offset, call));
        }
        // Where the callee is one of several, the call is right if it fits any.
        let Some(fewest) = (0..all.len()).min_by_key(|&at| all[at].len()).filter(|&at| !all[at].is_empty()) else {
            return;
        };
        let Callee { subject, signature, .. } = &callees[fewest];
        let is_sure = signature.is_sure && !call.is_elided && self.trust(term) > Trust::Guessed;
        for (kind, word) in &all[fewest] {
            let is_absorbed = *kind == MisfitKind::UnknownOption && signature.has(Passing::OtherNames);
            self.misfit(*kind, subject, word, is_sure && !is_absorbed);
        }
    }

    fn callee(&mut self, term: TermId, ty: &Ty) -> Option<Callee<'c>> {
        let (library, world) = (self.library, &self.library.world);
        let (function, receiver) = match ty.kind {
            Kind::Type(class) => {
                let (subject, signature) = (self.subject(&world.ancestry(class))?.into(), library.constructor(class));
                let is_own = signature.function.is_none_or(|it| library.is_own(it.file));
                return is_own.then_some(Callee { subject, signature, class: Some(class), is_unbound: false });
            }
            Kind::Function(function) => (function, ty.part(0)),
            Kind::Instance(_) => {
                match self.evaluator.member(ty, world.language.words.call_member, Space::Value).ty.kind {
                    Kind::Function(function) => (function, ty.clone()),
                    _ => return None,
                }
            }
            _ => return None,
        };
        let mut signature = library.signature(function).filter(|_| library.is_own(function.file))?;
        let (definition, marks) = (world.definition(function), &world.details(function).marks);
        let (Kind::Instance(class) | Kind::Type(class) | Kind::Super(class)) = receiver.kind else {
            return Some(Callee { subject: definition.name.to_string(), signature, class: None, is_unbound: false });
        };
        let ancestry = world.ancestry(class);
        let is_that_method = match world.facts(self.file).terms[term] {
            Term::Member { object, .. } if self.evaluator.ty(self.file, object) == receiver => {
                self.rules_out_subclass(object, class, &definition.name)
            }
            _ => !library.is_refined(class, &definition.name),
        };
        signature.is_sure &=
            is_that_method && definition.parent.is_some() && ancestry.iter().all(|it| library.is_as_written(*it));
        let is_of_object = !marks.contains(&Mark::Static) && !marks.contains(&Mark::OfClass);
        // A plain function in a class gets the object too, unless it was assigned to an attribute of that.
        signature.is_foreign |= definition.parent.is_none();
        Some(Callee {
            subject: format!("{}.{}", self.subject(&ancestry)?, definition.name),
            signature,
            class: None,
            is_unbound: is_of_object && receiver.kind == Kind::Type(class),
        })
    }

    /// Links the keywords, and gives what does not fit.
    fn arguments(&mut self, callee: &Callee, offset: u32, call: &Call) -> Vec<(MisfitKind, Word)> {
        let (library, signature, mut misfits) = (self.library, &callee.signature, Vec::new());
        let mut keywords = FxHashMap::default();
        for (file, parameter) in signature.keywords() {
            keywords.entry(&parameter.name).or_insert((file, parameter.offset));
        }
        // Models of other libraries take their attributes as keywords.
        let attributes =
            callee.class.filter(|_| signature.is_foreign).map(|it| library.world.ancestry(it)).unwrap_or_default();
        for word @ (name, at) in &call.keywords {
            if let Some(&(file, declared)) = keywords.get(name) {
                self.link(*at, library.spot_at(file, name, declared), Manner::Passed);
            } else if let Some(owner) = library.owner(&attributes, name) {
                self.link(*at, library.member_spot(owner, name), Manner::Passed);
            } else {
                misfits.push((MisfitKind::UnknownOption, word.clone()));
            }
        }
        if signature.is_foreign {
            return misfits;
        }
        let parameters = signature.parameters.iter().map(|&(_, it)| it);
        let places = parameters.clone().filter(|it| it.passing.has_place()).count();
        if call.places > places + usize::from(callee.is_unbound) && !signature.has(Passing::OtherPlaces) {
            misfits.push((MisfitKind::ExtraArgument, (places.to_string().into(), offset)));
        }
        // What a call unpacks or leaves out may hold anything that is required.
        if !call.unpacks && !call.is_elided {
            let named: FxHashSet<_> = call.keywords.iter().map(|(name, _)| name).collect();
            let open = parameters.clone().filter(|it| it.passing.has_place()).skip(call.places);
            let open = open.chain(parameters.filter(|it| it.passing == Passing::ByName));
            let missing = open.filter(|it| it.is_required && !(it.passing.has_name() && named.contains(&it.name)));
            misfits.extend(missing.map(|it| (MisfitKind::MissingArgument, (it.name.clone(), offset))));
        }
        misfits
    }
}
