//! The sandbox as a WebAssembly module, driven by `npm/wasm/sandbox-worker.js`.

use wasm_bindgen::prelude::*;

use crate::interpreter::{self, Port};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ send(line: string): void; receive(): string }")]
    pub type NodePort;

    #[wasm_bindgen(method, js_name = send)]
    fn js_send(this: &NodePort, line: &str);

    #[wasm_bindgen(method, js_name = receive)]
    fn js_receive(this: &NodePort) -> String;
}

impl Port for NodePort {
    fn send(&self, line: &str) {
        self.js_send(line);
    }

    fn receive(&self) -> String {
        self.js_receive()
    }
}

/// Gives the reason why the script stopped.
#[wasm_bindgen]
pub fn run(port: NodePort) -> String {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
    interpreter::run(port)
}
