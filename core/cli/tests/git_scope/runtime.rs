//! Runtime coverage, on captures that Node makes during the test.

use serde_json::{Value, json};
use tempfile::TempDir;

use super::Sandbox;

const MAIN: &str = r#"import { total, refund, Cart, start } from "./shop.js";
start();
const cart = new Cart();
for (let round = 0; round < Number(process.argv[2]); round++) cart.add(total([1, 2, 3]));
if (process.env.NEVER) refund([]), await import("./web/page.js");
"#;

const SHOP: &str = r#"function round(sum) {
  return Math.round(sum);
}
export function total(prices) {
  let sum = 0;
  for (const price of prices) {
    sum += price;
  }
  return round(sum);
}
export function start() {
  return 1;
}
export function refund(prices) {
  return prices.map((price) => {
    const back = -price;
    return back + usedHere();
  });
}
export function usedHere() {
  return 0;
}
export function legacy() {
  return 2;
}
export const job = schedule(() => 3);
function schedule(callback) {
  return callback;
}
export class Cart {
  add(sum) {
    this.sum = sum;
  }
  clear() {
    this.sum = 0;
  }
}
"#;

struct Shop(Sandbox);

impl Shop {
    fn with(files: &[(&str, &str)], rounds: u32) -> Self {
        let sandbox = Sandbox(TempDir::new().unwrap());
        let usual = [
            ("package.json", r#"{"private": true, "type": "module", "scripts": {"start": "node src/main.js"}}"#),
            ("src/main.js", MAIN),
            ("src/shop.js", SHOP),
            ("src/orphan.js", "export function lost() {}\n"),
            ("src/shop.test.js", "import { total } from './shop.js';\nfunction check() { total([]); }\ncheck();\n"),
            ("src/web/page.js", "import './a.js';\nimport './b.js';\nonload = () => 1;\n"),
            ("src/web/a.js", "onclick = () => 1;\n"),
            ("src/web/b.js", "onscroll = () => 1;\n"),
        ];
        usual.iter().chain(files).for_each(|(path, text)| sandbox.write(path, text));
        sandbox.git("init -b main");
        sandbox.commit();
        let shop = Self(sandbox);
        shop.capture(&format!("src/main.js {rounds}"));
        shop
    }

    fn new() -> Self {
        Self::with(&[], 2000)
    }

    /// The folder is in the project, and git does not ignore it.
    fn capture(&self, args: &str) {
        let output = self.0.run("node", "repo", args, &[("NODE_V8_COVERAGE", "captures")]);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    fn run(&self, command: &str, env: &[(&str, &str)]) -> (Value, i32) {
        let args = format!("{command} --runtime-coverage captures --format json");
        let output = self.0.run(env!("CARGO_BIN_EXE_fallow"), "repo", &args, env);
        let report = serde_json::from_slice(&output.stdout);
        (report.unwrap_or_else(|_| panic!("{output:?}")), output.status.code().unwrap())
    }

    fn block(&self, command: &str) -> Value {
        self.run(command, &[]).0["runtime_coverage"].take()
    }

    /// Those of `function`.
    fn finding(&self, function: &str) -> Value {
        row(&self.block("coverage cleanup")["findings"], function).clone()
    }
}

pub(super) fn row<'a>(list: &'a Value, function: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|row| row["function"] == function).unwrap_or_else(|| panic!("{list}"))
}

/// A line for each row, with the fields at `pointers` that it has.
pub(super) fn lines(list: &Value, pointers: &str) -> Vec<String> {
    let line = |row: &Value| {
        let fields = pointers.split(' ').filter_map(|at| row.pointer(&format!("/{at}")).filter(|it| !it.is_null()));
        Vec::from_iter(fields.map(|it| it.to_string().replace('"', ""))).join(" ")
    };
    list.as_array().unwrap().iter().map(line).collect()
}

#[test]
fn only_what_is_both_unused_and_silent_is_safe_to_delete() {
    let block = Shop::new().block("coverage cleanup");
    assert_eq!(
        lines(&block["findings"], "verdict path function evidence/static_status evidence/missing"),
        [
            "safe_to_delete src/shop.js legacy unused",
            "safe_to_delete src/shop.js Cart.clear unused",
            "review_required src/shop.js refund used [static_proof]",
            "review_required src/shop.js usedHere used [static_proof]",
            "review_required src/shop.js job used [static_proof]",
            "low_traffic src/shop.js start used",
            "low_traffic src/shop.js schedule used",
            "coverage_unavailable src/orphan.js unused",
            "coverage_unavailable src/web used",
        ]
    );
    assert_eq!([&block["verdict"], &block["summary"]["trace_count"]], [&json!("cold-code-detected"), &json!(6002)]);
    assert_eq!(Vec::from_iter(block.as_object().unwrap().keys()), ["verdict", "summary", "findings", "warnings"]);
}

