//! Keeps the table of rules in the manual equal to the registry. `UPDATE_DOCS=1` rewrites it.

use std::fs;

use fallow_dead_code::RULES;

const HEAD: &str = "| Id | Config key | Flag | Default | Meaning |\n|---|---|---|---|---|\n";

#[test]
fn the_manual_lists_every_rule() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/dead-code.md");
    let manual = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let (before, rest) = manual.split_once(HEAD).unwrap();
    let after = &rest[rest.find("\n#").unwrap()..];
    let row = |rule: &&fallow_findings::Rule| {
        let default = format!("{:?}", rule.default).to_lowercase();
        format!("| `{}` | `{}` | `--{}` | {default} | {} |\n", rule.id, rule.key, rule.flag, rule.why)
    };
    let current = format!("{before}{HEAD}{}{after}", RULES.iter().map(row).collect::<String>());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, &current).unwrap();
    } else {
        assert!(manual == current, "docs/dead-code.md is stale; run this test with UPDATE_DOCS=1");
    }
}
