//! Why a member of an exported class, enum or store is used or unused.

use fallow_dead_code::Verdict;
use fallow_findings::Place;
use fallow_graph::symbols::{DeclRef, SymbolGraph, UnitId};
use fallow_graph::{ExportRef, ModuleId, Session};
use fallow_host::parallel::prelude::*;
use fallow_host::words::counted;
use fallow_syntax::component::Member as StoreMember;
use fallow_syntax::{Access, DeclKind};
use serde::Serialize;
use tsify::Tsify;

use crate::references::References;
use crate::{ExportReference, ReExportChain, Reachability, Standing, Tracer, export, is_false, sorted};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct MemberTrace {
    pub file: String,
    pub member_name: String,
    #[tsify(type = "\"class-method\" | \"class-property\" | \"enum-member\" | \"store-member\"")]
    pub member_kind: &'static str,
    pub declared_in: String,
    /// In `declared_in`.
    pub line: u32,
    #[serde(flatten)]
    pub standing: Standing,
    /// Those that match only by name come last.
    pub references: Vec<MemberReference>,
    /// Other members of that name that the file exports, each as `Owner.member`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub namesakes: Vec<String>,
    pub owner_export: String,
    #[tsify(type = "\"value\" | \"type\"")]
    pub owner_namespace: &'static str,
    pub owner_is_used: bool,
    pub owner_file_reachable: bool,
    pub owner_is_entry_point: bool,
    pub owner_direct_references: Vec<ExportReference>,
    pub owner_re_export_chains: Vec<ReExportChain>,
    #[serde(flatten)]
    pub reachability: Reachability,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
pub struct MemberReference {
    pub from_file: String,
    /// Absent for the template of a component.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// `related`: a member that it overrides or implements, or the other way round. `name`: the receiver is unknown.
    #[tsify(type = "\"exact\" | \"related\" | \"name\"")]
    pub matched: &'static str,
    #[serde(default, skip_serializing_if = "is_false")]
    pub from_unused_file: bool,
}

enum Declaration<'s> {
    Typed(DeclRef),
    InStore(&'s StoreMember),
}

struct Member<'s> {
    /// The export as the asked file has it, and the one that declares it.
    owner: (ExportRef, ExportRef),
    owner_name: &'s str,
    name: &'s str,
    declaration: Declaration<'s>,
}

impl Member<'_> {
    fn full_name(&self) -> String {
        format!("{}.{}", self.owner_name, self.name)
    }
}

/// Fails with the full names of the members that there are.
pub(crate) fn trace(tracer: &Tracer, module: ModuleId, typed: &str) -> Result<MemberTrace, Vec<String>> {
    let (session, graph) = (tracer.session, SymbolGraph::new(tracer.session));
    let members = members_of(session, &graph, module);
    let is_meant = |member: &&Member| match typed.strip_suffix(member.name) {
        Some("") => true,
        Some(head) => head
            .strip_suffix('.')
            .is_some_and(|owner| owner == member.owner_name || session.export(member.owner.0).name == owner),
        None => false,
    };
    let meant: Vec<&Member> = members.iter().filter(is_meant).collect();
    let Some(&member) = meant.first() else { return Err(members.iter().map(Member::full_name).collect()) };

    let (asked, origin) = member.owner;
    let owner = export::describe(tracer, module, asked);
    let (member_kind, home, offset, verdict, references) = match member.declaration {
        Declaration::Typed(decl) => {
            let kind = match graph.decl(decl).kind {
                DeclKind::EnumMember => "enum-member",
                DeclKind::Method => "class-method",
                _ => "class-property",
            };
            let (verdict, family) = tracer.verdicts.member(&graph, decl);
            (kind, graph.module_of(decl), graph.decl(decl).offset, verdict, typed_reads(tracer, &graph, decl, &family))
        }
        Declaration::InStore(stored) => {
            let verdict = store_verdict(tracer, origin.module, stored);
            ("store-member", origin.module, stored.offset, verdict, store_reads(tracer, &graph, origin, member.name))
        }
    };
    let namesakes = sorted(meant.iter().map(|other| other.full_name()).filter(|name| *name != member.full_name()));
    let (home, rule) =
        (&session.modules[home], format!("unused-{}-member", member_kind.split('-').next().unwrap_or_default()));
    let line = home.position(offset).line;
    Ok(MemberTrace {
        file: owner.file,
        member_name: member.name.to_owned(),
        member_kind,
        declared_in: home.path.to_string(),
        line,
        standing: standing(tracer, member, verdict, &references).at(tracer, &rule, &Place::line(&home.path, line)),
        references,
        namesakes,
        owner_export: owner.export_name,
        owner_namespace: owner.namespace,
        owner_is_used: owner.standing.is_used,
        owner_file_reachable: owner.file_reachable,
        owner_is_entry_point: owner.is_entry_point,
        owner_direct_references: owner.direct_references,
        owner_re_export_chains: owner.re_export_chains,
        reachability: owner.reachability,
    })
}

