//! What the search could not see.

use std::collections::BTreeMap;

use fallow_findings::Location;
use fallow_host::SlashPath;
use serde::Serialize;
use tsify::Tsify;

const SAMPLE_LIMIT: usize = 25;
const TOP_FILES_LIMIT: usize = 10;

#[derive(Debug, Clone, Default)]
pub struct Unseen {
    /// The files with an import that is computed or leads nowhere.
    pub files: Vec<SlashPath>,
    pub calls: Vec<UnresolvedCallee>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct BlindSpots {
    /// Files with an import that is computed or leads nowhere.
    pub unresolved_edge_files: usize,
    /// Calls whose target is not known, and sinks whose value was not followed to its end.
    pub unresolved_callee_sites: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unresolved_callee_diagnostics: Option<UnresolvedCallees>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UnresolvedCallees {
    pub sampled: Vec<UnresolvedCallee>,
    pub top_files: Vec<UnresolvedInFile>,
    pub by_reason: Vec<UnresolvedForReason>,
    pub sample_limit: usize,
    pub top_files_limit: usize,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UnresolvedCallee {
    #[serde(flatten)]
    pub location: Location,
    #[tsify(type = "\"computed-member\" | \"search-limit\"")]
    pub reason: &'static str,
    pub expression_kind: &'static str,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UnresolvedInFile {
    pub path: String,
    pub count: usize,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct UnresolvedForReason {
    pub reason: &'static str,
    pub count: usize,
}

impl Unseen {
    pub fn within(&self, is_in_scope: impl Fn(&str) -> bool) -> BlindSpots {
        let calls = Vec::from_iter(self.calls.iter().filter(|call| is_in_scope(&call.location.path)));
        let by_file = tally(calls.iter().map(|call| call.location.path.as_str())).take(TOP_FILES_LIMIT);
        let by_reason = tally(calls.iter().map(|call| call.reason));
        let diagnostics = UnresolvedCallees {
            sampled: calls.iter().copied().take(SAMPLE_LIMIT).cloned().collect(),
            top_files: by_file.map(|(path, count)| UnresolvedInFile { path: path.to_owned(), count }).collect(),
            by_reason: by_reason.map(|(reason, count)| UnresolvedForReason { reason, count }).collect(),
            sample_limit: SAMPLE_LIMIT,
            top_files_limit: TOP_FILES_LIMIT,
        };
        BlindSpots {
            unresolved_edge_files: self.files.iter().filter(|path| is_in_scope(path)).count(),
            unresolved_callee_sites: calls.len(),
            unresolved_callee_diagnostics: (!calls.is_empty()).then_some(diagnostics),
        }
    }
}

/// The most frequent first.
fn tally<'a>(names: impl Iterator<Item = &'a str>) -> impl Iterator<Item = (&'a str, usize)> {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_insert(0) += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts.into_iter()
}
