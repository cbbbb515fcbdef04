//! `fallow trace-export`.

use fallow_host::Error;
use fallow_trace::{SymbolTrace, Tracer, find_module, trace_export};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{KIND, MODULES, TraceParams};
use crate::{Context, Family, Operation, ReportFooter};

pub struct TraceExport;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct TraceExportRequest {
    /// The file, a colon, then an export, a member or Owner.member.
    #[arg(required = true, value_name = "FILE:NAME", value_parser = file_and_name)]
    #[serde(skip)]
    target: Option<(String, String)>,
    /// The file that exports it.
    #[arg(skip)]
    file: String,
    /// An export, a member, or Owner.member.
    #[arg(skip)]
    export_name: String,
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
        let (file, name) =
            request.target.as_ref().map_or((&request.file, &request.export_name), |(file, name)| (file, name));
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

/// The last colon divides them, since a Windows path has one too.
pub(crate) fn file_and_name(text: &str) -> Result<(String, String), &'static str> {
    let parts =
        text.rsplit_once(':').filter(|(file, name)| !file.is_empty() && !name.is_empty() && !name.contains('\\'));
    parts.map(|(file, name)| (file.to_owned(), name.to_owned())).ok_or("expected FILE:NAME, such as src/tax.ts:vat")
}
