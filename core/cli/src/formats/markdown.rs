//! A report as Markdown: on its own, as the summary of a GitHub job, or as a comment on a pull request.

use std::collections::BTreeMap;

use fallow_api::words::{counted, grouped};
use fallow_findings::{Headline, Place, Rule};
use fallow_host::markup::{code, sentence};

use super::listing::{self, Level, Listing};
use crate::failure;

const MOST_PLACES: usize = 10;

/// Where the Markdown will be shown.
#[derive(Clone, Copy)]
pub(super) struct Page {
    opening: &'static str,
    paths_from_repository: bool,
    most_bytes: usize,
}

impl Page {
    pub const PLAIN: Self = Self { opening: "", paths_from_repository: false, most_bytes: usize::MAX };
    /// GitHub drops a step's summary above 1 MiB.
    pub const JOB_SUMMARY: Self = Self { opening: "", paths_from_repository: true, most_bytes: 1_000_000 };
    /// GitHub refuses a comment above 65,536 characters. The marker lets a job find its earlier comment.
    pub const COMMENT: Self =
        Self { opening: "<!-- fallow-id: fallow-results -->\n", paths_from_repository: true, most_bytes: 65_000 };
}

/// Every list is cut by the same measure until the page fits, so that a noisy rule cannot push out the others.
pub(super) fn document(listing: &Listing, page: Page) -> String {
    let mut limit = listing.limit.unwrap_or(usize::MAX);
    loop {
        let text = Writer { listing, page, limit }.document();
        if text.len() <= page.most_bytes || limit == 0 {
            return text;
        }
        limit = limit.min(listing.findings.len().max(listing.gaps().count())) / 2;
    }
}

struct Writer<'a> {
    listing: &'a Listing<'a>,
    page: Page,
    /// The most items of a list. With none, the counts say it all.
    limit: usize,
}

impl Writer<'_> {
    fn document(&self) -> String {
        let found = match self.listing.findings.len() {
            0 => "no issues".to_owned(),
            count => counted(count, "issue"),
        };
        let mut blocks = vec![format!("{}## Fallow: {found} found", self.page.opening)];
        blocks.extend(self.verdict());
        blocks.extend(self.counts());
        if self.limit > 0 {
            blocks.extend(self.groups());
        }
        blocks.extend(self.gaps());
        blocks.join("\n\n") + "\n"
    }

    fn verdict(&self) -> Option<String> {
        Some(format!("**Failed** on {}.", sentence(&failure::causes(self.listing.footer?)?)))
    }

    fn counts(&self) -> Option<String> {
        let findings = self.listing.findings;
        let row = |rule: &Rule| {
            let count = |level| findings.iter().filter(|it| it.rule.id == rule.id && Level::of(it) == level).count();
            let cells = [Level::Error, Level::Warning, Level::Note].map(|level| grouped(count(level)));
            format!("\n| {} | {} |", rule.title, cells.join(" | "))
        };
        let rows: String = listing::rules_of(findings).into_iter().map(row).collect();
        (!rows.is_empty()).then(|| format!("| Kind | Errors | Warnings | Low confidence |\n|---|--:|--:|--:|{rows}"))
    }

    fn groups(&self) -> Vec<String> {
        let mut groups: BTreeMap<Option<&str>, Vec<&Headline>> = BTreeMap::new();
        for finding in self.listing.findings {
            groups.entry(finding.group.as_deref()).or_default().push(finding);
        }
        let mut blocks = Vec::new();
        for (group, findings) in groups {
            blocks.extend(group.map(|name| format!("## {} ({})", sentence(name), counted(findings.len(), "issue"))));
            blocks.extend(listing::rules_of(findings.clone()).into_iter().map(|rule| self.section(rule, &findings)));
        }
        blocks
    }

    fn section(&self, rule: &Rule, findings: &[&Headline]) -> String {
        let mut own: Vec<&Headline> = findings.iter().copied().filter(|it| it.rule.id == rule.id).collect();
        own.sort_by_key(|finding| Level::of(finding));
        let items = cut("", own.iter().map(|finding| self.item(finding)), self.limit);
        format!("### {} ({})\n\n{}\n\n{items}", rule.title, grouped(own.len()), rule.why)
    }

    fn item(&self, finding: &Headline) -> String {
        let place = |place: &Place| code(&listing::span(&self.path(&place.path), place));
        let (first, others) = listing::main_places(finding).split_first().expect("a finding has a place");
        let doubt = finding.confidence_reason.as_deref().map(|why| format!("(low confidence: {})", sentence(why)));
        let line: Vec<String> = [Some(place(first)), description(finding), doubt].into_iter().flatten().collect();
        let others = cut("  ", others.iter().map(place), MOST_PLACES);
        format!("{}\n{others}", line.join(" ")).trim_end().to_owned()
    }

    fn gaps(&self) -> Option<String> {
        let item = |path, message| format!("{} {}", code(&self.path(path)), sentence(message));
        let gaps: Vec<String> = self.listing.gaps().map(|gap| item(&gap.path, &gap.message)).collect();
        let heading = format!("### Gaps ({})\n\nThese may make the report incomplete.", grouped(gaps.len()));
        (!gaps.is_empty()).then(|| format!("{heading}\n\n{}", cut("", gaps.into_iter(), self.limit.max(1))))
    }

    fn path(&self, path: &str) -> String {
        if self.page.paths_from_repository { self.listing.repository_path(path) } else { path.to_owned() }
    }
}

/// What the finding's heading does not say. Most messages are only the rule's name and the subject.
fn description(finding: &Headline) -> Option<String> {
    let label = finding.message.strip_suffix(&finding.subject).map(|rest| rest.trim_end_matches([':', ' ']));
    if label.is_some_and(|label| label.eq_ignore_ascii_case(&finding.rule.id.replace('-', " "))) {
        (!finding.subject.is_empty()).then(|| code(&finding.subject))
    } else {
        Some(sentence(&finding.message))
    }
}

/// A list of the first `limit` items, which counts the rest.
pub(super) fn cut(indent: &str, items: impl ExactSizeIterator<Item = String>, limit: usize) -> String {
    let rest = (items.len() > limit).then(|| format!("… and {} more", grouped(items.len() - limit)));
    items.take(limit).chain(rest).map(|item| format!("{indent}- {item}")).collect::<Vec<_>>().join("\n")
}
