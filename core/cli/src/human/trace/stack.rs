//! A stack trace, with the project's own frames standing out.

use fallow_api::operations::trace::error::{TraceError, TraceErrorOutput, TraceErrorRequest};
use fallow_api::words::counted;
use fallow_trace::{FrameDefinition, FrameOrigin, FrameResolution, StackFrame};

use super::{place, remarks, when};
use crate::human::{Human, View};
use crate::screen::{Cell, FAINT, PLAIN, STRONG};

impl Human for TraceError {
    fn render(view: &mut View, _: &TraceErrorRequest, response: &TraceErrorOutput) {
        let trace = &response.trace;
        for frames in trace.frames.chunk_by(|a, b| a.cause == b.cause) {
            let cause = frames[0].cause.map(|cause| format!("Caused by {}", trace.causes[cause]));
            view.screen.gap();
            view.screen.put(STRONG, cause.as_deref().or(trace.header.as_deref()).unwrap_or("Stack trace")).end();
            let rows: Vec<_> = frames.iter().map(|frame| row(view, frame)).collect();
            view.screen.table(&rows);
        }
        view.screen.gap();
        let omitted = trace.counts.frames_omitted;
        let rest = when(omitted > 0, &format!("; {} left out", counted(omitted, "later frame"))).unwrap_or_default();
        view.screen.put(FAINT, &format!("{}{rest}", trace.reason)).end();
    }
}

fn row(view: &View, frame: &StackFrame) -> [Cell; 3] {
    let function = frame.function.clone().unwrap_or_else(|| "(anonymous)".to_owned());
    let file = frame.file.as_deref().unwrap_or_default();
    if frame.origin != FrameOrigin::InProject {
        let is_plain = frame.origin == FrameOrigin::NodeModules || file.is_empty() || file.starts_with("node:");
        let line = frame.line.map(|line| format!(":{line}")).unwrap_or_default();
        return [(FAINT, function), (FAINT, format!("{file}{line}")), remarks([when(!is_plain, &frame.reason)])];
    }
    let describe = |found: &FrameDefinition| {
        let place =
            if found.file == file { format!("line {}", found.line) } else { view.location(&found.file, found.line) };
        format!("{} ({}, {place})", found.name(), found.kind)
    };
    let candidates: Vec<String> = frame.candidates.iter().map(describe).collect();
    let (_, remarks) = remarks([
        when(!candidates.is_empty(), &candidates.join(" or ")),
        when(frame.resolution == FrameResolution::NotFound, "not defined in this file"),
        when(frame.line_mismatch, "the line lies outside it"),
        frame.enclosing.as_ref().map(|found| format!("inside {}", describe(found))),
    ]);
    [(STRONG, function), place(view, file, frame.line), (PLAIN, remarks)]
}
