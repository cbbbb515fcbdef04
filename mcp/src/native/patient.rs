//! A transport that hides the end of its input until every tool call is answered, and the answer written.
//!
//! Once the input ends, rmcp gives both only five seconds.

use std::collections::HashSet;

use rmcp::RoleServer;
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ClientRequest, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use tokio::sync::watch;

pub struct Patient<T> {
    inner: T,
    unanswered: HashSet<RequestId>,
    /// Every write in progress holds a receiver.
    writes: watch::Sender<()>,
    input_ended: bool,
}

impl<T> Patient<T> {
    pub fn new(inner: T) -> Self {
        Self { inner, unanswered: HashSet::new(), writes: watch::Sender::new(()), input_ended: false }
    }

    fn note(&mut self, message: &ClientJsonRpcMessage) {
        match message {
            JsonRpcMessage::Request(call) if matches!(call.request, ClientRequest::CallToolRequest(_)) => {
                self.unanswered.insert(call.id.clone());
            }
            JsonRpcMessage::Notification(notice) => {
                // A cancelled call gets no answer.
                if let ClientNotification::CancelledNotification(cancelled) = &notice.notification {
                    self.settle(cancelled.params.request_id.as_ref());
                }
            }
            _ => {}
        }
    }

    fn settle(&mut self, id: Option<&RequestId>) {
        if let Some(id) = id {
            self.unanswered.remove(id);
        }
    }
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for Patient<T> {
    type Error = T::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        self.settle(match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        });
        let (write, in_progress) = (self.inner.send(message), self.writes.subscribe());
        async move {
            let _in_progress = in_progress;
            write.await
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        if !self.input_ended {
            if let Some(message) = self.inner.receive().await {
                self.note(&message);
                return Some(message);
            }
            self.input_ended = true;
        }
        if !self.unanswered.is_empty() {
            // No waker is needed: `send` borrows `self` too, so each answer drops this future and a new one is made.
            return std::future::pending().await;
        }
        self.writes.closed().await;
        None
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.inner.close().await
    }
}
