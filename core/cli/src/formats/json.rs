//! What `--lean` takes out of a JSON report, and what `--explain` adds to it.

use fallow_explain::Explanation;
use fallow_findings::Headline;
use serde_json::{Value, json};

use super::rules_of;

/// Drops empty lists, and the zeros of a summary but its total, from the report and its sections.
pub(crate) fn trim(report: &mut Value) {
    let Some(fields) = report.as_object_mut() else { return };
    fields.retain(|_, value| value.as_array().is_none_or(|items| !items.is_empty()));
    if let Some(Value::Object(counts)) = fields.get_mut("summary") {
        counts.retain(|name, count| *count != 0 || name == "total_issues");
    }
    fields.values_mut().for_each(trim);
}

/// Describes each rule that has findings under `_meta.rules`, and the figures of health under `_meta.metrics`.
pub(crate) fn explain(report: &mut Value, findings: &[Headline]) {
    let describe = |rule| {
        let Explanation { rule, name, summary, rationale, how_to_fix, docs, .. } = Explanation::of(rule);
        let description = format!("{summary} {rationale}");
        (rule.id, json!({ "name": name, "description": description, "how_to_fix": how_to_fix, "docs": docs }))
    };
    report["_meta"]["rules"] = rules_of(findings).into_iter().map(describe).collect();
    if report["kind"] == "health" || report["health"].is_object() {
        report["_meta"]["metrics"] = serde_json::json!(fallow_health::metric_definitions());
    }
}
