//! The state of the code at one place, from counts that come from anywhere.

use std::sync::Arc;

use fallow_captures::{Observations, ObservedFile, ObservedFunction};
use fallow_graph::Session;
use fallow_host::MemoryHost;
use fallow_project::Project;
use fallow_runtime::RuntimeState::*;
use fallow_runtime::{WANTED, activity_at};

const TEXT: &str = "function busy() { first; list.map(() => idle); after; }\ntop;\nfunction rare() { once; }\nfunction gone() { dropped; }\n";

#[test]
fn the_innermost_function_decides() {
    let host = MemoryHost::default().with_file("a.js", TEXT).with_file("b.js", TEXT);
    let session = Session::load(Project::open(Arc::new(host), &Default::default()).unwrap(), WANTED);
    let [seen, unseen] = ["a.js", "b.js"].map(|path| session.module_at(path).unwrap());
    let functions = [Some(100), Some(0), Some(99), None].map(|calls| ObservedFunction { calls, ..Default::default() });
    let file = ObservedFile { module: seen, is_stale: false, functions: functions.to_vec() };
    let observations = Observations { files: vec![file], ..Default::default() };
    let at = |module, word: &str| {
        let activity = activity_at(&session, &observations, module, TEXT.find(word).unwrap() as u32, 100);
        (activity.state, activity.invocations)
    };
    assert_eq!(
        ["first", "idle", "after", "top", "once", "dropped"].map(|word| at(seen, word)),
        [(Hot, Some(100)), (NeverRan, Some(0)), (Hot, Some(100)), (Ran, None), (Ran, Some(99)), (Unknown, None)]
    );
    assert_eq!([at(unseen, "first"), at(unseen, "top")], [(Unknown, None); 2]);
}
