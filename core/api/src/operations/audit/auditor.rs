//! Narrows each analysis to what a change has to do with, and keeps the tally for the verdict.

use std::sync::Mutex;

use fallow_findings::{Attribution, Collector, Findings, Headline};
use fallow_graph::Session;
use fallow_health::HealthFinding;
use fallow_project::AuditGate;
use fallow_review::{Attributions, Change, Comparison};
use fallow_styling::Styling;

use super::request::Settings;
use crate::run::Run;

/// How many inherited findings of one analysis are listed, unless all are asked for.
const INHERITED_LISTED: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum AuditPart {
    DeadCode,
    Complexity,
    Duplication,
    Styling,
}

/// A finding that the change has to do with.
pub struct Audited {
    pub part: AuditPart,
    pub attribution: Attribution,
    pub is_listed: bool,
    pub finding: Headline,
}

pub(crate) struct Auditor<'a> {
    pub comparison: &'a Comparison<'a>,
    lists_all: bool,
    is_styling_deep: bool,
    tally: Mutex<Vec<Audited>>,
}

/// Whether styles are checked against the whole project, which costs about as much as parsing it.
pub(super) fn is_styling_deep(settings: Settings, change: &Change) -> bool {
    let holds_styles = || change.texts().any(|(path, text)| fallow_styling::holds_styles(path, &text));
    settings.css && settings.css_deep.unwrap_or_else(holds_styles)
}

impl<'a> Auditor<'a> {
    pub(super) fn new(comparison: &'a Comparison<'a>, settings: Settings, show_inherited: bool) -> Self {
        Self {
            comparison,
            lists_all: show_inherited || settings.gate == AuditGate::All,
            is_styling_deep: is_styling_deep(settings, comparison.change),
            tally: Mutex::default(),
        }
    }

    /// By analysis, the gravest attribution first.
    pub(super) fn into_tally(self) -> Vec<Audited> {
        let mut tally = self.tally.into_inner().expect("nothing panics under this lock");
        tally.sort_by_key(|audited| (audited.part, audited.attribution));
        tally
    }

    /// `find` gives the findings of any state of the project.
    pub fn dead_code(&self, run: &Run, found: &mut impl Findings, find: impl Fn(&Session) -> Vec<Headline>) {
        let (Comparison { change, before, after, .. }, now) = (self.comparison, found.headlines());
        if now.is_empty() {
            return;
        }
        let mut attributions = self.comparison.attribute_findings(&run.stage("base dead code", || find(before)), &now);
        // Today's config can miss what the base had under its own, as when a zone moves along with its folder.
        if attributions.values().any(|it| *it == Attribution::Introduced)
            && let Some(project) = change.project_as_configured_before(&after.project.config, run.options)
        {
            let second = self
                .comparison
                .attribute_findings(&find(&run.load_base(fallow_graph::Prepared::new(project), change)), &now);
            let milder = |(id, first): (String, Attribution)| second.get(&id).map(|&it| (id, first.max(it)));
            attributions = attributions.into_iter().filter_map(milder).collect();
        }
        self.keep(AuditPart::DeadCode, found, &attributions);
    }

    pub fn functions(&self, found: &mut Vec<HealthFinding>) {
        let attributions = self.comparison.attribute_functions(found);
        self.keep(AuditPart::Complexity, found, &attributions);
    }

    pub fn clones(&self, found: &mut impl Findings) {
        let attributions = self.comparison.attribute_clones(&found.headlines());
        self.keep(AuditPart::Duplication, found, &attributions);
    }

    /// Nothing for a project without styles.
    pub fn styling(&self, run: &Run) -> Option<Styling> {
        let Comparison { change, before, after, .. } = self.comparison;
        let mut styling = match self.is_styling_deep {
            true => fallow_styling::analyze(after, &Collector::new(after, &[])),
            false => fallow_styling::analyze_near(after, &Collector::new(after, &[]), &|path| change.touches(path)),
        };
        let has_styles = styling.css_analytics.summary.files_analyzed > 0 || !styling.styling_findings.is_empty();
        let now = styling.styling_findings.headlines();
        styling.css_analytics.retain_paths(|path| change.touches(path) && run.scope.contains_file(path));
        styling.styling_findings.retain(|finding| {
            let finding = finding.headline();
            self.comparison.touches(&finding) && run.scope.contains(&finding)
        });
        if !styling.styling_findings.is_empty() {
            let earlier =
                fallow_styling::analyze_near(before, &Collector::new(before, &[]), &|it| change.touched_before(it));
            let mut attributions = self.comparison.attribute_findings(&earlier.styling_findings.headlines(), &now);
            // The base is spared the search of the whole project: a name that is written as often as before is as dead.
            for finding in styling.styling_findings.iter().filter(|finding| finding.is_about_names()) {
                let is_old = finding.names().all(|name| !self.comparison.changes_mentions_of(name));
                attributions.insert(
                    finding.finding_id.clone(),
                    if is_old { Attribution::Inherited } else { Attribution::Introduced },
                );
            }
            self.keep(AuditPart::Styling, &mut styling.styling_findings, &attributions);
        }
        has_styles.then_some(styling)
    }

    fn keep(&self, part: AuditPart, found: &mut impl Findings, attributions: &Attributions) {
        found.retain_ids(&|id| attributions.contains_key(id));
        found.attribute(&|id| attributions.get(id).copied());
        let mut room = if self.lists_all { usize::MAX } else { INHERITED_LISTED };
        let audit = |finding: Headline| {
            let attribution = attributions[&finding.id];
            let is_listed =
                attribution != Attribution::Inherited || room.checked_sub(1).map(|left| room = left).is_some();
            Audited { part, attribution, is_listed, finding }
        };
        let audited: Vec<Audited> = found.headlines().into_iter().map(audit).collect();
        let listed: rustc_hash::FxHashSet<&str> =
            audited.iter().filter(|it| it.is_listed).map(|it| it.finding.id.as_str()).collect();
        found.retain_ids(&|id| listed.contains(id));
        self.tally.lock().expect("nothing panics under this lock").extend(audited);
    }
}
