//! SARIF 2.1.0, for GitHub code scanning and other viewers.

use fallow_api::VERSION;
use fallow_explain::{Explanation, qualified_id};
use fallow_findings::{Place, Rule};
use fallow_project::{Diagnostic, Severity};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::columns::Columns;
use super::listing::{self, Entry, Level, Listing};

/// What RFC 3986 does not allow in a path, and `:`, which in a first segment would end a scheme.
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b'@')
    .remove(b'$')
    .remove(b'(')
    .remove(b')');

pub(super) struct Writer<'a> {
    listing: &'a Listing<'a>,
    rules: Vec<&'static Rule>,
    columns: Columns<'a>,
}

pub(super) fn log(listing: &Listing) -> Value {
    let writer = Writer::new(listing);
    let rules: Value = writer.rules.iter().copied().map(descriptor).collect();
    let notifications: Value = listing.diagnostics().iter().map(|it| writer.notification(it)).collect();
    let mut log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "fallow", "version": VERSION, "rules": rules } },
            "columnKind": "utf16CodeUnits",
            "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": notifications }],
        }],
    });
    // Moved in, since `json!` would copy it.
    log["runs"][0]["results"] = listing.entries().iter().map(|entry| writer.result(entry)).collect();
    log
}

fn descriptor(rule: &'static Rule) -> Value {
    let Explanation { id, name, summary, rationale, how_to_fix, .. } = Explanation::of(rule);
    json!({
        "id": id,
        "name": name,
        "shortDescription": text(&summary),
        "fullDescription": text(&rationale),
        "help": {
            "text": escape(&format!("{rationale} {how_to_fix}")),
            "markdown": escape(&format!("{rationale}\n\n{how_to_fix}")),
        },
        "defaultConfiguration": { "level": if rule.default == Severity::Error { "error" } else { "warning" } },
        "properties": { "tags": ["maintainability"] },
    })
}

pub(super) fn text(message: &str) -> Value {
    json!({ "text": escape(message) })
}

/// A single brace would open a placeholder (SARIF 3.11.5).
fn escape(message: &str) -> String {
    message.replace('{', "{{").replace('}', "}}")
}

impl<'a> Writer<'a> {
    pub fn new(listing: &'a Listing<'a>) -> Self {
        Self { listing, rules: listing::rules_of(listing.findings), columns: Columns::of(listing) }
    }

    fn result(&self, entry: &Entry) -> Value {
        let finding = entry.finding;
        let mut result = json!({
            "ruleId": qualified_id(finding.rule),
            "ruleIndex": self.rules.iter().position(|rule| rule.id == finding.rule.id),
            "level": match Level::of(finding) {
                Level::Error => "error",
                Level::Warning => "warning",
                Level::Note => "note",
            },
            "message": text(&listing::message(finding)),
            "locations": [{ "physicalLocation": self.physical_location(entry.place) }],
            "partialFingerprints": { "fallowFinding/v1": finding.id, "tools.fallow.fingerprint/v1": entry.fingerprint },
            "properties": { "confidence": finding.confidence },
        });
        if !entry.related.is_empty() {
            let related =
                |(place, id): (&&Place, usize)| json!({ "id": id, "physicalLocation": self.physical_location(place) });
            result["relatedLocations"] = entry.related.iter().zip(1..).map(related).collect();
        }
        if let Some(group) = &finding.group {
            result["properties"]["group"] = json!(group);
        }
        result
    }

    /// GitHub wants a region in every location, so a whole file gets its first line.
    pub fn physical_location(&self, place: &Place) -> Value {
        let mut region = json!({ "startLine": place.line.unwrap_or(1) });
        if let Some(column) = self.columns.at(place) {
            region["startColumn"] = json!(column);
        }
        if let Some(line) = place.end_line {
            region["endLine"] = json!(line);
        }
        json!({ "artifactLocation": self.artifact(&place.path), "region": region })
    }

    fn artifact(&self, path: &str) -> Value {
        json!({ "uri": utf8_percent_encode(&self.listing.repository_path(path), ENCODED).to_string() })
    }

    fn notification(&self, diagnostic: &Diagnostic) -> Value {
        json!({
            "descriptor": { "id": diagnostic.kind },
            "level": if diagnostic.degrades_analysis { "warning" } else { "note" },
            "message": text(&diagnostic.message),
            "locations": [{ "physicalLocation": { "artifactLocation": self.artifact(&diagnostic.path) } }],
        })
    }
}
