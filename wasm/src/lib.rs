//! The portable engine: the core as a WebAssembly module, driven by `npm/wasm/`.

#![cfg(target_family = "wasm")]

mod host;
mod mcp;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use fallow_api::error_json;
use serde::{Deserialize, Serialize, Serializer};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use host::NodeHost;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CliTerminal {
    stdout_is_tty: bool,
    stderr_is_tty: bool,
    #[tsify(optional)]
    columns: Option<u16>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CliOutcome {
    /// A report of many megabytes is not decoded only to be encoded again.
    #[serde(serialize_with = "as_bytes")]
    #[tsify(type = "Uint8Array")]
    stdout: String,
    stderr: String,
    exit_code: u8,
    watched: Vec<String>,
}

fn as_bytes<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(text.as_bytes())
}

/// An operation's response, or its error when `failed`.
#[derive(Serialize, Deserialize, Tsify)]
pub struct CallAnswer {
    failed: bool,
    json: String,
}

/// Turns a panic, which would be a trap that says only "unreachable", into an exception with its message.
/// Either way the instance must not be used again.
#[wasm_bindgen(start)]
fn throw_on_panic() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

/// The allocator grows the memory by what one request lacks, and V8 may collect garbage each time. What it has once
/// had it keeps, and only the pages that get used cost memory.
fn reserve_heap() {
    let mut block = Vec::<u8>::new();
    let _ = block.try_reserve_exact(512 << 20);
    std::hint::black_box(block);
}

/// Every operation, for the script that generates the Node API.
#[wasm_bindgen]
pub fn catalogue() -> Result<JsValue, JsError> {
    Ok(serde_wasm_bindgen::to_value(&fallow_api::catalogue())?)
}

#[wasm_bindgen]
pub struct Core {
    host: Arc<NodeHost>,
    engine: fallow_api::Engine,
    watcher: fallow_cli::Watcher,
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new(host: NodeHost) -> Self {
        reserve_heap();
        let host = Arc::new(host);
        Self { engine: fallow_api::Engine::new(host.clone()), watcher: fallow_cli::Watcher::default(), host }
    }

    /// Runs the command line.
    pub fn cli(
        &self,
        args: Vec<String>,
        terminal: Ts<CliTerminal>,
        touched: Vec<String>,
    ) -> Result<Ts<CliOutcome>, JsError> {
        let CliTerminal { stdout_is_tty, stderr_is_tty, columns } = terminal.to_rust()?;
        let terminal = fallow_cli::Terminal { stdout_is_tty, stderr_is_tty, columns };
        let host = self.host.clone();
        let progress = Arc::new(move |text: &str| host.progress(text));
        let fallow_cli::Outcome { stdout, stderr, exit_code, watched } =
            self.watcher.run(self.host.clone(), args, &terminal, progress, &touched);
        Ok(CliOutcome { stdout, stderr, exit_code, watched }.into_ts()?)
    }

    /// Runs one operation; `params` is JSON.
    pub fn call(&self, tool: &str, params: &str) -> Result<Ts<CallAnswer>, JsError> {
        let answer = match self.engine.call(tool, serde_json::from_str(params)?) {
            Ok(json) => CallAnswer { failed: false, json },
            Err(error) => CallAnswer { failed: true, json: error_json(&error) },
        };
        Ok(answer.into_ts()?)
    }
}
