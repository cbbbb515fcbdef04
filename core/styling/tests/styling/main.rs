//! Tiny projects, and all that the styling analysis says of them.

mod candidates;
mod structure;
mod tokens;

use std::sync::Arc;

use fallow_findings::Collector;
use fallow_graph::Session;
use fallow_host::MemoryHost;
use fallow_host::parallel::with_workers;
use fallow_project::{OpenOptions, Project};
use fallow_styling::Styling;

fn analyze(files: &[(&str, &str)]) -> Styling {
    let project = Project::open(Arc::new(MemoryHost::new(files)), &OpenOptions::default()).unwrap();
    let work = || {
        let session = Session::load(project, fallow_styling::wanted());
        fallow_styling::analyze(&session, &Collector::new(&session, &[]))
    };
    with_workers(Some(1), work).unwrap()
}

#[track_caller]
fn assert_findings(files: &[(&str, &str)], expected: &[&str]) {
    let findings = analyze(files).styling_findings;
    let describe = |it: &fallow_styling::StylingFinding| {
        format!("{} {}:{} {}", it.sub_kind, it.place.path.as_str(), it.place.line, it.value)
    };
    assert_eq!(findings.iter().map(describe).collect::<Vec<_>>(), expected);
}
