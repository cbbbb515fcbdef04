//! The native executor: a thread for each call, a process for each snippet, and tokio's timers.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock, mpsc};

use fallow_host::Host;
use tokio::task::JoinHandle;

use super::sandbox;
use crate::{Analyst, Call, Control, Event, Events, Executor, Job, Supervisor};

pub struct ThreadExecutor {
    host: Arc<dyn Host>,
    analyst: Arc<Analyst>,
    sandbox: PathBuf,
}

impl ThreadExecutor {
    /// `sandbox` is the program `fallow-sandbox`.
    pub fn new(host: Arc<dyn Host>, sandbox: PathBuf) -> Self {
        Self::with_analyst(Analyst::new(host.clone()), host, sandbox)
    }

    pub(crate) fn with_analyst(analyst: Analyst, host: Arc<dyn Host>, sandbox: PathBuf) -> Self {
        Self { analyst: Arc::new(analyst), host, sandbox }
    }

    fn start_call(&self, call: Call, events: Events) -> CallThread {
        let link = Arc::new(Link { fate: OnceLock::new(), events });
        let (alive, ended) = mpsc::channel();
        let (analyst, supervisor) = (self.analyst.clone(), link.clone());
        tokio::task::spawn_blocking(move || {
            let _alive = alive;
            let answer = panic::catch_unwind(AssertUnwindSafe(|| analyst.answer(call, supervisor.clone())));
            supervisor.events.send(answer.unwrap_or_else(|panic| Event::Crashed(message_of(&*panic))))
        });
        CallThread { link, ended }
    }
}

impl Executor for ThreadExecutor {
    fn start(&self, job: Job, events: Events) -> Box<dyn Control> {
        match job {
            Job::Call(call) => Box::new(self.start_call(call, events)),
            Job::Sandbox => Box::new(sandbox::start(&self.sandbox, events)),
            Job::Timer(duration) => {
                let sleep = tokio::time::sleep(duration);
                Box::new(Timer(tokio::spawn(async move {
                    sleep.await;
                    let _ = events.send(Event::Elapsed);
                })))
            }
        }
    }

    fn clock_ms(&self) -> f64 {
        self.host.clock_ms()
    }
}

fn message_of(panic: &(dyn Any + Send)) -> String {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic").to_owned()
}

#[derive(PartialEq)]
enum Fate {
    Cancelled,
    Writing,
}

struct Link {
    /// Empty while the call is merely running.
    fate: OnceLock<Fate>,
    events: Events,
}

impl Supervisor for Link {
    fn is_cancelled(&self) -> bool {
        self.fate.get() == Some(&Fate::Cancelled)
    }

    fn begin_writing(&self) -> bool {
        *self.fate.get_or_init(|| Fate::Writing) == Fate::Writing
    }

    fn progress(&self, message: String) {
        let _ = self.events.send(Event::Progress(message));
    }
}

/// A thread cannot be killed, so one that is cancelled is left to run out unheard.
struct CallThread {
    link: Arc<Link>,
    /// Disconnects when the thread is done.
    ended: mpsc::Receiver<()>,
}

impl Control for CallThread {
    fn stop(&mut self) -> bool {
        *self.link.fate.get_or_init(|| Fate::Cancelled) == Fate::Cancelled
    }
}

/// Only a server that is shutting down lets go of a call that is still writing, and then the exit has to wait.
impl Drop for CallThread {
    fn drop(&mut self) {
        if !self.stop() {
            let _ = self.ended.recv();
        }
    }
}

struct Timer(JoinHandle<()>);

impl Control for Timer {
    fn stop(&mut self) -> bool {
        self.0.abort();
        true
    }
}