fn members_of<'s>(session: &'s Session, graph: &'s SymbolGraph, module: ModuleId) -> Vec<Member<'s>> {
    let mut exports = sorted(session.visible_exports(module));
    exports.sort_by_key(|export| export.module != module);
    let mut members = Vec::new();
    for export in exports {
        let origin = session.forwarding_chain(export).last().unwrap_or(export);
        let local_name = session.export(origin).local_name().unwrap_or(&session.export(origin).name);
        let mut add = |owner_name, name, declaration| {
            members.push(Member { owner: (export, origin), owner_name, name, declaration });
        };
        for owner in graph.declarations_of(origin) {
            let owner_name = Some(graph.name(owner)).filter(|name| !name.is_empty()).unwrap_or(local_name);
            graph.members(owner).for_each(|decl| add(owner_name, graph.name(decl), Declaration::Typed(decl)));
        }
        let stores = session.modules[origin.module].facts.components.stores.iter();
        for stored in stores.filter(|store| store.name == local_name).flat_map(|store| &store.members) {
            add(local_name, &stored.name, Declaration::InStore(stored));
        }
    }
    members
}

fn store_verdict(tracer: &Tracer, module: ModuleId, member: &StoreMember) -> Verdict {
    if tracer.verdicts.is_unused_store_member(module, member.offset) {
        Verdict::Unused
    } else if member.is_used {
        Verdict::Used
    } else {
        Verdict::Kept("a user of the store reads it, or the store goes where its reads cannot be followed".to_owned())
    }
}

/// The rules only say whether a member is a finding; its reads and its owner tell the rest.
fn standing(tracer: &Tracer, member: &Member, verdict: Verdict, references: &[MemberReference]) -> Standing {
    let (name, origin) = (member.full_name(), member.owner.1);
    let sure = sorted(references.iter().filter(|read| read.matched != "name").map(|read| &read.from_file)).len();
    let of_owner = tracer.verdicts.export(origin);
    let owner_can_go = matches!(of_owner, Verdict::Unused | Verdict::Unknown(_))
        && !(tracer.session.export(origin).used_locally && tracer.is_reachable(origin.module));
    match verdict {
        Verdict::Unused | Verdict::Unknown(_) => Standing::new(verdict, format!("Nothing reads {name}")),
        _ if owner_can_go => Standing::new(of_owner, format!("{name} goes with its owner, which no used file imports")),
        _ if sure > 0 => Standing::new(Verdict::Used, format!("{name} is read in {}", counted(sure, "file"))),
        Verdict::Used => Standing::new(verdict, format!("{name} is read inside its store")),
        Verdict::Kept(_) => Standing::new(verdict, format!("No read is known to reach {name}")),
    }
}

/// Every access to a member called `name` that `matches` accepts.
fn reads(
    tracer: &Tracer,
    graph: &SymbolGraph,
    name: &str,
    matches: impl Fn(UnitId, ModuleId, &Access) -> Option<&'static str> + Sync,
) -> Vec<MemberReference> {
    let of_unit = |(unit, module): (UnitId, ModuleId)| {
        let (facts, file) = (graph.facts(unit), &tracer.session.modules[module]);
        let describe = |access: &Access| {
            Some(MemberReference {
                matched: matches(unit, module, access)?,
                from_file: file.path.to_string(),
                line: (unit.index() == module.index()).then(|| file.position(access.offset).line),
                from_unused_file: !tracer.is_reachable(module),
            })
        };
        facts.accesses.iter().filter(|access| facts.names[access.name] == name).filter_map(describe).collect::<Vec<_>>()
    };
    let mut reads = sorted(graph.units().into_par_iter().flat_map_iter(of_unit).collect::<Vec<_>>());
    reads.sort_by_key(|read| read.matched == "name");
    reads
}

fn typed_reads(tracer: &Tracer, graph: &SymbolGraph, member: DeclRef, family: &[DeclRef]) -> Vec<MemberReference> {
    reads(tracer, graph, graph.name(member), |unit, _, access| {
        let reached = graph.reached_by(unit, access);
        if reached.members.iter().any(|found| found.member == member) {
            Some("exact")
        } else if reached.members.iter().any(|found| family.contains(&found.member)) {
            Some("related")
        } else {
            reached.by_name.then_some("name")
        }
    })
}

fn store_reads(tracer: &Tracer, graph: &SymbolGraph, store: ExportRef, name: &str) -> Vec<MemberReference> {
    let references = References::to(tracer, store);
    let users = sorted(references.readers.iter().map(|reader| reader.module));
    reads(tracer, graph, name, |_, module, _| {
        if users.contains(&module) { Some("exact") } else { (module == store.module).then_some("name") }
    })
}
