//! JSON parameters: the schema of a request, and decoding with errors that name the parameter.

use fallow_host::{Error, ErrorCode};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// Agents pay for every byte of a tool list, so the schema keeps only what helps them write a call.
pub(crate) fn schema<R: JsonSchema>() -> Map<String, Value> {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let schema = settings.with_transform(RecursiveTransform(compact)).into_generator().into_root_schema_for::<R>();
    let mut schema = schema.as_object().cloned().unwrap_or_default();
    schema.shift_remove("description");
    schema.insert("additionalProperties".to_owned(), false.into());
    schema
}

fn compact(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    // Leaving a parameter out says the same as `null`.
    if let Some([inner, null]) = schema.get("anyOf").and_then(Value::as_array).map(Vec::as_slice)
        && null["type"] == "null"
        && let Value::Object(inner) = inner.clone()
    {
        schema.shift_remove("anyOf");
        for (key, value) in inner {
            schema.entry(key).or_insert(value);
        }
    }
    if let Some([kind, null]) = schema.get("type").and_then(Value::as_array).map(Vec::as_slice)
        && null == "null"
    {
        schema["type"] = kind.clone();
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(names) = schema.get("oneOf").and_then(variant_names) {
        schema.shift_remove("oneOf");
        schema.insert("type".to_owned(), "string".into());
        schema.insert("enum".to_owned(), names.into());
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    schema.retain(|key, _| !matches!(key.as_str(), "title" | "format" | "default"));
}

/// The names of a plain enum, which schemars spells as one subschema for each documented variant.
fn variant_names(variants: &Value) -> Option<Vec<Value>> {
    let names_in = |variant: &Value| match variant.get("const") {
        Some(name) => Some(vec![name.clone()]),
        None => variant.get("enum")?.as_array().cloned(),
    };
    Some(variants.as_array()?.iter().map(names_in).collect::<Option<Vec<_>>>()?.concat())
}

pub(crate) fn decode<R: DeserializeOwned + JsonSchema>(tool: &str, params: Value) -> Result<R, Error> {
    let mut params = match params {
        Value::Null => Map::new(),
        Value::Object(params) => params,
        _ => return Err(invalid(format!("the parameters of `{tool}` must be a JSON object"))),
    };
    // Serde cannot deny unknown fields next to flattened ones, so the schema does.
    let schema = schema::<R>();
    let properties = schema.get("properties").and_then(Value::as_object);
    let valid: Vec<&str> = properties.into_iter().flat_map(Map::keys).map(String::as_str).collect();
    if let Some(name) = params.keys().find(|name| !valid.contains(&name.as_str())) {
        let error = unknown("parameter", name, &valid);
        return Err(match meant_tool(tool, &params) {
            Some(meant) => Error { message: format!("unknown parameter `{name}` of `{tool}`; {meant}"), ..error },
            None => error,
        });
    }
    params.retain(|_, value| !value.is_null());
    R::deserialize(&params).map_err(|cause| match culprit::<R>(&params) {
        Some((name, cause)) => invalid(format!("invalid parameter `{name}` of `{tool}`: {}", in_json_terms(&cause))),
        None => invalid(format!("invalid parameters of `{tool}`: {}", in_json_terms(&cause.to_string()))),
    })
}

/// Other servers have an `impact` that does the work of one of these.
fn meant_tool(tool: &str, params: &Map<String, Value>) -> Option<&'static str> {
    let has = |names: &[&str]| tool == "impact" && names.iter().any(|name| params.contains_key(*name));
    if has(&["pr_url"]) {
        return Some("for the docs that a pull request affects, call `docs_impact`");
    }
    has(&["target", "changed", "base", "depth"]).then_some("for what a change to code reaches, call `change_impact`")
}

/// Serde says what it expected by the name of a Rust type.
fn in_json_terms(cause: &str) -> String {
    if cause.starts_with("data did not match any variant") {
        return "the value has none of the allowed forms".to_owned();
    }
    let Some((found, expected)) = cause.rsplit_once(", expected ") else { return cause.to_owned() };
    let expected = match expected.split(' ').collect::<Vec<_>>()[..] {
        ["u8"] => "a whole number from 0 to 255",
        ["u16"] => "a whole number from 0 to 65535",
        ["u32" | "u64" | "usize"] => "a whole number, 0 or more",
        ["a", "nonzero", _] => "a whole number, 1 or more",
        ["i8" | "i16" | "i32" | "i64" | "isize"] => "a whole number",
        ["f32" | "f64"] => "a number",
        ["a", "sequence"] | ["a", "tuple", ..] | ["tuple", ..] => "a list",
        ["a", "map"] | ["struct", ..] | [_, "tagged", "enum", ..] => "an object",
        ["enum", _] | ["variant" | "field", "identifier"] | ["string", "or", "map"] => "a string",
        _ => expected,
    };
    let found = [("type: sequence", "type: list"), ("type: map", "type: object"), ("unknown variant", "unknown value")]
        .iter()
        .fold(found.to_owned(), |found, (theirs, ours)| found.replacen(theirs, ours, 1));
    format!("{found}, expected {expected}")
}

/// The first parameter whose own value is wrong. Serde loses the name of a field that it reads through `flatten`.
fn culprit<R: DeserializeOwned>(params: &Map<String, Value>) -> Option<(&str, String)> {
    params.iter().find_map(|(name, value)| {
        let cause = R::deserialize(Map::from_iter([(name.clone(), value.clone())])).err()?.to_string();
        (!cause.starts_with("missing field")).then_some((name.as_str(), cause))
    })
}

pub(crate) fn invalid(message: String) -> Error {
    Error::new(ErrorCode::InvalidParameters, message)
}

pub(crate) fn unknown(what: &str, name: &str, valid: &[&str]) -> Error {
    let guess = closest(name, valid).map(|guess| format!(" (did you mean `{guess}`?)")).unwrap_or_default();
    invalid(format!("unknown {what} `{name}`{guess}")).with_help(format!("Valid {what}s: {}.", valid.join(", ")))
}

/// Completes the list of valid parameters for a caller that pages.
pub(crate) fn with_page_parameters(mut error: Error) -> Error {
    if let Some(help) = error.help.as_mut().filter(|help| help.starts_with("Valid parameters")) {
        *help += " Also: cursor, max_output_bytes.";
    }
    error
}

/// The candidate that `name` is most likely a slip for.
pub fn closest<'a>(name: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let scored = candidates.iter().map(|candidate| (strsim::jaro_winkler(name, candidate), *candidate));
    scored.filter(|(score, _)| *score > 0.85).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}
