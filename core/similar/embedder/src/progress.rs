//! The bar of a download. It is drawn on the terminal itself, since the caller reads our output only at the end.

use std::fs::File;
use std::io::Write;

const TERMINAL: &str = if cfg!(windows) { "CONOUT$" } else { "/dev/tty" };
const CELLS: usize = 30;
const MB: u64 = 1_000_000;

pub struct Bar {
    terminal: Option<File>,
    done: u64,
    total: u64,
    shown: String,
}

impl Bar {
    pub fn new(total: u64, is_wanted: bool) -> Self {
        let terminal = is_wanted.then(|| File::options().write(true).open(TERMINAL).ok()).flatten();
        let mut bar = Self { terminal, done: 0, total, shown: String::new() };
        bar.advance(0);
        bar
    }

    pub fn advance(&mut self, bytes: u64) {
        self.done = self.total.min(self.done + bytes);
        let filled = "#".repeat((self.done * CELLS as u64 / self.total.max(1)) as usize);
        let line = format!("fallow: download [{filled:-<CELLS$}] {}/{} MB", self.done / MB, self.total / MB);
        if line != self.shown {
            self.draw(&line);
            self.shown = line;
        }
    }

    fn draw(&self, text: &str) {
        if let Some(mut terminal) = self.terminal.as_ref() {
            let _ = write!(terminal, "\r{text}");
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.draw(&format!("{}\r", " ".repeat(self.shown.len())));
    }
}
