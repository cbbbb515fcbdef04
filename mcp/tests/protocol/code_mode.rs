//! The server's side of `code_execute`, against a sandbox that follows a script. The real one is tested end to end.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fallow_mcp::{Control, Event, Events, Executor, Job, ThreadExecutor};
use serde_json::{Value, json};

use crate::Client;

#[derive(Default)]
struct Script {
    /// Each line that the sandbox is told draws the next of these.
    lines: VecDeque<String>,
    told: Vec<Value>,
    stopped: bool,
}

struct Scripted(ThreadExecutor, Arc<Mutex<Script>>);
struct ScriptedSandbox(Events, Arc<Mutex<Script>>);

impl Executor for Scripted {
    fn start(&self, job: Job, events: Events) -> Box<dyn Control> {
        match job {
            Job::Sandbox => Box::new(ScriptedSandbox(events, self.1.clone())),
            job => self.0.start(job, events),
        }
    }

    fn clock_ms(&self) -> f64 {
        self.0.clock_ms()
    }
}

impl Control for ScriptedSandbox {
    fn tell(&mut self, line: String) {
        let mut script = self.1.lock().unwrap();
        script.told.push(serde_json::from_str(&line).unwrap());
        if let Some(line) = script.lines.pop_front() {
            self.0.send(Event::Answered(line)).unwrap();
        }
    }

    fn stop(&mut self) -> bool {
        self.1.lock().unwrap().stopped = true;
        true
    }
}

fn call(tool: &str, params: Value) -> String {
    format!("call {}", json!([tool, params]))
}

async fn start(mut params: Value, lines: Vec<String>) -> (Client, Arc<Mutex<Script>>) {
    let script = Arc::new(Mutex::new(Script { lines: lines.into(), ..Script::default() }));
    let mut client = Client::connect_through(|executor| Scripted(executor, script.clone())).await;
    params["code"] = "".into();
    client.call_tool(1, "code_execute", params).await;
    (client, script)
}

/// Gives the envelope, and the reply to each of `lines`.
async fn play(params: Value, lines: Vec<String>) -> (Value, Vec<Value>) {
    let (mut client, script) = start(params, [lines, vec!["return 0".to_owned()]].concat()).await;
    let result = &client.receive().await.unwrap()["result"];
    let envelope: Value = serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap();
    assert_ne!(result["isError"], envelope["ok"]);
    let script = script.lock().unwrap();
    assert!(script.stopped);
    (envelope, script.told[1..].to_vec())
}

fn column(envelope: &Value, name: &str) -> Value {
    envelope["calls"].as_array().unwrap().iter().map(|call| call[name].clone()).collect()
}

#[tokio::test]
async fn the_envelope_holds_the_result_and_the_capped_limits() {
    let (envelope, _) = play(json!({ "timeout_ms": 99_999, "max_output_bytes": 9_000_000 }), vec![]).await;
    let limits = json!({
        "timeout_ms": 30_000, "max_output_bytes": 4_000_000,
        "max_host_calls": 8, "max_rejected_host_calls": 8, "max_recorded_calls": 64,
    });
    let expected = json!({
        "schema_version": "mcp-code-execute/v1", "ok": true, "result": 0, "calls": [], "calls_omitted": null,
        "limits": limits,
    });
    assert_eq!(envelope, expected);
}

#[tokio::test]
async fn every_operation_that_only_reads_or_saves_has_a_helper_except_fixes() {
    let (_, told) = play(json!({}), vec!["setup".to_owned()]).await;
    let helpers = told[0]["helpers"].as_array().unwrap();
    for pair in [["checkHealth", "check_health"], ["combined", "combined"], ["explain", "fallow_explain"]] {
        assert!(helpers.contains(&json!(pair)), "{pair:?}");
    }
    for operation in fallow_api::catalogue() {
        let expected =
            (operation.read_only || operation.saves) && !operation.runs_code && operation.tool != "fix_preview";
        assert_eq!(helpers.iter().any(|pair| pair[1] == operation.tool), expected, "{}", operation.tool);
    }
}

#[tokio::test]
async fn the_server_refuses_whatever_could_write() {
    let lines = vec![
        call("fix_apply", json!({})),
        call("fix_preview", json!({})),
        call("code_execute", json!({})),
        call("analyze", json!({ "save_baseline": "b.json" })),
        call("check_health", json!({ "save_snapshot": "" })),
        call("analyze", json!([])),
        "call [7]".to_owned(),
    ];
    let (envelope, told) = play(json!({}), lines).await;
    assert!(told.iter().all(|reply| reply["ok"] == false && reply["error"].is_string()));
    let kinds = [["unsupported_tool"; 3].as_slice(), &["invalid_params"; 4]].concat();
    assert_eq!(column(&envelope, "error_kind"), json!(kinds));
}

