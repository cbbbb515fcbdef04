use super::*;

#[test]
fn the_audit_scores_examples_and_coverage() {
    let page = "# More\n\n```js\nimport { connect, gone } from 'kit';\nconnect({ hots: 'a' }).shut();\n```\n";
    let answer = Kit::new(&[("docs/more.md", page)]).ask("audit_docs", json!({}));
    assert_eq!(rows(&answer["stale"], &["line", "kind"]), ["4 missing-import", "5 missing-member", "5 unknown-option"]);
    assert_eq!(rows(&answer["undocumented"], &["module", "symbol"]), ["kit Client", "kit retry"]);
    // Two of three examples fit, and one of three exports is named.
    assert_eq!(answer["score"], 56);
}

#[test]
fn a_symbol_is_found_by_name_option_path_or_id() {
    let kit = Kit::new(&[]);
    let headings = |symbol: &str| {
        rows(&kit.ask("docs_for_symbol", json!({ "symbol": symbol }))["sections"], &["heading", "direct"])
    };
    assert_eq!(headings("pad"), ["Sending false"]);
    assert_eq!(headings("tls.verify"), ["Kit true"]);
    let id = kit.ask("docs_for_symbol", json!({ "symbol": "cacheTime" }))["symbols"][0].clone();
    assert_eq!(headings(id.as_str().unwrap()), ["Options true", "Kit true"]);
    assert!(
        kit.try_ask("docs_for_symbol", json!({ "symbol": "conect" })).unwrap_err().help.unwrap().contains("connect")
    );
}

#[test]
fn an_unknown_id_suggests_the_nearest() {
    let help = |id: &str| Kit::new(&[]).try_ask("read_section", json!({ "section_id": id })).unwrap_err().help.unwrap();
    assert!(help("README.md#send").contains(": #sending"));
    assert!(help("READ.md#kit").contains("README.md"));
    assert!(help("acme/site:a.md#b").contains("acme/site is not at hand"));
}

#[test]
fn merged_and_tested_members_are_not_out_of_date() {
    let page =
        "```ts\nimport { Client } from 'kit';\nconst c = new Client();\nc.extra();\nif (c.maybe) c.other?.();\n```\n";
    let kit =
        Kit::new(&[("src/client.ts", &format!("{CLIENT}export interface Client {{ extra(): void }}")), ("a.md", page)]);
    assert_eq!(kit.ask("audit_docs", json!({}))["stale"], json!([]));
}
