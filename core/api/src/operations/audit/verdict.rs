//! From the findings of a change to pass, warn or fail, with the counts behind that.

use fallow_findings::{Attribution, Confidence, Headline};
use fallow_project::{AuditGate, Severity};
use serde::Serialize;
use tsify::Tsify;

use super::auditor::{AuditPart, Audited};
use super::request::Settings;
use crate::words::counted;
use crate::{GateOutcome, GateStatus};

/// The key under `rules` for the severity of a clone group that a change introduces.
pub(crate) const NEW_CLONE_RULE: &str = "introduced-clone-group";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum AuditVerdict {
    Pass,
    Warn,
    Fail,
}

/// Counts every finding in the audit, listed or not.
#[derive(Clone, Serialize, Tsify)]
pub struct AuditSummary {
    pub dead_code_issues: usize,
    pub dead_code_has_errors: bool,
    pub complexity_findings: usize,
    #[tsify(type = "number | null")]
    pub max_cyclomatic: Option<u32>,
    pub duplication_clone_groups: usize,
    pub styling_findings: usize,
}

/// A worsened finding is among the inherited ones.
#[derive(Clone, Serialize, Tsify)]
pub struct AuditAttribution {
    pub gate: AuditGate,
    pub worsened: Severity,
    pub dead_code_introduced: usize,
    pub dead_code_inherited: usize,
    pub complexity_introduced: usize,
    pub complexity_inherited: usize,
    pub complexity_worsened: usize,
    pub duplication_introduced: usize,
    pub duplication_inherited: usize,
    pub styling_introduced: usize,
    pub styling_inherited: usize,
    /// The inherited findings that are counted and not listed; `show_inherited` lists them.
    pub inherited_omitted: usize,
    /// Always 0: a clone that the change did not write counts as inherited.
    pub duplication_demoted: usize,
    /// Always 0: there are no rules on the diff itself.
    pub diff_risk_introduced: usize,
}

impl AuditSummary {
    pub(super) fn new(tally: &[Audited]) -> Self {
        let of = |part| tally.iter().filter(move |it| it.part == part).map(|it| &it.finding);
        let cyclomatic = |it: &Headline| it.figures.iter().find(|(name, _)| *name == "cyclomatic")?.1.parse().ok();
        Self {
            dead_code_issues: of(AuditPart::DeadCode).count(),
            dead_code_has_errors: of(AuditPart::DeadCode).any(|it| it.fails_from(Severity::Error)),
            complexity_findings: of(AuditPart::Complexity).count(),
            max_cyclomatic: of(AuditPart::Complexity).filter_map(cyclomatic).max(),
            duplication_clone_groups: of(AuditPart::Duplication).count(),
            styling_findings: of(AuditPart::Styling).count(),
        }
    }
}

impl AuditAttribution {
    pub(super) fn new(tally: &[Audited], settings: Settings) -> Self {
        use AuditPart::*;
        let count =
            |part, attribution| tally.iter().filter(|it| (it.part, it.attribution) == (part, attribution)).count();
        let new = |part| count(part, Attribution::Introduced);
        let old = |part| count(part, Attribution::Inherited) + count(part, Attribution::Worsened);
        Self {
            gate: settings.gate,
            worsened: settings.worsened,
            dead_code_introduced: new(DeadCode),
            dead_code_inherited: old(DeadCode),
            complexity_introduced: new(Complexity),
            complexity_inherited: old(Complexity),
            complexity_worsened: count(Complexity, Attribution::Worsened),
            duplication_introduced: new(Duplication),
            duplication_inherited: old(Duplication),
            styling_introduced: new(Styling),
            styling_inherited: old(Styling),
            inherited_omitted: tally.iter().filter(|it| !it.is_listed).count(),
            duplication_demoted: 0,
            diff_risk_introduced: 0,
        }
    }
}

pub(super) struct Judge {
    pub settings: Settings,
    /// The severity of a new clone group, where that differs from the group's own.
    pub new_clone: Option<Severity>,
}

impl Judge {
    /// The findings that bear on the verdict, each with the severity that it has there.
    pub fn gated(&self, tally: &[Audited]) -> Vec<Headline> {
        let weigh = |audited: &Audited| Headline { severity: self.severity(audited), ..audited.finding.clone() };
        tally.iter().map(weigh).filter(|finding| finding.severity != Severity::Off).collect()
    }

    fn severity(&self, Audited { part, attribution, finding, .. }: &Audited) -> Severity {
        let Settings { gate, worsened, fails_on_warnings, .. } = self.settings;
        let own = match (part, attribution) {
            (AuditPart::Duplication, Attribution::Introduced) => self.new_clone.unwrap_or(finding.severity),
            _ => finding.severity,
        };
        let own = if fails_on_warnings && own == Severity::Warn { Severity::Error } else { own };
        let counted = match (gate, attribution) {
            (AuditGate::All, _) | (_, Attribution::Introduced) => own,
            (_, Attribution::Worsened) => own.min(worsened),
            (_, Attribution::Inherited) => Severity::Off,
        };
        if finding.confidence == Confidence::Low { counted.min(Severity::Warn) } else { counted }
    }
}

/// `unread` counts the changed files that could not be analyzed, and so may hold anything.
pub(super) fn conclude(gated: &[Headline], unread: usize, gate: AuditGate) -> (AuditVerdict, GateOutcome) {
    let errors = gated.iter().filter(|finding| finding.severity == Severity::Error).count();
    let (verdict, status, count, noun) = match (errors, gated.len() + unread) {
        (0, 0) => (AuditVerdict::Pass, GateStatus::Pass, 0, "finding"),
        (0, warnings) => (AuditVerdict::Warn, GateStatus::Warn, warnings, "warning"),
        (errors, _) => (AuditVerdict::Fail, GateStatus::Fail, errors, "error"),
    };
    let place = if gate == AuditGate::All { "in the changed files" } else { "from this change" };
    let cause = format!("{} {place}", counted(count, noun));
    (verdict, GateOutcome { status, ..GateOutcome::new("audit-verdict", false, count.into(), cause) })
}
