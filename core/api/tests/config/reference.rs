//! Keeps the shipped schema and the manual's table of keys equal to the types. `UPDATE_DOCS=1` rewrites them.

use std::sync::Arc;

use fallow_api::Engine;
use fallow_host::MemoryHost;
use serde_json::{Value, json};

use crate::generated::assert_current;

const HEAD: &str = "| Key | Value | Default | Effect |\n|---|---|---|---|\n";
/// Types with a page or table of their own.
const DESCRIBED_ELSEWHERE: &[&str] = &["#/$defs/Plugin", "#/$defs/RuleLevels"];

pub fn schema() -> Value {
    let engine = Engine::new(Arc::new(MemoryHost::default()));
    serde_json::from_str(&engine.call("config_schema", json!({})).unwrap()).unwrap()
}

#[test]
fn the_shipped_schema_is_current() {
    assert_current("npm/schema.json", |_| format!("{:#}\n", schema()));
}

#[test]
fn the_manual_lists_every_key() {
    let schema = schema();
    let mut reference = Reference { root: &schema, rows: String::new(), unsupported: Vec::new() };
    reference.add("", &schema);
    reference.unsupported.extend(unsupported_rules(&schema));
    let listed = format!("These keys load and have no effect: `{}`.", reference.unsupported.join("`, `"));
    assert_current("docs/configuration.md", |manual| {
        let (before, rest) = manual.split_once(HEAD).unwrap();
        format!("{before}{HEAD}{}\n{listed}\n{}", reference.rows, &rest[rest.find("\n#").unwrap()..])
    });
}

fn unsupported_rules(schema: &Value) -> impl Iterator<Item = String> {
    let rules = schema["$defs"]["RuleLevels"]["properties"].as_object().unwrap();
    rules.iter().filter(|(_, rule)| rule["x-unsupported"] == true).map(|(key, _)| format!("rules.{key}"))
}

struct Reference<'s> {
    root: &'s Value,
    rows: String,
    unsupported: Vec<String>,
}

impl<'s> Reference<'s> {
    /// The schemas that a value may have, with references followed.
    fn alternatives(&self, schema: &'s Value) -> Vec<&'s Value> {
        if let Some(target) = schema["$ref"].as_str() {
            return self.alternatives(self.root.pointer(&target[1..]).unwrap());
        }
        match schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
            Some(all) => all.iter().flat_map(|one| self.alternatives(one)).collect(),
            None => vec![schema],
        }
    }

    fn add(&mut self, name: &str, schema: &'s Value) {
        if !schema.is_object() || DESCRIBED_ELSEWHERE.iter().any(|elsewhere| schema["$ref"] == *elsewhere) {
            return;
        }
        for shape in self.alternatives(schema) {
            for (key, property) in shape["properties"].as_object().into_iter().flatten() {
                self.add_key(format!("{name}.{key}").trim_start_matches('.'), property);
            }
            self.add(&format!("{name}[]"), &shape["items"]);
            self.add(&format!("{name}.*"), &shape["additionalProperties"]);
        }
    }

    fn add_key(&mut self, name: &str, property: &'s Value) {
        if property["x-unsupported"] == true {
            return self.unsupported.push(name.to_owned());
        }
        let effect = property["description"].as_str().unwrap_or_else(|| panic!("{name} needs a doc comment"));
        let default = match &property["default"] {
            Value::Null | Value::Object(_) => String::new(),
            Value::Array(items) if items.is_empty() => String::new(),
            value => format!("`{value}`"),
        };
        self.rows += &format!("| `{name}` | {} | {default} | {} |\n", self.kind(property), effect.replace('\n', " "));
        self.add(name, property);
    }

    fn kind(&self, schema: &'s Value) -> String {
        let each = |value: &'s Value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let mut kinds = Vec::new();
        for shape in self.alternatives(schema) {
            if let Some(choices) = shape.get("enum").or(shape.get("const")) {
                kinds.extend(each(choices).iter().filter_map(Value::as_str).map(|choice| format!("`{choice}`")));
                continue;
            }
            let names = each(&shape["type"]).iter().filter_map(Value::as_str).filter(|name| *name != "null");
            kinds.extend(names.map(|name| match name {
                "array" => format!("list of {}", self.kind(&shape["items"])),
                "string" => shape["format"].as_str().unwrap_or(name).to_owned(),
                _ => name.to_owned(),
            }));
        }
        kinds.join(" or ")
    }
}
