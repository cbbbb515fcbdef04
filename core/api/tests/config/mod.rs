//! Finding, merging and checking the config, through `config` and `config_schema`.

mod reference;

use std::sync::Arc;

use fallow_api::operations::config::{ConfigOutput, ConfigRequest, ShowConfig};
use fallow_api::{Context, Engine, Operation};
use fallow_host::{Error, MemoryHost};
use serde_json::{Value, json};

const RC: &str = ".fallowrc.json";

fn show(host: MemoryHost, request: Value) -> Result<ConfigOutput, Error> {
    let request: ConfigRequest = serde_json::from_value(request).unwrap();
    ShowConfig::run(&Context::new(Arc::new(host)), &request)
}

fn config(files: &[(&str, &str)]) -> Value {
    json!(show(MemoryHost::new(files), json!({})).unwrap())
}

fn remarks(files: &[(&str, &str)]) -> Vec<String> {
    let output = show(MemoryHost::new(files), json!({})).unwrap();
    output.remarks.into_iter().map(|remark| format!("{}: {}", remark.path, remark.message)).collect()
}

/// The message and the help.
fn error(files: &[(&str, &str)]) -> String {
    let error = show(MemoryHost::new(files), json!({})).err().unwrap();
    format!("{} | {}", error.message, error.help.unwrap())
}

const SAMPLE: &str = include_str!("sample.jsonc");

/// Loads a config among the files that the sample names.
fn in_sample_project(text: &str) -> ConfigOutput {
    let pack =
        r#"{ "version": 1, "name": "team", "rules": [{ "id": "a", "kind": "banned-call", "callees": ["eval"] }] }"#;
    let files = [
        (RC, text),
        ("tools/rules.jsonc", pack),
        ("tools/plugins/a.toml", "name = 'a'"),
        ("libs/a/package.json", "{}"),
        ("src/ui/a.ts", ""),
        ("src/core/a.ts", ""),
    ];
    show(MemoryHost::new(&files), json!({})).unwrap()
}

#[test]
fn the_sample_has_every_key_and_loads_however_it_is_saved() {
    let sample = SAMPLE.replace("\r\n", "\n");
    let loaded = in_sample_project(&sample);
    assert_eq!(loaded.remarks, []);
    let loaded = json!(loaded);
    assert_eq!(loaded["rules"]["circular-dependencies"], "off");
    assert_eq!(loaded["duplicates"]["threshold"], 5.5);
    assert_eq!(json!(in_sample_project(&format!("\u{feff}{}", sample.replace('\n', "\r\n")))), loaded);
    for (key, property) in reference::schema()["properties"].as_object().unwrap() {
        assert!(property["x-unsupported"] == true || sample.contains(&format!("\n  \"{key}\":")), "{key} is missing");
    }
}

#[test]
fn what_is_printed_loads_again() {
    for text in ["{}", SAMPLE] {
        let printed = json!(in_sample_project(text));
        assert_eq!(json!(in_sample_project(&printed.to_string())), printed);
    }
}

#[test]
fn the_first_name_in_the_nearest_folder_of_the_repository_wins() {
    let path = |files: &[(&str, &str)]| {
        let output = show(MemoryHost::new(files), json!({ "root": "repo/app" })).unwrap();
        output.file.map(|file| file.split_once("/repo/").unwrap().1.to_owned())
    };
    let mut files = vec![("repo/app/package.json", "{}"), ("repo/.git/HEAD", ""), (RC, "{}")];
    assert_eq!(path(&files), None);
    for name in ["repo/.fallowrc.json", "repo/app/.fallow.toml", "repo/app/fallow.toml", "repo/app/.fallowrc.jsonc"] {
        files.push((name, ""));
        assert_eq!(path(&files).as_deref(), name.strip_prefix("repo/"));
    }
    assert_eq!(
        remarks(&[(RC, "{}"), ("fallow.toml", "")]),
        ["fallow.toml: It is not read, because .fallowrc.json comes first. Keep one of them."]
    );
}

