//! The `workspaces` section of the config.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::GlobText;

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(transform = super::unsupported(&["changedSince"]))]
pub struct WorkspacesConfig {
    /// Folders of workspaces, beside those that the package manager lists.
    #[schemars(with = "Vec<GlobText>")]
    pub patterns: Vec<String>,
    /// The same as `patterns`.
    #[schemars(with = "Vec<GlobText>")]
    pub packages: Vec<String>,
    /// From the folder of a workspace, or a glob for it, to settings of its own.
    #[schemars(extend("propertyNames" = { "format": "glob" }))]
    pub settings: BTreeMap<String, WorkspaceSettings>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct WorkspaceSettings {
    /// Added to the top-level list for this workspace.
    #[schemars(with = "Vec<GlobText>")]
    pub ignore_dependencies: Vec<String>,
    /// Replaces the top-level value for this workspace. The most specific key wins.
    pub include_entry_exports: Option<bool>,
}
