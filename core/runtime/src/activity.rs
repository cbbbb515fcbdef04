//! Whether the code at one place ran, for analyses that rank their own findings by it.

use fallow_captures::{Observations, ObservedFile};
use fallow_graph::{ModuleId, Session};
use serde::Serialize;
use tsify::Tsify;

/// The busiest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum RuntimeState {
    Hot,
    Ran,
    Unknown,
    NeverRan,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
pub struct RuntimeActivity {
    pub state: RuntimeState,
    /// Null when unknown, and for code outside every function.
    #[tsify(type = "number | null")]
    pub invocations: Option<u64>,
}

impl RuntimeState {
    pub(crate) fn of(calls: Option<u64>, min_invocations_hot: u64) -> Self {
        match calls {
            None => Self::Unknown,
            Some(0) => Self::NeverRan,
            Some(calls) if calls >= min_invocations_hot => Self::Hot,
            Some(_) => Self::Ran,
        }
    }
}

/// That of the innermost function around `offset`. Code outside every function ran if a function of its file did.
/// The session needs `Wanted::complexity`.
pub fn activity_at(
    session: &Session,
    observations: &Observations,
    module: ModuleId,
    offset: u32,
    min_invocations_hot: u64,
) -> RuntimeActivity {
    let observed = observed_file(observations, module).map_or(&[][..], |file| &file.functions);
    let mut functions = session.modules[module].facts.functions.iter().zip(observed);
    let (state, invocations) = match functions.rfind(|(function, _)| (function.offset..function.end).contains(&offset))
    {
        Some((_, counts)) => (RuntimeState::of(counts.calls, min_invocations_hot), counts.calls),
        None if observed.iter().any(|counts| counts.calls > Some(0)) => (RuntimeState::Ran, None),
        None => (RuntimeState::Unknown, None),
    };
    RuntimeActivity { state, invocations }
}

pub(crate) fn observed_file(observations: &Observations, module: ModuleId) -> Option<&ObservedFile> {
    observations.files.binary_search_by_key(&module, |file| file.module).ok().map(|at| &observations.files[at])
}
