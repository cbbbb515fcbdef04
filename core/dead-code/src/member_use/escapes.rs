//! Members that may be used without being named, because their owner is passed on.

use fallow_graph::ModuleId;
use fallow_graph::symbols::{DeclRef, Destination, Escape, UnitId};
use fallow_host::parallel::prelude::*;
use fallow_project::{Entry, Origin, Role, is_test_path};
use fallow_syntax::{DeclFlags, DeclKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Candidate, Inquiry};

impl Inquiry<'_> {
    pub(super) fn weigh_escapes(&mut self, read_as: &FxHashSet<(&str, DeclRef)>) {
        if self.candidates.is_empty() {
            return;
        }
        let (graph, modules) = (self.graph, &self.session.modules);
        let relevant: FxHashSet<DeclRef> = self
            .candidates
            .iter()
            .map(|candidate| candidate.owner)
            .collect::<FxHashSet<_>>()
            .into_iter()
            .flat_map(|owner| self.family(owner))
            .collect();
        let is_config = |entry: &Entry| entry.role == Role::Support && matches!(entry.origin, Origin::Plugin(_));
        let configs: FxHashSet<ModuleId> =
            self.session.entries().filter(|(_, entry)| is_config(entry)).map(|(module, _)| module).collect();
        let of_unit = |&(unit, module): &(UnitId, ModuleId)| {
            let (in_config, in_test) = (configs.contains(&module), is_test_path(&modules[module].path));
            graph.facts(unit).flows.iter().flat_map(move |flow| graph.escapes(unit, flow)).filter_map(move |escape| {
                match escape.to {
                    Destination::Project if in_config => {
                        Some(Escape { to: Destination::Foreign("the tool that reads a config".into()), ..escape })
                    }
                    // Tests hand everything to matchers and spies, which call nothing that is not named.
                    Destination::Foreign(_) if in_test && escape.is_instance => None,
                    _ => Some(escape),
                }
            })
        };
        let mut escapes: FxHashMap<DeclRef, Vec<Escape>> = FxHashMap::default();
        for escape in self
            .units
            .par_iter()
            .flat_map_iter(of_unit)
            .filter(|escape| relevant.contains(&escape.decl))
            .collect::<Vec<_>>()
        {
            let known = escapes.entry(escape.decl).or_default();
            if !known.contains(&escape) {
                known.push(escape);
            }
        }
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.retain_mut(|candidate| {
            let mut family: Vec<DeclRef> = self.family(candidate.owner).collect();
            family.sort_unstable();
            family.dedup();
            family
                .iter()
                .filter_map(|relative| escapes.get(relative))
                .flatten()
                .all(|escape| self.survives(candidate, escape, read_as))
        });
        self.candidates = candidates;
    }

    /// Whether a member is still unused, if perhaps in doubt, after its owner goes somewhere.
    fn survives(&self, candidate: &mut Candidate, escape: &Escape, read_as: &FxHashSet<(&str, DeclRef)>) -> bool {
        let member = self.graph.decl(candidate.member);
        if member.kind == DeclKind::EnumMember {
            return false;
        }
        let is_static = candidate.flags.contains(DeclFlags::STATIC);
        let is_on_value = escape.is_instance != is_static;
        match &escape.to {
            Destination::Dispatched => !is_on_value,
            Destination::Indexed if is_on_value && member.kind == DeclKind::Method => {
                candidate
                    .doubt
                    .get_or_insert_with(|| format!("{} is read by a computed key", self.graph.name(escape.decl)));
                true
            }
            Destination::Indexed => !is_on_value,
            Destination::Enumerated => !(is_on_value && member.kind == DeclKind::Property),
            Destination::Caller => true,
            Destination::Protocol(called) => !called.contains(&candidate.name),
            Destination::Project => {
                !(is_on_value
                    && read_as.iter().any(|(name, class)| {
                        *name == candidate.name
                            && self.can_stand_in(candidate, *class)
                            && escape.slots.as_ref().is_none_or(|slots| self.graph.may_become(slots, *class))
                    }))
            }
            Destination::Foreign(callee) => {
                // A class that a framework decorates or derives is called the way its plugin describes.
                let is_modelled = self.graph.decl(escape.decl).flags.contains(DeclFlags::DECORATED)
                    || self.has_known_base(escape.decl);
                if !is_modelled && (is_on_value || !escape.is_instance) {
                    candidate.doubt.get_or_insert_with(|| {
                        format!("{} is passed to {callee}, which may use it", self.graph.name(escape.decl))
                    });
                }
                self.survives(candidate, &Escape { to: Destination::Project, ..escape.clone() }, read_as)
            }
        }
    }
}
