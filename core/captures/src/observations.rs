//! What captures say about a project, in the project's own terms.

use fallow_graph::ModuleId;
use serde::Serialize;
use tsify::Tsify;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Observations {
    pub format: CaptureFormat,
    /// How many capture files were added up.
    pub captures: u32,
    /// Seconds between the first and the last V8 capture of one process, added up over processes. `None` when no
    /// process wrote two: a capture's timestamp counts from the start of the machine, so one alone tells nothing.
    pub observed_seconds: Option<f64>,
    /// Whether the counts tell how often blocks ran, and not only functions.
    pub has_blocks: bool,
    /// The project's files that some capture covers, by id.
    pub files: Vec<ObservedFile>,
    /// Scripts that belong to no file of the project, apart from dependencies and the runtime's own.
    pub unmatched_scripts: Vec<String>,
    /// Capture files or source maps that could not be used, and why. Evidence is then incomplete.
    pub problems: Vec<CaptureProblem>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum CaptureFormat {
    #[default]
    V8,
    Istanbul,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ObservedFile {
    pub module: ModuleId,
    /// Some capture was made from other text than the file holds now, and was left out. If no other capture covers the
    /// file, each of its functions has unknown `calls`.
    pub is_stale: bool,
    /// One entry for each of the module's `facts.functions`, in that order.
    pub functions: Vec<ObservedFunction>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ObservedFunction {
    /// `None` when the captures cannot tell, as for a function that a bundler dropped or inlined. Never a guessed 0.
    pub calls: Option<u64>,
    /// How often the busiest block of its own body ran. Above `calls`, that is a loop.
    pub busiest_block: Option<u64>,
    /// The weakest mapping that went into `calls`. `None` when the source itself ran, and for Istanbul.
    pub mapping: Option<ResolutionStatus>,
    /// For counts that span several versions of the project: all calls in those that had this function.
    pub volume: Option<u64>,
}

/// How far a source map can be trusted for one function, best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ResolutionStatus {
    /// The map leads from the generated function to this one.
    Resolved,
    /// There is a map, but it does not cover the position; the match is by name or by nearness.
    Fallback,
    /// The script was generated and has no usable map.
    Unresolved,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CaptureProblem {
    pub path: String,
    /// The cause and the remedy, as sentences.
    pub message: String,
}
