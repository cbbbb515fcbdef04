//! The rules as data.

use fallow_explain::Explanation;
use fallow_findings::Rule;
use serde_json::{Value, json};

use super::SCHEME;
use crate::operations::explain;

/// The rules whose findings `fix` resolves without being asked to delete files.
const FIXABLE: &[&str] = &[
    "unused-export",
    "unused-type",
    "unused-enum-member",
    "unused-dependency",
    "unused-dev-dependency",
    "unused-optional-dependency",
    "unused-catalog-entry",
    "empty-catalog-group",
];

pub(super) fn uri(id: &str) -> String {
    format!("{SCHEME}explain/{id}")
}

pub fn all() -> Vec<Value> {
    let describe = |Explanation { rule, id, name, summary, docs, .. }: Explanation| {
        let (command, category) = home(rule);
        let severity = json!(rule.default);
        json!({
            "id": rule.id,
            "rule_id": id,
            "command": command,
            "category": category,
            "name": name,
            "summary": summary,
            "config_key": rule.key,
            "filter_flag": (command == "dead-code").then(|| format!("--{}", rule.flag)),
            "opt_in": severity == "off",
            "default_severity": severity,
            "fixable": FIXABLE.contains(&rule.id),
            "docs_url": docs,
            "explain_uri": uri(rule.id),
        })
    };
    explain::list().into_iter().map(describe).collect()
}

pub(super) fn index() -> Value {
    let line = |Explanation { rule, id, name, summary, .. }: Explanation| json!({ "id": rule.id, "rule_id": id, "name": name, "summary": summary, "uri": uri(rule.id) });
    json!({ "template": uri("{issue_type}"), "issue_types": explain::list().into_iter().map(line).collect::<Vec<_>>() })
}

/// The command that reports a rule, and its category.
fn home(rule: &Rule) -> (&'static str, &'static str) {
    if fallow_dead_code::RULES.contains(&rule) {
        ("dead-code", "Dead code")
    } else if fallow_runtime::RULES.contains(&rule) {
        ("coverage cleanup", "Runtime coverage")
    } else if *rule == fallow_dupes::RULE {
        ("dupes", "Duplication")
    } else if *rule == fallow_flags::RULE {
        ("flags", "Feature flags")
    } else {
        ("health", "Health")
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_fixable_rule_exists() {
        assert_eq!(super::all().iter().filter(|rule| rule["fixable"] == true).count(), super::FIXABLE.len());
    }
}
