//! Adds up captures, a few at a time, so that memory follows the code that ran and not the number of captures.

use std::collections::BTreeMap;
use std::sync::Arc;

use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use rustc_hash::FxHashMap;

use super::parse::{CachedMap, Capture, Instance, Load, Parser, ScriptId, Shared};
use super::run::{Edition, Run};
use crate::Reading;
use crate::input::CaptureName;

/// How many captures are held at once.
const BATCH: usize = 32;

/// A script with all that the captures hold about its text.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Script {
    pub path: SlashPath,
    pub map: Option<Arc<CachedMap>>,
    pub source: Option<Arc<Shared<String>>>,
}

/// The counts without an edition are from a script whose load no capture saw.
pub(super) type Runs = BTreeMap<Option<Edition>, Run>;

#[derive(Default)]
pub(super) struct Folded {
    pub scripts: BTreeMap<Script, Runs>,
    pub captures: u32,
    pub has_blocks: bool,
    pub seconds: f64,
    /// Each file that is of no use, with the cause.
    pub failures: Vec<(SlashPath, String)>,
    thread: Thread,
}

/// What the earlier captures of one thread said.
#[derive(Default)]
struct Thread {
    /// Its folder, process and number; `None` for captures that Node did not name.
    name: Option<(SlashPath, u64, u64)>,
    loaded: FxHashMap<ScriptId, Arc<(Script, Edition)>>,
    timestamp: Option<f64>,
}

impl Folded {
    /// The captures of each thread must be in the order of their writing.
    pub fn read(reading: &Reading, files: &[SlashPath]) -> Self {
        let (parser, host) = (Parser::new(&reading.roots), &*reading.sources.session.project.host);
        let mut folded = Self::default();
        for batch in files.chunks(BATCH) {
            let captures: Vec<_> = batch.par_iter().map(|file| parser.read(host, file)).collect();
            for (file, capture) in batch.iter().zip(captures) {
                match capture {
                    Ok(capture) => folded.add(file, capture),
                    Err(cause) => folded.failures.push((file.clone(), cause)),
                }
            }
        }
        folded
    }

    fn add(&mut self, file: &SlashPath, capture: Capture) {
        self.captures += 1;
        self.has_blocks |= capture.has_blocks;
        let name = CaptureName::of(file).map(|name| (file.dir(), name.process, name.thread));
        // Process numbers repeat, above all in containers, but one thread never loads a script twice under one id.
        let is_reloaded = capture.runs.values().flat_map(|(_, ids)| ids).any(|id| self.thread.loaded.contains_key(id));
        if name != self.thread.name || name.is_some() && is_reloaded {
            self.thread = Thread { name, ..Thread::default() };
        }
        if let Some((_, _, 0)) = self.thread.name {
            let before = std::mem::replace(&mut self.thread.timestamp, capture.timestamp);
            self.seconds += before.zip(capture.timestamp).map_or(0.0, |(before, now)| (now - before).max(0.0));
        }
        for (Instance { path, source, load }, (run, ids)) in capture.runs {
            let script = Script { map: capture.maps.get(&path).cloned(), path, source };
            let (script, edition) = match load {
                Load::Earlier(id) => {
                    self.thread.loaded.get(&id).map_or((script, None), |it| (it.0.clone(), Some(it.1)))
                }
                Load::Seen(edition) => {
                    let loaded = Arc::new((script.clone(), edition));
                    self.thread.loaded.extend(ids.into_iter().map(|id| (id, loaded.clone())));
                    (script, Some(edition))
                }
            };
            self.scripts.entry(script).or_default().entry(edition).or_default().add(run);
        }
    }
}
