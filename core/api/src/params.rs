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
        return Err(unknown("parameter", name, &valid));
    }
    params.retain(|_, value| !value.is_null());
    R::deserialize(&params).map_err(|cause| match culprit::<R>(&params) {
        Some((name, cause)) => invalid(format!("invalid parameter `{name}` of `{tool}`: {cause}")),
        None => invalid(format!("invalid parameters of `{tool}`: {cause}")),
    })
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
