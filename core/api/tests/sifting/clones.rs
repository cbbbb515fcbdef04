//! Tracing clones, and the parts of their report that the operation adds.

use fallow_host::ErrorCode;
use serde_json::json;

use super::{Checkout, each};

#[test]
fn a_line_and_a_fingerprint_lead_to_the_same_group() {
    let shop = Checkout::shop();
    let report = shop.call("find_dupes", json!({ "near": true, "min_tokens": 40 }));
    let group = &report["clone_groups"][0];
    let fingerprint = group["fingerprint"].as_str().unwrap();
    assert_eq!(each(&group["actions"], "type"), ["extract-shared", "suppress-line", "suppress-range"]);
    assert_eq!(each(&report["next_steps"], "id"), ["trace-clone"]);
    let command = report["next_steps"][0]["command"].as_str().unwrap();
    assert!(command.ends_with(&format!("dupes --trace {fingerprint} --min-tokens 40 --near")), "{command}");

    let by_line = shop.call("trace_clone", json!({ "file": "./src/cart.ts", "line": 10 }));
    let by_fingerprint = shop.call("trace_clone", json!({ "fingerprint": fingerprint }));
    assert_eq!((&by_line["file"], &by_line["line"]), (&json!("src/cart.ts"), &json!(10)));
    assert_eq!(
        (&by_line["matched_instance"], &by_fingerprint["matched_instance"]),
        (&group["instances"][1], &group["instances"][0])
    );
    assert_eq!(by_line["clone_groups"], by_fingerprint["clone_groups"]);
    let traced = &by_line["clone_groups"][0];
    assert_eq!((&traced["suggested_name"], &traced["suggestion"]["kind"]), (&json!("bill"), &json!("ExtractFunction")));
}

#[test]
fn a_trace_needs_one_target_that_exists() {
    let shop = Checkout::shop();
    for params in
        [json!({}), json!({ "file": "src/cart.ts" }), json!({ "file": "a", "line": 1, "fingerprint": "dup:0" })]
    {
        assert!(shop.try_call("trace_clone", params).unwrap_err().message.contains("exactly one"));
    }
    for params in [
        json!({ "file": "src/cart.ts", "line": 1 }),
        json!({ "file": "src/none.ts", "line": 1 }),
        json!({ "fingerprint": "dup:00000000" }),
    ] {
        assert_eq!(shop.try_call("trace_clone", params).unwrap_err().code, ErrorCode::TraceTargetNotFound);
    }
}

#[test]
fn each_group_has_its_families_and_statistics() {
    let report = Checkout::shop().call("find_dupes", json!({ "group_by": "directory" }));
    for field in ["stats", "clone_families"] {
        assert_eq!(report["groups"][0][field], report[field]);
    }
}

#[test]
fn a_range_is_stale_unless_it_hides_a_clone() {
    let shop = Checkout::shop();
    let range =
        |code| format!("// fallow-ignore-start code-duplication\n{code}\n// fallow-ignore-end code-duplication\n");
    shop.write("src/unique.ts", &range("alone();"));
    let bill = shop.read("src/bill.ts");
    let (first_line, rest) = bill.split_once('\n').unwrap();
    shop.write("src/bill.ts", &(range(first_line) + rest));
    for (file, stale) in [("src/bill.ts", "false"), ("src/unique.ts", "true")] {
        let inventory = shop.call("list_suppressions", json!({ "file": [file] }));
        assert_eq!(each(&inventory["files"][0]["suppressions"], "stale"), [stale], "{file}");
    }
}

#[test]
fn a_malformed_ignored_clone_is_named() {
    let shop = Checkout::shop();
    shop.write(".fallowrc.json", r#"{"duplicates": {"ignoredClones": ["dup:6f12ab34"]}}"#);
    let message = shop.try_call("find_dupes", json!({})).unwrap_err().message;
    assert!(message.contains(".fallowrc.json") && message.contains("`dup:6f12ab34` in `duplicates.ignoredClones`"));
}

#[test]
fn the_stored_baseline_knows_its_clone_by_fingerprint() {
    let shop = Checkout::shop();
    shop.write("b.json", include_str!("../../../../tests/stored/baselines/v2/dupes.json"));
    shop.write("src/moved.ts", &shop.read("src/bill.ts"));
    shop.write("src/bill.ts", "");
    let report = shop.call("find_dupes", json!({ "baseline": "b.json" }));
    assert_eq!((&report["clone_groups"], &report["baseline"]["matched"]), (&json!([]), &json!(1)));
}

#[test]
fn min_occurrences_hides_groups_and_leaves_the_gate() {
    let shop = Checkout::shop();
    let all = shop.call("find_dupes", json!({ "threshold": 1 }));
    let few = shop.call("find_dupes", json!({ "threshold": 1, "min_occurrences": 7 }));
    assert_eq!(few["clone_groups"], json!([]));
    assert_eq!(few["gate_outcomes"]["duplication-threshold"]["status"], "fail");
    assert_eq!(few["stats"]["duplicated_lines"], all["stats"]["duplicated_lines"]);
}

#[test]
fn an_ignored_clone_that_matches_nothing_is_named() {
    let shop = Checkout::shop();
    let ours = format!("{}:2", each(&shop.call("find_dupes", json!({}))["clone_groups"], "fingerprint")[0]);
    shop.write(".fallowrc.json", &json!({ "duplicates": { "ignoredClones": [ours, "dup:0000abcd:2"] } }).to_string());
    let warnings = |params| shop.call("find_dupes", params)["warnings"].to_string();
    assert!(warnings(json!({})).contains("no clone group matches dup:0000abcd:2. "));
    assert!(!warnings(json!({ "mode": "semantic" })).contains("ignoredClones"));
    assert!(!warnings(json!({ "production": true })).contains("ignoredClones"));
}
