//! `fallow viz`: the file and its data. tests/e2e/viz.test.mjs drives the page.

use std::sync::Arc;

use fallow_cli::{Outcome, Terminal};
use fallow_host::{Host, MemoryHost};
use serde_json::{Value, json};

use super::{TOTAL, run, shop, shop_in};

const USUAL: &str = "fallow-report.html";

struct Disk(Arc<MemoryHost>);

impl Disk {
    fn run(&self, line: &str) -> Outcome {
        fallow_cli::run(self.0.clone(), shlex::split(line).unwrap(), &Terminal::default(), Arc::new(|_: &str| {}))
    }

    fn text(&self, path: &str) -> Option<String> {
        self.0.read_text(&self.0.cwd().join(path), u64::MAX).ok()
    }
}

fn data_of(host: MemoryHost, flags: &str) -> Value {
    let disk = Disk(Arc::new(host));
    let outcome = disk.run(&format!("viz {flags}"));
    assert_eq!(outcome.exit_code, 0, "{}", outcome.stderr);
    let html = disk.text(USUAL).unwrap();
    let (_, rest) = html.split_once(r#"id="data">"#).unwrap();
    serde_json::from_str(rest.split_once('<').unwrap().0).unwrap()
}

fn all<'a>(data: &'a Value, list: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    data[list].as_array().unwrap().iter()
}

fn findings_of<'a>(data: &'a Value, rule: &str) -> Vec<&'a Value> {
    let index = all(data, "rules").position(|it| it["id"] == rule).unwrap();
    all(data, "findings").filter(|finding| finding["rule"] == index).collect()
}

fn excerpt<'a>(data: &'a Value, place: &Value) -> &'a str {
    data["excerpts"][place["code"][0].as_u64().unwrap() as usize].as_str().unwrap()
}

#[test]
fn says_where_the_page_is_and_passes_despite_findings() {
    for (line, written) in [
        ("viz app", "app/fallow-report.html"),
        ("viz app --no-open --out out/map.html", "out/map.html"),
        ("viz app -o map.html", "map.html"),
        ("viz app -omap.html", "map.html"),
        ("viz app --output-file=map.html --fail-on-issues", "map.html"),
    ] {
        let disk = Disk(Arc::new(shop_in("app")));
        let Outcome { stdout, stderr, exit_code, .. } = disk.run(line);
        assert!(stdout.starts_with(&format!("✓ Wrote {written} · 4 files · 3 findings · ")), "{line}: {stdout}");
        assert!(stderr.starts_with("warning: There are no hotspots without a history."), "{line}: {stderr}");
        assert_eq!((stderr.lines().count(), exit_code), (1, 0), "{line}");
        assert!(disk.text(written).unwrap().starts_with("<!doctype html>"), "{line}");
    }
}

#[test]
fn a_request_that_cannot_be_met_writes_nothing() {
    for (flags, cause) in [
        ("--format sarif", "has no sarif format"),
        ("--viz-format dot --open", "makes none"),
        ("--out src", "cannot write `src`: it is a folder"),
    ] {
        let disk = Disk(Arc::new(shop()));
        let outcome = disk.run(&format!("viz {flags}"));
        assert!(outcome.exit_code == 2 && outcome.stderr.contains(cause), "{flags}: {}", outcome.stderr);
        assert_eq!(disk.text(USUAL), None);
    }
}

#[test]
fn a_page_is_no_part_of_the_project() {
    let disk = Disk(Arc::new(shop()));
    let before = disk.run("-f json").stdout;
    disk.run("viz --out src/first.html");
    disk.run("viz");
    assert_eq!(disk.run("-f json").stdout, before);
    assert_eq!(disk.text(USUAL), disk.text("src/first.html"));
}

#[test]
fn each_file_has_its_figures_and_each_finding_its_code() {
    let data = data_of(shop(), "");
    let figures = |file: &Value| {
        json!(["path", "lines", "entry", "unused", "unused_exports", "duplicated_lines", "imports"].map(|it| &file[it]))
    };
    assert_eq!(
        Value::from_iter(all(&data, "files").map(figures)),
        json!([
            ["src/bill.ts", 9, null, null, 1, 8, null],
            ["src/cart.ts", 8, null, null, null, 8, null],
            ["src/main.ts", 3, true, null, null, null, [0, 1]],
            ["src/old.ts", 1, null, "high", null, null, null],
        ])
    );
    assert_eq!(excerpt(&data, &findings_of(&data, "unused-file")[0]["places"][0]), "console.log(1);");
    let copy = &findings_of(&data, "code-duplication")[0]["places"][0];
    assert_eq!((excerpt(&data, copy), &copy["code"][1]), (format!("export function bill{TOTAL}").trim(), &json!(2)));
    assert_eq!(data_of(shop(), "--no-fragments")["excerpts"], json!([]));
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let text = format!("\u{feff}export const spare = 1;\nexport function bill{TOTAL}").replace('\n', "\r\n");
    assert_eq!(data_of(shop().with_file("src/bill.ts", text), ""), data_of(shop(), ""));
}

#[test]
fn a_scope_narrows_the_map_and_keeps_the_other_copy_of_a_clone() {
    let data = data_of(shop(), "--within src/cart.ts");
    let files = Value::from_iter(all(&data, "files").map(|file| json!([file["path"], file["off_map"]])));
    assert_eq!(files, json!([["src/cart.ts", null], ["src/bill.ts", true]]));
    assert_eq!(data["trend"]["series"][0]["values"], json!([]));
}

