//! Decides which members of exported classes and enums nothing uses.
//!
//! Each step only looks at the names that are still in question, so the costly ones usually have little to do.

mod escapes;
mod hooks;
mod shapes;

use std::collections::BTreeSet;

use fallow_graph::symbols::{Ancestry, DeclRef, SymbolGraph, UnitId};
use fallow_graph::{ExportRef, Liveness, ModuleId, Session, Usage};
use fallow_host::parallel::prelude::*;
use fallow_project::Origin;
use fallow_syntax::{DeclFlags, DeclKind, ExportSource, ImportKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Context, Verdict};

pub(crate) struct DeadMember {
    pub module: ModuleId,
    pub owner: String,
    pub name: String,
    pub kind: DeclKind,
    pub offset: u32,
    /// How many members its owner has, itself included.
    pub owner_size: usize,
    pub doubt: Option<String>,
}

struct Candidate<'g> {
    owner: DeclRef,
    owner_name: &'g str,
    member: DeclRef,
    name: &'g str,
    flags: DeclFlags,
    doubt: Option<String>,
}

struct Inquiry<'g> {
    session: &'g Session,
    usage: &'g Usage,
    graph: &'g SymbolGraph<'g>,
    units: Vec<(UnitId, ModuleId)>,
    /// For every class of the project.
    ancestries: FxHashMap<DeclRef, Ancestry>,
    /// For each class or interface, the classes that have it among their ancestors, itself included.
    heirs: FxHashMap<DeclRef, Vec<DeclRef>>,
    candidates: Vec<Candidate<'g>>,
}

pub(crate) fn find(context: &Context) -> Vec<DeadMember> {
    let graph = SymbolGraph::new(context.session);
    let mut inquiry = Inquiry::new(context, &graph);
    inquiry.run(|_, _| {});
    let finish = |candidate: Candidate| DeadMember {
        module: graph.module_of(candidate.owner),
        owner: candidate.owner_name.to_owned(),
        name: candidate.name.to_owned(),
        kind: graph.decl(candidate.member).kind,
        offset: graph.decl(candidate.member).offset,
        owner_size: graph.members(candidate.owner).count(),
        doubt: candidate.doubt,
    };
    inquiry.candidates.into_iter().map(finish).collect()
}

/// The verdict on one member, and its namesakes. Members of other names have no bearing on it.
pub(crate) fn examine(context: &Context, graph: &SymbolGraph, member: DeclRef) -> (Verdict, Vec<DeclRef>) {
    let mut inquiry = Inquiry::new(context, graph);
    inquiry.candidates.retain(|candidate| candidate.name == graph.name(member));
    // Overloads, and a getter with its setter, are one candidate.
    let is_it = |candidate: &Candidate| graph.members(candidate.owner).any(|other| other == member);
    let Some(candidate) = inquiry.candidates.iter().find(|candidate| is_it(candidate)) else {
        let flags = graph.decl(member).flags;
        let reason = if flags.intersects(DeclFlags::PRIVATE | DeclFlags::PROTECTED) {
            "private and protected members are not judged"
        } else if flags.contains(DeclFlags::DECORATED) {
            "it has a decorator, through which a framework may use it"
        } else if flags.contains(DeclFlags::KEPT) {
            "it has a JSDoc tag that keeps it, or is a constructor parameter or only declared"
        } else {
            "the members of its owner are not judged"
        };
        return (Verdict::kept(reason), vec![member]);
    };
    let namesakes = inquiry.namesakes(candidate).into_iter().map(|(_, namesake)| namesake).collect();
    let mut cleared = None;
    inquiry.run(|left, reason| {
        if !left.iter().any(is_it) {
            cleared.get_or_insert(reason);
        }
    });
    let finding = inquiry.candidates.iter().find(|candidate| is_it(candidate));
    let verdict = cleared.map_or_else(|| Verdict::of_finding(finding.and_then(|it| it.doubt.as_ref())), Verdict::kept);
    (verdict, namesakes)
}

