//! `fallow trace-export`.

use fallow_host::Error;
use fallow_trace::{SymbolTrace, Tracer, find_module, trace_export};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{KIND, MODULES, SymbolParams, TraceParams};
use crate::{Context, Family, Operation, ReportFooter};

pub struct TraceExport;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct TraceExportRequest {
    #[command(flatten)]
    #[serde(flatten)]
    symbol: SymbolParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub params: TraceParams,
}

#[derive(Serialize, Tsify)]
pub struct TraceExportOutput {
    #[tsify(type = "\"trace\"")]
    kind: &'static str,
    #[serde(flatten)]
    #[tsify(type = "SymbolTrace")]
    pub trace: SymbolTrace,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl Operation for TraceExport {
    const TOOL: &str = "trace_export";
    const COMMAND: &str = "trace-export";
    const SUMMARY: &str =
        "Show who uses an export or a class, enum or store member, through every barrel; ask before deleting it";
    const FAMILY: Family = Family::Trace;

    type Request = TraceExportRequest;
    type Response = TraceExportOutput;

    fn run(context: &Context, request: &TraceExportRequest) -> Result<TraceExportOutput, Error> {
        let (file, name) = request.symbol.file_and_name();
        let (trace, footer) = request.params.run(context, MODULES, |session, _| {
            let module = find_module(session, file)?;
            trace_export(&Tracer::new(session), module, name)
        })?;
        Ok(TraceExportOutput { kind: KIND, trace, footer })
    }

    fn footer(response: &TraceExportOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}
