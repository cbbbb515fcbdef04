//! Which findings the page lists, and what it says of each.

use std::cmp::Reverse;

use fallow_explain::Explanation;
use fallow_findings::{Headline, Place};
use fallow_host::words::escape;
use fallow_project::Severity;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::files::Files;
use crate::is_default;

const MOST_FINDINGS: usize = 20_000;
/// Of the copies of a clone, or the imports of a cycle.
const MOST_PLACES: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Area {
    DeadCode,
    Architecture,
    Duplication,
    Health,
}

#[derive(Serialize)]
pub(crate) struct RuleText {
    id: &'static str,
    title: &'static str,
    area: Area,
    why: &'static str,
    fix: String,
    /// Listed or not.
    total: usize,
}

#[derive(Serialize)]
pub(crate) struct Listed {
    rule: usize,
    message: String,
    severity: Severity,
    /// Why it may be wrong.
    #[serde(skip_serializing_if = "is_default")]
    doubt: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    figures: Vec<(&'static str, String)>,
    pub places: Vec<Spot>,
    #[serde(skip_serializing_if = "is_default")]
    more_places: usize,
    #[serde(skip)]
    pub is_clone: bool,
}

#[derive(Serialize)]
pub(crate) struct Spot {
    pub file: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub end: Option<u32>,
    /// The index of its excerpt, and the line on which that starts.
    #[serde(skip_serializing_if = "is_default")]
    pub code: Option<(usize, u32)>,
}

/// The rules take turns, each with its gravest findings first, so that a limit never drops a rare kind for a noisy one.
pub(crate) fn choose<'a>(all: &[(Area, &'a Headline)]) -> Vec<(Area, &'a Headline)> {
    let mut ranked = all.to_vec();
    ranked.sort_by_key(|(_, finding)| (finding.confidence, Reverse(finding.severity)));
    let mut turns = FxHashMap::<&str, usize>::default();
    let mut turn_of = |finding: &Headline| *turns.entry(finding.rule.id).and_modify(|turn| *turn += 1).or_default();
    let mut ranked: Vec<_> = ranked.into_iter().map(|found| (turn_of(found.1), found)).collect();
    ranked.sort_by_key(|(turn, _)| *turn);
    ranked.into_iter().take(MOST_FINDINGS).map(|(_, found)| found).collect()
}

pub(crate) fn list(
    all: &[(Area, &Headline)],
    chosen: &[(Area, &Headline)],
    files: &mut Files,
) -> (Vec<RuleText>, Vec<Listed>) {
    let mut rules = Vec::new();
    let mut rule_index = FxHashMap::default();
    for &(area, &Headline { rule, .. }) in all {
        let index = *rule_index.entry(rule.id).or_insert_with(|| {
            let fix = Explanation::of(rule).how_to_fix;
            rules.push(RuleText { id: rule.id, title: rule.title, area, why: rule.why, fix, total: 0 });
            rules.len() - 1
        });
        rules[index].total += 1;
    }
    let mut spot =
        |place: &Place| Spot { file: files.index(&place.path), line: place.line, end: place.end_line, code: None };
    let listed = chosen.iter().map(|(area, finding)| Listed {
        rule: rule_index[finding.rule.id],
        message: escape(&finding.message),
        severity: finding.severity,
        doubt: finding.confidence_reason.as_deref().map(escape),
        figures: finding.figures.iter().map(|(name, value)| (*name, escape(value))).collect(),
        places: finding.places.iter().take(MOST_PLACES).map(&mut spot).collect(),
        more_places: finding.places.len().saturating_sub(MOST_PLACES),
        is_clone: *area == Area::Duplication,
    });
    (rules, listed.collect())
}
