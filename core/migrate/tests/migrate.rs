//! Migrations of whole projects in memory.

use std::sync::Arc;

use fallow_host::{Error, ErrorCode, Host, MemoryHost};
use fallow_migrate::{MigrateOutput, Options, Syntax, migrate};
use serde_json::{Value, json};

fn run(files: &[(&str, &str)], syntax: Syntax) -> Result<MigrateOutput, Error> {
    let host: Arc<dyn Host> = Arc::new(MemoryHost::new(files));
    let output = migrate(&host, &host.cwd(), &Options { syntax, dry_run: false, from: None })?;
    assert_eq!(host.read_text(&host.cwd().join(&output.path), 1 << 20).unwrap(), output.content);
    Ok(output)
}

/// The new config, and the keys of the notes.
fn migrated(name: &str, text: &str) -> (Value, Vec<String>) {
    run(&[(name, text)], Syntax::Toml).unwrap();
    let output = run(&[(name, text)], Syntax::Json).unwrap();
    (serde_json::from_str(&output.content).unwrap(), output.notes.into_iter().map(|note| note.key).collect())
}

#[test]
fn globs_of_a_workspace_start_at_the_root() {
    let knip = r#"{"workspaces": {"p/a": {"entry": ["src/*.ts!", "dev.ts", "!src/x.ts"], "project": ["src/**"],
        "ignore": "gen/**", "ignoreDependencies": ["vue2.7"]}}}"#;
    let (config, notes) = migrated("knip.json", knip);
    assert_eq!(config["entry"], json!(["p/a/src/*.ts", "!p/a/src/x.ts"]));
    assert_eq!(config["supportEntry"], json!(["p/a/dev.ts", "!p/a/src/x.ts"]));
    assert_eq!(config["overrides"], json!([{"files": ["p/a/**", "!p/a/src/**"], "rules": {"unused-files": "off"}}]));
    assert_eq!(config["ignoreFindings"], json!(["p/a/gen/**"]));
    assert_eq!(config["workspaces"]["settings"]["p/a"]["ignoreDependencies"], json!(["vue2.7"]));
    assert!(notes.is_empty());
}

#[test]
fn a_script_is_read_and_what_it_computes_is_named() {
    let knip = "export default { entry: ['a.ts', find()], ignoreDependencies: [/^@x\\/.+/, /^(a|b)$|c$/, /[a-z]+/] }";
    let (config, notes) = migrated("knip.ts", knip);
    assert_eq!(config["entry"], json!(["a.ts"]));
    assert_eq!(config["ignoreDependencies"], json!(["@x/?*", "{a,b}", "*c"]));
    assert_eq!(notes, ["entry", "ignoreDependencies"]);
}

#[test]
fn both_tools_are_read_from_the_manifest() {
    let manifest = r#"{"knip": {"exclude": ["types"]}, "jscpd": {"minLines": 9, "threshold": 2.5, "output": "x"}}"#;
    let (config, notes) = migrated("package.json", manifest);
    assert_eq!(config["rules"], json!({"unused-types": "off"}));
    assert_eq!(config["duplicates"], json!({"minLines": 9, "threshold": 2.5}));
    assert_eq!(notes, ["output"]);
}

#[test]
fn bom_crlf_comments_and_trailing_commas_change_nothing() {
    let untidy = "\u{feff}{\r\n// why\r\n\"ignore\": [\"é b/**\",],\r\n}\r\n";
    for name in ["knip.jsonc", ".jscpd.json"] {
        assert_eq!(migrated(name, untidy), migrated(name, r#"{"ignore": ["é b/**"]}"#));
    }
}

#[test]
fn an_existing_config_and_bad_input_are_refused() {
    let code = |files: &[(&str, &str)]| run(files, Syntax::Json).unwrap_err().code;
    assert_eq!(code(&[("knip.json", "{}"), ("fallow.toml", "")]), ErrorCode::AlreadyExists);
    assert_eq!(code(&[("knip.json", "{")]), ErrorCode::InvalidConfig);
    assert_eq!(code(&[("package.json", "{}")]), ErrorCode::InvalidConfig);
}

#[test]
fn an_ignored_workspace_hides_its_dependencies_too() {
    let manifest = r#"{"workspaces": ["examples/*"], "knip": {"ignoreWorkspaces": ["examples/*"]}}"#;
    let output = run(&[("package.json", manifest), ("examples/a/package.json", "{}")], Syntax::Json).unwrap();
    let config: Value = serde_json::from_str(&output.content).unwrap();
    assert_eq!(config["ignoreFindings"], json!(["examples/*/**"]));
    assert_eq!(config["workspaces"]["settings"], json!({"examples/*": {"ignoreDependencies": ["*"]}}));
}
