//! The small sections of the config.

use std::collections::BTreeMap;

use fallow_host::SlashPath;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::syntax::compile_regex;

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct BaselinePaths {
    /// The baseline of dead-code findings.
    pub dead_code: Option<String>,
    /// The baseline of health findings.
    pub health: Option<String>,
    /// The baseline of clones.
    pub dupes: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct RegressionConfig {
    /// The counts to compare with, such as `totalIssues` and `unusedFiles`.
    #[serde(deserialize_with = "counts")]
    #[schemars(extend("properties" = { "analysisIdentity": { "description": "Not read." } }))]
    pub baseline: Option<BTreeMap<String, usize>>,
}

/// Keeps the numbers: the published package also stores there how it ran.
fn counts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<BTreeMap<String, usize>>, D::Error> {
    let written = Option::<serde_json::Map<_, _>>::deserialize(deserializer)?;
    let count = |(name, value)| Some((name, usize::deserialize(value).ok()?));
    Ok(written.map(|written| written.into_iter().filter_map(count).collect()))
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct FixConfig {
    /// How entries are removed from a package manager's catalog.
    pub catalog: CatalogFixConfig,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct CatalogFixConfig {
    /// Whether the comment above a removed entry goes with it; `auto` removes one that is about that entry alone.
    pub delete_preceding_comments: PrecedingComments,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PrecedingComments {
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct ResolveConfig {
    /// Conditions of `exports` and `imports` that your runtime sets. Where one is offered, only its target is used.
    pub conditions: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct CircularDependenciesConfig {
    /// Leaves out imports that load on demand, such as `import()` inside a function.
    pub ignore_lazy_imports: bool,
    /// Accepted cycles, each as the paths of its files in import order, from any start.
    #[schemars(inner(length(min = 2)))]
    pub allow: Vec<Vec<String>>,
}

impl Default for CircularDependenciesConfig {
    fn default() -> Self {
        Self { ignore_lazy_imports: true, allow: Vec::new() }
    }
}

impl CircularDependenciesConfig {
    pub fn allows(&self, cycle: &[&SlashPath]) -> bool {
        self.allow.iter().filter(|allowed| allowed.len() == cycle.len()).any(|allowed| {
            let mut allowed: Vec<SlashPath> = allowed.iter().map(|path| SlashPath::new(path)).collect();
            let start = allowed.iter().position(|path| path == cycle[0]);
            allowed.rotate_left(start.unwrap_or_default());
            allowed.iter().eq(cycle.iter().copied())
        })
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct UnusedComponentPropsConfig {
    /// A regular expression, such as `^_`. A prop whose local name it matches is not reported.
    #[schemars(extend("format" = "regex"))]
    pub ignore_pattern: Option<String>,
}

impl UnusedComponentPropsConfig {
    /// Tells whether a name is exempt.
    pub fn matcher(&self) -> impl Fn(&str) -> bool + use<> {
        let pattern = self.ignore_pattern.as_deref().and_then(|pattern| compile_regex(pattern).ok());
        move |name| pattern.as_ref().is_some_and(|pattern| pattern.is_match(name.as_bytes()))
    }
}
