use fallow_trace::trace_error;
use serde_json::Value;

use crate::{load, rows, to_json};

const CART: &str = "export class Cart {
  constructor() {}
  total() {
    return [1].map(() => round());
  }
}
export class Box { total() {} }
function round() {}
export const api = { pay() {} };
export default async function checkout() {}
";

fn trace(text: &str) -> Value {
    let session = load(&[
        ("package.json", r#"{ "workspaces": ["apps/*"] }"#),
        ("apps/web/package.json", "{}"),
        ("apps/web/src/page.ts", "export function page() {}"),
        ("src/cart.ts", CART),
        ("src/(é) b/c.ts", "export function c() {}"),
        ("index.js", "export function main() {}"),
    ]);
    to_json(trace_error(&session, text, "test"))
}

#[test]
fn every_style_of_frame_finds_its_definition() {
    for line in [
        "    at Cart.total (src/cart.ts:4:16)",
        "    at async Cart.total [as sum] (file:///app/src/cart.ts:4:16) {",
        "    at Cart.total (C:\\Program Files (x86)\\shop\\src\\cart.ts:4:16)",
        "    at Cart.total (file:///C:/shop/src/cart.ts:4:16)",
        "    at eval (eval at <anonymous> (eval at Cart.total (/app/src/cart.ts:4:16)), <anonymous>:1:1)",
        "    at Cart.total (webpack://shop/./src/cart.ts?a1b2:4:16)",
        "    at Cart.total (webpack-internal:///(app-pages-browser)/./src/cart.ts:4:16)",
        "    at Cart.total (http://localhost:5173/src/cart.ts?t=17:4:16)",
        "    at Cart.total (http://localhost:5173/@fs/home/me/shop/src/cart.ts:4:16)",
        "    at Heir.total (src/cart.ts:4:16)\r",
        "\x1b[90m    at \x1b[39mCart.total (\x1b[4msrc/cart.ts\x1b[24m:4:16)",
        "web-1  |     at Cart.total (/app/src/cart.ts:4:16)",
        r#"{"stack":"Error: x\n    at Cart.total (/app/src/cart.ts:4:16)","level":50}"#,
        " ❯ Cart.total src/cart.ts:4:16",
        "  › Cart.total (file:///app/src/cart.ts:4:16)",
        "    Cart.total (file:///app/src/cart.ts:4:16)",
        "async*Cart.prototype.total@http://localhost:5173/src/cart.ts:4:16",
        "Cart.total@http://localhost/src/cart.ts line 4 > eval:1:1",
    ] {
        let frames = &trace(line)["frames"];
        assert_eq!(rows(frames, "file line origin resolution"), ["src/cart.ts 4 in_project resolved"], "{line}");
        assert_eq!(rows(&frames[0]["candidates"], "symbol member kind line"), ["Cart total class-method 3"], "{line}");
    }
}

#[test]
fn names_resolve_to_what_the_file_defines() {
    let frames = &trace(
        "at round (src/cart.ts:8:1)\nat new Cart (src/cart.ts:2:3)\nat Object.pay (src/cart.ts:9:22)\n\
         at Module.checkout (src/cart.ts:99:1)\ntotal@src/cart.ts:7:20\nat gone (src/cart.ts:4:5)\nat src/cart.ts:4:26\n\
         total/<@http://localhost/src/cart.ts:4:26\nat c (file:///app/src/(%C3%A9)%20b/c.ts:1:1)\n❯ page src/page.ts:1:1\nat main (/app/index.js:1:1)",
    )["frames"];
    let describe = |frame: &Value| {
        let found = frame.get("enclosing").map(|found| format!("in {}", found["member"].as_str().unwrap()));
        let candidates = rows(&frame["candidates"], "symbol member kind");
        [rows(&[frame.clone()].into(), "file resolution line_mismatch"), candidates, Vec::from_iter(found)]
            .concat()
            .join(", ")
    };
    assert_eq!(
        Vec::from_iter(frames.as_array().unwrap().iter().map(describe)),
        [
            "src/cart.ts resolved, round function",
            "src/cart.ts resolved, Cart export",
            "src/cart.ts resolved, api pay object-method",
            "src/cart.ts resolved true, default export",
            "src/cart.ts ambiguous, Box total class-method, Cart total class-method, in total",
            "src/cart.ts not_found, in total",
            "src/cart.ts not_attempted, in total",
            "src/cart.ts not_attempted, in total",
            "src/(é) b/c.ts resolved, c export",
            "apps/web/src/page.ts resolved, page export",
            "index.js resolved, main export",
        ]
    );
}

#[test]
fn foreign_frames_prose_and_causes_are_told_apart() {
    let trace = trace(
        "file:///app/src/cart.ts:4\n    throw new Error('x');\n    ^\n\nTypeError: failed at src/cart.ts:4:16
    at main (/app/dist/index.js:1:1)
    at main (/usr/lib/other/index.js:1:1)
    at f (/app/node_modules/.pnpm/a@1.0.0/node_modules/a/index.js:1:1)
    at Array.map (<anonymous>)
    ... 3 lines matching cause stack trace ...
  [cause]: Error: inner
      at async Promise.all (index 0)
      at node:internal/main:1:1
forEach@[native code]
write to me@example.org
Node.js v22",
    );
    assert_eq!(
        rows(&trace["frames"], "function origin cause"),
        [
            "main out_of_corpus",
            "main out_of_corpus",
            "f node_modules",
            "Array.map out_of_corpus",
            "Promise.all out_of_corpus 0",
            "out_of_corpus 0",
            "forEach out_of_corpus 0",
        ]
    );
    assert!(trace["frames"][0]["reason"].as_str().unwrap().contains("generated"));
    assert_eq!(
        rows(&[trace.clone()].into(), "header causes"),
        [r#"TypeError: failed at src/cart.ts:4:16 ["Error: inner"]"#]
    );
    assert_eq!(rows(&[trace["counts"].clone()].into(), "frames not_attempted unparsed_lines"), ["7 7 6"]);
}

#[test]
fn a_runaway_recursion_is_cut() {
    let counts = trace(&"at round (src/cart.ts:8:1)\n".repeat(300))["counts"].clone();
    assert_eq!(rows(&[counts].into(), "frames frames_omitted resolved"), ["256 44 256"]);
}
