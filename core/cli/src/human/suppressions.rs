//! The list of suppression comments.

use fallow_api::operations::list_suppressions::{
    ListSuppressions, SuppressionEntry, SuppressionsOutput, SuppressionsRequest,
};
use fallow_api::words::{counted, grouped};

use super::{Human, View, ending};
use crate::screen::{Cell, FAINT, PLAIN, STRONG, WARNING};

const ROOM: usize = 36;
const EVERY_KIND: &str = "every kind";

impl Human for ListSuppressions {
    fn render(view: &mut View, _: &SuppressionsRequest, response: &SuppressionsOutput) {
        let summary = &response.summary;
        let (total, files, stale) = (grouped(summary.total), counted(summary.files, "file"), grouped(summary.stale));
        let totals = format!("{total} in {files}; {stale} stale, {} without a reason", grouped(summary.without_reason));
        view.heading("Suppressions", if summary.total == 0 { "none" } else { &totals });
        let kinds = summary
            .by_kind
            .iter()
            .map(|of| format!("{} {}", grouped(of.count), of.kind.as_deref().unwrap_or(EVERY_KIND)));
        view.flow(&kinds.collect::<Vec<_>>());

        let mut entries: Vec<_> =
            response.files.iter().flat_map(|file| file.suppressions.iter().map(|entry| (&file.path, entry))).collect();
        entries.sort_by_key(|(_, entry)| !entry.stale);
        entries.truncate(view.limit(ROOM));
        if !entries.is_empty() {
            view.screen.gap();
        }
        view.fitted_table(entries.iter().map(|(path, entry)| row(view, path, entry)).collect());
        view.more(summary.total - entries.len(), &view.rerun.in_full());
        ending::gaps(view, &response.footer.workspace_diagnostics);
    }
}

fn row(view: &View, path: &str, entry: &SuppressionEntry) -> [Cell; 4] {
    let kind = entry.kind.as_deref().unwrap_or(EVERY_KIND);
    [
        (PLAIN, view.location(path, entry.line)),
        (STRONG, if entry.level == "line" { kind.to_owned() } else { format!("{kind} ({})", entry.level) }),
        (WARNING, if entry.stale { "stale" } else { "" }.to_owned()),
        (FAINT, entry.reason.clone().unwrap_or_default()),
    ]
}
