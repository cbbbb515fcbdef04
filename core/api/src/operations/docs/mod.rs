//! The docs tools. Each answers with a short summary, then the data.

pub mod advice;
pub mod check;
pub mod decisions;
pub mod index;
mod ledger;
pub mod patch;
pub mod read;
pub mod run;
mod site;
mod source;
pub mod verdicts;

use fallow_host::Error;
use fallow_team::RanQuery;
use serde::Serialize;
use tsify::Tsify;

pub use self::site::DocsParams;
pub(crate) use self::site::repo_of;
pub use self::source::{DocsChange, DocsChangeParams, SentFile};
use crate::{Hints, ReportFooter, ReportHeader};

/// A `pr_url` leads to GitHub.
const READS: Hints = Hints { open_world: true, ..Hints::READ_ONLY };
const WRITES: Hints = Hints { read_only: false, ..READS };

#[derive(Serialize, Tsify)]
pub struct DocsOutput<T> {
    /// The name of the tool.
    kind: &'static str,
    #[tsify(type = "1")]
    schema_version: u32,
    #[serde(flatten)]
    pub header: ReportHeader,
    /// One or two sentences.
    pub summary: String,
    #[serde(flatten)]
    #[tsify(type = "T")]
    pub answer: T,
    /// What FalkorDB was asked, where it is the store.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub queries: Vec<RanQuery>,
    #[serde(flatten)]
    pub footer: ReportFooter,
}

impl<T: Serialize> DocsOutput<T> {
    fn blocks(&self) -> Result<Vec<String>, Error> {
        let summary = [&self.summary].into_iter().chain(&self.footer.warnings).map(String::as_str);
        let mut blocks = vec![Vec::from_iter(summary).join(" "), crate::engine::to_json(self, false)?];
        let show = |it: &RanQuery| {
            let times = if it.runs > 1 { format!(", {} times", it.runs) } else { String::new() };
            format!("-- {} ({} rows, {} ms{times})\n{}", it.name, it.rows, it.ms, it.cypher)
        };
        let queries = Vec::from_iter(self.queries.iter().map(show));
        blocks.extend((!queries.is_empty()).then(|| format!("Cypher run on FalkorDB:\n{}", queries.join("\n\n"))));
        Ok(blocks)
    }
}

/// The items of [`crate::Operation`] that are the same for every docs tool.
macro_rules! docs_tool {
    ($request:ty => $response:ty) => {
        docs_tool!($request => $response, blocks: <$response>::blocks);
    };
    ($request:ty => $response:ty, blocks: $blocks:expr) => {
        type Request = $request;
        type Response = $response;

        const FAMILY: $crate::Family = $crate::Family::Docs;
        const BLOCKS: Option<fn(&$response) -> Result<Vec<String>, Error>> = Some($blocks);

        fn footer(response: &$response) -> Option<&$crate::ReportFooter> {
            Some(&response.footer)
        }
    };
}
use docs_tool;

/// The first `limit` of a list.
fn first<T: Clone>(all: &[T], limit: usize) -> Vec<T> {
    all[..all.len().min(limit)].to_vec()
}
