//! Counts for the files that a script was generated from.
//!
//! A generated function stands for a written one when its first marks lead to that one's head and it holds code from
//! that one's body. Wrappers, export getters and helpers fail one test or the other.

use std::collections::BTreeMap;

use super::map::{Fit, Map, Mark, Origin};
use super::run::{Listed, Run};
use crate::ResolutionStatus::{self, Fallback, Resolved};
use crate::ledger::{Count, Evidence};

/// A minifier's names are shorter than this.
const SHORTEST_KEPT_NAME: usize = 5;

/// How a generated function leads to a written one, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lead {
    /// From its very start.
    Start,
    /// From its first mark, with its last one inside too.
    Ends,
    /// From its line and its name.
    Line,
}

/// All that one script holds of one written function.
#[derive(Default, Clone)]
struct Trace {
    /// The generated functions that may stand for it, outer ones first.
    candidates: Vec<(Lead, usize)>,
    /// The marks that lead into its own body, in order.
    body: Vec<usize>,
    head: Vec<usize>,
}

struct Matcher<'m> {
    map: &'m Map<'m>,
    listed: &'m [Listed],
    /// For each mark, the innermost listed function around it.
    holders: Vec<Option<usize>>,
    /// By origin and function.
    traces: Vec<Vec<Trace>>,
}

/// For each of the map's origins, its evidence, or `None` when it was compiled from other text.
pub(super) fn evidence(map: &Map, run: &Run, saw_load: bool) -> Vec<Option<Vec<Evidence>>> {
    let traces = map.origins.iter().map(|it| vec![Trace::default(); it.source.functions.len()]).collect();
    let mut matcher = Matcher { map, listed: &run.functions, holders: holders(&map.marks, &run.functions), traces };
    matcher.trace_marks();
    let strays = matcher.follow_marks();
    matcher.follow_lines(&strays);
    map.origins.iter().zip(&matcher.traces).map(|(origin, traces)| matcher.evidence(origin, traces, saw_load)).collect()
}

fn holders(marks: &[Mark], listed: &[Listed]) -> Vec<Option<usize>> {
    let (mut waiting, mut open) = ((0..listed.len()).peekable(), Vec::new());
    let holder = |mark: &Mark| {
        open.extend(std::iter::from_fn(|| waiting.next_if(|&at| listed[at].start <= mark.at)));
        while open.pop_if(|at| listed[*at].end <= mark.at).is_some() {}
        open.last().copied()
    };
    marks.iter().map(holder).collect()
}

