//! What every finding passes through: comments, the config, baselines and queries.

mod baselines;
mod clones;
mod health;
mod queries;
mod suppressions;

use std::collections::BTreeMap;
use std::sync::Arc;

use fallow_api::Engine;
use fallow_host::{Error, Host, MemoryHost, SlashPath};
use serde_json::Value;

/// A project that lasts over several calls.
struct Checkout(Arc<MemoryHost>);

impl Checkout {
    fn new(files: &[(&str, &str)]) -> Self {
        Self(Arc::new(MemoryHost::new(files)))
    }

    /// The project from which the stored baselines were saved.
    fn shop() -> Self {
        let files: BTreeMap<String, String> =
            serde_json::from_str(include_str!("../../../../tests/stored/baselines/project.json")).unwrap();
        Self::new(&files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect::<Vec<_>>())
    }

    fn path(&self, path: &str) -> SlashPath {
        self.0.cwd().join(path)
    }

    fn read(&self, path: &str) -> String {
        self.0.read_text(&self.path(path), u64::MAX).unwrap()
    }

    fn write(&self, path: &str, text: &str) {
        self.0.write(&self.path(path), text.as_bytes()).unwrap();
    }

    fn replace(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old));
        self.write(path, &self.read(path).replace(old, new));
    }

    fn try_call(&self, tool: &str, params: Value) -> Result<Value, Error> {
        Engine::new(self.0.clone()).call(tool, params).map(|text| serde_json::from_str(&text).unwrap())
    }

    fn call(&self, tool: &str, params: Value) -> Value {
        self.try_call(tool, params).unwrap()
    }
}

/// The field `name` of each item, as text.
fn each(items: &Value, name: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    items.as_array().unwrap().iter().map(|item| text(&item[name])).collect()
}
