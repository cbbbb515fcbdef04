//! A section as answers show it, with the way to it from the code.

use fallow_host::SlashPath;
use fallow_navigate::CallConfidence;
use serde::Serialize;
use tsify::Tsify;

use crate::breaks::BrokenLine;
use crate::changes::SymbolChangeKind;
use crate::library::{ExampleRef, Library, SectionRef};
use crate::links::{DocGraph, Target, Trail};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct SectionPlace {
    /// `owner/repo:path#anchor`.
    pub section_id: String,
    pub repo: String,
    #[tsify(type = "string")]
    pub path: SlashPath,
    pub heading: String,
    pub line: u32,
    pub end_line: u32,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DocsEvidence {
    /// From the symbol to the example or section, each step used by the next: `a ← b ← owner/repo:page.md:0`.
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<SymbolChangeKind>,
    /// Calls between the symbol and what the docs name.
    pub hops: usize,
    /// Of the page.
    pub line: u32,
    pub confidence: CallConfidence,
}

impl Library<'_> {
    pub fn place(&self, at: SectionRef) -> SectionPlace {
        let section = self.section(at);
        SectionPlace {
            section_id: self.section_id(at),
            repo: self.shelf(at.page).repo.clone(),
            path: self.pages[at.page].path.clone(),
            heading: section.heading.clone(),
            line: section.line,
            end_line: section.end_line,
        }
    }

    /// A line of the page that lies in the section.
    pub(crate) fn line_of(&self, at: SectionRef, line: u32) -> &str {
        self.text_of(at).lines().nth(line.saturating_sub(self.section(at).line) as usize).unwrap_or_default()
    }
}

impl DocGraph<'_> {
    /// `symbol` is what changed, where that is not the start of the trail.
    pub(crate) fn evidence(&self, symbol: Option<&str>, start: &Target, trail: &Trail) -> DocsEvidence {
        let (link, start) = (trail.link, start.name(self.index));
        let through = trail.through.iter().map(|it| self.index.qualified_name(*it));
        let end = match link.example {
            Some(example) => self.library.example_id(ExampleRef { page: link.section.page, example }),
            None => self.library.section_id(link.section),
        };
        let first = symbol.filter(|it| it.rsplit('.').next() != start.rsplit('.').next()).map(str::to_owned);
        DocsEvidence {
            path: Vec::from_iter(first.into_iter().chain([start]).chain(through).chain([end])).join(" ← "),
            change: None,
            hops: trail.hops,
            line: link.line,
            confidence: CallConfidence::of(trail.by_name || !link.is_firm),
        }
    }
}

impl DocsEvidence {
    pub(crate) fn of_break(line: &BrokenLine, graph: &DocGraph) -> Self {
        let subject = line.subjects.first().map_or_else(|| graph.repo().to_owned(), |it| it.name(graph.index));
        let path = format!("{subject} ← {}", line.example_id.as_ref().unwrap_or(&line.section_id));
        Self { path, change: None, hops: 0, line: line.line, confidence: CallConfidence::Exact }
    }
}
