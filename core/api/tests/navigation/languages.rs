use std::sync::Arc;

use fallow_api::Engine;
use fallow_host::{Host, MemoryHost};
use serde_json::{Value, json};

use super::{ask, places};

#[test]
fn a_method_in_another_file_belongs_to_its_type() {
    let files = [
        ("src/lib.rs", "mod total;\npub struct Cart;\nfn pay(cart: &Cart) { cart.total() }"),
        ("src/total.rs", "impl crate::Cart {\n    fn total(&self) {}\n}"),
        ("web.ts", "export function total() {}"),
    ];
    assert_eq!(places(&ask(&files, "context", json!({ "target": "Cart::total" }))["callers"]), ["src/lib.rs:3 pay"]);
    assert_eq!(places(&ask(&files, "context", json!({ "target": "Cart" }))["members"]), ["src/total.rs:2 Cart.total"]);
}

#[test]
fn a_file_that_does_not_parse_makes_callers_a_lower_bound() {
    let answer = ask(&[("a.py", "def run(): pass"), ("b.py", "def (:")], "context", json!({ "target": "run" }));
    assert_eq!(answer["workspace_diagnostics"][0]["path"], "b.py");
    assert_eq!(answer["is_lower_bound"], true);
}

#[test]
fn a_warm_engine_sees_an_edit() {
    let host = Arc::new(MemoryHost::new(&[("a.py", "def run(): pass"), ("b.py", "from a import run")]));
    let engine = Engine::warm(host.clone());
    let callers = || {
        let answer = engine.call("context", json!({ "target": "run" })).unwrap();
        places(&serde_json::from_str::<Value>(&answer).unwrap()["callers"])
    };
    assert_eq!(callers(), [""; 0]);
    host.write(&host.cwd().join("b.py"), b"from a import run\nrun()").unwrap();
    assert_eq!(callers(), ["b.py:2 <module>"]);
}
