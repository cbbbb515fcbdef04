//! The members of a type, and whether those are all.

use fallow_syntax::{DeclFlags, DeclKind, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::reading::{Exact, THIS, loose};
use super::{DeclRef, SymbolGraph};
use crate::symbols::builtins::Collection;
use crate::symbols::infer::Inference;
use crate::symbols::ty::{Bindings, Ty, bind};

/// How many members of one name are told apart by their type arguments.
const MAX_REPEATS: usize = 24;

#[derive(Debug, Default)]
pub(super) struct Surface {
    /// Without those that a nearer one overrides.
    pub members: Vec<Member>,
    /// What the project declares of the type, the nearest first.
    pub owners: Vec<DeclRef>,
    /// Of index signatures and dictionaries.
    pub values: Vec<Ty>,
    /// It may have further members.
    pub is_open: bool,
    /// It may be another type altogether, so even the members found may be other than they seem.
    pub is_vague: bool,
    /// It may be a primitive, a list or a function, which have members but cannot be written as an object.
    pub may_be_builtin: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Member {
    pub decl: DeclRef,
    pub owner: DeclRef,
    pub bindings: Bindings,
    /// In every alternative.
    pub is_required: bool,
}

impl Surface {
    fn vague() -> Self {
        Self { is_open: true, is_vague: true, ..Self::default() }
    }

    fn absorb(&mut self, other: Self) {
        self.members.extend(other.members);
        self.owners.extend(other.owners);
        self.values.extend(other.values);
        self.is_open |= other.is_open;
        self.is_vague |= other.is_vague;
        self.may_be_builtin |= other.may_be_builtin;
    }
}

impl SymbolGraph<'_> {
    /// Those that an exported class shares its name with.
    fn interfaces_merged_with(&self, class: DeclRef) -> impl Iterator<Item = DeclRef> {
        let facts = self.facts(class.unit);
        let export = facts.exports.binary_search_by(|(name, _)| facts.names[*name].as_str().cmp(self.name(class))).ok();
        let parts = match export.map(|at| facts.terms[facts.exports[at].1]) {
            Some(Term::Union(parts)) if self.decl(class).kind == DeclKind::Class => facts.list(parts),
            _ => &[],
        };
        parts.iter().filter_map(move |part| match facts.terms[*part] {
            Term::Decl(decl) if facts.decls[decl].kind == DeclKind::Interface => Some(DeclRef { decl, ..class }),
            _ => None,
        })
    }
}

impl Inference<'_> {
    /// With a name, only members of that name.
    pub(super) fn surface(&mut self, ty: &Ty, name: Option<&str>) -> Surface {
        let mut surface = self.gather(ty, None, name);
        let mut seen = FxHashSet::default();
        surface.owners.retain(|owner| seen.insert(*owner));
        surface
    }

    fn gather(&mut self, ty: &Ty, receiver: Option<&Ty>, name: Option<&str>) -> Surface {
        let own = receiver.unwrap_or(ty);
        let builtin = || Surface { may_be_builtin: true, ..Surface::default() };
        self.deeper(Surface::vague(), |this| match ty {
            Ty::Union(parts) => this.gather_any(parts, receiver, name),
            Ty::Instance { decl, bindings, .. } => this.gather_declared(*decl, bindings, false, own, name),
            Ty::Value(decl, bindings) => match this.graph.decl(*decl).kind {
                DeclKind::Function | DeclKind::Method => builtin(),
                kind => this.gather_declared(*decl, bindings, kind == DeclKind::Class, own, name),
            },
            Ty::Exact(exact) => match &**exact {
                Exact::All(parts) => parts.iter().fold(Surface::default(), |mut all, part| {
                    all.absorb(this.gather(part, Some(own), name));
                    all
                }),
                Exact::Filtered { inner, keys, keeps } => {
                    let (graph, mut surface) = (this.graph, this.gather(inner, receiver, name));
                    surface.members.retain(|it| keys.iter().any(|key| key == graph.name(it.decl)) == *keeps);
                    surface
                }
                Exact::Optional(inner) => {
                    let mut surface = this.gather(inner, receiver, name);
                    surface.members.iter_mut().for_each(|member| member.is_required = false);
                    surface
                }
                Exact::Text(_) | Exact::Tuple(_) => builtin(),
                Exact::Component(_) | Exact::Getter(_) | Exact::Lazy { .. } => Surface::vague(),
            },
            Ty::Global(path) if path == "import.meta" => {
                let added = this.graph.global_instance("ImportMeta").unwrap_or(Ty::Unknown);
                Surface { is_open: true, ..this.gather(&added, None, name) }
            }
            Ty::Collection(Collection::Record, value) => {
                Surface { values: vec![Ty::clone(value)], is_open: true, ..Surface::default() }
            }
            Ty::Nothing | Ty::Module(_) => Surface::default(),
            Ty::Primitive | Ty::Collection(..) | Ty::Method(..) => builtin(),
            Ty::Unknown | Ty::Outside | Ty::Global(_) | Ty::Foreign(_) => Surface::vague(),
        })
    }

    fn gather_any(&mut self, parts: &[Ty], receiver: Option<&Ty>, name: Option<&str>) -> Surface {
        let (graph, mut any) = (self.graph, Surface::default());
        let (mut objects, mut requiring): (usize, FxHashMap<&str, usize>) = Default::default();
        for part in parts {
            let surface = self.gather(part, receiver, name);
            objects += usize::from(!surface.owners.is_empty());
            let required = surface.members.iter().filter(|it| it.is_required).map(|it| graph.name(it.decl));
            required.collect::<FxHashSet<_>>().into_iter().for_each(|name| *requiring.entry(name).or_default() += 1);
            any.absorb(surface);
        }
        any.members.iter_mut().for_each(|it| it.is_required &= requiring.get(graph.name(it.decl)) == Some(&objects));
        // Alternatives often share a base.
        let mut seen = FxHashSet::default();
        let is_plain = |member: &Member| {
            matches!(graph.facts(member.decl.unit).terms[graph.decl(member.decl).ty], Term::Primitive)
        };
        let before = any.members.len();
        any.members.retain(|it| seen.insert(it.decl) || name.is_some() && !is_plain(it) && before <= MAX_REPEATS);
        any.is_vague |= name.is_some() && before > MAX_REPEATS;
        any
    }

    fn gather_declared(
        &mut self,
        owner: DeclRef,
        bindings: &Bindings,
        is_static: bool,
        receiver: &Ty,
        name: Option<&str>,
    ) -> Surface {
        let graph = self.graph;
        let (declared, facts) = (graph.decl(owner), graph.facts(owner.unit));
        let contract = facts.contract(owner.decl);
        let is_guest = graph.guest(owner.unit).is_some();
        let added = graph.guests.augmentations.get(graph.name(owner)).map_or(&[][..], |added| added);
        let is_mutable = !graph.is_typed(owner.unit) && (is_static || declared.kind != DeclKind::Class);
        // An empty interface is there for users to fill, and `{}` takes anything.
        let is_blank = declared.members().next().is_none()
            && declared.kind != DeclKind::Class
            && declared.details.as_ref().is_none_or(|details| facts.list(details.extends).is_empty());
        // The interfaces of a script merge with the platform's.
        let is_global = !is_guest && {
            let module = &graph.session.modules[graph.module_of(owner)].facts.module;
            module.is_ambient && module.exports.is_empty()
        };
        let mut surface = Surface {
            owners: if is_guest { Vec::new() } else { vec![owner] },
            is_open: declared.flags.intersects(DeclFlags::OPEN | DeclFlags::UNLISTED | DeclFlags::AUGMENTS)
                || (is_guest || is_mutable || is_blank || is_global)
                || (facts.fine.is_none() || !added.is_empty()),
            may_be_builtin: contract.is_some_and(|it| !it.calls.is_empty()),
            ..Surface::default()
        };

        let bindings = &bind(bindings.clone(), THIS, receiver.clone());
        let assigned = contract.iter().flat_map(|it| &it.assigned).map(|&decl| DeclRef { decl, ..owner });
        let listed =
            graph.members(owner).chain(added.iter().filter(|it| **it != owner).flat_map(|it| graph.members(*it)));
        let is_listed = |decl: &DeclRef| graph.members(owner).any(|other| graph.name(other) == graph.name(*decl));
        let is_wanted = |decl: &DeclRef| {
            name.is_none_or(|name| graph.name(*decl) == name)
                && graph.decl(*decl).flags.contains(DeclFlags::STATIC) == is_static
        };
        for decl in listed.filter(is_wanted).chain(assigned.filter(is_wanted).filter(|it| !is_listed(it))) {
            let flags = graph.decl(decl).flags;
            if flags.contains(DeclFlags::PRIVATE) && !is_guest {
                surface.is_open |= name.is_some();
                continue;
            }
            let is_required = !flags.contains(DeclFlags::OPTIONAL) && declared.kind == DeclKind::Interface;
            surface.members.push(Member { decl, owner, bindings: bindings.clone(), is_required });
        }
        if name.is_some() && !surface.members.is_empty() {
            return surface;
        }
        if let Some(value) = contract.and_then(|it| it.fallback) {
            surface.values.push(loose(self.eval(owner.unit, value, bindings)));
            surface.is_open = true;
        }

        let bases = match (declared.kind, facts.terms[declared.ty], &declared.details) {
            (DeclKind::Object, Term::Opaque(spread), _) => self.eval_all(owner.unit, spread, bindings),
            (.., Some(details)) => self.eval_all(owner.unit, details.extends, bindings),
            _ => Vec::new(),
        };
        let merged = graph.interfaces_merged_with(owner).filter(|_| !is_static && !is_guest);
        let bases = bases.into_iter().chain(merged.map(|decl| Ty::Instance { decl, bindings: None, is_exact: false }));
        let own: FxHashSet<&str> = surface.members.iter().map(|it| graph.name(it.decl)).collect();
        for base in bases {
            let base = base.map(|part| match part {
                Ty::Instance { decl, bindings, .. } if is_static => Ty::Value(*decl, bindings.clone()),
                other => other.clone(),
            });
            let mut inherited = self.gather(&base, Some(receiver), name);
            inherited.members.retain(|it| !own.contains(graph.name(it.decl)));
            // A base that we cannot see adds members, and leaves alone those that we see.
            inherited.is_vague = false;
            inherited.is_open |= inherited.owners.is_empty();
            surface.absorb(inherited);
        }
        surface
    }
}
