//! What every operation declares about itself.

use fallow_findings::Headline;
use fallow_host::Error;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tsify::Tsify;

use crate::{Context, ReportFooter};

pub trait Operation {
    /// The name of the MCP tool; in camel case, the name of the Node function.
    const TOOL: &str;
    /// The subcommand; empty for bare `fallow`. For a tool without one, the nearest command line.
    const COMMAND: &str;
    const ALIASES: &[&str] = &[];
    /// One sentence, shown by `--help` and to agents.
    const SUMMARY: &str;
    const HINTS: Hints = Hints::READ_ONLY;
    const FAMILY: Family = Family::Project;
    /// What an agent needs to know beyond the summary and the parameters, for `fallow://tools/{name}`.
    const GUIDE: &[Advice] = &[];

    /// The compact text that an agent gets unless it asks for JSON.
    const TEXT: Option<fn(&Self::Response) -> String> = None;

    /// Flags and JSON parameters in one definition. The doc comment of a field describes both.
    type Request: DeserializeOwned + JsonSchema + Tsify;
    type Response: Serialize + Tsify;

    fn run(context: &Context, request: &Self::Request) -> Result<Self::Response, Error>;

    /// Where a report keeps its verdict, gaps and timings. A response without one always passes.
    fn footer(_response: &Self::Response) -> Option<&ReportFooter> {
        None
    }

    /// The findings of a response that is a list of them, for formats such as SARIF.
    fn findings(_response: &Self::Response) -> Option<Vec<Headline>> {
        None
    }
}

/// A topic, and a paragraph on it.
pub type Advice = (&'static str, &'static str);

/// The tools that `fallow-mcp --tools` selects with one word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Family {
    DeadCode,
    Duplication,
    Health,
    Architecture,
    Trace,
    Navigate,
    Fix,
    Review,
    Project,
    Code,
}

impl From<Family> for &'static str {
    fn from(family: Family) -> Self {
        match family {
            Family::DeadCode => "dead-code",
            Family::Duplication => "dupes",
            Family::Health => "health",
            Family::Architecture => "architecture",
            Family::Trace => "trace",
            Family::Navigate => "navigate",
            Family::Fix => "fix",
            Family::Review => "review",
            Family::Project => "project",
            Family::Code => "code",
        }
    }
}

/// What an MCP client is told before it calls a tool.
#[derive(Debug, Clone, Copy)]
pub struct Hints {
    pub read_only: bool,
    pub destructive: bool,
    /// Whether it is read-only but for its `save_*` parameters.
    pub saves: bool,
    /// Whether `tools/list` offers the operation.
    pub listed: bool,
}

impl Hints {
    pub const READ_ONLY: Self = Self { read_only: true, destructive: false, saves: false, listed: true };
    /// Changes no source file, but saves a baseline or a snapshot when asked to.
    pub const SAVES: Self = Self { read_only: false, saves: true, ..Self::READ_ONLY };
}
