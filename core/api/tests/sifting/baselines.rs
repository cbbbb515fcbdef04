use fallow_host::{ErrorCode, Host};
use serde_json::{Value, json};

use super::{Checkout, each};

const ANALYSES: [(&str, &str); 3] = [("analyze", "dead-code"), ("find_dupes", "dupes"), ("check_health", "health")];

fn stored(version: &str, name: &str) -> String {
    std::fs::read_to_string(format!(
        "{}/../../tests/stored/baselines/{version}/{name}.json",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn count(report: &Value) -> u64 {
    let counts =
        [&report["total_issues"], &report["stats"]["clone_groups"], &report["summary"]["functions_above_threshold"]];
    counts.into_iter().find_map(Value::as_u64).unwrap()
}

#[test]
fn stored_baselines_hide_all_that_they_were_saved_from() {
    let shop = Checkout::shop();
    for version in ["v1", "published-3.54"] {
        for (tool, name) in ANALYSES {
            assert!(count(&shop.call(tool, json!({}))) > 0);
            for text in
                [stored(version, name), format!("\u{feff}// ours\r\n{}", stored(version, name).replace('\n', "\r\n"))]
            {
                shop.write("saved é.json", &text);
                let report = shop.call(tool, json!({ "baseline": "saved é.json" }));
                assert_eq!(
                    (count(&report), &report["baseline_staleness"]["gate_trips"]),
                    (0, &json!(false)),
                    "{version} {name}"
                );
            }
        }
        shop.write("counts.json", &stored(version, "regression"));
        let report = shop.call("analyze", json!({ "regression_baseline": "counts.json", "fail_on_regression": true }));
        assert_eq!((&report["regression"]["status"], &report["regression"]["delta"]), (&json!("pass"), &json!(0)));
    }
}

#[test]
fn only_new_findings_are_reported_and_fixed_ones_go_stale() {
    let shop = Checkout::shop();
    shop.call("analyze", json!({ "save_baseline": "new/folder/b.json" }));
    shop.replace("src/cart.ts", "export const spare", "\n\nexport const fresh");
    let report = shop.call("analyze", json!({ "baseline": "new/folder/b.json" }));
    assert_eq!((count(&report), each(&report["unused_exports"], "export_name")), (1, vec!["fresh".to_owned()]));
    let staleness = &report["baseline_staleness"];
    assert_eq!(
        (&staleness["stale_entries"], &staleness["stale"], &staleness["gate_trips"]),
        (&json!(1), &json!(false), &json!(true))
    );
    assert_eq!(report["gate_outcomes"]["stale-baseline"]["enforced"], false);
    assert!(report["warnings"].to_string().contains("stale entries in the baseline new/folder/b.json"));

    let narrowed = shop.call("analyze", json!({ "baseline": "new/folder/b.json", "file": ["src/index.ts"] }));
    assert_eq!((count(&narrowed), &narrowed["gate_outcomes"]["stale-baseline"]["status"]), (0, &json!("skipped")));
}

#[test]
fn an_entry_follows_its_file_to_another_folder_but_not_to_a_copy() {
    let shop = Checkout::shop();
    shop.call("analyze", json!({ "save_baseline": "b.json" }));
    shop.write("src/attic/orphan.ts", &shop.read("src/old/orphan.ts"));
    assert_eq!(count(&shop.call("analyze", json!({ "baseline": "b.json" }))), 1);
    shop.0.remove(&shop.path("src/old/orphan.ts")).unwrap();
    let report = shop.call("analyze", json!({ "baseline": "b.json" }));
    assert_eq!((count(&report), &report["baseline_staleness"]["moved_entries"]), (0, &json!(1)));
}

#[test]
fn a_further_copy_is_new_and_one_fewer_is_not() {
    let shop = Checkout::shop();
    shop.call("find_dupes", json!({ "save_baseline": "two.json" }));
    let copy = shop.read("src/bill.ts").split("export function zone").next().unwrap().replace("bill", "third");
    shop.write("src/third.ts", &copy);
    assert_eq!(count(&shop.call("find_dupes", json!({ "baseline": "two.json", "save_baseline": "three.json" }))), 1);
    shop.write("src/third.ts", "");
    assert_eq!(count(&shop.call("find_dupes", json!({ "baseline": "three.json" }))), 0);
}

#[test]
fn a_renamed_function_is_new_only_by_identity() {
    let shop = Checkout::shop();
    shop.call("check_health", json!({ "save_baseline": "h.json" }));
    shop.replace("src/bill.ts", "function zone", "function region");
    assert_eq!(count(&shop.call("check_health", json!({ "baseline": "h.json" }))), 0);
    assert_eq!(count(&shop.call("check_health", json!({ "baseline": "h.json", "baseline_mode": "identity" }))), 1);
}

#[test]
fn the_config_names_baselines_for_the_bare_run() {
    let shop = Checkout::shop();
    shop.write(
        ".fallowrc.json",
        r#"{"baselines": {"deadCode": "dead-code.json", "dupes": "dupes.json", "health": "health.json"}}"#,
    );
    for (tool, name) in ANALYSES {
        shop.call(tool, json!({ "save_baseline": format!("{name}.json") }));
    }
    let counts = |report: Value| ["dead_code", "duplication", "health"].map(|section| count(&report[section]).min(1));
    assert_eq!(counts(shop.call("combined", json!({}))), [0, 0, 0]);
    assert_eq!(counts(shop.call("combined", json!({ "no_baseline": true }))), [1, 1, 1]);
}

#[test]
fn a_file_of_another_kind_hides_nothing_and_is_never_saved_over() {
    let shop = Checkout::shop();
    shop.call("find_dupes", json!({ "save_baseline": "d.json" }));
    let report = shop.call("analyze", json!({ "baseline": "d.json" }));
    let staleness = &report["baseline_staleness"];
    assert_eq!((&staleness["unrecognised_format"], &staleness["saved_by"]), (&json!(true), &json!("dupes")));
    assert!(report["warnings"].to_string().contains("`fallow dupes` saved it"));
    for path in ["d.json", "package.json", "src/index.ts", "../elsewhere.json", "/etc/b.json", ".git/hooks/pre-commit"]
    {
        for parameter in ["save_baseline", "save_regression_baseline"] {
            let error = shop.try_call("analyze", json!({ parameter: path })).unwrap_err();
            assert!(error.message.starts_with(&format!("cannot save to {path}")), "{error}");
        }
    }
}

#[test]
fn a_damaged_baseline_is_an_error_that_names_it() {
    let shop = Checkout::shop();
    for (text, cause) in [
        ("{\"kind\": \"dead-code\",\n<<<<<<< HEAD", "line 2"),
        (r#"{"kind": "dead-code", "unused_files": [1]}"#, "`unused_files`"),
        (r#"{"kind": "dead-code", "baseline_version": 2}"#, "newer"),
    ] {
        shop.write("b.json", text);
        let error = shop.try_call("analyze", json!({ "baseline": "b.json" })).unwrap_err();
        assert_eq!(error.code, ErrorCode::InvalidBaseline);
        assert!(error.message.contains("b.json") && error.message.contains(cause), "{error}");
    }
}

#[test]
fn counts_saved_in_the_config_keep_its_comments_and_gate_within_the_tolerance() {
    for (file, text) in [
        (".fallowrc.json", "\u{feff}{\r\n  // ours\r\n  \"entry\": [],\r\n}\r\n"),
        ("fallow.toml", "# ours\r\nentry = []\r\n"),
    ] {
        let shop = Checkout::shop();
        shop.0.remove(&shop.path(".fallowrc.json")).unwrap();
        shop.write(file, text);
        for _ in 0..2 {
            shop.call("analyze", json!({ "save_regression_baseline": "" }));
        }
        let saved = shop.read(file);
        assert!(saved.contains(" ours\r\n") && !saved.replace("\r\n", "").contains('\n'), "{saved}");
        shop.write("src/new.ts", "export {};\n");
        for (tolerance, status) in
            [(json!(0), "fail"), (json!("1"), "pass"), (json!("2%"), "fail"), (json!("50%"), "pass")]
        {
            let report = shop.call("analyze", json!({ "fail_on_regression": true, "tolerance": tolerance }));
            assert_eq!(report["gate_outcomes"]["regression"]["status"], status);
        }
    }
}

#[test]
fn escaped_names_of_the_published_package_match() {
    let keys = ["unresolved-import:main.ts:./x%3Ay", "unresolved-import:main.ts:./p%253A"];
    let project = Checkout::new(&[
        ("package.json", r#"{"main": "main.ts"}"#),
        ("main.ts", "import './x:y';\nimport './p%3A';\n"),
        ("b.json", &json!({ "kind": "dead-code", "unresolved_imports": keys }).to_string()),
    ]);
    let report = project.call("analyze", json!({ "baseline": "b.json" }));
    assert_eq!((count(&report), &report["baseline_staleness"]["matched_entries"]), (0, &json!(2)));
}

#[test]
fn our_own_files_cast_no_doubt_on_a_dependency() {
    let project = Checkout::new(&[("package.json", r#"{"dependencies": {"left-pad": "1"}}"#)]);
    let before = project.call("analyze", json!({ "save_baseline": "b.json" }));
    project.write("report.json", &before.to_string());
    project.write("team.json", r#"{"rules": [{"kind": "banned-import", "specifiers": ["left-pad"]}]}"#);
    let findings = || project.call("analyze", json!({}))["unused_dependencies"].clone();
    assert_eq!(findings(), before["unused_dependencies"]);
    project.write("tool.json", r#"{"plugins": ["left-pad"]}"#);
    assert_ne!(findings(), before["unused_dependencies"]);
}
