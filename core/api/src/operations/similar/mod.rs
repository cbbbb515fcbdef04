//! `fallow similar-code` and its subcommands.

mod evidence;
pub mod find;
pub mod inspect;
pub mod upkeep;

use fallow_host::Error;
use fallow_project::Analysis;
use fallow_similar::{Options, Program, Search};
use fallow_syntax::Wanted;
use schemars::JsonSchema;
use serde::Deserialize;
use tsify::Tsify;

use crate::run::{Opening, Run};
use crate::values::{AtLeast, Names};
use crate::{CommonParams, Context, ScopeParams};

/// That of the MCP server.
const DEFAULT_TIMEOUT_SECS: f64 = 120.0;

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct SimilarSearchParams {
    /// Least similarity, 0 to 1 (default 0.55); no probability.
    #[arg(long, global = true, value_name = "0..1")]
    pub threshold: Option<f64>,
    /// Skip shorter functions (default 3).
    #[arg(long, global = true, value_name = "N")]
    pub min_lines: Option<u32>,
    /// List the first N pairs (default 50).
    #[arg(long, global = true, value_name = "N")]
    pub top: Option<usize>,
    /// List every pair.
    #[arg(long, global = true, conflicts_with = "top")]
    #[serde(skip)]
    pub all: bool,
    /// Only pairs that touch these files.
    #[arg(long = "file", global = true, value_name = "PATH")]
    #[serde(deserialize_with = "Names::list")]
    #[schemars(with = "Vec<String>")]
    pub files: Vec<String>,
    /// The same as files.
    #[arg(skip)]
    #[serde(deserialize_with = "Names::list")]
    #[schemars(with = "Vec<String>")]
    pub paths: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub scope: ScopeParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonParams,
}

impl SimilarSearchParams {
    /// Fails before it parses anything when no model is set up.
    fn run<T: Send>(
        &self,
        context: &Context,
        more: Wanted,
        history: Option<&fallow_history::Request>,
        work: impl FnOnce(&Run, &Search) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let embedder = &Program::open(&*context.host, self.common.threads.map(AtLeast::count))?;
        let options = Options {
            threshold: self.threshold,
            min_lines: self.min_lines,
            top: if self.all { Some(u32::MAX as usize) } else { self.top },
            deadline_ms: deadline_ms(context),
        };
        let scope = &self.scope.with_files(&[self.files.as_slice(), &self.paths].concat());
        let opening = Opening { common: &self.common, scope: Some(scope), analysis: Analysis::Dupes, history };
        let search = |run: &Run| work(run, &Search { session: run.session, scope: run.scope, embedder, options });
        context.open(&opening, |_| Search::WANTED.and(more), search)
    }
}

/// The server cannot stop a call that has written to the cache, so an agent's call stops itself. A third of the
/// server's limit is also within the minute after which many clients give up.
fn deadline_ms(context: &Context) -> Option<f64> {
    let limit = context.host.env("FALLOW_TIMEOUT_SECS").and_then(|text| text.trim().parse().ok());
    context.prefers_text.then(|| context.host.clock_ms() + limit.unwrap_or(DEFAULT_TIMEOUT_SECS) * 1000.0 / 3.0)
}