impl Matcher<'_> {
    fn trace_marks(&mut self) {
        for (index, mark) in self.map.marks.iter().enumerate() {
            let Some((origin, offset)) = mark.origin else { continue };
            let source = self.map.origins[origin as usize].source;
            let Some(at) = source.function_at(offset) else { continue };
            let trace = &mut self.traces[origin as usize][at];
            if offset < source.functions[at].body { &mut trace.head } else { &mut trace.body }.push(index);
        }
    }

    /// The indices of the marks inside a listed function.
    fn marks_in(&self, listed: usize) -> std::ops::Range<usize> {
        let first_from = |offset| self.map.marks.partition_point(|mark| mark.at < offset);
        first_from(self.listed[listed].start)..first_from(self.listed[listed].end)
    }

    /// Gives the listed functions that lead nowhere.
    fn follow_marks(&mut self) -> Vec<usize> {
        let mut strays = Vec::new();
        for listed in (0..self.listed.len()).filter(|&at| self.listed[at].is_written()) {
            match self.written_as(listed) {
                Some((origin, at, lead)) => self.traces[origin][at].candidates.push((lead, listed)),
                None => strays.push(listed),
            }
        }
        strays
    }

    fn written_as(&self, listed: usize) -> Option<(usize, usize, Lead)> {
        let (marks, inside) = (&self.map.marks, self.marks_in(listed));
        let own = inside.clone().take_while(|&mark| self.holders[mark] == Some(listed));
        // The mark at the very start can belong to what comes before, or to the call that the function is part of.
        let mut leading = own.filter_map(|mark| Some((marks[mark].at, marks[mark].origin?))).take(3);
        leading.find_map(|(generated, (slot, offset))| {
            let origin = self.map.origins.get(slot as usize).filter(|origin| origin.has_columns)?;
            let at = origin.source.function_headed(offset)?;
            let (function, body) = (&origin.source.functions[at], &self.traces[slot as usize][at].body);
            let holds_body =
                body.get(body.partition_point(|&mark| mark < inside.start)).is_some_and(|mark| inside.contains(mark));
            let last = marks[inside.clone()].iter().rev().find_map(|mark| mark.origin)?;
            let ends_inside = last.0 == slot && (function.head..=function.end).contains(&last.1);
            let lead = if generated == self.listed[listed].start { Lead::Start } else { Lead::Ends };
            let fits = (holds_body || body.is_empty()) && (ends_inside || lead == Lead::Start);
            fits.then_some((slot as usize, at, lead))
        })
    }

    /// Where a map says no more than the line, takes the function there that has the same name, or the only one.
    fn follow_lines(&mut self, strays: &[usize]) {
        let Map { marks, origins, lines } = self.map;
        let mut by_line: BTreeMap<(usize, u32), Vec<usize>> = BTreeMap::new();
        for &listed in strays {
            let start = self.listed[listed].start;
            let before = marks[..marks.partition_point(|mark| mark.at <= start)].last();
            let before = before.filter(|mark| lines.line_of(mark.at) == lines.line_of(start));
            if let Some((slot, offset)) = before.and_then(|mark| mark.origin) {
                let line = origins[slot as usize].source.text.lines.line_of(offset);
                by_line.entry((slot as usize, line)).or_default().push(listed);
            }
        }
        for ((slot, line), strays) in by_line {
            let (origin, written) = (&origins[slot], origins[slot].source.functions_on(line));
            let is_sole = !origin.has_columns && written.len() == 1 && strays.len() == 1;
            let mut named: BTreeMap<&str, (Vec<usize>, Vec<usize>)> = BTreeMap::new();
            for &listed in &strays {
                named.entry(if is_sole { "" } else { self.listed[listed].bare_name() }).or_default().0.push(listed);
            }
            for at in written {
                if let Some(name) = if is_sole { Some("") } else { origin.source.functions[at].name.as_deref() } {
                    named.entry(name).or_default().1.push(at);
                }
            }
            for (listed, written) in named.values() {
                // A getter for an export has the name of what it gives, and nothing of its code.
                if let (&[listed], &[at]) = (&listed[..], &written[..])
                    && (!origin.has_columns
                        || self.marks_in(listed).any(|mark| self.traces[slot][at].body.binary_search(&mark).is_ok()))
                {
                    self.traces[slot][at].candidates.push((Lead::Line, listed));
                }
            }
        }
    }

    fn evidence(&self, origin: &Origin, traces: &[Trace], saw_load: bool) -> Option<Vec<Evidence>> {
        let mut evidence: Vec<Evidence> = Vec::new();
        for (function, trace) in origin.source.functions.iter().zip(traces) {
            let (lead, copies) = self.copies(trace);
            let is_renamed = |listed: &&Listed| {
                let name = listed.bare_name();
                name.len() >= SHORTEST_KEPT_NAME
                    && function.name.as_ref().is_some_and(|own| !name.contains(own.as_str()))
            };
            if origin.fit == Fit::Likely
                && function.is_hoisted
                && lead == Some(Lead::Start)
                && copies.iter().any(is_renamed)
            {
                return None;
            }
            let parent = function.parent.map(|at| (&origin.source.functions[at], evidence[at]));
            let never_made = parent.filter(|(parent, it)| it.is_never() && parent.body <= function.head).map(|it| it.1);
            let count = copies.iter().map(|listed| listed.count).reduce(Count::plus);
            let status: ResolutionStatus = if lead == Some(Lead::Line) { Fallback } else { Resolved };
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
