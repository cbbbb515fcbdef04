//! The MCP server as a state machine that Node's event loop drives.
//!
//! Nothing here may block: each method feeds in one event, runs the server's tasks until all of them wait, and
//! returns. Analysis happens in another instance, which the [`McpDriver`] reaches.

use std::sync::Arc;

use fallow_mcp::{Call, Executor, Exit, Failure, Server, Settings};
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, ReadHalf, WriteHalf};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::{Notify, mpsc};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::CallAnswer;
use crate::host::NodeHost;

type Ending = Result<String, Failure>;

#[wasm_bindgen]
extern "C" {
    /// The server's way out. No method may call back into the server before it returns.
    #[wasm_bindgen(typescript_type = "{
        send(bytes: Uint8Array): void;
        start(tool: string, params: string, timeLimitMs: number): void;
        exit(text: string, code: number): void;
    }")]
    #[derive(Clone)]
    pub type McpDriver;

    #[wasm_bindgen(method)]
    fn send(this: &McpDriver, bytes: Vec<u8>);

    /// Starts a call, which must end in one of `answered`, `timedOut` and `crashed`.
    #[wasm_bindgen(method)]
    fn start(this: &McpDriver, tool: &str, params: &str, time_limit_ms: f64);

    #[wasm_bindgen(method)]
    fn exit(this: &McpDriver, text: &str, code: u8);
}

/// The input never ends as far as the server knows, since rmcp's shutdown needs timers. The process ends when its
/// event loop has nothing left to wait for.
#[wasm_bindgen]
pub struct McpServer {
    runtime: Runtime,
    idle: Arc<Notify>,
    input: WriteHalf<DuplexStream>,
    endings: mpsc::UnboundedSender<Ending>,
}

#[wasm_bindgen]
impl McpServer {
    #[wasm_bindgen(constructor)]
    pub fn new(host: NodeHost, args: Vec<String>, driver: McpDriver) -> Result<Self, JsError> {
        let idle = Arc::new(Notify::new());
        let on_idle = idle.clone();
        let runtime = Builder::new_current_thread().on_thread_park(move || on_idle.notify_waiters()).build()?;
        let (outside, inside) = tokio::io::duplex(usize::MAX);
        let (output, input) = tokio::io::split(outside);
        let (endings, ended) = mpsc::unbounded_channel();

        let executor = DriverExecutor { driver: driver.clone(), ended };
        runtime.spawn(forward(output, driver.clone()));
        runtime.spawn(async move {
            let serve = async { Server::new(executor, Settings::read(&host, args)?).run(inside).await };
            if let Err(Exit { text, code }) = serve.await {
                driver.exit(&text, code);
            }
        });
        let server = Self { runtime, idle, input, endings };
        server.run_until_idle();
        Ok(server)
    }

    /// Takes the next bytes from the client.
    pub fn receive(&mut self, bytes: &[u8]) {
        // The write fails only after the server has stopped, which the driver has been told.
        let _ = self.runtime.block_on(self.input.write_all(bytes));
        self.run_until_idle();
    }

    pub fn answered(&self, answer: Ts<CallAnswer>) -> Result<(), JsError> {
        let CallAnswer { failed, json } = answer.to_rust()?;
        self.end_call(if failed { Err(Failure::Refused(json)) } else { Ok(json) });
        Ok(())
    }

    #[wasm_bindgen(js_name = timedOut)]
    pub fn timed_out(&self) {
        self.end_call(Err(Failure::TimedOut));
    }

    pub fn crashed(&self, cause: String) {
        self.end_call(Err(Failure::Crashed(cause)));
    }

    fn end_call(&self, ending: Ending) {
        let _ = self.endings.send(ending);
        self.run_until_idle();
    }

    /// The runtime announces that it is about to sleep, and that ends this wait instead.
    fn run_until_idle(&self) {
        self.runtime.block_on(self.idle.notified());
    }
}

async fn forward(mut output: ReadHalf<DuplexStream>, driver: McpDriver) {
    loop {
        let mut bytes = Vec::with_capacity(64 << 10);
        match output.read_buf(&mut bytes).await {
            Ok(1..) => driver.send(bytes),
            _ => return,
        }
    }
}

struct DriverExecutor {
    driver: McpDriver,
    ended: mpsc::UnboundedReceiver<Ending>,
}

impl Executor for DriverExecutor {
    async fn execute(&mut self, call: Call) -> Ending {
        self.driver.start(call.tool, &call.params.to_string(), call.time_limit.as_secs_f64() * 1000.0);
        self.ended.recv().await.expect("the sender lives as long as the runtime")
    }
}