#[test]
fn the_page_tells_what_was_not_checked_or_is_hidden() {
    assert_eq!(data_of(shop(), "--only architecture")["areas"], json!(["architecture"]));
    assert_eq!(data_of(shop(), "--skip architecture,dupes")["areas"], json!(["dead-code", "health"]));

    let baseline = r#"{"kind": "dead-code", "identity": "dc1", "unused_files": ["unused-file:src/old.ts"]}"#;
    let data = data_of(shop().with_file("known.json", baseline), "--only dead-code --baseline known.json");
    assert_eq!(data["files"][3]["unused"], Value::Null);
    assert_eq!(data["notes"], json!(["A baseline hides 1 finding, on the map too. Pass --no-baseline to see all."]));
}

fn tangled() -> MemoryHost {
    let zones = r#"[{"name": "ui", "patterns": ["ui/**"]}, {"name": "db", "patterns": ["db/**"]}]"#;
    MemoryHost::new(&[
        ("package.json", r#"{"main": "ui/a.ts"}"#),
        ("ui/a.ts", "import './b';\nimport '../db/c';\n"),
        ("ui/b.ts", "import './a';\n"),
        ("db/c.ts", "console.log(1);\n"),
        ("ui/\"<i>`&.ts", "console.log(2);\n"),
    ])
    .with_file(
        ".fallowrc.json",
        format!(r#"{{"boundaries": {{"zones": {zones}, "rules": [{{"from": "ui", "allow": []}}]}}}}"#),
    )
}

#[test]
fn cycles_and_violations_are_edges_that_lead_to_their_findings() {
    let data = data_of(tangled(), "");
    let describe = |knot: &Value| {
        let rule = &data["findings"][knot["finding"].as_u64().unwrap() as usize]["rule"];
        json!([knot["kind"], knot["edges"], data["rules"][rule.as_u64().unwrap() as usize]["id"]])
    };
    assert_eq!(
        Value::from_iter(all(&data, "knots").map(describe)),
        json!([["violation", [[2, 0]], "boundary-violation"], ["cycle", [[2, 3], [3, 2]], "circular-dependency"]])
    );
}

#[test]
fn a_diagram_is_printed_with_names_as_text() {
    let dot = r##"digraph fallow {
  rankdir=LR;
  node [shape=box];
  n0 [label="db/c.ts"];
  n1 [label="ui/\"<i>`&amp;.ts", style=filled, fillcolor="#f6c3bd"];
  n2 [label="ui/a.ts", style=filled, fillcolor="#c4e5d2"];
  n3 [label="ui/b.ts"];
  n2 -> n0 [color="#b83bb0"];
  n2 -> n3 [color="#d9730d"];
  n3 -> n2 [color="#d9730d"];
}
"##;
    assert_eq!(run(tangled(), "viz --viz-format dot").stdout, dot);
    let mermaid = run(tangled(), "viz --viz-format mermaid").stdout;
    assert!(mermaid.starts_with("graph LR\n  n0[\"db/c.ts\"]\n  n1[\"ui/#34;#60;i#62;#96;#38;.ts\"]\n"), "{mermaid}");
    assert!(mermaid.ends_with("  n3 --> n2\n  linkStyle 2 stroke:#d9730d\n"), "{mermaid}");
}

#[test]
fn the_trend_is_the_snapshots_by_time_and_then_this_run() {
    let snapshot = |time: &str, formula: u32, unused: u32| {
        let signs = json!({ "dead_file_pct": unused });
        json!({ "snapshot_schema_version": 12, "timestamp": time, "vital_signs": signs, "score": 50, "score_formula_version": formula })
            .to_string()
    };
    let host = shop()
        .with_file(".fallow/snapshots/a.json", snapshot("2026-02-01T00:00:00Z", 3, 40))
        .with_file(".fallow/snapshots/b.json", snapshot("2026-01-01T00:00:00Z", 2, 60));
    let data = data_of(host, "");
    assert_eq!(data["trend"]["series"][0]["values"], json!([null, 50.0, data["score"]["score"]]));
    assert_eq!(data["trend"]["series"][1]["values"], json!([60.0, 40.0, 25.0]));
}

#[test]
fn the_limits_spare_the_rare_kinds_and_say_what_they_cut() {
    let padding = "x".repeat(300);
    let exports: String = (0..20_100).map(|at| format!("export const a{at} = '{padding}';\n")).collect();
    let host = shop().with_file("src/cart.ts", format!("export function cart{TOTAL}{exports}"));
    let data = data_of(host, "--skip dupes,health --max-file-size 0");
    assert_eq!(all(&data, "findings").count(), 20_000);
    assert_eq!(data["files"][1]["unused_exports"], 20_100);
    assert_eq!(excerpt(&data, &findings_of(&data, "unused-file")[0]["places"][0]), "console.log(1);");
    let bytes: usize = all(&data, "excerpts").map(|text| text.as_str().unwrap().len()).sum();
    assert!((7 << 20..=8 << 20).contains(&bytes), "{bytes}");
    assert!(data["notes"][0].as_str().unwrap().starts_with("The page lists 20,000 of 20,102 findings."));
    assert!(data["notes"][1].as_str().unwrap().starts_with("The page holds at most 8 MB of code"));
}
