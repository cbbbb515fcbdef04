//! The trace of a package.

use fallow_api::operations::trace::dependency::{TraceDependency, TraceDependencyOutput, TraceDependencyRequest};
use fallow_api::words::{counted, grouped};
use fallow_trace::{DependencyUsage, SitePage, SpecifierUsage};

use super::{in_unused_file, place, remarks, section, status_cell, verdict, when};
use crate::human::{Human, View, ending};
use crate::screen::{COMMAND, Cell, FAINT, PLAIN};

impl Human for TraceDependency {
    fn render(view: &mut View, _: &TraceDependencyRequest, response: &TraceDependencyOutput) {
        let trace = &response.trace;
        verdict(view, &trace.package_name, "", &trace.standing);
        section(view, "Declared in", &trace.declared_in, |view, declared| {
            let remarks =
                remarks([Some(declared.section.to_owned()), Some(declared.range.clone()), declared.doubt.clone()]);
            [place(view, &declared.path, Some(declared.line)), status_cell(declared.status), remarks]
        });
        // A page of sites says the same in more detail.
        if trace.usage.as_ref().is_none_or(|usage| usage.sites.is_none()) {
            section(view, "Imports", &trace.imports, |view, import| {
                let remarks = remarks([
                    when(import.specifier != trace.package_name, &import.specifier),
                    when(import.kind != "import", import.kind),
                    when(import.type_only, "types only"),
                    when(import.unlisted, "not declared here"),
                    in_unused_file(import.from_unused_file),
                ]);
                [place(view, &import.from_file, Some(import.line)), remarks]
            });
        }
        section(view, "Other uses", &trace.indirect_uses, |view, used| {
            [place(view, &used.file, used.line), (FAINT, used.detail.clone())]
        });
        if let Some(found) = &trace.usage {
            usage(view, found);
        }
        ending::gaps(view, &response.footer.workspace_diagnostics);
    }
}

fn usage(view: &mut View, usage: &DependencyUsage) {
    section(view, "Imported names", &usage.specifiers, |_, name| name_row(name));
    let wrappers: Vec<_> =
        usage.specifiers.iter().flat_map(|name| name.wrappers.iter().map(move |wrapper| (name, wrapper))).collect();
    section(view, "Wrappers", &wrappers, |view, (name, wrapper)| {
        let counts =
            [Some(counted(wrapper.consumer_file_count, "file")), Some(counted(wrapper.call_site_count, "call"))];
        [
            place(view, &wrapper.file, Some(wrapper.line)),
            (PLAIN, format!("{} ({} of {})", wrapper.export, wrapper.shape.replace('_', "-"), name.name)),
            remarks(counts),
        ]
    });
    if let Some(page) = &usage.sites {
        sites(view, page);
    }
    if let Some(closure) = &usage.closure {
        section(view, "Importers of its users", &closure.files, |view, file| {
            [place(view, &file.file, None), (FAINT, counted(file.depth, "hop"))]
        });
    }
}

fn name_row(name: &SpecifierUsage) -> [Cell; 3] {
    let some = |count: usize, noun| (count > 0).then(|| counted(count, noun));
    let other = &name.unresolved;
    let remarks = remarks([
        some(name.call_site_count, "call"),
        some(other.jsx_element, "element"),
        some(other.non_call_reference + other.value_alias, "other use"),
        some(other.re_export, "re-export"),
        some(name.type_only_file_count, "type-only file"),
        some(other.binding_without_site, "unused import"),
    ]);
    [(PLAIN, name.name.clone()), (PLAIN, counted(name.file_count, "file")), remarks]
}

fn sites(view: &mut View, page: &SitePage) {
    view.heading("Sites", &format!("{} of {}", grouped(page.items.len()), grouped(page.total)));
    let rows = page.items.iter().map(|site| {
        let name: Vec<&str> = site.specifier.iter().chain(&site.member).map(String::as_str).collect();
        let remarks =
            remarks([Some(site.kind.replace('_', " ")), site.via.as_ref().map(|wrapper| format!("via {wrapper}"))]);
        [place(view, &site.file, Some(site.line)), (PLAIN, name.join(".")), remarks]
    });
    view.screen.table(&rows.collect::<Vec<_>>());
    if let Some(cursor) = &page.next_cursor {
        view.screen.put(FAINT, "  Next page: ").put(COMMAND, &view.rerun.again_with(&["--cursor", cursor])).end();
    }
}