#[test]
fn objects_merge_and_lists_replace_across_formats() {
    let merged = config(&[
        (RC, r#"{ "extends": ["./team é/base.toml", "npm:@acme/rc"], "rules": { "unused-file": "error" } }"#),
        ("team é/base.toml", "extends = '../root.json'\nentry = ['b']\n[duplicates]\nminLines = 9\n"),
        ("root.json", r#"{ "entry": ["a"], "duplicates": { "minLines": 2, "minTokens": 7 }, "showCascade": true }"#),
        ("node_modules/@acme/rc/.fallowrc.json", r#"{ "rules": { "unused-files": "off", "unused-types": "off" } }"#),
    ]);
    assert_eq!((&merged["entry"], &merged["showCascade"]), (&json!(["b"]), &json!(true)));
    assert_eq!((&merged["duplicates"]["minLines"], &merged["duplicates"]["minTokens"]), (&json!(9), &json!(7)));
    assert_eq!((&merged["rules"]["unused-files"], &merged["rules"]["unused-types"]), (&json!("error"), &json!("off")));
}

#[test]
fn a_package_offers_its_config_by_exports_main_or_name() {
    let entry = |specifier: &str, manifest: &str| {
        let top = json!({ "extends": specifier }).to_string();
        let files = [
            ("app/.fallowrc.json", top.as_str()),
            ("node_modules/rc/package.json", manifest),
            ("node_modules/rc/index.js", ""),
            ("node_modules/rc/a.json", r#"{ "entry": ["a"] }"#),
            ("node_modules/rc/b.json", r#"{ "entry": ["b"] }"#),
            ("node_modules/rc/fallow.toml", "entry = ['named']"),
        ];
        json!(show(MemoryHost::new(&files), json!({ "root": "app" })).unwrap())["entry"][0].clone()
    };
    assert_eq!(entry("npm:rc", r#"{ "exports": { "import": "./a.json", "default": "./b.json" } }"#), "b");
    assert_eq!(entry("npm:rc", r#"{ "main": "a.json" }"#), "a");
    assert_eq!(entry("npm:rc", r#"{ "main": "index.js" }"#), "named");
    assert_eq!(entry("npm:rc/strict", r#"{ "exports": { "./strict": "./b.json" } }"#), "b");
    assert_eq!(entry("npm:rc/a.json", r#"{ "exports": "./b.json" }"#), "a");
}

#[test]
fn what_cannot_be_extended_is_refused_with_a_remedy() {
    let others = [("team/base.json", "{}"), ("loop.json", r#"{ "extends": "./app/.fallowrc.json" }"#)];
    for (written, expected) in [
        (r#""https://example.com/a.json""#, "never downloads a config"),
        (r#""./gone.json""#, "it does not exist"),
        (r#""/team/base.json""#, "the path is absolute"),
        (r#""npm:gone""#, "is not in node_modules | Install"),
        (r#""npm:../team""#, "names no package"),
        (r#""npm:rc", "sealed": true"#, "`sealed`"),
        (r#""../team/base.json", "sealed": true"#, "`sealed`"),
        (r#""../loop.json""#, "cycle, .fallowrc.json → ../loop.json → .fallowrc.json"),
    ] {
        let host = MemoryHost::new(&others).with_file("app/.fallowrc.json", format!("{{ \"extends\": {written} }}"));
        let error = show(host, json!({ "root": "app" })).err().unwrap();
        let said = format!("{} | {}", error.message, error.help.unwrap());
        assert!(said.contains(".json:1:14: cannot extend") && said.contains(expected), "{said}");
    }
}

#[test]
fn extends_goes_ten_files_deep_and_cannot_multiply() {
    let chain = |files: usize, width: usize| {
        let link = |at: usize| json!({ "extends": vec![format!("./{}.json", at + 1); width] }).to_string();
        let last = MemoryHost::default().with_file(&format!("{files}.json"), "{}");
        let host = (1..files).fold(last, |host, at| host.with_file(&format!("{at}.json"), link(at)));
        show(host, json!({ "config": "1.json" })).is_ok()
    };
    assert!(chain(10, 1) && chain(3, 2));
    assert!(!chain(11, 1) && !chain(10, 20));
}

#[test]
fn a_mistake_is_told_with_its_place_and_what_was_meant() {
    for (text, expected) in [
        (r#"{ /* é */ "entyr": [] }"#, "1:11: unknown key `entyr` | Did you mean `entry`?"),
        (r#"{ "entry": "a.ts" }"#, r#"1:12: `entry` must be a list, not "a.ts" | Did you mean ["a.ts"]?"#),
        (r#"{ "entry": ["a", "b/{c"] }"#, "1:18: `entry[1]` has the invalid glob `b/{c`: a `{` is never closed"),
        (r#"{ "production": { "dupse": true } }"#, "1:19: unknown key `production.dupse` | Did you mean `dupes`?"),
        (r#"{ "production": 1 }"#, "1:17: `production` must be a boolean or an object, not 1"),
        (r#"{ "overrides": [{ "rules": {} }] }"#, "1:17: `overrides[0]` lacks the key `files`"),
        (
            r#"{ "rules": { "unused-files": "warning" } }"#,
            r#"1:30: `rules.unused-files` must be "off", "warn" or "error", not "warning" | Did you mean "warn"?"#,
        ),
        (r#"{ "duplicates": { "mode": "waek" } }"#, r#"1:27: `duplicates.mode` must be "strict", "mild", "weak" or"#),
        (r#"{ "duplicates": { "minLines": -1 } }"#, "1:31: `duplicates.minLines` must be at least 0"),
        (r#"{ "duplicates": { "minLines": 4294967296 } }"#, "1:31: `duplicates.minLines` must be at most 4294967295"),
        (r#"{ "usedClassMembers": [{ "extend": "A" }] }"#, "1:26: unknown key `usedClassMembers[0].extend` | Did"),
        (r#"{ "circularDependencies": { "allow": [["a"]] } }"#, "1:39: `circularDependencies.allow[0]` must list at"),
        (r#"{ "unusedComponentProps": { "ignorePattern": "(" } }"#, "1:46: `unusedComponentProps.ignorePattern` is no"),
        (r#"{ "ignorePatterns": ["!node_modules/a"] }"#, "1:22: `ignorePatterns` cannot bring back"),
        (
            r#"{ "framework": [{ "name": "a", "detection": { "type": "all" } }] }"#,
            "1:45: `framework[0].detection` lacks",
        ),
        (r#"{ "later": 1, "minimumVersion": "3.100.0" }"#, "1:33: `minimumVersion` asks for fallow 3.100.0"),
        (r#"{ "minimumVersion": "3.5" }"#, "1:21: `minimumVersion` must be three numbers"),
        ("{\r\n  \"entry\": [\r\n}", "3:1: "),
        ("[]", "1:1: the file must be an object, not a list"),
    ] {
        let said = error(&[(RC, text)]);
        assert!(said.starts_with(&format!("{RC}:{expected}")), "{said}");
    }
}

#[test]
fn a_mistake_in_toml_is_placed_in_the_file_that_holds_it() {
    for (text, expected) in [
        ("[health]\nmaxCognitiv = 3", "2:1: unknown key `health.maxCognitiv` | Did you mean `maxCognitive`?"),
        (
            "[[overrides]]\nfiles = []\n[[overrides]]\nfiles = ['a', 3]",
            "4:15: `overrides[1].files[1]` must be a string",
        ),
        ("\nfix.catalog.deletePrecedingComments = 'nevr'", "2:39: `fix.catalog.deletePrecedingComments` must be"),
        ("entry = []\nentry = []", "2:1: duplicate key"),
    ] {
        let said = error(&[(RC, r#"{ "extends": "./team/base.toml" }"#), ("team/base.toml", text)]);
        assert!(said.starts_with(&format!("team/base.toml:{expected}")), "{said}");
    }
}

#[test]
fn keys_without_effect_load_with_one_remark() {
    let top = r#"{ "extends": "./base.json", "effect": { "layers": true }, "rules": { "prop-drilling": "warn" },
        "workspaces": { "patern": [] } }"#;
    assert_eq!(
        remarks(&[(RC, top), ("base.json", r#"{ "effect": {}, "health": { "shallowDirectories": {} } }"#)]),
        [
            ".fallowrc.json: The unknown key `workspaces.patern` on line 2 has no effect. Did you mean `patterns`?",
            ".fallowrc.json: These keys are not supported and have no effect: `effect`, `health.shallowDirectories`, `rules.prop-drilling`."
        ]
    );
}

#[test]
fn no_rule_that_exists_is_listed_as_unsupported() {
    let off: serde_json::Map<_, _> = fallow_api::rules().iter().map(|rule| (rule.key.into(), "off".into())).collect();
    assert_eq!(remarks(&[(RC, &json!({ "rules": off }).to_string())]), [""; 0]);
}

#[test]
fn the_resolved_run_names_what_decided_each_setting() {
    let files = [(RC, r#"{ "extends": "./base.json" }"#), ("base.json", r#"{ "production": { "dupes": true } }"#)];
    let host = MemoryHost::new(&files).with_env("FALLOW_PRODUCTION_HEALTH", "1");
    let run = json!(show(host, json!({ "resolved": true })).unwrap());
    let production = |analysis: &str| run["analyses"][analysis]["production"].clone();
    assert_eq!(production("dead_code"), json!({ "value": false, "source": { "kind": "default" } }));
    assert_eq!(production("health")["source"], json!({ "kind": "environment", "name": "FALLOW_PRODUCTION_HEALTH" }));
    assert_eq!(
        production("duplication"),
        json!({ "value": true, "source": { "kind": "config-file", "file": "base.json", "key": "production.dupes" } })
    );
}

fn analyze(host: MemoryHost, request: Value) -> Value {
    serde_json::from_str(&Engine::new(Arc::new(host)).call("analyze", request).unwrap()).unwrap()
}

#[test]
fn globs_start_at_the_root_wherever_the_config_lies() {
    let host = MemoryHost::new(&[
        (RC, r#"{ "extends": "./team/base.json", "entry": ["main.ts", "app/old.ts"] }"#),
        ("team/base.json", r#"{ "ignorePatterns": ["gen/**"] }"#),
        ("app/main.ts", ""),
        ("app/old.ts", ""),
        ("app/gen/api.ts", ""),
    ]);
    let report = analyze(host, json!({ "root": "app" }));
    assert_eq!((&report["total_issues"], &report["unused_files"][0]["path"]), (&json!(1), &json!("old.ts")));
}

#[test]
fn the_values_that_actions_offer_settle_their_findings() {
    let project = || {
        MemoryHost::new(&[
            ("package.json", r#"{ "main": "main.ts", "dependencies": { "left-pad": "1" } }"#),
            ("main.ts", "export * from './[a]/x';\nexport * from './{b}/x';"),
            ("[a]/x.ts", "export const twin = 1;"),
            ("{b}/x.ts", "export const twin = 2;"),
            ("[a]/old.ts", ""),
        ])
    };
    let (report, schema, mut settled) = (analyze(project(), json!({})), reference::schema(), json!({}));
    for list in ["unused_files", "unused_dependencies", "duplicate_exports"] {
        let actions = report[list][0]["actions"].as_array().unwrap();
        let action = actions.iter().find(|action| action["type"] == "add-to-config").unwrap();
        let pointer = action["value_schema"].as_str().unwrap().strip_prefix("./node_modules/fallow/schema.json#");
        let is_list = schema.pointer(pointer.unwrap()).unwrap()["type"] == "array";
        assert_eq!(action["auto_fixable"], false);
        settled[action["config_key"].as_str().unwrap()] =
            if is_list { action["value"].clone() } else { json!([action["value"]]) };
    }
    assert_eq!(analyze(project().with_file(RC, settled.to_string()), json!({}))["total_issues"], 0);
}

#[test]
fn normalization_replaces_a_choice_of_the_mode() {
    let clones = |duplicates: Value| {
        let code = |word: &str| (0..12).map(|at| format!("say({at}, '{word}');\n")).collect::<String>();
        let config = json!({ "duplicates": duplicates }).to_string();
        let host = MemoryHost::new(&[(RC, &config), ("a.ts", &code("a")), ("b.ts", &code("b"))]);
        let report: Value =
            serde_json::from_str(&Engine::new(Arc::new(host)).call("find_dupes", json!({})).unwrap()).unwrap();
        report["clone_groups"].as_array().unwrap().len()
    };
    assert_eq!(clones(json!({ "mode": "weak" })), 1);
    assert_eq!(clones(json!({ "mode": "weak", "normalization": { "ignoreStringValues": false } })), 0);
    assert_eq!(clones(json!({ "normalization": { "ignoreStringValues": true } })), 1);
}

#[test]
fn a_mistake_in_a_plugin_file_is_placed_too() {
    let host = MemoryHost::new(&[("fallow-plugin-a.jsonc", "{ \"name\": \"a\",\n  \"entryPoint\": [] }")]);
    let error = Engine::new(Arc::new(host)).call("analyze", json!({})).unwrap_err();
    assert_eq!(error.message, "fallow-plugin-a.jsonc:2:3: unknown key `entryPoint`");
}
