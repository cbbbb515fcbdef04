//! A JSON, JSONC or TOML file that a user wrote for us. Every mistake in it is reported with its line and column.

use fallow_host::{Error, ErrorCode, Host, SlashPath, describe_io_error};
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use toml::de::{DeTable, DeValue};

use super::validate::{self, Mistake, Passed};
use crate::data::STRICT_JSONC;
use crate::{Diagnostic, DiagnosticKind};

const MAX_BYTES: u64 = 4 << 20;

/// Reads the file at `path` from `root` as a `T`, checked against the schema of `T`. `what` names the kind of file in
/// errors, as in "rule pack". The remarks are about keys that were left out.
pub fn read_file<T: DeserializeOwned + JsonSchema>(
    host: &dyn Host,
    root: &SlashPath,
    path: &SlashPath,
    what: &str,
) -> Result<(T, Vec<Diagnostic>), Error> {
    Document::read(host, root, path, what)?.decode()
}

#[derive(Debug, Clone)]
pub struct Document {
    /// As seen from the root.
    pub path: SlashPath,
    text: String,
    pub(super) value: Value,
}

/// Where a key and its value start, in bytes.
#[derive(Clone, Copy, Default)]
struct Offsets {
    key: usize,
    value: usize,
}

impl Document {
    pub fn read(host: &dyn Host, root: &SlashPath, path: &SlashPath, what: &str) -> Result<Self, Error> {
        let file = root.join(path);
        let path = file.relative_to(root);
        let text = host.read_text(&file, MAX_BYTES).map_err(|cause| {
            let message = format!("{path}: cannot read the {what} because {}", describe_io_error(&cause));
            Error::new(ErrorCode::InvalidConfig, message).with_help(format!("Check the path given for the {what}."))
        })?;
        let document = Self { path, text, value: Value::Null };
        match document.parse() {
            Ok(value) => Ok(Self { value, ..document }),
            Err((offset, cause)) => {
                let language = if document.is_toml() { "TOML" } else { "JSON" };
                Err(document.error(offset, &cause, &format!("Correct the {language} syntax at that place.")))
            }
        }
    }

    pub fn decode<T: DeserializeOwned + JsonSchema>(&self) -> Result<(T, Vec<Diagnostic>), Error> {
        let passed = self.check(&schemars::schema_for!(T))?;
        let mut remarks = self.unknown_keys(&passed);
        remarks.extend(unsupported_remark(&self.path, &passed.unsupported));
        Ok((self.deserialize(passed.value)?, remarks))
    }

    /// An error about the value at a JSON pointer such as `/rules/0/id`, or about the nearest one around it.
    pub fn error_at(&self, pointer: &str, cause: &str, help: &str) -> Error {
        let steps = pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~"));
        self.error(self.offsets(&steps.collect::<Vec<_>>()).value, cause, help)
    }

    pub(super) fn check(&self, schema: &Schema) -> Result<Passed, Error> {
        validate::check(schema, &self.value).map_err(|mistake| self.explain(&mistake))
    }

    /// What has passed the schema fails here only where a type is stricter than its schema says.
    pub(super) fn deserialize<T: DeserializeOwned>(&self, value: Value) -> Result<T, Error> {
        T::deserialize(value).map_err(|cause| self.error_at("", &cause.to_string(), "Correct that value."))
    }

    pub(super) fn unknown_keys(&self, passed: &Passed) -> Vec<Diagnostic> {
        let remark = |mistake: &Mistake| {
            let (line, _) = self.position(self.offsets(&mistake.steps).key);
            let message = format!("The {} on line {line} has no effect. {}", mistake.cause(), mistake.help());
            Diagnostic::remark(&self.path, DiagnosticKind::UnsupportedConfigKey, message)
        };
        passed.unknown.iter().map(remark).collect()
    }

    fn explain(&self, mistake: &Mistake) -> Error {
        let offsets = self.offsets(&mistake.steps);
        self.error(if mistake.is_in_key() { offsets.key } else { offsets.value }, &mistake.cause(), &mistake.help())
    }

