//! The sandbox as a child process, with a line protocol on its pipes.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;

use crate::{Control, Event, Events};

pub struct SandboxProcess {
    /// Missing when it did not start.
    child: Option<Child>,
    lines: mpsc::Sender<String>,
}

pub fn start(program: &Path, events: Events) -> SandboxProcess {
    let (lines, outgoing) = mpsc::channel();
    let child = spawn(program, outgoing, events.clone()).inspect_err(|cause| {
        let remedy = "Reinstall fallow, or build it with `cargo build --release -p fallow-sandbox`.";
        let _ = events.send(Event::Crashed(format!("{} does not start: {cause}. {remedy}", program.display())));
    });
    SandboxProcess { child: child.ok(), lines }
}

/// Both threads end with the process, and the process ends when its stdin closes.
fn spawn(program: &Path, outgoing: mpsc::Receiver<String>, events: Events) -> io::Result<Child> {
    let mut child = Command::new(program)
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let (Some(mut stdin), Some(stdout), Some(stderr)) = (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        unreachable!("all three are piped")
    };
    thread::Builder::new().spawn(move || outgoing.iter().try_for_each(|line| writeln!(stdin, "{line}")))?;
    thread::Builder::new().spawn(move || {
        let mut stdout = BufReader::new(stdout);
        let mut line = String::new();
        // A line without its end was cut off by the death of the process.
        while stdout.read_line(&mut line).is_ok() && line.pop() == Some('\n') {
            let _ = events.send(Event::Answered(std::mem::take(&mut line)));
        }
        let last_words = io::read_to_string(stderr).unwrap_or_default();
        events.send(Event::Crashed(last_words.trim().to_owned()))
    })?;
    Ok(child)
}

impl Control for SandboxProcess {
    fn tell(&mut self, line: String) {
        // A process that is gone has been reported.
        let _ = self.lines.send(line);
    }

    fn stop(&mut self) -> bool {
        if let Some(mut child) = self.child.take() {
            let _ = child.kill();
            let _ = child.wait();
        }
        true
    }
}
