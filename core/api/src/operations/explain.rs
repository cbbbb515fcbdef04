//! `fallow explain`, the tool `fallow_explain`.

use fallow_explain::Explanation;
use fallow_host::Error;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::{Context, Operation, rules};

pub struct Explain;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct ExplainRequest {
    /// A rule's id, config key or filter flag, such as unused-export.
    #[arg(value_name = "TYPE")]
    pub issue_type: String,
    /// Further words of the name, as in `unused export`.
    #[arg(hide = true)]
    #[serde(skip)]
    more_words: Vec<String>,
    /// Has no effect.
    #[arg(skip)]
    #[serde(default, rename = "root")]
    _root: Option<String>,
}

#[derive(Serialize, Tsify)]
pub struct ExplainOutput {
    #[tsify(type = "\"explain\"")]
    kind: &'static str,
    #[serde(flatten)]
    pub explanation: Explanation,
}

impl Operation for Explain {
    const TOOL: &str = "fallow_explain";
    const COMMAND: &str = "explain";
    const SUMMARY: &str = "Explain a kind of finding: why it matters, an example, and how to fix or keep it";

    type Request = ExplainRequest;
    type Response = ExplainOutput;

    fn run(_context: &Context, request: &ExplainRequest) -> Result<ExplainOutput, Error> {
        lookup(&[std::slice::from_ref(&request.issue_type), &request.more_words].concat().join(" "))
    }
}

/// Explains the rule that goes by `issue_type`.
pub fn lookup(issue_type: &str) -> Result<ExplainOutput, Error> {
    let rule = fallow_explain::find(&rules(), issue_type)?;
    Ok(ExplainOutput { kind: "explain", explanation: Explanation::of(rule) })
}

/// Explains every rule, in the order of reports.
pub fn list() -> Vec<Explanation> {
    rules().into_iter().map(Explanation::of).collect()
}
