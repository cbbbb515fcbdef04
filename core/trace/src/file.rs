//! Every edge of one file.

use fallow_findings::Place;
use fallow_graph::{ExportRef, ModuleId};
use fallow_host::words::counted;
use fallow_project::Outcome;
use fallow_syntax::{ExportSource, ImportId, ImportKind};
use serde::Serialize;
use tsify::Tsify;

use crate::imports::edges_from;
use crate::references::References;
use crate::{ImportHop, Reachability, Standing, Tracer, UseStatus, is_false, sorted};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct FileTrace {
    pub file: String,
    pub is_reachable: bool,
    pub is_entry_point: bool,
    #[serde(flatten)]
    pub standing: Standing,
    pub exports: Vec<FileExport>,
    pub imports_from: Vec<String>,
    pub imported_by: Vec<String>,
    /// Each import behind `imported_by`.
    pub importers: Vec<FileImporter>,
    pub re_exports: Vec<FileReExport>,
    /// The packages that it imports.
    pub packages: Vec<String>,
    /// The specifiers that lead nowhere.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unresolved_imports: Vec<String>,
    #[serde(flatten)]
    pub reachability: Reachability,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct FileExport {
    pub name: String,
    pub line: u32,
    pub is_type_only: bool,
    pub status: UseStatus,
    /// The length of `referenced_by`.
    pub reference_count: usize,
    pub referenced_by: Vec<ExportUser>,
    /// The imports that only pass on a whole barrel that has it, or the path of its file.
    pub possible_reference_count: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
pub struct ExportUser {
    pub from_file: String,
    pub kind: &'static str,
    #[serde(default, skip_serializing_if = "is_false")]
    pub from_unused_file: bool,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct FileImporter {
    pub from_file: String,
    pub kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    pub type_only: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub from_unused_file: bool,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct FileReExport {
    /// The specifier, when it leads to no file of the project.
    pub source_file: String,
    pub imported_name: String,
    pub exported_name: String,
    pub line: u32,
}

pub fn trace_file(tracer: &Tracer, id: ModuleId) -> FileTrace {
    let (session, module) = (tracer.session, &tracer.session.modules[id]);
    let importers = importers(tracer, id);
    let imported_by = sorted(importers.iter().map(|importer| importer.from_file.clone()));
    let reachability = tracer.reachability(id);
    let evidence = match (reachability.entry_points.first(), reachability.entry_chain.len()) {
        (Some(entry), 0) => format!("It is an entry point ({})", entry.label()),
        (Some(entry), hops) => {
            format!("The entry point {} ({}) reaches it in {}", entry.file, entry.label(), counted(hops, "hop"))
        }
        (None, _) if imported_by.is_empty() => "Nothing imports it, and it is no entry point".to_owned(),
        (None, _) => {
            format!("No entry point leads to it; it is imported by {}", counted(imported_by.len(), "unused file"))
        }
    };
    let automatic = tracer.auto_imported.iter().filter(|offer| offer.users.contains(&id)).map(|offer| offer.module);
    let imported = edges_from(session, id).map(|(_, to)| to).chain(automatic);
    let written = || module.imports().filter(|(import, _)| import.is_required() || import.optional);
    let missing = written().filter(|(_, link)| link.outcome == Outcome::Missing);
    FileTrace {
        file: module.path.to_string(),
        is_reachable: tracer.is_reachable(id),
        is_entry_point: tracer.is_entry_point(id),
        standing: Standing::new(tracer.verdicts.file(id), evidence).at(
            tracer,
            "unused-file",
            &Place::file(&module.path),
        ),
        exports: module
            .facts
            .module
            .exports
            .indices()
            .map(|export| describe(tracer, ExportRef { module: id, export }))
            .collect(),
        imports_from: sorted(imported.map(|to| session.modules[to].path.to_string())),
        imported_by,
        importers,
        re_exports: re_exports(tracer, id),
        packages: sorted(written().filter_map(|(_, link)| Some(link.package.as_ref()?.to_string()))),
        unresolved_imports: sorted(missing.map(|(import, _)| import.specifier.to_string())),
        reachability,
    }
}

fn importers(tracer: &Tracer, id: ModuleId) -> Vec<FileImporter> {
    let describe = |(from, edge)| {
        let hop = ImportHop::new(tracer.session, from, id, edge);
        FileImporter {
            from_file: hop.from,
            kind: hop.kind,
            line: hop.import_line,
            type_only: hop.type_only,
            from_unused_file: !tracer.is_reachable(from),
        }
    };
    sorted(tracer.dependents(id)).into_iter().map(describe).collect()
}

fn describe(tracer: &Tracer, export: ExportRef) -> FileExport {
    let (session, references) = (tracer.session, References::to(tracer, export));
    let mut referenced_by = sorted(references.readers.iter().map(|reader| ExportUser {
        from_file: session.modules[reader.module].path.to_string(),
        kind: references.kind(reader),
        from_unused_file: !tracer.is_reachable(reader.module),
    }));
    referenced_by.dedup_by(|a, b| a.from_file == b.from_file);
    FileExport {
        name: session.export(export).name.to_string(),
        line: session.modules[export.module].position(session.export(export).offset).line,
        is_type_only: session.is_type(export),
        status: UseStatus::of(&tracer.verdicts.export(export)),
        reference_count: referenced_by.len(),
        referenced_by,
        possible_reference_count: references.holders.len(),
    }
}

fn re_exports(tracer: &Tracer, id: ModuleId) -> Vec<FileReExport> {
    let (session, module) = (tracer.session, &tracer.session.modules[id]);
    let facts = &module.facts.module;
    let describe = |import: ImportId, imported: &str, exported: &str, offset| {
        let target = module.links[import].targets.first().map(|target| session.modules[*target].path.as_str());
        FileReExport {
            source_file: target.unwrap_or(&facts.imports[import].specifier).to_owned(),
            imported_name: imported.to_owned(),
            exported_name: exported.to_owned(),
            line: module.position(offset).line,
        }
    };
    let stars = facts.imports.iter_enumerated().filter(|(_, import)| import.kind == ImportKind::Star);
    let mut all: Vec<_> = stars.map(|(id, import)| describe(id, "*", "*", import.offset)).collect();
    all.extend(facts.exports.iter().filter_map(|export| match &export.source {
        ExportSource::Named(import, name) => Some(describe(*import, name, &export.name, export.offset)),
        ExportSource::Namespace(import) => Some(describe(*import, "*", &export.name, export.offset)),
        ExportSource::Local(_) => None,
    }));
    all.sort_by_key(|re_export| re_export.line);
    all
}
