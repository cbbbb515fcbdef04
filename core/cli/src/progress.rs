//! Progress on stderr. A short run prints none.

use std::sync::{Arc, Mutex};

use fallow_api::words::grouped;
use fallow_host::Host;
use fallow_project::Progress;

use crate::Sink;

const SILENT_MS: f64 = 1000.0;
const TERMINAL_INTERVAL_MS: f64 = 100.0;
/// A log keeps every line, so it gets few.
const LOG_INTERVAL_MS: f64 = 5000.0;
pub(crate) const ERASE_LINE: &str = "\r\x1b[2K";

pub(crate) struct ProgressLine {
    host: Arc<dyn Host>,
    on_terminal: bool,
    sink: Sink,
    started_ms: f64,
    /// The stage last shown, and when.
    shown: Mutex<Option<(&'static str, f64)>>,
}

impl ProgressLine {
    pub fn start(host: Arc<dyn Host>, on_terminal: bool, sink: Sink) -> Arc<Self> {
        Arc::new(Self { started_ms: host.clock_ms(), host, on_terminal, sink, shown: Mutex::default() })
    }

    pub fn callback(self: &Arc<Self>) -> Progress {
        let line = self.clone();
        Arc::new(move |stage, done, total| line.update(line.host.clock_ms(), stage, done, total))
    }

    fn update(&self, now_ms: f64, stage: &'static str, done: usize, total: usize) {
        if now_ms - self.started_ms < SILENT_MS {
            return;
        }
        // A worker that finds another one reporting has better things to do than wait.
        let Ok(mut shown) = self.shown.try_lock() else { return };
        let interval_ms = if self.on_terminal { TERMINAL_INTERVAL_MS } else { LOG_INTERVAL_MS };
        if shown.is_some_and(|(last_stage, last_ms)| last_stage == stage && now_ms - last_ms < interval_ms) {
            return;
        }
        *shown = Some((stage, now_ms));
        let count = if total > 0 { format!(" {}/{}", grouped(done), grouped(total)) } else { String::new() };
        let text = format!("fallow: {stage}{count}");
        (self.sink)(&if self.on_terminal { format!("{ERASE_LINE}{text}") } else { text + "\n" });
    }

    pub fn finish(&self) {
        if self.on_terminal && self.shown.lock().is_ok_and(|shown| shown.is_some()) {
            (self.sink)(ERASE_LINE);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(on_terminal: bool) -> String {
        let text = Arc::new(Mutex::new(String::new()));
        let sink = text.clone();
        let sink = Arc::new(move |piece: &str| sink.lock().unwrap().push_str(piece));
        let line = ProgressLine::start(Arc::new(fallow_host::MemoryHost::default()), on_terminal, sink);
        for (now_ms, done) in [(900.0, 1), (1000.0, 2), (1050.0, 3), (1200.0, 4)] {
            line.update(now_ms, "parse", done, 4);
        }
        line.update(1210.0, "health", 0, 0);
        line.finish();
        text.lock().unwrap().replace(ERASE_LINE, "|")
    }

    #[test]
    fn a_terminal_gets_one_line_rewritten_and_then_erased() {
        assert_eq!(written(true), "|fallow: parse 2/4|fallow: parse 4/4|fallow: health|");
    }

    #[test]
    fn a_log_gets_a_line_for_each_stage() {
        assert_eq!(written(false), "fallow: parse 2/4\nfallow: health\n");
    }
}
