//! A schema is JSON for people too.

use fallow_api::operations::plugin_schema::{PluginSchema, PluginSchemaOutput, PluginSchemaRequest};
use fallow_api::to_json;

use super::{Human, View};
use crate::screen::PLAIN;

impl Human for PluginSchema {
    fn render(view: &mut View, _: &PluginSchemaRequest, response: &PluginSchemaOutput) {
        for line in to_json(response, true).unwrap_or_default().lines() {
            view.screen.put(PLAIN, line).end();
        }
    }
}
