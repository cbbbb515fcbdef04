//! One line for each finding, for `grep` and `cut`.

use fallow_findings::{Confidence, Headline, Place};

use super::listing::{self, Listing};
use crate::screen::escape;

pub(super) fn lines(listing: &Listing) -> String {
    let mut text = String::new();
    for finding in listing.findings {
        let group = finding.group.as_deref().map(|group| escape(group) + "\t").unwrap_or_default();
        let caveat = if finding.confidence == Confidence::Low { ",caveat=low-confidence" } else { "" };
        for place in listing::main_places(finding) {
            text += &format!("{group}{}:{}{caveat}\n", label(finding), escape(&fields(finding, place)));
        }
    }
    text
}

/// The labels that existing scripts match on.
fn label(finding: &Headline) -> String {
    let label = match finding.rule.id {
        "feature-flag" if let [(_, kind)] = &finding.figures[..] => return format!("feature-flag-{kind}"),
        "unused-dependency" => "unused-dep",
        "unused-dev-dependency" => "unused-devdep",
        "unused-optional-dependency" => "unused-optionaldep",
        "unlisted-dependency" => "unlisted-dep",
        "type-only-dependency" => "type-only-dep",
        "test-only-dependency" => "test-only-dep",
        "boundary-call-violation" => "boundary-call",
        "complexity" => "high-complexity",
        id => id,
    };
    label.to_owned()
}

fn fields(finding: &Headline, place: &Place) -> String {
    let path = place.path.as_str();
    let start = match (finding.rule.id, place.line) {
        ("code-duplication", _) => listing::span(path, place),
        ("feature-flag", Some(line)) => return format!("{path}:{line}:{}", finding.subject),
        (_, None) if finding.subject.is_empty() => path.to_owned(),
        (_, line) => format!("{path}:{}:{}", line.unwrap_or(1), finding.subject),
    };
    let figures: Vec<String> = finding.figures.iter().map(|(name, value)| format!("{name}={value}")).collect();
    if figures.is_empty() { start } else { format!("{start}:{}", figures.join(",")) }
}
