//! What to do about a finding.

use fallow_host::SlashPath;
use fallow_project::Globs;
use serde::Serialize;
use tsify::Tsify;

const SCHEMA: &str = "./node_modules/fallow/schema.json";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Tsify)]
pub struct Action {
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// Whether it is a mechanical edit that needs no judgement.
    pub auto_fixable: bool,
    pub description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// A shell command that only reads, to check the finding with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The comment that suppresses the finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// The comment that ends the range that `comment` starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_comment: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config_key: Option<&'static str>,
    /// What to add under `config_key`: a string, or for `ignoreExports` a list of `{ file, exports }`.
    #[serde(skip_serializing_if = "Option::is_none")]
    // Programs take it for a string, and a union would stop them from compiling.
    #[tsify(optional, type = "any")]
    pub value: Option<ConfigValue>,
    /// Where the schema that ships with the package describes `value`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value_schema: Option<String>,
}

/// One item for a list in the config, or several entries for `ignoreExports`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum ConfigValue {
    Item(String),
    Exports(Vec<IgnoreExportsEntry>),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct IgnoreExportsEntry {
    pub file: String,
    pub exports: Vec<String>,
}

impl Action {
    pub fn manual(kind: &'static str, description: impl Into<String>) -> Self {
        Self { kind, description: description.into(), ..Self::default() }
    }

    pub fn mechanical(kind: &'static str, description: impl Into<String>) -> Self {
        Self { auto_fixable: true, ..Self::manual(kind, description) }
    }

    pub fn suppress_line(id: &str) -> Self {
        let comment = Some(format!("// fallow-ignore-next-line {id}"));
        Self { comment, ..Self::manual("suppress-line", "Keep it, with this comment on the line above") }
    }

    pub fn suppress_range(id: &str) -> Self {
        Self {
            comment: Some(format!("// fallow-ignore-start {id} -- <reason>")),
            end_comment: Some(format!("// fallow-ignore-end {id}")),
            ..Self::manual("suppress-range", "Keep it, between these two comments")
        }
    }

    pub fn suppress_file(id: &str) -> Self {
        let comment = Some(format!("// fallow-ignore-file {id}"));
        Self { comment, ..Self::manual("suppress-file", "Keep it, with this comment at the top of the file") }
    }

    /// Offers one more item for a list of globs.
    pub fn add_to_config(config_key: &'static str, name: &str) -> Self {
        Self::configure(config_key, "/items", ConfigValue::Item(Globs::escape(name)))
    }

    pub fn ignore_exports<'p>(files: impl Iterator<Item = &'p SlashPath>, name: &str) -> Self {
        let entry = |file: &SlashPath| IgnoreExportsEntry { file: Globs::escape(file), exports: vec![name.to_owned()] };
        Self::configure("ignoreExports", "", ConfigValue::Exports(files.map(entry).collect()))
    }

    /// `part` leads from the schema of the key to that of `value`.
    fn configure(config_key: &'static str, part: &str, value: ConfigValue) -> Self {
        Self {
            config_key: Some(config_key),
            value: Some(value),
            value_schema: Some(format!("{SCHEMA}#/properties/{config_key}{part}")),
            ..Self::manual("add-to-config", format!("Keep it, by adding it to {config_key} in the config"))
        }
    }

    #[must_use]
    pub fn with_note(self, note: Option<impl Into<String>>) -> Self {
        Self { note: note.map(Into::into), ..self }
    }
}
