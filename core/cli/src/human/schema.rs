//! A schema is JSON for people too.

use fallow_api::operations::config_schema::ConfigSchema;
use fallow_api::operations::plugin_schema::{PluginSchema, PluginSchemaOutput, PluginSchemaRequest};
use fallow_api::operations::rule_pack_schema::RulePackSchema;
use fallow_api::to_json;

use super::{Human, View};
use crate::screen::PLAIN;

impl Human for PluginSchema {
    fn render(view: &mut View, _: &PluginSchemaRequest, response: &PluginSchemaOutput) {
        put_json(view, response);
    }
}

impl Human for ConfigSchema {
    fn render(view: &mut View, _: &PluginSchemaRequest, response: &PluginSchemaOutput) {
        put_json(view, response);
    }
}

impl Human for RulePackSchema {
    fn render(view: &mut View, request: &PluginSchemaRequest, response: &PluginSchemaOutput) {
        PluginSchema::render(view, request, response);
    }
}

pub(super) fn put_json(view: &mut View, value: &impl serde::Serialize) {
    for line in to_json(value, true).unwrap_or_default().lines() {
        view.screen.put(PLAIN, line).end();
    }
}
