//! The file of a health baseline: how many complex functions each file has, and each name in it, by severity.

use std::collections::BTreeMap;

use fallow_findings::Headline;
use fallow_findings::baseline::{Document, Entry, Format, Reading};
use serde::{Deserialize, Serialize};

use crate::RULE;

pub const BASELINE: Format = Format { kind: "health", version: 1, read, write };

const BY_FILE: &str = "finding_counts";
/// Keyed by the path, a NUL and the name.
const BY_NAME: &str = "identity_finding_counts";
const SEVERITIES: [&str; 3] = ["moderate", "high", "critical"];

type Table = BTreeMap<String, BTreeMap<String, Tally>>;

#[derive(Default, Serialize, Deserialize)]
struct Tally {
    count: usize,
}

/// `owner` is a key of either table, and `category` a measure and a severity, such as `complexity_high`.
pub(crate) fn key(owner: &str, category: &str) -> String {
    format!("{}:{}:{category}", RULE.id, owner.replace('\0', ":\0"))
}

fn read(document: &Document, reading: Reading) -> Result<Vec<Entry>, String> {
    let field = if reading.by_identity { BY_NAME } else { BY_FILE };
    let table = document.get(field).ok_or_else(|| format!("it has no `{field}`"))?;
    let table = Table::deserialize(table).map_err(|cause| format!("`{field}` is malformed: {cause}"))?;
    let mut entries = Vec::new();
    for (owner, categories) in &table {
        for (category, tally) in categories {
            let Some(("complexity", severity)) = category.rsplit_once('_') else { continue };
            let milder = SEVERITIES.iter().take_while(|milder| **milder != severity);
            let lesser_keys = milder.map(|milder| key(owner, &format!("complexity_{milder}"))).collect();
            entries.push(Entry { lesser_keys, count: tally.count, ..Entry::new(key(owner, category)) });
        }
    }
    Ok(entries)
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
    [(BY_FILE, by_file), (BY_NAME, by_name)]
        .into_iter()
        .map(|(field, table)| (field.to_owned(), serde_json::json!(table)))
        .collect()
}
