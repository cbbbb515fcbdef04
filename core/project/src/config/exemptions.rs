//! The keys that exempt exports and catalog references from being reported.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::GlobText;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct IgnoredExports {
    /// The files that declare them.
    #[schemars(with = "GlobText")]
    pub file: String,
    /// Their names, or `*` for all.
    pub exports: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct IgnoredCatalogReference {
    /// The name of the dependency.
    pub package: String,
    /// Only in this catalog.
    pub catalog: Option<String>,
    /// Only in the package.json files that match.
    #[schemars(with = "Option<GlobText>")]
    pub consumer: Option<String>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum UsedInFile {
    All(bool),
    Types(TypesUsedInFile),
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct TypesUsedInFile {
    /// Applies it to type aliases and interfaces only.
    pub r#type: bool,
    /// The same as `type`.
    pub interface: bool,
}

impl Default for UsedInFile {
    fn default() -> Self {
        Self::All(false)
    }
}

impl UsedInFile {
    pub fn covers(self, is_type: bool) -> bool {
        match self {
            Self::All(all) => all,
            Self::Types(types) => is_type && (types.r#type || types.interface),
        }
    }
}

/// The JSDoc tags that mark an export as meant for others.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(inline, extend("items" = {
    "enum": ["public", "internal", "alpha", "beta", "@public", "@internal", "@alpha", "@beta"]
}))]
pub struct KeepExportTags(Vec<String>);

impl Default for KeepExportTags {
    fn default() -> Self {
        Self(["public", "internal", "alpha", "beta"].map(str::to_owned).into())
    }
}

impl KeepExportTags {
    pub fn contains(&self, tag: &str) -> bool {
        self.0.iter().any(|written| written.trim_start_matches('@') == tag)
    }
}
