//! `context` and `trace`.

use std::sync::Arc;

use fallow_api::Engine;
use fallow_api::pages::Pager;
use fallow_host::{ErrorCode, Host, MemoryHost};
use serde_json::{Value, json};

use super::{ask, places, try_ask};

fn callers(files: &[(&str, &str)], target: &str) -> Vec<String> {
    places(&ask(files, "context", json!({ "target": target }))["callers"])
}

#[test]
fn a_value_declared_after_a_type_of_its_name_has_its_callers() {
    let files = [
        ("id.ts", "export type Id = string;\nexport const Id = (text: string): Id => text;"),
        ("a.ts", "import { Id } from './id';\nId('a');"),
    ];
    assert_eq!(callers(&files, "id.ts:2"), ["a.ts:2 <module>"]);
}

#[test]
fn a_function_is_called_through_every_kind_of_import() {
    let files = [
        ("package.json", r#"{"workspaces": ["libs/*"]}"#),
        ("libs/tax/package.json", r#"{"name": "@shop/tax", "main": "index.ts"}"#),
        ("libs/tax/index.ts", "export * from './vat';\nexport { vat as rate, vat as default } from './vat';"),
        ("libs/tax/vat.ts", "export function vat(): number;\nexport function vat(n?: number) { return n; }"),
        ("a.ts", "import { rate as r } from '@shop/tax';\nr();\nconst go = () => [1].map(() => r());\n[1].map(r);"),
        (
            "b.ts",
            "import * as tax from '@shop/tax';\nexport function b() { tax.vat(); }\nconst { rate } = tax;\nrate();",
        ),
        ("c.js", "const { vat } = require('@shop/tax');\nexports.c = function () { vat.call(null); };"),
        ("d.ts", "async function d() { (await import('@shop/tax')).default(); }\nfunction other(vat) { vat(); }"),
        ("e.vue", "<script setup>\nimport { vat } from '@shop/tax';\n</script>\n<template>{{ vat() }}</template>"),
        ("f.ts", "function vat() {}\nvat();"),
    ];
    let context = ask(&files, "context", json!({ "target": "libs/tax/vat.ts:vat" }));
    let expected =
        ["a.ts:2 <module>", "a.ts:3 go", "b.ts:2 b", "b.ts:4 <module>", "c.js:2 c", "d.ts:1 d", "e.vue:4 <module>"];
    assert_eq!(places(&context["callers"]), expected);
    assert!(places(&context["references"]).contains(&"a.ts:4 <module>".to_owned()));
    assert_eq!(context["target"]["line"], 2);
    let first = ask(&files, "context", json!({ "target": "vat.ts:1", "limit": 2 }));
    assert_eq!((places(&first["callers"]).len(), &first["callers_total"]), (2, &json!(7)));
}

#[test]
fn a_component_is_called_where_it_is_rendered() {
    let files = [
        ("card.tsx", "import { memo } from 'react';\nconst Card = () => null;\nexport default memo(Card);"),
        ("menu.tsx", "const Item = () => null;\nexport const Menu = { Item };"),
        (
            "page.tsx",
            "import Tile from './card';\nimport { Menu } from './menu';\nconst Page = () => <Tile>\n<Menu.Item />\n</Tile>;",
        ),
    ];
    assert_eq!(callers(&files, "Card"), ["page.tsx:3 Page"]);
    assert_eq!(callers(&files, "Item"), ["page.tsx:4 Page"]);
}

#[test]
fn a_function_is_called_where_it_was_attached_or_handed_out() {
    let files = [
        (
            "menu.tsx",
            "const Item = () => null;\nconst Icon = () => null;\nexport const Menu = () => null;\nMenu.Item = Item;\nexport const Bar = Object.assign(Menu, { Icon });",
        ),
        ("make.ts", "function make() { const made = () => 1; return made; }\nexport const run = make();"),
        ("env.d.ts", "interface ImportMeta { hot: import('./hot').Hot }"),
        ("hot.ts", "export class Hot { send() {} }"),
        (
            "page.tsx",
            "import { Menu, Bar } from './menu';\nimport { run } from './make';\n<Menu.Item />;\n<Bar.Icon />;\n<Bar />;\nrun();\nimport.meta.hot.send();",
        ),
    ];
    for (target, line) in [("Item", 3), ("Icon", 4), ("Menu", 5), ("made", 6), ("run", 6), ("Hot.send", 7)] {
        assert_eq!(callers(&files, target), [format!("page.tsx:{line} <module>")], "{target}");
    }
}

const STORES: [(&str, &str); 4] = [
    (
        "stores.ts",
        "export interface Store { persist(): void }
export class Disk implements Store { constructor() {} persist() { this.sync(); } sync() {} }
export class Cache extends Disk { persist() { super.persist(); } evictAll() {} }
export class Diary { persist() {} }",
    ),
    (
        "main.ts",
        "import { type Store, Disk, Diary } from './stores';
export function keep(store: Store) { store.persist(); }
export function note() { new Diary().persist(); }
export function start() { keep(new Disk()); }
export function guess(it: any, canvas: HTMLElement) { it.evictAll(); it.persist(); canvas.evictAll(); }",
    ),
    ("main.test.ts", "import { start } from './main';\nit('starts', () => start());"),
    ("far.ts", "export const far = 1;"),
];

#[test]
fn a_method_is_called_by_the_type_of_its_receiver() {
    assert_eq!(callers(&STORES, "Diary.persist"), ["main.ts:3 note"]);
    assert_eq!(callers(&STORES, "Disk::persist"), ["main.ts:2 keep", "stores.ts:3 Cache.persist"]);
    assert_eq!(callers(&STORES, "Cache.sync"), ["stores.ts:2 Disk.persist"]);
    assert_eq!(callers(&STORES, "Disk.constructor"), ["main.ts:4 start"]);
    assert_eq!(callers(&STORES, "evictAll"), ["main.ts:5 guess?"]);

    let disk = ask(&STORES, "context", json!({ "target": "Disk.persist" }));
    assert_eq!((&disk["callers"][0]["via"], &disk["is_lower_bound"]), (&json!("Store.persist"), &json!(true)));
    assert_eq!(places(&disk["possible_callers"]), ["main.ts:5 guess"]);
    assert_eq!(places(&disk["callees"]), ["stores.ts:2 Disk.sync"]);
    assert_eq!(
        (places(&disk["tests"]), &disk["tests"][0]["depth"]),
        (vec!["main.test.ts:2 <module>".to_owned()], &json!(3))
    );
    assert_eq!(
        places(&ask(&STORES, "context", json!({ "target": "Store" }))["subtypes"]),
        ["stores.ts:2 Disk", "stores.ts:3 Cache"]
    );
}

#[test]
fn a_method_of_a_typed_literal_is_called_through_its_type() {
    let files = [(
        "a.ts",
        "interface Plugin { setup(): void }
interface Rich extends Plugin { setup(): void }
const plug: Plugin = { setup() {} };
async function make(): Promise<Plugin> { return { setup: () => {} }; }
const sat = { setup() {} } satisfies Rich;
const cast = { setup() {} } as Plugin;
const all: Record<string, Plugin[]> = { one: [{ setup() {} }] };
function start() {}
const short: Plugin = { setup: start };
class Duck { setup() {} }
function run(p: Plugin) { p.setup(); }
class Goose { honk() {} }
function inline(it: { honk(): void }) { it.honk(); }
function pass() { run({ setup() {} }); }
class Host { plugin?: Plugin; fill() { this.plugin = { setup() {} }; } }",
    )];
    for target in
        ["plug.setup", "make.setup", "sat.setup", "cast.setup", "all.setup", "start", "pass.setup", "fill.setup"]
    {
        let found = &ask(&files, "context", json!({ "target": target }))["callers"];
        assert_eq!((places(found), &found[0]["via"]), (vec!["a.ts:11 run".into()], &json!("Plugin.setup")), "{target}");
    }
    assert_eq!(ask(&files, "context", json!({ "target": "Plugin.setup" }))["subtypes_total"], 9);
    for (target, call) in [("Duck.setup", "a.ts:11 run"), ("Goose.honk", "a.ts:13 inline")] {
        let context = ask(&files, "context", json!({ "target": target }));
        assert_eq!((&context["callers_total"], &context["is_lower_bound"]), (&json!(0), &json!(true)));
        assert_eq!(places(&context["possible_callers"]), [call]);
    }
}

#[test]
fn a_constructor_is_called_by_the_heirs_that_lack_one() {
    let files = [(
        "a.ts",
        "class Base { constructor() {} static make() { return new this(); } }
class Kid extends Base {}
const Last = class extends Kid {};
class Own extends Kid { constructor() { super(); } }
class Alike implements Base {}
new Kid();
new Last();
new Own(); new Alike();",
    )];
    let expected = ["a.ts:1 Base.make", "a.ts:4 Own.constructor", "a.ts:6 <module>", "a.ts:7 <module>"];
    assert_eq!(callers(&files, "Base.constructor"), expected);
}

#[test]
fn a_lazy_component_is_called_where_it_is_rendered() {
    let files = [
        ("page.jsx", "export default function Page() {}\nexport function Named() {}"),
        (
            "app.jsx",
            "import React, { lazy } from 'react'; import next from 'next/dynamic'; import { defineAsyncComponent } from 'vue';
const A = lazy(() => import('./page')), B = React.lazy(() => import('./page').then((m) => ({ default: m.Named })));
const C = next(() => import('./page').then((m) => m.Named)), D = defineAsyncComponent({ loader: () => import('./page') });
<A />;\n<B />;\n<C />;\n<D />;",
        ),
    ];
    assert_eq!(callers(&files, "Page"), ["app.jsx:4 <module>", "app.jsx:7 <module>"]);
    assert_eq!(callers(&files, "Named"), ["app.jsx:5 <module>", "app.jsx:6 <module>"]);
}

#[test]
fn commonjs_and_prototypes_are_followed() {
    let files = [
        (
            "own.js",
            "exports.one = function () { exports.two(); module.exports.three(); this.four(); };
exports.two = () => {};\nexports.three = () => {};\nexports.four = () => {};",
        ),
        (
            "old.js",
            "function Old() {}
Old.prototype.greet = function () { var self = this; later(function () { self.close(); }); };
Object.assign(Old.prototype, { close() {} });
module.exports = Old;",
        ),
        (
            "app.js",
            "var app = exports = module.exports = {};\napp.init = function () { this.set(); };\napp.set = () => {};",
        ),
        (
            "all.js",
            "module.exports = { ...require('./own'), Kl: require('./old'), run() { this.stop(); }, stop() {} };",
        ),
        ("use.js", "const { Kl, one } = require('./all');\nnew Kl().greet();\none();\nrequire('./app').init();"),
    ];
    for (target, caller) in [
        ("two", "own.js:1 one"),
        ("three", "own.js:1 one"),
        ("four", "own.js:1 one"),
        ("one", "use.js:3 <module>"),
        ("Old", "use.js:2 <module>"),
        ("Old.prototype.greet", "use.js:2 <module>"),
        ("Old.close", "old.js:2 Old.greet"),
        ("app.init", "use.js:4 <module>"),
        ("app.set", "app.js:2 app.init"),
        ("stop", "all.js:1 run"),
    ] {
        assert_eq!(callers(&files, target), [caller], "{target}");
    }
    assert_eq!(ask(&files, "context", json!({ "target": "two" }))["references_total"], 0);
    assert_eq!(ask(&files, "context", json!({ "target": "old.js" }))["members_total"], 3);
}

#[test]
fn a_target_may_be_written_as_the_code_writes_it() {
    let files = [
        (
            "lib.ts",
            "export const api = { users: { list() {} }, posts: { list() {} } };
export class Cart { #add() {} add() { this.#add(); } }
export enum Color { Red }
function inner() {}
export default inner;
api.users.list(); new Cart().add();",
        ),
        ("barrel.ts", "export * from './lib';\nexport { default as outer } from './lib';"),
        ("py/shop/core.py", "def f(): pass"),
        ("rs/Cargo.toml", "[package]\nname = \"my-lib\""),
        ("rs/src/lib.rs", "pub mod a;\nmacro_rules! mk { () => {} }\nfn mk() {}"),
        ("rs/src/a.rs", "pub fn helper() {}"),
    ];
    for (typed, place) in [
        ("api.posts.list", "lib.ts:1 api.posts.list"),
        ("Cart.#add", "lib.ts:2 Cart.#add"),
        ("Cart#add", "lib.ts:2 Cart.add"),
        ("Color.Red", "lib.ts:3 Color"),
        ("outer", "lib.ts:4 inner"),
        ("barrel.ts:outer", "lib.ts:4 inner"),
        ("barrel.ts:Cart", "lib.ts:2 Cart"),
        ("lib.ts:default", "lib.ts:4 inner"),
        ("shop.core", "py/shop/core.py:1 <module>"),
        ("my_lib::a::helper", "rs/src/a.rs:1 helper"),
        ("mk!", "rs/src/lib.rs:2 mk"),
    ] {
        assert_eq!(places(&json!([ask(&files, "context", json!({ "target": typed }))["target"]])), [place]);
    }
    assert_eq!([callers(&files, "api.users.list").len(), callers(&files, "api.posts.list").len()], [1, 0]);
    assert_eq!([callers(&files, "#add"), callers(&files, "add")], [["lib.ts:2 Cart.add"], ["lib.ts:6 <module>"]]);
    let help = |typed| try_ask(&files, "context", json!({ "target": typed })).unwrap_err().help.unwrap();
    assert!(help("Cart.ad").contains("Cart.add (lib.ts:2)") && !help("Color.Blue").is_empty());
}

#[test]
fn a_type_and_a_value_of_one_name_keep_their_own_uses() {
    let files = [
        ("user.ts", "export type User = {};\nexport const User = { parse() {} };"),
        ("a.ts", "import { User } from './user';\nlet a: User;\nUser.parse();\nlet b: typeof User;"),
    ];
    let named = |target| places(&ask(&files, "context", json!({ "target": target }))["references"]);
    assert_eq!(named("user.ts:1"), ["a.ts:2 a"]);
    assert_eq!(named("user.ts:2:User"), ["a.ts:3 <module>", "a.ts:4 b"]);
    assert_eq!(callers(&files, "User.parse"), ["a.ts:3 <module>"]);
}

#[test]
fn a_file_has_an_outline_and_callers_from_outside() {
    let file = ask(&STORES, "context", json!({ "target": "./main.ts" }));
    assert_eq!(places(&file["members"]).len(), 4);
    assert_eq!((&file["imports"], &file["importers"]), (&json!(["stores.ts"]), &json!(["main.test.ts"])));
    assert_eq!(places(&file["callers"]), ["main.test.ts:2 <module>"]);
}

#[test]
fn code_is_the_same_however_the_file_is_saved() {
    let text = "// Header.\n\n/** Adds é. */\nexport function add() {\n  return 1;\n}\n";
    let code = |text: &str, lines| {
        ask(&[("my app/é.ts", text)], "context", json!({ "target": "my app/é.ts:5", "code_lines": lines }))["code"]
            .clone()
    };
    assert_eq!(code(text, 60), json!({ "start_line": 3, "text": text[12..].trim_end(), "lines_omitted": 0 }));
    assert_eq!(code(&format!("\u{feff}{}", text.replace('\n', "\r\n")), 60), code(text, 60));
    assert_eq!([&code(text, 1)["lines_omitted"], &code(text, 0)], [&json!(2), &Value::Null]);
}

#[test]
fn a_name_that_is_ambiguous_or_unknown_gets_choices() {
    let several = ask(&STORES, "context", json!({ "target": "persist" }));
    assert_eq!((&several["target"], &several["candidates_total"]), (&Value::Null, &json!(4)));
    let refusal = try_ask(&STORES, "trace", json!({ "from": "persist" })).unwrap_err();
    assert_eq!(refusal.code, ErrorCode::AmbiguousTarget);
    for (typed, near) in
        [("evictAl", "Cache.evictAll (stores.ts:3)"), ("store.ts", "stores.ts"), ("far.ts:9", "lines 1 to 1")]
    {
        let error = try_ask(&STORES, "context", json!({ "target": typed })).unwrap_err();
        assert!(
            error.code == ErrorCode::TraceTargetNotFound && error.help.as_ref().unwrap().contains(near),
            "{error:?}"
        );
    }
}

#[test]
fn trees_go_both_ways_and_end_on_recursion() {
    let files =
        [("a.ts", "function a() { b(); }\nfunction b() { c(); a(); }\nfunction c() {}\nfunction d() { [1].map(b); }")];
    let trace = ask(&files, "trace", json!({ "from": "c", "direction": "callers" }));
    assert_eq!(places(&trace["callers"]), ["a.ts:2 b", "a.ts:1 a", "a.ts:4 d"]);
    assert_eq!((&trace["callers"][2]["is_reference"], &trace["callees"]), (&json!(true), &Value::Null));
    assert_eq!(places(&ask(&files, "trace", json!({ "from": "a", "depth": 1 }))["callees"]), ["a.ts:2 b"]);
}

#[test]
fn a_path_falls_back_on_the_reverse_and_then_on_imports() {
    let path = |from: &str, to: &str| {
        let trace = ask(&STORES, "trace", json!({ "from": from, "to": to }));
        format!("{}: {}", trace["path_kind"].as_str().unwrap(), places(&trace["path"]).join(", "))
    };
    let calls = "main.ts:4 start, main.ts:2 keep, stores.ts:2 Disk.persist, stores.ts:2 Disk.sync";
    assert_eq!(path("start", "sync"), format!("calls: {calls}"));
    assert_eq!(path("sync", "start"), format!("reverse-calls: {calls}"));
    assert_eq!(path("note", "sync"), "imports: main.ts:1 <module>, stores.ts:1 <module>");
    assert_eq!(path("note", "far"), "none: ");
}

#[test]
fn inspect_has_the_same_chain() {
    let target = json!({ "type": "symbol", "file": "main.ts", "export_name": "keep" });
    let bundle = ask(&STORES, "inspect_target", json!({ "target": target, "symbol_chain": true }));
    assert_eq!(
        places(&bundle["evidence"]["symbol_chain"]["data"]["callers"]),
        ["main.ts:4 start", "main.test.ts:2 <module>"]
    );
}

#[test]
fn an_agent_gets_text_in_pages_and_sees_each_edit() {
    let calls: String = (0..200).map(|at| format!("function caller{at}() {{ target(); }}\n")).collect();
    let host = Arc::new(MemoryHost::new(&[("a.ts", &format!("function target() {{}}\n{calls}"))]));
    let (engine, pager) = (Engine::warm(host.clone()), Pager::default());
    let call = |params| pager.call(&engine, &engine.context(), "trace", params).unwrap();
    let whole = call(json!({ "from": "target", "limit": 500 }));
    assert!(whole.starts_with("a.ts:1 target\nCallers to depth 3 (200):\n  a.ts:2 caller0\n"), "{whole}");

    let (mut page, mut joined) =
        (call(json!({ "from": "target", "limit": 500, "max_output_bytes": 1024 })), String::new());
    while let Some((text, cursor)) = page.clone().split_once("\nMore: call again with cursor ") {
        assert!(page.len() <= 1024);
        joined += text;
        page = call(json!({ "cursor": cursor.trim_matches('"') }));
    }
    assert_eq!(joined + &page, whole);

    host.write(&host.cwd().join("a.ts"), b"function target() {}\ntarget();").unwrap();
    let after: Value = serde_json::from_str(&call(json!({ "from": "target", "format": "json" }))).unwrap();
    assert_eq!(places(&after["callers"]), ["a.ts:2 <module>"]);
}
