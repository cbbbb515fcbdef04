//! The health report, through `check_health` and the bare run.

mod coverage;
mod limits;
mod score;

use serde_json::{Value, json};

use super::{Checkout, each};

fn stored(path: &str) -> String {
    std::fs::read_to_string(format!("{}/../../tests/stored/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The project on which Vitest recorded the stored coverage, and of which the stored snapshots were taken.
fn prices() -> Checkout {
    let files: std::collections::BTreeMap<String, String> =
        serde_json::from_str(&stored("coverage/project.json")).unwrap();
    Checkout::new(&Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), text.as_str()))))
}

/// A function with `paths` as its cyclomatic complexity, and one less as its cognitive.
fn branchy(name: &str, paths: usize) -> String {
    let branches: String = (1..paths).map(|case| format!("  if (a === {case}) return '{name}{case}';\n")).collect();
    format!("export function {name}(a) {{\n{branches}}}\n")
}

/// The named fields of each item, between spaces; `-` for one that is absent.
fn rows(items: &Value, fields: &[&str]) -> Vec<String> {
    let columns: Vec<_> = fields.iter().map(|field| each(items, field)).collect();
    let row =
        |at: usize| Vec::from_iter(columns.iter().map(|column| column[at].as_str())).join(" ").replace("null", "-");
    (0..columns[0].len()).map(row).collect()
}

impl Checkout {
    fn health(&self, params: Value) -> Value {
        self.call("check_health", params)
    }

    fn configure(&self, health: Value) {
        self.write(".fallowrc.json", &json!({ "health": health }).to_string());
    }
}
