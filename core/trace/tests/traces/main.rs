//! Traces of small projects in memory.

mod agreement;
#[path = "../../../dead-code/tests/archive/mod.rs"]
mod archive;
mod dependencies;
mod exports;
mod files;
mod stacks;

use std::sync::Arc;

use fallow_graph::{ModuleId, Session};
use fallow_host::MemoryHost;
use fallow_project::{OpenOptions, Project};
use fallow_syntax::Wanted;
use serde::Serialize;
use serde_json::Value;

const MANIFEST: (&str, &str) = ("package.json", r#"{ "private": true, "main": "main.ts" }"#);

fn open(files: &[(&str, &str)], options: &OpenOptions) -> Session {
    let host = files.iter().fold(MemoryHost::default(), |host, (path, text)| host.with_file(path, *text));
    Session::load(Project::open(Arc::new(host), options).unwrap(), Wanted { modules: true, ..Wanted::default() })
}

fn load(files: &[(&str, &str)]) -> Session {
    open(files, &OpenOptions::default())
}

fn module(session: &Session, path: &str) -> ModuleId {
    fallow_trace::find_module(session, path).unwrap()
}

fn to_json(trace: impl Serialize) -> Value {
    serde_json::to_value(trace).unwrap()
}

/// One line for each item of a list, with those of `fields` that it has.
fn rows(list: &Value, fields: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let row = |item: &Value| Vec::from_iter(fields.split(' ').filter_map(|field| item.get(field)).map(text)).join(" ");
    list.as_array().unwrap().iter().map(row).collect()
}
