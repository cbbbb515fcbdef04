//! Which generated function stands for which written one.
//!
//! It does when its first marks lead to that one's head and it holds code from that one's body. Wrappers, export
//! getters and helpers fail one test or the other.

use std::collections::BTreeMap;
use std::ops::Range;

use super::map::{Map, Mark};
use super::run::Listed;

/// How many of a function's first marks may lead to its head. Others can come first, as for `async` or a parenthesis.
const LEADING_MARKS: usize = 3;

/// How a generated function leads to a written one, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lead {
    /// To the head, from its very start.
    Start,
    /// To the head from near its start, and from its end to somewhere inside.
    Ends,
    /// It holds the whole body and nothing else.
    Body,
    /// By its line and its name.
    Line,
}

/// All that one script holds of one written function.
#[derive(Default, Clone)]
pub(super) struct Trace {
    /// The generated functions that may stand for it, outer ones first.
    pub candidates: Vec<(Lead, usize)>,
    /// The generated functions that lead to its head and nowhere else.
    pub stubs: Vec<usize>,
    /// The marks that lead into its own body, in order.
    pub body: Vec<usize>,
    pub head: Vec<usize>,
}

pub(super) struct Pairing<'m> {
    pub map: &'m Map<'m>,
    pub listed: &'m [Listed],
    /// For each mark, the innermost listed function around it.
    pub holders: Vec<Option<usize>>,
    /// By origin and function.
    pub traces: Vec<Vec<Trace>>,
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

impl<'m> Pairing<'m> {
    pub fn new(map: &'m Map<'m>, listed: &'m [Listed]) -> Self {
        let traces = map.origins.iter().map(|it| vec![Trace::default(); it.source.functions.len()]).collect();
        let mut pairing = Self { map, listed, holders: holders(&map.marks, listed), traces };
        pairing.trace_marks();
        let mut strays = Vec::new();
        for at in (0..listed.len()).filter(|&at| listed[at].is_written()) {
            if let Some((slot, function, lead)) = pairing.by_head(at).or_else(|| pairing.by_body(at)) {
                pairing.traces[slot][function].candidates.push((lead, at));
            } else if let Some((slot, function)) = pairing.as_stub(at) {
                pairing.traces[slot][function].stubs.push(at);
            } else {
                strays.push(at);
            }
        }
        pairing.follow_lines(&strays);
        pairing
    }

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
    fn marks_in(&self, listed: usize) -> Range<usize> {
        let first_from = |offset| self.map.marks.partition_point(|mark| mark.at < offset);
        first_from(self.listed[listed].start)..first_from(self.listed[listed].end)
    }

    /// The mark in force where a listed function starts.
    fn covering_mark(&self, listed: usize) -> Option<&Mark> {
        let (Map { marks, lines, .. }, start) = (self.map, self.listed[listed].start);
        let before = marks[..marks.partition_point(|mark| mark.at <= start)].last();
        before.filter(|mark| lines.line_of(mark.at) == lines.line_of(start))
    }

    /// The origin and the innermost function that a mark leads to, if the map has columns, and whether to its head.
    fn target(&self, mark: &Mark) -> Option<(usize, usize, bool)> {
        let (slot, offset) = mark.origin?;
        let source = self.map.origins.get(slot as usize).filter(|origin| origin.has_columns)?.source;
        let at = source.function_at(offset)?;
        Some((slot as usize, at, offset < source.functions[at].body))
    }

    /// Whether the last mark of `inside` leads into a written function.
    fn ends_in(&self, inside: &Range<usize>, slot: usize, at: usize) -> bool {
        let function = &self.map.origins[slot].source.functions[at];
        let last = self.map.marks[inside.clone()].iter().rev().find_map(|mark| mark.origin);
        last.is_some_and(|last| last.0 as usize == slot && (function.head..=function.end).contains(&last.1))
    }

    fn by_head(&self, listed: usize) -> Option<(usize, usize, Lead)> {
        let inside = self.marks_in(listed);
        let own = inside.clone().take_while(|&mark| self.holders[mark] == Some(listed)).take(LEADING_MARKS);
        // In `__name(() => 1, "one")`, the function's mark is on the call.
        own.map(|mark| &self.map.marks[mark]).chain(self.covering_mark(listed)).find_map(|mark| {
            let (slot, at, is_head) = self.target(mark)?;
            let body = &self.traces[slot][at].body;
            let first_held = body.get(body.partition_point(|&mark| mark < inside.start));
            let holds_body = body.is_empty() || first_held.is_some_and(|mark| inside.contains(mark));
            let lead = if mark.at == self.listed[listed].start { Lead::Start } else { Lead::Ends };
            let fits = is_head && holds_body && (lead == Lead::Start || self.ends_in(&inside, slot, at));
            fits.then_some((slot, at, lead))
        })
    }

    fn by_body(&self, listed: usize) -> Option<(usize, usize, Lead)> {
        let inside = self.marks_in(listed);
        let first = inside.clone().next().filter(|&mark| self.holders[mark] == Some(listed))?;
        let (slot, at, _) = self.target(&self.map.marks[first])?;
        let body = &self.traces[slot][at].body;
        let is_whole = *body.first()? == first && inside.contains(body.last()?) && self.ends_in(&inside, slot, at);
        is_whole.then_some((slot, at, Lead::Body))
    }

    fn as_stub(&self, listed: usize) -> Option<(usize, usize)> {
        // The first mark can be that of a comment above the function.
        let mut targets = self.map.marks[self.marks_in(listed)].iter().skip(1).map(|mark| self.target(mark));
        let first = targets.next()??;
        (first.2 && targets.all(|target| target == Some(first))).then_some((first.0, first.1))
    }

    /// Where a map says no more than the line, takes the function there that has the same name, or the only one.
    fn follow_lines(&mut self, strays: &[usize]) {
        let origins = &self.map.origins;
        let mut by_line: BTreeMap<(usize, u32), Vec<usize>> = BTreeMap::new();
        for &listed in strays {
            if let Some((slot, offset)) = self.covering_mark(listed).and_then(|mark| mark.origin) {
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
}
