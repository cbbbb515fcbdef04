//! In WebAssembly the limits are the size of the module's memory, which the linker sets.

#[path = "src/limits.rs"]
mod limits;

fn main() {
    println!("cargo::rerun-if-changed=src/limits.rs");
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        // wasm-bindgen reads these sections, which the release profile would strip.
        println!("cargo::rustc-link-arg=--keep-section=__wasm_bindgen_unstable");
        println!("cargo::rustc-link-arg=--keep-section=target_features");
        println!("cargo::rustc-link-arg=-zstack-size={}", limits::STACK_BYTES);
        println!("cargo::rustc-link-arg=--max-memory={}", limits::HEAP_BYTES + limits::STACK_BYTES);
    }
}
