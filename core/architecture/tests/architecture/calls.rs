//! What a callee pattern matches.

use serde_json::json;

use crate::{findings, project, refusal, two_zones};

fn forbidden(pattern: &str, file: &str, code: &str) -> Vec<String> {
    let mut config = two_zones();
    config["boundaries"]["calls"] = json!({ "forbidden": [{ "from": "ui", "callee": pattern }] });
    let own = "export { exec as run } from 'node:child_process'; export const fetch = () => {}; console.log()";
    let files = [(&*format!("src/ui/{file}"), code), ("src/db/own.ts", own)];
    findings(project(&config, &files), "boundary_call_violations", "callee")
}

#[test]
fn a_pattern_matches_however_the_call_is_spelled() {
    for (pattern, code, callee) in [
        ("console.*", "console.log()", "console.log"),
        ("console.*", "window.console?.['warn']()", "window.console.warn"),
        ("console.log", "const { log } = console; log()", "log"),
        ("console.log", "console.log.apply(console, [])", "console.log.apply"),
        ("window.alert", "alert()", "alert"),
        ("window.*", "window.scroll(); scroll()", "window.scroll"),
        ("Date", "new Date(); Date.now()", "new Date"),
        ("child_process.*", "import { exec as run } from 'node:child_process'; run()", "run"),
        ("node:child_process.exec", "import cp from 'child_process'; cp.exec()", "cp.exec"),
        ("child_process.exec", "const { exec } = require('child_process'); exec()", "exec"),
        ("child_process.exec", "import { run } from '../db/own'; run()", "run"),
        ("fs.*", "import { rm } from 'fs/promises'; rm()", "rm"),
        ("axios", "import http from 'axios'; http()", "http"),
        ("fetch", "import fetch from 'node-fetch'; fetch()", "fetch"),
        ("db.*", "const db = open(); db.query()", "db.query"),
        ("*.query", "pool().query(); query()", "(...).query"),
        ("sql", "sql`select 1`", "sql"),
    ] {
        assert_eq!(forbidden(pattern, "a.ts", code), [callee], "{pattern} in {code}");
    }
}

#[test]
fn a_namesake_is_not_the_global() {
    for (pattern, code) in [
        ("console.*", "function f(console) { console.log() }"),
        ("console.*", "const console = logger; console.log()"),
        ("console.*", "terminal.console.log(); consoles.log(); 'console.log()' // console.log()"),
        ("fetch", "import { fetch } from '../db/own'; fetch(); api.fetch(); fetchAll()"),
        ("fetch", "function f(window) { window.fetch() }"),
    ] {
        assert_eq!(forbidden(pattern, "a.ts", code), [""; 0], "{pattern} in {code}");
    }
}

#[test]
fn calls_in_components_count_once() {
    let vue = "<script setup>console.log()</script><template><a @click=\"console.warn()\" /></template>";
    let svelte = "<script>console.log()</script><a onclick={() => console.warn()}>a</a>";
    for (file, code) in [("a.vue", vue), ("a.svelte", svelte)] {
        assert_eq!(forbidden("console.*", file, code), ["console.log", "console.warn"], "{file}");
    }
}

#[test]
fn the_boundary_comment_hides_a_call() {
    let code = "// fallow-ignore-next-line boundary-violation\nconsole.log()\nconsole.warn()";
    assert_eq!(forbidden("console.*", "a.ts", code), ["console.warn"]);
}

#[test]
fn a_pattern_that_is_a_glob_is_refused() {
    for pattern in ["*", "con*", "a.*.b", "*.a.*", ""] {
        let mut config = two_zones();
        config["boundaries"]["calls"] = json!({ "forbidden": [{ "from": "ui", "callee": [pattern] }] });
        assert!(refusal(project(&config, &[]), "dead-code").contains(&format!("`{pattern}` is not a callee pattern")));
    }
}
