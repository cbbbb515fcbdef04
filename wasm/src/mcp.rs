//! The MCP server as a state machine that Node's event loop drives.
//!
//! Nothing here may block: each method feeds in one event, runs the server's tasks until all of them wait, and
//! returns. Analysis, snippets and timers run elsewhere, as jobs that the [`McpDriver`] starts.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use fallow_host::Host;
use fallow_mcp::{Analyst, Control, Events, Executor, Exit, Job, Lines, Server, Settings, Supervisor};
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, ReadHalf, WriteHalf};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::Notify;
use wasm_bindgen::prelude::*;

use crate::host::NodeHost;

#[wasm_bindgen(typescript_custom_section)]
const DRIVER_TYPES: &str = "
export interface McpJob { tell?(line: string): void; stop(): boolean }
export interface McpSupervisor { beginWriting(): boolean; progress(message: string): void }
export interface McpDriver {
    send(bytes: Uint8Array): void;
    call(id: number, call: string): McpJob;
    sandbox(id: number): McpJob;
    timer(id: number, ms: number): McpJob;
    exit(text: string, code: number): void;
}";

#[wasm_bindgen]
extern "C" {
    /// The server's way out. No method may call back into the server before it returns. A job tells how it goes
    /// through [`McpServer::report`], under its `id`.
    #[wasm_bindgen(typescript_type = "McpDriver")]
    #[derive(Clone)]
    pub type McpDriver;

    #[wasm_bindgen(method)]
    fn send(this: &McpDriver, bytes: Vec<u8>);

    #[wasm_bindgen(method)]
    fn call(this: &McpDriver, id: u32, call: &str) -> McpJob;

    #[wasm_bindgen(method)]
    fn sandbox(this: &McpDriver, id: u32) -> McpJob;

    #[wasm_bindgen(method)]
    fn timer(this: &McpDriver, id: u32, ms: f64) -> McpJob;

    #[wasm_bindgen(method)]
    fn exit(this: &McpDriver, text: &str, code: u8);

    type McpJob;

    #[wasm_bindgen(method)]
    fn tell(this: &McpJob, line: &str);

    #[wasm_bindgen(method)]
    fn stop(this: &McpJob) -> bool;

    #[wasm_bindgen(typescript_type = "McpSupervisor")]
    pub type McpSupervisor;

    #[wasm_bindgen(method, js_name = beginWriting)]
    fn js_begin_writing(this: &McpSupervisor) -> bool;

    #[wasm_bindgen(method, js_name = progress)]
    fn js_progress(this: &McpSupervisor, message: &str);
}

/// The input never ends as far as the server knows, since rmcp's shutdown needs timers. The process ends when its
/// event loop has nothing left to wait for.
#[wasm_bindgen]
pub struct McpServer {
    runtime: Runtime,
    idle: Arc<Notify>,
    input: WriteHalf<DuplexStream>,
    listeners: Listeners,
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
        let (requests, answers) = tokio::io::split(inside);

        let listeners = Listeners::default();
        let settings = Settings::read(&host, args);
        let executor = DriverExecutor { driver: driver.clone(), host, listeners: listeners.clone() };
        runtime.spawn(forward(output, driver.clone()));
        runtime.spawn(async move {
            let serve = async { Server::new(executor, settings?).run(Lines::new(requests, answers)).await };
            if let Err(Exit { text, code }) = serve.await {
                driver.exit(&text, code);
            }
        });
        let server = Self { runtime, idle, input, listeners };
        server.run_until_idle();
        Ok(server)
    }

    /// Takes the next bytes from the client.
    pub fn receive(&mut self, bytes: &[u8]) {
        // The write fails only after the server has stopped, which the driver has been told.
        let _ = self.runtime.block_on(self.input.write_all(bytes));
        self.run_until_idle();
    }

    /// Takes a job's next `fallow_mcp::Event`. One from a job that was stopped is dropped.
    pub fn report(&self, id: u32, event: JsValue) -> Result<(), JsError> {
        let event = serde_wasm_bindgen::from_value(event)?;
        let _ = self.listeners.lock().by_id.get(&id).map(|events| events.send(event));
        self.run_until_idle();
        Ok(())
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

/// Who waits for the events of each job.
#[derive(Clone, Default)]
struct Listeners(Arc<Mutex<ListenerTable>>);

#[derive(Default)]
struct ListenerTable {
    by_id: BTreeMap<u32, Events>,
    last_id: u32,
}

impl Listeners {
    fn lock(&self) -> MutexGuard<'_, ListenerTable> {
        self.0.lock().expect("a panic ends the instance")
    }

    fn add(&self, events: Events) -> u32 {
        let mut table = self.lock();
        table.by_id.retain(|_, events| !events.is_closed());
        let id = table.last_id.wrapping_add(1);
        table.last_id = id;
        table.by_id.insert(id, events);
        id
    }
}

struct DriverExecutor {
    driver: McpDriver,
    host: NodeHost,
    listeners: Listeners,
}

impl Executor for DriverExecutor {
    fn start(&self, job: Job, events: Events) -> Box<dyn Control> {
        let id = self.listeners.add(events);
        Box::new(match job {
            Job::Call(call) => self.driver.call(id, &serde_json::to_string(&call).expect("a call is plain data")),
            Job::Sandbox => self.driver.sandbox(id),
            Job::Timer(duration) => self.driver.timer(id, duration.as_secs_f64() * 1000.0),
        })
    }

    fn clock_ms(&self) -> f64 {
        self.host.clock_ms()
    }
}

impl Control for McpJob {
    fn tell(&mut self, line: String) {
        McpJob::tell(self, &line);
    }

    fn stop(&mut self) -> bool {
        McpJob::stop(self)
    }
}

/// The analyzing side of the server, in the instance of a worker thread.
#[wasm_bindgen]
pub struct McpAnalyst(Analyst);

#[wasm_bindgen]
impl McpAnalyst {
    #[wasm_bindgen(constructor)]
    pub fn new(host: NodeHost) -> Self {
        Self(Analyst::new(Arc::new(host)))
    }

    /// Runs what [`McpDriver::call`] was given, and gives the event for [`McpServer::report`].
    pub fn answer(&self, call: &str, supervisor: McpSupervisor) -> Result<JsValue, JsError> {
        Ok(serde_wasm_bindgen::to_value(&self.0.answer(serde_json::from_str(call)?, Arc::new(supervisor)))?)
    }
}

impl Supervisor for McpSupervisor {
    /// The thread of a call that is cancelled is terminated.
    fn is_cancelled(&self) -> bool {
        false
    }

    fn begin_writing(&self) -> bool {
        self.js_begin_writing()
    }

    fn progress(&self, message: String) {
        self.js_progress(&message);
    }
}
