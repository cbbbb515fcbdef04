//! Reads a config file of any format as a [`Value`].

use std::cell::Cell;
use std::sync::LazyLock;

use fallow_host::{SlashPath, describe_io_error};
use fallow_syntax::{Language, SCRIPT_EXTENSIONS, Value, evaluate_module};
use jsonc_parser::ParseOptions;
use serde::de::DeserializeOwned;
use yaml_rust2::parser::{Event, Parser};

use crate::Project;

/// How many files one config may pull in, which also ends import cycles.
const MAX_IMPORTED_FILES: u32 = 12;
const MAX_YAML_DEPTH: usize = 128;
/// How many values YAML aliases may copy in all; a few lines of them can describe billions.
const MAX_YAML_COPIES: usize = 200_000;

/// JSON with comments and trailing commas, but with no comma or pair of quotes left out.
pub(crate) static STRICT_JSONC: LazyLock<ParseOptions> = LazyLock::new(|| ParseOptions {
    allow_missing_commas: false,
    allow_loose_object_property_names: false,
    ..ParseOptions::default()
});

/// The error says where it goes wrong.
pub fn parse_jsonc<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    jsonc_parser::parse_to_serde_value(text, &STRICT_JSONC).map_err(|error| error.to_string())
}

/// A script gives its default export, or all its exports when it has none. The error is the cause, in words.
pub(crate) fn read_value(project: &Project, path: &SlashPath) -> Result<Value, String> {
    let exports = read_exports(project, path, &Cell::new(MAX_IMPORTED_FILES))?;
    let defaults: Vec<Value> = exports.select("default").into_iter().cloned().collect();
    Ok(match <[Value; 1]>::try_from(defaults) {
        Ok([only]) => only,
        Err(none) if none.is_empty() => exports,
        Err(several) => Value::OneOf(several),
    })
}

fn read_exports(project: &Project, path: &SlashPath, files_left: &Cell<u32>) -> Result<Value, String> {
    let text = project.read_text(path).map_err(|cause| describe_io_error(&cause).to_owned())?;
    if Language::of(path).is_some_and(Language::is_script) {
        let import = |specifier: &str| {
            let imported = find_imported(project, path, specifier)?;
            files_left.set(files_left.get().checked_sub(1)?);
            read_exports(project, &imported, files_left).ok()
        };
        return evaluate_module(&text, path, &import).ok_or_else(|| "it does not parse".to_owned());
    }
    if path.extension().is_empty() && text.contains("module.exports") {
        return evaluate_module(&text, &SlashPath::new(&format!("{path}.cjs")), &|_| None)
            .ok_or_else(|| "it does not parse".to_owned());
    }
    let value = match path.extension() {
        "json" | "jsonc" | "json5" => {
            let lenient = jsonc_parser::parse_to_serde_value(&text, &ParseOptions::default());
            from_json(lenient.map_err(|error| error.to_string())?)
        }
        "toml" => from_json(toml::from_str(&text).map_err(|error| error.message().to_owned())?),
        "yml" | "yaml" => parse_yaml(&text)?,
        "md" | "mdx" => {
            let front_matter = text.trim_start().strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
            parse_yaml(front_matter.map_or("", |(yaml, _)| yaml))?
        }
        // An `rc` file that is no script holds JSON or YAML.
        _ => parse_jsonc(&text).map(from_json).or_else(|_| parse_yaml(&text))?,
    };
    Ok(Value::Object(vec![("default".to_owned(), value)]))
}

fn find_imported(project: &Project, from: &SlashPath, specifier: &str) -> Option<SlashPath> {
    let written = from.dir().join(specifier.starts_with('.').then_some(specifier)?);
    let stem = written.strip_suffix(".js").unwrap_or(&written);
    let with_extensions = SCRIPT_EXTENSIONS
        .iter()
        .flat_map(|extension| [format!("{stem}.{extension}"), format!("{stem}/index.{extension}")]);
    std::iter::once(written.to_string())
        .chain(with_extensions)
        .find_map(|path| project.listing.get(&path))
        .map(|file| file.path.clone())
}

pub(crate) fn from_json(json: serde_json::Value) -> Value {
    match json {
        serde_json::Value::Null => Value::Null,
        serde_json::Value::Bool(value) => Value::Bool(value),
        serde_json::Value::Number(number) => Value::Number(number.as_f64().unwrap_or_default()),
        serde_json::Value::String(text) => Value::Text(text),
        serde_json::Value::Array(items) => Value::List(items.into_iter().map(from_json).collect()),
        serde_json::Value::Object(entries) => {
            Value::Object(entries.into_iter().map(|(key, value)| (key, from_json(value))).collect())
        }
    }
}

/// Builds from events rather than through the library's loader, which has no limit on depth or on aliases.
fn parse_yaml(text: &str) -> Result<Value, String> {
    let mut parser = Parser::new_from_str(text);
    let mut open: Vec<(usize, Vec<Value>)> = vec![(0, Vec::new())];
    let mut anchors = rustc_hash::FxHashMap::<usize, Value>::default();
    let mut copies = 0;
    loop {
        let (anchor, value) = match parser.next_token().map_err(|error| error.to_string())?.0 {
            _ if open.len() > MAX_YAML_DEPTH || copies > MAX_YAML_COPIES => {
                return Err("it nests or repeats too much".to_owned());
            }
            Event::StreamEnd => break,
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, Vec::new()));
                continue;
            }
            Event::SequenceEnd => open.pop().map(|(anchor, items)| (anchor, Value::List(items))).unwrap_or_default(),
            Event::MappingEnd => open.pop().map(|(anchor, items)| (anchor, yaml_mapping(items))).unwrap_or_default(),
            Event::Scalar(text, _, anchor, _) => (anchor, text.parse().map_or(Value::Text(text), Value::Bool)),
            Event::Alias(anchor) => {
                let value = anchors.get(&anchor).cloned().unwrap_or_default();
                copies += value.descendants().len();
                (0, value)
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, value.clone());
        }
        if let Some((_, items)) = open.last_mut() {
            items.push(value);
        }
    }
    let mut documents = open.pop().unwrap_or_default().1;
    Ok(if documents.len() == 1 { documents.remove(0) } else { Value::OneOf(documents) })
}

fn yaml_mapping(items: Vec<Value>) -> Value {
    let mut entries = Vec::new();
    let mut items = items.into_iter();
    while let Some((key, value)) = items.next().zip(items.next()) {
        match key.as_text().unwrap_or_default() {
            "<<" => entries.extend(value.entries().into_iter().map(|(key, value)| (key.to_owned(), value.clone()))),
            key => entries.push((key.to_owned(), value)),
        }
    }
    Value::Object(entries)
}
