//! What `trace` follows, and what it says where no calls lead.

use serde_json::json;

use super::{ask, places};

const FILES: &[(&str, &str)] = &[
    ("cart.ts", "export const sum = () => 1;\nexport class Cart {\n  id = 1;\n  get total() { return sum(); }\n}\n"),
    (
        "use.ts",
        "import { Cart } from './cart';\nexport const show = (it: Cart) => it.id + it.total;\nexport const idle = () => 1;\n",
    ),
];

#[test]
fn a_getter_runs_and_a_field_does_not() {
    assert_eq!(
        places(&ask(FILES, "trace", json!({"from": "show"}))["callees"]),
        ["cart.ts:4 Cart.total", "cart.ts:1 sum"]
    );
    assert_eq!(
        places(&ask(FILES, "trace", json!({"from": "sum"}))["callers"]),
        ["cart.ts:4 Cart.total", "use.ts:2 show"]
    );
}

#[test]
fn without_a_call_path_it_says_how_the_files_stand() {
    let reason = |to: &str| ask(FILES, "trace", json!({"from": "idle", "to": to}))["reason"].clone();
    assert_eq!(reason("sum"), "No call path either way; these imports lead there.");
    assert_eq!(reason("show"), "No call path either way; both are in use.ts.");
}
