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
    /// The subcommand, of one word or two; empty for bare `fallow`. For a tool without one, the nearest command line.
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
    /// The text blocks of an MCP result, in place of the one that holds the JSON. One of them may be a JSON object,
    /// which is sent compact and cut into pages as any response is.
    #[expect(clippy::type_complexity, reason = "an alias would hide what an operation has to write")]
    const BLOCKS: Option<fn(&Self::Response) -> Result<Vec<String>, Error>> = None;
    /// What `--format markdown` prints.
    const MARKDOWN: Option<fn(&Self::Response) -> String> = None;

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
    Docs,
    Security,
    Runtime,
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
            Family::Docs => "docs",
            Family::Security => "security",
            Family::Runtime => "runtime",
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
    /// Whether it runs the project's code, or that of its docs.
    pub runs_code: bool,
    /// Whether it may reach the network.
    pub open_world: bool,
    /// Whether `tools/list` offers the operation.
    pub listed: bool,
}

impl Hints {
    pub const READ_ONLY: Self =
        Self { read_only: true, destructive: false, saves: false, runs_code: false, open_world: false, listed: true };
    /// Changes no source file, but saves a baseline or a snapshot when asked to.
    pub const SAVES: Self = Self { read_only: false, saves: true, ..Self::READ_ONLY };
}
