//! Gates: the named checks that make a run pass or fail.

use fallow_findings::Headline;
use fallow_project::Severity;
use serde::Serialize;
use serde_json::Number;
use tsify::Tsify;

use crate::{Policy, Sifted};

#[derive(Clone, Serialize, Tsify)]
pub struct GateOutcome {
    pub status: GateStatus,
    /// Whether a `fail` changes the exit code.
    pub enforced: bool,
    #[tsify(type = "number")]
    pub observed: Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
    /// The lowest severity that `observed` counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "\"error\" | \"warn\" | \"moderate\" | \"high\" | \"critical\"")]
    pub threshold_label: Option<&'static str>,
    #[serde(skip)]
    pub name: &'static str,
    /// What was observed, in words.
    #[serde(skip)]
    pub cause: String,
    /// What to do about it, where the report does not show that.
    #[serde(skip)]
    pub advice: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum GateStatus {
    Pass,
    /// It passed, with something to look at.
    Warn,
    Fail,
    /// The run saw too little to judge.
    Skipped,
}

impl GateOutcome {
    pub(crate) fn new(name: &'static str, failed: bool, observed: Number, cause: String) -> Self {
        let status = if failed { GateStatus::Fail } else { GateStatus::Pass };
        Self { status, enforced: true, observed, threshold: None, threshold_label: None, name, cause, advice: None }
    }

    #[must_use]
    pub(crate) fn with_advice(self, advice: String) -> Self {
        Self { advice: Some(advice), ..self }
    }

    /// Fails on any confident error, or on any confident finding under `--fail-on-issues`.
    pub(crate) fn on_findings(name: &'static str, subject: &str, sifted: &Sifted, policy: Policy) -> Self {
        Self::on_headlines(name, subject, &sifted.headlines, policy)
    }

    pub(crate) fn on_headlines(name: &'static str, subject: &str, findings: &[Headline], policy: Policy) -> Self {
        let (lowest, label, noun) = if policy.fail_on_issues {
            (Severity::Warn, "warn", "finding")
        } else {
            (Severity::Error, "error", "error")
        };
        let count = findings.iter().filter(|finding| finding.fails_from(lowest)).count();
        let cause = crate::words::counted(count, &format!("{subject} {noun}"));
        Self { threshold_label: Some(label), ..Self::new(name, count > 0, count.into(), cause) }
    }

    /// The sentence for `warnings`. A person reads the verdict at the end of the report, and needs only the advice.
    pub(crate) fn warning(&self, policy: Policy) -> Option<String> {
        let (name, cause) = (self.name, &self.cause);
        let verb = match self.status {
            GateStatus::Warn => "warns",
            GateStatus::Fail if self.enforced => "fails",
            GateStatus::Fail => "would fail",
            GateStatus::Pass | GateStatus::Skipped => return None,
        };
        let advice = self.advice.as_ref().map(|advice| format!(" {advice}"));
        (advice.is_some() || !policy.for_person)
            .then(|| format!("The gate {name} {verb} on {cause}.{}", advice.unwrap_or_default()))
    }

    pub fn fails_the_run(&self) -> bool {
        self.enforced && self.status == GateStatus::Fail
    }
}
