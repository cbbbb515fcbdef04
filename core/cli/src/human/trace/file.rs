//! Traces between files: one file's edges, an import path, and the reach of a change.

use fallow_api::operations::trace::file::{TraceFile, TraceFileOutput, TraceFileRequest};
use fallow_api::operations::trace::impact_closure::{ImpactClosure, ImpactClosureOutput, ImpactClosureRequest};
use fallow_api::operations::trace::import_path::{TraceImportPath, TraceImportPathOutput, TraceImportPathRequest};
use fallow_api::words::counted;

use super::{entry_chain, hops, in_unused_file, paths, place, remarks, section, status_cell, verdict, when};
use crate::human::{Human, View, ending};
use crate::screen::{FAINT, PLAIN, STRONG, shorten};

const NAMES_WIDTH: usize = 72;

impl Human for TraceFile {
    fn render(view: &mut View, _: &TraceFileRequest, response: &TraceFileOutput) {
        let trace = &response.trace;
        verdict(view, &view.path(&trace.file), "", &trace.standing);
        entry_chain(view, &trace.reachability);
        section(view, "Exports", &trace.exports, |view, export| {
            let users = match &export.referenced_by[..] {
                [] => String::new(),
                [only] => view.path(&only.from_file),
                all => counted(all.len(), "file"),
            };
            [(PLAIN, export.name.clone()), status_cell(export.status), (FAINT, users)]
        });
        section(view, "Imported by", &trace.importers, |view, importer| {
            let (kind, types) =
                (when(importer.kind != "import", importer.kind), when(importer.type_only, "types only"));
            [
                place(view, &importer.from_file, importer.line),
                remarks([kind, types, in_unused_file(importer.from_unused_file)]),
            ]
        });
        paths(view, "Imports", &trace.imports_from);
        section(view, "Re-exports", &trace.re_exports, |_, forwarded| {
            let alias =
                when(forwarded.exported_name != forwarded.imported_name, &format!(" as {}", forwarded.exported_name));
            [
                (PLAIN, forwarded.imported_name.clone() + &alias.unwrap_or_default()),
                (FAINT, forwarded.source_file.clone()),
            ]
        });
        for (title, names) in [("Packages", &trace.packages), ("Unresolved imports", &trace.unresolved_imports)] {
            section(view, title, names, |_, name| [(PLAIN, name.clone())]);
        }
        ending::gaps(view, &response.footer.workspace_diagnostics);
    }
}

impl Human for TraceImportPath {
    fn render(view: &mut View, _: &TraceImportPathRequest, response: &TraceImportPathOutput) {
        view.screen.put(STRONG, &response.trace.reason).end();
        hops(view, &response.trace.path);
        ending::gaps(view, &response.footer.workspace_diagnostics);
    }
}

impl Human for ImpactClosure {
    fn render(view: &mut View, _: &ImpactClosureRequest, response: &ImpactClosureOutput) {
        let trace = &response.trace;
        let reach = counted(trace.affected_not_shown.len(), "other file");
        view.screen.put(STRONG, &format!("A change to {} can affect {reach}", view.path(&trace.seed))).end();
        section(view, "Read its exports", &trace.coordination_gap, |view, consumer| {
            let width = if view.shows_all() { usize::MAX } else { NAMES_WIDTH };
            let names = Some(shorten(&consumer.consumed_symbols.join(", "), width));
            [place(view, &consumer.consumer_file, None), remarks([names, in_unused_file(consumer.from_unused_file)])]
        });
        paths(view, "Entry points", &trace.affected_entry_points);
        paths(view, "Tests", &trace.affected_tests);
        let is_listed = |path: &String| {
            trace.affected_entry_points.binary_search(path).is_ok()
                || trace.affected_tests.binary_search(path).is_ok()
                || trace.coordination_gap.iter().any(|consumer| consumer.consumer_file == *path)
        };
        let others: Vec<String> = trace.affected_not_shown.iter().filter(|path| !is_listed(path)).cloned().collect();
        paths(view, "Other files", &others);
        ending::gaps(view, &response.footer.workspace_diagnostics);
    }
}
