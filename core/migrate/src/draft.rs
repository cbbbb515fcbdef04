//! The config that is being put together, and the notes on it.

use serde_json::{Map, Value, json};

use crate::MigrateNote;
use crate::source::COMPUTED;

#[derive(Default)]
pub struct Draft {
    pub config: Map<String, Value>,
    pub notes: Vec<MigrateNote>,
    /// The file that is being translated.
    pub source: String,
}

impl Draft {
    pub fn note(&mut self, key: &str, reason: &str, remedy: &str) {
        let [source, key, reason, remedy] = [self.source.as_str(), key, reason, remedy].map(str::to_owned);
        let note = MigrateNote { source, key, reason, remedy };
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn mistyped(&mut self, key: &str, expected: &str) {
        self.note(key, &format!("It should be {expected}."), "Correct it, and migrate again.");
    }

    /// The value at a path of keys, which is null until it is set.
    pub fn at(&mut self, path: &[&str]) -> &mut Value {
        path[1..].iter().fold(self.config.entry(path[0]).or_insert(Value::Null), |value, key| &mut value[*key])
    }

    /// An item that is there already moves to the end, because the last match in a list of globs decides.
    pub fn append(&mut self, path: &[&str], items: impl IntoIterator<Item = impl Into<Value>>) {
        for item in items.into_iter().map(Into::into) {
            match self.at(path) {
                Value::Array(list) => {
                    list.retain(|other| *other != item);
                    list.push(item);
                }
                unset => *unset = json!([item]),
            }
        }
    }

    pub fn turn_off(&mut self, files: Vec<String>, rules: &[&str]) {
        if !files.is_empty() && !rules.is_empty() {
            let rules: Value = rules.iter().map(|rule| (*rule, "off")).collect();
            self.append(&["overrides"], [json!({ "files": files, "rules": rules })]);
        }
    }

    /// A string, or the strings of a list.
    pub fn texts<'v>(&mut self, key: &str, value: &'v Value) -> Vec<&'v str> {
        let texts: Vec<&str> = items(value).iter().filter_map(Value::as_str).collect();
        if texts.len() < items(value).len() {
            self.mistyped(key, "a string or a list of strings");
        }
        texts
    }

    /// Notes and removes all that only running the config would tell. `prefix` leads to `settings`.
    pub fn without_computed(&mut self, prefix: &str, mut settings: Map<String, Value>) -> Map<String, Value> {
        settings.retain(|name, value| {
            let key = format!("{prefix}{name}");
            let is_computed = name.is_empty() || *value == COMPUTED;
            if is_computed || items(value).iter().any(|item| *item == COMPUTED) {
                let reason = "All or part of it is computed at run time, and fallow runs no config.";
                self.note(&key, reason, "Add the missing values by hand.");
            }
            match value {
                Value::Array(list) => list.retain(|item| *item != COMPUTED),
                Value::Object(inner) => *inner = self.without_computed(&format!("{key}."), std::mem::take(inner)),
                _ => {}
            }
            !is_computed
        });
        settings
    }
}

/// The items of a list, or a single value as one.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
