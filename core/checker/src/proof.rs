//! How far an answer of the checker can be trusted.

use std::collections::BTreeSet;

use serde::Serialize;
use tsify::Tsify;

use crate::bridge::{Answer, Flaw};
use crate::first_of;

const MOST_GAPS: usize = 20;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct Proof {
    pub typescript_version: String,
    /// The tsconfig files that were loaded.
    pub projects: Vec<String>,
    /// Whether there are no gaps.
    pub complete: bool,
    pub total_gaps: usize,
    pub gaps: Vec<ProofGap>,
}

/// A place where the checker may have missed a reference.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
pub struct ProofGap {
    pub kind: ProofGapKind,
    pub path: String,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum ProofGapKind {
    UnknownSymbol,
    BrokenTsconfig,
    UnsupportedLanguage,
    UnreadableFile,
    UnresolvedImport,
    UnfollowedUse,
    UntypedReceiver,
    ComputedImport,
    OutsideProjects,
}

impl Proof {
    pub(crate) fn new(answer: &Answer, gaps: BTreeSet<ProofGap>) -> Self {
        let (gaps, total_gaps) = first_of(gaps, MOST_GAPS);
        let (typescript_version, projects) = (answer.version.clone(), answer.projects.iter().cloned().collect());
        Self { typescript_version, projects, complete: total_gaps == 0, total_gaps, gaps }
    }
}

impl ProofGapKind {
    pub(crate) fn at(self, path: &str) -> ProofGap {
        let message = match self {
            Self::UnknownSymbol => "The checker does not find a symbol that fallow sees here.",
            Self::BrokenTsconfig => "It has a mistake, so types may be wrong:",
            Self::UnsupportedLanguage => "The checker reads only TypeScript and JavaScript files.",
            Self::UnreadableFile => "It could not be read or parsed.",
            Self::UnresolvedImport => "It imports that name from a module that was not found.",
            Self::UnfollowedUse => "It may use the symbol in a way that the checker cannot follow.",
            Self::UntypedReceiver => "It reads a member of that name from a value of type any.",
            Self::ComputedImport => "It imports a path that is only known at run time.",
            Self::OutsideProjects => "No tsconfig in use includes it, so it was checked with default options.",
        };
        ProofGap { kind: self, path: path.to_owned(), message: message.to_owned() }
    }
}

impl Flaw {
    pub(crate) fn gap(&self) -> ProofGap {
        let Some((config, cause)) = self.config.as_ref().zip(self.cause.as_ref()) else {
            return ProofGapKind::OutsideProjects.at(&self.file);
        };
        let gap = ProofGapKind::BrokenTsconfig.at(config);
        ProofGap { message: format!("{} {cause}", gap.message), ..gap }
    }
}
