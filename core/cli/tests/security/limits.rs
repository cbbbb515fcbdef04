//! Code that is long, deep or circular. Each case would overflow the stack or never end without its limit.

use fallow_host::MemoryHost;

use super::{found, lines};
use crate::json;

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(line)).join("\n")
}

fn backed(files: &[(&str, &str)]) -> Vec<String> {
    found(MemoryHost::new(files), "", "category source_backed")
}

fn chain(length: usize) -> String {
    let calls = repeated(length, |at| format!("function f{at}(x) {{ f{}(x) }}", at + 1));
    format!("f0(location.hash);\n{calls}\nfunction f{length}(x) {{ eval(x) }}\n")
}

#[test]
fn a_long_chain_of_calls_is_followed_and_a_longer_one_is_named() {
    assert_eq!(backed(&[("a.js", &chain(1000))]), ["code-injection true"]);
    let report = json(MemoryHost::new(&[("a.js", &chain(6000))]), "security -f json");
    assert_eq!(lines(&report["security_findings"], "category source_backed"), ["code-injection false"]);
    assert_eq!(lines(&report["unresolved_callee_diagnostics"]["sampled"], "line reason"), ["6002 search-limit"]);
}

#[test]
fn circles_end() {
    for code in [
        "function a(x) { return x ? b(x) : x } function b(x) { return a(x.next) } eval(a(location.hash));",
        "let all = {}; function add(x) { all = { ...all, x } } all.run(); add(location.hash); eval(all.x);",
        "function ok(x) { check(x); return ok(x) } function check(x) { ok(x) } check(location.hash); eval(location.hash);",
        "require('./b').run(); eval(location.hash + require('./b').text);",
    ] {
        let (b, c) = ("module.exports = require('./c');", "module.exports = require('./b');");
        assert_eq!(backed(&[("a.js", code), ("b.js", b), ("c.js", c)]), ["code-injection true"], "{code}");
    }
}

#[test]
fn work_does_not_double_with_each_level() {
    let checks = repeated(60, |at| format!("function f{at}(x) {{ f{0}(x); f{0}(x); f{0}(x) }}", at + 1));
    let spreads = repeated(60, |at| format!("const o{} = {{ ...o{at}, ...o{at} }};", at + 1));
    let code = format!("{checks}\nconst o0 = {{}};\n{spreads}\no60.run(); f0(location.hash); eval(location.hash);");
    assert_eq!(backed(&[("a.js", &code)]), ["code-injection true"]);
}

#[test]
fn each_of_thousands_of_sinks_behind_thousands_of_checks_is_found() {
    let body = repeated(3000, |at| format!("if (v{at} !== 'a') return; eval(location.hash);"));
    assert_eq!(backed(&[("a.js", &format!("function run() {{\n{body}\n}}"))]), ["code-injection true"; 3000]);
}
