//! Reads V8 and Istanbul captures, and counts the calls of each function of a project.
//!
//! A count is given only where the capture fits the text that the file holds now, and a 0 only where the capture shows
//! that the function cannot have run.

mod digest;
mod input;
mod istanbul;
mod ledger;
mod observations;
mod roots;
mod source;
mod text;
mod v8;

use fallow_graph::Session;
use fallow_host::{Error, SlashPath};

pub use digest::digest;
use input::Input;
pub use observations::*;
use roots::Roots;
use source::Sources;

/// Reads a folder of captures or one capture at the absolute `path`. `coverage_root` is the absolute path that the
/// project had when it ran; without it, that path is inferred. The session must hold `complexity` facts.
pub fn read(session: &Session, path: &SlashPath, coverage_root: Option<&str>) -> Result<Observations, Error> {
    let roots = Roots::known(&fallow_health::coverage_roots(&session.project, coverage_root)?);
    let reading = Reading { sources: Sources::new(session), roots, infers_roots: coverage_root.is_none() };
    match Input::find(&session.project, path)? {
        Input::Istanbul(report) => istanbul::read(reading, &report),
        Input::V8(files) => v8::read(reading, path, &files),
    }
}

/// What both formats need to find their way to the project's files.
struct Reading<'s> {
    sources: Sources<'s>,
    roots: Roots,
    infers_roots: bool,
}

impl Reading<'_> {
    /// The project's file at a recorded path.
    fn file_at(&self, path: &SlashPath) -> Option<(roots::RootId, fallow_graph::ModuleId)> {
        self.roots.places(path).find_map(|(root, rest)| Some((root, self.sources.at(&rest)?)))
    }

    /// A recorded path as a report shows it.
    fn shown(&self, path: &SlashPath) -> String {
        path.below(&self.sources.session.project.root).unwrap_or(path).to_owned()
    }
}
