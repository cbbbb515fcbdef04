//! A tool call from its arrival to its answer: the queue, the time limit, cancellation and progress.

use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{CallToolResult, ContentBlock, ProgressNotificationParam};
use rmcp::service::RequestContext;
use serde_json::Value;
use tokio::sync::Semaphore;

use crate::code_mode;
use crate::executor::{Call, Event, Executor, Failure, Job, Task};

/// The least time between two progress notifications.
const PROGRESS_PAUSE_MS: f64 = 100.0;

pub(crate) struct Calls {
    executor: Box<dyn Executor>,
    time_limit: Duration,
    /// Calls take turns, first come first served: each one uses every core.
    queue: Semaphore,
}

impl Calls {
    pub fn new(executor: impl Executor, time_limit: Duration, at_once: usize) -> Self {
        Self { executor: Box::new(executor), time_limit, queue: Semaphore::new(at_once) }
    }

    /// `tool` is an operation or [`code_mode::TOOL`]. rmcp drops the answer to a call that was cancelled.
    pub async fn answer(&self, tool: &str, params: Value, request: &RequestContext<RoleServer>) -> CallToolResult {
        let outcome = match request.ct.run_until_cancelled(self.queue.acquire()).await {
            None => Err(Failure::Cancelled.into_json(tool)),
            Some(_turn) if tool == code_mode::TOOL => {
                code_mode::execute(params, |limit| self.turn(request, limit)).await
            }
            Some(_turn) => {
                let call = Call { tool: tool.to_owned(), params, from_snippet: false };
                self.turn(request, self.time_limit).call(call).await.map_err(|failure| failure.into_json(tool))
            }
        };
        match outcome {
            Ok(answer) => CallToolResult::success(blocks(tool, answer).into_iter().map(ContentBlock::text).collect()),
            Err(json) => CallToolResult::error(vec![ContentBlock::text(json)]),
        }
    }

    fn turn<'a>(&'a self, request: &'a RequestContext<RoleServer>, time_limit: Duration) -> Turn<'a> {
        let (executor, time_limit) = (&*self.executor, time_limit.min(self.time_limit));
        let timer = Task::start(executor, Job::Timer(time_limit));
        Turn { executor, request, time_limit, timer, notices: 0, last_notice_ms: f64::NEG_INFINITY }
    }
}

fn blocks(tool: &str, answer: String) -> Vec<String> {
    match fallow_api::catalogue().iter().find(|operation| operation.tool == tool) {
        Some(operation) => operation.blocks_of(answer),
        None => vec![answer],
    }
}

/// One request's use of the executor, with its clock running.
pub(crate) struct Turn<'a> {
    pub executor: &'a dyn Executor,
    pub time_limit: Duration,
    request: &'a RequestContext<RoleServer>,
    timer: Task,
    notices: u32,
    last_notice_ms: f64,
}

impl Turn<'_> {
    pub async fn call(&mut self, call: Call) -> Result<String, Failure> {
        self.answer_of(&mut Task::start(self.executor, Job::Call(call))).await
    }

    /// Waits for the task's next answer. Cancellation and the time limit stop the task, unless it is writing.
    pub async fn answer_of(&mut self, task: &mut Task) -> Result<String, Failure> {
        let mut can_stop = true;
        loop {
            let interruption = tokio::select! {
                biased;
                () = self.request.ct.cancelled(), if can_stop => Failure::Cancelled,
                _ = self.timer.next(), if can_stop => Failure::TimedOut(self.time_limit),
                event = task.next() => match event {
                    Event::Answered(json) => return Ok(json),
                    Event::Refused(json) => return Err(Failure::Refused(json)),
                    Event::Crashed(cause) => return Err(Failure::Crashed(cause)),
                    Event::Elapsed => unreachable!("only the timer elapses"),
                    Event::Progress(message) => {
                        self.notify(message).await;
                        continue;
                    }
                },
            };
            if task.control.stop() {
                return Err(interruption);
            }
            can_stop = false;
        }
    }

    /// The value counts the notifications: it must rise, and no total is known ahead.
    async fn notify(&mut self, message: String) {
        let Some(token) = self.request.meta.get_progress_token() else { return };
        let now = self.executor.clock_ms();
        if now - self.last_notice_ms < PROGRESS_PAUSE_MS {
            return;
        }
        self.last_notice_ms = now;
        self.notices += 1;
        let notice = ProgressNotificationParam::new(token, self.notices.into()).with_message(message);
        // Waiting until it is written keeps it ahead of the answer. It fails only when nobody wants it any more.
        let _ = self.request.peer.notify_progress(notice).await;
    }
}
