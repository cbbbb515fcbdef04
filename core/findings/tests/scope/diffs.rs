//! `--diff-file` and `--diff-stdin`.

use fallow_findings::scope::NotAppliedReason;
use fallow_findings::{DiffSource, Place, Scope, ScopeRequest};
use fallow_host::{MemoryHost, SlashPath};

use crate::{CYCLE, EXPORT, finding, open, open_at};

const FILES: [&str; 4] = ["src/a.ts", "src/b.ts", "src/café au lait.ts", "src/with space.ts"];
const HUNK: &str = "@@ -1,2 +1,3 @@ function f() {\n one\n+two\n three\n";

fn host(diff: impl Into<Vec<u8>>) -> MemoryHost {
    MemoryHost::new(&FILES.map(|path| (path, ""))).with_file("package.json", "{}").with_file("pr.diff", diff)
}

fn request() -> ScopeRequest {
    ScopeRequest { diff: Some(DiffSource::File("pr.diff".to_owned())), ..ScopeRequest::default() }
}

fn scope(diff: impl Into<Vec<u8>>) -> Scope {
    Scope::resolve(&open(host(diff)), &request()).unwrap()
}

fn lines(scope: &Scope) -> Vec<String> {
    let places = FILES.iter().flat_map(|path| (1..=9).map(move |line| Place::line(&SlashPath::new(path), line)));
    let kept = places.filter(|place| scope.contains(&finding(&EXPORT, vec![place.clone()])));
    kept.map(|place| format!("{}:{}", place.path, place.line.unwrap())).collect()
}

fn touched(scope: &Scope) -> Vec<&'static str> {
    FILES.into_iter().filter(|path| scope.contains_file(path)).collect()
}

#[test]
fn every_way_to_name_a_file_leads_to_it() {
    for (header, file) in [
        ("diff --git a/src/a.ts b/src/a.ts\nindex 1..2 100644\n--- a/src/a.ts\n+++ b/src/a.ts", FILES[0]),
        ("diff --git src/a.ts src/a.ts\n--- src/a.ts\n+++ src/a.ts", FILES[0]),
        ("diff --git i/src/a.ts w/src/a.ts\n--- i/src/a.ts\n+++ w/src/a.ts", FILES[0]),
        ("--- /tmp/old/src/a.ts\t2024-01-01 10:00:00\n+++ /tmp/new/src/a.ts\t2024-01-02 10:00:00", FILES[0]),
        ("--- src/a.ts.orig\n+++ /project/src/a.ts", FILES[0]),
        ("--- src/a.ts.orig\n+++ ./src/a.ts", FILES[0]),
        ("Index: src\\a.ts\n=====\n--- src\\a.ts\t(revision 1)\n+++ src\\a.ts\t(working copy)", FILES[0]),
        ("--- a/src/with space.ts\t\n+++ b/src/with space.ts\t", FILES[3]),
        ("--- /dev/null\n+++ \"b/src/caf\\303\\251 au lait.ts\"\t", FILES[2]),
    ] {
        assert_eq!(lines(&scope(format!("{header}\n{HUNK}"))), [format!("{file}:2")], "{header}");
    }
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    let plain = format!("--- a/src/a.ts\n+++ b/src/a.ts\n{HUNK}");
    let marked = format!("\u{feff}{}", plain.replace('\n', "\r\n"));
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [plain.as_bytes(), b" caf\xe9\n"].concat();
    for bytes in [marked.clone().into_bytes(), utf16, latin1] {
        assert_eq!(lines(&scope(bytes)), ["src/a.ts:2"]);
    }
    let request = ScopeRequest { diff: Some(DiffSource::Input), ..ScopeRequest::default() };
    let scope = Scope::resolve(&open(host("").with_input(&marked)), &request).unwrap();
    assert_eq!(lines(&scope), ["src/a.ts:2"]);
    assert_eq!(scope.outcomes()["diff-filter"].requested, "--diff-stdin");
}

#[test]
fn text_that_looks_like_a_header_stays_content() {
    let scope = scope(
        "--- a/src/a.ts\n+++ b/src/a.ts\n@@ -1,3 +1,3 @@\n\n--- a/src/b.ts\n+++ b/src/b.ts\n-end\n\\ No newline at end of file\n\
         +end\n--- a/src/b.ts\n+++ b/src/b.ts\n@@ -4,0 +5 @@\n+five\n",
    );
    assert_eq!(lines(&scope), ["src/a.ts:2", "src/a.ts:3", "src/b.ts:5"]);
    assert_eq!(scope.outcomes()["diff-filter"].scope_size, Some(3));
}

#[test]
fn files_without_hunks_are_touched() {
    let scope = scope(
        "diff --git a/src/old name.ts b/src/with space.ts\nsimilarity index 100%\nrename from src/old name.ts\n\
         rename to src/with space.ts\n\
         diff --git a/src/a.ts b/src/b.ts\nsimilarity index 100%\ncopy from src/a.ts\ncopy to src/b.ts\n\
         diff --git \"a/src/caf\\303\\251 au lait.ts\" \"b/src/caf\\303\\251 au lait.ts\"\nnew file mode 100644\n\
         diff --git a/logo.png b/logo.png\nindex 1..2 100644\nBinary files a/logo.png and b/logo.png differ\n",
    );
    assert_eq!(touched(&scope), FILES[1..]);
    assert!(lines(&scope).is_empty());
}

