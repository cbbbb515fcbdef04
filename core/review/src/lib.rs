//! What a change does to a project.
//!
//! A [`Change`] asks git what differs and shows the project as it was, without touching the work tree or the index. A
//! [`Comparison`] holds both states, and tells which findings the change brought about.

mod attribution;
mod change;
mod decisions;
mod overlay;
mod runs;
mod signature;
mod version;

use std::sync::OnceLock;

use fallow_graph::Session;

pub use attribution::Attributions;
pub use change::{Base, Change, ChangedFile};
pub use decisions::{DecisionAction, Decisions, ReviewDecision};
pub use signature::{Signature, Signatures};
use version::Version;

/// A project before and after a change. Both sessions need modules, tokens and complexity.
pub struct Comparison<'a> {
    pub change: &'a Change,
    pub before: &'a Session,
    pub after: &'a Session,
    /// For each changed file, its two versions. They are read when first needed.
    versions: Vec<[OnceLock<Option<Version>>; 2]>,
    growth: OnceLock<runs::Growth>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Before,
    After,
}

impl<'a> Comparison<'a> {
    pub fn new(change: &'a Change, before: &'a Session, after: &'a Session) -> Self {
        let versions = change.files.iter().map(|_| Default::default()).collect();
        Self { change, before, after, versions, growth: OnceLock::new() }
    }

    /// A changed source file, by its index in the change.
    fn version(&self, file: usize, side: Side) -> Option<&Version> {
        let ChangedFile { before, after } = &self.change.files[file];
        let (session, path) = if side == Side::Before { (self.before, before) } else { (self.after, after) };
        self.versions[file][side as usize].get_or_init(|| Version::of(session, path.as_ref()?)).as_ref()
    }

    fn all_versions(&self, side: Side) -> impl Iterator<Item = (usize, &Version)> {
        (0..self.change.files.len()).filter_map(move |file| Some((file, self.version(file, side)?)))
    }

    fn growth(&self) -> &runs::Growth {
        let tokens = |side| self.all_versions(side).map(|(_, version)| version.tokens());
        self.growth.get_or_init(|| runs::Growth::new(tokens(Side::Before), tokens(Side::After)))
    }
}
