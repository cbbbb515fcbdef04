//! Type-aware proof, on projects on disk that borrow this checkout's TypeScript.

use std::sync::Arc;

use fallow_api::Engine;
use fallow_host::{Error, ErrorCode, Host, MemoryHost, OsHost, SlashPath};
use serde_json::{Value, json};

const MANIFEST: (&str, &str) = ("package.json", r#"{ "private": true, "main": "src/main.ts" }"#);
const OPTIONS: &str =
    r#""strict": true, "module": "esnext", "moduleResolution": "bundler", "lib": ["es2015"], "types": []"#;

/// Later files replace earlier ones.
fn ask(files: &[(&str, &str)], tool: &str, mut params: Value) -> Value {
    let (folder, host) = (tempfile::Builder::new().prefix("café au lait").tempdir().unwrap(), OsHost::default());
    let root = SlashPath::new(&folder.path().to_string_lossy());
    let ours = SlashPath::new(env!("CARGO_MANIFEST_DIR")).join("../../node_modules/typescript");
    let loader = format!("module.exports = require({});", json!(ours));
    let tsconfig = format!(r#"{{ "compilerOptions": {{ {OPTIONS} }}, "include": ["src"] }}"#);
    let setup = [
        MANIFEST,
        ("tsconfig.json", &tsconfig),
        ("node_modules/typescript/package.json", r#"{ "version": "6.0.0" }"#),
        ("node_modules/typescript/index.js", &loader),
    ];
    for (path, text) in setup.iter().chain(files) {
        host.write(&root.join(path), text.as_bytes()).unwrap();
    }
    params["root"] = json!(root);
    serde_json::from_str(&Engine::new(Arc::new(host)).call(tool, params).unwrap()).unwrap()
}

/// For what is settled before Node starts.
fn in_memory(files: &[(&str, &str)], tool: &str, params: Value) -> Result<Value, Error> {
    let host = MemoryHost::new(&[&[MANIFEST, ("src/main.ts", "export const a = 1;")], files].concat());
    Engine::new(Arc::new(host)).call(tool, params).map(|json| serde_json::from_str(&json).unwrap())
}

/// One line for each item, of those `fields` that it has.
fn rows(list: &Value, fields: &str) -> Vec<String> {
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let row = |item: &Value| Vec::from_iter(fields.split(' ').filter_map(|field| item.get(field)).map(word)).join(" ");
    list.as_array().unwrap().iter().map(row).collect()
}

#[test]
fn references_are_followed_through_aliases_and_barrels() {
    let files = [
        ("src/tax.ts", "\u{feff}export const vat = (n: number) => n;\r\nexport type vat = number;\r\n"),
        ("src/barrel.ts", "import { vat } from './tax';\nexport { vat as tax };"),
        ("src/index.ts", "export * from './barrel';"),
        (
            "src/main.ts",
            "import { tax as levy } from './index';
import * as all from './tax';
const é: levy = levy(1);
const shadow = (levy: number) => levy;
all.vat(2);
import('./tax').then(({ vat: lazy }) => lazy(3));",
        ),
    ];
    let seen = &ask(&files, "trace_symbol", json!({ "file": "src/index.ts", "export_name": "tax" }))["semantic"];
    assert_eq!(
        rows(&seen["references"], "file line col kind namespace"),
        [
            "src/barrel.ts 1 9 import value",
            "src/main.ts 1 16 import value",
            "src/main.ts 3 10 type type",
            "src/main.ts 3 17 call value",
            "src/main.ts 5 4 call value",
            "src/main.ts 6 29 destructure value",
            "src/main.ts 6 40 call value",
        ]
    );
    assert_eq!(rows(&seen["declarations"], "line col namespace"), ["1 13 value", "2 12 type"]);
    assert_eq!(rows(&seen["aliases"], "name"), ["tax", "levy", "lazy"]);
    assert_eq!(
        rows(&seen["re_export_hops"], "file from exported_as is_star"),
        ["src/barrel.ts src/tax.ts tax false", "src/index.ts src/barrel.ts tax true"]
    );
    assert_eq!((&seen["namespaces"], &seen["complete"]), (&json!(["value", "type"]), &json!(true)));
}

#[test]
fn a_member_is_told_from_its_namesakes() {
    let files = [
        (
            "src/circle.ts",
            "export interface Shape { area(): number }\nexport class Circle implements Shape { area() { return 1; } }",
        ),
        (
            "src/main.ts",
            "import { Circle, type Shape } from './circle';
new Circle().area();
(shape: Shape) => shape.area();
(duck: { area(): number }) => duck.area();
(room: { area: string }) => room.area;
(anything: any) => anything.area();",
        ),
    ];
    let seen =
        &ask(&files, "trace_symbol", json!({ "file": "src/circle.ts", "export_name": "Circle.area" }))["semantic"];
    assert_eq!(rows(&seen["references"], "line matched"), ["2 exact", "3 related"]);
    assert_eq!(rows(&seen["possible_references"], "line matched"), ["4 structural", "6 untyped"]);
    assert_eq!(rows(&seen["gaps"], "kind path"), ["untyped-receiver src/main.ts"]);
}

#[test]
fn impact_follows_declarations_and_not_whole_files() {
    let files = [
        ("src/cart.ts", "export class Cart { total() { return 1; } }"),
        (
            "src/bill.ts",
            "import { Cart } from './cart';\nexport const bill = () => new Cart().total();\nexport const apart = 1;",
        ),
        ("src/page.ts", "import * as all from './bill';\nexport const page = () => all.bill();"),
        ("src/main.ts", "import { page } from './page';\npage();"),
        ("src/a.test.ts", "import { page } from './page';\npage();"),
        ("src/b.test.ts", "import { bill } from './bill';\nbill();"),
        ("src/d.test.ts", "import('./bill').then(console.log);"),
        ("src/c.test.ts", "import { apart } from './bill';\napart;"),
    ];
    let params = json!({ "file": "src/cart.ts", "class_name": "Cart", "member_name": "total", "limit": 1 });
    let impact = ask(&files, "symbol_impact", params);
    assert_eq!(rows(&impact["consumers"], "file lines within"), [r#"src/bill.ts [2] ["bill"]"#]);
    assert_eq!(rows(&impact["affected_files"], "file distance via"), ["src/page.ts 2 src/bill.ts"]);
    assert_eq!(rows(&impact["targeted_tests"], "file distance"), ["src/b.test.ts 2"]);
    assert_eq!([&impact["total_affected_files"], &impact["total_targeted_tests"]], [2, 3]);
}

#[test]
fn an_unbuilt_workspace_is_read_from_its_sources_under_a_solution() {
    let config = |folder| format!(r#"{{ "compilerOptions": {{ {OPTIONS} }}, "include": ["{folder}"] }}"#);
    let files = [
        ("package.json", r#"{ "workspaces": ["money"], "main": "src/main.ts" }"#),
        ("tsconfig.json", r#"{ "files": [], "references": [{ "path": "app.json" }, { "path": "money" }] }"#),
        ("app.json", &config("src")),
        ("money/tsconfig.json", &config("src")),
        ("money/package.json", r#"{ "name": "money", "main": "dist/index.js" }"#),
        ("money/src/index.ts", "export default function cents() {}"),
        ("src/main.ts", "import pennies from 'money';\npennies();"),
    ];
    let seen =
        &ask(&files, "trace_symbol", json!({ "file": "money/src/index.ts", "export_name": "default" }))["semantic"];
    assert_eq!(rows(&seen["references"], "file kind name"), ["src/main.ts import pennies", "src/main.ts call pennies"]);
    assert_eq!((&seen["projects"], &seen["complete"]), (&json!(["app.json", "money/tsconfig.json"]), &json!(true)));
}

#[test]
fn gaps_are_named_and_fail_only_a_complete_run() {
    let files = [
        ("tsconfig.json", r#"{ "extends": "./gone.json", "include": ["src"] }"#),
        ("src/tax.ts", "export const vat = 1;"),
        ("src/main.ts", "import './App.vue';\nimport './whole';\ndeclare const name: string;\nimport(name);"),
        ("src/whole.ts", "import * as all from './tax';\nObject.values(all);"),
        ("src/App.vue", "<script setup>\nimport { vat } from './tax';\nvat;\n</script>"),
        ("tool/tsconfig.json", r#"{ "files": [] }"#),
    ];
    let target = json!({ "file": "src/tax.ts", "export_name": "vat", "type_aware_require": "complete" });
    let trace = ask(&files, "trace_symbol", target);
    assert_eq!(
        rows(&trace["semantic"]["gaps"], "kind path"),
        [
            "broken-tsconfig tsconfig.json",
            "unsupported-language src/App.vue",
            "unfollowed-use src/whole.ts",
            "computed-import src/main.ts"
        ]
    );
    assert_eq!(trace["gate_outcomes"]["type-aware-complete"]["status"], "fail");

    let files = [files[1], ("src/main.ts", ""), ("tool.js", "import { vat } from './src/tax';")];
    let trace = ask(&files, "trace_symbol", json!({ "file": "src/tax.ts", "export_name": "vat" }));
    assert_eq!(rows(&trace["semantic"]["gaps"], "kind path"), ["outside-projects tool.js"]);
    assert_eq!(rows(&trace["semantic"]["references"], "file kind"), ["tool.js import"]);
    assert_eq!(trace.get("gate_outcomes"), None);
}

/// Only a config under a name of its own says what `store` is.
fn with_hidden_alias(tool: &str, params: Value) -> Value {
    let config = format!(r#"{{ "compilerOptions": {{ {OPTIONS}, "paths": {{ "store": ["./src/lib.ts"] }} }} }}"#);
    let files = [
        (".fallowrc.json", r#"{ "typeAware": { "enabled": true, "projects": ["app.json"] } }"#),
        ("app.json", &config),
        (
            "src/main.ts",
            "import twin, { Box } from './lib';\nimport { hidden } from 'store';\ntwin(hidden, new Box());",
        ),
        (
            "src/lib.ts",
            "export const hidden = 1;
export function twin(..._: unknown[]) {}
export default twin;
export type Lone = 1;
export class Box { size?: number; open() {} }",
        ),
    ];
    ask(&files, tool, params)
}

#[test]
fn findings_are_dropped_or_confirmed_and_no_doubt_is_lifted() {
    let report = with_hidden_alias("analyze", json!({}));
    assert_eq!(rows(&report["type_aware"]["dropped"], "name"), ["hidden"]);
    assert_eq!(rows(&report["unused_exports"], "export_name checker_confirmed"), ["twin true"]);
    assert_eq!(rows(&report["unused_types"], "export_name checker_confirmed"), ["Lone true"]);
    let members = rows(&report["unused_class_members"], "member_name confidence checker_confirmed");
    assert_eq!(members.len(), 2);
    assert_eq!(members[0], "size low false");
    assert_eq!(report["summary"]["unused_exports"], 1);

    let plain = with_hidden_alias("analyze", json!({ "type_aware": false }));
    assert_eq!(rows(&plain["unused_exports"], "export_name checker_confirmed"), ["hidden", "twin"]);
    assert_eq!(plain.get("type_aware"), None);
}

#[test]
fn fix_and_inspect_heed_the_checker() {
    let removes_it =
        |params| rows(&with_hidden_alias("fix_preview", params)["fixes"], "name").contains(&"hidden".into());
    assert_eq!([json!({}), json!({ "type_aware": false })].map(removes_it), [false, true]);
    let inspected = with_hidden_alias("inspect_target", json!({ "target": { "type": "file", "file": "src/lib.ts" } }));
    assert_eq!(
        rows(&inspected["evidence"]["dead_code"]["data"]["unused_exports"], "export_name checker_confirmed"),
        ["twin true"]
    );
}

#[test]
fn an_unusable_typescript_says_what_to_install() {
    for (version, remedy) in
        [(None, "typescript@6"), (Some("4.9.5"), "typescript@6"), (Some("7.0.2"), "@typescript/typescript6")]
    {
        let manifest = version.map(|version| json!({ "version": version }).to_string());
        let files = Vec::from_iter(manifest.as_deref().map(|text| ("node_modules/typescript/package.json", text)));
        let error = in_memory(&files, "analyze", json!({ "type_aware": true })).unwrap_err();
        assert_eq!(error.code, ErrorCode::TypeScriptUnavailable);
        assert!(error.message.contains(version.unwrap_or("none is installed")), "{error}");
        assert!(error.help.unwrap().ends_with(&format!("npm install --save-dev {remedy}")));
    }
}

#[test]
fn mistaken_parameters_are_refused_and_idle_ones_named() {
    for params in [
        json!({ "file": "src/main.ts" }),
        json!({ "file": "src/main.ts", "class_name": "A" }),
        json!({ "file": "src/main.ts", "export_name": "a", "type_aware_projects": ["gone.json"] }),
        json!({ "file": "src/main.ts", "export_name": "a", "type_aware_require": "all" }),
    ] {
        assert_eq!(in_memory(&[], "symbol_impact", params).unwrap_err().code, ErrorCode::InvalidParameters);
    }
    let health = in_memory(&[], "check_health", json!({ "type_aware": true })).unwrap();
    assert!(health["warnings"].to_string().contains("type_aware had no effect"));
}

#[test]
fn both_sides_of_a_class_its_constructor_and_the_members_of_objects_are_followed() {
    let lib = "export class Cart {
  constructor() {}
  static add() { return new this(); }
  add() {}
}
interface Store { load(): void }
export const disk: Store = { load() {} };
export namespace NS { export namespace Deep { export const inner = () => 1; } }";
    let main = "import { Cart as Basket, disk, NS } from './lib';
Basket.add();
new Basket().add();
class Heir extends Basket {}
class Own extends Basket { constructor() { super(); } }
new Heir(), new Own();
disk.load();
NS.Deep.inner();";
    for (name, declared, used) in [
        ("Cart.add", "3, 4", "2 call, 3 call"),
        ("Cart.constructor", "2", "3 new, 3 new, 5 call, 6 new"),
        ("disk.load", "6, 7", "7 call"),
        ("NS.Deep.inner", "8", "8 call"),
    ] {
        let target = json!({ "file": "src/lib.ts", "export_name": name });
        let seen = &ask(&[("src/lib.ts", lib), ("src/main.ts", main)], "trace_symbol", target)["semantic"];
        let found = [rows(&seen["declarations"], "line"), rows(&seen["references"], "line kind")];
        assert_eq!(found.map(|it| it.join(", ")), [declared, used], "{name}");
        assert_eq!(seen["complete"], true, "{name}");
    }
}
