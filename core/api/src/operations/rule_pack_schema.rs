//! `fallow rule-pack-schema`.

use fallow_architecture::RulePack;
use fallow_host::Error;

use super::plugin_schema::{PluginSchemaOutput, PluginSchemaRequest};
use crate::{Context, Hints, Operation};

pub struct RulePackSchema;

impl Operation for RulePackSchema {
    const TOOL: &str = "rule_pack_schema";
    const COMMAND: &str = "rule-pack-schema";
    const SUMMARY: &str = "Get the JSON Schema of a rule pack, which bans calls, imports and exports";
    const HINTS: Hints = Hints { listed: false, ..Hints::READ_ONLY };

    type Request = PluginSchemaRequest;
    type Response = PluginSchemaOutput;

    fn run(_context: &Context, _request: &PluginSchemaRequest) -> Result<PluginSchemaOutput, Error> {
        Ok(PluginSchemaOutput(schemars::schema_for!(RulePack)))
    }
}
