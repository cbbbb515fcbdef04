//! `fallow trace-dependency`.

use fallow_host::Error;
use fallow_trace::{DependencyTrace, Tracer, UsageQuery, trace_dependency};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{KIND, MODULES, TraceParams};
use crate::params::invalid;
use crate::{Advice, Context, Family, Operation, ReportFooter};

const DEFAULT_LIMIT: u16 = 50;
const MAX_LIMIT: u16 = 500;
const MAX_DEPTH: u16 = 10;

pub struct TraceDependency;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct TraceDependencyRequest {
    /// The npm package.
    #[arg(value_name = "PACKAGE")]
    pub package_name: String,
    /// Count the uses of each imported name.
    #[arg(long)]
    #[serde(default)]
    pub usage: bool,
    /// Only these imported names, with their sites.
    #[arg(long = "specifier", value_name = "NAME", value_delimiter = ',')]
    #[serde(default)]
    pub specifiers: Vec<String>,
    /// Add usage and a page of its sites.
    #[arg(long)]
    #[serde(default)]
    pub sites: bool,
    /// Sites on a page (default 50).
    #[arg(long, value_name = "N")]
    #[schemars(range(min = 1, max = MAX_LIMIT))]
    pub limit: Option<u16>,
    /// The next_cursor of the page before.
    #[arg(long)]
    pub cursor: Option<String>,
    /// Add usage and the importers of its users, this many hops up.
    #[arg(long, visible_alias = "depth", value_name = "N")]
    #[schemars(range(min = 1, max = MAX_DEPTH))]
    pub closure_depth: Option<u16>,
    /// The same as --closure-depth 2.
    #[arg(long)]
    #[serde(skip)]
    callers: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub params: TraceParams,
}

#[derive(Serialize, Tsify)]
pub struct TraceDependencyOutput {
    #[tsify(type = "\"trace\"")]
    kind: &'static str,
    #[serde(flatten)]
    pub trace: DependencyTrace,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl Operation for TraceDependency {
    const TOOL: &str = "trace_dependency";
    const COMMAND: &str = "trace-dependency";
    const SUMMARY: &str = "Show the imports, scripts and configs that use a package; ask before removing or moving it";
    const FAMILY: Family = Family::Trace;
    const GUIDE: &[Advice] = &[(
        "cursor",
        "`usage.sites.next_cursor` leads to further sites and needs the same parameters again. \
             `page.next_cursor` appears when one answer is too large; follow it to its end first. Both go into \
             `cursor`.",
    )];

    type Request = TraceDependencyRequest;
    type Response = TraceDependencyOutput;

    fn run(context: &Context, request: &TraceDependencyRequest) -> Result<TraceDependencyOutput, Error> {
        let (name, query) = (request.package_name.trim(), request.query()?);
        if name.is_empty() {
            return Err(invalid("the name of the package is empty".to_owned()));
        }
        let (trace, footer) = request.params.run(context, MODULES, |session, scope| {
            trace_dependency(&Tracer::new(session), name, &|path| scope.contains_file(path), query.as_ref())
        })?;
        Ok(TraceDependencyOutput { kind: KIND, trace, footer })
    }

    fn footer(response: &TraceDependencyOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }
}

impl TraceDependencyRequest {
    fn query(&self) -> Result<Option<UsageQuery>, Error> {
        let within = |name: &str, number: Option<u16>, most: u16| match number {
            Some(number) if !(1..=most).contains(&number) => {
                Err(invalid(format!("`{name}` must be from 1 to {most}, not {number}")))
            }
            _ => Ok(number.map(usize::from)),
        };
        let wants_sites = self.sites || self.cursor.is_some() || !self.specifiers.is_empty();
        let limit = within("limit", self.limit.or(wants_sites.then_some(DEFAULT_LIMIT)), MAX_LIMIT)?;
        let closure_depth = within("closure_depth", self.closure_depth.or(self.callers.then_some(2)), MAX_DEPTH)?;
        let query =
            UsageQuery { specifiers: self.specifiers.clone(), limit, cursor: self.cursor.clone(), closure_depth };
        Ok((self.usage || limit.is_some() || closure_depth.is_some()).then_some(query))
    }
}
