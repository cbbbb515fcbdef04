//! The sandbox as a program: lines on stdin and stdout, and its last words on stderr.

use std::alloc::System;
use std::io::{self, Write};
use std::sync::mpsc;
use std::{process, thread};

use cap::Cap;

use crate::interpreter::{self, Port};
use crate::limits::{HEAP_BYTES, STACK_BYTES};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, HEAP_BYTES);

struct Pipes(mpsc::Receiver<String>);

impl Port for Pipes {
    fn send(&self, line: &str) {
        // When the server is gone, so is stdin.
        let _ = writeln!(io::stdout(), "{line}");
    }

    fn receive(&self) -> String {
        self.0.recv().unwrap_or_else(|_| process::exit(0))
    }
}

/// This thread only reads, so the program ends with the server however busy the snippet is.
pub fn run() {
    std::panic::set_hook(Box::new(|panic| stop(&panic.to_string())));
    let (sender, lines) = mpsc::channel();
    let interpret = move || stop(&interpreter::run(Pipes(lines)));
    thread::Builder::new().stack_size(STACK_BYTES).spawn(interpret).expect("the system allows one more thread");
    let _ = io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
}

fn stop(cause: &str) {
    let _ = writeln!(io::stderr(), "{cause}");
    process::exit(1);
}
