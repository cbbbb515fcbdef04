//! `fallow trace-clone`.

use fallow_dupes::{CloneTrace, Target};
use fallow_findings::Collector;
use fallow_host::{Error, SlashPath};
use fallow_project::Analysis;
use fallow_syntax::Wanted;
use fallow_trace::find_module;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{KIND, TraceParams};
use crate::operations::find_dupes::CloneParams;
use crate::params::invalid;
use crate::run::{Opening, Run};
use crate::values::AtLeast;
use crate::{Context, Family, Operation, ReportFooter};

pub struct TraceClone;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct TraceCloneRequest {
    /// A line of a copy, or the fingerprint of a group.
    #[arg(required = true, value_name = "FILE:LINE|dup:ID", value_parser = Asked::parse)]
    #[serde(skip)]
    target: Option<Asked>,
    /// A file that holds a copy; needs line.
    #[arg(skip)]
    file: Option<String>,
    /// A line of that copy.
    #[arg(skip)]
    #[tsify(type = "number")]
    line: Option<AtLeast<1>>,
    /// A dup:ID from find_dupes, in place of file and line.
    #[arg(skip)]
    fingerprint: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub clones: CloneParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub params: TraceParams,
}

#[derive(Serialize, Tsify)]
pub struct TraceCloneOutput {
    #[tsify(type = "\"trace\"")]
    kind: &'static str,
    #[serde(flatten)]
    pub trace: CloneTrace,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl Operation for TraceClone {
    const TOOL: &str = "trace_clone";
    const COMMAND: &str = "trace-clone";
    const SUMMARY: &str = "Show every copy of a clone, found by file and line or by fingerprint, and how to merge them";
    const FAMILY: Family = Family::Duplication;

    type Request = TraceCloneRequest;
    type Response = TraceCloneOutput;

    fn run(context: &Context, request: &TraceCloneRequest) -> Result<TraceCloneOutput, Error> {
        let (asked, options) = (request.asked()?, request.clones.options());
        let opening = Opening { common: &request.params.common, scope: None, analysis: Analysis::Dupes, history: None };
        let wanted = Wanted { tokens: true, ..Wanted::default() };
        context.open(
            &opening,
            |_| wanted,
            |run| {
                let target = match &asked {
                    Asked::Line(file, line) => Target::Line(&source_path(run, file)?, line.count() as u32),
                    Asked::Fingerprint(fingerprint) => Target::Fingerprint(fingerprint),
                };
                let collector = &Collector::new(run.session, &[]);
                let mut found = run.stage("duplication", || fallow_dupes::find(run.session, &options, collector));
                found.hide_rare();
                let trace = found.trace(&target, options.fragments)?;
                Ok(TraceCloneOutput { kind: KIND, trace, footer: run.footer(Vec::new(), Vec::new()) })
            },
        )
    }

    fn footer(response: &TraceCloneOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}

#[derive(Clone)]
enum Asked {
    Line(String, AtLeast<1>),
    Fingerprint(String),
}

impl Asked {
    /// The last colon divides a file from its line, since a Windows path has one too.
    fn parse(text: &str) -> Result<Self, &'static str> {
        let asked = match text.rsplit_once(':') {
            Some(("dup", _)) => Some(Self::Fingerprint(text.to_owned())),
            Some((file, line)) if !file.is_empty() => line.parse().ok().map(|line| Self::Line(file.to_owned(), line)),
            _ => None,
        };
        asked.ok_or("expected FILE:LINE, such as src/tax.ts:12, or a fingerprint, such as dup:6f12ab34")
    }
}

impl TraceCloneRequest {
    fn asked(&self) -> Result<Asked, Error> {
        match (&self.target, &self.file, self.line, &self.fingerprint) {
            (Some(asked), ..) => Ok(asked.clone()),
            (None, Some(file), Some(line), None) => Ok(Asked::Line(file.clone(), line)),
            (None, None, None, Some(fingerprint)) => Ok(Asked::Fingerprint(fingerprint.clone())),
            _ => Err(invalid("`trace_clone` needs exactly one of: `file` and `line`, or `fingerprint`".to_owned())
                .with_help("Take either from a clone group of find_dupes.")),
        }
    }
}

/// A link holds a copy under its own path, so it is not followed.
fn source_path(run: &Run, typed: &str) -> Result<SlashPath, Error> {
    let as_typed = SlashPath::new(typed);
    if run.session.project.listing.links().contains_key(&as_typed) {
        return Ok(as_typed);
    }
    Ok(run.session.modules[find_module(run.session, typed)?].path.clone())
}
