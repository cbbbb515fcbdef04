//! Zones and rule packs through the command line, on projects held in memory.

mod calls;
mod imports;
mod packs;
mod zones;

use std::sync::Arc;

use fallow_cli::{Outcome, Terminal};
use fallow_host::MemoryHost;
use serde_json::{Value, json};

/// A project with the zones `ui` and `db`, of which `ui` may import no other.
fn two_zones() -> Value {
    json!({ "boundaries": {
        "zones": [{ "name": "ui", "patterns": ["src/ui/**"] }, { "name": "db", "patterns": ["src/db/**"] }],
        "rules": [{ "from": "ui" }],
    } })
}

fn project(config: &Value, files: &[(&str, &str)]) -> MemoryHost {
    let host = MemoryHost::new(&[("package.json", r#"{"name": "shop"}"#), (".fallowrc.json", &format!("{config:#}"))]);
    files.iter().fold(host, |host, (path, text)| host.with_file(path, *text))
}

fn run(host: MemoryHost, line: &str) -> Outcome {
    let args = line.split(' ').map(str::to_owned).collect();
    fallow_cli::run(Arc::new(host), args, &Terminal::default(), Arc::new(|_: &str| {}))
}

fn report(host: MemoryHost, line: &str) -> Value {
    let outcome = run(host, &format!("{line} --format json"));
    assert_ne!(outcome.exit_code, 2, "{}", outcome.stdout);
    serde_json::from_str(&outcome.stdout).unwrap()
}

/// The message and the remedy of a run that must end with exit code 2.
fn refusal(host: MemoryHost, line: &str) -> String {
    let outcome = run(host, line);
    assert_eq!(outcome.exit_code, 2, "{}", outcome.stdout);
    outcome.stderr
}

/// Each item as its `fields`, less those that it lacks.
fn rows(items: &Value, fields: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string().replace('"', ""), str::to_owned);
    let row =
        |item: &Value| fields.split(' ').filter_map(|field| item.get(field)).map(text).collect::<Vec<_>>().join(" ");
    items.as_array().into_iter().flatten().map(row).collect()
}

fn findings(host: MemoryHost, array: &str, fields: &str) -> Vec<String> {
    rows(&report(host, "dead-code")[array], fields)
}