impl<'g> Inquiry<'g> {
    /// After each step that can clear a member, `watch` hears which are left and why the others are not.
    fn run(&mut self, mut watch: impl FnMut(&[Candidate], &'static str)) {
        self.drop_exposed();
        watch(&self.candidates, "code outside the project, or a tool, can reach it");
        let read_as = self.drop_accessed();
        watch(
            &self.candidates,
            "a member of its name is read from a value that may be its owner, or is kept on a relative",
        );
        self.drop_required_by_interfaces();
        watch(&self.candidates, "an interface that its owner fits has it");
        self.drop_hooks();
        watch(&self.candidates, "a framework, the runtime or a base class may call it, or usedClassMembers lists it");
        self.weigh_escapes(&read_as);
        watch(&self.candidates, "its owner is passed on, listed or indexed as a whole");
        self.weigh_gaps();
        self.settle_overrides();
        watch(&self.candidates, "it overrides, or is overridden by, a member that stays");
    }

    fn new(context: &'g Context, graph: &'g SymbolGraph<'g>) -> Self {
        let units = graph.units();
        let classes = units.iter().flat_map(|&(unit, _)| {
            graph
                .facts(unit)
                .decls
                .iter_enumerated()
                .filter(|(_, decl)| decl.kind == DeclKind::Class)
                .map(move |(decl, _)| DeclRef { unit, decl })
        });
        let ancestries: FxHashMap<_, _> =
            classes.collect::<Vec<_>>().into_par_iter().map(|class| (class, graph.ancestry(class))).collect();
        let mut heirs: FxHashMap<DeclRef, Vec<DeclRef>> = FxHashMap::default();
        for (class, ancestry) in &ancestries {
            ancestry.known.iter().for_each(|ancestor| heirs.entry(*ancestor).or_default().push(*class));
        }
        Self {
            session: context.session,
            usage: &context.usage,
            graph,
            units,
            ancestries,
            heirs,
            candidates: candidates(context, graph),
        }
    }

    /// The classes and interfaces that an object of `owner` may also be. Members of one name on any of them override
    /// or implement each other, so they stand or fall together.
    fn family(&self, owner: DeclRef) -> impl Iterator<Item = DeclRef> {
        let heirs = self.heirs.get(&owner).into_iter().flatten();
        heirs.flat_map(|heir| self.ancestries[heir].known.iter().copied()).chain([owner])
    }

    /// The members of the candidate's name in its line of inheritance, each with its owner, in a fixed order.
    fn namesakes(&self, candidate: &Candidate) -> Vec<(DeclRef, DeclRef)> {
        let named = |owner: DeclRef| {
            self.graph
                .members(owner)
                .filter(|member| self.graph.name(*member) == candidate.name)
                .map(move |member| (owner, member))
        };
        let ancestors = self.ancestries.get(&candidate.owner).map_or(&[][..], |ancestry| &ancestry.known);
        let roots = ancestors.iter().copied().filter(|owner| named(*owner).next().is_some()).chain([candidate.owner]);
        let relatives: BTreeSet<DeclRef> = roots.flat_map(|root| self.family(root)).collect();
        relatives.into_iter().flat_map(named).collect()
    }

    fn retain(&mut self, stays: impl Fn(&Self, &Candidate) -> bool + Sync) {
        let candidates = std::mem::take(&mut self.candidates);
        self.candidates = candidates.into_par_iter().filter(|candidate| stays(self, candidate)).collect();
    }

    /// Code that we cannot see gets the public API, and whatever a tool or a path string loads.
    fn drop_exposed(&mut self) {
        let session = self.session;
        let loaded = session.entries().filter(|(_, entry)| {
            !matches!(entry.origin, Origin::Manifest(_) | Origin::DefaultIndex | Origin::Script(_))
        });
        let by_string = session
            .modules
            .iter()
            .flat_map(|module| module.imports())
            .filter(|(import, _)| matches!(import.kind, ImportKind::PathString { .. } | ImportKind::Resolve));
        let by_custom = session.sources().filter(|(_, module)| module.folder.is_some()).map(|(id, _)| id);
        let modules: FxHashSet<ModuleId> = loaded
            .map(|(module, _)| module)
            .chain(by_string.flat_map(|(_, link)| link.targets.iter().copied()))
            .chain(by_custom)
            .collect();
        let handed_out = modules
            .into_iter()
            .flat_map(|module| session.visible_exports(module))
            .flat_map(|export| self.graph.declarations_of(export));
        let mut exposed =
            self.graph.exposed_by(session.public_entries().flat_map(|module| session.visible_exports(module)));
        exposed.extend(handed_out);
        self.retain(|this, candidate| {
            let is_exposed = |owner: DeclRef| exposed.contains(&owner);
            !is_exposed(candidate.owner)
                && !this.heirs.get(&candidate.owner).is_some_and(|heirs| heirs.iter().copied().any(is_exposed))
                && !this.ancestries.get(&candidate.owner).is_some_and(|ancestry| {
                    ancestry.known.iter().any(|base| {
                        is_exposed(*base)
                            && this.graph.members(*base).any(|member| this.graph.name(member) == candidate.name)
                    })
                })
        });
    }

    /// Also gives, for each name still in question, the classes that it is read through as a declared type.
    fn drop_accessed(&mut self) -> FxHashSet<(&'g str, DeclRef)> {
        let graph = self.graph;
        let names: FxHashSet<&str> = self.candidates.iter().map(|candidate| candidate.name).collect();
        let read_unit = |&(unit, _): &(UnitId, ModuleId)| {
            let facts = graph.facts(unit);
            let in_question: Vec<bool> = facts.names.iter().map(|name| names.contains(name.as_str())).collect();
            let mut seen = FxHashSet::default();
            let accesses = facts
                .accesses
                .iter()
                .filter(|access| in_question[access.name.index()] && seen.insert((access.receiver, access.name)));
            accesses
                .map(|access| (facts.names[access.name].as_str(), graph.reached_by(unit, access)))
                .collect::<Vec<_>>()
        };
        let reads: Vec<_> =
            if names.is_empty() { Vec::new() } else { self.units.par_iter().flat_map_iter(read_unit).collect() };
        let by_name: FxHashSet<&str> =
            reads.iter().filter(|(_, reached)| reached.by_name).map(|(name, _)| *name).collect();
        let exactly =
            || reads.iter().flat_map(|(name, reached)| reached.members.iter().map(move |member| (*name, member)));
        let reached: FxHashSet<DeclRef> = exactly().map(|(_, member)| member.member).collect();
        let session = self.session;
        let is_needed = |member: &DeclRef| reached.contains(member) || is_claimed(session, graph, *member);
        self.retain(|this, candidate| {
            !by_name.contains(candidate.name)
                && !reached.contains(&candidate.member)
                && !this.namesakes(candidate).iter().any(|(_, member)| is_needed(member))
        });
        exactly().filter_map(|(name, member)| Some((name, member.declared_as?))).collect()
    }

    /// A member cannot go while one that it overrides or implements stays, nor the other way round.
    fn settle_overrides(&mut self) {
        let standing: FxHashMap<(DeclRef, &str), Option<String>> = self
            .candidates
            .iter()
            .map(|candidate| ((candidate.owner, candidate.name), candidate.doubt.clone()))
            .collect();
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.retain_mut(|candidate| {
            self.namesakes(candidate).into_iter().all(|(owner, _)| {
                let verdict = standing.get(&(owner, candidate.name));
                candidate.doubt = candidate.doubt.take().or_else(|| verdict.cloned().flatten());
                verdict.is_some()
            })
        });
        self.candidates = candidates;
    }

    fn weigh_gaps(&mut self) {
        let session = self.session;
        let gaps: Vec<_> = session
            .modules
            .iter_enumerated()
            .filter(|(id, module)| {
                !module.is_understood() && module.folder.is_none() && self.usage.modules[*id] == Liveness::Used
            })
            .collect();
        for candidate in &mut self.candidates {
            let mut heirs = self.heirs.get(&candidate.owner).into_iter().flatten();
            let doubt = if let Some((_, gap)) =
                gaps.iter().find(|(_, gap)| gap.may_mention(&session.project, candidate.name))
            {
                format!("{} could not be analyzed and may use it", gap.path)
            } else if heirs.any(|heir| !self.graph.knows_templates(*heir)) {
                "the component's template could not be read".to_owned()
            } else if candidate.flags.contains(DeclFlags::UNINITIALIZED) {
                "it may describe data that is filled in from outside".to_owned()
            } else if candidate.flags.contains(DeclFlags::CALLS) {
                "its initializer calls something, perhaps for the effect".to_owned()
            } else {
                continue;
            };
            candidate.doubt.get_or_insert(doubt);
        }
    }
}

/// Whether its author keeps the member, or a decorator may hand it to a framework.
fn is_claimed(session: &Session, graph: &SymbolGraph, member: DeclRef) -> bool {
    let decl = graph.decl(member);
    let mut decorators = graph.facts(member.unit).decorators.iter().filter(|(offset, _)| *offset == decl.offset);
    decl.flags.contains(DeclFlags::KEPT)
        || (decl.flags.contains(DeclFlags::DECORATED)
            && decorators.any(|(_, name)| !session.project.config.ignores_decorator(name)))
}

/// The public members of each exported class and enum that is itself in use, once each.
fn candidates<'g>(context: &'g Context, graph: &'g SymbolGraph) -> Vec<Candidate<'g>> {
    let mut owners = Vec::new();
    for (id, module) in context.reportable().filter(|(_, module)| !fallow_syntax::is_declaration_file(&module.path)) {
        if !module.facts.symbols.decls.iter().any(|decl| matches!(decl.kind, DeclKind::Class | DeclKind::Enum)) {
            continue;
        }
        for (export, facts) in module
            .facts
            .module
            .exports
            .iter_enumerated()
            .filter(|(_, facts)| matches!(facts.source, ExportSource::Local(_)))
        {
            let export = ExportRef { module: id, export };
            let is_in_use = context.usage.export(export) == Liveness::Used
                || facts.used_locally
                || context.usage.modules[id] != Liveness::Used;
            if is_in_use
                && !facts.doc.as_ref().is_some_and(|doc| context.session.project.config.keep_export_tags.keeps(doc))
            {
                owners.extend(
                    graph.declarations_of(export).into_iter().filter(|owner| graph.module_of(*owner) == id).map(
                        |owner| {
                            // A class expression goes by the name that it is exported under.
                            (owner, Some(graph.name(owner)).filter(|name| !name.is_empty()).unwrap_or(&facts.name))
                        },
                    ),
                );
            }
        }
    }
    owners.sort_unstable();
    owners.dedup_by_key(|(owner, _)| *owner);
    let mut seen = FxHashSet::default();
    let hidden = DeclFlags::PRIVATE | DeclFlags::PROTECTED;
    let members =
        owners.into_iter().flat_map(|(owner, name)| graph.members(owner).map(move |member| (owner, name, member)));
    members
        .map(|(owner, owner_name, member)| Candidate {
            owner,
            owner_name,
            member,
            name: graph.name(member),
            flags: graph.decl(member).flags,
            doubt: None,
        })
        .filter(|candidate| {
            !candidate.flags.intersects(hidden)
                && !is_claimed(context.session, graph, candidate.member)
                && seen.insert((candidate.owner, candidate.name))
        })
        .collect()
}
