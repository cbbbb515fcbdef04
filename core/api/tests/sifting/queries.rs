use serde_json::{Value, json};

use super::{Checkout, each};

fn spare_id(report: &Value) -> Value {
    report["unused_exports"][0]["finding_id"].clone()
}

#[test]
fn an_id_survives_edits_and_scopes_and_a_query_tells_resolved_from_hidden() {
    let shop = Checkout::shop();
    let id = spare_id(&shop.call("analyze", json!({})));
    shop.replace("src/cart.ts", "export enum", "\n// Sizes.\nexport enum");
    assert_eq!(spare_id(&shop.call("analyze", json!({ "file": ["src/cart.ts"] }))), id);

    let query = |mut params: Value| {
        params["finding_ids"] = json!([id]);
        let report = shop.call("analyze", params);
        let query = &report["finding_id_query"];
        assert_eq!(report["total_issues"], query["found"].as_array().unwrap().len());
        (
            query["found"] != json!([]),
            query["filtered"] != json!([]),
            query["conclusive"] == true,
            query["analysis_fingerprint"].clone(),
        )
    };
    let fingerprint = query(json!({})).3;
    assert_eq!(query(json!({})), (true, false, true, fingerprint.clone()));
    assert_eq!(query(json!({ "file": ["src/bill.ts"] })), (false, true, false, fingerprint.clone()));
    assert_eq!(query(json!({ "issue_types": ["unused-files"] })), (false, true, false, fingerprint.clone()));
    shop.replace("src/cart.ts", "export const spare", "// fallow-ignore-next-line\nexport const spare");
    assert_eq!(query(json!({})), (false, true, false, fingerprint.clone()));
    shop.replace("src/cart.ts", "export const spare", "const spare");
    assert_eq!(query(json!({})), (false, false, true, fingerprint.clone()));
    shop.write(".fallowrc.json", r#"{"rules": {"unused-exports": "off"}}"#);
    assert!(matches!(query(json!({})), (false, false, false, other) if other != fingerprint));
    assert!(
        shop.try_call("analyze", json!({ "finding_ids": ["spare"] })).unwrap_err().message.contains("not a finding id")
    );
}

#[test]
fn groups_hold_every_finding_once() {
    let shop = Checkout::shop();
    shop.write("CODEOWNERS", "/src/ @web\n/src/cart.ts @cart\n");
    let (flat, grouped) = (shop.call("analyze", json!({})), shop.call("analyze", json!({ "group_by": "owner" })));
    assert_eq!(
        (&grouped["kind"], &grouped["total_issues"], grouped.get("unused_files")),
        (&json!("dead-code-grouped"), &flat["total_issues"], None)
    );
    assert_eq!(each(&grouped["groups"], "key"), ["@cart", "@web", "(unowned)"]);
    assert_eq!(each(&grouped["groups"], "total_issues"), ["6", "4", "2"]);
    assert_eq!(grouped["groups"][0]["unused_exports"], flat["unused_exports"]);
    for (tool, array) in [("find_dupes", "clone_groups"), ("check_health", "findings")] {
        let report = shop.call(tool, json!({ "group_by": "owner" }));
        assert_eq!((&report["groups"][0]["key"], &report["groups"][0][array]), (&json!("@web"), &report[array]));
    }
}

#[test]
fn architecture_is_a_selection_of_the_same_findings() {
    let shop = Checkout::shop();
    let (all, report) = (shop.call("analyze", json!({})), shop.call("check_architecture", json!({})));
    assert_eq!((&report["total_issues"], &report["circular_dependencies"]), (&json!(1), &all["circular_dependencies"]));
    assert_eq!(shop.call("check_architecture", json!({ "policy": true }))["total_issues"], 0);
    let total = |params| shop.call("combined", params)["dead_code"]["total_issues"].as_u64().unwrap();
    assert_eq!(
        (total(json!({ "only": ["architecture"] })), total(json!({ "skip": ["architecture"] }))),
        (1, total(json!({})) - 1)
    );
}

#[test]
fn each_analysis_of_the_bare_run_has_its_own_production_mode() {
    let shop = Checkout::shop();
    shop.write("src/zone.test.ts", &shop.read("src/bill.ts"));
    let complex = |params| shop.call("combined", params)["health"]["summary"]["functions_above_threshold"].clone();
    assert_eq!(
        [json!({}), json!({ "production_health": true }), json!({ "production_dead_code": true })].map(complex),
        [2, 1, 2]
    );
}
