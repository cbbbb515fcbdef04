//! Gates: the named checks that make a run pass or fail.

use serde::Serialize;
use serde_json::Number;
use tsify::Tsify;

use crate::Policy;

#[derive(Serialize, Tsify)]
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
    #[tsify(optional, type = "\"error\" | \"warn\"")]
    pub threshold_label: Option<&'static str>,
    #[serde(skip)]
    pub name: &'static str,
    /// What was observed, in words.
    #[serde(skip)]
    pub cause: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum GateStatus {
    Pass,
    Fail,
}

impl GateOutcome {
    pub(crate) fn new(name: &'static str, failed: bool, observed: Number, cause: String) -> Self {
        let status = if failed { GateStatus::Fail } else { GateStatus::Pass };
        Self { status, enforced: true, observed, threshold: None, threshold_label: None, name, cause }
    }

    /// Fails on any of the `failing` findings, or on any of `all` under `--fail-on-issues`.
    pub(crate) fn on_findings(name: &'static str, subject: &str, failing: usize, all: usize, policy: Policy) -> Self {
        let (count, label, noun) =
            if policy.fail_on_issues { (all, "warn", "finding") } else { (failing, "error", "error") };
        let cause = crate::words::counted(count, &format!("{subject} {noun}"));
        Self { threshold_label: Some(label), ..Self::new(name, count > 0, count.into(), cause) }
    }

    pub fn fails_the_run(&self) -> bool {
        self.enforced && self.status == GateStatus::Fail
    }
}
