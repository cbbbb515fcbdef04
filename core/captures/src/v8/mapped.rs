//! Counts for the files that a script was generated from.

use super::map::{Fit, Map, Origin};
use super::pairing::{Lead, Pairing, Trace};
use super::run::{Listed, Run};
use crate::ResolutionStatus::{Fallback, Resolved};
use crate::ledger::{Count, Evidence};

/// For each of the map's origins, its evidence, or `None` when it was compiled from other text.
pub(super) fn evidence(map: &Map, run: &Run, saw_load: bool) -> Vec<Option<Vec<Evidence>>> {
    let pairing = Pairing::new(map, &run.functions);
    map.origins.iter().zip(&pairing.traces).map(|(origin, traces)| pairing.evidence(origin, traces, saw_load)).collect()
}

impl Pairing<'_> {
    fn evidence(&self, origin: &Origin, traces: &[Trace], saw_load: bool) -> Option<Vec<Evidence>> {
        let mut evidence: Vec<Evidence> = Vec::new();
        for (function, trace) in origin.source.functions.iter().zip(traces) {
            let (lead, copies) = self.copies(trace);
            let is_renamed = lead == Some(Lead::Start) && copies.iter().any(|it| function.was_renamed_from(&it.name));
            if origin.fit == Fit::Likely && is_renamed {
                return None;
            }
            let parent = function.parent.map(|at| (&origin.source.functions[at], evidence[at]));
            let never_made = parent.filter(|(parent, it)| it.is_never() && parent.body <= function.head).map(|it| it.1);
            let count = self.entries(trace, &copies).into_iter().map(|listed| listed.count).reduce(Count::plus);
            let status = if lead >= Some(Lead::Body) { Fallback } else { Resolved };
            evidence.push(match count {
                Some(count) if !origin.has_columns || !self.is_inlined(trace, &copies) => {
                    Evidence::Counted(count, Some(status))
                }
                Some(count) if count.calls > 0 => Evidence::Counted(count, Some(Fallback)),
                Some(_) => Evidence::Doubt,
                None if !saw_load && !trace.body.iter().any(|&mark| self.holders[mark].is_some()) => Evidence::Silent,
                None if !saw_load => Evidence::Doubt,
                None if origin.has_columns && self.lies_unrun(trace) => Evidence::Counted(Count::NEVER, Some(Resolved)),
                None => never_made.unwrap_or(Evidence::Doubt),
            });
        }
        (origin.fit != Fit::Stale).then_some(evidence)
    }

    /// The outermost of the best candidates. There are several when a file was bundled twice.
    fn copies(&self, trace: &Trace) -> (Option<Lead>, Vec<&Listed>) {
        let best = trace.candidates.iter().map(|candidate| candidate.0).min();
        let mut copies: Vec<&Listed> =
            trace.candidates.iter().filter(|it| Some(it.0) == best).map(|it| &self.listed[it.1]).collect();
        copies.dedup_by(|inner, outer| inner.start < outer.end);
        (best, copies)
    }

    /// Those that callers call. Babel turns an `async` function into a wrapper that runs once, a generator inside that,
    /// and a stub that starts the generator.
    fn entries<'l>(&'l self, trace: &Trace, copies: &[&'l Listed]) -> Vec<&'l Listed> {
        let is_split = trace.stubs.len() == copies.len() && trace.candidates.len() > copies.len();
        if is_split { trace.stubs.iter().map(|&stub| &self.listed[stub]).collect() } else { copies.to_vec() }
    }

    /// Whether code from the function's body also lies elsewhere, where it may have run.
    fn is_inlined(&self, trace: &Trace, copies: &[&Listed]) -> bool {
        trace.body.iter().any(|&mark| {
            let at = self.map.marks[mark].at;
            self.may_have_run(mark) && !copies.iter().any(|copy| (copy.start..=copy.end).contains(&at))
        })
    }

    /// Whether the function is there, head and body, inside generated functions that never ran.
    fn lies_unrun(&self, trace: &Trace) -> bool {
        let has_head = trace.head.iter().any(|&mark| !self.may_have_run(mark));
        let parts = if trace.body.is_empty() { &trace.head } else { &trace.body };
        has_head && !parts.iter().any(|&mark| self.may_have_run(mark))
    }

    fn may_have_run(&self, mark: usize) -> bool {
        self.holders[mark].is_none_or(|holder| self.listed[holder].count.calls > 0)
    }
}
