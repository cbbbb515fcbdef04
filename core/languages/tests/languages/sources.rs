use fallow_project::DiagnosticKind;

use crate::{Linked, load};

#[test]
fn other_peoples_code_is_left_out() {
    let foreign = ["env/pyvenv.cfg", "env/a.py", "lib/site-packages/a.py", "vendor/a.go", "Cargo.toml", "target/a.rs"];
    let files = Vec::from_iter(foreign.into_iter().chain(["src/target/mod.rs"]).map(|path| (path, "")));
    let paths = Vec::from_iter(load(&files).link().flatten().map(|file| file.path.to_string()));
    assert_eq!(paths, ["src/target/mod.rs"]);
}

#[test]
fn what_cannot_be_read_is_a_named_gap() {
    let (large, deep) = ("#".repeat(2 << 20), format!("x = {}1{}", "(".repeat(3000), ")".repeat(3000)));
    let sources = load(&[("broken.py", "def a(): pass\ndef (:\n"), ("deep.py", &deep), ("large.py", &large)]);
    let gaps = Vec::from_iter(sources.gaps.iter().map(|gap| (gap.path.as_str(), gap.kind)));
    use DiagnosticKind::*;
    assert_eq!(gaps, [("broken.py", ParseError), ("deep.py", NestingTooDeep), ("large.py", FileTooLarge)]);
    assert!(sources.gaps[0].message.contains("line 2"));
    assert_eq!(sources.link().next().unwrap()[0].definitions.raw[0].name, "a");
}

#[test]
fn marks_line_endings_and_accents_change_nothing() {
    Linked::checked(&[
        ("mon café/a.py", "\u{feff}from b import thé\r\n'é'\r\nthé()  # => thé\r\n"),
        ("mon café/b.py", "\u{feff}def thé(): pass\r\n"),
    ]);
}

#[test]
fn circles_and_long_chains_end() {
    let doubling = String::from_iter((0..300).map(|at| format!("v{} = (v{at}, v{at})\n", at + 1)));
    Linked::checked(&[
        ("a.py", "from b import *\nfrom b import x, B\nclass A(B):\n    def go(self): self.no(); x()"),
        ("b.py", "from a import *\nfrom a import x, A\nclass B(A): pass"),
        ("c.py", &doubling),
        ("d.py", "from c import v300\nv300[0].no()"),
    ]);
    Linked::checked(&[
        ("a.rs", "mod b; use b::*; type T = T; fn f(t: T) { t.no(); no() }"),
        ("b.rs", "mod a; use a::*;"),
    ]);
    Linked::checked(&[("a.go", "package a\ntype A struct{ *A }\nfunc f(a A) { a.no() }")]);
}

#[test]
fn sources_are_equal_until_a_file_or_a_manifest_changes() {
    let of = |code, manifest| load(&[("a.go", code), ("go.mod", manifest)]);
    let first = of("package a", "module a");
    assert!(first == of("package a", "module a"));
    assert!(first != of("package b", "module a") && first != of("package a", "module b"));
}
