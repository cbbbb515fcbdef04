//! `fallow trace-file`.

use fallow_host::Error;
use fallow_trace::{FileTrace, Tracer, find_module, trace_file};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{KIND, MODULES, TraceParams};
use crate::{Context, Family, Operation, ReportFooter};

pub struct TraceFile;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct TraceFileRequest {
    /// The source file.
    pub file: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub params: TraceParams,
}

#[derive(Serialize, Tsify)]
pub struct TraceFileOutput {
    #[tsify(type = "\"trace\"")]
    kind: &'static str,
    #[serde(flatten)]
    pub trace: FileTrace,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl Operation for TraceFile {
    const TOOL: &str = "trace_file";
    const COMMAND: &str = "trace-file";
    const SUMMARY: &str = "Show how an entry point reaches a file, what it imports, and who imports it and its exports";
    const FAMILY: Family = Family::Trace;

    type Request = TraceFileRequest;
    type Response = TraceFileOutput;

    fn run(context: &Context, request: &TraceFileRequest) -> Result<TraceFileOutput, Error> {
        let (trace, footer) = request.params.run(context, MODULES, |session, _| {
            find_module(session, &request.file).map(|module| trace_file(&Tracer::new(session), module))
        })?;
        Ok(TraceFileOutput { kind: KIND, trace, footer })
    }

    fn footer(response: &TraceFileOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}
