//! What to do about a finding.

use serde::Serialize;
use tsify::Tsify;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Tsify)]
pub struct Action {
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// Whether it is a mechanical edit that needs no judgement.
    pub auto_fixable: bool,
    pub description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The comment that suppresses the finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config_key: Option<&'static str>,
    /// What to add under `config_key`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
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

    pub fn suppress_file(id: &str) -> Self {
        let comment = Some(format!("// fallow-ignore-file {id}"));
        Self { comment, ..Self::manual("suppress-file", "Keep it, with this comment at the top of the file") }
    }

    pub fn add_to_config(config_key: &'static str, value: &str) -> Self {
        let description = format!("Keep it, by adding it to {config_key} in the config");
        Self {
            config_key: Some(config_key),
            value: Some(value.to_owned()),
            ..Self::manual("add-to-config", description)
        }
    }

    #[must_use]
    pub fn with_note(self, note: Option<impl Into<String>>) -> Self {
        Self { note: note.map(Into::into), ..self }
    }
}
