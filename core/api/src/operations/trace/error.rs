//! `fallow trace-error`.

use std::io;

use fallow_host::{Error, describe_io_error};
use fallow_project::Project;
use fallow_syntax::Wanted;
use fallow_trace::{ErrorTrace, trace_error};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::TraceParams;
use crate::params::invalid;
use crate::{Context, Family, Operation, ReportFooter};

const MAX_BYTES: u64 = 64 << 20;

pub struct TraceError;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct TraceErrorRequest {
    /// The file that holds the stack trace; `-` for standard input.
    #[arg(default_value = "-")]
    #[serde(skip)]
    file: Option<String>,
    /// The text of the stack trace.
    #[arg(skip)]
    trace: String,
    /// A label for where it came from.
    #[arg(long, value_name = "LABEL")]
    source: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub params: TraceParams,
}

#[derive(Serialize, Tsify)]
pub struct TraceErrorOutput {
    #[tsify(type = "\"trace-error\"")]
    kind: &'static str,
    #[serde(flatten)]
    pub trace: ErrorTrace,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl Operation for TraceError {
    const TOOL: &str = "trace_error";
    const COMMAND: &str = "trace-error";
    const SUMMARY: &str = "Map the frames of a stack trace to the functions that they name";
    const FAMILY: Family = Family::Trace;

    type Request = TraceErrorRequest;
    type Response = TraceErrorOutput;

    fn run(context: &Context, request: &TraceErrorRequest) -> Result<TraceErrorOutput, Error> {
        let (trace, footer) = request.params.run(context, Wanted::default(), |session, _| {
            let (text, source) = match request.file.as_deref() {
                None => (request.trace.clone(), "text"),
                Some("-") => {
                    (context.host.read_input(true).map_err(|cause| unreadable("standard input", &cause))?, "stdin")
                }
                Some(file) => (read_file(&session.project, file)?, file),
            };
            Ok(trace_error(session, &text, request.source.as_deref().unwrap_or(source)))
        })?;
        Ok(TraceErrorOutput { kind: "trace-error", trace, footer })
    }

    fn footer(response: &TraceErrorOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}

/// From the root, or else from the working folder.
fn read_file(project: &Project, file: &str) -> Result<String, Error> {
    let host = &project.host;
    let path = Some(project.root.join(file)).filter(|path| host.kind(path).is_ok());
    host.read_text(&path.unwrap_or_else(|| host.cwd().join(file)), MAX_BYTES)
        .map_err(|cause| unreadable(&format!("'{file}'"), &cause))
}

fn unreadable(what: &str, cause: &io::Error) -> Error {
    invalid(format!("cannot read the stack trace from {what}: {}", describe_io_error(cause)))
        .with_help("Name a text file, or pipe the trace into `fallow trace-error`.")
}
