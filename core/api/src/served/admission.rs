//! The tools and parameters that a server takes. The confined host stands behind this, whatever it lets through.

use fallow_host::{Error, Host, SlashPath};
use serde_json::Value;

use super::Door;
use crate::Family;
use crate::params::invalid;
use crate::reference::tools::Tool;

/// A name that ends in `_` stands for all that start with it.
const HIDDEN_PARAMETERS: &[&str] =
    &["root", "dir", "with", "config", "org", "save_", "type_aware", "type_aware_", "type_coupling"];

/// They need the project's TypeScript, the model, or the records and keys of the server's user.
const LOCAL_TOOLS: &[&str] = &[
    "trace_symbol",
    "symbol_impact",
    "find_similar_code",
    "inspect_similar_code",
    "impact",
    "impact_all",
    "get_cloud_runtime_context",
];

impl Door {
    pub fn offers(&self, tool: &Tool) -> bool {
        let reads = (tool.read_only || tool.saves) && tool.family != Family::Code && !LOCAL_TOOLS.contains(&tool.name);
        !tool.runs_code && (tool.family == Family::Docs || (reads && !self.is_hosted()))
    }

    pub fn hides(parameter: &str) -> bool {
        HIDDEN_PARAMETERS.iter().any(|it| parameter == *it || (it.ends_with('_') && parameter.starts_with(it)))
    }
}

pub(super) fn admit(machine: &dyn Host, root: Option<&SlashPath>, params: &mut Value) -> Result<(), Error> {
    let Some(params) = params.as_object_mut() else { return Ok(()) };
    // Compared as text, so that the answer tells nothing about the disk.
    let is_root = |value: &Value| {
        value.as_str().zip(root).is_some_and(|(it, root)| root.join(it) == *root || machine.cwd().join(it) == *root)
    };
    let is_unset =
        |value: &Value| value.is_null() || value == false || value == "" || value.as_array().is_some_and(Vec::is_empty);
    params.retain(|name, value| {
        !(name == "threads" || (Door::hides(name) && is_unset(value)) || (name == "root" && is_root(value)))
    });
    match params.keys().find(|name| Door::hides(name)).map(String::as_str) {
        None => Ok(()),
        Some("dir") => Err(invalid(
            "send the changed files: files: [{path, content}] with repo (this server cannot read your disk)".to_owned(),
        )),
        Some(name) => Err(invalid(format!("this server does not take `{}`", name.escape_debug())).with_help(
            "It reads only what it serves, saves no file and runs no code. Leave that out, or use fallow on your machine.",
        )),
    }
}