#[tokio::test]
async fn a_refusal_says_what_the_call_would_have_done() {
    let lines = vec![
        call("init", json!({})),
        call("analyze", json!({ "run_examples": true })),
        call("analyze", json!({ "run_examples": false })),
    ];
    let (envelope, told) = play(json!({}), lines).await;
    assert_eq!(told[0]["error"], "`init` writes files, and Code Mode is read-only; run `fallow init`");
    assert!(told[1]["error"].as_str().unwrap().starts_with("`run_examples` runs code, and Code Mode is read-only"));
    assert_eq!(column(&envelope, "error_kind"), json!(["unsupported_tool", "invalid_params", "programmatic"]));
}

#[tokio::test]
async fn the_root_is_filled_in_unless_a_call_has_its_own() {
    let lines = vec![call("analyze", Value::Null), call("analyze", json!({ "root": "/project" }))];
    let (envelope, told) = play(json!({ "root": "/nowhere" }), lines).await;
    assert!(told[0]["error"].as_str().unwrap().contains("FALLOW_INVALID_ROOT"));
    assert_eq!(told[1]["value"]["unused_files"][0]["path"], "orphan.ts");
    assert_eq!(column(&envelope, "error_kind"), json!(["programmatic", null]));
}

#[tokio::test]
async fn a_repeated_call_is_free_and_the_record_is_bounded() {
    let mut lines = vec![call("project_info", json!({ "files": true, "plugins": true }))];
    lines.extend(vec![call("project_info", json!({ "plugins": true, "files": true })); 69]);
    let (envelope, told) = play(json!({}), lines).await;
    assert!(told.iter().all(|reply| reply["ok"] == true));
    assert_eq!(column(&envelope, "cache_hit"), json!([vec![None], vec![Some(true); 63]].concat()));
    assert_eq!(envelope["calls_omitted"], 6);
}

#[tokio::test]
async fn calls_and_rejections_are_limited() {
    for (line, kind) in
        [(call("trace_file", json!({ "file": "no" })), "programmatic"), (call("no", json!({})), "unsupported_tool")]
    {
        let (envelope, _) = play(json!({}), vec![line; 9]).await;
        assert_eq!(column(&envelope, "error_kind"), json!([vec![kind; 8], vec!["call_limit"]].concat()));
    }
}

#[tokio::test]
async fn an_oversized_result_leaves_a_preview() {
    let (envelope, _) =
        play(json!({ "max_output_bytes": 1024 }), vec![format!("return \"{}\"", "é".repeat(600))]).await;
    assert_eq!((&envelope["truncated"], &envelope["result_bytes"]), (&json!(true), &json!(1202)));
    assert_eq!(envelope["result_preview"], format!("\"{}", "é".repeat(511)));
    assert!(envelope.get("result").is_none());
}

#[tokio::test(start_paused = true)]
async fn the_time_limit_ends_a_silent_sandbox_and_a_stuck_call() {
    for (lines, kinds) in
        [(vec![], json!([])), (vec![call("analyze", json!({ "root": "/stuck" }))], json!(["timeout"]))]
    {
        let (mut client, script) = start(json!({}), lines).await;
        client.ping().await;
        tokio::time::advance(Duration::from_secs(5)).await;
        let envelope = client.receive_error().await;
        assert!(envelope["error"].as_str().unwrap().contains("timed out after 5000 ms"), "{envelope}");
        assert_eq!(column(&envelope, "error_kind"), kinds);
        assert!(script.lock().unwrap().stopped);
    }
}

#[tokio::test]
async fn a_missing_sandbox_and_bad_parameters_are_explained() {
    let mut client = Client::connect().await;
    for (params, field, words) in [
        (json!({ "code": "1" }), "error", "/no/sandbox does not start"),
        (json!({ "code": "é".repeat(20_001) }), "error", "20000 characters"),
        (json!({}), "message", "missing field `code`"),
        (json!({ "code": "1", "timeout_ms": -1 }), "message", "timeout_ms"),
        (json!({ "code": "1", "timeout": 1 }), "message", "unknown field `timeout`"),
    ] {
        client.call_tool(1, "code_execute", params).await;
        let error = client.receive_error().await;
        assert!(error[field].as_str().unwrap().contains(words), "{error}");
    }
}
