//! The fields that reports share.

use std::collections::BTreeMap;

use fallow_findings::RequestOutcome;
use fallow_project::Diagnostic;
use serde::Serialize;
use tsify::Tsify;

use crate::gate::GateOutcome;

#[derive(Serialize, Tsify)]
pub struct ReportHeader {
    /// The version of fallow.
    pub version: String,
    pub elapsed_ms: u32,
}

#[derive(Default, Serialize, Tsify)]
pub struct ReportFooter {
    /// The checks that decide the exit code, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[tsify(optional, type = "Record<string, GateOutcome>")]
    pub gate_outcomes: BTreeMap<&'static str, GateOutcome>,
    /// Whether each request to narrow the report by git or a diff was applied.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[tsify(optional, type = "Record<string, RequestOutcome>")]
    pub request_outcomes: BTreeMap<&'static str, RequestOutcome>,
    /// Plain sentences on failed gates, gaps, a stale baseline and requests that were not applied.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// What could not be read, parsed or understood.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub workspace_diagnostics: Vec<Diagnostic>,
    /// Read-only commands that help to judge the findings, most useful first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub next_steps: Vec<NextStep>,
    /// Present when the request sets `performance`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub performance: Vec<StageTiming>,
    #[serde(skip)]
    pub source_files: usize,
}

impl ReportFooter {
    /// The gates that fail the run. It passes when there are none.
    pub fn failed_gates(&self) -> impl Iterator<Item = &GateOutcome> {
        self.gate_outcomes.values().filter(|gate| gate.fails_the_run())
    }
}

#[derive(Serialize, Tsify)]
pub struct NextStep {
    pub id: String,
    /// Runs as it stands in a POSIX shell.
    pub command: String,
    pub reason: String,
}

#[derive(Serialize, Tsify)]
pub struct StageTiming {
    pub stage: String,
    pub ms: f64,
}
