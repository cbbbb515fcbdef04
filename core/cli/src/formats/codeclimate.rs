//! Code Climate issues, as the JSON array that GitLab Code Quality reads.

use fallow_explain::qualified_id;
use fallow_findings::Place;
use serde_json::{Value, json};

use super::listing::{self, Entry, Level, Listing};

pub(super) fn issues(listing: &Listing) -> Value {
    listing.entries().iter().map(|entry| issue(listing, entry)).collect()
}

fn issue(listing: &Listing, entry: &Entry) -> Value {
    let finding = entry.finding;
    let mut issue = json!({
        "type": "issue",
        "check_name": qualified_id(finding.rule),
        "description": listing::message(finding),
        "categories": [match finding.rule.id {
            "code-duplication" => "Duplication",
            "complexity" => "Complexity",
            _ => "Bug Risk",
        }],
        "severity": match Level::of(finding) {
            Level::Error => "major",
            Level::Warning => "minor",
            Level::Note => "info",
        },
        "fingerprint": entry.fingerprint,
        "location": location(listing, entry.place),
    });
    if !entry.related.is_empty() {
        issue["other_locations"] = entry.related.iter().map(|place| location(listing, place)).collect();
    }
    if let Some(group) = &finding.group {
        issue["group"] = json!(group);
    }
    issue
}

fn location(listing: &Listing, place: &Place) -> Value {
    let mut lines = json!({ "begin": place.line.unwrap_or(1) });
    if let Some(line) = place.end_line {
        lines["end"] = json!(line);
    }
    json!({ "path": listing.repository_path(&place.path), "lines": lines })
}
