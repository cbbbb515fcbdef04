//! `fallow impact-closure`.

use fallow_host::Error;
use fallow_trace::{ImpactClosureTrace, Tracer, find_module, impact_closure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{KIND, MODULES, TraceParams};
use crate::{Context, Family, Operation, ReportFooter};

pub struct ImpactClosure;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct ImpactClosureRequest {
    /// The file that changes.
    #[arg(value_name = "FILE")]
    pub path: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub params: TraceParams,
}

#[derive(Serialize, Tsify)]
pub struct ImpactClosureOutput {
    #[tsify(type = "\"trace\"")]
    kind: &'static str,
    #[serde(flatten)]
    pub trace: ImpactClosureTrace,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl Operation for ImpactClosure {
    const TOOL: &str = "impact_closure";
    const COMMAND: &str = "impact-closure";
    const SUMMARY: &str = "List the files and tests that a change to one file can affect, and who reads its exports";
    const FAMILY: Family = Family::Trace;

    type Request = ImpactClosureRequest;
    type Response = ImpactClosureOutput;

    fn run(context: &Context, request: &ImpactClosureRequest) -> Result<ImpactClosureOutput, Error> {
        let (trace, footer) = request.params.run(context, MODULES, |session, _| {
            find_module(session, &request.path).map(|module| impact_closure(&Tracer::new(session), module))
        })?;
        Ok(ImpactClosureOutput { kind: KIND, trace, footer })
    }

    fn footer(response: &ImpactClosureOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}
