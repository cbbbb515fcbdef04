//! Finds the configs of the other tools and reads them as JSON, without running any.

use fallow_host::{Error, ErrorCode, Host, SlashPath, describe_io_error};
use fallow_project::parse_jsonc;
use fallow_syntax::{Value as Script, evaluate_module};
use serde_json::{Map, Value, json};

/// The only key of an object that stands for a regular expression literal.
pub const REGEX: &str = "$regex";
/// Stands for a value that only running the config would tell.
pub const COMPUTED: &str = "\0computed";
const MAX_BYTES: u64 = 5 << 20;
/// In order of precedence.
const FILE_NAMES: &[&str] = &[
    "knip.json",
    "knip.jsonc",
    ".knip.json",
    ".knip.jsonc",
    "knip.ts",
    "knip.js",
    "knip.config.ts",
    "knip.config.js",
    ".jscpd.json",
    "package.json",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Knip,
    Jscpd,
}

pub struct Source {
    pub tool: Tool,
    pub name: String,
    pub settings: Map<String, Value>,
    pub has_spread: bool,
}

pub fn find(host: &dyn Host, root: &SlashPath, from: Option<&str>) -> Result<Vec<Source>, Error> {
    let files: Vec<SlashPath> = match from {
        Some(path) => {
            let typed = host.cwd().join(path);
            vec![if host.kind(&typed).is_ok() { typed } else { root.join(path) }]
        }
        None => FILE_NAMES.iter().map(|name| root.join(name)).filter(|file| host.kind(file).is_ok()).collect(),
    };
    let mut sources = Vec::new();
    for file in files {
        sources.extend(read(host, &file, &file.relative_to(root))?);
    }
    if sources.is_empty() {
        let message = format!("found no knip or jscpd config in {}", from.unwrap_or(root));
        return Err(Error::new(ErrorCode::InvalidConfig, message)
            .with_help("Name the file with --from, or start a new config with `fallow init`."));
    }
    Ok(sources)
}

fn read(host: &dyn Host, file: &SlashPath, name: &SlashPath) -> Result<Vec<Source>, Error> {
    let refuse = |cause: &str| {
        Error::new(ErrorCode::InvalidConfig, format!("cannot read {name}: {cause}"))
            .with_help("Correct the file, or pass --from with a JSON file that holds the same settings.")
    };
    let text = host.read_text(file, MAX_BYTES).map_err(|error| refuse(describe_io_error(&error)))?;
    let is_script = matches!(file.extension(), "js" | "mjs" | "cjs" | "ts" | "mts" | "cts");
    let value = if is_script {
        let module = evaluate_module(&text, name, &|_| None).ok_or_else(|| refuse("it has a syntax error"))?;
        default_export(&module)
    } else {
        parse_jsonc(&text).map_err(|cause| refuse(&cause))?
    };
    let source = |tool, name, value: &Value| {
        let settings = value.as_object().ok_or_else(|| refuse("its settings are not written out as an object"))?;
        Ok(Source { tool, name, settings: settings.clone(), has_spread: is_script && text.contains("...") })
    };
    if file.file_name() == "package.json" {
        return [(Tool::Knip, "knip"), (Tool::Jscpd, "jscpd")]
            .into_iter()
            .filter_map(|(tool, key)| Some(source(tool, format!("{name}#{key}"), value.get(key)?)))
            .collect();
    }
    Ok(vec![source(tool_of(file.file_name(), &value), name.to_string(), &value)?])
}

fn tool_of(file_name: &str, settings: &Value) -> Tool {
    let has_jscpd_key = ["minTokens", "minLines", "threshold", "mode"].iter().any(|key| settings.get(key).is_some());
    if file_name.contains("jscpd") || (has_jscpd_key && !file_name.contains("knip")) { Tool::Jscpd } else { Tool::Knip }
}

fn default_export(module: &Script) -> Value {
    match module.entries().into_iter().rfind(|(name, _)| *name == "default") {
        Some((_, Script::Call { callee, arguments, .. })) if callee == "defineConfig" => {
            arguments.first().map_or(Value::Null, to_json)
        }
        export => export.map_or(Value::Null, |(_, value)| to_json(value)),
    }
}

fn to_json(value: &Script) -> Value {
    match value {
        Script::Null => Value::Null,
        Script::Bool(flag) => json!(flag),
        Script::Number(number) if number.fract() == 0.0 => json!(*number as i64),
        Script::Number(number) => json!(number),
        Script::Text(text) => json!(text.trim_start_matches(&format!("{}/", fallow_syntax::PROJECT_ROOT))),
        Script::Regex(pattern) => json!({ REGEX: pattern }),
        Script::List(items) => items.iter().map(to_json).collect(),
        Script::Object(entries) => entries.iter().map(|(key, value)| (key.clone(), to_json(value))).collect(),
        Script::OneOf(choices) if choices.len() == 1 => to_json(&choices[0]),
        Script::Unknown | Script::OneOf(_) | Script::Call { .. } => json!(COMPUTED),
    }
}
