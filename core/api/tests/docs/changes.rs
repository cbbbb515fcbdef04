use super::*;

fn changes(answer: &Value) -> Vec<String> {
    rows(&answer["changes"], &["symbol", "change", "severity"])
}

fn sections(answer: &Value) -> Vec<String> {
    rows(&answer["impact"]["sections"], &["heading", "severity"])
}

fn predicted(answer: &Value) -> Vec<String> {
    rows(&answer["impact"]["predicted"], &["path", "line", "reason"])
}

#[test]
fn a_renamed_option_breaks_its_examples_and_its_mentions() {
    let answer = Kit::new(&[]).check(&[("src/client.ts", &CLIENT.replace("cacheTime", "gcTime"))]);
    assert_eq!(changes(&answer), ["Options.cacheTime renamed breaking"]);
    assert_eq!(
        predicted(&answer),
        [
            "README.md 5 `connect` has no option `cacheTime`; it is now `gcTime`",
            "README.md 17 `Options.cacheTime` is now `gcTime`"
        ]
    );
}

#[test]
fn a_body_reaches_the_docs_of_its_callers_and_breaks_nothing() {
    let answer = Kit::new(&[]).check(&[("src/pad.ts", "export const pad = (text: string) => text + '.';\n")]);
    assert_eq!(
        (changes(&answer), sections(&answer)),
        (vec!["pad body behavior".into()], vec!["Sending behavior".into()])
    );
    assert!(
        answer["impact"]["sections"][0]["evidence"][0]["path"].as_str().unwrap().starts_with("pad ← Client.send ← ")
    );
    assert_eq!(predicted(&answer), [""; 0]);
}

#[test]
fn layout_comments_and_moves_change_nothing() {
    let formatted =
        CLIENT.replace("{ return pad(text); }", "{\r\n  // Padded.\r\n  return pad(text)\r\n}").replace('\'', "\"");
    let answer = Kit::new(&[]).check(&[
        ("src/client.ts", &formatted),
        ("src/retry.ts", "export { retry } from './again';\n"),
        ("src/again.ts", "export function retry() {}\n"),
    ]);
    assert_eq!((changes(&answer), sections(&answer)), (vec![], vec![]));
}

#[test]
fn a_new_option_leads_to_the_list_of_its_siblings() {
    let answer =
        Kit::new(&[]).check(&[("src/client.ts", &CLIENT.replace("  cacheTime", "  port?: number;\n  cacheTime"))]);
    assert_eq!(sections(&answer), ["Options api"]);
    assert_eq!(rows(&answer["undocumented"], &["symbol"]), ["Options.port"]);
    assert_eq!(predicted(&answer), [""; 0]);
}

#[test]
fn an_export_that_leaves_the_barrel_breaks_its_import() {
    let answer = Kit::new(&[]).check(&[("src/index.ts", &INDEX.replace("connect, ", ""))]);
    assert_eq!(changes(&answer), ["connect unexported breaking"]);
    assert_eq!(predicted(&answer), ["README.md 4 `kit` does not export `connect`"]);
}

#[test]
fn an_alias_keeps_a_renamed_function_working() {
    let answer = Kit::new(&[]).check(&[
        ("src/client.ts", &CLIENT.replace("function connect", "function open")),
        ("src/index.ts", &INDEX.replace("connect", "open as connect")),
    ]);
    assert_eq!(predicted(&answer), [""; 0]);
}

#[test]
fn one_break_comes_before_the_many_users_of_a_changed_helper() {
    let uses = String::from_iter((0..60).map(|at| format!("## Use {at}\n\n```ts\nclient.send('{at}');\n```\n\n")));
    let guide = format!(
        "```ts\nimport {{ connect }} from 'kit';\nconst client = connect();\n```\n{uses}## End\n\n```ts\nclient.close();\n```\n"
    );
    let answer = Kit::new(&[("guide.md", &guide)]).check(&[
        ("src/pad.ts", "export const pad = (text: string) => text;\n"),
        ("src/client.ts", &CLIENT.replace("  close() {}\n", "")),
    ]);
    assert_eq!(sections(&answer)[..2], ["End breaking", "Sending behavior"]);
    assert_eq!((&answer["impact"]["total"], &answer["impact"]["next_offset"]), (&json!(62), &json!(40)));
}

