//! The dead-code report: counts by rule, then the findings that matter most, file by file.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use fallow_api::dead_code::CheckOutcome;
use fallow_api::operations::analyze::{Analyze, CheckOrGroupedOutput, CheckRequest};
use fallow_api::operations::check_architecture::{ArchitectureOrGroupedOutput, ArchitectureRequest, CheckArchitecture};
use fallow_api::words::{counted, grouped};
use fallow_dead_code::RULES;
use fallow_findings::{Confidence, Headline, Rule};
use fallow_project::{Severity, is_test_path};

use super::{Human, View, ending, sifted};
use crate::screen::{Cell, ERROR, FAINT, PLAIN, STRONG, WARNING};

/// How many findings fit on one screen.
const ROOM: usize = 34;

impl Human for Analyze {
    fn render(view: &mut View, _: &CheckRequest, response: &CheckOrGroupedOutput) {
        let (header, outcome, footer) = response.parts();
        section(view, ("Dead code", "dead-code"), outcome, ROOM);
        ending::render(view, header, footer);
    }
}

impl Human for CheckArchitecture {
    fn render(view: &mut View, _: &ArchitectureRequest, response: &ArchitectureOrGroupedOutput) {
        let (header, outcome, footer) = response.parts();
        section(view, ("Architecture", "architecture"), outcome, ROOM);
        ending::render(view, header, footer);
    }
}

pub(super) fn section(view: &mut View, (title, command): (&str, &str), outcome: &CheckOutcome, room: usize) {
    let findings = &outcome.sifted.headlines;
    let doubtful = findings.iter().filter(|finding| is_doubtful(finding)).count();
    let doubt = if doubtful > 0 { format!(", {} of low confidence", grouped(doubtful)) } else { String::new() };
    view.heading(
        title,
        &if findings.is_empty() { "none found".to_owned() } else { counted(findings.len(), "finding") + &doubt },
    );
    view.flow(&counts_by_rule(findings));

    let mut shown = 0;
    for (label, group) in sifted::groups(&outcome.sifted, outcome.groups.as_deref()) {
        let room = view.limit(room.div_ceil(outcome.groups.as_ref().map_or(1, Vec::len)));
        shown += list(view, label.as_deref(), &group, room);
    }
    view.more(findings.len() - shown, &view.rerun.command(&[command, "--all"]));
    sifted::notes(view, &outcome.sifted);
    notes(view, outcome);
}

/// Shows the findings that matter most, and counts them.
fn list(view: &mut View, label: Option<&str>, findings: &[&Headline], room: usize) -> usize {
    let mut shown = by_priority(findings);
    shown.truncate(room);
    group_by_file(&mut shown);
    match label {
        Some(label) => view.heading(label, &counted(findings.len(), "finding")),
        None if !shown.is_empty() => view.screen.gap(),
        None => {}
    }
    let previous = std::iter::once(None).chain(shown.iter().copied().map(Some));
    let rows: Vec<_> = shown.iter().zip(previous).map(|(finding, previous)| row(view, finding, previous)).collect();
    view.fitted_table(rows);
    shown.len()
}

fn notes(view: &mut View, outcome: &CheckOutcome) {
    let regression = outcome.regression.as_ref().map(|regression| match regression.reason {
        Some(reason) => format!("The regression gate is skipped. {reason}"),
        None => format!("{:+} against the saved count of {}.", regression.delta, grouped(regression.baseline_total)),
    });
    let saved = outcome.regression_saved_to.as_ref().map(|file| format!("Saved the counts to {file}."));
    let missing = outcome.finding_id_query.iter().flat_map(|query| {
        query.missing.iter().map(|id| match (query.filtered.contains(id), query.conclusive) {
            (true, _) => format!("{id} still exists, and is hidden from this report."),
            (_, true) => format!("{id} is resolved."),
            _ => format!("{id} is absent, which proves nothing here ({}).", query.inconclusive_reasons.join(", ")),
        })
    });
    regression.into_iter().chain(saved).chain(missing).for_each(|note| sifted::note(view, &note));
    outcome.type_aware.iter().for_each(|judgement| super::trace::symbol::judgement(view, judgement));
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
fn by_priority<'h>(findings: &[&'h Headline]) -> Vec<&'h Headline> {
    let mut in_file: BTreeMap<&str, usize> = BTreeMap::new();
    for finding in findings {
        *in_file.entry(finding.path()).or_default() += 1;
    }
    let mut ranked: Vec<&Headline> = findings.to_vec();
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