    fn error(&self, offset: usize, cause: &str, help: &str) -> Error {
        let (line, column) = self.position(offset);
        Error::new(ErrorCode::InvalidConfig, format!("{}:{line}:{column}: {cause}", self.path)).with_help(help)
    }

    /// Both count from 1, as editors do.
    fn position(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        (before.matches('\n').count() + 1, before.chars().rev().take_while(|c| *c != '\n').count() + 1)
    }

    fn is_toml(&self) -> bool {
        self.path.extension() == "toml"
    }

    /// A file with nothing but comments reads as an empty object.
    fn parse(&self) -> Result<Value, (usize, String)> {
        if self.is_toml() {
            let explain = |error: toml::de::Error| (error.span().unwrap_or_default().start, error.message().to_owned());
            return toml::from_str(&self.text).map_err(explain);
        }
        let tree = self.json_tree().map_err(|error| (error.range().start, error.kind().to_string()))?;
        Ok(tree.map_or_else(|| Map::new().into(), Value::from))
    }

    fn json_tree(&self) -> Result<Option<ast::Value<'_>>, jsonc_parser::errors::ParseError> {
        jsonc_parser::parse_to_ast(&self.text, &Default::default(), &STRICT_JSONC).map(|parsed| parsed.value)
    }

    /// Parses again, since only a file with a mistake needs places.
    fn offsets(&self, steps: &[String]) -> Offsets {
        let found = if self.is_toml() {
            DeTable::parse(&self.text)
                .ok()
                .and_then(|top| descend(&DeValue::Table(top.into_inner()), steps, toml_child))
        } else {
            self.json_tree()
                .ok()
                .flatten()
                .map(|top| descend(&top, steps, json_child).unwrap_or(Offsets { key: top.start(), value: top.start() }))
        };
        found.unwrap_or_default()
    }
}

/// The one remark that names all keys which are known and have no effect.
pub(super) fn unsupported_remark(path: &SlashPath, keys: &[String]) -> Option<Diagnostic> {
    let message = match keys {
        [] => return None,
        [key] => format!("The key `{key}` is not supported and has no effect."),
        _ => format!("These keys are not supported and have no effect: `{}`.", keys.join("`, `")),
    };
    Some(Diagnostic::remark(path, DiagnosticKind::UnsupportedConfigKey, message))
}

/// Follows `steps` as far as they lead.
fn descend<'n, N>(
    mut node: &'n N,
    steps: &[String],
    child: impl Fn(&'n N, &str) -> Option<(Offsets, &'n N)>,
) -> Option<Offsets> {
    let step_down = |step: &String| {
        let (offsets, inner) = child(node, step)?;
        node = inner;
        Some(offsets)
    };
    steps.iter().map_while(step_down).last()
}

fn json_child<'n, 't>(node: &'n ast::Value<'t>, step: &str) -> Option<(Offsets, &'n ast::Value<'t>)> {
    let (key, value) = match node {
        // Of two properties with one name, the later counts.
        ast::Value::Object(object) => (object.properties.iter().rfind(|property| property.name.as_str() == step))
            .map(|property| (property.start(), &property.value))?,
        ast::Value::Array(array) => array.elements.get(step.parse::<usize>().ok()?).map(|item| (item.start(), item))?,
        _ => return None,
    };
    Some((Offsets { key, value: value.start() }, value))
}

fn toml_child<'n, 't>(node: &'n DeValue<'t>, step: &str) -> Option<(Offsets, &'n DeValue<'t>)> {
    let (key, value) = match node {
        DeValue::Table(table) => table.get_key_value(step).map(|(key, value)| (key.span().start, value))?,
        DeValue::Array(items) => items.get(step.parse::<usize>().ok()?).map(|item| (item.span().start, item))?,
        _ => return None,
    };
    Some((Offsets { key, value: value.span().start }, value.get_ref()))
}
