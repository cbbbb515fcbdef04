//! The arguments, option keys and props that an example passes.

use fallow_syntax::{Arguments, Form, Literal, Naming, SymbolFacts};
use rustc_hash::FxHashSet;

use super::{Check, UNIVERSAL_MEMBERS};
use crate::fit::{Manner, MisfitKind};
use crate::symbols::examples::is_among;
use crate::symbols::examples::meaning::Meaning;
use crate::symbols::examples::trust::Trust;
use crate::symbols::ty::Ty;

/// What a framework takes for itself, or passes in another way.
const FRAMEWORK_PROPS: &str = "children key ref slot";

impl Check<'_, '_> {
    pub(super) fn arguments(&mut self, naming: &Naming, arguments: Arguments, subject: &str, trust: Trust) {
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

    pub(super) fn literal(&mut self, literal: &Literal) {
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
}
