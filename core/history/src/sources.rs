//! What each commit did to the project's source files. Lock files and prose would drown that out.

use fallow_graph::{ModuleId, Session};
use fallow_project::Globs;

use crate::timeline::Timeline;

#[derive(Clone, Default)]
pub(crate) struct SourceCommit {
    /// In the order of their paths.
    pub files: Vec<ModuleId>,
    /// Added and deleted.
    pub lines: u64,
}

/// One for each commit of the timeline. It is empty where the commit's files are not all known.
pub(crate) fn by_commit(timeline: &Timeline, session: &Session) -> Vec<SourceCommit> {
    let ignored = Globs::new(&session.project.config.health.ignore);
    let mut commits = vec![SourceCommit::default(); timeline.commits.len()];
    for (id, module) in session.sources().filter(|(_, module)| !ignored.matches(&module.path)) {
        let touches = timeline.touches.get(&module.path).into_iter().flatten();
        for touch in touches.filter(|touch| timeline.commits[touch.commit].knows_all_files) {
            let commit = &mut commits[touch.commit];
            commit.lines += u64::from(touch.added) + u64::from(touch.deleted);
            if commit.files.last() != Some(&id) {
                commit.files.push(id);
            }
        }
    }
    commits
}
