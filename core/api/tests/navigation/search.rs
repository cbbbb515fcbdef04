//! `search`: what it matches, in which order, and what it says.

use std::sync::Arc;

use fallow_api::Engine;
use fallow_host::{ErrorCode, Host, MemoryHost};
use serde_json::{Value, json};

use super::{ask, places, try_ask};

const SHOP: &[(&str, &str)] = &[
    ("package.json", r#"{ "name": "shop" }"#),
    (
        "src/session.ts",
        "/** Renews a token before its expiry. */
export function refresh(token: string) {
  return token + 'renewed';
}
export class Session {
  close() {
    return 'farewell';
  }
}
console.log('booting the warehouse');
",
    ),
    ("src/config.ts", "export function parseConfig(text: string) {\n  return JSON.parse(text);\n}\n"),
    (
        "src/load.ts",
        "import { parseConfig } from './config';
/** Calls parseConfig, and parseConfig again. */
export const parseConfigTwice = () => [parseConfig('1'), parseConfig('2')];
export const parse_config = 1;
export function close() {}
",
    ),
    ("src/net.ts", "export function createWebSocketServer() {}\nexport function listHTMLURLs2Go() {}\n"),
    ("src/billing/index.ts", "export function total() {}\n"),
    ("src/config.test.ts", "function parseConfig() {}\nfunction refresh() {}\n"),
];

fn found(files: &[(&str, &str)], params: Value) -> Vec<String> {
    places(&ask(files, "search", params)["results"])
}

fn first(files: &[(&str, &str)], query: &str) -> String {
    found(files, json!({ "query": query })).into_iter().next().unwrap_or_default()
}

#[test]
fn an_identifier_puts_its_definition_first_then_its_namesakes() {
    assert_eq!(
        found(SHOP, json!({ "query": "parseConfig" }))[..4],
        [
            "src/config.ts:1 parseConfig",
            "src/config.test.ts:1 parseConfig",
            "src/load.ts:4 parse_config",
            "src/load.ts:3 parseConfigTwice"
        ]
    );
    assert_eq!(first(SHOP, "parse_config"), "src/load.ts:4 parse_config");
    assert_eq!(first(SHOP, " parseConfig() "), "src/config.ts:1 parseConfig");
}

#[test]
fn a_name_can_be_qualified_by_its_owner_or_its_file() {
    for query in ["Session.close", "Session::close", "session.close"] {
        assert_eq!(first(SHOP, query), "src/session.ts:6 Session.close", "{query}");
    }
    assert_eq!(first(SHOP, "close"), "src/load.ts:5 close");
    assert_eq!(first(SHOP, "load::close"), "src/load.ts:5 close");
}

#[test]
fn names_that_are_stop_words_or_signs_are_found() {
    let files = [("a.ts", "export const $ = 1;\nexport const _ = 2;\nexport function use() {}\nconst user = use;")];
    assert_eq!(first(&files, "$"), "a.ts:1 $");
    assert_eq!(first(&files, "_"), "a.ts:2 _");
    assert_eq!(first(&files, "use"), "a.ts:3 use");
}

#[test]
fn identifiers_match_by_parts_by_neighbours_and_by_fragments() {
    for query in ["socket", "websocket", "web sockets", "createWebSock", "ocketServ"] {
        assert_eq!(first(SHOP, query), "src/net.ts:1 createWebSocketServer", "{query}");
    }
    let files = [("a.ts", "function readHTMLFile() {}\nfunction listURLs() {}\nfunction sha256sum() {}\nlet MAX_AGE;")];
    for (query, line) in [("html", 1), ("the url", 2), ("256", 3), ("the sum", 3), ("age", 4)] {
        assert!(first(&files, query).starts_with(&format!("a.ts:{line} ")), "{query}");
    }
}

#[test]
fn words_match_by_stem_synonym_abbreviation_and_path() {
    assert_eq!(first(SHOP, "where are tokens renewed"), "src/session.ts:2 refresh");
    assert_eq!(first(SHOP, "billing"), "src/billing/index.ts:1 total");
    let files = [("a.ts", "function removeItem() {}\nfunction keepItem() {}\nfunction readEnv() {}")];
    assert_eq!(first(&files, "delete item"), "a.ts:1 removeItem");
    assert_eq!(first(&files, "environment"), "a.ts:3 readEnv");
}

#[test]
fn a_name_outweighs_a_doc_comment_and_that_outweighs_code() {
    let files = [
        ("a.ts", "/** Some thing. */\nfunction one() { return voucher; }"),
        ("b.ts", "/** Some voucher. */\nfunction two() { return thing; }"),
        ("c.ts", "/** Some thing. */\nfunction oneVoucher() { return thing; }"),
    ];
    assert_eq!(found(&files, json!({ "query": "voucher" })), ["c.ts:2 oneVoucher", "b.ts:2 two", "a.ts:2 one"]);
}

#[test]
fn text_belongs_to_the_innermost_symbol_alone() {
    assert_eq!(found(SHOP, json!({ "query": "farewell" })), ["src/session.ts:6 Session.close"]);
    assert_eq!(found(SHOP, json!({ "query": "expiry" })), ["src/session.ts:2 refresh"]);
    assert_eq!(found(SHOP, json!({ "query": "warehouse" })), ["src/session.ts:10 <module>"]);
}

#[test]
fn a_long_symbol_is_one_result_at_its_best_line() {
    let filler = "  step(one, two, three);\n".repeat(400);
    let text = format!("function long() {{\n  needle();\n{filler}  needle(thread);\n{filler}}}\n");
    let answer = ask(&[("a.ts", &text)], "search", json!({ "query": "needle thread" }));
    assert_eq!(places(&answer["results"]), ["a.ts:1 long"]);
    let result = &answer["results"][0];
    assert_eq!(result["best_match"], json!({ "line": 403, "text": "needle(thread);" }));
    assert_eq!((&result["signature"], &result["end_line"]), (&json!("function long()"), &json!(804)));
}

#[test]
fn a_long_line_is_cut_around_its_match() {
    let text = format!("run('{0} needle {0}');", "é ".repeat(500));
    let answer = ask(&[("a.ts", &text)], "search", json!({ "query": "needle" }));
    let shown = answer["results"][0]["best_match"]["text"].as_str().unwrap();
    assert!(shown.starts_with('…') && shown.contains("needle") && shown.chars().count() < 150, "{shown}");
}

#[test]
fn tests_and_samples_rank_below_the_same_code_in_source() {
    let code = "export function applyDiscount() {}";
    let files = [("a.test.ts", code), ("examples/a.ts", code), ("src/a.ts", code)];
    for query in ["discount", "applyDiscount"] {
        assert_eq!(
            found(&files, json!({ "query": query })),
            ["src/a.ts:1 applyDiscount", "examples/a.ts:1 applyDiscount", "a.test.ts:1 applyDiscount"]
        );
    }
}

#[test]
fn filters_narrow_the_results_and_the_total() {
    let all = ask(SHOP, "search", json!({ "query": "refresh", "limit": 1 }));
    assert_eq!((places(&all["results"]).len(), &all["total"]), (1, &json!(2)));
    assert_eq!(found(SHOP, json!({ "query": "refresh", "include_tests": false })), ["src/session.ts:2 refresh"]);
    assert_eq!(found(SHOP, json!({ "query": "close", "kind": "method" })), ["src/session.ts:6 Session.close"]);
    for path in ["load", "src/load", "./src/load.ts", "src\\load.ts", "/load.ts"] {
        assert_eq!(found(SHOP, json!({ "query": "close", "path": path })), ["src/load.ts:5 close"], "{path}");
    }
    assert_eq!(found(SHOP, json!({ "query": "close", "path": "." })).len(), 2);
    assert_eq!(found(SHOP, json!({ "query": "close", "path": "./load" })).len(), 0);
}

#[test]
fn no_match_says_why() {
    let message = |params| ask(SHOP, "search", params)["message"].as_str().unwrap().to_owned();
    assert!(message(json!({ "query": "zebra" })).starts_with("Nothing matches 'zebra'."));
    assert_eq!(message(json!({ "query": "close", "path": "lib" })), "No source file has 'lib' in its path.");
    assert!(message(json!({ "query": "close", "kind": "enum" })).ends_with("with these filters; 2 without."));
    let partly = ask(SHOP, "search", json!({ "query": "the zebra token parseZebra" }));
    assert_eq!(partly["unmatched_words"], json!(["zebra", "parseZebra"]));
}

#[test]
fn a_query_without_words_is_refused() {
    for query in ["", "  ", "?*", "...", "-"] {
        let error = try_ask(SHOP, "search", json!({ "query": query })).unwrap_err();
        assert_eq!(error.code, ErrorCode::InvalidParameters, "{query}");
    }
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    let marked: Vec<String> = SHOP.iter().map(|(_, text)| format!("\u{feff}{}", text.replace('\n', "\r\n"))).collect();
    let files: Vec<(&str, &str)> = SHOP.iter().zip(&marked).map(|((path, _), text)| (*path, text.as_str())).collect();
    let results = |files| ask(files, "search", json!({ "query": "token expiry farewell config" }))["results"].take();
    assert_eq!(results(&files), results(SHOP));
}

#[test]
fn other_scripts_and_accents_are_searched() {
    let files = [("mon café/a.ts", "// 计算订单总价\nfunction one() {}\nfunction créerÉlève() {}\n")];
    assert_eq!(first(&files, "订单"), "mon café/a.ts:2 one");
    assert_eq!(first(&files, "élève"), "mon café/a.ts:3 créerÉlève");
}

#[test]
fn a_component_is_searched_in_its_script_and_its_template() {
    let component = "<template>\n  <p @click=\"() => pay()\">Checkout</p>\n</template>\n<script setup>\n\
        function pay() {\n  return 'invoice';\n}\n</script>\n";
    let files = [("Cart.vue", component)];
    assert_eq!(found(&files, json!({ "query": "invoice" })), ["Cart.vue:5 pay"]);
    assert_eq!(found(&files, json!({ "query": "checkout" })), ["Cart.vue:2 <module>"]);
}

#[test]
fn a_warm_engine_sees_an_edited_comment() {
    let host = Arc::new(MemoryHost::new(&[("a.ts", "// apples\nexport function pick() {}\n")]));
    let engine = Engine::warm(host.clone());
    let total = || {
        let answer = engine.call("search", json!({ "query": "pears" })).unwrap();
        serde_json::from_str::<Value>(&answer).unwrap()["total"].take()
    };
    assert_eq!(total(), 0);
    host.write(&host.cwd().join("a.ts"), b"// pears\nexport function pick() {}\n").unwrap();
    assert_eq!(total(), 1);
}

#[test]
fn accents_make_no_difference() {
    let files = [("a.ts", "export function café() {}\nexport function resume() {}\n")];
    assert_eq!(places(&ask(&files, "search", json!({"query": "cafe"}))["results"]), ["a.ts:1 café"]);
    assert_eq!(places(&ask(&files, "search", json!({"query": "résumé"}))["results"]), ["a.ts:2 resume"]);
}
