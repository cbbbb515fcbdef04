//! The evidence on a file or symbol: its standing, a line for each section, then the findings.

use fallow_api::operations::inspect::{EvidenceStatus, InspectOutput, InspectRequest, InspectTarget};

use super::{Human, View, audit, ending, trace};
use crate::screen::{FAINT, PLAIN};

impl Human for InspectTarget {
    fn render(view: &mut View, _: &InspectRequest, response: &InspectOutput) {
        let identity = &response.identity;
        let place = identity.declared_in.as_ref().zip(identity.line).map(|(path, line)| view.location(path, line));
        let subject = identity.export_name.clone().unwrap_or_else(|| view.path(&identity.file));
        trace::verdict(view, &subject, &place.unwrap_or_default(), &identity.standing);

        view.screen.gap();
        let rows = response.evidence.iter().map(|(name, section)| {
            let style = if section.status == EvidenceStatus::Ok { PLAIN } else { FAINT };
            [(style, name.replace('_', " ")), (style, section.summary.clone())]
        });
        view.screen.table(&Vec::from_iter(rows));
        audit::list(view, "Findings", response.evidence.iter().flat_map(|(_, section)| &section.findings).collect());
        for warning in &response.warnings {
            view.screen.gap();
            view.screen.put(FAINT, warning).end();
        }
        ending::gaps(view, &response.footer.workspace_diagnostics);
    }
}