#[test]
fn history_and_skipped_blocks_stay_quiet() {
    let old = "```ts\nimport { retry } from 'kit';\nretry();\n```\n";
    let kit = Kit::new(&[
        ("CHANGELOG.md", &format!("# 1.0\n\nAdded `retry()`.\n\n{old}")),
        ("docs/migration.md", &format!("# Migration\n\nBefore:\n\n{old}")),
        ("docs/draft.md", &format!("# Draft\n\n{}", old.replace("```ts", "```ts skip"))),
    ]);
    let answer = kit.check(&[("src/retry.ts", ""), ("src/index.ts", INDEX.lines().next().unwrap())]);
    assert_eq!((sections(&answer), rows(&answer["cleared"], &["symbol"])), (vec![], vec!["retry".into()]));
}

#[test]
fn notes_for_agents_name_private_code_and_paths() {
    let kit = Kit::new(&[("AGENTS.md", "# Notes\n\nUse `pad()`,\nin `src/pad.ts`.\n")]);
    let answer = kit.check(&[("src/pad.ts", ""), ("src/client.ts", &CLIENT.replace("pad(text)", "text"))]);
    assert_eq!(predicted(&answer), ["AGENTS.md 3 `pad` no longer exists", "AGENTS.md 4 `src/pad.ts` no longer exists"]);
}

#[test]
fn docs_that_the_change_mends_are_marked_and_not_broken() {
    let answer = Kit::new(&[]).check(&[
        ("src/client.ts", &CLIENT.replace("send(text: string)", "send(text: string, to: string)")),
        ("README.md", &README.replace("'hi'", "'hi', 'you'")),
    ]);
    assert_eq!(rows(&answer["impact"]["sections"], &["heading", "edited"]), ["Sending true"]);
    assert_eq!(predicted(&answer), [""; 0]);
}

#[test]
fn a_file_that_does_not_parse_is_a_warning_and_no_removal() {
    let answer = Kit::new(&[]).check(&[("src/client.ts", "export class {{")]);
    assert_eq!((changes(&answer), predicted(&answer)), (vec![], vec![]));
    assert!(answer["warnings"].to_string().contains("did not parse before or after (src/client.ts)"));
}

#[test]
fn a_change_is_named_once_and_within_bounds() {
    let error = |params| Kit::new(&[]).try_ask("check_changes", params).unwrap_err().message;
    assert!(error(json!({ "files": [], "base": "main" })).contains("more than one way"));
    assert!(error(json!({ "files": sent(&[("a.ts", "1"); 51]) })).contains("at most 50"));
    assert!(error(json!({ "files": [{ "path": "a.ts" }] })).contains("content"));
}

#[test]
fn in_javascript_a_parameter_that_the_body_tests_is_optional() {
    let kit = Kit::new(&[
        ("src/retry.ts", "export { retry } from './again.js';\n"),
        ("src/again.js", "export function retry() {}\n"),
        ("README.md", "```js\nimport { retry } from 'kit';\nretry();\n```\n"),
    ]);
    let breaks = |code: &str| predicted(&kit.check(&[("src/again.js", code)])).len();
    assert_eq!(breaks("export function retry(times) { return times.count; }"), 1);
    assert_eq!(breaks("export function retry(times) { return times || 3; }"), 0);
    assert_eq!(breaks("/** @param {number} [times] */\nexport function retry(times) { return times; }"), 0);
}