#[test]
fn each_missing_piece_of_evidence_is_named() {
    let main = format!("import {{ takeCoverage }} from 'node:v8';\n{MAIN}takeCoverage();\nsetTimeout(String, 100);\n");
    let few = Shop::with(&[("src/main.js", &main)], 10);
    assert_eq!(few.finding("legacy")["evidence"]["missing"], json!(["observation_volume"]));
    let (report, _) = few.run("coverage analyze", &[]);
    assert_eq!(lines(&report["runtime_coverage"]["warnings"], "code"), ["low_volume", "short_window"]);
    assert_eq!(report["warnings"][0], report["runtime_coverage"]["warnings"][0]["message"]);
    assert_eq!(few.block("coverage cleanup --min-observation-volume 32")["summary"]["safe_to_delete"], 2);

    let shop = Shop::new();
    shop.0.write("captures/coverage-1-2-0.json", r#"{"result": [{"scriptId"#);
    assert_eq!(shop.finding("legacy")["evidence"]["missing"], json!(["complete_captures"]));

    let shop = Shop::with(&[(".gitignore", "dist\n")], 2000);
    shop.0.write(".yarn/releases/yarn-4.0.0.cjs", "(() => 1)();\n");
    shop.capture(".yarn/releases/yarn-4.0.0.cjs");
    assert_eq!(shop.finding("legacy")["verdict"], "safe_to_delete");
    shop.0.write("dist/bundle.js", &format!("{SHOP}legacy();\n"));
    shop.capture("dist/bundle.js");
    assert_eq!(shop.finding("legacy")["evidence"]["missing"], json!(["complete_captures"]));

    let shop = Shop::new();
    shop.0.write("src/shop.js", &format!("// A new first line.\n{SHOP}"));
    let block = shop.block("coverage cleanup");
    assert!(lines(&block["findings"], "path evidence/untracked_reason").contains(&"src/shop.js stale_source".into()));
    assert_eq!(block["verdict"], "unknown");
    shop.capture("src/main.js 2000");
    assert_eq!(shop.finding("legacy")["evidence"]["missing"], json!(["current_source"]));
}

#[test]
fn an_entry_point_that_only_the_capture_knows_keeps_what_it_uses() {
    let tool =
        "import { legacy } from '../src/shop.js';\nfunction onError() { legacy(); }\nprocess.on('error', onError);\n";
    let shop = Shop::with(&[("jobs/nightly.js", tool)], 2000);
    shop.capture("jobs/nightly.js");
    let block = shop.block("coverage cleanup");
    for function in ["legacy", "onError"] {
        assert_eq!(row(&block["findings"], function)["evidence"]["static_status"], "unknown");
    }
    assert_eq!(row(&block["findings"], "Cart.clear")["verdict"], "safe_to_delete");
    assert_eq!(block["warnings"][0]["code"], "unused_file_ran");
}

#[test]
fn a_declaration_is_dead_only_under_all_of_its_names() {
    let more = "export function twice() {}\nexport { twice as again };\nexport class Idle {\n  run() {}\n}\n\
                export class Plugin {\n  static { globalThis.plugin = this; }\n  run() {}\n}\n";
    let main = format!("import {{ again }} from './more.js';\nglobalThis.again = again;\n{MAIN}");
    let findings =
        &Shop::with(&[("src/more.js", more), ("src/main.js", &main)], 2000).block("coverage cleanup")["findings"];
    let verdicts = ["twice", "Idle.run", "Plugin.run"].map(|function| row(findings, function)["verdict"].clone());
    assert_eq!(verdicts, ["review_required", "safe_to_delete", "review_required"]);
}

#[test]
fn rankings_follow_their_formulas() {
    let shop = Shop::with(&[("CODEOWNERS", "src/ @a @b\n")], 2000);
    let block = shop.block("coverage analyze --group-by owner --max-crap 2");
    assert_eq!(
        lines(&block["hot_paths"], "function percentile optimization_target/cost_basis optimization_target/cost_score"),
        ["round 100 invocations 2000", "total 100 inner_iterations 6000", "Cart.add 100 invocations 2000"]
    );
    assert!(row(&block["hot_paths"], "total")["crap"].is_number());
    assert_eq!(
        lines(&block["blast_radius"], "function caller_count caller_reach caller_count_weighted_by_traffic risk_band"),
        [
            "round 1 2 2000 medium",
            "total 1 1 0 medium",
            "Cart.add 1 1 0 medium",
            "start 1 1 0 low",
            "schedule 1 1 0 low"
        ]
    );
    let first = &block["importance"][0];
    assert_eq!(first["reason"], "Hot with 2,000 calls, cyclomatic complexity 2, 2 owners");
    assert_eq!([&first["importance_score"], &first["group"]], [&json!(66.3), &json!("@a")]);
    assert_eq!(lines(&block["groups"], "key invocations hot_paths safe_to_delete"), ["@a 6002 3 2"]);

    let cut = shop.block("coverage hot-paths --top 1 --min-invocations-hot 1");
    assert_eq!((cut["hot_paths"].as_array().unwrap().len(), &cut["summary"]["hot_paths"]), (1, &json!(5)));
}

#[test]
fn ids_survive_an_edit_above() {
    let ids = |above: &str| {
        let main = format!("{above}[1].map((one) => one);\n[2].filter((two) => two);\n{MAIN}");
        let shop = format!("{above}{SHOP}");
        let block = Shop::with(&[("src/main.js", &main), ("src/shop.js", &shop)], 2000).block("coverage analyze");
        let ids = ["findings", "blast_radius", "importance"].map(|list| lines(&block[list], "function id finding_id"));
        std::collections::BTreeSet::from_iter(ids.concat())
    };
    let (before, after) = (ids(""), ids("[0].some((zero) => zero);\n"));
    assert!(before.is_subset(&after), "{before:?}\n{after:?}");
    assert!(before.iter().any(|id| id.starts_with("total fallow:blast:")));
}

#[test]
fn a_change_is_judged_by_its_lines_against_a_capture_of_the_base() {
    let shop = Shop::new();
    let verdict_after = |from: &str, to: &str| {
        shop.0.write("src/shop.js", &SHOP.replace(from, to));
        let (audit, code) = shop.run("audit --base HEAD", &[]);
        let (health, _) = shop.run("health --complexity", &[("FALLOW_CHANGED_SINCE", "HEAD")]);
        let [of_audit, of_health] = [audit, health].map(|mut report| report["runtime_coverage"].take());
        assert_eq!((&of_audit, code), (&of_health, 0));
        assert_eq!(of_audit["summary"]["safe_to_delete"], 0);
        [vec![of_audit["verdict"].as_str().unwrap().to_owned()], lines(&of_audit["hot_paths"], "function")].concat()
    };
    assert_eq!(verdict_after("    sum += price;\n", ""), ["hot-path-touched", "total"]);
    assert_eq!(verdict_after("return 2;", "return 20;"), ["cold-code-detected"]);
    assert_eq!(verdict_after("export function total", "// Adds up.\nexport function total"), ["clean"]);
    assert_eq!(verdict_after("sum += price;", "sum += 2 * price;"), ["hot-path-touched", "total"]);

    shop.0.write("change.diff", &shop.0.git("diff"));
    let (report, _) = shop.run("coverage hot-paths", &[("FALLOW_DIFF_FILE", "change.diff")]);
    assert_eq!(report["runtime_coverage"]["verdict"], "hot-path-touched");
}

#[test]
fn findings_fail_a_run_only_on_request() {
    let shop = Shop::new();
    let codes = |commands: [&str; 3]| commands.map(|command| shop.run(command, &[]).1);
    let commands = ["coverage analyze", "coverage cleanup --fail-on-issues", "health --complexity --fail-on-issues"];
    assert_eq!(codes(commands), [0, 1, 0]);
    shop.0.write(".fallowrc.json", r#"{"rules": {"runtime-safe-to-delete": "error"}}"#);
    assert_eq!(codes(commands), [1, 1, 1]);
    assert_eq!(shop.run("coverage cleanup --low-traffic-threshold 5", &[]).1, 2);
}

#[test]
fn a_comment_that_keeps_an_export_keeps_it_here_too() {
    let kept = |kind: &str| {
        let text = SHOP
            .replace("export function legacy", &format!("// fallow-ignore-next-line {kind}\nexport function legacy"));
        let findings = lines(
            &Shop::with(&[("src/shop.js", &text)], 2000).block("coverage cleanup")["findings"],
            "function verdict",
        );
        findings.into_iter().find(|line| line.starts_with("legacy"))
    };
    assert_eq!(kept("unused-export").as_deref(), Some("legacy review_required"));
    assert_eq!(kept("runtime-safe-to-delete"), None);
}
