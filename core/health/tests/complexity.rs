//! Tiny projects and the complexity of their functions.

use std::sync::Arc;

use fallow_graph::Session;
use fallow_health::{ComplexitySeverity, Exceeded, HealthFinding, HealthSummary, Options, Sort, find};
use fallow_host::MemoryHost;
use fallow_host::parallel::with_workers;
use fallow_project::{OpenOptions, Project};
use fallow_syntax::Wanted;
use serde_json::json;

struct HealthReport {
    findings: Vec<HealthFinding>,
    summary: HealthSummary,
}

/// Without CRAP, which nearly every function here would reach.
fn report(files: &[(&str, &str)], options: &Options) -> HealthReport {
    let project = Project::open(Arc::new(MemoryHost::new(files)), &OpenOptions::default()).unwrap();
    let wanted = Wanted { complexity: true, modules: true, ..Wanted::default() };
    with_workers(Some(1), || {
        let session = Session::load(project, wanted);
        let options = Options { max_crap: Some(0.0), ..options.clone() };
        let found = find(&session, &options, None, &fallow_findings::Collector::new(&session, &[]));
        HealthReport { summary: found.summary(&found.findings), findings: found.findings }
    })
    .unwrap()
}

fn every_function(source: &str) -> HealthReport {
    report(&[("a.ts", source)], &Options { max_cyclomatic: Some(0), ..Options::default() })
}

fn names(report: &HealthReport) -> Vec<&str> {
    report.findings.iter().map(|finding| finding.name.as_str()).collect()
}

/// Cyclomatic `cases + 1`, cognitive 1.
fn wide(name: &str, cases: usize) -> String {
    format!("function {name}(a) {{ switch (a) {{ {} }} }}\n", "case a: ".repeat(cases))
}

/// Cyclomatic `depth + 1`, cognitive 1 + 2 + ... + `depth`.
fn deep(name: &str, depth: usize) -> String {
    format!("function {name}(a) {{\n{} go(); }}\n", "if (a)\n".repeat(depth))
}

#[test]
fn each_construct_has_its_cost() {
    for (body, cyclomatic, cognitive) in [
        ("", 1, 0),
        ("if (a) {} else if (b) {} else {}", 3, 3),
        ("if (a) {} else { if (b) {} }", 3, 4),
        ("if (a) {} else if (b) { if (c) {} }", 4, 4),
        ("for (;;) for (a in b) for (a of b) while (a) do {} while (a)", 6, 15),
        ("a ? b ? 1 : 2 : 3", 3, 3),
        ("switch (a) { case 1: case 2: if (b) break; default: }", 4, 3),
        ("try { if (a) {} } catch { if (b) {} } finally { if (c) {} }", 5, 5),
        ("outer: for (;;) { continue outer; break outer; break; }", 2, 3),
        ("a && b && c", 3, 1),
        ("a && b || c && d", 4, 3),
        ("a && !(b && c)", 3, 2),
        ("a ?? b; a ||= b; a += 1", 3, 1),
        ("a?.b?.c?.(); a?.[0]", 3, 0),
        ("const { a = 1 } = b; f()", 1, 0),
    ] {
        let found = every_function(&format!("function f(x = 1) {{ {body} }}")).findings;
        assert_eq!((found[0].cyclomatic, found[0].cognitive), (cyclomatic, cognitive), "{body}");
    }
}

#[test]
fn a_nested_function_is_scored_apart() {
    let found = every_function("function f() { if (a) { run(() => { if (b) {} }); if (c) {} } }").findings;
    assert_eq!(found.iter().map(|it| (it.cyclomatic, it.cognitive)).collect::<Vec<_>>(), [(3, 3), (2, 1)]);
}

#[test]
fn a_chain_of_twenty_thousand_terms_is_one_run() {
    let found = every_function(&format!("const f = () => a{};", " || a".repeat(19_999))).findings;
    assert_eq!((found[0].cyclomatic, found[0].cognitive), (20_000, 1));
}

