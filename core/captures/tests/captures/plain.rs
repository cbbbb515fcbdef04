//! Files that ran as they are written.

use std::fs;

use crate::{FORMS, Folder, calls};

#[test]
fn counts_agree_however_the_file_is_saved_and_loaded() {
    let texts = [
        FORMS.to_owned(),
        format!("\u{feff}{FORMS}"),
        format!("#!/usr/bin/env node\n{FORMS}"),
        FORMS.replace('\n', "\r\n"),
    ];
    for (text, path) in texts.iter().flat_map(|text| [(text, "a b.cjs"), (text, "a%20#b.mjs")]) {
        let folder = Folder::new(&[(path, text)]);
        let counted = folder.record(path);
        let seen = folder.read();
        seen.assert_agrees(path, &counted);
        assert_eq!(seen.functions(path)["loops"].busiest_block, Some(80));
        assert_eq!(seen.functions(path)["loops"].mapping, None);
        assert_eq!((seen.observations.unmatched_scripts, seen.observations.problems), (vec![], vec![]));
    }
}

#[test]
fn a_checkout_with_other_line_breaks_still_fits() {
    let crlf = FORMS.replace('\n', "\r\n");
    for (then, now) in [(FORMS, &*crlf), (&*crlf, FORMS)] {
        let folder = Folder::new(&[("a.js", then)]);
        let counted = folder.record("a.js");
        folder.write("a.js", now);
        folder.read().assert_agrees("a.js", &counted);
    }
}

#[test]
fn processes_workers_and_queries_add_up() {
    let main = "import './a.mjs?one'; import './a.mjs?two#x'; import { Worker } from 'node:worker_threads';
        new Worker('./a.mjs');";
    let folder = Folder::new(&[("main.mjs", main), ("a.mjs", "function twice() {} twice(); twice();")]);
    folder.record("main.mjs");
    folder.record("main.mjs");
    let seen = folder.read();
    assert_eq!(seen.calls("a.mjs"), calls([("twice", Some(12))]));
    assert_eq!((seen.observations.captures, seen.observations.observed_seconds), (4, None));
}

const RESETS: &str = "function early() {} function late() { function unused() {} } function never() {}
    early(); late(); require('v8').takeCoverage();
    setTimeout(late, 30);";

#[test]
fn captures_of_one_process_add_up_across_resets() {
    let folder = Folder::new(&[("a.js", RESETS)]);
    folder.record("a.js");
    let seen = folder.read();
    assert_eq!(
        seen.calls("a.js"),
        calls([("early", Some(1)), ("late", Some(2)), ("unused", Some(0)), ("never", Some(0))])
    );
    assert!(seen.observations.observed_seconds.is_some_and(|seconds| seconds > 0.0));
}

#[test]
fn absence_says_nothing_without_the_capture_of_the_load() {
    let folder = Folder::new(&[("a.js", RESETS)]);
    folder.record("a.js");
    fs::remove_file(folder.root.join(&folder.captures()[0])).unwrap();
    let expected = calls([("early", None), ("late", Some(1)), ("unused", Some(0)), ("never", None)]);
    assert_eq!(folder.read().calls("a.js"), expected);
}

#[test]
fn edits_make_a_file_stale_even_at_the_same_length() {
    let text = "function one() { }\nfunction two() {}\n/* a comment, 22 long */\none();\n";
    for (from, to) in [
        ("one();", "one(); one();"),
        ("two", "six"),
        ("{ }\nfunction two() {}", "{}\nfunction two() { }"),
        ("/* a comment, 22 long */", "function added(one) {  }"),
    ] {
        let folder = Folder::new(&[("a.js", text)]);
        folder.record("a.js");
        folder.edit("a.js", from, to);
        folder.read().assert_left_out("a.js");
    }
}

#[test]
fn a_function_that_v8_never_saw_is_unknown() {
    let folder = Folder::new(&[("a.js", "function old() {}\n/* a long comment */")]);
    folder.record("a.js");
    folder.edit("a.js", "/* a long comment */", "const added = () =>1");
    assert_eq!(folder.read().calls("a.js"), calls([("old", Some(0)), ("added", None)]));
}

#[test]
fn old_captures_beside_new_ones_are_left_out_with_their_later_parts() {
    for (from, to) in [("30", "031"), ("never", "nevah")] {
        let folder = Folder::new(&[("a.js", RESETS)]);
        folder.record("a.js");
        folder.edit("a.js", from, to);
        folder.record("a.js");
        let seen = folder.read();
        assert_eq!((seen.stale(), seen.calls("a.js")["late"]), (vec!["a.js"], Some(2)));
    }
}

#[test]
fn another_root_is_found_or_named() {
    for (url, root) in
        [("file:///app", "/app"), ("file:///C:/ci/my%20job", r"c:\ci\my job"), ("file://nas/code", r"\\nas\code")]
    {
        let folder = Folder::new(&[("src/a.js", FORMS)]);
        let counted = folder.record("src/a.js");
        folder.relocate(url);
        folder.read().assert_agrees("src/a.js", &counted);
        folder.try_read("captures", Some(root)).unwrap().assert_agrees("src/a.js", &counted);
        assert_eq!(folder.try_read("captures", Some("/elsewhere")).unwrap().observations.files, []);
    }
}

#[test]
fn an_ambiguous_root_is_not_guessed() {
    let folder = Folder::new(&[("src/a.js", FORMS), ("a.js", FORMS)]);
    folder.record("src/a.js");
    folder.relocate("file:///app");
    let observations = folder.read().observations;
    assert_eq!((observations.files, observations.unmatched_scripts), (vec![], vec!["/app/src/a.js".to_owned()]));
    assert!(observations.problems[0].message.contains("/app or /app/src"));
}

#[test]
fn a_file_of_the_same_name_in_another_program_is_not_ours() {
    let folder =
        Folder::new(&[("index.js", "function ours() {} require('../tool/index.js')"), ("../tool/index.js", FORMS)]);
    folder.record("index.js");
    let seen = folder.read();
    assert_eq!((seen.stale(), seen.calls("index.js")), (vec![], calls([("ours", Some(0))])));
    assert!(seen.observations.unmatched_scripts[0].ends_with("tool/index.js"));
}
