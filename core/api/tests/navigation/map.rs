//! `map`.

use serde_json::{Value, json};

use super::{ask, places, try_ask};

/// Two groups of files in one folder, which meet only in a barrel, and a test and a sample that use both.
fn shop() -> Vec<(String, String)> {
    let mut files = vec![("package.json".to_owned(), r#"{"name": "shop", "main": "src/index.ts"}"#.to_owned())];
    let mut barrel = String::new();
    for topic in ["invoice", "parcel"] {
        let names = ["Core", "Check", "Print", "Store", "Send"].map(|part| format!("{topic}{part}"));
        for (at, name) in names.iter().enumerate() {
            let calls: String = names[..at].iter().map(|it| format!("  {it}();\n")).collect();
            let import = format!("import {{ {} }} from './index';\n", names[..at].join(", "));
            files.push((format!("src/{name}.ts"), format!("{import}export function {name}() {{\n{calls}}}\n")));
            barrel += &format!("export * from './{name}';\n");
        }
    }
    let both = "import { invoiceSend, parcelSend } from '../src';\ninvoiceSend();\nparcelSend();\n";
    files.extend(["tests/a.test.ts", "examples/a.ts"].map(|path| (path.to_owned(), both.to_owned())));
    files.push(("src/index.ts".to_owned(), barrel));
    files
}

fn borrowed(files: &[(String, String)]) -> Vec<(&str, &str)> {
    files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect()
}

fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

#[test]
fn modules_follow_the_calls_through_a_barrel_and_leave_out_tests_and_samples() {
    let map = ask(&borrowed(&shop()), "map", json!({}));
    let modules = map["modules"].as_array().unwrap();
    assert_eq!(modules.len(), 2, "{map}");
    for topic in ["invoice", "parcel"] {
        let module = modules.iter().find(|it| it["name"].as_str().unwrap().contains(topic)).unwrap();
        assert!(module["key_files"].as_array().unwrap().iter().all(|it| it.as_str().unwrap().contains(topic)));
    }
    assert_eq!(modules.iter().map(|it| it["files"].as_u64().unwrap()).sum::<u64>(), 11);
    assert_eq!([&map["totals"]["files"], &map["totals"]["test_files"], &map["totals"]["sample_files"]], [13, 1, 1]);
    assert_eq!(column(&map["entry_points"], "file"), ["src/index.ts"]);
}

#[test]
fn use_is_counted_in_product_files_and_lists_are_cut_with_their_totals() {
    let map = ask(&borrowed(&shop()), "map", json!({"limit": 2}));
    assert_eq!(column(&map["central_files"], "file"), ["src/invoiceCore.ts", "src/parcelCore.ts"]);
    assert_eq!(
        places(&map["most_used_symbols"]),
        ["src/invoiceCore.ts:2 invoiceCore", "src/parcelCore.ts:2 parcelCore"]
    );
    assert_eq!([&map["most_used_symbols"][0]["used_by"], &map["most_used_symbols_total"]], [4, 8]);
}

const LAYERS: &[(&str, &str)] = &[
    ("src/store/rows.ts", "export class Rows {\n  get() { return 1; }\n}\n"),
    ("src/store/query.ts", "import { Rows } from './rows';\nexport const query = () => new Rows().get();\n"),
    ("src/web/page.ts", "import { query } from '../store/query';\nexport const page = () => query();\n"),
    ("tests/store/rows.test.ts", "import { Rows } from '../../src/store/rows';\nfunction make() { new Rows(); }\n"),
];

#[test]
fn a_focus_keeps_to_its_folder_and_outlines_it() {
    let map = ask(LAYERS, "map", json!({"focus": "./src/store/"}));
    assert_eq!(column(&map["outline"], "file"), ["src/store/query.ts", "src/store/rows.ts"]);
    assert_eq!(map["outline"][1]["symbols"][1], json!({"line": 2, "symbol": "Rows.get", "kind": "method"}));
    assert_eq!(column(&map["modules"], "name"), ["src/store"]);
    assert_eq!(map["focus"]["used_by"][0]["files"], 1);
    assert_eq!(ask(LAYERS, "map", json!({"focus": "web"}))["focus"]["folder"], "src/web");
    assert_eq!(column(&ask(LAYERS, "map", json!({"focus": "tests"}))["modules"], "name"), ["tests/store"]);
}

#[test]
fn a_focus_that_is_no_folder_gets_near_names() {
    let help = |focus| try_ask(LAYERS, "map", json!({"focus": focus})).unwrap_err().help.unwrap();
    assert_eq!(help("src/stroe"), "Did you mean src/store, tests/store?");
    assert_eq!(help("store"), "Name one: src/store, tests/store");
    assert_eq!(help("../elsewhere"), "Folders at the top include src, tests.");
    assert!(help("src/web/page.ts").contains("`context`"));
}

#[test]
fn modules_of_like_contents_have_names_of_their_own() {
    let files = (0..12).flat_map(|pair| {
        let user = format!("import {{ x }} from './a{pair}';\nexport const y = x;\n");
        [(format!("a{pair}.ts"), "export const x = 1;\n".to_owned()), (format!("b{pair}.ts"), user)]
    });
    let map = ask(&borrowed(&Vec::from_iter(files)), "map", json!({"limit": 50}));
    let names = std::collections::BTreeSet::from_iter(column(&map["modules"], "name"));
    assert!(names.len() > 1 && map["modules_total"] == names.len(), "{map}");
    assert_eq!(ask(&[("package.json", "{}")], "map", json!({}))["modules_total"], 0);
}
