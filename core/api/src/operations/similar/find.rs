//! `fallow similar-code`, the tool `find_similar_code`.

use fallow_host::Error;
use fallow_similar::SimilarCodeReport;
use fallow_syntax::Wanted;
use serde::Serialize;
use tsify::Tsify;

use super::SimilarSearchParams;
use crate::{Advice, Context, Family, Operation, ReportFooter, ReportHeader};

pub struct FindSimilarCode;

#[derive(Serialize, Tsify)]
pub struct SimilarCodeOutput {
    #[tsify(type = "\"similar-code\"")]
    kind: &'static str,
    #[tsify(type = "1")]
    schema_version: u32,
    #[serde(flatten)]
    pub header: ReportHeader,
    #[serde(flatten)]
    pub report: SimilarCodeReport,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl Operation for FindSimilarCode {
    const TOOL: &str = "find_similar_code";
    const COMMAND: &str = "similar-code";
    const SUMMARY: &str =
        "Find unverified pairs of functions that may do the same in different code, with a local model";
    const FAMILY: Family = Family::Duplication;
    const GUIDE: &[Advice] = &[
        ("setup", "It never downloads. Without a model, ask the user to run `fallow similar-code setup --local`."),
        (
            "judging",
            "`similarity` says that two functions use like words; it is no probability. Variants that differ on \
             purpose score high too. Call `inspect_similar_code` before you judge a pair.",
        ),
        (
            "time",
            "The first search embeds every function, which can take minutes. A call that runs out of time has \
             `completion.status` `partial` and `skips.pending_functions`; the same call goes on from there.",
        ),
        ("copies", "Pairs that `find_dupes` finds are left out, as are tests, callbacks, wrappers and opposites."),
    ];

    type Request = SimilarSearchParams;
    type Response = SimilarCodeOutput;

    fn run(context: &Context, request: &SimilarSearchParams) -> Result<SimilarCodeOutput, Error> {
        request.run(context, Wanted::NOTHING, None, |run, search| {
            let mut warnings = Vec::new();
            let report = run.stage("similar code", || search.find(&mut warnings))?;
            let step = report.candidates.first().map(|first| {
                let words = ["similar-code", "inspect", &first.candidate_id];
                run.next_step("inspect-similar-code", &words, "See the evidence on the first pair".to_owned())
            });
            let mut footer = run.footer(Vec::new(), Vec::from_iter(step));
            footer.warnings.extend(warnings);
            Ok(SimilarCodeOutput { kind: Self::COMMAND, schema_version: 1, header: run.header(), report, footer })
        })
    }

    fn footer(response: &SimilarCodeOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}
