//! The gates of `fallow security`, and what a capture adds to it.

use serde_json::Value;

use super::{Sandbox, paths};

const MAIN: &str = "import { show } from './show.js';\nshow(localStorage.note);\n";
const SHOW: &str = "export function show(text) {\n  document.body.innerHTML = text;\n}\n";

fn site() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("package.json", r#"{"private": true, "type": "module", "main": "main.js", "workspaces": ["libs/*"]}"#);
    sandbox.write("main.js", MAIN);
    sandbox.write("show.js", SHOW);
    sandbox.write("libs/a/idle.js", "eval(location.hash);\n");
    sandbox.commit();
    sandbox
}

fn security(sandbox: &Sandbox, flags: &str) -> (Value, i32) {
    let output = sandbox.run(env!("CARGO_BIN_EXE_fallow"), "repo", &format!("security -f json {flags}"), &[]);
    (serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}")), output.status.code().unwrap())
}

#[track_caller]
fn assert_gate(sandbox: &Sandbox, mode: &str, expected: &[&str]) {
    let (report, code) = security(sandbox, &format!("--gate {mode} --changed-since HEAD"));
    assert_eq!(paths(&report, "security_findings"), expected);
    assert_eq!((code, &report["gate"]["new_count"]), (if expected.is_empty() { 0 } else { 8 }, &expected.len().into()));
}

#[test]
fn a_known_candidate_passes_until_it_is_edited_or_gains_a_source() {
    let sandbox = site();
    assert_gate(&sandbox, "new", &[]);
    sandbox.write("show.js", &format!("// Moved down.\n{SHOW}"));
    sandbox.git("mv libs/a/idle.js libs/a/moved.js");
    assert_gate(&sandbox, "new", &[]);
    sandbox.write("show.js", &SHOW.replace("= text", "= text + text"));
    assert_gate(&sandbox, "new", &["show.js"]);
    sandbox.write("show.js", SHOW);
    sandbox.write("main.js", &MAIN.replace("localStorage.note", "location.hash"));
    assert_gate(&sandbox, "new", &["show.js"]);
    assert_gate(&sandbox, "newly-reachable", &[]);
}

#[test]
fn a_check_that_is_deleted_makes_a_new_candidate() {
    let sandbox = site();
    let guarded = "export function run() {\n  if (!/^\\d+$/.test(location.hash)) return;\n  eval(location.hash);\n}\n";
    sandbox.write("run.js", guarded);
    sandbox.commit();
    sandbox.write("run.js", "export function run() {\n  eval(location.hash);\n}\n");
    assert_gate(&sandbox, "new", &["run.js"]);
}

#[test]
fn an_import_makes_an_untouched_file_newly_reachable() {
    let sandbox = site();
    sandbox.write("main.js", &format!("{MAIN}import './libs/a/idle.js';\n"));
    assert_gate(&sandbox, "newly-reachable", &["libs/a/idle.js"]);
    assert_gate(&sandbox, "new", &[]);
    assert_eq!(security(&sandbox, "--gate newly-reachable --changed-since HEAD --workspace b").1, 0);
    assert_eq!(security(&sandbox, "--gate new --changed-since no-such-ref").1, 2);
}

#[test]
fn a_scope_narrows_the_candidates() {
    let sandbox = site();
    sandbox.write("libs/a/new.js", "");
    sandbox.write("show.js", &format!("{SHOW}\n"));
    for (flags, path) in [
        ("--workspace a", "libs/a/idle.js"),
        ("--changed-workspaces HEAD", "libs/a/idle.js"),
        ("--changed-since HEAD", "show.js"),
    ] {
        assert_eq!(paths(&security(&sandbox, flags).0, "security_findings"), [path], "{flags}");
    }
}

#[test]
fn a_capture_puts_what_ran_first() {
    let sandbox = site();
    let code = "import { createHash } from 'node:crypto';\nexport function cold() {\n  createHash('md5');\n}\n\
        function hot() {\n  createHash('md5');\n}\nfor (let n = 0; n < 200; n++) hot();\n";
    sandbox.write("main.js", code);
    assert!(sandbox.run("node", "repo", "main.js", &[("NODE_V8_COVERAGE", "../captures")]).status.success());
    let (report, _) = security(&sandbox, "--file main.js --runtime-coverage ../captures");
    let findings = report["security_findings"].as_array().unwrap();
    let calls = findings.iter().map(|it| (it["line"].as_u64(), it["runtime"]["invocations"].as_u64()));
    assert_eq!(Vec::from_iter(calls), [(Some(6), Some(200)), (Some(3), Some(0))]);
}
