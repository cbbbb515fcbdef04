//! The trace of an export or a member.

use fallow_api::operations::trace::export::{TraceExport, TraceExportOutput, TraceExportRequest};
use fallow_api::words::counted;
use fallow_trace::{ExportReference, ExportTrace, MemberTrace, ReExportChain, SymbolTrace};

use super::{entry_chain, in_unused_file, place, remarks, section, verdict, when};
use crate::human::{Human, View, ending};
use crate::screen::{Cell, FAINT};

const MOST_LINES: usize = 6;

impl Human for TraceExport {
    fn render(view: &mut View, _: &TraceExportRequest, response: &TraceExportOutput) {
        match &response.trace {
            SymbolTrace::Export(trace) => export(view, trace),
            SymbolTrace::Member(trace) => member(view, trace),
        }
        ending::gaps(view, &response.footer.workspace_diagnostics);
    }
}

fn export(view: &mut View, trace: &ExportTrace) {
    verdict(view, &trace.export_name, &view.location(&trace.declared_in, trace.line), &trace.standing);
    section(view, "References", &trace.direct_references, reference_row);
    section(view, "May use it without naming it", &trace.possible_references, reference_row);
    section(view, "Re-exports", &trace.re_export_chains, chain_row);
    section(view, "Handed out by", &trace.exposed_by, |view, entry| {
        [place(view, &entry.file, None), (FAINT, entry.label())]
    });
    entry_chain(view, &trace.reachability);
}

fn member(view: &mut View, trace: &MemberTrace) {
    let name = format!("{}.{}", trace.owner_export, trace.member_name);
    verdict(view, &name, &view.location(&trace.declared_in, trace.line), &trace.standing);
    section(view, "Reads", &trace.references, |view, read| {
        let related = when(read.matched == "related", "through a base, an heir or an interface");
        let by_name = when(read.matched == "name", "same name, unknown receiver");
        [place(view, &read.from_file, read.line), remarks([related, by_name, in_unused_file(read.from_unused_file)])]
    });
    section(view, &format!("References to {}", trace.owner_export), &trace.owner_direct_references, reference_row);
    if !trace.namesakes.is_empty() {
        view.heading("Also of that name", &trace.namesakes.join(", "));
    }
    entry_chain(view, &trace.reachability);
}

fn reference_row(view: &View, reference: &ExportReference) -> [Cell; 2] {
    let lines: Vec<String> = reference.use_lines.iter().take(MOST_LINES).map(u32::to_string).collect();
    let rest = if reference.use_lines.len() > MOST_LINES { ", …" } else { "" };
    let remarks = remarks([
        when(reference.kind != "named import", reference.kind),
        reference.search_as.as_ref().map(|name| format!("as {name}")),
        when(reference.search_visibility == "unnamed", "takes the whole module"),
        when(reference.type_only, "types only"),
        when(!lines.is_empty(), &format!("used on {}{rest}", lines.join(", "))),
        reference.via.as_ref().map(|barrel| format!("via {}", view.path(barrel))),
        in_unused_file(reference.from_unused_file),
    ]);
    [place(view, &reference.from_file, reference.line), remarks]
}

fn chain_row(view: &View, chain: &ReExportChain) -> [Cell; 2] {
    let remarks = remarks([Some(format!("as {}", chain.exported_as)), Some(counted(chain.reference_count, "user"))]);
    [place(view, &chain.barrel_file, Some(chain.line)), remarks]
}
