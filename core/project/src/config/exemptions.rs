//! The keys that exempt exports, members and catalog references from being reported.

use fallow_syntax::DocTags;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Config, GlobPattern};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct IgnoredExports {
    /// The files that declare them.
    pub file: GlobPattern,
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
    pub consumer: Option<GlobPattern>,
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
    /// Whether a JSDoc block says that its export is meant to be there, used or not.
    pub fn keeps(&self, doc: &DocTags) -> bool {
        let kept = self.0.iter().map(|tag| tag.trim_start_matches('@'));
        kept.chain(["expected-unused"]).any(|tag| doc.names.iter().any(|name| name == tag))
    }
}

impl Config {
    pub fn ignores_export(&self, path: &str, name: &str) -> bool {
        let covers = |entry: &IgnoredExports| {
            entry.exports.iter().any(|listed| listed == "*" || listed == name) && entry.file.matches(path)
        };
        self.ignore_exports.iter().any(covers)
    }

    pub fn ignores_catalog_reference(&self, manifest: &str, catalog: &str, package: &str) -> bool {
        self.ignore_catalog_references.iter().any(|entry| {
            entry.package == package
                && entry.catalog.as_ref().is_none_or(|listed| listed == catalog)
                && entry.consumer.as_ref().is_none_or(|consumer| consumer.matches(manifest))
        })
    }

    /// `decorator` is a dotted path, without `@` and arguments.
    pub fn ignores_decorator(&self, decorator: &str) -> bool {
        let mut listed = self.ignore_decorators.iter().map(|name| name.trim_start_matches('@'));
        listed.any(|name| name == decorator || decorator.split('.').next() == Some(name))
    }

    pub fn ignores_arguments_of(&self, program: &str) -> bool {
        let name = program.rsplit('/').next().unwrap_or(program);
        self.ignore_command_entries.iter().any(|pattern| crate::match_star(pattern, name).is_some())
    }
}
