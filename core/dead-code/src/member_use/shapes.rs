//! Members that a class needs in order to fit a type, whether or not it says that it implements it.

use fallow_graph::symbols::DeclRef;
use fallow_syntax::{DeclFlags, DeclKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Candidate, Inquiry};

impl Inquiry<'_> {
    /// Types are structural, so any interface that a class fits may be one that it is passed as.
    pub(super) fn drop_required_by_interfaces(&mut self) {
        let graph = self.graph;
        let mut declaring: FxHashMap<&str, Vec<DeclRef>> =
            self.candidates.iter().map(|candidate| (candidate.name, Vec::new())).collect();
        for &(unit, _) in self.units.iter().filter(|_| !self.candidates.is_empty()) {
            for (decl, _) in
                graph.facts(unit).decls.iter_enumerated().filter(|(_, decl)| decl.kind == DeclKind::Interface)
            {
                let interface = DeclRef { unit, decl };
                for member in graph.members(interface) {
                    declaring.get_mut(graph.name(member)).into_iter().for_each(|interfaces| interfaces.push(interface));
                }
            }
        }
        self.retain(|this, candidate| {
            let is_implemented =
                |interface: &DeclRef| this.family(candidate.owner).any(|relative| relative == *interface);
            !declaring[candidate.name]
                .iter()
                .any(|interface| is_implemented(interface) || this.fits(candidate, *interface))
        });
    }

    /// A class with private members is only matched by its heirs.
    pub(super) fn can_stand_in(&self, candidate: &Candidate, class: DeclRef) -> bool {
        let is_nominal = self
            .graph
            .members(class)
            .any(|member| self.graph.decl(member).flags.intersects(DeclFlags::PRIVATE | DeclFlags::PROTECTED));
        !is_nominal && self.fits(candidate, class)
    }

    /// Whether the candidate's owner, or one of its heirs, has every member that `shape` requires.
    fn fits(&self, candidate: &Candidate, shape: DeclRef) -> bool {
        let graph = self.graph;
        let offered: FxHashSet<&str> = self
            .family(candidate.owner)
            .flat_map(|owner| graph.members(owner))
            .map(|member| graph.name(member))
            .collect();
        let has_unseen = self
            .ancestries
            .get(&candidate.owner)
            .is_some_and(|ancestry| ancestry.foreign.iter().any(|base| !base.is_implemented));
        let mut required = graph
            .members(shape)
            .filter(|member| !graph.decl(*member).flags.intersects(DeclFlags::OPTIONAL | DeclFlags::STATIC));
        has_unseen || required.all(|member| offered.contains(graph.name(member)))
    }
}
