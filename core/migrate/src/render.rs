//! The text of the new config.

use serde_json::{Map, Value};
use toml_edit::{DocumentMut, InlineTable, Item};

#[derive(Clone, Copy)]
pub enum Syntax {
    Json,
    Jsonc,
    Toml,
}

impl Syntax {
    pub(crate) fn file_name(self) -> &'static str {
        match self {
            Self::Json => ".fallowrc.json",
            Self::Jsonc => ".fallowrc.jsonc",
            Self::Toml => "fallow.toml",
        }
    }

    pub(crate) fn render(self, config: &Map<String, Value>) -> String {
        if let Self::Toml = self {
            let mut document = DocumentMut::new();
            document.extend(config.iter().map(|(key, value)| (key, section(value))));
            return document.to_string();
        }
        let mut file = Map::from_iter([("$schema".to_owned(), "./node_modules/fallow/schema.json".into())]);
        file.extend(config.clone());
        format!("{:#}\n", Value::Object(file))
    }
}

fn section(value: &Value) -> Item {
    let item = Item::Value(inline(value));
    let item = item.into_table().map_or_else(|other| other, Item::Table);
    item.into_array_of_tables().map_or_else(|other| other, Item::ArrayOfTables)
}

fn inline(value: &Value) -> toml_edit::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number.as_i64().map_or_else(|| number.as_f64().unwrap_or(0.0).into(), Into::into),
        Value::Array(items) => items.iter().map(inline).collect(),
        Value::Object(keys) => keys.iter().map(|(key, value)| (key, inline(value))).collect::<InlineTable>().into(),
        Value::String(_) | Value::Null => value.as_str().unwrap_or_default().into(),
    }
}
