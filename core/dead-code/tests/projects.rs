//! Projects that are too big, or too odd, to write down as a case.

use std::sync::Arc;

use fallow_dead_code::{DeadCodeReport, Options, analyze};
use fallow_graph::Session;
use fallow_host::{Error, MemoryHost, parallel};
use fallow_project::{DiagnosticKind, OpenOptions, Project};
use fallow_syntax::Wanted;

const MANIFEST: (&str, &str) = ("package.json", r#"{ "private": true, "main": "main.ts" }"#);

fn load(host: MemoryHost) -> Result<Session, Error> {
    let project = Project::open(Arc::new(host), &OpenOptions::default())?;
    parallel::with_workers(None, || Session::load(project, Wanted { modules: true, ..Wanted::default() }))
}

fn report(host: MemoryHost) -> DeadCodeReport {
    let session = load(host).unwrap();
    parallel::with_workers(None, || analyze(&session, &Options::default())).unwrap()
}

fn failing(report: &DeadCodeReport) -> usize {
    report.headlines().iter().filter(|finding| finding.fails_from(fallow_project::Severity::Error)).count()
}

fn lines(report: &DeadCodeReport) -> Vec<String> {
    report
        .headlines()
        .iter()
        .map(|line| format!("{} {} {}", line.rule.id, line.path(), line.subject).trim_end().to_owned())
        .collect()
}

/// `main.ts` and the files `0.ts` to `{count - 1}.ts`.
fn numbered(main: &str, count: usize, text: impl Fn(usize) -> String) -> MemoryHost {
    (0..count)
        .fold(MemoryHost::new(&[MANIFEST, ("main.ts", main)]), |host, at| host.with_file(&format!("{at}.ts"), text(at)))
}

#[test]
fn a_name_is_found_through_ten_thousand_barrels() {
    let barrel = |at| match at {
        9_999 => "export const used = 1, spare = 2;".to_owned(),
        _ => format!("export * from './{}';", at + 1),
    };
    let host = numbered("import { used } from './0'; used();", 10_000, barrel);
    assert_eq!(lines(&report(host)), ["unused-export 9999.ts spare"]);
}

#[test]
fn a_clique_lists_its_shortest_cycles_and_counts_the_rest() {
    const SIZE: usize = 60;
    let host = numbered("import './0';", SIZE, |_| (0..SIZE).map(|other| format!("import './{other}';\n")).collect());
    let cycles = report(host).findings.circular_dependencies;
    assert_eq!(cycles.len(), 20);
    for cycle in cycles.iter().map(|finding| &finding.subject) {
        assert_eq!((cycle.length, cycle.tangle_files), (2, SIZE));
        assert_eq!(cycle.tangle_cycles_omitted, SIZE * (SIZE - 1) - SIZE + 1 - 20);
    }
}

#[test]
fn re_exports_and_types_that_lead_in_circles_end() {
    let host = MemoryHost::new(&[
        MANIFEST,
        ("main.ts", "import { x, A } from './a'; declare const a: A; a.next.next.go(x);"),
        ("a.ts", "export { x } from './b'; import { B } from './b'; export class A extends B { stop() {} }"),
        ("b.ts", "export { x } from './a'; import { A } from './a'; type T = T; export class B extends A { next: T; }"),
    ]);
    let found = lines(&report(host));
    assert!(found.contains(&"unused-class-member a.ts A.stop".to_owned()), "{found:?}");
}

#[test]
fn an_id_survives_edits_elsewhere_in_the_file() {
    let id = |text: &str| {
        let host = MemoryHost::new(&[MANIFEST, ("main.ts", "import './a';"), ("a.ts", text)]);
        report(host).findings.unused_exports.pop().unwrap().finding_id
    };
    assert_eq!(id("export const spare = 1;"), id("// new\nconst other = 0;\nexport const spare = 2;"));
    assert_ne!(id("export const spare = 1;"), id("export const renamed = 1;"));
}

#[test]
fn utf16_and_stray_bytes_read_like_clean_text() {
    let code = "import { a } from './a'; a();";
    let utf16: Vec<u8> = format!("\u{feff}{code}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let host = MemoryHost::new(&[MANIFEST])
        .with_file("main.ts", utf16)
        .with_file("a.ts", b"// caf\xe9\nexport const a = 1, b = 2;".to_vec());
    assert_eq!(lines(&report(host)), ["unused-export a.ts b"]);
}

#[test]
fn the_config_adds_entries_leaves_files_out_and_sets_severities() {
    let config = r#"{ // note
        "entry": ["jobs\\*.ts"], "ignorePatterns": ["old", "gen/**", "!gen/kept.ts"], "rules": { "unused-file": "warn" }, }"#;
    let files = ["main.ts", "jobs/a.ts", "old/a.ts", "gen/a.ts", "gen/kept.ts"].map(|path| (path, ""));
    let found = report(MemoryHost::new(&[&[MANIFEST, (".fallowrc.json", config)], &files[..]].concat()));
    assert_eq!((lines(&found), failing(&found)), (vec!["unused-file gen/kept.ts".to_owned()], 0));
}

#[test]
fn a_bad_config_names_the_file_the_cause_and_the_remedy() {
    let error = |text: &str| load(MemoryHost::new(&[(".fallowrc.json", text)])).err().unwrap();
    let misspelt = error(r#"{ "ignorePaterns": [] }"#);
    assert_eq!(misspelt.message, ".fallowrc.json:1:3: unknown key `ignorePaterns`");
    assert_eq!(misspelt.help.unwrap(), "Did you mean `ignorePatterns`?");
    let message = error("{\n  \"rules\": { \"unused-files\": \"loud\" }\n}").message;
    assert!(message.contains("loud") && message.starts_with(".fallowrc.json:2:30:"), "{message}");
}

#[test]
fn a_broken_manifest_is_a_gap_that_only_touches_its_own_package() {
    let host = MemoryHost::new(&[
        ("package.json", r#"{ "main": "main.ts", "workspaces": ["a"] }"#),
        ("main.ts", ""),
        ("dead.ts", ""),
        ("a/package.json", "{ \"main\": "),
        ("a/lib.ts", "import 'left-pad';"),
    ]);
    let session = load(host).unwrap();
    let gaps: Vec<_> = session.diagnostics().into_iter().map(|gap| (gap.path, gap.kind)).collect();
    assert_eq!(gaps, [("a/package.json".to_owned(), DiagnosticKind::InvalidManifest)]);
    let found = analyze(&session, &Options::default());
    assert_eq!(lines(&found), ["unused-file a/lib.ts", "unused-file dead.ts"]);
    assert_eq!(failing(&found), 1);
}

#[test]
fn a_declaration_that_is_exported_twice_is_not_offered_for_deletion() {
    let host = MemoryHost::new(&[
        MANIFEST,
        ("main.ts", "import a from './a'; a();"),
        ("a.ts", "export const a = () => 1; export default a;"),
    ]);
    let finding = report(host).findings.unused_exports.pop().unwrap();
    assert!(finding.subject.export_name == "a" && finding.subject.used_in_file);
}

#[test]
fn an_export_behind_an_unused_re_export_cannot_go_by_itself() {
    let files = [
        MANIFEST,
        ("main.ts", "import './barrel';"),
        ("barrel.ts", "export { a } from './a';"),
        ("a.ts", "export const a = 1;"),
    ];
    let findings = report(MemoryHost::new(&files)).findings.unused_exports;
    let fixable: Vec<_> = findings
        .iter()
        .map(|finding| (finding.subject.location.path.as_str(), finding.actions[0].auto_fixable))
        .collect();
    assert_eq!(fixable, [("a.ts", false), ("barrel.ts", true)]);
}
