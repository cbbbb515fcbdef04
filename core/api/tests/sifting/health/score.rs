use super::*;

#[test]
fn files_and_the_project_are_scored_by_the_formulas() {
    let report = prices().health(json!({}));
    let fields = ["path", "fan_in", "dead_code_ratio", "complexity_density", "maintainability_index"];
    assert_eq!(
        rows(&report["file_scores"], &fields),
        ["src/refund.ts 0 1.0 0.83 77.0", "src/price.ts 1 0.0 0.51 88.7", "test/price.test.ts 0 0.0 0.11 96.6"]
    );
    assert_eq!(
        rows(&json!([report["vital_signs"]]), &["dead_file_pct", "avg_cyclomatic", "p90_cyclomatic"]),
        ["33.3 3.0 6"]
    );
    assert_eq!(rows(&json!([report["health_score"]]), &["score", "grade"]), ["93.3 A"]);
}

#[test]
fn the_score_is_the_same_whatever_else_is_asked() {
    let shop = Checkout::shop();
    let events = Vec::from_iter(
        (0..4).map(|day| json!({ "path": "src/bill.ts", "timestamp": day * 86400, "added": 1, "deleted": 0 })),
    );
    shop.write("churn.json", &json!({ "schema": "fallow-churn/v1", "events": events }).to_string());
    shop.call("analyze", json!({ "save_baseline": "dead.json" }));
    let score = &shop.health(json!({ "churn_file": "churn.json" }))["health_score"];
    for penalty in ["dead_files", "dead_exports", "unused_deps", "circular_deps", "duplication", "hotspots"] {
        assert!(score["penalties"][penalty].as_f64() > Some(0.0), "{penalty}");
    }
    for (tool, mut params) in [
        ("check_health", json!({})),
        ("check_health", json!({ "complexity": true, "top": 0, "max_crap": 1 })),
        ("combined", json!({})),
        ("combined", json!({ "only": ["health"] })),
        ("combined", json!({ "baseline": "dead.json", "dupes_min_tokens": 9999, "show_cascade": true })),
    ] {
        (params["score"], params["churn_file"]) = (json!(true), json!("churn.json"));
        let report = shop.call(tool, params.clone());
        assert_eq!(&report.get("health").unwrap_or(&report)["health_score"], score, "{params}");
    }
}

#[test]
fn a_section_flag_leaves_the_others_out_and_uncomputed() {
    let report = Checkout::shop().health(json!({ "complexity": true, "performance": true }));
    assert_eq!(report["sections"], json!(["complexity", "vital-signs"]));
    assert_eq!(each(&report["performance"], "stage"), ["discover", "parse", "resolve", "health", "total"]);
    assert!(["health_score", "file_scores", "targets"].iter().all(|key| report.get(key).is_none()));
    let stages = each(&Checkout::shop().call("combined", json!({ "performance": true }))["performance"], "stage");
    assert_eq!(stages.len(), 7, "{stages:?}");
}

#[test]
fn targets_are_ranked_with_evidence_and_leave_tests_out() {
    let project = Checkout::new(&[
        (
            "index.ts",
            "import { big } from './big'; import { small } from './small'; import { a } from './a'; big(small, a);",
        ),
        ("big.ts", &branchy("big", 70)),
        ("small.ts", &branchy("small", 18)),
        ("a.ts", "import { b } from './b'; export const a = () => b;"),
        ("b.ts", "import { a } from './a'; export const b = () => a;"),
        ("unused.ts", &branchy("unused", 40)),
        ("big.test.ts", &branchy("test", 90)),
    ]);
    let report = project.health(json!({}));
    assert_eq!(
        rows(&report["targets"], &["path", "category", "effort"]),
        [
            "big.ts extract_complex_functions medium",
            "small.ts extract_complex_functions low",
            "a.ts break_circular_dependency medium"
        ]
    );
    let evidence = &report["targets"][0]["evidence"];
    assert_eq!(evidence["complex_functions"], json!([{ "name": "big", "line": 1, "cognitive": 69 }]));
    assert_eq!(
        evidence["direct_callers"],
        json!([{ "path": "index.ts", "symbols": [{ "imported": "big", "type_only": false }] }])
    );
    assert_eq!(each(&report["large_functions"], "name"), ["big"]);
    assert_eq!(each(&project.health(json!({ "effort": "low" }))["targets"], "path"), ["small.ts"]);
}

