//! The calls that one snippet makes: what is refused, what is answered from memory, and the record of it all.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::envelope::shorten;
use super::helpers;
use crate::calls::Turn;
use crate::executor::{Call, Failure};

pub const MAX_HOST_CALLS: usize = 8;
pub const MAX_REJECTED_HOST_CALLS: usize = 8;
pub const MAX_RECORDED_CALLS: usize = 64;
const MAX_NAME_BYTES: usize = 64;

#[derive(Default, Serialize)]
pub struct Log {
    calls: Vec<Record>,
    calls_omitted: Option<u64>,
}

#[derive(Default, Serialize)]
struct Record {
    tool: String,
    duration_ms: u64,
    output_bytes: usize,
    ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error_kind: Option<ErrorKind>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    cache_hit: bool,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum ErrorKind {
    UnsupportedTool,
    InvalidParams,
    CallLimit,
    /// The tool ran, and answered with an error.
    Programmatic,
    Timeout,
}

enum Miss {
    /// The snippet gets this as an exception.
    Thrown(ErrorKind, String),
    /// The snippet ends here.
    Interrupted(Failure),
}

#[derive(Default)]
pub struct HostCalls {
    root: Option<String>,
    pub log: Log,
    /// The tool, parameters and result of each call that succeeded.
    answered: Vec<(&'static str, Value, String)>,
    started: usize,
    rejected: usize,
}

impl HostCalls {
    pub fn new(root: Option<String>) -> Self {
        Self { root, ..Self::default() }
    }

    /// Answers a request, which is `[tool, params]` as JSON.
    pub async fn serve(&mut self, request: &str, turn: &mut Turn<'_>) -> Result<String, Failure> {
        let mut record = Record::default();
        let start = turn.executor.clock_ms();
        let (reply, error_kind) = match self.answer(request, &mut record, turn).await {
            Ok(json) => {
                record.output_bytes = json.len();
                (Ok(format!(r#"{{"ok":true,"value":{json}}}"#)), None)
            }
            Err(Miss::Thrown(kind, error)) => (Ok(json!({ "ok": false, "error": error }).to_string()), Some(kind)),
            Err(Miss::Interrupted(failure)) => (Err(failure), Some(ErrorKind::Timeout)),
        };
        let duration_ms = (turn.executor.clock_ms() - start) as u64;
        if self.log.calls.len() < MAX_RECORDED_CALLS {
            self.log.calls.push(Record { duration_ms, ok: error_kind.is_none(), error_kind, ..record });
        } else {
            *self.log.calls_omitted.get_or_insert(0) += 1;
        }
        reply
    }

    async fn answer(&mut self, request: &str, record: &mut Record, turn: &mut Turn<'_>) -> Result<String, Miss> {
        let admitted = self.admit(request, record);
        self.rejected += usize::from(admitted.is_err());
        if self.rejected > MAX_REJECTED_HOST_CALLS {
            let message = format!("more than {MAX_REJECTED_HOST_CALLS} calls were rejected, which is the limit");
            return Err(Miss::Thrown(ErrorKind::CallLimit, message));
        }
        let (tool, params) = admitted?;
        if let Some((.., json)) = self.answered.iter().find(|known| known.0 == tool && known.1 == params) {
            record.cache_hit = true;
            return Ok(json.clone());
        }
        if self.started == MAX_HOST_CALLS {
            let message = format!("host call limit exceeded ({MAX_HOST_CALLS}); split the work into several snippets");
            return Err(Miss::Thrown(ErrorKind::CallLimit, message));
        }
        self.started += 1;
        match turn.call(Call { tool: tool.to_owned(), params: params.clone(), from_snippet: true }).await {
            Ok(json) => {
                self.answered.push((tool, params, json.clone()));
                Ok(json)
            }
            Err(failure @ (Failure::TimedOut(_) | Failure::Cancelled)) => Err(Miss::Interrupted(failure)),
            Err(failure) => Err(Miss::Thrown(ErrorKind::Programmatic, failure.into_json(tool))),
        }
    }

    /// The tool and the complete parameters of a request that a snippet may make.
    fn admit(&self, request: &str, record: &mut Record) -> Result<(&'static str, Value), Miss> {
        let invalid = |message: String| Miss::Thrown(ErrorKind::InvalidParams, message);
        let (name, params): (String, Value) = serde_json::from_str(request)
            .map_err(|cause| invalid(format!("a call takes a tool's name and its parameters: {cause}")))?;
        record.tool = shorten(&name, MAX_NAME_BYTES).to_owned();
        let operation =
            helpers::operation(&record.tool).map_err(|message| Miss::Thrown(ErrorKind::UnsupportedTool, message))?;
        let tool = operation.tool;
        let mut params = match params {
            Value::Null => Map::new(),
            Value::Object(params) => params,
            _ => return Err(invalid(format!("the parameters of `{tool}` must be an object"))),
        };
        // A snippet gets whole results, so a size limit has nothing to act on.
        params.retain(|name, value| !value.is_null() && name != "max_output_bytes");
        if let Some((name, deed)) = params.iter().find_map(|(name, value)| Some((name, side_effect(name, value)?))) {
            let remedy = "call the standalone tool for that";
            return Err(invalid(format!("`{name}` {deed}, and Code Mode is read-only; {remedy}")));
        }
        if let Some(root) = &self.root
            && operation.input_schema().get("properties").is_some_and(|names| names.get("root").is_some())
        {
            params.entry("root").or_insert(root.as_str().into());
        }
        Ok((tool, params.into()))
    }
}

/// What a parameter would have any tool do beyond reading.
fn side_effect(name: &str, value: &Value) -> Option<&'static str> {
    match name {
        "run_examples" if value != false => Some("runs code"),
        _ => name.starts_with("save_").then_some("writes a file"),
    }
}
