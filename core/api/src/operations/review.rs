//! `fallow review`: the decisions of a change beside its audit. It informs, and never fails.

use fallow_host::Error;
use fallow_review::Decisions;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::audit::{AuditBody, AuditRequest};
use super::decision_surface::DecisionParams;
use crate::{Context, Family, Hints, Operation, ReportFooter, ReportHeader};

const KIND: &str = "audit-brief";

pub struct Review;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct ReviewRequest {
    #[command(flatten)]
    #[serde(flatten)]
    pub decisions: DecisionParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub audit: AuditRequest,
}

#[derive(Serialize, Tsify)]
pub struct ReviewOutput {
    #[tsify(type = "\"audit-brief\"")]
    kind: &'static str,
    #[tsify(type = "14")]
    schema_version: u32,
    #[tsify(type = "\"audit-brief\"")]
    command: &'static str,
    #[serde(flatten)]
    pub header: ReportHeader,
    pub decisions: Decisions,
    #[serde(flatten)]
    pub body: AuditBody,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl Operation for Review {
    const TOOL: &str = "review";
    const COMMAND: &str = "review";
    const SUMMARY: &str = "Brief a reviewer on a change: its decisions first, then its audit, without ever failing";
    // An agent has both halves as tools.
    const HINTS: Hints = Hints { listed: false, ..Hints::READ_ONLY };
    const FAMILY: Family = Family::Review;

    type Request = ReviewRequest;
    type Response = ReviewOutput;

    fn run(context: &Context, request: &ReviewRequest) -> Result<ReviewOutput, Error> {
        request.audit.audit(context, Some(&Default::default()), |run, comparison, body, mut footer| {
            let decisions = request.decisions.find(run, comparison)?;
            let gates = std::mem::take(&mut footer.gate_outcomes);
            let of_gates = Vec::from_iter(gates.values().filter_map(|gate| gate.warning(context.policy)));
            footer.warnings.retain(|warning| !of_gates.contains(warning));
            Ok(ReviewOutput {
                kind: KIND,
                schema_version: 14,
                command: KIND,
                header: run.header(),
                decisions,
                body,
                footer,
            })
        })
    }

    fn footer(response: &ReviewOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}
