use std::sync::Arc;

use fallow_host::MemoryHost;

use super::*;

const RECORDED_ROOT: &str = "/home/runner/work/shop";

fn crap_with(shop: &Checkout, coverage: &str, root: &str) -> Vec<String> {
    shop.write("out é/coverage-final.json", coverage);
    let report = shop.health(json!({ "complexity": true, "max_crap": 1, "coverage": "out é", "coverage_root": root }));
    rows(&report["findings"], &["name", "coverage_pct", "crap", "coverage_tier"])
}

#[test]
fn coverage_from_vitest_gives_the_scores_worked_out_on_paper() {
    let expected = [
        "shipping 60.0 8.3 partial",  // 6 of 10 statements: 36 × 0.4³ + 6
        "discount 40.0 10.4 partial", // 2 of 5: 25 × 0.6³ + 5
        "refund 0.0 30.0 none",       // never loaded: 25 + 5
        "total 75.0 2.1 high",        // 3 of 4, without its callbacks: 4 × 0.25³ + 2
        "<arrow> 0.0 6.0 none",       // the filter, which met no item
        "<arrow> 0.0 6.0 none",       // what `vat` returns
        "<arrow> 0.0 2.0 none",
        "vat 100.0 1.0 high",
    ];
    for provider in ["v8", "istanbul"] {
        let text = stored(&format!("coverage/vitest-4-{provider}.json"));
        assert_eq!(crap_with(&prices(), &text, RECORDED_ROOT), expected, "{provider}");
        let windows = text.replace(&format!("{RECORDED_ROOT}/src/"), r"c:\\a é\\shop\\src\\");
        assert_eq!(crap_with(&prices(), &format!("\u{feff}// CI\r\n{windows}"), r"C:\a é\shop\"), expected);
    }
}

#[test]
fn coverage_by_line_counts_the_lines_below_a_head() {
    let found = crap_with(&prices(), &stored("coverage/vitest-3-v8.json"), RECORDED_ROOT);
    // 8 of 14 lines, 4 of 4 by what V8 recorded, and none.
    assert_eq!(found[..3], ["shipping 57.1 8.8 partial", "discount 100.0 5.0 high", "refund 0.0 30.0 none"]);
}

#[test]
fn what_the_coverage_lacks_is_estimated_and_said_to_be() {
    let shop = prices();
    shop.write("c.json", &stored("coverage/vitest-4-v8.json"));
    shop.write("src/new.ts", &branchy("fresh", 6));
    let report = shop.health(json!({ "coverage": "c.json", "coverage_root": RECORDED_ROOT }));
    assert_eq!(rows(&report["findings"], &["name", "coverage_source"]), ["fresh estimated", "refund istanbul"]);
    let fit = ["coverage_model", "coverage_source_consistency", "istanbul_matched", "istanbul_total"];
    assert_eq!(rows(&json!([report["summary"]]), &fit), ["istanbul mixed 8 9"]);
    assert!(shop.health(json!({ "coverage": "c.json" }))["warnings"].to_string().contains("--coverage-root"));
}

#[test]
fn a_parameter_beats_the_variable_which_beats_the_config() {
    let host = || MemoryHost::new(&[(".fallowrc.json", r#"{"health": {"coverage": "configured.json"}}"#)]);
    let missing = |host, params| Checkout(Arc::new(host)).try_call("check_health", params).unwrap_err().message;
    let with_variable = || host().with_env("FALLOW_COVERAGE", "inherited.json");
    assert!(missing(host(), json!({})).contains("configured.json"));
    assert!(missing(with_variable(), json!({})).contains("inherited.json"));
    assert!(missing(with_variable(), json!({ "coverage": "given.json" })).contains("given.json"));
}

#[test]
fn a_malformed_coverage_file_is_named_with_its_field() {
    let (shop, good) = (prices(), stored("coverage/vitest-4-v8.json"));
    for (text, cause) in [
        (good.replacen(r#""line":2,"#, r#""line":"two","#, 1), "price.ts.statementMap.0.start.line`"),
        (good.replacen(r#""s":{"0":1,"#, r#""s":{"#, 1), "price.ts.s.0` is missing"),
        (r#"{"total": {"lines": {}}}"#.to_owned(), "`total`: missing field `statementMap`"),
        (r#"{"result": []}"#.to_owned(), "`result`"),
        (good[..99].to_owned(), "line 1"),
    ] {
        shop.write("c.json", &text);
        let message = shop.try_call("check_health", json!({ "coverage": "c.json" })).unwrap_err().message;
        assert!(message.starts_with("cannot read the coverage file c.json: ") && message.contains(cause), "{message}");
    }
    let relative = shop.try_call("check_health", json!({ "coverage": "c.json", "coverage_root": "shop" }));
    assert!(relative.unwrap_err().message.contains("not absolute"));
}

fn library() -> Checkout {
    let test = "import { direct } from './index'; import type { T } from './typed'; vi.mock('./mocked'); direct();";
    Checkout::new(&[
        ("package.json", r#"{"main": "src/index.ts", "exports": ["./src/index.ts", "./src/far.ts"]}"#),
        ("src/index.ts", "export * from './near';"),
        ("src/near.ts", &[branchy("direct", 30), branchy("beside", 10)].concat()),
        ("src/far.ts", &format!("import './mocked';\n{}", branchy("far", 6))),
        ("src/mocked.ts", &branchy("mocked", 5)),
        ("src/typed.ts", &format!("export type T = 1;\n{}", branchy("typed", 5))),
        ("src/a.test.ts", &format!("{test}\n{}", branchy("helper", 9))),
    ])
}

#[test]
fn the_estimate_follows_what_tests_import_and_picks_the_action() {
    let findings = &library().health(json!({}))["findings"];
    assert_eq!(
        rows(findings, &["name", "exceeded", "crap", "coverage_tier"]),
        [
            "direct all 33.0 high",
            "beside crap 31.6 partial",
            "far crap 42.0 none",
            "mocked crap 30.0 none",
            "typed crap 30.0 none"
        ]
    );
    let actions = |at: usize| each(&findings[at]["actions"], "type").join(" ");
    assert_eq!(
        [0, 1, 2].map(actions),
        ["refactor-function suppress-line", "increase-coverage suppress-line", "add-tests suppress-line"]
    );
    for params in [json!({ "max_crap": 0 }), json!({ "production": true })] {
        assert_eq!(rows(&library().health(params)["findings"], &["name", "exceeded", "crap"]), ["direct both -"]);
    }
}

#[test]
fn gaps_are_the_shipped_code_that_no_test_leads_to() {
    let library = library();
    let gaps = &library.health(json!({ "coverage_gaps": true }))["coverage_gaps"];
    assert_eq!(each(&gaps["files"], "path"), ["src/far.ts", "src/mocked.ts"]);
    assert_eq!(each(&gaps["exports"], "export_name"), ["far", "beside"]);
    assert_eq!(gaps["summary"]["file_coverage_pct"], 33.3);

    library.replace("src/far.ts", "import", "// fallow-ignore-file coverage-gaps\nimport");
    library.write(".fallowrc.json", r#"{"rules": {"coverage-gaps": "error"}}"#);
    assert_eq!(library.health(json!({}))["gate_outcomes"]["health-coverage-gaps"]["observed"], 2);
}

#[test]
fn a_baseline_counts_crap_unless_it_is_from_before_crap() {
    let shop = prices();
    let saving = shop.health(json!({ "save_baseline": "b.json" }));
    assert_eq!(
        (&saving["actions_meta"]["reason"], each(&saving["findings"][0]["actions"], "type")),
        (&json!("baseline-active"), vec!["add-tests".to_owned()])
    );
    assert!(shop.read("b.json").contains("crap_moderate"));
    shop.write("src/new.ts", &[branchy("fresh", 6), branchy("tangled", 22)].concat());
    assert_eq!(each(&shop.health(json!({ "baseline": "b.json" }))["findings"], "name"), ["tangled", "fresh"]);
    shop.write("b.json", &stored("baselines/v1/health.json"));
    assert_eq!(each(&shop.health(json!({ "baseline": "b.json" }))["findings"], "name"), ["tangled"]);
}
