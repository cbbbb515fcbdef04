//! The shape of a plugin.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ManifestEntries, Read};
use crate::Role;

/// What one tool or framework does with a project.
///
/// A plugin applies to a package that depends on one of its `enablers`, passes its `detection` or runs one of its
/// `binaries`, and to any folder that holds one of its `configPatterns`. Patterns are read from that folder, and may
/// start with a `<variable>`. In a pattern, `<js>` stands for every JavaScript and TypeScript extension.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(transform = crate::unsupported(&["configDefaultExportOptOut"]))]
pub struct Plugin {
    #[serde(default, rename = "$schema")]
    pub schema: Option<String>,
    pub name: String,
    /// Dependency names. One that ends in `/` or `*` is a prefix. They count as used once a config or an entry is found.
    #[serde(default)]
    pub enablers: Vec<String>,
    pub detection: Option<Detection>,
    /// Each command that the tool provides, with the package it comes from.
    #[serde(default)]
    pub binaries: BTreeMap<String, String>,
    /// Flags of those commands whose value is a config file.
    #[serde(default)]
    pub config_flags: Vec<String>,
    /// The commands check, format or copy the files they are given, which makes no entry points of them.
    #[serde(default)]
    pub inspects_arguments: bool,
    /// Config files, whose presence shows that the tool is in use.
    #[serde(default)]
    pub config_patterns: Vec<String>,
    /// Config files that other tools use too, and that only count where the plugin applies for another reason.
    #[serde(default)]
    pub shared_config_patterns: Vec<String>,
    /// Names that the tool looks its config up by, in the customary places: `.NAMErc`, `.NAMErc.*` and `NAME.config.*`,
    /// the same in `.config/`, and the key `NAME` of package.json.
    #[serde(default)]
    pub config_names: Vec<String>,
    /// Keys of package.json that hold the config.
    #[serde(default)]
    pub manifest_keys: Vec<String>,
    /// The config files are not parsed: each is one string.
    #[serde(default)]
    pub plain_text: bool,
    /// Folders that the config can move.
    #[serde(default)]
    pub variables: Vec<Variable>,
    /// Dotted paths to parts of the config that are configs in their own right, such as `projects` or `overrides`.
    #[serde(default)]
    pub scopes: Vec<String>,
    /// What to take from the config.
    #[serde(default)]
    pub reads: Vec<Read>,
    /// Only `reads` count. Otherwise so does any string that is the name of a dependency or the path of a source file.
    #[serde(default)]
    pub only_reads: bool,
    /// Entry points that the framework's own manifest files declare.
    #[serde(default)]
    pub manifest_entries: Vec<ManifestEntries>,
    /// Files that the tool loads by itself. `!` leaves some out.
    #[serde(default)]
    pub entry_points: Vec<String>,
    #[serde(default)]
    pub entry_point_role: Role,
    /// Further files that the tool loads, which are not part of what ships.
    #[serde(default)]
    pub always_used: Vec<String>,
    /// Packages that the tool loads without being told. `*` at the end makes a prefix.
    #[serde(default)]
    pub tooling_dependencies: Vec<String>,
    /// For a file extension, the packages that the tool needs in order to read such files.
    #[serde(default)]
    pub file_dependencies: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    pub used_exports: Vec<UsedExports>,
    /// Class members that the framework calls.
    #[serde(default)]
    pub used_class_members: Vec<UsedMembers>,
    /// Files whose component or exports code may use without an import.
    #[serde(default)]
    pub auto_imports: Vec<AutoImports>,
    /// Import prefixes that the tool defines, each with the path it stands for.
    #[serde(default)]
    pub aliases: BTreeMap<String, String>,
    /// Specifiers, with at most one `*`, that the tool answers itself.
    #[serde(default)]
    pub virtual_modules: Vec<String>,
    /// What may stand between a file's name and its extension, such as `.ios`.
    #[serde(default)]
    pub platform_suffixes: Vec<String>,
    #[serde(skip)]
    pub is_external: bool,
}

impl Plugin {
    /// Finds the mistakes that the shape alone does not rule out.
    pub(super) fn check(&self) -> Result<(), String> {
        self.reads.iter().filter_map(|read| read.capture.as_deref()).try_for_each(|pattern| {
            match regex::Regex::new(pattern) {
                Ok(regex) if regex.captures_len() > 1 => Ok(()),
                Ok(_) => Err(format!("the capture `{pattern}` needs a group in parentheses")),
                Err(cause) => Err(format!("the capture `{pattern}` is no regular expression: {cause}")),
            }
        })
    }
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Detection {
    Dependency { package: String },
    FileExists { pattern: String },
    Script { program: String, argument: String },
    All { conditions: Vec<Detection> },
    Any { conditions: Vec<Detection> },
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Variable {
    pub name: String,
    /// Dotted paths in the config; the first that holds a string wins.
    #[serde(default)]
    pub at: Vec<String>,
    /// The first of these that exists, or else the last.
    pub default: Vec<String>,
    /// Patterns, one of which must match in a default folder for it to count as existing.
    #[serde(default)]
    pub holds: Vec<String>,
    /// The folder that a value from the config is relative to.
    pub base: Option<String>,
}

/// The exports that a framework reads from some files.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UsedExports {
    pub pattern: String,
    pub exports: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(deny_unknown_fields)]
pub enum UsedMembers {
    /// A name or glob, on any class.
    Anywhere(String),
    Inherited {
        /// Only on classes that descend from the class of this name.
        extends: Option<String>,
        /// Only on classes that implement the interface of this name.
        implements: Option<String>,
        /// Names or globs.
        members: Vec<String>,
    },
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AutoImports {
    pub patterns: Vec<String>,
    /// Each file is a component that templates name after its path; otherwise code names the file's exports.
    #[serde(default)]
    pub components: bool,
}

/// Writes out the `<js>` in a pattern.
pub(crate) fn with_extensions(pattern: &str) -> String {
    pattern.replace("<js>", "{js,ts,jsx,tsx,mjs,mts,cjs,cts}")
}
