//! The native server as a client sees it, with analysis that the test holds up, refuses or crashes at will.

use std::io;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use fallow_host::{DirEntry, EntryKind, Host, MemoryHost, ProcessOutput, SlashPath};
use fallow_mcp::{Server, Settings, ThreadExecutor, serve_streams};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream, Lines};

/// A small project. Looking at `/stuck` blocks until the client lets go, and looking at `/fatal` panics.
struct TrickyHost {
    files: MemoryHost,
    gate: Mutex<mpsc::Receiver<()>>,
}

impl TrickyHost {
    fn look_at(&self, path: &SlashPath) -> &MemoryHost {
        match path.as_str() {
            "/stuck" => drop(self.gate.lock().unwrap().recv()),
            "/fatal" => panic!("the disk is on fire"),
            _ => {}
        }
        &self.files
    }
}

impl Host for TrickyHost {
    fn read(&self, path: &SlashPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        self.files.read(path, max_bytes)
    }
    fn list(&self, dir: &SlashPath) -> io::Result<Vec<DirEntry>> {
        self.look_at(dir).list(dir)
    }
    fn kind(&self, path: &SlashPath) -> io::Result<EntryKind> {
        self.look_at(path).kind(path)
    }
    fn real_path(&self, path: &SlashPath) -> io::Result<SlashPath> {
        self.look_at(path).real_path(path)
    }
    fn run(&self, program: &str, args: &[&str], cwd: &SlashPath) -> io::Result<ProcessOutput> {
        self.files.run(program, args, cwd)
    }
    fn cwd(&self) -> SlashPath {
        self.files.cwd()
    }
    fn env(&self, name: &str) -> Option<String> {
        self.files.env(name)
    }
    fn clock_ms(&self) -> f64 {
        self.files.clock_ms()
    }
}

const TIME_LIMIT: Duration = Duration::from_secs(600);

struct Client {
    requests: DuplexStream,
    answers: Lines<BufReader<DuplexStream>>,
    /// Dropping this lets a stuck call go on.
    gate: Option<mpsc::Sender<()>>,
}

impl Client {
    async fn connect() -> Self {
        let (gate, gated) = mpsc::channel();
        let host = TrickyHost { files: MemoryHost::new(&[("package.json", "{}")]), gate: Mutex::new(gated) };
        let server = Server::new(ThreadExecutor::new(Arc::new(host)), Settings { time_limit: TIME_LIMIT });
        let (requests, input) = tokio::io::duplex(1024);
        let (output, answers) = tokio::io::duplex(1024);
        tokio::spawn(serve_streams(server, input, output));

        let mut client = Self { requests, answers: BufReader::new(answers).lines(), gate: Some(gate) };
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
        let params = json!({ "name": "project_info", "arguments": { "root": root } });
        self.send(json!({ "id": id, "method": "tools/call", "params": params })).await;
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
        assert_eq!(self.receive().await.unwrap()["result"]["isError"], false);
    }
}

#[tokio::test(start_paused = true)]
async fn a_stuck_call_blocks_no_ping_and_ends_at_the_time_limit() {
    let mut client = Client::connect().await;
    client.call(1, "/stuck").await;
    client.ping().await;
    tokio::time::advance(TIME_LIMIT).await;
    let error = client.receive_error().await;
    assert_eq!((&error["code"], &error["context"]), (&json!("FALLOW_MCP_API_TIMEOUT"), &json!("project_info")));
    client.assert_still_serves().await;
}

#[tokio::test]
async fn a_panic_is_one_failed_call() {
    let mut client = Client::connect().await;
    client.call(1, "/fatal").await;
    let error = client.receive_error().await;
    assert_eq!(error["code"], "FALLOW_INTERNAL_ERROR");
    assert!(error["message"].as_str().unwrap().contains("the disk is on fire"), "{error}");
    client.assert_still_serves().await;
}

#[tokio::test(start_paused = true)]
async fn the_end_of_input_waits_for_every_call_that_was_not_cancelled() {
    let mut client = Client::connect().await;
    client.call(1, "/stuck").await;
    client.call(2, "/project").await;
    client.call(3, "/project").await;
    client.send(json!({ "method": "notifications/cancelled", "params": { "requestId": 2 } })).await;
    client.requests.shutdown().await.unwrap();
    for _ in 0..60 {
        tokio::time::advance(Duration::from_secs(1)).await;
    }

    client.gate = None;
    assert_eq!(client.receive().await.unwrap()["id"], 1);
    assert_eq!(client.receive().await.unwrap()["id"], 3);
    assert_eq!(client.receive().await, None);
}
