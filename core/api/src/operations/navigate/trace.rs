//! `fallow trace`, the tool `trace`.

use fallow_host::{Error, SlashPath};
use fallow_navigate::Direction;
use fallow_navigate::trace::{Accessors, CallTrace};
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use super::{NavigationOutput, NavigationParams};
use crate::values::AtLeast;
use crate::{Context, Family, Operation, ReportFooter};

const DEFAULT_DEPTH: usize = 3;
/// Scripts written for `fallow trace FILE:SYMBOL` expect this one.
const DEFAULT_TYPED_DEPTH: usize = 2;
const DEFAULT_LIMIT: usize = 60;

pub struct TraceCalls;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct TraceCallsRequest {
    /// The symbol or file to start from.
    #[arg(value_name = "FROM")]
    pub from: String,
    /// Gives the shortest path to this symbol or file, in place of trees.
    #[arg(value_name = "TO")]
    #[serde(default)]
    pub to: Option<String>,
    /// One tree only (default both).
    #[arg(long, value_name = "WAY")]
    #[serde(default)]
    pub direction: Option<TraceDirection>,
    /// The same as --direction callers.
    #[arg(long)]
    #[serde(skip)]
    pub callers: bool,
    /// The same as --direction callees.
    #[arg(long)]
    #[serde(skip)]
    pub callees: bool,
    /// Levels of a tree (default 3).
    #[arg(long, value_name = "N", help = "Levels of a tree (default 2)")]
    #[serde(default)]
    #[tsify(type = "number")]
    pub depth: Option<AtLeast<1>>,
    /// Nodes in a tree (default 60).
    #[arg(long, value_name = "N")]
    #[serde(default)]
    #[tsify(type = "number")]
    pub limit: Option<AtLeast<1>>,
    #[command(flatten)]
    #[serde(flatten)]
    pub params: NavigationParams,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum TraceDirection {
    Callees,
    Callers,
}

#[tsify::declare]
pub type TraceCallsOutput = NavigationOutput<CallTrace>;

impl Operation for TraceCalls {
    const TOOL: &str = "trace";
    const COMMAND: &str = "trace";
    const SUMMARY: &str = "Show the call trees above and below a symbol, or the shortest call path to another";
    const FAMILY: Family = Family::Navigate;

    type Request = TraceCallsRequest;
    type Response = TraceCallsOutput;

    fn run(context: &Context, request: &TraceCallsRequest) -> Result<TraceCallsOutput, Error> {
        let usual_depth = if context.from_command_line { DEFAULT_TYPED_DEPTH } else { DEFAULT_DEPTH };
        let depth = request.depth.map_or(usual_depth, AtLeast::count) as u32;
        let limit = request.limit.map_or(DEFAULT_LIMIT, AtLeast::count);
        request.params.run(context, Self::TOOL, |run, index| {
            let find = |typed| index.find_target(&run.session.project.root, typed);
            let read = |path: &SlashPath| run.session.project.read_text(path).ok();
            let accessors = &Accessors::new(&read);
            Ok(match &request.to {
                Some(to) => index.trace_path(accessors, find(&request.from)?, find(to)?),
                None => index.trace_tree(accessors, find(&request.from)?, request.directions(), depth, limit),
            })
        })
    }

    fn footer(response: &TraceCallsOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }

    const TEXT: Option<fn(&TraceCallsOutput) -> String> = Some(|response| response.text(CallTrace::write));
}

impl TraceCallsRequest {
    fn directions(&self) -> &'static [Direction] {
        let asks = |flag: bool, way| flag || self.direction == Some(way);
        match (asks(self.callers, TraceDirection::Callers), asks(self.callees, TraceDirection::Callees)) {
            (true, false) => &[Direction::Callers],
            (false, true) => &[Direction::Callees],
            _ => &[Direction::Callers, Direction::Callees],
        }
    }
}