#[test]
fn functions_take_the_name_they_are_given() {
    let found = every_function(
        "const a = (() => {}) as F, x = function b() {};
         const o = { c() {}, 'd-1': () => {}, [key]: function () {} };
         class K { constructor() {} #e = () => {}; get f() {} g(): void; g() {} }
         exports.h = () => list.map(() => 1);
         const i = React.memo(forwardRef(() => {})), mapped = list.map(() => 1);
         declare function bodiless(): void;
         export default function () {}",
    );
    assert_eq!(
        names(&found),
        ["a", "b", "c", "d-1", "<anonymous>", "constructor", "#e", "f", "g", "h", "<arrow>", "i", "<arrow>", "default"]
    );
}

#[test]
fn a_finding_says_where_and_why() {
    let source = format!("\r\nexport {}", deep("tangle", 6).replace("(a) {", "(a, ...rest) {").replace('\n', "\r\n"));
    let mut finding = serde_json::to_value(&report(&[("src/a.ts", &source)], &Options::default()).findings[0]).unwrap();
    let actions = finding.as_object_mut().unwrap().remove("actions").unwrap();
    assert_eq!(actions[0]["type"], "refactor-function");
    assert!(
        finding.as_object_mut().unwrap().remove("finding_id").unwrap().as_str().unwrap().starts_with("dc1:complexity:")
    );
    let expected = json!({
        "confidence": "high",
        "path": "src/a.ts", "name": "tangle", "line": 2, "col": 7, "cyclomatic": 7, "cognitive": 21, "line_count": 8,
        "param_count": 2, "exceeded": "cognitive", "severity": "moderate", "effective_severity": "error",
    });
    assert_eq!(finding, expected);
}

#[test]
fn only_functions_above_a_limit_are_reported() {
    let source = [wide("at20", 19), wide("at21", 20), wide("at30", 29), wide("at50", 49), deep("at15", 5)].concat();
    let found = report(&[("a.ts", &source), ("b.ts", &deep("both", 21))], &Options::default());
    let verdicts: Vec<_> = found.findings.iter().map(|it| (it.name.as_str(), it.exceeded, it.severity)).collect();
    assert_eq!(
        verdicts,
        [
            ("at50", Exceeded::Cyclomatic, ComplexitySeverity::Critical),
            ("at30", Exceeded::Cyclomatic, ComplexitySeverity::High),
            ("both", Exceeded::Both, ComplexitySeverity::Critical),
            ("at21", Exceeded::Cyclomatic, ComplexitySeverity::Moderate),
        ]
    );
    let summary = &found.summary;
    assert_eq!((summary.files_analyzed, summary.functions_analyzed, summary.counts.severity_critical_count), (2, 6, 2));
}

#[test]
fn the_sort_decides_what_comes_first() {
    let source = [wide("wide", 25), deep("deep", 7), deep("long", 6).replace('\n', "\n\n")].concat();
    for (sort, first) in
        [(Sort::Cyclomatic, "wide"), (Sort::Cognitive, "deep"), (Sort::Lines, "long"), (Sort::Severity, "deep")]
    {
        let found = report(&[("a.ts", &source)], &Options { sort: Some(sort), ..Options::default() });
        assert_eq!(names(&found)[0], first);
    }
}

#[test]
fn the_config_sets_limits_files_and_severities() {
    let (wide, deep) = (wide("wide", 25), deep("deep", 7));
    let with = |config, options| report(&[(".fallowrc.json", config), ("a.ts", &wide), ("gen/b.ts", &deep)], options);
    let defaults = Options::default();
    assert_eq!(names(&with(r#"{"health": {"ignore": ["gen/**"]}}"#, &defaults)), ["wide"]);

    let lenient = r#"{"health": {"maxCyclomatic": 26, "maxCognitive": 28}}"#;
    assert_eq!(names(&with(lenient, &defaults)), [""; 0]);
    let stricter = Options { max_cognitive: Some(27), ..Options::default() };
    assert_eq!(names(&with(lenient, &stricter)), ["deep"]);

    let relaxed = with(r#"{"rules": {"complexity-cyclomatic": "off", "complexity-cognitive": "warn"}}"#, &defaults);
    assert_eq!(
        (names(&relaxed), relaxed.findings[0].effective_severity),
        (vec!["deep"], fallow_project::Severity::Warn)
    );
}

#[test]
fn a_comment_hides_the_function_below_it() {
    let source = format!("// fallow-ignore-next-line complexity\n{}{}", wide("hidden", 25), wide("shown", 25));
    assert_eq!(names(&report(&[("a.ts", &source)], &Options::default())), ["shown"]);
}
