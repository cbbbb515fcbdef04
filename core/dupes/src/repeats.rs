//! The maximal repeats of a text, from its suffix array, cut so that copies are whole units and do not overlap.
//!
//! Suffixes with a common prefix are neighbours in the suffix array, so each repeat is an interval of it. Intervals
//! nest, and one pass over the lengths of common prefixes visits them from the innermost out.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::corpus::Corpus;
use crate::symbol::Symbol;

pub(crate) struct Repeats {
    suffixes: Vec<usize>,
    pub found: Vec<Repeat>,
}

pub(crate) struct Repeat {
    /// The interval of the suffix array.
    suffixes: Range<usize>,
    /// How many symbols were trimmed from the front.
    skipped: usize,
    pub len: usize,
    /// Where the first copy starts.
    pub first: usize,
}

impl Repeat {
    pub fn copies(&self) -> usize {
        self.suffixes.len()
    }
}

impl Repeats {
    /// Where the copies start, in no particular order.
    pub fn starts(&self, repeat: &Repeat) -> impl ExactSizeIterator<Item = usize> {
        self.suffixes[repeat.suffixes.clone()].iter().map(|start| start + repeat.skipped)
    }
}

/// An interval whose end has not been reached yet.
#[derive(Clone, Copy)]
struct Interval {
    start: usize,
    /// The length of the prefix that its suffixes share.
    len: usize,
    /// The symbol before every one of its suffixes, if they agree; then a longer repeat has the same copies.
    preceded_by: Option<Symbol>,
    /// The shortest distance known between two of its suffixes.
    gap: usize,
}

impl Interval {
    fn absorb(&mut self, inner: &Self) {
        self.preceded_by = self.preceded_by.filter(|_| self.preceded_by == inner.preceded_by);
        self.gap = self.gap.min(inner.gap);
    }

    /// A passage repeated back to back n times has n repeats with up to n copies each, and only the shortest, which
    /// spans less than two periods, is news. Skipping the others unseen keeps tables from taking quadratic time.
    fn may_be_clone(&self, min_len: usize) -> bool {
        self.preceded_by.is_none() && self.gap >= min_len && self.len / 2 < self.gap
    }
}

pub(crate) fn find(corpus: &Corpus, min_len: usize) -> Repeats {
    let text = corpus.symbols();
    if text.is_empty() {
        return Repeats { suffixes: Vec::new(), found: Vec::new() };
    }
    let suffixes = suffix_array(text);
    let shared_with_next = ac_library::lcp_array_arbitrary(text, &suffixes);

    let mut found = Vec::new();
    let mut open: Vec<Interval> = Vec::new();
    for (index, shared) in shared_with_next.into_iter().chain([0]).enumerate() {
        if shared < min_len && open.is_empty() {
            continue;
        }
        let preceded_by = suffixes[index].checked_sub(1).map(|before| text[before]);
        let mut inner = Interval { start: index, len: 0, preceded_by, gap: usize::MAX };
        while let Some(mut interval) = open.pop_if(|interval| interval.len > shared) {
            interval.absorb(&inner);
            if interval.may_be_clone(min_len) {
                let mut starts = suffixes[interval.start..=index].to_vec();
                starts.sort_unstable();
                interval.gap = starts.windows(2).map(|pair| pair[1] - pair[0]).fold(usize::MAX, usize::min);
                let runs = trim(corpus, starts[0], interval.len, interval.gap).into_iter();
                found.extend(runs.filter(|kept| kept.len() >= min_len).map(|kept| Repeat {
                    suffixes: interval.start..index + 1,
                    skipped: kept.start,
                    len: kept.len(),
                    first: starts[0] + kept.start,
                }));
            }
            inner = interval;
        }
        match open.last_mut() {
            Some(outer) if outer.len == shared => outer.absorb(&inner),
            _ if shared >= min_len => open.push(Interval { len: shared, ..inner }),
            _ => {}
        }
    }
    Repeats { suffixes, found }
}

fn suffix_array(text: &[Symbol]) -> Vec<usize> {
    let mut alphabet = FxHashMap::default();
    let letters: Vec<i32> = (text.iter())
        .map(|symbol| {
            let next = alphabet.len() as i32;
            *alphabet.entry(symbol).or_insert(next)
        })
        .collect();
    ac_library::suffix_array_manual(&letters, alphabet.len() as i32)
}

/// The parts of the repeat at `start` that are whole units, when its copies are at least `gap` apart.
fn trim(corpus: &Corpus, start: usize, len: usize, gap: usize) -> Vec<Range<usize>> {
    let runs = corpus.whole_runs(start, len, gap);
    // Past one period a repeat starts over, so its runs would be copies of each other.
    if len > gap { Vec::from_iter(runs.into_iter().rev().max_by_key(Range::len)) } else { runs }
}
