//! `fallow decision-surface`: the choices in a change that deserve a person's judgment.

use fallow_host::Error;
use fallow_review::{Comparison, Decisions};
use fallow_syntax::Wanted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::review::{ChangeHeader, ChangeParams, Reviewing};
use crate::run::Run;
use crate::{Advice, CommonParams, Context, Family, Operation, ReportFooter, ReportHeader};

pub struct DecisionSurface;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct DecisionParams {
    /// How many decisions to show, from 3 to 5 (default 4).
    #[arg(long, value_name = "N")]
    pub max_decisions: Option<u32>,
}

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct DecisionSurfaceRequest {
    #[command(flatten)]
    #[serde(flatten)]
    pub decisions: DecisionParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub change: ChangeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

#[derive(Serialize, Tsify)]
pub struct DecisionSurfaceOutput {
    #[tsify(type = "\"decision-surface\"")]
    kind: &'static str,
    #[tsify(type = "1")]
    schema_version: u32,
    #[tsify(type = "\"decision-surface\"")]
    command: &'static str,
    #[serde(flatten)]
    pub header: ReportHeader,
    #[serde(flatten)]
    pub change: ChangeHeader,
    #[serde(flatten)]
    pub decisions: Decisions,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl Operation for DecisionSurface {
    const TOOL: &str = "decision_surface";
    const COMMAND: &str = "decision-surface";
    const SUMMARY: &str =
        "List the few choices in a change that are hard to take back (coupling, API, dependencies), and whom to ask";
    const FAMILY: Family = Family::Review;
    const GUIDE: &[Advice] = &[
        ("questions", "A decision is a question for a person, not a finding to fix. It never fails a run."),
        ("ids", "`signal_id` is the same on every run. After a rename, `previous_signal_id` is the one it had."),
    ];

    type Request = DecisionSurfaceRequest;
    type Response = DecisionSurfaceOutput;

    fn run(context: &Context, request: &DecisionSurfaceRequest) -> Result<DecisionSurfaceOutput, Error> {
        let history = Some(&Default::default());
        let reviewing = Reviewing { params: &request.change, common: &request.common, history };
        context.compare(
            &reviewing,
            |_, _| Wanted::default(),
            |run, comparison| {
                Ok(DecisionSurfaceOutput {
                    decisions: request.decisions.find(run, comparison)?,
                    kind: Self::COMMAND,
                    schema_version: 1,
                    command: Self::COMMAND,
                    header: run.header(),
                    change: ChangeHeader::new(comparison.change),
                    footer: run.footer(Vec::new(), Vec::new()),
                })
            },
        )
    }

    fn footer(response: &DecisionSurfaceOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}

impl DecisionParams {
    pub(super) fn find(&self, run: &Run, comparison: &Comparison) -> Result<Decisions, Error> {
        run.stage("decisions", || comparison.decisions(run.scope, run.history, self.max_decisions))
    }
}
