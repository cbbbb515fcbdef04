//! `fallow plugin-schema`, the tool `plugin_schema`.

use fallow_host::Error;
use fallow_project::plugins::Plugin;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::{Context, Operation};

pub struct PluginSchema;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct PluginSchemaRequest {
    /// Has no effect: the schema is the same for every project.
    #[arg(skip)]
    #[serde(rename = "root")]
    _root: Option<String>,
}

/// A JSON Schema.
#[derive(Serialize, Tsify)]
#[tsify(type = "Record<string, unknown>")]
pub struct PluginSchemaOutput(pub(super) schemars::Schema);

impl From<serde_json::Map<String, serde_json::Value>> for PluginSchemaOutput {
    fn from(document: serde_json::Map<String, serde_json::Value>) -> Self {
        Self(document.into())
    }
}

impl Operation for PluginSchema {
    const TOOL: &str = "plugin_schema";
    const COMMAND: &str = "plugin-schema";
    const SUMMARY: &str = "Get the JSON Schema of a plugin file, to describe a tool that has no built-in plugin";

    type Request = PluginSchemaRequest;
    type Response = PluginSchemaOutput;

    fn run(_context: &Context, _request: &PluginSchemaRequest) -> Result<PluginSchemaOutput, Error> {
        Ok(PluginSchemaOutput(schemars::schema_for!(Plugin)))
    }
}
