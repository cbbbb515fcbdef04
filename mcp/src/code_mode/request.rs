//! The parameters of `code_execute`.

use std::time::Duration;

use fallow_host::{Error, ErrorCode};
use serde::{Deserialize, Deserializer, de};
use serde_json::{Map, Value, json};

use super::TOOL;

pub const MAX_CODE_CHARS: usize = 20_000;
const DEFAULT_TIMEOUT_MS: u64 = 5_000;
const MAX_TIMEOUT_MS: u64 = 30_000;
const DEFAULT_OUTPUT_BYTES: u64 = 1_000_000;
const MAX_OUTPUT_BYTES: u64 = 4_000_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    pub code: String,
    pub root: Option<String>,
    #[serde(default, deserialize_with = "whole_number")]
    timeout_ms: Option<u64>,
    #[serde(default, deserialize_with = "whole_number")]
    max_output_bytes: Option<u64>,
}

fn whole_number<'de, D: Deserializer<'de>>(value: D) -> Result<Option<u64>, D::Error> {
    Option::deserialize(value).map_err(|_| de::Error::custom("expected a whole number, 0 or more"))
}

impl Request {
    pub fn decode(params: Value) -> Result<Self, Error> {
        serde_path_to_error::deserialize(params).map_err(|cause| {
            Error::new(ErrorCode::InvalidParameters, format!("invalid parameters of `{TOOL}`: {cause}"))
                .with_help("Valid parameters: code, root, timeout_ms, max_output_bytes.")
        })
    }

    pub fn time_limit(&self) -> Duration {
        Duration::from_millis(self.timeout_ms.unwrap_or(DEFAULT_TIMEOUT_MS).min(MAX_TIMEOUT_MS))
    }

    pub fn max_output_bytes(&self) -> usize {
        self.max_output_bytes.unwrap_or(DEFAULT_OUTPUT_BYTES).min(MAX_OUTPUT_BYTES) as usize
    }
}

pub fn input_schema() -> Map<String, Value> {
    let limit = |what: &str, minimum: u64, default: u64, most: u64| {
        let description = format!("{what} (default {default}, at most {most}).");
        json!({ "type": "integer", "minimum": minimum, "description": description })
    };
    let properties = json!({
        "code": {
            "type": "string",
            "maxLength": MAX_CODE_CHARS,
            "description": "A function body, or a function taking { fallow, root }, that returns JSON data.",
        },
        "root": { "type": "string", "description": "The project folder for calls that name none." },
        "timeout_ms": limit("Time limit, calls included", 1, DEFAULT_TIMEOUT_MS, MAX_TIMEOUT_MS),
        "max_output_bytes": limit("Size limit of the result", 1024, DEFAULT_OUTPUT_BYTES, MAX_OUTPUT_BYTES),
    });
    let schema =
        json!({ "type": "object", "properties": properties, "required": ["code"], "additionalProperties": false });
    schema.as_object().cloned().unwrap_or_default()
}
