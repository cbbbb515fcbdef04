//! `code_execute`: a JavaScript snippet that calls the read-only operations.
//!
//! The snippet runs in a sandbox (the crate `fallow-sandbox`) that can do nothing but exchange lines with this module.
//! Whatever it says is distrusted, so every rule is enforced here. `prelude.js` is the other end of the exchange:
//!
//! | The sandbox says | It is told |
//! |---|---|
//! | `setup` | the code, the root and the helpers |
//! | `call [tool, params]` | `{ok, value}` or `{ok, error}` |
//! | `return <result>`, `throw <message>` | nothing more |

mod diagnosis;
mod envelope;
mod helpers;
mod host_calls;
mod request;

use std::time::Duration;

use serde_json::{Value, json};

use crate::calls::Turn;
use crate::executor::{Failure, Job, Task};
use envelope::Limits;
use host_calls::{HostCalls, MAX_HOST_CALLS};
pub use request::input_schema;
use request::{MAX_CODE_CHARS, Request};

pub const TOOL: &str = fallow_api::reference::tools::CODE_TOOL;

const PRELUDE: &str = include_str!("prelude.js");

/// The manual of the tool, as plain text.
pub fn guide() -> String {
    let names: Vec<String> = helpers::helpers().into_iter().map(|(name, _)| name).collect();
    format!(
        "The code is a function body, an expression, or a function that takes {{ fallow, root }}. It returns JSON \
         data, and may use await. A helper takes its tool's parameters and gives the whole result, unpaged, or \
         throws; root is filled in. fallow.run(tool, params) takes a tool's own name. fallow.all([{{ tool, params }}]) \
         gives {{ ok, value }} or {{ ok, error }} for each request. A snippet may make {MAX_HOST_CALLS} calls; \
         repeating one that succeeded is free. It has no files, network, imports, timers, console, eval, Function, fix \
         tools, tools that write or run code, or save_* and run_examples parameters. The time limit includes its calls.\n\
         Helpers on fallow: {}.\n\
         Example: return fallow.analyze().unused_files.map((file) => file.path);",
        names.join(", ")
    )
}

/// Gives the text of the answer, as an error when the snippet failed. `begin` starts the clock.
pub(crate) async fn execute<'a>(params: Value, begin: impl FnOnce(Duration) -> Turn<'a>) -> Result<String, String> {
    let request = Request::decode(params).map_err(|error| Failure::from(error).into_json(TOOL))?;
    let mut turn = begin(request.time_limit());
    let limits = Limits::new(turn.time_limit, request.max_output_bytes());
    let mut calls = HostCalls::new(request.root.clone());
    let outcome = if request.code.chars().count() > MAX_CODE_CHARS {
        Err(format!("the code exceeds {MAX_CODE_CHARS} characters; split it into several snippets"))
    } else {
        converse(&request, &mut turn, &mut calls).await.unwrap_or_else(|failure| Err(diagnosis::of_failure(failure)))
    };
    envelope::write(outcome, &calls.log, &limits)
}

/// Serves the sandbox until the snippet returns JSON or throws a message.
async fn converse(
    request: &Request,
    turn: &mut Turn<'_>,
    calls: &mut HostCalls,
) -> Result<Result<String, String>, Failure> {
    let mut sandbox = Task::start(turn.executor, Job::Sandbox);
    let mut reply = json!(PRELUDE).to_string();
    loop {
        sandbox.control.tell(reply);
        let line = turn.answer_of(&mut sandbox).await?;
        reply = match line.split_once(' ').unwrap_or((&line, "")) {
            ("setup", _) => {
                let root = request.root.as_deref().unwrap_or(".");
                json!({ "code": request.code, "root": root, "helpers": helpers::helpers() }).to_string()
            }
            ("call", call) => calls.serve(call, turn).await?,
            ("return", json) => return Ok(Ok(json.to_owned())),
            ("throw", message) => return Ok(Err(diagnosis::of_exception(message))),
            _ => return Err(Failure::Crashed("it does not speak this version's protocol".to_owned())),
        };
    }
}
