//! Severities: `rules`, and `overrides` for some files.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tsify::Tsify;

use super::{Config, GlobList, nearest, unsupported};
use crate::{Diagnostic, DiagnosticKind};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, Tsify, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Off,
    Warn,
    Error,
}

/// From the key or id of a rule to its severity.
// Kept in written order: a rule has several names, and the one written last wins.
#[derive(Debug, Clone, Default, JsonSchema)]
#[schemars(with = "BTreeMap<String, Option<Severity>>", transform = unsupported(&[
    "unused-namespace-members", "unused-protected-class-members", "namespace-escapes", "test-only-exports",
    "constant-parameters", "unused-effect-layers", "unused-tagged-errors", "unproduced-catch-tags",
    "unused-server-actions", "unused-load-data-keys", "prop-drilling", "thin-wrapper", "duplicate-prop-shape",
    "unlisted-binaries", "duplicate-export-aliases",
    "dev-dependencies-in-production", "unused-dependency-overrides",
    "misconfigured-dependency-overrides", "invalid-client-export",
    "mixed-client-server-barrel", "misplaced-directive", "route-collision", "dynamic-segment-name-conflict",
    "weakened-tests", "added-suppression", "test-only-branch", "diverged-clone-sibling", "added-dependency",
]))]
pub struct RuleLevels(Vec<(String, Severity)>);

impl RuleLevels {
    /// The severity written for a rule under any of its `names`.
    pub fn get(&self, names: &[&str]) -> Option<Severity> {
        self.0.iter().rev().find(|(name, _)| names.contains(&name.as_str())).map(|(_, severity)| *severity)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }
}

impl<'de> Deserialize<'de> for RuleLevels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = serde_json::Map::deserialize(deserializer)?.into_iter().filter(|(_, level)| !level.is_null());
        let levels = written.map(|(name, level)| Ok((name, Severity::deserialize(level)?)));
        levels.collect::<serde_json::Result<_>>().map(Self).map_err(serde::de::Error::custom)
    }
}

impl Serialize for RuleLevels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, severity)| (name, severity)))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Override {
    /// The files that this entry applies to.
    pub files: GlobList,
    /// Their severities, laid over `rules`.
    #[serde(default)]
    pub rules: RuleLevels,
}

impl Config {
    /// The severity that `rules` gives the rule with this key.
    pub fn severity(&self, key: &str, default: Severity) -> Severity {
        self.rules.get(&[key]).unwrap_or(default)
    }

    /// The severity in one file of the rule with these `names`: the last of `overrides` that speaks, or else `rules`.
    pub fn severity_at(&self, names: &[&str], path: &str, default: Severity) -> Severity {
        let of_file = |entry: &Override| entry.rules.get(names).filter(|_| entry.files.matches(path));
        self.overrides.iter().rev().find_map(of_file).or_else(|| self.rules.get(names)).unwrap_or(default)
    }

    /// The highest severity that the rule with these `names` has in any file.
    pub fn highest_severity(&self, names: &[&str], default: Severity) -> Severity {
        let overridden = self.overrides.iter().filter_map(|entry| entry.rules.get(names));
        overridden.fold(self.rules.get(names).unwrap_or(default), Severity::max)
    }

    /// A remark for each name under `rules`, there or in `overrides`, that is not among `known`.
    pub fn unknown_rules(&self, known: &[&str]) -> Vec<Diagnostic> {
        let remark = |name: &str| {
            let hint = nearest(name, known.iter().copied())
                .map(|meant| format!(" Did you mean `{meant}`?"))
                .unwrap_or_default();
            let message = format!("There is no rule `{name}`, so its severity has no effect.{hint}");
            Diagnostic::remark(self.path.clone().unwrap_or_default(), DiagnosticKind::UnknownRule, message)
        };
        let written = self.rules.names().chain(self.overrides.iter().flat_map(|entry| entry.rules.names()));
        let unknown: BTreeSet<&str> = written.filter(|name| !known.contains(name)).collect();
        unknown.into_iter().map(remark).collect()
    }
}
