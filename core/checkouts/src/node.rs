//! Runs a script of `npm/github`.

use fallow_host::Host;
use serde::Deserialize;
use serde_json::{Value, json};

macro_rules! sources {
    ($($name:literal),*) => { json!({ $((concat!("./", $name)): include_str!(concat!("../../../npm/github/", $name))),* }) };
}

const BOOT: &str = include_str!("../../../npm/github/boot.js");
const NEEDS_NODE: &str = "Install Node.js 20 or later, and put it on the PATH.";

#[derive(Deserialize)]
pub struct Failure {
    pub cause: String,
    pub help: Option<String>,
}

impl Failure {
    pub fn new(cause: &str, help: &str) -> Self {
        Self { cause: cause.to_owned(), help: Some(help.to_owned()) }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply {
    Answer(Value),
    Failure(Failure),
}

pub(crate) fn run(host: &dyn Host, script: &str, request: &Value) -> Result<Value, Failure> {
    let sources = sources!("api.js", "cache.js", "failure.js", "git.js", "head.js", "lock.js", "token.js");
    boot(host, &sources, script, request)
}

/// Runs a script from elsewhere, which requires only Node's own modules and keeps its own secrets out of its errors.
pub fn run_script(host: &dyn Host, source: &str, request: &Value) -> Result<Value, Failure> {
    let mut sources = sources!("token.js");
    sources["./script.js"] = source.into();
    boot(host, &sources, "./script.js", request)
}

fn boot(host: &dyn Host, sources: &Value, script: &str, request: &Value) -> Result<Value, Failure> {
    let input = format!("{BOOT}\nmodule.exports({sources}, {}, {request});", json!(script));
    let output = host.run_with_input("node", &["--input-type=commonjs", "-"], &host.cwd(), input.as_bytes());
    let output = output.map_err(|_| Failure::new("that takes Node.js, and `node` could not be started", NEEDS_NODE))?;
    let last_line = output.stdout.rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
    match serde_json::from_slice(last_line) {
        Ok(Reply::Answer(answer)) => Ok(answer),
        Ok(Reply::Failure(failure)) => Err(failure),
        // What it printed is not shown, since nothing has struck the token from it.
        Err(_) => Err(Failure::new("`node` ended without an answer", NEEDS_NODE)),
    }
}
