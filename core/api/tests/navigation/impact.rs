//! `change_impact` for targets. The command line's tests have it read a git diff.

use serde_json::{Value, json};

use super::{ask, places, try_ask};

const SHOP: &[(&str, &str)] = &[
    (
        "src/tax.ts",
        "export type Rate = number;\nexport const VAT = 21;\nexport function tax(net: number) {\n  return net * VAT;\n}\n\
         export function spare(rate: Rate) {}\n",
    ),
    ("src/cart.ts", "import { tax } from './tax';\nexport function total() {\n  tax(1);\n  return tax(2);\n}\n"),
    ("src/page.ts", "import { total } from './cart';\nexport const page = () => total();\n"),
    ("tests/a-page.test.ts", "import { page } from '../src/page';\npage();\n"),
    ("tests/helper.ts", "import { tax } from '../src/tax';\nexport const taxed = () => tax(1);\n"),
    ("tests/helped.test.ts", "import { taxed } from './helper';\ntaxed();\n"),
    ("tests/other.test.ts", "import { tax } from '../src/tax';\ntax(1);\n"),
    ("tests/tax.test.ts", "import { tax } from '../src/tax';\ntax(1);\n"),
];

fn impact(params: Value) -> Value {
    ask(SHOP, "change_impact", params)
}

fn tests(impact: &Value) -> Vec<String> {
    let describe = |it: &Value| format!("{} {}", it["file"].as_str().unwrap(), it["depth"]);
    impact["tests"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn callers_come_by_depth_and_tests_by_distance_then_name() {
    let impact = impact(json!({"target": "tax"}));
    let levels = &impact["callers_by_depth"];
    assert_eq!(places(&levels[0]["callers"])[0], "src/cart.ts:3 total");
    assert_eq!(levels[0]["callers"][0]["other_lines"], json!([4]));
    assert_eq!(places(&levels[1]["callers"]), ["src/page.ts:2 page", "tests/helped.test.ts:2 <module>"]);
    let ranked = ["tests/tax.test.ts 1", "tests/other.test.ts 1", "tests/helped.test.ts 2", "tests/a-page.test.ts 3"];
    assert_eq!(tests(&impact), ranked);
    assert_eq!(impact["importers"][0], "src/cart.ts");
    assert_eq!([&impact["risk"]["level"], &impact["is_lower_bound"]], [&json!("low"), &json!(false)]);
}

#[test]
fn a_cut_answer_has_its_totals_and_says_that_there_is_more() {
    let impact = impact(json!({"target": "tax", "depth": 1, "limit": 1}));
    assert_eq!(places(&impact["callers_by_depth"][0]["callers"]), ["src/cart.ts:3 total"]);
    assert_eq!([&impact["callers_by_depth"][0]["total"], &impact["tests_total"]], [4, 2]);
    assert_eq!(impact["lower_bound_reasons"], json!(["depth 2 has 2 more callers."]));
}

#[test]
fn a_type_or_a_constant_reaches_what_names_it() {
    let impact = impact(json!({"target": ["Rate", "VAT"]}));
    assert_eq!(places(&impact["callers_by_depth"][0]["callers"]), ["src/tax.ts:4 tax", "src/tax.ts:6 spare"]);
}

#[test]
fn risk_grows_with_breadth_and_names_what_no_test_reaches() {
    assert!(impact(json!({"target": "src/tax.ts"}))["risk"]["reasons"].to_string().contains("No test reaches spare."));
    let paths = Vec::from_iter((0..60).map(|at| format!("src/user{at}.ts")));
    let level = |count: usize| {
        let users = paths[..count].iter().map(|path| (path.as_str(), "import { tax } from './tax';\ntax(1);\n"));
        let files = Vec::from_iter(SHOP.iter().copied().chain(users));
        ask(&files, "change_impact", json!({"target": "tax"}))["risk"]["level"].clone()
    };
    assert_eq!([level(1), level(8), level(60)], ["low", "medium", "high"]);
}

#[test]
fn of_the_many_tests_beyond_the_depth_only_a_few_are_listed() {
    let paths = Vec::from_iter((0..20).map(|at| format!("tests/far{at}.test.ts")));
    let far = paths.iter().map(|path| (path.as_str(), "import { page } from '../src/page';\npage();\n"));
    let files = Vec::from_iter(SHOP[..3].iter().copied().chain(far));
    let impact = ask(&files, "change_impact", json!({"target": "VAT"}));
    assert_eq!([&impact["tests_total"], &impact["tests"][0]["depth"]], [3, 4]);
    assert!(impact["lower_bound_reasons"].to_string().contains("leave out 17 files"), "{impact}");
}

#[test]
fn without_a_target_or_a_diff_it_says_what_to_pass() {
    let help = |params| try_ask(SHOP, "change_impact", params).unwrap_err().help.unwrap();
    assert!(help(json!({})).contains("`target`") && help(json!({"target": []})).contains("`changed: true`"));
    assert!(help(json!({"target": "totl"})).contains("total"));
    assert!(help(json!({"changed": true})).contains("git"));
}

#[test]
fn a_barrel_reaches_the_users_of_what_it_passes_on() {
    let files = [
        ("tax.ts", "export function tax() {}\nexport function other() {}\n"),
        ("barrel.ts", "export * from './tax';\n"),
        ("lib/index.ts", "import { tax } from '../barrel';\nexport { tax as levy };\nexport const own = 1;\n"),
        (
            "use.ts",
            "import * as lib from './lib';\nimport { other } from './tax';\nexport const price = () => lib.levy();\n\
             export const apart = () => other(lib.own);\n",
        ),
        ("price.test.ts", "import { price } from './use';\nprice();\n"),
        ("apart.test.ts", "import { apart } from './use';\napart();\n"),
        ("shop/core.py", "def vat(): pass\n"),
        ("shop/__init__.py", "from .core import vat as rate\n"),
        ("test_rate.py", "from shop import rate\ndef test_it():\n    rate()\n"),
    ];
    let impact = ask(&files, "change_impact", json!({"target": "barrel.ts"}));
    assert_eq!(places(&impact["callers_by_depth"][0]["callers"]), ["use.ts:3 price"]);
    assert_eq!(tests(&impact), ["price.test.ts 2"]);
    let impact = ask(&files, "change_impact", json!({"target": "shop/__init__.py"}));
    assert_eq!(places(&impact["callers_by_depth"][0]["callers"]), ["test_rate.py:3 test_it"]);
}
