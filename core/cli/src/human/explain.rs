//! What a rule means: in full for `fallow explain`, and in brief under a report for `--explain`.

use fallow_api::operations::explain::{Explain, ExplainOutput, ExplainRequest};
use fallow_explain::Explanation;
use fallow_findings::Headline;

use super::{Human, View};
use crate::formats::{self, Format};
use crate::screen::{FAINT, PLAIN};

impl Human for Explain {
    fn render(view: &mut View, _: &ExplainRequest, response: &ExplainOutput) {
        let explanation = &response.explanation;
        view.heading(explanation.name, &explanation.id);
        view.paragraph(&explanation.summary);
        view.heading("Why it matters", "");
        view.paragraph(&explanation.rationale);
        view.heading("Example", "");
        view.paragraph(&explanation.example);
        for file in &explanation.example_files {
            view.screen.gap();
            view.screen.put(FAINT, &format!("  {}", file.path)).end();
            for line in file.code.lines() {
                view.screen.put(PLAIN, &format!("    {line}")).end();
            }
        }
        view.heading("How to fix", "");
        view.paragraph(&explanation.how_to_fix);
        view.screen.gap();
        view.screen.put(FAINT, &explanation.docs).end();
    }

    fn render_as(format: Format, response: &ExplainOutput) -> Option<String> {
        let Explanation { id, name, summary, docs, .. } = &response.explanation;
        match format {
            Format::Markdown => Some(format!("# {name}\n\n{}", formats::rule_page(&response.explanation))),
            Format::Compact => Some(format!("explain:{id}:{summary}:{docs}\n")),
            _ => None,
        }
    }
}

pub(crate) fn explain_rules(view: &mut View, findings: &[Headline]) {
    for explanation in formats::rules_of(findings).into_iter().map(Explanation::of) {
        view.heading(explanation.name, &explanation.summary);
        view.paragraph(&format!("{} {}", explanation.rationale, explanation.how_to_fix));
    }
}
