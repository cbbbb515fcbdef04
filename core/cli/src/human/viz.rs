//! `fallow viz`: where the page is, or the diagram itself.

use fallow_api::operations::viz::{Viz, VizFormat, VizOutput, VizRequest};
use fallow_api::words::counted;

use super::{Human, View, ending};
use crate::screen::{COMMAND, FAINT, GOOD, STRONG};

impl Human for Viz {
    fn render(view: &mut View, request: &VizRequest, response: &VizOutput) {
        let Some(path) = &response.path else { return view.verbatim(response.diagram.as_deref().unwrap_or_default()) };
        ending::gaps(view, &response.footer.workspace_diagnostics);
        view.screen.gap();
        let size = match response.bytes {
            bytes @ ..1_000_000 => format!("{} kB", bytes.div_ceil(1000)),
            bytes => format!("{:.1} MB", bytes as f64 / 1e6),
        };
        let counts =
            format!(" · {} · {} · {size}", counted(response.files, "file"), counted(response.findings, "finding"));
        view.screen.put(GOOD, "✓ Wrote ").put(STRONG, path).put(FAINT, &counts).end();
        if !request.open && request.viz_format.unwrap_or_default() == VizFormat::Html {
            view.screen.put(FAINT, "Open it in a browser, or pass ").put(COMMAND, "--open").end();
        }
    }
}