#[test]
fn each_group_has_its_own_score() {
    let groups = |params| {
        let report = prices().health(params);
        let describe =
            |group: &Value| format!("{} {} {}", group["key"], group["total_issues"], group["health_score"]["score"]);
        Vec::from_iter(report["groups"].as_array().unwrap().iter().map(describe))
    };
    assert_eq!(groups(json!({ "group_by": "directory" })), [r#""src" 1 90.0"#, r#""test" 0 100.0"#]);
    assert_eq!(groups(json!({ "group_by": "directory", "group": "!s*", "complexity": true })), [r#""test" 0 100.0"#]);
}

#[test]
fn a_trend_starts_from_the_latest_snapshot() {
    let shop = prices();
    assert!(shop.health(json!({ "trend": true }))["warnings"].to_string().contains("no snapshot"));
    let save = || shop.health(json!({ "save_snapshot": "", "group_by": "directory" }))["snapshot_saved_to"].clone();
    let first = save();
    shop.write("src/old.ts", "export const old = 1;");
    assert_eq!(save(), first.as_str().unwrap().replace(".json", "-2.json"));
    shop.replace("src/price.ts", "export class", "import './old';\nexport { refund } from './refund';\nexport class");
    let report = shop.health(json!({ "trend": true, "group_by": "directory" }));
    assert_eq!(rows(&json!([report["health_trend"]]), &["snapshots_loaded", "overall_direction"]), ["2 improving"]);
    assert_eq!(rows(&report["health_trend"]["metrics"], &["name", "previous", "current"])[1], "dead_file_pct 50.0 0.0");
    assert_eq!(report["groups"][0]["health_trend"]["overall_direction"], "improving");
}

#[test]
fn stored_snapshots_load_and_malformed_ones_are_named() {
    let shop = prices();
    let trend = |text: &str| {
        shop.write("s é.json", text);
        shop.try_call("check_health", json!({ "trend_from": "s é.json" }))
    };
    for name in ["v12", "published-3.54"] {
        let report =
            trend(&format!("\u{feff}{}", stored(&format!("snapshots/{name}.json")).replace('\n', "\r\n"))).unwrap();
        assert_eq!(
            rows(&report["health_trend"]["metrics"], &["name", "previous", "direction"])[0],
            "score 93.3 stable"
        );
    }
    let good = stored("snapshots/v12.json");
    for (text, cause) in [
        (good.replacen("33.3", "\"a third\"", 1), "`vital_signs.dead_file_pct`"),
        (good.replacen("12", "13", 1), "a newer fallow"),
        ("{}".to_owned(), "missing field `snapshot_schema_version`"),
    ] {
        let message = trend(&text).unwrap_err().message;
        assert!(message.starts_with("cannot read the snapshot s é.json: ") && message.contains(cause), "{message}");
    }
    for (file, cause) in [("package.json", "not a snapshot"), ("../s.json", "outside the project")] {
        assert!(shop.try_call("check_health", json!({ "save_snapshot": file })).unwrap_err().message.contains(cause));
    }
}

#[test]
fn tests_that_import_a_file_do_not_raise_its_target() {
    let project = super::Checkout::new(&[
        ("package.json", r#"{"main": "src/index.js"}"#),
        ("src/index.js", &super::branchy("pick", 30)),
    ]);
    let targets = || project.health(json!({ "targets": true }))["targets"].clone();
    let alone = targets();
    for number in 0..3 {
        for path in [format!("src/{number}.test.js"), format!("fixtures/{number}.js")] {
            project.write(&path, "import { pick } from '../src/index.js';\npick(1);\n");
        }
    }
    for field in ["category", "priority", "evidence"] {
        assert_eq!(targets()[0][field], alone[0][field]);
    }
    assert_eq!(alone[0]["category"], "extract_complex_functions");
}

#[test]
fn a_score_without_history_counts_no_hotspots() {
    let report = super::prices().health(json!({ "score": true, "shallow_directories": true, "type_coupling": true }));
    let signs = &report["vital_signs"];
    assert_eq!((&signs["hotspot_count"], &signs["hotspot_top_pct_count"]), (&json!(0), &json!(0)));
}
