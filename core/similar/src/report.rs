//! What a search answers.

use fallow_host::SlashPath;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Debug, Serialize, Tsify)]
pub struct SimilarCodeReport {
    pub generation: SimilarGeneration,
    /// The most similar first.
    pub candidates: Vec<SimilarCandidate>,
    /// Counts those that `top` leaves out too.
    pub candidates_total: usize,
    pub completion: SimilarCompletion,
}

/// How the scores came about.
#[derive(Debug, Serialize, Tsify)]
pub struct SimilarGeneration {
    pub provider: EmbeddingProvider,
    pub model: EmbeddingModel,
    pub threshold: f64,
    pub min_lines: u32,
}

#[derive(Debug, Serialize, Tsify)]
pub struct EmbeddingProvider {
    pub name: &'static str,
    pub runtime: &'static str,
    /// No code leaves the machine.
    pub is_local: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct EmbeddingModel {
    /// Its name on the Hugging Face Hub, or that of its folder.
    pub name: String,
    /// Its commit on the Hub; absent for a folder of the user's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    /// Its identity: a checksum of all the files that it is run from.
    pub sha256: String,
    pub dimensions: usize,
    /// It reads no more of a function than this.
    pub max_tokens: usize,
    pub pooling: String,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SimilarCandidate {
    /// Stays the same until the text of either function or the model changes.
    pub candidate_id: String,
    /// The cosine of the two vectors. It is no probability, and does not compare across models.
    pub similarity: f64,
    #[tsify(type = "\"unverified\"")]
    pub verification_status: &'static str,
    pub left: SimilarFunction,
    pub right: SimilarFunction,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SimilarFunction {
    #[tsify(type = "string")]
    pub path: SlashPath,
    pub name: String,
    pub start_line: u32,
    pub end_line: u32,
    /// Present when the model read only its start.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_cut: bool,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SimilarCompletion {
    pub status: SimilarStatus,
    /// Why it is partial, each with the remedy.
    pub reasons: Vec<String>,
    pub functions_compared: usize,
    /// Those of which the model read only the start.
    pub functions_cut: usize,
    pub limits: SimilarLimits,
    pub skips: SimilarSkips,
    pub cache: VectorCacheCounts,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum SimilarStatus {
    Complete,
    Partial,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SimilarLimits {
    pub max_functions: usize,
    /// With more pairs than this, each function is compared only with those that a coarse pass finds closest.
    pub max_exact_comparisons: u64,
    pub max_pairs_per_function: usize,
    /// When there are more pairs than this, each two files give two of theirs before any gives more.
    pub top: usize,
}

/// What was left out, by cause.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Tsify)]
pub struct SimilarSkips {
    /// In tests, fixtures, examples and benchmarks.
    pub test_functions: usize,
    /// In files that `similarCode.ignore` names, or that `fallow dupes` leaves out.
    pub ignored_functions: usize,
    pub short_functions: usize,
    /// Callbacks without a name, and functions that make up most of another. They count as part of what is around them.
    pub inner_functions: usize,
    /// Those of one step or a few tokens, such as wrappers and getters.
    pub trivial_functions: usize,
    pub functions_over_limit: usize,
    /// Not yet embedded when the call's time ran out.
    pub pending_functions: usize,
    /// Pairs above the threshold that `fallow dupes` finds.
    pub clone_pairs: usize,
    /// Pairs above the threshold in which one function holds the other.
    pub nested_pairs: usize,
    /// Pairs above the threshold that are opposites by name, members that fill one role, or of which one calls the other.
    pub related_pairs: usize,
}

/// In functions.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Tsify)]
pub struct VectorCacheCounts {
    pub is_enabled: bool,
    pub hits: usize,
    pub misses: usize,
}
