//! The decisions of a change, alone or ahead of its audit.

use fallow_api::operations::decision_surface::{DecisionSurface, DecisionSurfaceOutput, DecisionSurfaceRequest};
use fallow_api::operations::review::{Review, ReviewOutput, ReviewRequest};
use fallow_api::words::counted;
use fallow_review::Decisions;

use super::{Human, View, audit, ending};
use crate::formats::{Format, brief};
use crate::screen::{FAINT, PLAIN, STRONG};

impl Human for DecisionSurface {
    fn render(view: &mut View, _: &DecisionSurfaceRequest, response: &DecisionSurfaceOutput) {
        section(view, &response.decisions);
        ending::gaps(view, &response.footer.workspace_diagnostics);
    }

    fn render_as(format: Format, response: &DecisionSurfaceOutput) -> Option<String> {
        brief::document(format, &response.decisions, None, &response.footer)
    }
}

impl Human for Review {
    fn render(view: &mut View, request: &ReviewRequest, response: &ReviewOutput) {
        section(view, &response.decisions);
        audit::section(view, &response.body, request.audit.show_inherited);
        ending::gaps(view, &response.footer.workspace_diagnostics);
        view.heading("Verdict", &format!("{}, for information only", brief::verdict(&response.body)));
    }

    fn render_as(format: Format, response: &ReviewOutput) -> Option<String> {
        brief::document(format, &response.decisions, Some(&response.body), &response.footer)
    }
}

fn section(view: &mut View, Decisions { decisions, signal_count }: &Decisions) {
    let summary = match (decisions.len(), *signal_count) {
        (0, _) => "none: no new coupling, contract or dependency".to_owned(),
        (shown, all) if shown < all => format!("the {shown} gravest of {all}"),
        (shown, _) => counted(shown, "question"),
    };
    view.heading("Decisions", &summary);
    for (at, decision) in decisions.iter().enumerate() {
        let place = view.location(&decision.anchor_file, decision.anchor_line);
        view.screen.gap();
        view.screen.put(STRONG, &format!("{}. ", at + 1)).put(PLAIN, &place);
        view.screen.put(FAINT, &format!("  {}", decision.category)).end();
        view.paragraph(&decision.question);
        view.paragraph(&decision.tradeoff);
        if let Some(whom) = brief::whom_to_ask(decision, str::to_owned) {
            view.paragraph(&whom);
        }
    }
}
