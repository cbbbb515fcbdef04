//! The keys that say which kinds of findings are reported.

use serde_json::{Map, Value, json};

use super::Place;
use crate::draft::Draft;

/// knip's issue types, and our rules for them.
const RULES: &[(&str, &str)] = &[
    ("files", "unused-files"),
    ("dependencies", "unused-dependencies"),
    ("devDependencies", "unused-dev-dependencies"),
    ("unlisted", "unlisted-dependencies"),
    ("unresolved", "unresolved-imports"),
    ("exports", "unused-exports"),
    ("types", "unused-types"),
    ("enumMembers", "unused-enum-members"),
    ("classMembers", "unused-class-members"),
    ("duplicates", "duplicate-exports"),
    ("catalog", "unused-catalog-entries"),
    ("catalogReferences", "unresolved-catalog-references"),
    ("cycles", "circular-dependencies"),
];
/// Including one of these adds it to the usual report, where any other type narrows the report.
const EXTRAS: &[&str] = &["nsExports", "nsTypes", "classMembers"];
const KEEP_TAGS: [&str; 4] = ["public", "internal", "alpha", "beta"];

fn rule(draft: &mut Draft, key: &str, issue: &str) -> Option<&'static str> {
    let found = RULES.iter().find(|(name, _)| *name == issue).map(|(_, rule)| *rule);
    if found.is_none() {
        draft.note(key, &format!("fallow has no rule for `{issue}`."), "Keep running knip if you rely on it.");
    }
    found
}

fn rules(draft: &mut Draft, key: &str, issues: &[&str]) -> Vec<&'static str> {
    issues.iter().filter_map(|issue| rule(draft, key, issue)).collect()
}

/// The types in `include` or `exclude`, where `dependencies` stands for those of development too.
fn filter<'v>(draft: &mut Draft, settings: &'v Map<String, Value>, key: &str) -> Vec<&'v str> {
    let mut issues = settings.get(key).map(|value| draft.texts(key, value)).unwrap_or_default();
    if issues.contains(&"dependencies") {
        issues.push("devDependencies");
    }
    issues
}

pub fn severities(draft: &mut Draft, settings: &Map<String, Value>) {
    if settings.get("rules").is_some_and(|rules| !rules.is_object()) {
        draft.mistyped("rules", "an object");
    }
    for (issue, level) in settings.get("rules").and_then(Value::as_object).into_iter().flatten() {
        let key = format!("rules.{issue}");
        if !matches!(level.as_str(), Some("error" | "warn" | "off")) {
            draft.mistyped(&key, "error, warn or off");
        } else if let Some(rule) = rule(draft, &key, issue) {
            *draft.at(&["rules", rule]) = level.clone();
        }
    }
    let (include, exclude) = (filter(draft, settings, "include"), filter(draft, settings, "exclude"));
    let (included, mut off) = (rules(draft, "include", &include), rules(draft, "exclude", &exclude));
    if include.iter().any(|issue| !EXTRAS.contains(issue)) {
        off.extend(RULES.iter().map(|(_, rule)| *rule).filter(|rule| !included.contains(rule)));
    }
    for rule in off {
        *draft.at(&["rules", rule]) = "off".into();
    }
}

pub fn ignore(draft: &mut Draft, place: &Place, key: &str, value: &Value) {
    let Some(patterns) = value.as_object() else { return draft.mistyped(key, "an object") };
    for (pattern, issues) in patterns {
        let key = format!("{key}.{pattern}");
        let issues = draft.texts(&key, issues);
        let rules = rules(draft, &key, &issues);
        draft.turn_off(vec![place.glob(pattern)], &rules);
    }
}

pub fn used_in_file(draft: &mut Draft, key: &str, value: &Value) {
    match value {
        Value::Bool(_) => *draft.at(&["ignoreExportsUsedInFile"]) = value.clone(),
        Value::Object(kinds) => {
            let (types, others): (Map<_, _>, Map<_, _>) =
                kinds.clone().into_iter().partition(|(kind, _)| matches!(kind.as_str(), "type" | "interface"));
            for kind in others.keys() {
                let remedy = "Set `ignoreExportsUsedInFile` to true to cover all exports.";
                draft.note(&format!("{key}.{kind}"), "fallow can single out types only.", remedy);
            }
            *draft.at(&["ignoreExportsUsedInFile"]) = types.into();
        }
        _ => draft.mistyped(key, "true, false or an object"),
    }
}

/// The tags that fallow knows keep an export by default, so they need no setting.
pub fn tags(draft: &mut Draft, key: &str, value: &Value) {
    for tag in draft.texts(key, value) {
        match tag.strip_prefix('-').map(|name| name.trim_start_matches('@')) {
            Some(name) if KEEP_TAGS.contains(&name) => {}
            Some(name) => {
                let remedy = "Tag those exports @public or @internal, or list them in `ignoreExports`.";
                draft.note(key, &format!("@{name} does not keep an export in fallow."), remedy);
            }
            None => {
                let remedy = "Accept the other findings with a baseline.";
                draft.note(key, &format!("fallow cannot report only the exports tagged `{tag}`."), remedy);
            }
        }
    }
}

pub fn cycles(draft: &mut Draft, key: &str, value: &Value) {
    let Some(settings) = value.as_object() else { return draft.mistyped(key, "an object") };
    for (name, value) in settings {
        match (name.as_str(), value) {
            ("dynamicImports", Value::Bool(counts)) => {
                *draft.at(&["circularDependencies", "ignoreLazyImports"]) = json!(!counts);
            }
            ("allow", Value::Array(cycles)) => draft.append(&["circularDependencies", "allow"], cycles.clone()),
            _ => draft.mistyped(&format!("{key}.{name}"), "`dynamicImports` with a boolean, or `allow` with a list"),
        }
    }
}
