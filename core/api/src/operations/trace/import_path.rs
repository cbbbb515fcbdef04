//! `fallow trace-path`, the tool `trace_import_path`.

use fallow_host::Error;
use fallow_trace::{ImportPathTrace, find_module, trace_import_path};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{KIND, MODULES, TraceParams};
use crate::{Context, Family, Operation, ReportFooter};

pub struct TraceImportPath;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct TraceImportPathRequest {
    /// The importing end.
    pub from: String,
    /// The imported end.
    pub to: String,
    /// Follow only imports that run at load time.
    #[arg(long)]
    #[serde(default)]
    pub eager_only: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub params: TraceParams,
}

#[derive(Serialize, Tsify)]
pub struct TraceImportPathOutput {
    #[tsify(type = "\"trace\"")]
    kind: &'static str,
    #[serde(flatten)]
    pub trace: ImportPathTrace,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl Operation for TraceImportPath {
    const TOOL: &str = "trace_import_path";
    const COMMAND: &str = "trace-path";
    const SUMMARY: &str = "Find the shortest chain of imports from one file to another";
    const FAMILY: Family = Family::Trace;

    type Request = TraceImportPathRequest;
    type Response = TraceImportPathOutput;

    fn run(context: &Context, request: &TraceImportPathRequest) -> Result<TraceImportPathOutput, Error> {
        let (trace, footer) = request.params.run(context, MODULES, |session, _| {
            let (from, to) = (find_module(session, &request.from)?, find_module(session, &request.to)?);
            Ok(trace_import_path(session, from, to, request.eager_only))
        })?;
        Ok(TraceImportPathOutput { kind: KIND, trace, footer })
    }

    fn footer(response: &TraceImportPathOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}
