//! The readers that need a project: manifests and their scripts, tool configs, lockfiles, stylesheets, diffs, owners,
//! churn, captures and stack traces.
//!
//! An input is a file's path on one line, then its text. The file joins a small project, and its name chooses the reader.

#![no_main]

use std::sync::Arc;

use fallow_findings::{Collector, DiffSource, GroupBy, Grouping, Scope, ScopeRequest};
use fallow_graph::Session;
use fallow_history::{History, Request};
use fallow_host::{MemoryHost, SlashPath, parallel};
use fallow_project::{Catalogs, Installed, OpenOptions, Project};
use fallow_syntax::{Language, Wanted};

const MAIN: &str = "src/main.js";
const FILES: &[(&str, &str)] = &[
    ("package.json", r#"{"main": "src/main.js", "devDependencies": {"vite": "*", "jest": "*", "tailwindcss": "*"}}"#),
    (MAIN, "export function café(a) {\n  return () => a;\n}\ncafé(1);\n"),
];

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((path, text)) = input.split_once('\n') else { return };
    let host = Arc::new(MemoryHost::new(FILES).with_file(path, text));
    let read = || Project::open(host, &OpenOptions::default()).map(|project| read(project, path, text));
    _ = parallel::with_workers(Some(1), read);
});

fn read(project: Project, path: &str, text: &str) {
    match path {
        "change.diff" => {
            let request = ScopeRequest { diff: Some(DiffSource::File(path.to_owned())), ..ScopeRequest::default() };
            _ = Scope::resolve(&project, &request).map(|scope| scope.contains_file(MAIN));
        }
        "CODEOWNERS" => _ = Grouping::new(&project, GroupBy::Owner).map(|it| it.group_of(&SlashPath::new(MAIN))),
        "churn.json" => {
            _ = History::load(&project, &Request { churn_file: Some(SlashPath::new(path)), ..Request::default() });
        }
        "capture.json" => {
            let session = Session::load(project, Wanted { complexity: true, ..Wanted::NOTHING });
            _ = fallow_captures::read(&session, &session.project.root.join(path), None);
        }
        "stack.txt" => _ = fallow_trace::trace_error(&Session::load(project, Wanted::NOTHING), text, path),
        _ => {
            Installed::new(&project).rules_out_scope("@a/b");
            project.packages.iter().for_each(|package| _ = Catalogs::of(&project, package));
            let session = Session::load(project, fallow_styling::wanted());
            if Language::of(&SlashPath::new(path)).is_some() {
                fallow_styling::analyze(&session, &Collector::new(&session, &[]));
            }
        }
    }
}
