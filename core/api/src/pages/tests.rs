//! Pages of made-up responses, and the pager on a project in memory.

use std::sync::Arc;

use fallow_host::MemoryHost;
use fastrand::Rng;
use serde_json::{Value, json};

use super::{Pager, layout};
use crate::Engine;

fn pages(response: &Value, budget: usize) -> Vec<Value> {
    let pages = layout::pages(response, budget, &|number| format!("page:0123456789ab:{number}")).unwrap();
    let parse = |page: &String| {
        assert!(page.len() <= budget, "{} bytes for a budget of {budget}", page.len());
        serde_json::from_str(page).unwrap()
    };
    pages.iter().map(parse).collect()
}

fn findings(count: usize, path: &str, severity: &str, confidence: &str) -> Vec<Value> {
    let finding =
        |line| json!({ "path": path, "line": line, "effective_severity": severity, "confidence": confidence });
    (0..count).map(finding).collect()
}

fn joined(pages: &[Value], list: &str) -> Vec<Value> {
    pages.iter().flat_map(|page| page[list].as_array().cloned().unwrap_or_default()).collect()
}

/// Makes responses in which every list ends in numbers, each of which occurs once.
struct Maker {
    rng: Rng,
    numbers: u64,
}

impl Maker {
    fn text(&mut self, most: usize) -> String {
        (0..self.rng.usize(..most)).map(|_| ['a', ' ', 'é', '\n', '"', '\u{1}', '🌾'][self.rng.usize(..7)]).collect()
    }

    fn numbers(&mut self, count: u64) -> Value {
        self.numbers += count;
        (self.numbers - count..self.numbers).collect()
    }

    fn findings(&mut self) -> Value {
        let finding = |maker: &mut Self| {
            let count = if maker.rng.u8(..40) == 0 { 1500 } else { 2 };
            json!({
                "path": (["src/a.ts", "a.test.ts"][maker.rng.usize(..2)]),
                "effective_severity": (["error", "warn"][maker.rng.usize(..2)]),
                "confidence": (["high", "low"][maker.rng.usize(..2)]),
                "note": maker.text(40),
                "instances": maker.numbers(count),
            })
        };
        (0..self.rng.usize(..20)).map(|_| finding(self)).collect()
    }

    fn response(&mut self) -> Value {
        let groups: Vec<_> =
            (0..self.rng.u8(..4)).map(|key| json!({ "key": key, "exports": self.findings() })).collect();
        let counts: serde_json::Map<_, _> = (0..self.rng.u8(..)).map(|key| (format!("k{key}"), json!(key))).collect();
        json!({
            "files": self.findings(),
            "health": { "findings": self.findings(), "counts": counts },
            "groups": groups,
            "clone_families": self.findings(),
            "diff": self.text(8000),
            "warnings": self.numbers(3),
            "total": 7,
        })
    }
}

