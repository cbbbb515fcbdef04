//! The navigation tools, on projects held in memory.

mod calls;
mod impact;
mod languages;
mod map;
mod search;
mod trace;

use std::sync::Arc;

use fallow_api::Engine;
use fallow_host::{Error, MemoryHost};
use serde_json::Value;

fn try_ask(files: &[(&str, &str)], tool: &str, params: Value) -> Result<Value, Error> {
    let answer = Engine::new(Arc::new(MemoryHost::new(files))).call(tool, params)?;
    Ok(serde_json::from_str(&answer).unwrap())
}

fn ask(files: &[(&str, &str)], tool: &str, params: Value) -> Value {
    try_ask(files, tool, params).unwrap()
}

/// Each item as `file:line symbol`, with a `?` after one that is only by name.
fn places(list: &Value) -> Vec<String> {
    let describe = |item: &Value| {
        let doubt = if item["confidence"] == "by-name" { "?" } else { "" };
        format!("{}:{} {}{doubt}", item["file"].as_str().unwrap(), item["line"], item["symbol"].as_str().unwrap())
    };
    list.as_array().unwrap_or_else(|| panic!("{list}")).iter().map(describe).collect()
}
