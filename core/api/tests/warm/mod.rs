//! A warm engine answers as a cold one does, whatever happens to the project between calls.

use std::collections::BTreeMap;
use std::sync::Arc;

use fallow_api::Engine;
use fallow_host::{Host, MemoryHost};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::archive::sections;

type Files = BTreeMap<String, String>;

const SEEDS: u64 = 12;
const STEPS: usize = 10;

fn cases() -> Vec<Files> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let files_of = |text: String| {
        let files = sections(&text).into_iter().filter(|(name, _)| !matches!(*name, "expect" | "options"));
        files.map(|(name, body)| (name.to_owned(), body)).collect()
    };
    paths.iter().map(|path| files_of(std::fs::read_to_string(path).unwrap())).collect()
}

fn edit(rng: &mut Rng, files: &mut Files, cases: &[Files]) {
    let (path, text) = rng.choice(files.clone()).unwrap();
    let (other_path, other_text) = rng.choice(files.clone()).unwrap();
    let lines: Vec<&str> = text.lines().collect();
    match rng.u8(..9) {
        0 => *files = cases[rng.usize(..cases.len())].clone(),
        1 if files.len() > 2 => drop(files.remove(&path)),
        2 => drop(files.insert(format!("src/new{}.{}", rng.u8(..3), rng.choice(["ts", "js", "vue"]).unwrap()), text)),
        3 => files.extend([(path, other_text), (other_path, text)]),
        // The same size, and other meaning.
        4 => drop(files.insert(path, text.replacen("export", "//port", 1))),
        5 => drop(files.insert(path, lines[rng.usize(..=lines.len())..].join("\n"))),
        6 => drop(
            files
                .insert("package.json".to_owned(), json!({ "main": path, "dependencies": { "vue": "3" } }).to_string()),
        ),
        7 => drop(
            files.insert("tsconfig.json".to_owned(), json!({ "compilerOptions": { "baseUrl": "src" } }).to_string()),
        ),
        _ => {
            let key = rng.choice(["entry", "ignorePatterns"]).unwrap();
            files.insert(".fallowrc.json".to_owned(), json!({ key: [path] }).to_string());
        }
    }
}

fn request(rng: &mut Rng, files: &Files) -> (&'static str, Value) {
    let requests = [
        ("analyze", json!({ "show_cascade": true })),
        ("analyze", json!({ "production": true })),
        ("find_dupes", json!({ "min_tokens": 5, "min_lines": 1 })),
        ("check_health", json!({ "max_cyclomatic": 0 })),
        ("combined", json!({})),
        ("list_suppressions", json!({})),
        ("project_info", json!({})),
        ("fix_preview", json!({})),
        ("trace_file", json!({ "file": rng.choice(files.keys()) })),
    ];
    rng.choice(requests).unwrap()
}

#[test]
fn warm_answers_equal_cold_ones_after_random_edits() {
    let (cases, mut answered) = (cases(), 0);
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let host = Arc::new(MemoryHost::default());
        let (warm, cold) = (Engine::warm(host.clone()), Engine::new(host.clone()));
        let (mut files, mut on_disk) = (cases[rng.usize(..cases.len())].clone(), Files::new());
        for step in 0..STEPS {
            on_disk.keys().for_each(|path| host.remove(&host.cwd().join(path)).unwrap());
            files.iter().for_each(|(path, text)| host.write(&host.cwd().join(path), text.as_bytes()).unwrap());
            on_disk = files.clone();
            let (tool, params) = request(rng, &files);
            let answer = warm.call(tool, params.clone());
            answered += usize::from(answer.is_ok());
            assert_eq!(answer, cold.call(tool, params), "seed {seed}, step {step}, {tool}");
            edit(rng, &mut files, &cases);
        }
    }
    assert!(answered > SEEDS as usize * STEPS / 2, "most calls failed, so little was compared");
}

#[test]
fn the_environment_turns_the_store_off() {
    let has_store = |value| {
        Engine::warm(Arc::new(MemoryHost::default().with_env("FALLOW_MCP_WARM_SESSION", value)))
            .context()
            .store
            .is_some()
    };
    assert_eq!(["", "1", "0", "false", "OFF", "no"].map(has_store), [true, true, false, false, false, false]);
}
