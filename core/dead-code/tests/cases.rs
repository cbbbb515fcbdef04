//! Runs each project in `tests/cases` and compares its whole answer.
//!
//! A case is a description, then sections that each start with a `-- path --` line. `expect` lists the findings, one
//! a line; `options` may name rules to turn on; every other section is a file. `CASE=name` runs the cases whose name
//! contains that.

mod archive;

use std::collections::BTreeSet;
use std::fs;
use std::sync::Arc;

use archive::sections;
use fallow_dead_code::{Options, RULES, analyze};
use fallow_findings::{Confidence, Headline};
use fallow_graph::Session;
use fallow_host::{MemoryHost, parallel};
use fallow_project::{OpenOptions, Project};
use fallow_syntax::Wanted;

/// The kinds that every case must list in full. Any other is compared only in a case that expects one of its kind.
const CORE_KINDS: &[&str] = &[
    "unused-file",
    "unused-export",
    "unused-type",
    "unused-dependency",
    "unlisted-dependency",
    "unresolved-import",
    "unused-enum-member",
    "unused-class-member",
    "circular-dependency",
];

fn describe(finding: &Headline) -> String {
    match finding.rule.id {
        "unlisted-dependency" => format!("unlisted-dependency {}", finding.subject),
        "unused-dev-dependency" | "unused-optional-dependency" => {
            format!("unused-dependency {} {}", finding.path(), finding.subject)
        }
        id => format!("{id} {} {}", finding.path(), finding.subject).trim_end().to_owned(),
    }
}

/// A finding is written with ` (low)` only in a case that expects some finding so.
fn answer(
    files: &[(&str, String)],
    expected: &BTreeSet<String>,
    options: &str,
    line_end: &str,
    mark: &str,
) -> BTreeSet<String> {
    let saved = |text: &str| format!("{mark}{}", text.replace('\n', line_end));
    let host = files.iter().fold(MemoryHost::default(), |host, (path, text)| host.with_file(path, saved(text)));
    let has = |option: &str| options.split_whitespace().any(|word| word == option);
    let open = OpenOptions { production: Some(has("production")), ..OpenOptions::default() };
    let session =
        Session::load(Project::open(Arc::new(host), &open).unwrap(), Wanted { modules: true, ..Wanted::default() });
    let only = RULES.iter().map(|rule| rule.flag).filter(|flag| has(flag)).collect();
    let report = analyze(
        &session,
        &Options { only, show_cascade: has("show-cascade"), include_entry_exports: has("include-entry-exports") },
    );

    let shows_confidence = has("confidence") || expected.iter().any(|line| line.ends_with(" (low)"));
    let findings = report.headlines().into_iter().filter(|finding| finding.rule.id != "circular-dependency");
    let lines = findings.map(|finding| {
        describe(&finding) + if shows_confidence && finding.confidence == Confidence::Low { " (low)" } else { "" }
    });
    let cycles = report.findings.circular_dependencies.iter().map(|cycle| {
        let files: BTreeSet<&str> = cycle.subject.files.iter().map(|file| file.as_str()).collect();
        format!("circular-dependency {}", Vec::from_iter(files).join(" "))
    });
    let is_compared = |line: &String| {
        let kind = line.split(' ').next().unwrap();
        CORE_KINDS.contains(&kind) || expected.iter().any(|other| other.split(' ').next() == Some(kind))
    };
    lines.chain(cycles).filter(is_compared).collect()
}

#[test]
fn every_case_gives_its_whole_answer_however_its_files_are_saved() {
    let filter = std::env::var("CASE").unwrap_or_default();
    let (mut ran, mut problems) = (0, Vec::new());
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_string_lossy();
        if !name.contains(&filter) {
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        let (notes, files): (Vec<_>, Vec<_>) =
            sections(&text).into_iter().partition(|(name, _)| matches!(*name, "expect" | "options"));
        let note = |wanted: &str| notes.iter().find(|(name, _)| *name == wanted).map_or("", |(_, body)| body.as_str());
        let expected: BTreeSet<String> =
            note("expect").lines().filter(|line| !line.is_empty()).map(str::to_owned).collect();
        assert!(!expected.is_empty(), "{name} expects nothing, so it would pass if nothing were analyzed");
        for (style, line_end, mark) in [("", "\n", ""), (" (BOM, CRLF)", "\r\n", "\u{feff}")] {
            let actual =
                parallel::with_workers(Some(1), || answer(&files, &expected, note("options"), line_end, mark)).unwrap();
            problems.extend(expected.difference(&actual).map(|line| format!("{name}{style}: missing {line}")));
            problems.extend(actual.difference(&expected).map(|line| format!("{name}{style}: extra {line}")));
            if actual != expected {
                break;
            }
        }
        ran += 1;
    }
    problems.sort();
    assert!(ran > 0 && problems.is_empty(), "{ran} cases ran\n{}", problems.join("\n"));
}
