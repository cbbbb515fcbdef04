//! The docs as they stand.

use fallow_api::operations::docs::read::*;
use fallow_api::operations::docs::run::{RunExample, RunExampleOutput, RunExampleRequest};

use super::{PAGE, ROOM, close, heading, lines, rest, section, shown};
use crate::human::{Human, View};
use crate::screen::{ERROR, FAINT, PLAIN};

impl Human for DocsForSymbol {
    fn render(view: &mut View, request: &DocsForSymbolRequest, response: &DocsForSymbolOutput) {
        let answer = &response.answer;
        let own = answer.symbols.first().and_then(|id| id.split(':').next()).unwrap_or_default();
        heading(view, "Sections", answer.total);
        let shown = shown(view, &request.page, PAGE, answer.sections.len());
        for it in &answer.sections[..shown] {
            let label = if it.direct { (PLAIN, "direct") } else { (FAINT, "indirect") };
            section(view, own, (label.0, label.1.to_owned()), &it.place, &it.evidence, "");
        }
        rest(view, request.page.offset, shown, answer.total);
        lines(view, "Already out of date", own, &answer.already_stale);
        close(view, response);
    }
}

impl Human for AuditDocs {
    fn render(view: &mut View, request: &AuditDocsRequest, response: &AuditDocsOutput) {
        let answer = &response.answer;
        lines(view, "Out of date", &answer.repo, &answer.stale);
        let missing = answer.counts.coverage.exports - answer.counts.coverage.documented;
        heading(view, "Exports that no page names", missing);
        let shown = answer.undocumented.iter().take(shown(view, &request.page, ROOM, answer.undocumented.len()));
        let rows = Vec::from_iter(shown.map(|it| [(FAINT, it.module.clone()), (PLAIN, it.symbol.clone())]));
        view.screen.table(&rows);
        rest(view, request.page.offset, rows.len(), missing);
        close(view, response);
    }
}

impl Human for ReadSection {
    fn render(view: &mut View, _: &ReadSectionRequest, response: &ReadSectionOutput) {
        view.verbatim(&response.answer.markdown);
    }

    /// Standard output is the section alone, ready to be edited.
    fn notes(_: &ReadSectionRequest, response: &ReadSectionOutput) -> String {
        let ids = response.answer.examples.iter().map(|it| format!("example {} on line {}", it.example_id, it.line));
        ids.map(|line| crate::screen::escape(&line) + "\n").collect()
    }
}

impl Human for RankSections {
    fn render(view: &mut View, _: &RankSectionsRequest, response: &RankSectionsOutput) {
        let row = |it: &RankedSection| [(FAINT, format!("{:.4}", it.rank)), (PLAIN, it.place.section_id.clone())];
        view.screen.table(&Vec::from_iter(response.answer.sections.iter().map(row)));
    }
}

impl Human for RunExample {
    fn render(view: &mut View, _: &RunExampleRequest, response: &RunExampleOutput) {
        for it in &response.answer.runs {
            view.heading(it.side, &it.run.id);
            for (style, text) in [(PLAIN, &it.run.stdout), (ERROR, &it.run.stderr)] {
                text.lines()
                    .for_each(|line| view.screen.put(style, &format!("  {}", line.replace('\t', "    "))).end());
            }
        }
        close(view, response);
    }
}
