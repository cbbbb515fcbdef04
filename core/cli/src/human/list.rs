//! What the analysis sees: a sample of every section, or the whole of those asked for.

use fallow_api::operations::project_info::{
    EntryPointInfo, ProjectInfo, ProjectInfoOutput, ProjectInfoRequest, WorkspaceInfo,
};
use fallow_api::words::grouped;

use super::{Human, View, ending};
use crate::screen::{Cell, FAINT, PLAIN};

const SAMPLE_ROWS: usize = 10;

impl Human for ProjectInfo {
    fn render(view: &mut View, request: &ProjectInfoRequest, response: &ProjectInfoOutput) {
        let room = if request.names_sections() { usize::MAX } else { SAMPLE_ROWS };
        if let Some(plugins) = &response.plugins {
            view.heading("Plugins", &grouped(plugins.len()));
            view.flow(&plugins.iter().map(|plugin| plugin.name.clone()).collect::<Vec<_>>());
        }
        if let Some(workspaces) = &response.workspaces {
            section(view, "Workspaces", "--workspaces", room, workspaces, workspace_row);
        }
        if let Some(entry_points) = &response.entry_points {
            section(view, "Entry points", "--entry-points", room, entry_points, entry_point_row);
        }
        if let Some(files) = &response.files {
            section(view, "Files", "--files", room, files, |view, file| [(PLAIN, view.path(file))]);
        }
        if let Some(listing) = &response.boundaries {
            super::boundaries::zones(view, listing, room);
        }
        ending::gaps(view, &response.footer.workspace_diagnostics);
    }
}

fn section<T, const N: usize>(
    view: &mut View,
    title: &str,
    flag: &str,
    room: usize,
    entries: &[T],
    row: impl Fn(&View, &T) -> [Cell; N],
) {
    view.heading(title, &grouped(entries.len()));
    let rows: Vec<_> = entries.iter().take(view.limit(room)).map(|entry| row(view, entry)).collect();
    view.screen.table(&rows);
    view.more(entries.len() - rows.len(), &view.rerun.command(&["list", flag]));
}

fn workspace_row(view: &View, workspace: &WorkspaceInfo) -> [Cell; 2] {
    [(PLAIN, view.path(&workspace.path)), (FAINT, workspace.name.clone())]
}

fn entry_point_row(view: &View, entry: &EntryPointInfo) -> [Cell; 2] {
    let script = entry.script.as_ref().map(|script| format!(" \"{script}\"")).unwrap_or_default();
    [(PLAIN, view.path(&entry.path)), (FAINT, format!("{}{script}", entry.source))]
}
