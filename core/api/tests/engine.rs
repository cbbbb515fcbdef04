//! The JSON door, on projects held in memory.

#[path = "../../dead-code/tests/archive/mod.rs"]
mod archive;
mod config;
mod docs;
#[path = "../../../tests/support/generated.rs"]
mod generated;
mod navigation;
mod sifting;
mod type_aware;
mod warm;

use std::sync::Arc;

use fallow_api::{Engine, catalogue, error_json};
use fallow_host::{Error, ErrorCode, MemoryHost};
use serde_json::{Value, json};

const TOTAL: &str = "(items) {
  let sum = 0;
  for (const item of items) {
    if (item.taxed && item.price > 10) sum += item.price * 1.21;
    else sum += item.price * item.count;
  }
  return Math.round(sum * 100) / 100;
}
";

/// One unused file with one export, one unused export, and one function written twice.
fn shop() -> MemoryHost {
    MemoryHost::new(&[
        ("package.json", r#"{"name": "shop", "main": "src/main.ts"}"#),
        ("src/main.ts", "import { cart } from './cart';\nimport { bill } from './bill';\ncart(bill([]));\n"),
        ("src/cart.ts", &format!("export function cart{TOTAL}")),
        ("src/bill.ts", &format!("export const spare = 1;\nexport function bill{TOTAL}")),
        ("src/old.ts", "export const old = 1;\n"),
    ])
}

fn try_call(host: MemoryHost, tool: &str, params: Value) -> Result<Value, Error> {
    Engine::new(Arc::new(host)).call(tool, params).map(|text| serde_json::from_str(&text).unwrap())
}

fn call(tool: &str, params: Value) -> Value {
    try_call(shop(), tool, params).unwrap()
}

fn sections(report: &Value) -> Vec<&str> {
    let names = ["dead_code", "check", "duplication", "dupes", "health"];
    names.into_iter().filter(|name| report.get(name).is_some()).collect()
}

#[test]
fn dead_code_comes_in_its_envelope_with_a_verdict() {
    let report = call("analyze", Value::Null);
    assert_eq!((&report["kind"], &report["schema_version"]), (&json!("dead-code"), &json!(10)));
    assert_eq!(report["unused_files"][0]["path"], "src/old.ts");
    assert_eq!(report["unused_exports"][0]["export_name"], "spare");
    assert_eq!(
        report["gate_outcomes"],
        json!({"error-severity-findings": {"status": "fail", "enforced": true, "observed": 2, "threshold_label": "error"}})
    );
}

#[test]
fn issue_types_narrow_the_report() {
    let report = call("analyze", json!({"issue_types": ["unused-files"], "config": null}));
    assert_eq!((&report["total_issues"], &report["unused_exports"]), (&json!(1), &json!([])));
}

#[test]
fn next_steps_name_the_same_project_and_can_be_turned_off() {
    let host = || {
        let files =
            [("it's here/package.json", r#"{"main": "a.js"}"#), ("it's here/a.js", ""), ("it's here/b.js", "1")];
        MemoryHost::new(&files)
    };
    let params = json!({"root": "it's here", "production": true});
    let report = try_call(host(), "analyze", params.clone()).unwrap();
    assert_eq!(report["next_steps"][1]["command"], r#"fallow list --entry-points --root "it's here" --production"#);

    let report = try_call(host().with_env("FALLOW_SUGGESTIONS", "off"), "analyze", params).unwrap();
    assert_eq!(report.get("next_steps"), None);
}

#[test]
fn fragments_come_only_on_request() {
    let first_copy = |params| call("find_dupes", params)["clone_groups"][0]["instances"][0].clone();
    let bare = first_copy(json!({}));
    assert_eq!((&bare["file"], bare.get("fragment")), (&json!("src/bill.ts"), None));
    assert!(first_copy(json!({"include_fragments": true}))["fragment"].as_str().unwrap().contains("Math.round"));
}

#[test]
fn duplication_has_a_gate_only_with_a_threshold() {
    assert_eq!(call("find_dupes", json!({})).get("gate_outcomes"), None);
    let status = |threshold| {
        call("find_dupes", json!({"threshold": threshold}))["gate_outcomes"]["duplication-threshold"]["status"].clone()
    };
    assert_eq!((status(5), status(100)), (json!("fail"), json!("pass")));
}

#[test]
fn top_cuts_the_list_but_not_the_verdict() {
    let report = call("check_health", json!({"max_cyclomatic": 2, "top": 1}));
    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
    assert_eq!(report["gate_outcomes"]["health-findings"]["observed"], 2);
}

#[test]
fn the_combined_sections_say_what_the_single_operations_say() {
    let combined = call("combined", json!({ "score": true }));
    assert_eq!(sections(&combined), ["dead_code", "duplication", "health"]);
    for (section, tool) in [("dead_code", "analyze"), ("duplication", "find_dupes"), ("health", "check_health")] {
        let single = call(tool, json!({}));
        for (key, value) in combined[section].as_object().unwrap().iter().filter(|(key, _)| *key != "sections") {
            assert_eq!(value, &single[key], "{section}.{key}");
        }
    }
    assert_eq!(combined["gate_outcomes"]["error-severity-findings"]["enforced"], false);
}

#[test]
fn combined_sections_can_be_chosen_and_renamed() {
    assert_eq!(sections(&call("combined", json!({"only": ["check", "health"], "skip": ["health"]}))), ["dead_code"]);
    assert_eq!(sections(&call("combined", json!({"legacy_sections": true}))), ["check", "dupes", "health"]);
    let error = try_call(shop(), "combined", json!({"only": ["dupes"], "skip": ["dupes"]})).unwrap_err();
    assert_eq!(error.code, ErrorCode::InvalidParameters);

    let disabled = || shop().with_file(".fallowrc.json", r#"{"duplicates": {"enabled": false}}"#);
    assert_eq!(sections(&try_call(disabled(), "combined", json!({})).unwrap()), ["dead_code", "health"]);
    assert_eq!(sections(&try_call(disabled(), "combined", json!({"only": ["dupes"]})).unwrap()), ["duplication"]);
}

#[test]
fn project_info_gives_the_sections_asked_for() {
    assert_eq!(call("project_info", json!({}))["file_count"], 4);
    let report = call("project_info", json!({"entry_points": true}));
    assert_eq!(report["entry_points"], json!([{"path": "src/main.ts", "source": "package.json main"}]));
    assert_eq!(report.get("files"), None);
}

#[test]
fn a_parameter_beats_the_environment() {
    let host = || shop().with_file("src/big.ts", " ".repeat(2 << 20)).with_env("FALLOW_MAX_FILE_SIZE", "1");
    let names_the_gap = |params| {
        try_call(host(), "check_health", params).unwrap()["workspace_diagnostics"].to_string().contains("src/big.ts")
    };
    assert!(names_the_gap(json!({})));
    assert!(!names_the_gap(json!({"max_file_size": 3})));
}

#[test]
fn bad_parameters_are_named() {
    for (tool, params, expected) in [
        ("analyse", json!({}), "unknown tool `analyse` (did you mean `analyze`?)"),
        ("impact", json!({"target": "a"}), "call `change_impact`"),
        ("impact", json!({"base": "main", "pr_url": "a"}), "call `docs_impact`"),
        ("context", json!({"target": "a", "code_lines": -1}), "`-1`, expected a whole number, 0 or more"),
        ("analyze", json!([]), "must be a JSON object"),
        ("analyze", json!({"no_production": true}), "unknown parameter `no_production`"),
        ("analyze", json!({"root": ".", "threads": "2"}), "`threads` of `analyze`: expected a whole number, 1 or more"),
        ("analyze", json!({"issue_types": ["unused"]}), "unknown issue type `unused`, expected one of un"),
        ("find_dupes", json!({"min_occurrences": 1}), "`min_occurrences` of `find_dupes`: expected a whole number, 2"),
        ("combined", json!({"dupes_threshold": 101}), "`dupes_threshold` of `combined`: expected a percentage"),
    ] {
        let error = try_call(shop(), tool, params).unwrap_err();
        assert!(error.message.contains(expected), "{error}");
    }
}

#[test]
fn no_parameter_error_names_a_rust_type() {
    let is_of_rust =
        |word: &str| "usize u8 u16 u32 u64 i32 i64 f32 f64 struct enum sequence".split(' ').any(|it| it == word);
    for tool in fallow_api::reference::tools::all() {
        let properties = tool.schema.get("properties").and_then(Value::as_object);
        for name in properties.into_iter().flat_map(|it| it.keys()) {
            let error = try_call(shop(), tool.name, json!({ name: [[-1.5]] })).unwrap_err();
            assert!(!error.message.split([' ', ',']).any(is_of_rust), "{error}");
        }
    }
}

#[test]
fn an_unknown_parameter_lists_the_valid_ones() {
    let error = try_call(shop(), "project_info", json!({"file": true})).unwrap_err();
    assert_eq!(
        serde_json::from_str::<Value>(&error_json(&error)).unwrap(),
        json!({
            "error": true,
            "message": "unknown parameter `file` (did you mean `files`?)",
            "exit_code": 2,
            "code": "FALLOW_INVALID_PARAMETERS",
            "help": "Valid parameters: entry_points, files, plugins, workspaces, boundaries, root, config, production, \
                     max_file_size, threads, performance, no_cache, allow_remote_extends.",
        })
    );
}

#[test]
fn every_parameter_has_a_plain_type_and_a_description() {
    for operation in catalogue() {
        let schema = operation.input_schema();
        assert_eq!(schema["type"], "object");
        for (name, property) in schema["properties"].as_object().unwrap() {
            let is_plain = property["type"].is_string() || property["type"] == json!(["string", "array"]);
            assert!(is_plain && property["description"].is_string(), "{name}: {property}");
        }
    }
}

#[test]
fn the_catalogue_names_functions_and_types() {
    let dupes = catalogue().into_iter().find(|operation| operation.tool == "find_dupes").unwrap();
    assert_eq!(
        (&*dupes.function, dupes.request_type, &*dupes.response_type),
        ("findDupes", "DupesRequest", "DupesOutput")
    );
    assert_eq!(dupes.input_schema()["properties"]["mode"]["enum"], json!(["strict", "mild", "weak", "semantic"]));
}
