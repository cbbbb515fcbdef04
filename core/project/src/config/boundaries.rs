//! The `boundaries` section of the config.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::GlobText;

/// Zones of files, and what each may import and call.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct BoundariesConfig {
    /// Ready-made zones and rules. Your own replace those of the same name.
    pub preset: Option<BoundaryPreset>,
    /// With `bulletproof` and `feature-sliced`, other zones may import a feature only through its index file.
    pub preset_public_files: bool,
    /// Named groups of files. A file belongs to the first zone that matches it.
    pub zones: Vec<ZoneConfig>,
    /// What each zone may import. A zone without a rule may import anything.
    pub rules: Vec<ZoneRuleConfig>,
    /// Whether every file needs a zone.
    pub coverage: ZoneCoverageConfig,
    /// What the files of a zone may not call.
    pub calls: ZoneCallsConfig,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum BoundaryPreset {
    Layered,
    Hexagonal,
    FeatureSliced,
    Bulletproof,
    DeepModules,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ZoneConfig {
    /// The name that rules and findings use.
    pub name: String,
    /// Globs of the zone's files.
    #[serde(default)]
    #[schemars(with = "Vec<GlobText>")]
    pub patterns: Vec<String>,
    /// Folders whose subfolders each become a zone `<name>/<subfolder>`.
    #[serde(default)]
    pub auto_discover: Vec<String>,
    /// The folder that the zone's other paths start from, instead of the project root.
    #[serde(default)]
    pub root: Option<String>,
    /// Globs of the only files that other zones may import. With `autoDiscover`, they start from each subfolder.
    #[serde(default)]
    #[schemars(with = "Vec<GlobText>")]
    pub public_files: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ZoneRuleConfig {
    /// The zone that imports.
    pub from: String,
    /// The other zones that it may import.
    #[serde(default)]
    pub allow: Vec<String>,
    /// Zones that it may import with `import type` only.
    #[serde(default)]
    pub allow_type_only: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct ZoneCoverageConfig {
    /// Report each source file that is in no zone.
    pub require_all_files: bool,
    /// Globs of the files that need no zone.
    #[schemars(with = "Vec<GlobText>")]
    pub allow_unmatched: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ZoneCallsConfig {
    /// The calls that a zone may not make.
    pub forbidden: Vec<ForbiddenCallConfig>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ForbiddenCallConfig {
    /// The zone that may not make the call.
    pub from: String,
    /// A pattern such as `fetch`, `console.*` or `*.query`, or a list of them.
    pub callee: CalleePatterns,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "a callee pattern or a list of them")]
pub enum CalleePatterns {
    One(String),
    Many(Vec<String>),
}

impl CalleePatterns {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(pattern) => std::slice::from_ref(pattern),
            Self::Many(patterns) => patterns,
        }
    }
}
