//! Decisions, verdicts and the patch.

use fallow_api::operations::docs::decisions::*;
use fallow_api::operations::docs::patch::{DocsPatch, DocsPatchOutput, DocsPatchRequest};
use fallow_api::operations::docs::verdicts::*;

use super::{close, heading};
use crate::human::{Human, View};
use crate::screen::{FAINT, PLAIN, STRONG, escape};

macro_rules! in_one_line {
    ($($operation:ty),*) => {$(
        impl Human for $operation {
            fn render(view: &mut View, _: &Self::Request, response: &Self::Response) {
                close(view, response);
            }
        }
    )*};
}

in_one_line!(WriteDecision, RecordVerdict, ProposeEdit);

impl Human for DecisionsFor {
    fn render(view: &mut View, _: &DecisionsForRequest, response: &DecisionsForOutput) {
        let answer = &response.answer;
        for (title, decisions) in [("Decisions", &answer.decisions), ("Superseded", &answer.superseded)] {
            heading(view, title, decisions.len());
            for it in decisions {
                let by = it.author.as_ref().map(|author| format!(", {author}")).unwrap_or_default();
                view.screen
                    .put(STRONG, &format!("  {}", it.title))
                    .put(FAINT, &format!("  {}, {}{by}", it.id, it.created_at))
                    .end();
                it.text.lines().for_each(|line| view.paragraph(line));
            }
        }
        heading(view, "Verdicts", answer.verdicts.len());
        let rows = answer.verdicts.iter().map(|it| {
            [(FAINT, it.created_at.clone()), (STRONG, it.verdict.name().to_owned()), (PLAIN, it.reason.clone())]
        });
        view.screen.table(&Vec::from_iter(rows));
        close(view, response);
    }
}

impl Human for DocsPatch {
    /// Standard output is the diff alone, for `git apply`.
    fn render(view: &mut View, _: &DocsPatchRequest, response: &DocsPatchOutput) {
        view.verbatim(&response.answer.diff);
    }

    fn notes(_: &DocsPatchRequest, response: &DocsPatchOutput) -> String {
        let answer = &response.answer;
        let conflicts = answer.conflicts.iter().map(|it| format!("conflict: {}: {}", it.section_id, it.reason));
        let others = answer.other_patches.iter().map(|it| format!("The diff for {} is in --format json.", it.repo));
        conflicts.chain([response.summary.clone()]).chain(others).map(|line| escape(&line) + "\n").collect()
    }

    fn exit_code(_: &DocsPatchRequest, response: &DocsPatchOutput) -> u8 {
        (!response.answer.conflicts.is_empty()).into()
    }
}
