//! `fallow config-schema`.

use fallow_host::Error;
use fallow_project::Config;
use serde_json::json;

use super::plugin_schema::{PluginSchemaOutput, PluginSchemaRequest};
use crate::{Context, Hints, Operation};

pub struct ConfigSchema;

impl Operation for ConfigSchema {
    const TOOL: &str = "config_schema";
    const COMMAND: &str = "config-schema";
    const SUMMARY: &str = "Get the JSON Schema of the config file";
    const HINTS: Hints = Hints { listed: false, ..Hints::READ_ONLY };

    type Request = PluginSchemaRequest;
    type Response = PluginSchemaOutput;

    /// The config knows no rule by name, so they are added here, for an editor to offer.
    fn run(_context: &Context, _request: &PluginSchemaRequest) -> Result<PluginSchemaOutput, Error> {
        let mut schema = schemars::schema_for!(Config);
        let levels = &mut schema.ensure_object()["$defs"]["RuleLevels"];
        for rule in crate::rules() {
            let mut property = levels["additionalProperties"].clone();
            property["description"] = json!(rule.why);
            property["default"] = json!(rule.default);
            levels["properties"][rule.key] = property;
        }
        Ok(PluginSchemaOutput(schema))
    }
}
