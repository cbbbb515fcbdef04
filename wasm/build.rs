//! Gives the module the stack that the recursive parser needs.

/// Locals whose address is taken live on this stack; the rest live on V8's, which `npm/wasm/analyst.js` sizes.
/// Only the pages that get used cost memory.
const SHADOW_STACK_BYTES: usize = 128 << 20;

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg=-zstack-size={SHADOW_STACK_BYTES}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
