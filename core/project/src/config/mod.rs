//! Our own configuration file.

mod duplicates;
mod health;
mod keys;

use std::collections::BTreeMap;

use fallow_host::{Error, ErrorCode, Host, SlashPath, describe_io_error};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use duplicates::*;
pub use health::*;
use keys::nearest;

use crate::data::parse_jsonc;
use crate::{Diagnostic, DiagnosticKind};

/// In order of precedence.
const FILE_NAMES: &[&str] = &[".fallowrc.json", ".fallowrc.jsonc", "fallow.toml", ".fallow.toml"];
const MAX_CONFIG_BYTES: u64 = 4 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Off,
    Warn,
    Error,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Config {
    /// Where it was read from, as seen from the root.
    #[serde(skip)]
    pub path: Option<SlashPath>,
    pub entry: Vec<String>,
    pub dynamically_loaded: Vec<String>,
    pub support_entry: Vec<String>,
    pub ignore_patterns: Vec<String>,
    pub ignore_dependencies: Vec<String>,
    pub used_class_members: Vec<crate::plugins::UsedMembers>,
    pub rules: BTreeMap<String, Severity>,
    #[serde(deserialize_with = "production_flag")]
    pub production: bool,
    pub include_entry_exports: bool,
    pub show_cascade: bool,
    /// Paths of plugin files, or of folders that hold them.
    pub plugins: Vec<String>,
    pub framework: Vec<crate::plugins::Plugin>,
    pub duplicates: DuplicatesConfig,
    pub health: HealthConfig,
}

impl Config {
    /// Reads `explicit`, or else the first config found from `root` upwards.
    pub(crate) fn load(
        host: &dyn Host,
        root: &SlashPath,
        explicit: Option<&str>,
    ) -> Result<(Self, Vec<Diagnostic>), Error> {
        let Some(file) = explicit.map(|path| host.cwd().join(path)).or_else(|| find(host, root)) else {
            return Ok(Default::default());
        };
        let shown = file.relative_to(root);
        let invalid = |cause: String, help: &str| {
            Error::new(ErrorCode::InvalidConfig, format!("{shown}: {cause}")).with_help(help)
        };
        let text = host.read_text(&file, MAX_CONFIG_BYTES).map_err(|cause| {
            invalid(
                format!("cannot read the config because {}", describe_io_error(&cause)),
                "Check the path given as the config.",
            )
        })?;
        let fix_syntax = |cause| {
            invalid(cause, "Correct the config at that place; docs/configuration.md lists the keys and their types.")
        };
        let written: Option<serde_json::Value> = parse(&file, &text).map_err(fix_syntax)?;
        let Some(written) = written else { return Ok(Default::default()) };
        let remarks = keys::check(&written, &shown).map_err(|(cause, help)| invalid(cause, &help))?;
        let config: Self = parse(&file, &text).map_err(fix_syntax)?;
        Ok((Self { path: Some(shown), ..config }, remarks))
    }

    /// A remark for each name under `rules` that is not among `known`.
    pub fn unknown_rules(&self, known: &[&str]) -> Vec<Diagnostic> {
        let remark = |name: &String| {
            let hint = nearest(name, known.iter().copied())
                .map(|meant| format!(" Did you mean `{meant}`?"))
                .unwrap_or_default();
            let message = format!("There is no rule `{name}`, so its severity has no effect.{hint}");
            Diagnostic::remark(self.path.clone().unwrap_or_default(), DiagnosticKind::UnknownRule, message)
        };
        self.rules.keys().filter(|name| !known.contains(&name.as_str())).map(remark).collect()
    }

    /// The severity of the rule with this `rules` key.
    pub fn severity(&self, key: &str, default: Severity) -> Severity {
        self.rules.get(key).copied().unwrap_or(default)
    }
}

fn find(host: &dyn Host, root: &SlashPath) -> Option<SlashPath> {
    for dir in std::iter::once(root.as_str()).chain(root.ancestors()).map(SlashPath::new) {
        let file = FILE_NAMES.iter().map(|name| dir.join(name)).find(|file| host.kind(file).is_ok());
        // A config above the repository belongs to something else.
        if file.is_some() || host.kind(&dir.join(".git")).is_ok() {
            return file;
        }
    }
    None
}

pub(crate) fn parse<T: serde::de::DeserializeOwned>(file: &SlashPath, text: &str) -> Result<T, String> {
    if file.extension() == "toml" { toml::from_str(text).map_err(|error| error.to_string()) } else { parse_jsonc(text) }
}

/// `production` is a flag, or a flag for each analysis.
fn production_flag<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::Bool(flag) => Ok(flag),
        serde_json::Value::Object(flags) => Ok(flags.get("deadCode").is_some_and(|flag| flag == true)),
        _ => Err(serde::de::Error::custom("`production` must be true, false or an object")),
    }
}
