//! What the other analyses found, in the few terms that health needs. No baseline or scope has thinned it out.

use fallow_host::SlashPath;
use serde::Serialize;
use tsify::Tsify;

/// A part is `None` when the request shows nothing that needs it.
#[derive(Debug, Default)]
pub struct Debts {
    pub dead_code: Option<DeadCode>,
    pub duplication: Option<Duplication>,
}

#[derive(Debug, Clone, Default)]
pub struct DeadCode {
    pub unused_files: Vec<SlashPath>,
    /// Values, outside the unused files.
    pub unused_exports: Vec<(SlashPath, String)>,
    /// The manifest of each.
    pub unused_dependencies: Vec<SlashPath>,
    pub cycles: Vec<Vec<SlashPath>>,
}

#[derive(Debug, Clone, Default)]
pub struct Duplication {
    /// The files that were compared.
    pub files: Vec<SlashPath>,
    pub groups: Vec<Vec<CloneSite>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
pub struct CloneSite {
    #[tsify(type = "string")]
    pub path: SlashPath,
    pub start_line: u32,
    pub end_line: u32,
    pub fingerprint: String,
}

#[derive(Debug, Clone, Copy)]
pub struct Churn {
    /// Its hotspot score, from 0 to 100.
    pub score: f64,
    pub commits: usize,
}
