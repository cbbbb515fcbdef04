//! The answer of `code_execute`.

use std::time::Duration;

use serde::Serialize;

use super::host_calls::{Log, MAX_HOST_CALLS, MAX_RECORDED_CALLS, MAX_REJECTED_HOST_CALLS};

const SCHEMA_VERSION: &str = "mcp-code-execute/v1";
const MAX_ERROR_BYTES: usize = 4096;
const MAX_PREVIEW_BYTES: usize = 1024;

#[derive(Serialize)]
pub struct Limits {
    timeout_ms: u128,
    max_output_bytes: usize,
    max_host_calls: usize,
    max_rejected_host_calls: usize,
    max_recorded_calls: usize,
}

impl Limits {
    pub fn new(time_limit: Duration, max_output_bytes: usize) -> Self {
        Self {
            timeout_ms: time_limit.as_millis(),
            max_output_bytes,
            max_host_calls: MAX_HOST_CALLS,
            max_rejected_host_calls: MAX_REJECTED_HOST_CALLS,
            max_recorded_calls: MAX_RECORDED_CALLS,
        }
    }
}

/// What follows `result` or `error`.
#[derive(Serialize)]
struct Tail<'a> {
    #[serde(flatten)]
    oversize: Option<Oversize<'a>>,
    #[serde(flatten)]
    log: &'a Log,
    limits: &'a Limits,
}

#[derive(Serialize)]
struct Oversize<'a> {
    truncated: bool,
    result_bytes: usize,
    result_preview: &'a str,
}

/// `outcome` is the result as JSON, or a message. The result is passed on as text: parsing it would limit its depth
/// and respell its numbers.
pub fn write(outcome: Result<String, String>, log: &Log, limits: &Limits) -> Result<String, String> {
    let wrap = |head: String, oversize| {
        let tail = to_json(&Tail { oversize, log, limits });
        format!(r#"{{"schema_version":"{SCHEMA_VERSION}",{head},{}"#, &tail[1..])
    };
    let failed = |message: &str| format!(r#""ok":false,"error":{}"#, to_json(&message));
    let room = limits.max_output_bytes;
    match &outcome {
        Ok(json) if json.len() <= room => Ok(wrap(format!(r#""ok":true,"result":{json}"#), None)),
        Ok(json) => {
            let result_bytes = json.len();
            let message = format!(
                "the result is {result_bytes} bytes, which exceeds max_output_bytes ({room}); return a smaller part"
            );
            let result_preview = shorten(json, room.min(MAX_PREVIEW_BYTES));
            Err(wrap(failed(&message), Some(Oversize { truncated: true, result_bytes, result_preview })))
        }
        Err(message) if message.len() <= MAX_ERROR_BYTES => Err(wrap(failed(message), None)),
        Err(message) => Err(wrap(failed(&format!("{}…", shorten(message, MAX_ERROR_BYTES))), None)),
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("strings and numbers always serialize")
}

pub fn shorten(text: &str, max_bytes: usize) -> &str {
    &text[..text.floor_char_boundary(max_bytes)]
}
