//! The decisions and verdicts of a site.

use fallow_host::Error;
use fallow_verdicts::{DocsDecision, DocsVerdict, Folder, Records};

use super::site::{Site, repo_of};
use crate::Context;

/// Records leave out the name of their own repository, which differs from one fork or clone to the next.
pub(super) struct Ledger<'s> {
    folder: Folder<'s>,
    prefix: String,
}

impl<'s> Ledger<'s> {
    /// `context` is the caller's, whose host can write.
    pub fn new(context: &'s Context, site: &'s Site) -> Self {
        Self { folder: Folder::new(&*context.host, &site.home.root), prefix: format!("{}:", site.home.repo) }
    }

    fn shorten(&self, id: &mut String) {
        if id.get(..self.prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(&self.prefix)) {
            id.drain(..self.prefix.len());
        }
    }

    fn complete(&self, id: &mut String) {
        if repo_of(id.split('#').next().unwrap_or_default()).is_none() {
            id.insert_str(0, &self.prefix);
        }
    }

    fn whole_decision(&self, mut decision: DocsDecision) -> DocsDecision {
        decision.governs.iter_mut().for_each(|id| self.complete(id));
        decision
    }

    fn whole_verdicts(&self, mut verdicts: Vec<DocsVerdict>) -> Vec<DocsVerdict> {
        verdicts.iter_mut().for_each(|it| self.complete(&mut it.section_id));
        verdicts
    }
}

impl Records for Ledger<'_> {
    fn decisions(&self) -> Result<Vec<DocsDecision>, Error> {
        Ok(self.folder.decisions()?.into_iter().map(|it| self.whole_decision(it)).collect())
    }

    fn add_decision(&self, mut decision: DocsDecision) -> Result<DocsDecision, Error> {
        decision.governs.iter_mut().for_each(|id| self.shorten(id));
        Ok(self.whole_decision(self.folder.add_decision(decision)?))
    }

    fn verdicts(&self) -> Result<Vec<DocsVerdict>, Error> {
        Ok(self.whole_verdicts(self.folder.verdicts()?))
    }

    fn add_verdicts(&self, mut verdicts: Vec<DocsVerdict>) -> Result<Vec<DocsVerdict>, Error> {
        verdicts.iter_mut().for_each(|it| self.shorten(&mut it.section_id));
        Ok(self.whole_verdicts(self.folder.add_verdicts(verdicts)?))
    }
}
