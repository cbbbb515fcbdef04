//! The rounds of `fallow watch`. The waiting between them is Node's, and is tested end to end.

use std::sync::Arc;

use fallow_cli::{Outcome, Terminal, Watcher};
use fallow_host::{Host, MemoryHost};

use crate::{run, shop};

struct Watching {
    host: Arc<MemoryHost>,
    watcher: Watcher,
    line: &'static str,
    terminal: Terminal,
}

impl Watching {
    fn new(host: MemoryHost, line: &'static str) -> Self {
        Self { host: Arc::new(host), watcher: Watcher::default(), line, terminal: Terminal::default() }
    }

    fn round(&self, touched: &[&str]) -> Outcome {
        let touched: Vec<String> = touched.iter().map(|path| self.host.cwd().join(path).to_string()).collect();
        self.watcher.run(
            self.host.clone(),
            shlex::split(self.line).unwrap(),
            &self.terminal,
            Arc::new(|_| ()),
            &touched,
        )
    }

    fn edit(&self, path: &str, text: &str) -> Outcome {
        self.host.write(&self.host.cwd().join(path), text.as_bytes()).unwrap();
        self.round(&[path])
    }
}

fn changed_lines(outcome: &Outcome) -> Vec<String> {
    let rows = outcome.stdout.lines().map(|line| line.split_whitespace().take(2).collect::<Vec<_>>().join(" "));
    rows.filter(|row| row.starts_with("+ ") || row.starts_with("- ")).collect()
}

fn assert_silent(outcome: &Outcome) {
    assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str()), ("", ""));
    assert!(!outcome.watched.is_empty());
}

#[test]
fn a_round_is_the_bare_run_and_then_what_is_new_and_gone() {
    let watching = Watching::new(shop(), "watch");
    let first = watching.round(&[]);
    assert_eq!(first.stdout, run(shop(), "").stdout);
    assert_eq!(first.watched, ["/project", "/project/src"]);

    let main = "import { cart } from './cart';\nimport { bill } from './bill';\nimport './old';\nimport './lost';\ncart(bill);";
    assert_eq!(changed_lines(&watching.edit("src/main.ts", main)), ["+ src/main.ts:4", "- src/old.ts"]);
    let moved = watching.edit("src/main.ts", &format!("\n\n{main}"));
    assert!(moved.stdout.contains("No finding is new"), "{}", moved.stdout);

    watching.host.write(&watching.host.cwd().join("lib/deep/new.ts"), b"").unwrap();
    let grown = watching.round(&["lib"]);
    assert_eq!(changed_lines(&grown), ["+ lib/deep/new.ts"]);
    assert!(grown.watched.contains(&"/project/lib/deep".to_owned()));
}

#[test]
fn what_the_analysis_ignores_or_wrote_shows_nothing() {
    let host = shop().with_file(".gitignore", "*.gen.ts\nout\n").with_file("out/a.ts", "").with_file("run.log", "");
    let watching = Watching::new(host, "watch --json-file report.json");
    assert_eq!(watching.round(&[]).watched, ["/project", "/project/src"]);
    assert_silent(&watching.round(&["report.json", "src/main.ts", "."]));
    for path in ["run.log", "src/a.gen.ts", "out/a.ts", "node_modules/a/index.js"] {
        assert_silent(&watching.edit(path, "export const changed = 1;"));
    }
}

#[test]
fn a_broken_config_is_an_error_until_it_is_mended() {
    let watching = Watching::new(shop().with_file(".fallowrc.json", "{ nope"), "watch");
    assert!(watching.round(&[]).stderr.starts_with("error: "));
    assert!(watching.edit(".fallowrc.json", "{}").stdout.contains("src/old.ts"));
    assert!(watching.edit(".fallowrc.json", r#"{"extends": "./base.json"}"#).stderr.contains("base.json"));
    let mended = watching.edit("base.json", r#"{"entry": ["src/old.ts"]}"#);
    assert_eq!(changed_lines(&mended), ["- src/old.ts"]);
}

#[test]
fn json_is_a_line_for_each_round() {
    let watching = Watching::new(shop(), "watch --format json");
    watching.round(&[]);
    let outcome = watching.edit("src/new.ts", "");
    let report: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(report["dead_code"]["unused_files"].as_array().unwrap().len(), 2);
    assert!(outcome.stderr.contains("src/new.ts"));
}

#[test]
fn only_a_terminal_is_cleared() {
    for (line, stdout_is_tty, clears) in
        [("watch", true, true), ("watch --no-clear", true, false), ("watch", false, false)]
    {
        let watching =
            Watching { terminal: Terminal { stdout_is_tty, ..Terminal::default() }, ..Watching::new(shop(), line) };
        assert_eq!(watching.round(&[]).stdout.starts_with("\x1b[2J"), clears, "{line}");
    }
}

#[test]
fn a_mistake_in_the_command_ends_the_watch() {
    for line in ["watch --root nowhere", "watch --diff-stdin", "watch --skip dead-code,dupes,health", "watch --nope"] {
        let outcome = Watching::new(shop(), line).round(&[]);
        assert_eq!((outcome.exit_code, outcome.watched.len()), (2, 0), "{line}");
    }
    assert!(run(shop(), "watch").stderr.contains("npm package"));
}
