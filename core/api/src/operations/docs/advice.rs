//! The docs section of an audit. It never bears on the verdict.

use std::collections::BTreeMap;

use fallow_docs::{BrokenLine, DriftSeverity, ImpactedSection, Library, Shelf, Versions};
use fallow_review::Comparison;
use serde::Serialize;
use tsify::Tsify;

use super::first;
use super::source::Sides;
use crate::run::Run;

const MOST_LISTED: usize = 10;

#[derive(Serialize, Tsify)]
pub struct DocsAdvice {
    /// The first 10 lines that the change breaks.
    pub predicted: Vec<BrokenLine>,
    pub predicted_total: usize,
    /// The first 10 sections that name something removed or with a new signature, and that the change does not edit.
    pub sections: Vec<ImpactedSection>,
    pub sections_total: usize,
}

impl DocsAdvice {
    /// Both sessions need outlines.
    pub(crate) fn of(run: &Run, comparison: &Comparison, versions: &Versions) -> Option<Self> {
        let project = &run.session.project;
        let repo = fallow_checkouts::name_of(&*project.host, &project.root);
        let library = &Library::read(vec![Shelf { repo, project }]);
        let sides = Sides { before: comparison.before, after: comparison.after, library };
        let (mut drift, _) = sides.drift(run, comparison.change, versions, 0, &BTreeMap::new(), None).ok()?;
        drift.sections.retain(|it| it.breaks || (it.severity != DriftSeverity::Behavior && !it.edited));
        (!drift.sections.is_empty()).then(|| Self {
            predicted: first(&drift.predicted, MOST_LISTED),
            predicted_total: drift.predicted.len(),
            sections: first(&drift.sections, MOST_LISTED),
            sections_total: drift.sections.len(),
        })
    }
}
