//! Commands of two words.

use fallow_host::MemoryHost;

use crate::{json, run};

fn library() -> MemoryHost {
    let section = |title| format!("# {title}\n\n```ts\nimport {{ add }} from 'lib';\nadd(1);\n```\n\n");
    MemoryHost::new(&[
        ("lib/package.json", r#"{"name": "lib", "main": "index.ts"}"#),
        ("lib/index.ts", "export function add(a: number) {}\n"),
        ("lib/README.md", &["One", "Two"].map(section).concat()),
    ])
}

#[test]
fn a_group_alone_prints_its_help() {
    let outcome = run(library(), "docs");
    assert!(outcome.stdout.starts_with("Find the docs that a change makes false\n\nUsage: fallow docs "));
    assert_eq!((outcome.stdout, outcome.exit_code), (run(library(), "docs --help").stdout, 0));
    assert!(run(library(), "docs check -h").stdout.contains("Usage: fallow docs check "));
    assert!(run(library(), "docs chek").stderr.contains("'check'"));
}

#[test]
fn flags_and_the_project_can_stand_before_between_or_after_the_words() {
    for line in [
        "--root lib -f json docs for add",
        "docs --root lib -f json for add",
        "docs for-symbol add --root lib -f json",
        "lib docs -f json for add",
    ] {
        assert_eq!(json(library(), line)["total"], 2, "{line}");
    }
    assert_eq!(json(library(), "docs audit lib -f json")["kind"], "audit_docs");
    assert!(run(library(), "--only dupes docs audit").stderr.contains("before the command `docs audit`"));
    let idle = run(library(), "docs --include-dupes audit lib").stderr;
    assert_eq!(idle, "warning: --include-dupes has no effect on `fallow docs audit`\n");
}

#[test]
fn a_hint_and_the_manifest_spell_both_words() {
    let report = run(library(), "docs --root lib for-symbol add --limit 1").stdout;
    assert!(report.contains("fallow docs for add --offset 1 --limit 1 --root lib"), "{report}");
    let manifest = json(library(), "schema");
    let names = Vec::from_iter(manifest["commands"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()));
    assert!(names.contains(&"docs check") && !names.contains(&"docs"), "{names:?}");
}