#[test]
fn a_later_patch_moves_the_lines_of_an_earlier_one() {
    let mail = |patch: &str| {
        format!("From 1 Mon Sep 17\nSubject: x\n\n- a list\n---\n src/a.ts | 2 +\n\n{patch}-- \n2.47.3\n\n")
    };
    let first = mail("diff --git a/src/a.ts b/src/a.ts\n--- a/src/a.ts\n+++ b/src/a.ts\n@@ -2,0 +3,3 @@\n+x\n+y\n+z\n");
    let second = mail(
        "diff --git a/src/a.ts b/src/b.ts\nrename from src/a.ts\nrename to src/b.ts\n--- a/src/a.ts\n+++ b/src/b.ts\n\
         @@ -0,0 +1,2 @@\n+p\n+q\n@@ -4 +5,0 @@\n-y\n",
    );
    assert_eq!(lines(&scope(first + &second)), ["src/b.ts:1", "src/b.ts:2", "src/b.ts:5", "src/b.ts:6"]);
}

#[test]
fn each_kind_of_finding_meets_the_diff_in_its_own_way() {
    let scope = scope(format!("--- a/src/a.ts\n+++ b/src/a.ts\n{HUNK}"));
    let [a, b, manifest, other] = ["src/a.ts", "src/b.ts", "package.json", "lib/package.json"].map(SlashPath::new);
    let span = |first, last| Place { end_line: Some(last), ..Place::line(&a, first) };
    for (rule, places, expected) in [
        (&EXPORT, vec![Place::file(&a)], true),
        (&EXPORT, vec![Place::file(&b)], false),
        (&EXPORT, vec![Place::line(&b, 1), span(1, 5)], true),
        (&EXPORT, vec![span(3, 5)], false),
        (&EXPORT, vec![Place::line(&manifest, 7)], true),
        (&EXPORT, vec![Place::line(&other, 7)], false),
        (&CYCLE, vec![Place::line(&b, 1), Place::line(&a, 1)], true),
    ] {
        assert_eq!(scope.contains(&finding(rule, places.clone())), expected, "{places:?}");
    }
}

#[test]
fn a_root_below_the_top_takes_paths_from_either() {
    let files = [(".git/HEAD", ""), ("index.ts", "one\nother\n"), ("app/index.ts", "one\ntwo\n"), ("only.ts", "")];
    for (name, expected) in [("app/index.ts", 1), ("index.ts", 1), ("only.ts", 0)] {
        let host = MemoryHost::new(&files).with_file("pr.diff", format!("--- a/{name}\n+++ b/{name}\n{HUNK}"));
        let scope = Scope::resolve(&open_at(host, "app"), &request()).unwrap();
        assert_eq!(scope.outcomes()["diff-filter"].scope_size, Some(expected), "{name}");
        assert_eq!(scope.contains_file("index.ts"), expected == 1, "{name}");
    }
}

#[test]
fn an_empty_scope_is_announced() {
    let deletion = "--- a/src/gone.ts\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n";
    for (diff, keeps_dependencies) in [("", false), ("\n", false), (deletion, true)] {
        let scope = scope(diff);
        assert_eq!(scope.outcomes()["diff-filter"].scope_size, Some(0));
        assert!(touched(&scope).is_empty() && scope.warnings()[0].contains("empty scope"));
        assert_eq!(scope.contains_file("package.json"), keeps_dependencies);
    }
}

#[test]
fn a_diff_that_cannot_be_used_leaves_the_report_whole() {
    let missing = Scope::resolve(&open(MemoryHost::default()), &request()).unwrap();
    for (scope, reason) in [
        (missing, NotAppliedReason::Unreadable),
        (scope(vec![b' '; (10 << 20) + 1]), NotAppliedReason::Oversize),
        (scope("fatal: bad revision 'main'\n"), NotAppliedReason::NotADiff),
        (scope("src/a.ts\nsrc/b.ts\n"), NotAppliedReason::NotADiff),
        (scope("\x1b[1m--- a/src/a.ts\x1b[m\n\x1b[1m+++ b/src/a.ts\x1b[m\n"), NotAppliedReason::NotADiff),
        (scope("--- a/src/a.ts\n+++ b/src/a.ts\n@@ -1 +4294967295,9 @@\n+x\n"), NotAppliedReason::NotADiff),
        (scope(format!("--- a/other/x.ts\n+++ b/other/x.ts\n{HUNK}")), NotAppliedReason::ForeignNamespace),
    ] {
        assert_eq!(scope.outcomes()["diff-filter"].reason, Some(reason));
        assert!(scope.is_whole() && scope.warnings()[0].contains("wider than requested"));
    }
}
