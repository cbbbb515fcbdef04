//! `fallow similar-code inspect`, the tool `inspect_similar_code`.

use fallow_host::{Error, ErrorCode, describe_io_error};
use fallow_similar::{SimilarCandidate, SimilarGeneration};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tsify::Tsify;

use super::SimilarSearchParams;
pub use super::evidence::{FunctionEvidence, PairEvidence};
use crate::operations::navigate;
use crate::params::invalid;
use crate::{Advice, Context, Family, Operation, ReportFooter, ReportHeader};

const MOST_REPORT_BYTES: u64 = 256 << 20;

pub struct InspectSimilarCode;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct InspectSimilarRequest {
    /// The id that the search gave.
    #[arg(value_name = "CANDIDATE_ID")]
    pub candidate_id: String,
    /// Optional: { candidate } from the search.
    #[arg(skip)]
    #[serde(default)]
    #[tsify(type = "Record<string, unknown>")]
    pub snapshot: Option<Map<String, Value>>,
    /// A saved JSON report, which must hold the id.
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub candidates: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub search: SimilarSearchParams,
}

#[derive(Serialize, Tsify)]
pub struct InspectSimilarOutput {
    #[tsify(type = "\"similar-code-inspect\"")]
    kind: &'static str,
    #[tsify(type = "1")]
    schema_version: u32,
    #[serde(flatten)]
    pub header: ReportHeader,
    pub generation: SimilarGeneration,
    pub candidate: SimilarCandidate,
    pub evidence: PairEvidence,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl Operation for InspectSimilarCode {
    const TOOL: &str = "inspect_similar_code";
    const COMMAND: &str = "similar-code inspect";
    const SUMMARY: &str = "Gather the evidence on one pair of similar functions before you judge it";
    const FAMILY: Family = Family::Duplication;
    const GUIDE: &[Advice] = &[
        (
            "sections",
            "Check each section's `status`: `unavailable` says nothing about the code, so do not judge by it. \
             `side_effects` reads only the function's own text, and an empty list does not make it pure.",
        ),
        (
            "ids",
            "The id alone is enough. The search options change no evidence: a warning says when they would leave the \
             pair out. Once either function or the model has changed, the id is an error; search again.",
        ),
    ];

    type Request = InspectSimilarRequest;
    type Response = InspectSimilarOutput;

    fn run(context: &Context, request: &InspectSimilarRequest) -> Result<InspectSimilarOutput, Error> {
        request.check_origin(context)?;
        request.search.run(context, navigate::WANTED, Some(&Default::default()), |run, search| {
            let mut warnings = Vec::new();
            let found = run.stage("similar code", || search.reproduce(&request.candidate_id, &mut warnings))?;
            let evidence = run.stage("evidence", || PairEvidence::gather(run, &found));
            let mut footer = run.footer(Vec::new(), Vec::new());
            footer.warnings.extend(warnings);
            footer.workspace_diagnostics.retain(|it| it.degrades_analysis);
            Ok(InspectSimilarOutput {
                kind: "similar-code-inspect",
                schema_version: 1,
                header: run.header(),
                generation: found.generation,
                candidate: found.candidate,
                evidence,
                footer,
            })
        })
    }

    fn footer(response: &InspectSimilarOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}

impl InspectSimilarRequest {
    /// The id holds all that a saved search could add, so one is only checked to be about that id.
    fn check_origin(&self, context: &Context) -> Result<(), Error> {
        let id = self.candidate_id.as_str();
        let is_ours = |candidate: &Value| candidate["candidate_id"] == id;
        let holds = |saved: &Map<String, Value>| {
            let listed = saved.get("candidates").and_then(Value::as_array).into_iter().flatten();
            listed.chain(saved.get("candidate")).any(is_ours)
        };
        if self.snapshot.as_ref().is_some_and(|snapshot| !holds(snapshot)) {
            return Err(invalid(format!("`snapshot` does not hold the candidate `{id}`"))
                .with_help("Pass { candidate } as the search gave it, or leave `snapshot` out."));
        }
        let Some(path) = &self.candidates else { return Ok(()) };
        let refuse = |why: &str| {
            Error::new(ErrorCode::InvalidParameters, format!("cannot use '{path}': {why}"))
                .with_help("Give the output of `fallow similar-code --format json`, or leave --candidates out.")
        };
        let text = context.host.read_text(&context.host.cwd().join(path), MOST_REPORT_BYTES);
        let text = text.map_err(|cause| refuse(describe_io_error(&cause)))?;
        let saved = serde_json::from_str(&text).map_err(|_| refuse("it is no JSON object"))?;
        if holds(&saved) { Ok(()) } else { Err(refuse(&format!("it does not hold the candidate `{id}`"))) }
    }
}