#[test]
fn a_slip_in_the_mended_docs_is_a_break_and_an_older_one_is_not() {
    let readme = README.replace("{ connect }", "{ connect, gone }");
    let answer = Kit::new(&[("README.md", &readme)]).check(&[
        ("src/client.ts", &CLIENT.replace("cacheTime", "gcTime")),
        ("README.md", &readme.replace("cacheTime", "gcTIME").replace("{ connect,", "{ Client, connect,")),
    ]);
    assert_eq!(predicted(&answer), ["README.md 5 `connect` has no option `gcTIME`"]);
    assert_eq!(rows(&answer["impact"]["already_stale"], &["reason"]), ["`kit` does not export `gone`"]);
}

#[test]
fn what_we_cannot_see_breaks_nothing() {
    let kit = Kit::new(&[]);
    assert_eq!(predicted(&kit.check(&[("src/index.ts", "export * from 'other-kit';\n")])), [""; 0]);
    assert_eq!(predicted(&kit.check(&[("package.json", "{ \"name\": ")])), [""; 0]);
}

#[test]
fn a_value_that_is_now_exported_as_a_type_breaks_its_use() {
    let kit = Kit::new(&[("README.md", "```ts\nimport { Client } from 'kit';\nnew Client();\n```\n")]);
    let answer = kit.check(&[("src/index.ts", &INDEX.replace("Client", "type Client"))]);
    assert_eq!(predicted(&answer), ["README.md 3 `kit` does not export `Client`"]);
}

#[test]
fn notes_for_agents_name_folders_links_and_scripts() {
    let manifest = r#"{"name": "kit", "main": "src/index.ts", "scripts": {"seed": "node src/db/seed.js"}}"#;
    let notes = "# Notes\n\nSee `src/db/`,\n[this](src/db/seed.js)\nand `npm run seed`.\n";
    let kit = Kit::new(&[("package.json", manifest), ("src/db/seed.js", "1"), ("AGENTS.md", notes)]);
    let answer = kit.check(&[("src/db/seed.js", ""), ("package.json", &manifest.replace("\"seed\"", "\"fill\""))]);
    assert_eq!(rows(&answer["impact"]["predicted"], &["line"]), ["3", "4", "5"]);
}

#[test]
fn a_page_in_a_package_means_that_package() {
    let hook = "export function useStore() {}\n";
    let kit = Kit::new(&[
        ("package.json", r#"{"private": true, "workspaces": ["packages/*"]}"#),
        ("packages/react/package.json", r#"{"name": "@kit/react", "main": "index.ts"}"#),
        ("packages/react/index.ts", hook),
        ("packages/react/README.md", "```ts\nimport { useStore } from '@kit/react';\n```\n"),
        ("packages/vue/package.json", r#"{"name": "@kit/vue", "main": "index.ts"}"#),
        ("packages/vue/index.ts", hook),
        ("packages/vue/README.md", "```ts\nuseStore();\n```\n"),
    ]);
    let breaks =
        |path| rows(&kit.check(&[(path, &hook.replace("()", "(key: string)"))])["impact"]["predicted"], &["path"]);
    assert_eq!(breaks("packages/vue/index.ts"), ["packages/vue/README.md"]);
    assert_eq!(breaks("packages/react/index.ts"), [""; 0]);
}

#[test]
fn a_new_nested_option_leads_to_the_section_on_its_parent() {
    let kit = Kit::new(&[("README.md", &format!("{README}\n## `tls`\n\nHow to encrypt.\n"))]);
    let answer = kit.check(&[("src/client.ts", &CLIENT.replace("verify?: boolean", "verify?: boolean; ca?: string"))]);
    assert_eq!(sections(&answer), ["tls api"]);
    let named = CLIENT.replace("{ verify?: boolean }", "Tls") + "interface Tls { verify?: boolean }";
    let kit =
        Kit::new(&[("README.md", &format!("{README}\n## `tls`\n\nHow to encrypt.\n")), ("src/client.ts", &named)]);
    assert_eq!(
        sections(&kit.check(&[("src/client.ts", &named.replace("verify?", "ca?: string; verify?"))])),
        ["tls api", "Options api"]
    );
}
