//! The `workspaces` section of the config, and what the config says about each package.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Config, GlobText};
use crate::glob::has_wildcards;
use crate::{Diagnostic, DiagnosticKind, Globs, NameGlobs, Package, Packages};

// The published package accepts any key here, so an unknown one only gives a remark.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct WorkspacesConfig {
    /// Folders of workspaces, beside those that the package manager lists.
    #[schemars(with = "Vec<GlobText>")]
    pub patterns: Vec<String>,
    /// The same as `patterns`.
    #[schemars(with = "Vec<GlobText>")]
    pub packages: Vec<String>,
    /// From the folder of a workspace to a git ref: only its files that changed since then are reported.
    pub changed_since: BTreeMap<String, String>,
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

/// What the config says about one package.
#[derive(Debug, Clone, Default)]
pub struct PackageSettings {
    pub ignored_dependencies: NameGlobs,
    pub include_entry_exports: bool,
    /// `publicPackages` names it.
    pub is_public: bool,
}

impl Config {
    /// `workspace` is the nearest one at or above `package`.
    pub(crate) fn settings_for(&self, package: &Package, workspace: Option<&Package>) -> PackageSettings {
        let mut own: Vec<_> = (self.workspaces.settings.iter())
            .filter(|(key, _)| workspace.is_some_and(|workspace| names_folder(key, workspace)))
            .collect();
        own.sort_by_key(|(key, _)| (!has_wildcards(key), key.split('/').filter(|part| !has_wildcards(part)).count()));
        let ignored = own.iter().flat_map(|(_, settings)| &settings.ignore_dependencies);
        let include_entry_exports = own.iter().rev().find_map(|(_, settings)| settings.include_entry_exports);
        PackageSettings {
            ignored_dependencies: NameGlobs::new(self.ignore_dependencies.iter().chain(ignored)),
            include_entry_exports: include_entry_exports.unwrap_or(self.include_entry_exports),
            is_public: package.name.as_ref().is_some_and(|name| NameGlobs::new(&self.public_packages).matches(name)),
        }
    }

    /// A config above the root also speaks of workspaces that this run does not see.
    pub(crate) fn unmatched_settings(&self, packages: &Packages) -> Vec<Diagnostic> {
        let Some(path) = self.path.as_ref().filter(|path| !path.escapes()) else { return Vec::new() };
        let keys = self.workspaces.settings.keys();
        let unmatched = keys.filter(|key| !packages.workspaces().any(|workspace| names_folder(key, workspace)));
        let remark = |key| {
            let message = format!("`{key}` under `workspaces.settings` matches no workspace. Write its folder there.");
            Diagnostic::remark(path, DiagnosticKind::IneffectiveConfig, message)
        };
        unmatched.map(remark).collect()
    }
}

fn names_folder(key: &str, workspace: &Package) -> bool {
    Globs::new([key.trim_end_matches('/')]).matches(&workspace.dir)
}
