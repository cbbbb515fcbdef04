//! The report on a change, as a comment for its pull request.

use fallow_host::markup::{code, sentence};
use fallow_host::words::grouped;

use super::{Drift, ImpactedSection};
use crate::breaks::BrokenLine;
use crate::changes::SymbolChange;

/// With these many in each list, the report stays within the 65,536 characters of a GitHub comment.
const MOST_ROWS: usize = 40;

impl Drift {
    /// `runs` are lines of Markdown on the examples that were run.
    pub fn markdown(&self, title: &str, runs: &[String]) -> String {
        let mut page = format!("## Docs check: {}\n\n{}\n", code(title), self.summary());
        list(&mut page, "Predicted to break", &self.predicted, broken);
        list(&mut page, "Examples run before and after", runs, String::clone);
        list(&mut page, "Sections to review", &self.sections, section);
        list(&mut page, "Already out of date", &self.already_stale, broken);
        list(&mut page, "New and not documented", &self.undocumented, symbol);
        list(&mut page, "Cleared: no docs within three calls", &self.cleared, symbol);
        page
    }
}

fn list<T>(page: &mut String, title: &str, items: &[T], row: impl Fn(&T) -> String) {
    if !items.is_empty() {
        page.push_str(&format!("\n### {title} ({})\n\n", grouped(items.len())));
        page.extend(items.iter().take(MOST_ROWS).map(|item| format!("- {}\n", row(item))));
        page.extend((items.len() > MOST_ROWS).then(|| format!("- and {} more\n", grouped(items.len() - MOST_ROWS))));
    }
}

fn broken(line: &BrokenLine) -> String {
    format!("{}: {}", code(&format!("{}:{}:{}", line.repo, line.path, line.line)), sentence(&line.reason))
}

fn section(section: &ImpactedSection) -> String {
    let place = &section.place;
    let heading = if place.heading.is_empty() { String::new() } else { format!(" {},", code(&place.heading)) };
    let edited = if section.edited { ", edited in this change" } else { "" };
    let mut row = format!(
        "**{}** {}{heading} lines {}–{}{edited}",
        section.severity.name(),
        code(&place.section_id),
        place.line,
        place.end_line
    );
    row.extend(
        section.evidence.first().map(|evidence| format!("\n  - {}, on line {}", code(&evidence.path), evidence.line)),
    );
    row.extend(
        section.verdict.iter().map(|it| format!("\n  - Verdict **{}**: {}", it.verdict.name(), sentence(&it.reason))),
    );
    row
}

fn symbol(change: &SymbolChange) -> String {
    format!("{} in {} ({})", code(&change.symbol), code(&change.file), change.change.name())
}
