use super::*;

#[test]
fn the_breakdown_adds_up_and_names_each_construct() {
    let source = "export function f(a) {\n  for (const b of a) {\n    if (b?.c || a) go(() => b && 1);\n    else if (a) stop();\n  }\n}";
    let project =
        Checkout::new(&[("a.ts", source), ("b.vue", &format!("<template><p /></template><script>{source}</script>"))]);
    let report = project.health(json!({ "max_cyclomatic": 5, "complexity_breakdown": true }));
    for finding in [&report["findings"][0], &report["findings"][1]] {
        assert_eq!((&finding["cyclomatic"], &finding["cognitive"]), (&json!(6), &json!(5)));
        let expected = [
            "2 for-of cyclomatic 1",
            "2 for-of cognitive 1",
            "3 if cyclomatic 1",
            "3 if cognitive 2",
            "3 optional-chain cyclomatic 1",
            "3 logical-or cyclomatic 1",
            "3 logical-or cognitive 1",
            "4 else-if cyclomatic 1",
            "4 else-if cognitive 1",
        ];
        assert_eq!(rows(&finding["contributions"], &["line", "kind", "metric", "weight"]), expected);
    }
    assert_eq!(each(&project.health(json!({}))["next_steps"], "id"), ["setup", "complexity-breakdown"]);
}

#[test]
fn overrides_and_comments_move_the_limits_and_say_if_they_are_needed() {
    let comment = |settings| format!("// fallow-override-threshold-next-line {settings}\r\n");
    let source = [
        branchy("listed", 9),
        branchy("other", 8),
        comment("maxCyclomatic=7 -- a table") + &branchy("raised", 7),
        comment("maxCyclomatic=5") + &branchy("outgrown", 6),
        comment("maxCyclomatic=many") + &branchy("mistaken", 5),
        comment("maxCognitive=99") + &branchy("simple", 1),
    ];
    let project = Checkout::new(&[("a.ts", &source.concat())]);
    let overrides =
        json!([{ "files": ["*.ts"], "functions": ["listed"], "maxCyclomatic": 9 }, { "files": ["x"], "maxCrap": 1 }]);
    project.configure(json!({ "maxCyclomatic": 4, "maxCrap": 0, "thresholdOverrides": overrides }));
    let report = project.health(json!({}));
    assert_eq!(
        rows(&report["findings"], &["name", "threshold_source"]),
        ["other -", "outgrown override", "mistaken -"]
    );
    assert_eq!(
        each(&report["threshold_overrides"], "status"),
        ["active", "no_match", "active", "active", "invalid", "stale"]
    );
    assert!(report["warnings"].to_string().contains("`maxCyclomatic=many` needs a number"));

    project.configure(json!({ "maxCyclomatic": 6, "maxCrap": 0, "inlineThresholdOverrides": false }));
    assert_eq!(each(&project.health(json!({}))["findings"], "name"), ["listed", "other", "raised"]);
}

#[test]
fn a_file_can_be_too_long() {
    let project = Checkout::new(&[("a.ts", "1;\n2;\n3;\n"), ("b.ts", "1;\n2;\n"), ("gen.ts", "1;\n2;\n3;\n")]);
    project.configure(json!({ "thresholdOverrides": [{ "files": ["gen.ts"], "maxFileLines": 0 }] }));
    let findings = &project.health(json!({ "max_file_lines": 2 }))["findings"];
    assert_eq!(rows(findings, &["path", "name", "exceeded", "line_count"]), ["a.ts <file> file_lines 3"]);
}

#[test]
fn the_policy_counts_a_test_of_membership_once() {
    let source = "const a = (k) => k === 'a' || 2 === k || k === null;\nconst b = (k, j) => k === 'a' || k === 'b' || j === 'c';";
    let project = Checkout::new(&[("a.ts", source)]);
    project.configure(json!({ "cyclomaticPolicy": "literal-membership", "maxCyclomatic": 0 }));
    let findings = &project.health(json!({}))["findings"];
    assert_eq!(rows(findings, &["name", "cyclomatic", "standard_cyclomatic", "crap"]), ["b 3 - 12.0", "a 1 3 2.0"]);
}

#[test]
fn the_gates_follow_the_request() {
    let failed = |params| {
        let report = prices().health(params);
        let gates = report["gate_outcomes"].as_object().unwrap().iter();
        Vec::from_iter(gates.filter(|(_, gate)| gate["status"] == "fail").map(|(name, _)| name.clone())).join(" ")
    };
    assert_eq!(failed(json!({})), "health-findings");
    assert_eq!(failed(json!({ "score": true })), "");
    assert_eq!(failed(json!({ "min_score": 50, "complexity": true })), "");
    assert_eq!(failed(json!({ "min_severity": "high" })), "");
    assert_eq!(failed(json!({ "min_score": 99, "min_severity": "moderate" })), "health-min-score health-min-severity");
}
