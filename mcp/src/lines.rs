//! The stdio transport: a JSON-RPC message on each line. rmcp's own leaves a line that it cannot parse unanswered.

use std::io;

use rmcp::model::{ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer};
use serde::Deserialize;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, BufReader, Empty};
use tokio::task::JoinHandle;

const MAX_LINE_MB: usize = 16;
const MAX_LINE_BYTES: usize = MAX_LINE_MB << 20;
/// rmcp takes these for unknown methods when their params do not fit.
const METHODS_WITH_PARAMS: [&str; 3] = ["initialize", "tools/call", "resources/read"];

/// rmcp may drop `receive` at any await, so all that it has done so far is kept here.
pub struct Lines<R, W: AsyncWrite> {
    input: BufReader<R>,
    output: AsyncRwTransport<RoleServer, Empty, W>,
    line: Vec<u8>,
    is_too_long: bool,
    complaint: Option<JoinHandle<io::Result<()>>>,
}

enum Reading {
    Message(Box<ClientJsonRpcMessage>),
    Fault(ErrorData, Option<RequestId>),
    Nothing,
}

impl<R: AsyncRead + Send + Unpin, W: AsyncWrite + Send + Unpin + 'static> Lines<R, W> {
    pub fn new(input: R, output: W) -> Self {
        let output = AsyncRwTransport::new_server(tokio::io::empty(), output);
        Self { input: BufReader::new(input), output, line: Vec::new(), is_too_long: false, complaint: None }
    }

    async fn read(&mut self) -> Option<Reading> {
        loop {
            let room = (MAX_LINE_BYTES - self.line.len()) as u64;
            (&mut self.input).take(room).read_until(b'\n', &mut self.line).await.ok()?;
            let line = std::mem::take(&mut self.line);
            if line.len() == MAX_LINE_BYTES && !line.ends_with(b"\n") {
                self.is_too_long = true;
            } else if std::mem::take(&mut self.is_too_long) {
                let message = format!("the message is longer than {MAX_LINE_MB} MB");
                return Some(Reading::Fault(ErrorData::invalid_request(message, None), None));
            } else {
                return (!line.is_empty()).then(|| interpret(&line));
            }
        }
    }
}

fn interpret(line: &[u8]) -> Reading {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    let json: Value = match serde_json::from_slice(line) {
        Ok(json) => json,
        Err(_) if line.is_empty() => return Reading::Nothing,
        Err(cause) => return Reading::Fault(ErrorData::parse_error(format!("invalid JSON: {cause}"), None), None),
    };
    let has = |key| json.get(key).is_some();
    let is_notification = json["method"].is_string() && !has("id");
    // This server asks nothing, and to answer an error with an error could go on for ever.
    let is_response = !has("method") && (has("result") || has("error"));
    match ClientJsonRpcMessage::deserialize(&json) {
        Ok(JsonRpcMessage::Request(call)) => match &call.request {
            ClientRequest::CustomRequest(custom) if METHODS_WITH_PARAMS.contains(&custom.method.as_str()) => {
                let message = format!("the params of {} are missing or malformed", custom.method);
                Reading::Fault(ErrorData::invalid_params(message, None), Some(call.id))
            }
            _ => Reading::Message(JsonRpcMessage::Request(call).into()),
        },
        Ok(message @ JsonRpcMessage::Notification(_)) if is_notification => Reading::Message(message.into()),
        _ if is_notification || is_response => Reading::Nothing,
        _ => {
            let message = r#"a request is one object with "jsonrpc": "2.0", an id, a method, and an object as params"#;
            Reading::Fault(ErrorData::invalid_request(message, None), RequestId::deserialize(&json["id"]).ok())
        }
    }
}

impl<R: AsyncRead + Send + Unpin, W: AsyncWrite + Send + Unpin + 'static> Transport<RoleServer> for Lines<R, W> {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.output.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(complaint) = &mut self.complaint {
                let _ = complaint.await;
                self.complaint = None;
            }
            match self.read().await? {
                Reading::Message(message) => return Some(*message),
                Reading::Fault(error, id) => {
                    self.complaint = Some(tokio::spawn(self.output.send(JsonRpcMessage::error(error, id))));
                }
                Reading::Nothing => {}
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.close().await
    }
}
