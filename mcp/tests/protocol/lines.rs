//! Lines that are no valid request.

use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;

use crate::Client;

#[tokio::test]
async fn a_bad_line_gets_its_error_and_the_server_goes_on() {
    let huge = vec![b'x'; 17 << 20];
    let deep = "[".repeat(10_000);
    let mut client = Client::connect().await;
    for (line, code, id) in [
        (&b"not JSON"[..], -32700, Value::Null),
        (b"{\"method\": \"\xff\"}", -32700, Value::Null),
        (deep.as_bytes(), -32700, Value::Null),
        (&huge, -32600, Value::Null),
        (b"[]", -32600, Value::Null),
        (br#"{"jsonrpc": "2.0", "id": null, "method": "ping"}"#, -32600, Value::Null),
        (br#"{"jsonrpc": "1.0", "id": 7, "method": "ping"}"#, -32600, json!(7)),
        (br#"{"jsonrpc": "2.0", "id": "a"}"#, -32600, json!("a")),
        (br#"{"jsonrpc": "2.0", "id": 8, "method": "no/such"}"#, -32601, json!(8)),
        (br#"{"jsonrpc": "2.0", "id": 9, "method": "tools/call", "params": {}}"#, -32602, json!(9)),
    ] {
        client.requests.write_all(&[line, b"\n"].concat()).await.unwrap();
        let answer = client.receive().await.unwrap();
        assert_eq!((&answer["error"]["code"], &answer["id"]), (&json!(code), &id), "{answer}");
    }
    client.assert_still_serves().await;
}

#[tokio::test]
async fn blank_lines_notifications_and_responses_get_no_answer() {
    let mut client = Client::connect().await;
    client.requests.write_all(b"\n \r\n").await.unwrap();
    client.send(json!({ "method": "notifications/cancelled", "params": 3 })).await;
    client.send(json!({ "method": "no/such" })).await;
    client.send(json!({ "id": null, "error": { "code": -32700, "message": "echo" } })).await;
    client.ping().await;
}

#[tokio::test]
async fn a_byte_order_mark_and_a_last_line_without_an_end_are_accepted() {
    let mut client = Client::connect().await;
    client
        .requests
        .write_all("\u{feff}{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"ping\"}".as_bytes())
        .await
        .unwrap();
    client.requests.shutdown().await.unwrap();
    assert_eq!(client.receive().await.unwrap()["id"], 1);
}
