use std::ops::RangeInclusive;

use fallow_host::{Host, OsHost, SlashPath};
use fallow_verdicts::{Edit, Patch, patch};

fn edit(path: &str, file: impl AsRef<[u8]>, lines: RangeInclusive<u32>, replacement: &str) -> Edit {
    Edit { path: SlashPath::new(path), file: file.as_ref().into(), lines, replacement: replacement.into() }
}

/// Each changed file after `git apply`.
fn applied(edits: &[Edit]) -> Vec<String> {
    let (host, dir) = (OsHost::default(), tempfile::tempdir().unwrap());
    let root = SlashPath::new(dir.path().to_str().unwrap());
    assert!(host.run("git", &["init"], &root).unwrap().success);
    edits.iter().for_each(|edit| host.write(&root.join(&edit.path), &edit.file).unwrap());
    let Patch { diff, files, .. } = patch(edits);
    let git = host.run_with_input("git", &["-c", "core.autocrlf=false", "apply"], &root, diff.as_bytes()).unwrap();
    assert!(git.success, "{}\n{diff}", String::from_utf8_lossy(&git.stderr));
    files.iter().map(|path| std::fs::read_to_string(root.join(path).as_str()).unwrap()).collect()
}

#[test]
fn files_keep_their_form() {
    let (plain, expected) =
        ("# A\nold\n\n\n# B\nlone\rCR\n\n# C\nold\n", "# A2\nnew\n\n\n# B\nlone\rCR\n\n# C\nnew\nmore\n");
    let forms: [fn(&str) -> String; 4] = [
        str::to_owned,
        |text| text.trim_end().to_owned(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.trim_end().replace('\n', "\r\n"),
    ];
    for form in forms {
        let edits = [
            edit("a.md", form(plain), 8..=9, "# C\r\nnew\r\nmore\r\n\r\n"),
            edit("a.md", form(plain), 1..=4, "# A2\nnew"),
        ];
        assert_eq!(applied(&edits), [form(expected)]);
    }
}

#[test]
fn git_finds_files_with_odd_names() {
    let mut names = vec!["my docs/a b.md", "é/ü.md", "it's.md"];
    names.extend(cfg!(unix).then_some(["say \"é\".md", "tab\t.md"]).into_iter().flatten());
    let edits = Vec::from_iter(names.iter().map(|name| edit(name, "old\n", 1..=1, "new")));
    assert_eq!(applied(&edits), vec!["new\n"; names.len()]);
}

#[test]
fn blank_text_removes_a_section_and_the_same_text_changes_nothing() {
    assert_eq!(applied(&[edit("a.md", "# A\n\n# B\n", 1..=2, "\n")]), ["# B\n"]);
    assert_eq!(patch(&[edit("a.md", "# A\r\nb\r\n\r\n", 1..=3, "# A\nb")]), Patch::default());
}

#[test]
fn what_cannot_be_patched_is_refused_and_the_rest_applies() {
    let edits = [
        edit("latin.md", b"caf\xe9\n", 1..=1, "x"),
        edit("a.md", "a\nb\n", 1..=2, "x"),
        edit("a.md", "a\nb\n", 2..=2, "y"),
        edit("a.md", "a\nb\n", 3..=3, "z"),
    ];
    assert_eq!(applied(&edits), ["x\n"]);
    assert_eq!(
        Vec::from_iter(patch(&edits).refused.iter().map(|it| (it.edit, it.reason.as_str()))),
        [
            (0, "the file is not UTF-8 text, so a diff cannot hold it"),
            (2, "another edit changes the same lines"),
            (3, "the file does not have those lines"),
        ]
    );
}
