//! The file of a health baseline: how many findings each file has, and each name in it, by measure and severity.

use std::collections::BTreeMap;

use fallow_findings::Headline;
use fallow_findings::baseline::{Document, Entry, Format, Reading};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::RULE;

pub const BASELINE: Format = Format { kind: "health", version: 1, read, write };

const BY_FILE: &str = "finding_counts";
/// Keyed by the path, a NUL and the name.
const BY_NAME: &str = "identity_finding_counts";
/// Present once a baseline counts more than complexity.
const HAS_ALL_MEASURES: &str = "file_lines_categories";
/// The key of every finding that is only about CRAP.
pub(crate) const ANY_CRAP: &str = "complexity:crap";
const SEVERITIES: [&str; 3] = ["moderate", "high", "critical"];

type Table = BTreeMap<String, BTreeMap<String, Tally>>;

#[derive(Default, Serialize, Deserialize)]
struct Tally {
    count: usize,
}

/// `owner` is a key of either table, and `category` a measure and a severity, such as `complexity_high`.
pub(crate) fn key(owner: &str, category: &str) -> String {
    [RULE.id, &owner.replace('\0', ":\0"), category].join(":")
}

fn read(document: &Document, reading: Reading) -> Result<Vec<Entry>, String> {
    let field = if reading.by_identity { BY_NAME } else { BY_FILE };
    let table = document.get(field).ok_or_else(|| format!("it has no `{field}`"))?;
    let table = Table::deserialize(table).map_err(|cause| format!("`{field}` is malformed: {cause}"))?;
    let mut entries = Vec::new();
    for (owner, categories) in &table {
        for (category, tally) in categories {
            let Some((measure, severity)) = category.rsplit_once('_') else { continue };
            let lesser_keys = lesser_keys(owner, measure, severity);
            let entry = Entry { lesser_keys, count: tally.count, ..Entry::new(key(owner, category)) };
            // The published package counts a function under both measures, so that many of these may be no finding.
            let complex = categories.get(&format!("complexity_{severity}"));
            let doubled =
                complex.filter(|_| reading.is_foreign && measure == "crap").map_or(0, |it| it.count.min(tally.count));
            if doubled > 0 {
                let lesser_keys = [vec![entry.key.clone()], entry.lesser_keys.clone()].concat();
                entries.push(Entry { lesser_keys, count: doubled, ..Entry::new(format!("spare-{}", entry.key)) });
            }
            entries.push(Entry { count: tally.count - doubled, ..entry });
        }
    }
    if !reading.is_foreign && !document.contains_key(HAS_ALL_MEASURES) {
        entries.push(Entry { open_keys: vec![ANY_CRAP.to_owned()], count: 0, ..Entry::new(String::new()) });
    }
    Ok(entries)
}

/// What a finding may become as it improves. One that is no longer too complex may still lack tests.
fn lesser_keys(owner: &str, measure: &str, severity: &str) -> Vec<String> {
    let milder = SEVERITIES.iter().take_while(|milder| **milder != severity).map(|milder| (measure, milder));
    let untested = SEVERITIES.iter().filter(|_| measure == "complexity").map(|any| ("crap", any));
    milder.chain(untested).map(|(measure, severity)| key(owner, &format!("{measure}_{severity}"))).collect()
}

fn write(findings: &[&Headline]) -> Document {
    let (mut by_file, mut by_name) = (Table::new(), Table::new());
    for finding in findings {
        let category = finding.baseline_keys[0].rsplit(':').next().unwrap_or_default();
        let path = finding.path();
        for (table, owner) in [(&mut by_file, path.to_string()), (&mut by_name, format!("{path}\0{}", finding.subject))]
        {
            table.entry(owner).or_default().entry(category.to_owned()).or_default().count += 1;
        }
    }
    let fields = [(BY_FILE, json!(by_file)), (BY_NAME, json!(by_name)), (HAS_ALL_MEASURES, json!(true))];
    fields.into_iter().map(|(field, value)| (field.to_owned(), value)).collect()
}
