//! The native server as a client sees it, with analysis that the test holds up, refuses or crashes at will.

mod blocks;
mod calls;
mod code_mode;
mod lines;

use std::io;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use fallow_host::{DirEntry, EntryKind, Host, MemoryHost, SlashPath};
use fallow_mcp::{Executor, Server, Settings, ThreadExecutor, serve_streams};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream, Lines};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

/// A small project. Looking at `/stuck` and writing `slow.json` block until the client lets go, and looking at `/fatal`
/// panics.
struct TrickyHost {
    files: MemoryHost,
    gate: Mutex<mpsc::Receiver<()>>,
    /// Tells that a call has come to the gate.
    arrivals: UnboundedSender<()>,
}

impl TrickyHost {
    fn wait_at_gate(&self) {
        let _ = self.arrivals.send(());
        let _ = self.gate.lock().unwrap().recv();
    }

    fn look_at(&self, path: &SlashPath) -> &MemoryHost {
        match path.as_str() {
            "/stuck" => self.wait_at_gate(),
            "/fatal" => panic!("the disk is on fire"),
            _ => {}
        }
        &self.files
    }
}

impl Host for TrickyHost {
    fallow_host::forward!(files: read, run, cwd, env, clock_ms);

    fn list(&self, dir: &SlashPath) -> io::Result<Vec<DirEntry>> {
        self.look_at(dir).list(dir)
    }
    fn kind(&self, path: &SlashPath) -> io::Result<EntryKind> {
        self.look_at(path).kind(path)
    }
    fn real_path(&self, path: &SlashPath) -> io::Result<SlashPath> {
        self.look_at(path).real_path(path)
    }
    fn read_input(&self, _whole: bool) -> io::Result<String> {
        panic!("a tool read the server's stdin")
    }
    fn write(&self, path: &SlashPath, bytes: &[u8]) -> io::Result<()> {
        if path.as_str().ends_with("/slow.json") {
            self.wait_at_gate();
        }
        self.files.write(path, bytes)
    }
}

const TIME_LIMIT: Duration = Duration::from_secs(600);

struct Client {
    requests: DuplexStream,
    answers: Lines<BufReader<DuplexStream>>,
    /// Dropping this lets a stuck call go on.
    gate: Option<mpsc::Sender<()>>,
    arrivals: UnboundedReceiver<()>,
    host: Arc<TrickyHost>,
}

impl Client {
    async fn connect() -> Self {
        Self::connect_through(|executor| executor).await
    }

    async fn connect_through<E: Executor>(wrap: impl FnOnce(ThreadExecutor) -> E) -> Self {
        let (gate, gated) = mpsc::channel();
        let (arrived, arrivals) = unbounded_channel();
        let files = MemoryHost::new(&[("package.json", "{}"), ("orphan.ts", "export {};")])
            .with_env("FALLOW_TIMEOUT_SECS", &TIME_LIMIT.as_secs().to_string());
        let host = Arc::new(TrickyHost { files, gate: Mutex::new(gated), arrivals: arrived });
        let settings = Settings::read(&*host, Vec::new()).unwrap();
        let server = Server::new(wrap(ThreadExecutor::new(host.clone(), "/no/sandbox".into())), settings);
        let (requests, input) = tokio::io::duplex(1024);
        let (output, answers) = tokio::io::duplex(1024);
        tokio::spawn(serve_streams(server, input, output));

        let mut client = Self { requests, answers: BufReader::new(answers).lines(), gate: Some(gate), arrivals, host };
        let name = json!({ "name": "test", "version": "0" });
        let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": name });
        client.send(json!({ "id": 0, "method": "initialize", "params": hello })).await;
        client.receive().await.unwrap();
        client
    }

    async fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.requests.write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }

    async fn call(&mut self, id: u32, root: &str) {
        self.call_tool(id, "project_info", json!({ "root": root })).await;
    }

    async fn call_tool(&mut self, id: u32, name: &str, arguments: Value) {
        self.send(json!({ "id": id, "method": "tools/call", "params": { "name": name, "arguments": arguments } }))
            .await;
    }

    async fn cancel(&mut self, id: u32) {
        self.send(json!({ "method": "notifications/cancelled", "params": { "requestId": id } })).await;
    }

    fn has_file(&self, path: &str) -> bool {
        self.host.files.kind(&SlashPath::new(path)).is_ok()
    }

    async fn receive(&mut self) -> Option<Value> {
        self.answers.next_line().await.unwrap().map(|line| serde_json::from_str(&line).unwrap())
    }

    /// Returns once the server has taken in all that was sent before.
    async fn ping(&mut self) {
        self.send(json!({ "id": "ping", "method": "ping" })).await;
        assert_eq!(self.receive().await.unwrap()["id"], "ping");
    }

    async fn receive_error(&mut self) -> Value {
        let result = &self.receive().await.unwrap()["result"];
        assert_eq!(result["isError"], true);
        serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap()
    }

    async fn assert_still_serves(&mut self) {
        self.call(99, "/project").await;
        let answer = self.receive().await.unwrap();
        assert_eq!((&answer["id"], &answer["result"]["isError"]), (&json!(99), &json!(false)));
    }
}
