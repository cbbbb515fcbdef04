//! The binding in a real wasm runtime, against a JavaScript host. Whole runs are tested through the npm package.

use std::io::ErrorKind;
use std::sync::Arc;

use fallow_host::{DirEntry, EntryKind, Host, MemoryHost, SlashPath};
use fallow_mcp::Event;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::host::NodeHost;
use crate::mcp::{McpDriver, McpServer};

#[wasm_bindgen(inline_js = r#"
export const host = () => ({
    list: () => "fa b.ts/dé/llink/spipe",
    read(path) { throw { code: path.slice(1) }; },
    env() {},
    clockMs: () => 0,
});
export const driver = () => ({
    sent: "",
    started: [],
    send(bytes) { this.sent += new TextDecoder().decode(bytes); },
    call(id, call) { this.started.push([id, JSON.parse(call)]); return { stop: () => true }; },
    timer(id, ms) { this.started.push([id, ms]); return { stop: () => true }; },
    exit(text) { throw new Error(text); },
});
export function takeSent(driver) {
    const { sent } = driver;
    driver.sent = "";
    return sent;
}
export const started = (driver) => JSON.stringify(driver.started);
"#)]
extern "C" {
    fn host() -> NodeHost;
    fn driver() -> McpDriver;
    #[wasm_bindgen(js_name = takeSent)]
    fn take_sent(driver: &McpDriver) -> String;
    fn started(driver: &McpDriver) -> String;
}

#[wasm_bindgen_test]
fn a_listing_keeps_names_and_kinds() {
    let expected = [
        ("a b.ts", EntryKind::File),
        ("é", EntryKind::Dir),
        ("link", EntryKind::Symlink),
        ("pipe", EntryKind::Special),
    ];
    let expected = expected.map(|(name, kind)| DirEntry { name: name.to_owned(), kind });
    assert_eq!(host().list(&SlashPath::new("/")).unwrap(), expected);
}

#[wasm_bindgen_test]
fn system_errors_keep_their_kind() {
    for (code, kind) in [
        ("ENOENT", ErrorKind::NotFound),
        ("EACCES", ErrorKind::PermissionDenied),
        ("EFBIG", ErrorKind::FileTooLarge),
        ("EINVAL", ErrorKind::InvalidInput),
        ("ELOOP", ErrorKind::Other),
    ] {
        assert_eq!(host().read(&SlashPath::new("/").join(code), 1).unwrap_err().kind(), kind);
    }
}

#[wasm_bindgen_test]
fn imports_resolve_although_this_target_knows_no_absolute_path() {
    let host = MemoryHost::new(&[
        ("package.json", r#"{ "main": "src/index.ts" }"#),
        ("tsconfig.json", r#"{ "compilerOptions": { "paths": { "~/*": ["./src/*"] } } }"#),
        ("src/index.ts", "import { vat } from '~/tax.js'; console.log(vat);"),
        ("src/tax.ts", "export const vat = 21;"),
        ("src/orphan.ts", "export {};"),
    ]);
    let report = fallow_api::Engine::new(Arc::new(host)).call("analyze", json!({})).unwrap();
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report["total_issues"], 1);
    assert_eq!(report["unused_files"][0]["path"], "src/orphan.ts");
}

#[wasm_bindgen_test]
fn the_server_answers_a_ping_while_a_call_is_out() {
    let driver = driver();
    let mut server = McpServer::new(host(), Vec::new(), driver.clone()).unwrap();
    let mut request = |id: u32, method: &str, params: Value| {
        let line = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        server.receive(format!("{line}\n").as_bytes());
        serde_json::from_str::<Value>(&take_sent(&driver)).ok()
    };
    let client = json!({ "name": "test", "version": "0" });
    let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });

    assert_eq!(request(1, "initialize", hello).unwrap()["result"]["serverInfo"]["name"], "fallow-mcp");
    assert_eq!(request(2, "tools/call", json!({ "name": "analyze", "arguments": { "root": "app" } })), None);
    let call = json!({ "tool": "analyze", "params": { "root": "app" }, "from_snippet": false });
    assert_eq!(started(&driver), json!([[1, 120_000], [2, call]]).to_string());
    assert_eq!(request(3, "ping", json!({})).unwrap()["id"], 3);

    let long = "x".repeat(1 << 20);
    server.report(2, serde_wasm_bindgen::to_value(&Event::Answered(long.clone())).unwrap()).unwrap();
    let answer: Value = serde_json::from_str(&take_sent(&driver)).unwrap();
    assert_eq!(answer["id"], 2);
    assert_eq!(answer["result"]["content"][0]["text"], long);
}
