//! The text files in `rules/`, built into the program.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Text {
    pub summary: String,
    pub rationale: String,
    /// What to notice in `files`.
    pub example: String,
    pub fix: String,
    /// When the finding should stand, and how to say so.
    pub keep: String,
    /// A whole project in which the rule fires, by path.
    pub files: BTreeMap<String, String>,
}

macro_rules! texts {
    ($($id:literal,)*) => { &[$(($id, include_str!(concat!("../rules/", $id, ".toml")))),*] };
}

const TEXTS: &[(&str, &str)] = texts![
    "absent-component-prop",
    "boundary-call-violation",
    "boundary-coverage",
    "boundary-violation",
    "circular-dependency",
    "code-duplication",
    "complexity",
    "css-broken-reference",
    "css-dead-surface",
    "css-duplicate-block",
    "css-selector-complexity",
    "css-token-drift",
    "deprecated-export-in-use",
    "duplicate-export",
    "empty-catalog-group",
    "feature-flag",
    "missing-suppression-reason",
    "package-cycle",
    "policy-violation",
    "private-type-leak",
    "re-export-cycle",
    "runtime-coverage-unavailable",
    "runtime-low-traffic",
    "runtime-review-required",
    "runtime-safe-to-delete",
    "security-client-server-leak",
    "security-sink",
    "stale-suppression",
    "test-only-dependency",
    "type-only-dependency",
    "unlisted-dependency",
    "unprovided-inject",
    "unrendered-component",
    "unresolved-catalog-reference",
    "unresolved-import",
    "unused-catalog-entry",
    "unused-class-member",
    "unused-component-emit",
    "unused-component-input",
    "unused-component-output",
    "unused-component-prop",
    "unused-dependency",
    "unused-dev-dependency",
    "unused-enum-member",
    "unused-export",
    "unused-file",
    "unused-optional-dependency",
    "unused-store-member",
    "unused-svelte-event",
    "unused-type",
];

impl Text {
    pub fn of(rule_id: &str) -> Self {
        let (_, source) = TEXTS
            .iter()
            .find(|(id, _)| *id == rule_id)
            .unwrap_or_else(|| panic!("the rule {rule_id} needs a file in core/explain/rules and a line in TEXTS"));
        toml::from_str(source).unwrap_or_else(|cause| panic!("core/explain/rules/{rule_id}.toml is invalid: {cause}"))
    }
}
