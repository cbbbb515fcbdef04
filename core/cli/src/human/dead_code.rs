//! The dead-code report: counts by rule, then the findings that matter most, file by file.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use fallow_api::operations::analyze::{Analyze, CheckOutput, CheckRequest};
use fallow_api::words::{counted, grouped};
use fallow_dead_code::{DeadCodeReport, RULES};
use fallow_findings::{Confidence, Headline, Rule};
use fallow_project::{Severity, is_test_path};

use super::{Human, View, ending};
use crate::screen::{Cell, ERROR, FAINT, PLAIN, STRONG, WARNING};

impl Human for Analyze {
    fn render(view: &mut View, _: &CheckRequest, response: &CheckOutput) {
        section(view, &response.body.report, 34);
        ending::render(view, &response.header, &response.footer);
    }
}

pub(super) fn section(view: &mut View, report: &DeadCodeReport, room: usize) {
    let findings = report.headlines();
    if findings.is_empty() {
        return view.heading("Dead code", "none found");
    }
    let doubtful = findings.iter().filter(|finding| is_doubtful(finding)).count();
    let doubt = if doubtful > 0 { format!(", {} of low confidence", grouped(doubtful)) } else { String::new() };
    view.heading("Dead code", &(counted(findings.len(), "finding") + &doubt));
    view.flow(&counts_by_rule(&findings));

    let mut shown = by_priority(&findings);
    shown.truncate(view.limit(room));
    group_by_file(&mut shown);
    if !shown.is_empty() {
        view.screen.gap();
    }
    let previous = std::iter::once(None).chain(shown.iter().copied().map(Some));
    let rows: Vec<_> = shown.iter().zip(previous).map(|(finding, previous)| row(view, finding, previous)).collect();
    view.fitted_table(rows);
    view.more(findings.len() - shown.len(), &view.rerun.command(&["dead-code", "--all"]));
}

fn is_doubtful(finding: &Headline) -> bool {
    finding.confidence == Confidence::Low
}

fn singular(rule: &Rule) -> String {
    rule.id.replace('-', " ")
}

fn counts_by_rule(findings: &[Headline]) -> Vec<String> {
    let count_of = |rule: &&Rule| match findings.iter().filter(|finding| finding.rule.id == rule.id).count() {
        0 => None,
        1 => Some(format!("1 {}", singular(rule))),
        count => Some(format!("{} {}", grouped(count), rule.title.to_lowercase())),
    };
    RULES.iter().filter_map(count_of).collect()
}

/// Sure before doubtful, errors before warnings, product code before tests, and a new place before one already shown.
/// Among equals the rules take turns, so that a noisy one cannot fill the screen; each starts with its worst files.
fn by_priority(findings: &[Headline]) -> Vec<&Headline> {
    let mut in_file: BTreeMap<&str, usize> = BTreeMap::new();
    for finding in findings {
        *in_file.entry(finding.path()).or_default() += 1;
    }
    let mut ranked: Vec<&Headline> = findings.iter().collect();
    ranked.sort_by_cached_key(|&finding| {
        let path = finding.path().as_str();
        (Reverse(in_file[path]), path, finding.line())
    });

    let mut turns: BTreeMap<_, usize> = BTreeMap::new();
    let mut places = BTreeSet::new();
    let mut keyed = Vec::with_capacity(ranked.len());
    for finding in ranked {
        let repeats_place = !places.insert((finding.rule.id, finding.path(), finding.line()));
        let is_warning = finding.severity != Severity::Error;
        let tier = (is_doubtful(finding), is_warning, is_test_path(finding.path()), repeats_place);
        let turn = turns.entry((tier, finding.rule.id)).or_default();
        *turn += 1;
        keyed.push(((tier, *turn), finding));
    }
    keyed.sort_by_key(|&(key, _)| key);
    keyed.into_iter().map(|(_, finding)| finding).collect()
}

/// Puts the findings of a file together, by line. Doubtful ones stay last.
fn group_by_file(findings: &mut [&Headline]) {
    let mut first_rank = BTreeMap::new();
    for (rank, &finding) in findings.iter().enumerate() {
        first_rank.entry((is_doubtful(finding), finding.path())).or_insert(rank);
    }
    findings.sort_by_cached_key(|finding| (first_rank[&(is_doubtful(finding), finding.path())], finding.line()));
}

fn row(view: &View, finding: &Headline, previous: Option<&Headline>) -> [Cell; 3] {
    let location = finding.line().map_or_else(|| view.path(finding.path()), |line| view.location(finding.path(), line));
    let opens_file = previous.is_none_or(|previous| previous.path() != finding.path());
    let (label_style, label) = match (is_doubtful(finding), finding.severity) {
        (true, _) => (FAINT, singular(finding.rule) + " (low confidence)"),
        (false, Severity::Error) => (ERROR, singular(finding.rule)),
        (false, _) => (WARNING, singular(finding.rule) + " (warning)"),
    };
    let subject = match &finding.confidence_reason {
        Some(reason) => (FAINT, format!("{} ({reason})", finding.subject).trim_start().to_owned()),
        None => (STRONG, finding.subject.clone()),
    };
    [(if opens_file { PLAIN } else { FAINT }, location), (label_style, label), subject]
}
