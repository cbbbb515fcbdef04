//! What the list formats print, and the terms that they share.

use std::collections::BTreeMap;

use fallow_api::ReportFooter;
use fallow_findings::{Confidence, Headline, Place, Rule};
use fallow_host::{Host, SlashPath};
use fallow_project::{Diagnostic, Severity, find_repository};

/// Rules whose places are all equally at fault, so that each gets an entry of its own.
const REPORTED_AT_EACH_PLACE: [&str; 3] = ["code-duplication", "duplicate-export", "unlisted-dependency"];

/// Keeps the output linear in the number of places.
const MOST_RELATED: usize = 20;

pub(crate) struct Listing<'a> {
    pub findings: &'a [Headline],
    pub footer: Option<&'a ReportFooter>,
    pub host: &'a dyn Host,
    /// The project folder, absolute and with links resolved.
    pub root: SlashPath,
    /// The way from the top of the repository to `root`.
    pub prefix: SlashPath,
    /// How many findings of each rule a document shows.
    pub limit: Option<usize>,
}

/// A finding at one place.
pub(super) struct Entry<'a> {
    pub finding: &'a Headline,
    pub place: &'a Place,
    /// Its other places.
    pub related: Vec<&'a Place>,
    /// Unique in a repository, and free of line numbers.
    pub fingerprint: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Error,
    Warning,
    /// Of low confidence, whatever its severity.
    Note,
}

impl Level {
    pub fn of(finding: &Headline) -> Self {
        match (finding.confidence, finding.severity) {
            (Confidence::Low, _) => Self::Note,
            (_, Severity::Error) => Self::Error,
            _ => Self::Warning,
        }
    }
}

impl<'a> Listing<'a> {
    /// The way to `root` from the top of its repository; empty outside one.
    pub fn prefix_of(host: &dyn Host, root: &SlashPath) -> SlashPath {
        find_repository(host, root).map(|top| root.relative_to(&top)).unwrap_or_default()
    }

    pub(super) fn repository_path(&self, path: &str) -> String {
        self.prefix.join(path).to_string()
    }

    pub(super) fn diagnostics(&self) -> &'a [Diagnostic] {
        self.footer.map_or(&[], |footer| &footer.workspace_diagnostics)
    }

    pub(super) fn gaps(&self) -> impl Iterator<Item = &'a Diagnostic> {
        self.diagnostics().iter().filter(|diagnostic| diagnostic.degrades_analysis)
    }

    pub(super) fn entries(&self) -> Vec<Entry<'a>> {
        let mut seen: BTreeMap<(&str, &str), usize> = BTreeMap::new();
        let mut entries = Vec::new();
        for finding in self.findings {
            for (index, place) in main_places(finding).iter().enumerate() {
                let repeat = seen.entry((&finding.id, &place.path)).and_modify(|count| *count += 1).or_default();
                let key = format!("{}\0{}\0{repeat}", finding.id, self.repository_path(&place.path));
                let others = finding.places[..index].iter().chain(&finding.places[index + 1..]);
                entries.push(Entry {
                    finding,
                    place,
                    related: others.take(MOST_RELATED).collect(),
                    fingerprint: format!("{:016x}", xxhash_rust::xxh3::xxh3_64(key.as_bytes())),
                });
            }
        }
        entries
    }
}

/// The places at which a finding is reported.
pub(super) fn main_places(finding: &Headline) -> &[Place] {
    if REPORTED_AT_EACH_PLACE.contains(&finding.rule.id) { &finding.places } else { &finding.places[..1] }
}

/// The rules that have findings, each once, in the order of the report.
pub(crate) fn rules_of<'a>(findings: impl IntoIterator<Item = &'a Headline>) -> Vec<&'static Rule> {
    let mut rules: Vec<&'static Rule> = Vec::new();
    for finding in findings {
        if rules.iter().all(|rule| rule.id != finding.rule.id) {
            rules.push(finding.rule);
        }
    }
    rules
}

/// The finding's message, with the doubt about it.
pub(super) fn message(finding: &Headline) -> String {
    match &finding.confidence_reason {
        Some(reason) => format!("{} (low confidence: {reason})", finding.message),
        None => finding.message.clone(),
    }
}

/// `path`, `path:3` or `path:3-9`.
pub(super) fn span(path: &str, place: &Place) -> String {
    match (place.line, place.end_line) {
        (Some(first), Some(last)) => format!("{path}:{first}-{last}"),
        (Some(line), None) => format!("{path}:{line}"),
        (None, _) => path.to_owned(),
    }
}
