//! The worker's side of a call, the same on both engines: the warm engine, and a host that obeys the server.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use fallow_api::pages::Pager;
use fallow_api::served::Door;
use fallow_api::{Engine, error_json};
use fallow_host::{DirEntry, EntryKind, Host, ProcessOutput, SlashPath};

use crate::{Call, Event};

/// A running call's line to the server. A call is running until it is either cancelled or writing, and stays so.
pub trait Supervisor: Send + Sync + 'static {
    fn is_cancelled(&self) -> bool;

    /// False when the call was cancelled first.
    fn begin_writing(&self) -> bool;

    fn progress(&self, message: String);
}

pub struct Analyst {
    engine: Engine,
    pager: Pager,
    door: Option<Arc<Door>>,
}

impl Analyst {
    pub fn new(host: Arc<dyn Host>) -> Self {
        Self { engine: Engine::warm(host), pager: Pager::default(), door: None }
    }

    /// For calls from other people.
    #[must_use]
    pub fn behind(self, door: Arc<Door>) -> Self {
        Self { door: Some(door), ..self }
    }

    /// Runs a call to its end, and gives the event that tells of it.
    pub fn answer(&self, mut call: Call, supervisor: Arc<dyn Supervisor>) -> Event {
        let mut context = self.engine.context();
        if let Some(Err(error)) = self.door.as_ref().map(|door| door.enter(&mut context, &call.tool, &mut call.params))
        {
            return Event::Refused(error_json(&error));
        }
        context.may_record = !call.from_snippet;
        let host = CallHost { inner: context.host, supervisor: supervisor.clone(), may_write: !call.from_snippet };
        context.host = Arc::new(host);
        // Over HTTP the answer is one JSON object, with no room for notifications.
        if self.door.is_none() {
            context.progress = Some(Arc::new(move |stage, done, total| {
                supervisor.progress(if total == 0 { stage.to_owned() } else { format!("{stage} {done}/{total}") });
            }));
        }
        let answer = if call.from_snippet {
            self.engine.call_in(&context, &call.tool, call.params)
        } else {
            self.pager.call(&self.engine, &context, &call.tool, call.params)
        };
        answer.map_or_else(|error| Event::Refused(error_json(&error)), Event::Answered)
    }
}

/// The host as one call sees it. Once the call is cancelled every question fails, so the work soon ends. Streams,
/// pipes and devices are out of reach, since any of them may be the protocol's.
struct CallHost {
    inner: Arc<dyn Host>,
    supervisor: Arc<dyn Supervisor>,
    may_write: bool,
}

impl CallHost {
    fn reader(&self) -> io::Result<&dyn Host> {
        if self.supervisor.is_cancelled() { Err(ErrorKind::Interrupted.into()) } else { Ok(&*self.inner) }
    }

    fn writer(&self, path: &SlashPath) -> io::Result<&dyn Host> {
        if !self.may_write || matches!(self.inner.kind(path), Ok(EntryKind::Special)) {
            return Err(ErrorKind::PermissionDenied.into());
        }
        if self.supervisor.begin_writing() { Ok(&*self.inner) } else { Err(ErrorKind::Interrupted.into()) }
    }
}

#[deny(clippy::missing_trait_methods, reason = "a default would hide what the real host can do")]
impl Host for CallHost {
    fallow_host::forward!(inner: cwd, env, clock_ms, unix_time);

    fn read(&self, path: &SlashPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        self.reader()?.read(path, max_bytes)
    }

    fn read_part(&self, path: &SlashPath, offset: u64, length: u32) -> io::Result<Vec<u8>> {
        self.reader()?.read_part(path, offset, length)
    }

    fn read_text(&self, path: &SlashPath, max_bytes: u64) -> io::Result<String> {
        self.reader()?.read_text(path, max_bytes)
    }

    fn list(&self, dir: &SlashPath) -> io::Result<Vec<DirEntry>> {
        self.reader()?.list(dir)
    }

    fn kind(&self, path: &SlashPath) -> io::Result<EntryKind> {
        self.reader()?.kind(path)
    }

    fn real_path(&self, path: &SlashPath) -> io::Result<SlashPath> {
        self.reader()?.real_path(path)
    }

    fn run(&self, program: &str, args: &[&str], cwd: &SlashPath) -> io::Result<ProcessOutput> {
        self.reader()?.run(program, args, cwd)
    }

    fn run_with_input(&self, program: &str, args: &[&str], cwd: &SlashPath, input: &[u8]) -> io::Result<ProcessOutput> {
        self.reader()?.run_with_input(program, args, cwd, input)
    }

    fn read_input(&self, _whole: bool) -> io::Result<String> {
        Err(ErrorKind::PermissionDenied.into())
    }

    fn read_pipe(&self, _path: &SlashPath) -> io::Result<Vec<u8>> {
        Err(ErrorKind::InvalidInput.into())
    }

    fn write(&self, path: &SlashPath, bytes: &[u8]) -> io::Result<()> {
        self.writer(path)?.write(path, bytes)
    }

    fn write_staged(&self, path: &SlashPath, bytes: &[u8], staging: &SlashPath) -> io::Result<()> {
        self.writer(path)?.write_staged(path, bytes, staging)
    }

    fn make_dirs(&self, dir: &SlashPath) -> io::Result<()> {
        self.writer(dir)?.make_dirs(dir)
    }

    fn make_executable(&self, path: &SlashPath) -> io::Result<()> {
        self.writer(path)?.make_executable(path)
    }

    fn remove(&self, path: &SlashPath) -> io::Result<()> {
        self.writer(path)?.remove(path)
    }
}
