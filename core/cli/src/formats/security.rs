//! What SARIF can say of security candidates beyond any finding: a rule for each category, and the way of each value.

use fallow_api::operations::security::SecurityOutput;
use fallow_security::{ReviewPriority, SecurityCandidate, SecurityHop};
use serde_json::{Value, json};

use super::Listing;
use super::sarif::{self, Writer, text};

pub(crate) fn security_log(listing: &Listing, response: &SecurityOutput) -> Value {
    let (mut log, writer) = (sarif::log(listing), Writer::new(listing));
    let run = &mut log["runs"][0];
    let mut rules: Vec<&SecurityCandidate> = Vec::new();
    let step = |hop: &SecurityHop| json!({ "location": { "physicalLocation": writer.physical_location(&hop.location.place()) }, "kinds": [hop.role] });
    for (result, finding) in run["results"].as_array_mut().into_iter().flatten().zip(&response.security_findings) {
        let index = rules.iter().position(|rule| rule.category == finding.category).unwrap_or_else(|| {
            rules.push(finding);
            rules.len() - 1
        });
        result["ruleId"] = json!(rule_id(finding));
        result["ruleIndex"] = json!(index);
        result["partialFingerprints"]["fallowSecurity/v2"] = json!(finding.finding_id);
        result["properties"]["priority"] = json!(finding.severity);
        if finding.severity == ReviewPriority::Low && result["level"] == "warning" {
            result["level"] = json!("note");
        }
        if finding.trace.len() > 1 {
            result["codeFlows"] =
                json!([{ "threadFlows": [{ "locations": Value::from_iter(finding.trace.iter().map(step)) }] }]);
        }
    }
    run["tool"]["driver"]["rules"] = rules.into_iter().map(descriptor).collect();
    if let Some(gate) = &response.gate {
        run["properties"] = json!({ "fallowGate": gate });
    }
    log
}

fn rule_id(candidate: &SecurityCandidate) -> String {
    format!("security/{}", candidate.category)
}

fn descriptor(candidate: &SecurityCandidate) -> Value {
    let tags = ["security".to_owned()].into_iter().chain(candidate.cwe.map(|cwe| format!("external/cwe/cwe-{cwe:03}")));
    json!({
        "id": rule_id(candidate),
        "name": candidate.title,
        "shortDescription": text(&format!("{} (unverified candidate)", candidate.title)),
        "fullDescription": text(candidate.verify),
        "help": text(candidate.verify),
        "defaultConfiguration": { "level": "warning" },
        "properties": { "tags": Value::from_iter(tags) },
    })
}
