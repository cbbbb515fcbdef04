//! `fallow fix` and its tools: consent, scope and the report.

use std::sync::{Arc, Mutex};

use fallow_api::Engine;
use fallow_cli::{Outcome, Terminal};
use fallow_host::{Host, MemoryHost};
use serde_json::{Value, json};

const BEFORE: &str = "export const used = 1;\nexport const dead = 2;\n";
const AFTER: &str = "export const used = 1;\n";
const DIFF: &str = "--- a/a.ts\n+++ b/a.ts\n@@ -1,2 +1 @@\n export const used = 1;\n-export const dead = 2;\n";

fn project() -> MemoryHost {
    MemoryHost::new(&[
        ("package.json", r#"{ "main": "main.ts" }"#),
        ("main.ts", "import { used } from './a';\nconsole.log(used);\n"),
        ("a.ts", BEFORE),
    ])
}

fn text(host: &MemoryHost, path: &str) -> String {
    host.read_text(&host.cwd().join(path), u64::MAX).unwrap()
}

/// Also gives what was written to stderr along the way.
fn fallow(host: &Arc<MemoryHost>, line: &str, on_terminal: bool) -> (Outcome, String) {
    let terminal = Terminal { stdout_is_tty: on_terminal, stderr_is_tty: on_terminal, columns: None };
    let shown = Arc::new(Mutex::new(String::new()));
    let sink = shown.clone();
    let args = line.split(' ').map(str::to_owned).collect();
    let outcome =
        fallow_cli::run(host.clone(), args, &terminal, Arc::new(move |text| sink.lock().unwrap().push_str(text)));
    (outcome, shown.lock().unwrap().clone())
}

#[test]
fn off_a_terminal_it_needs_a_flag() {
    let host = Arc::new(project().with_input("y\n"));
    let (outcome, _) = fallow(&host, "fix", false);
    assert_eq!((outcome.exit_code, text(&host, "a.ts").as_str()), (2, BEFORE));
    assert!(outcome.stderr.contains("--dry-run") && outcome.stderr.contains("--yes"), "{}", outcome.stderr);
}

#[test]
fn on_a_terminal_it_shows_the_plan_and_asks() {
    for (answer, expected) in [("y\n", AFTER), ("\n", BEFORE), ("", BEFORE)] {
        let host = Arc::new(project().with_input(answer).with_env("NO_COLOR", "1"));
        let (outcome, shown) = fallow(&host, "fix", true);
        assert!(shown.ends_with(&format!("{DIFF}\nWrite the changes to 1 file? [y/N] ")), "{shown}");
        assert_eq!((outcome.exit_code, text(&host, "a.ts").as_str()), (0, expected));
    }
}

#[test]
fn a_dry_run_shows_a_diff_and_writes_nothing() {
    let host = Arc::new(project());
    let (outcome, _) = fallow(&host, "fix --dry-run --yes --no-create-config", false);
    let rest = "\nWould fix  1\n  a.ts:2  remove export dead\n\nNo file was changed. To fix 1 finding in 1 file: fallow fix --yes --no-create-config\n";
    assert_eq!((outcome.stdout, text(&host, "a.ts").as_str()), (format!("{DIFF}{rest}"), BEFORE));
}

#[test]
fn the_tools_preview_and_apply() {
    let host = Arc::new(project());
    let call = |tool| serde_json::from_str::<Value>(&Engine::new(host.clone()).call(tool, json!({})).unwrap()).unwrap();
    let summary = |report: Value| json!([report["dry_run"], report["total_fixed"], report["fixes"], report["diff"]]);
    let mut fix = json!({ "type": "remove_export", "path": "a.ts", "line": 2, "name": "dead" });
    assert_eq!(summary(call("fix_preview")), json!([true, 0, [fix], DIFF]));
    fix["applied"] = true.into();
    assert_eq!(summary(call("fix_apply")), json!([false, 1, [fix], DIFF]));
    assert_eq!(summary(call("fix_apply")), json!([false, 0, [], ""]));
}

#[test]
fn a_scope_holds_through_every_round() {
    let lines = "export const first = 1;\nexport const used = 2;\nexport const outside = 3;\n";
    let diff = "--- a/a.ts\n+++ b/a.ts\n@@ -0,0 +1,2 @@\n+export const first = 1;\n+export const used = 2;\n";
    let host = Arc::new(project().with_file("a.ts", lines).with_input(diff));
    fallow(&host, "fix --yes --diff-stdin", false);
    assert_eq!(text(&host, "a.ts"), "export const used = 2;\nexport const outside = 3;\n");
}

#[test]
fn what_the_config_hides_is_left_alone() {
    for config in [r#"{ "rules": { "unused-exports": "off" } }"#, r#"{ "ignoreFindings": ["a.ts"] }"#] {
        let host = Arc::new(project().with_file(".fallowrc.json", config));
        let (outcome, _) = fallow(&host, "fix --yes", false);
        assert_eq!((outcome.stdout.as_str(), text(&host, "a.ts").as_str()), ("✓ Nothing to fix\n", BEFORE));
    }
}
