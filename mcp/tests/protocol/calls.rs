//! Time limits, cancellation, progress and crashes.

use std::sync::Arc;
use std::time::Duration;

use fallow_host::MemoryHost;
use fallow_mcp::{Analyst, Call, Event, Supervisor};
use serde_json::json;
use tokio::io::AsyncWriteExt;

use crate::{Client, TIME_LIMIT};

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
    client.cancel(2).await;
    client.requests.shutdown().await.unwrap();
    for _ in 0..60 {
        tokio::time::advance(Duration::from_secs(1)).await;
    }

    client.gate = None;
    assert_eq!(client.receive().await.unwrap()["id"], 1);
    assert_eq!(client.receive().await.unwrap()["id"], 3);
    assert_eq!(client.receive().await, None);
}

#[tokio::test]
async fn cancelling_a_running_call_frees_the_server() {
    let mut client = Client::connect().await;
    client.call(1, "/stuck").await;
    client.arrivals.recv().await;
    client.cancel(1).await;
    client.assert_still_serves().await;
}

#[tokio::test(start_paused = true)]
async fn a_call_that_is_writing_outlasts_its_time_limit() {
    let mut client = Client::connect().await;
    client.call_tool(1, "analyze", json!({ "save_baseline": "slow.json" })).await;
    client.arrivals.recv().await;
    tokio::time::advance(TIME_LIMIT).await;
    client.ping().await;
    client.gate = None;
    assert_eq!(client.receive().await.unwrap()["result"]["isError"], false);
    assert!(client.has_file("/project/slow.json"));
}

#[tokio::test]
async fn a_call_that_is_writing_keeps_its_turn_when_cancelled() {
    let mut client = Client::connect().await;
    client.call_tool(1, "analyze", json!({ "save_baseline": "slow.json" })).await;
    client.arrivals.recv().await;
    client.cancel(1).await;
    client.call(2, "/project").await;
    client.ping().await;
    client.gate = None;
    assert_eq!(client.receive().await.unwrap()["id"], 2);
    assert!(client.has_file("/project/slow.json"));
}

/// Cancels its call either from the start or just ahead of the first write.
struct Canceller {
    at_once: bool,
}

impl Supervisor for Canceller {
    fn is_cancelled(&self) -> bool {
        self.at_once
    }
    fn begin_writing(&self) -> bool {
        false
    }
    fn progress(&self, _message: String) {}
}

#[test]
fn a_cancelled_call_neither_reads_nor_writes() {
    for (at_once, code) in [(true, "FALLOW_INVALID_ROOT"), (false, "FALLOW_WRITE_FAILED")] {
        let analyst = Analyst::new(Arc::new(MemoryHost::new(&[("package.json", "{}")])));
        let call = Call { tool: "analyze".into(), params: json!({ "save_baseline": "b.json" }), from_snippet: false };
        let event = analyst.answer(call, Arc::new(Canceller { at_once }));
        assert!(matches!(&event, Event::Refused(json) if json.contains(code)), "{event:?}");
    }
}

#[tokio::test]
async fn progress_is_throttled_and_comes_before_the_answer() {
    let mut client = Client::connect().await;
    let params = json!({ "name": "analyze", "_meta": { "progressToken": "t" } });
    client.send(json!({ "id": 1, "method": "tools/call", "params": params })).await;
    let notice = client.receive().await.unwrap();
    assert_eq!(notice["method"], "notifications/progress");
    assert_eq!((&notice["params"]["progressToken"], notice["params"]["progress"].as_f64()), (&json!("t"), Some(1.0)));
    // The clock of this host stands still, so every later stage comes too soon.
    assert_eq!(client.receive().await.unwrap()["id"], 1);
    client.ping().await;
}

#[tokio::test]
async fn no_tool_reads_the_input_of_the_server() {
    let mut client = Client::connect().await;
    client.call_tool(1, "analyze", json!({ "diff_file": "-" })).await;
    let answer = client.receive().await.unwrap().to_string();
    assert!(!answer.contains("FALLOW_INTERNAL_ERROR"), "{answer}");
    client.assert_still_serves().await;
}

#[tokio::test]
async fn a_legacy_name_is_told_its_successor() {
    let mut client = Client::connect().await;
    for (name, tool) in [("codebase_search", "search"), ("find_related", "context"), ("architecture_overview", "map")] {
        client.call_tool(1, name, json!({})).await;
        let message = format!("unknown tool {name:?}; call `{tool}` in its place");
        assert_eq!(client.receive().await.unwrap()["error"]["message"], message);
    }
    client.call_tool(2, "code_execute", json!({ "code": "return 1", "timeout_ms": -1 })).await;
    let answer = client.receive().await.unwrap().to_string();
    assert!(answer.contains("timeout_ms: expected a whole number"), "{answer}");
}