fn listed_numbers(value: &Value) -> Vec<u64> {
    match value {
        Value::Array(items) => {
            items.iter().flat_map(|it| it.as_u64().map_or_else(|| listed_numbers(it), |it| vec![it])).collect()
        }
        Value::Object(fields) => fields.values().flat_map(listed_numbers).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn the_pages_hold_every_item_once_and_own_up_to_each_cut() {
    for seed in 0..16 {
        let mut maker = Maker { rng: Rng::with_seed(seed), numbers: 0 };
        let (response, budget) = (maker.response(), [1024, 2000, 9000, 40_000][seed as usize % 4]);
        let pages = pages(&response, budget);
        let mut numbers: Vec<u64> = pages.iter().flat_map(listed_numbers).collect();
        numbers.sort_unstable();
        assert!(numbers.into_iter().eq(0..maker.numbers), "seed {seed}");
        assert_eq!(pages[0]["warnings"], response["warnings"], "seed {seed}");

        let diffs: Vec<&str> = pages.iter().filter_map(|page| page["diff"].as_str()).collect();
        let diff = response["diff"].as_str().unwrap();
        assert!(diffs.concat() == diff || diffs.iter().all(|shown| *shown == diff), "seed {seed}");
        for (index, page) in pages.iter().enumerate() {
            assert_eq!(page["total"], 7);
            assert_eq!(page["page"].get("next_cursor").is_some(), index + 1 < pages.len());
            let total = response["files"].as_array().unwrap().len();
            match page["files"].as_array().map(Vec::len) {
                Some(shown) if shown < total => {
                    assert_eq!(page["page"]["cut"]["files"], json!({ "shown": shown, "total": total }));
                }
                Some(_) => assert_eq!(page["page"]["cut"].get("files"), None),
                None => assert_eq!(page["page"]["cut"]["."]["unit"], "fields"),
            }
        }
    }
}

#[test]
fn confident_errors_in_product_code_come_first_and_repeats_last() {
    let best_first = [
        findings(30, "src/a.ts", "error", "high"),
        findings(30, "src/a.test.ts", "error", "high"),
        findings(30, "src/a.ts", "warn", "high"),
        findings(30, "src/a.ts", "error", "low"),
    ];
    let worst_first: Vec<Value> = best_first.iter().rev().flatten().cloned().collect();
    let response = json!({ "clone_families": [1, 2], "exports": worst_first, "findings": worst_first, "total": 1 });
    let pages = pages(&response, 4000);
    assert_eq!(joined(&pages, "exports"), best_first.concat());
    assert_eq!(joined(&pages, "findings"), worst_first, "a ranked list keeps its order");
    assert_eq!(pages.last().unwrap()["clone_families"], json!([1, 2]));
    assert_eq!(pages[0].as_object().unwrap().keys().next().unwrap(), "total");
}

#[test]
fn a_noisy_kind_or_group_leaves_room_for_the_others() {
    let errors = |count| findings(count, "a.ts", "error", "high");
    let groups =
        json!([{ "key": "a", "exports": errors(900) }, { "key": "b", "exports": errors(2), "files": errors(3) }]);
    let first = &pages(&json!({ "groups": groups }), 4000)[0];
    assert_eq!(first["groups"][1], groups[1]);
    assert_eq!(first["page"]["cut"]["groups[0].exports"]["total"], 900);
}

#[test]
fn an_oversized_item_shows_its_start_and_lets_the_next_one_follow() {
    let clone = |id, copies| json!({ "id": id, "effective_severity": "warn", "instances": vec!["src/a.ts"; copies] });
    let first = &pages(&json!({ "clone_groups": [clone(1, 9000), clone(2, 2)] }), 40_000)[0];
    assert_eq!((&first["clone_groups"][0]["id"], &first["clone_groups"][1]), (&json!(1), &clone(2, 2)));
    assert_eq!(first["page"]["cut"]["clone_groups[0].instances"]["total"], 9000);
}

struct Caller(Pager, Engine);

impl Caller {
    /// Forty unused exports, and as many calls of a package.
    fn new(variables: &[(&str, &str)]) -> Self {
        let spare: String = (0..40).map(|index| format!("export const spare{index} = {index};\n")).collect();
        let main = format!("import {{ used }} from './spare';\nimport pad from 'pad';\n{}", "pad(used);\n".repeat(40));
        let host = MemoryHost::new(&[
            ("package.json", r#"{"main": "main.ts", "dependencies": {"pad": "1"}}"#),
            ("main.ts", &main),
            ("spare.ts", &format!("export const used = 1;\n{spare}")),
        ]);
        let host = variables.iter().fold(host, |host, (name, value)| host.with_env(name, value));
        Self(Pager::default(), Engine::new(Arc::new(host)))
    }

    fn call(&self, tool: &str, params: Value) -> Result<Value, String> {
        let answer = self.0.call(&self.1, &self.1.context(), tool, params).map_err(|error| error.message)?;
        Ok(serde_json::from_str(&answer).unwrap())
    }

    fn follow(&self, tool: &str, params: Value) -> Vec<Value> {
        let next = |page: &Value| Some(self.call(tool, json!({ "cursor": page["page"].get("next_cursor")? })).unwrap());
        std::iter::successors(Some(self.call(tool, params).unwrap()), next).collect()
    }
}

#[test]
fn an_answer_that_fits_is_unchanged_and_the_parameter_beats_the_variable() {
    let caller = Caller::new(&[("FALLOW_MCP_MAX_OUTPUT_BYTES", "8000")]);
    let whole = caller.call("analyze", json!({ "max_output_bytes": 1_000_000, "cursor": null })).unwrap();
    assert_eq!(whole.get("page"), None);
    let pages = caller.follow("analyze", Value::Null);
    assert!(pages.len() > 2);
    assert_eq!(Value::from(joined(&pages, "unused_exports")), whole["unused_exports"]);
    assert!(caller.call("analyze", json!({ "max_output_bytes": 10 })).unwrap_err().contains("from 1024"));
}

#[test]
fn a_cursor_works_only_for_its_own_call_and_result() {
    let caller = Caller::new(&[("FALLOW_MCP_MAX_OUTPUT_BYTES", "2000")]);
    let cursor = caller.call("analyze", json!({})).unwrap()["page"]["next_cursor"].clone();
    let refusal = |tool, params| caller.call(tool, params).unwrap_err();
    assert!(refusal("analyze", json!({ "cursor": "next" })).contains("is unknown"));
    assert!(refusal("find_dupes", json!({ "cursor": cursor })).contains("belongs to `analyze`"));
    assert!(refusal("analyze", json!({ "cursor": cursor, "production": true })).contains("another `production`"));
    caller.call("analyze", json!({})).unwrap();
    assert_eq!(caller.call("analyze", json!({ "cursor": cursor })).unwrap()["page"]["number"], 2);

    // A second run of the fix would find nothing to do.
    assert_eq!(joined(&caller.follow("fix_apply", json!({})), "fixes").len(), 40);
    assert!(refusal("analyze", json!({ "cursor": cursor })).contains("has changed"));
}

#[test]
fn only_the_last_results_are_kept() {
    let caller = Caller::new(&[]);
    let cursors: Vec<Value> = (0..=super::MOST_KEPT_RESULTS)
        .map(|size| json!({ "max_output_bytes": 2000, "max_file_size": size }))
        .map(|params| json!({ "cursor": caller.call("analyze", params).unwrap()["page"]["next_cursor"] }))
        .collect();
    assert!(caller.call("analyze", cursors[0].clone()).is_err());
    assert!(caller.call("analyze", cursors[1].clone()).is_ok());
}

#[test]
fn a_tool_keeps_its_own_cursor() {
    let caller = Caller::new(&[]);
    let sites = |cursor: &Value| {
        let params = json!({ "package_name": "pad", "sites": true, "limit": 30, "cursor": cursor });
        caller.call("trace_dependency", params).unwrap()["usage"]["sites"].clone()
    };
    let first = sites(&Value::Null);
    assert!(first["next_cursor"].is_string());
    assert_ne!(sites(&first["next_cursor"]), first);
}
