//! `fallow context`, the tool `context`.

use fallow_host::Error;
use fallow_navigate::context::{Limits, SymbolContext};
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use super::{NavigationOutput, NavigationParams};
use crate::values::AtLeast;
use crate::{Advice, Context, Family, Operation, ReportFooter};

const DEFAULT_LIMITS: Limits = Limits { items: 25, code_lines: 60 };

pub struct ShowContext;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct ContextRequest {
    /// A name, Class.method, a file, file:line or file:name.
    #[arg(value_name = "TARGET")]
    pub target: String,
    /// Lines of source to show (default 60).
    #[arg(long, value_name = "N")]
    #[serde(default)]
    pub code_lines: Option<usize>,
    /// Items in each list (default 25).
    #[arg(long, value_name = "N")]
    #[serde(default)]
    #[tsify(type = "number")]
    pub limit: Option<AtLeast<1>>,
    #[command(flatten)]
    #[serde(flatten)]
    pub params: NavigationParams,
}

#[tsify::declare]
pub type ContextOutput = NavigationOutput<SymbolContext>;

impl Operation for ShowContext {
    const TOOL: &str = "context";
    const COMMAND: &str = "context";
    const SUMMARY: &str = "Show one symbol or file with its code, callers, callees, subtypes, members and tests";
    const FAMILY: Family = Family::Navigate;
    const GUIDE: &[Advice] = &[(
        "confidence",
        "A caller is `exact` when imports and types lead to the symbol, and `by-name` when the receiver is unknown and \
         no other method is likely. `possible_callers` are calls of the same name that could be anything.",
    )];

    type Request = ContextRequest;
    type Response = ContextOutput;

    fn run(context: &Context, request: &ContextRequest) -> Result<ContextOutput, Error> {
        let limits = Limits {
            items: request.limit.map_or(DEFAULT_LIMITS.items, AtLeast::count),
            code_lines: request.code_lines.unwrap_or(DEFAULT_LIMITS.code_lines),
        };
        let mut output = request.params.run(context, Self::TOOL, |run, index| {
            let project = &run.session.project;
            let targets = index.find_targets(&project.root, &request.target)?;
            Ok(index.context(&targets, limits, |path| project.read_text(path).ok()))
        })?;
        output.answer.is_lower_bound |= !output.footer.workspace_diagnostics.is_empty();
        Ok(output)
    }

    fn footer(response: &ContextOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }

    const TEXT: Option<fn(&ContextOutput) -> String> = Some(|response| response.text(SymbolContext::write));
}
