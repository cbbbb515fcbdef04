//! Why an export is used or unused.

use fallow_dead_code::Verdict;
use fallow_findings::Place;
use fallow_graph::{ExportRef, ModuleId};
use fallow_host::Error;
use fallow_host::words::counted;
use fallow_syntax::ExportSource;
use serde::Serialize;
use tsify::Tsify;

use crate::member::{self, MemberTrace};
use crate::references::References;
use crate::target::{did_you_mean, near_names, not_found};
use crate::{EntryReason, ExportReference, ReExportChain, Reachability, Standing, Tracer, sorted};

/// An export has `export_name`, a member `member_name`.
#[derive(Debug, Clone, Serialize, Tsify)]
#[serde(untagged)]
pub enum SymbolTrace {
    Export(Box<ExportTrace>),
    Member(Box<MemberTrace>),
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ExportTrace {
    pub file: String,
    pub export_name: String,
    /// The file that declares it: another one when `file` only forwards it.
    pub declared_in: String,
    /// In `declared_in`.
    pub line: u32,
    #[tsify(type = "\"value\" | \"type\"")]
    pub namespace: &'static str,
    pub file_reachable: bool,
    pub is_entry_point: bool,
    #[serde(flatten)]
    pub standing: Standing,
    /// The file that declares it uses it too.
    pub used_in_file: bool,
    pub direct_references: Vec<ExportReference>,
    /// Files that never name it, but pass on a whole barrel that has it, or the path of its file. They count as uses.
    pub possible_references: Vec<ExportReference>,
    pub re_export_chains: Vec<ReExportChain>,
    /// The entry points that hand it to code we cannot see.
    pub exposed_by: Vec<EntryReason>,
    #[serde(flatten)]
    pub reachability: Reachability,
}

/// `name` is an export, a member of one, `Owner.member`, or the local name of something exported under another.
pub fn trace_export(tracer: &Tracer, module: ModuleId, name: &str) -> Result<SymbolTrace, Error> {
    let session = tracer.session;
    let found = session.find_export(module, name).iter().copied();
    // Where stars clash, or there is one for each platform, the one in use is meant.
    let most_used = found.min_by_key(|export| (tracer.verdicts.export(*export) != Verdict::Used, *export));
    let by_local_name = || {
        let mut exports = session.modules[module].facts.module.exports.iter_enumerated();
        exports.find(|(_, export)| export.local_name() == Some(name)).map(|(export, _)| ExportRef { module, export })
    };
    if let Some(export) = most_used.or_else(by_local_name) {
        return Ok(SymbolTrace::Export(Box::new(describe(tracer, module, export))));
    }
    match member::trace(tracer, module, name) {
        Ok(trace) => Ok(SymbolTrace::Member(Box::new(trace))),
        Err(members) => Err(unknown_name(tracer, module, name, &members)),
    }
}

fn unknown_name(tracer: &Tracer, module: ModuleId, name: &str, members: &[String]) -> Error {
    let (session, file) = (tracer.session, &tracer.session.modules[module]);
    let exports = session.visible_exports(module).map(|export| session.export(export).name.as_str());
    let near = near_names(name, exports.chain(members.iter().map(String::as_str)));
    let declares_it = |(id, _): &(ModuleId, _)| {
        let mut exports = session.modules[*id].facts.module.exports.iter();
        exports.any(|export| export.name == name && matches!(export.source, ExportSource::Local(_)))
    };
    let elsewhere = session.sources().find(declares_it).map(|(_, other)| format!("{} exports that name.", other.path));
    let hints: Vec<String> = did_you_mean(&near).into_iter().chain(elsewhere).collect();
    let help = if !file.is_understood() {
        "The file could not be analyzed; `fallow list` says why.".to_owned()
    } else if hints.is_empty() {
        "`fallow trace-file` lists the exports of a file.".to_owned()
    } else {
        hints.join(" ")
    };
    not_found(format!("export or member '{name}' not found in '{}'", file.path)).with_help(help)
}

/// `module` is where the export was asked for: its own file, or a barrel whose stars forward it.
pub(crate) fn describe(tracer: &Tracer, module: ModuleId, export: ExportRef) -> ExportTrace {
    let session = tracer.session;
    let origin = session.forwarding_chain(export).last().unwrap_or(export);
    let references = References::to(tracer, export);
    let mut exposed_by: Vec<_> = references.roots().map(|root| tracer.describe_root(root.module, root.cause)).collect();
    exposed_by.dedup_by(|a, b| a.file == b.file);
    let (verdict, re_export_chains) = (tracer.verdicts.export(export), references.chains());
    let evidence = evidence(tracer, export, &references, &exposed_by, &re_export_chains);
    let (namespace, rule) = if session.is_type(export) { ("type", "unused-type") } else { ("value", "unused-export") };
    let home = &session.modules[export.module];
    let place = Place::line(&home.path, home.position(session.export(export).offset).line);
    ExportTrace {
        file: session.modules[module].path.to_string(),
        export_name: session.export(export).name.to_string(),
        declared_in: session.modules[origin.module].path.to_string(),
        line: session.modules[origin.module].position(session.export(origin).offset).line,
        namespace,
        file_reachable: tracer.is_reachable(module),
        is_entry_point: tracer.is_entry_point(module),
        standing: Standing::new(verdict, evidence).at(tracer, rule, &place),
        used_in_file: session.export(origin).used_locally,
        direct_references: references.describe_readers(),
        possible_references: references.describe_holders(),
        re_export_chains,
        exposed_by,
        reachability: tracer.reachability(module),
    }
}

fn evidence(
    tracer: &Tracer,
    export: ExportRef,
    references: &References,
    exposed_by: &[EntryReason],
    chains: &[ReExportChain],
) -> String {
    let files = sorted(references.readers.iter().map(|reader| reader.module));
    let live = files.iter().filter(|file| tracer.is_reachable(**file)).count();
    let holder = references.holders.iter().find(|holder| tracer.is_reachable(holder.module));
    let barrels = sorted(chains.iter().map(|chain| &chain.barrel_file)).len();
    let opening = if live > 0 {
        format!("Used by {}", counted(live, "file"))
    } else if let Some(entry) = exposed_by.first() {
        format!("Exported by the entry point {} ({})", entry.file, entry.label())
    } else if let Some(holder) = holder {
        format!(
            "No used file names it, but {} takes a whole module that has it",
            tracer.session.modules[holder.module].path
        )
    } else if let Some(module) = references.pinned_in() {
        format!("Read by a framework, or by {} through its own exports", tracer.session.modules[module].path)
    } else if !tracer.is_reachable(export.module) {
        "No entry point leads to its file".to_owned()
    } else if tracer.session.export(export).used_locally {
        "Only its own file uses it".to_owned()
    } else {
        "No used file imports it".to_owned()
    };
    let barrels = (barrels > 0).then(|| format!(", re-exported through {}", counted(barrels, "barrel")));
    let dead = (files.len() > live).then(|| format!(", named in {}", counted(files.len() - live, "unused file")));
    [opening].into_iter().chain(barrels).chain(dead).collect()
}
