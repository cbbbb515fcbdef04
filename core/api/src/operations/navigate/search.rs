//! `fallow search`, the tool `search`.

use fallow_host::Error;
use fallow_navigate::SymbolKind;
use fallow_navigate::search::{SearchAnswer, SearchOptions};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use tsify::Tsify;

use super::{NavigationOutput, NavigationParams};
use crate::values::AtLeast;
use crate::{Advice, Context, Family, Operation, ReportFooter};

const DEFAULT_LIMIT: usize = 10;

pub struct Search;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct SearchRequest {
    /// Words or identifiers.
    // A shell hands over each word apart, and a program one string.
    #[arg(value_name = "QUERY", required = true)]
    #[serde(deserialize_with = "one_string")]
    #[schemars(with = "String")]
    #[tsify(type = "string")]
    pub query: Vec<String>,
    /// Results to show (default 10).
    #[arg(long, value_name = "N")]
    #[serde(default)]
    #[tsify(type = "number")]
    pub limit: Option<AtLeast<1>>,
    /// Only files whose path contains this.
    #[arg(long, value_name = "TEXT")]
    #[serde(default)]
    pub path: Option<String>,
    /// Only symbols of this kind.
    #[arg(long, value_name = "KIND")]
    #[serde(default)]
    pub kind: Option<SymbolKind>,
    /// Search tests too, ranked lower (default true).
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[serde(default)]
    pub include_tests: Option<bool>,
    /// The same as --include-tests=false.
    #[arg(long, conflicts_with = "include_tests")]
    #[serde(skip)]
    pub no_tests: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub params: NavigationParams,
}

fn one_string<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    String::deserialize(deserializer).map(|query| vec![query])
}

#[tsify::declare]
pub type SearchOutput = NavigationOutput<SearchAnswer>;

impl Operation for Search {
    const TOOL: &str = "search";
    const COMMAND: &str = "search";
    const SUMMARY: &str = "Find symbols by words or by name, the best match first";
    const FAMILY: Family = Family::Navigate;
    const GUIDE: &[Advice] = &[(
        "query",
        "Words are matched, not meanings: try those that the code would use. `unmatched_words` are nowhere in it. \
         Give a result's `file:line` to `context` for its code and callers.",
    )];

    type Request = SearchRequest;
    type Response = SearchOutput;

    fn run(context: &Context, request: &SearchRequest) -> Result<SearchOutput, Error> {
        let options = SearchOptions {
            limit: request.limit.map_or(DEFAULT_LIMIT, AtLeast::count),
            path: request.path.as_deref(),
            kind: request.kind,
            include_tests: request.include_tests.unwrap_or(!request.no_tests),
        };
        request.params.run(context, Self::TOOL, |run, index| {
            let project = &run.session.project;
            index.search(&project.root, &request.query.join(" "), &options, |path| project.read_text(path).ok())
        })
    }

    fn footer(response: &SearchOutput) -> Option<&ReportFooter> {
        Some(&response.footer)
    }

    const TEXT: Option<fn(&SearchOutput) -> String> = Some(|response| response.text(SearchAnswer::write));
}
