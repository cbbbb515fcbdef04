//! Chooses the repeats worth reporting.
//!
//! One piece of copied code yields many repeats, since each subset of its copies shares a little more. They are taken
//! in the order of what they would save, and one is kept only if it says something that those before it did not.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fallow_findings::Comments;
use fallow_project::DuplicatesConfig;
use fallow_syntax::TokenClass;

use crate::corpus::Corpus;
use crate::groups::{Copies, fingerprint};
use crate::repeats::{Repeat, Repeats};

pub(crate) fn clone_groups(
    corpus: &Corpus,
    repeats: &Repeats,
    config: &DuplicatesConfig,
    comments: &Comments,
) -> Vec<Copies> {
    let mut candidates: Vec<&Repeat> = repeats.found.iter().collect();
    candidates.sort_by_key(|repeat| (Reverse(repeat.len * (repeat.copies() - 1)), repeat.first, repeat.len));

    let mut reported = Reported { copies: vec![0; corpus.symbols().len()], min_tokens: config.min_tokens };
    let mut groups = Vec::new();
    for repeat in candidates {
        if !reported.lacks(repeats.starts(repeat), repeat.len) {
            continue;
        }
        for (pattern, starts) in by_name_pattern(corpus, repeats, repeat, config) {
            if starts.len() < 2 || !reported.lacks(starts.iter().copied(), repeat.len) {
                continue;
            }
            let symbols = corpus.symbols()[repeat.first..][..repeat.len].iter().map(|symbol| symbol.bits());
            let passages = starts.iter().map(|&start| corpus.passage(start, repeat.len)).collect();
            // A suppressed clone counts as reported, or its parts would be reported in its place.
            if let Some(group) = Copies::unless_suppressed(passages, fingerprint(symbols.chain(pattern)), comments) {
                if !group.is_wanted(config) {
                    continue;
                }
                groups.push(group);
            }
            reported.add(&starts, repeat.len);
        }
    }
    groups
}

/// The starts of the copies, ascending; parted by how they use names where renaming must be one to one.
fn by_name_pattern(
    corpus: &Corpus,
    repeats: &Repeats,
    repeat: &Repeat,
    config: &DuplicatesConfig,
) -> BTreeMap<Vec<u32>, Vec<usize>> {
    let is_strict = config.normalization.consistent_identifiers == Some(true) && config.lets_differ(TokenClass::Name);
    let mut starts: Vec<usize> = repeats.starts(repeat).collect();
    starts.sort_unstable();
    let mut parts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for start in starts {
        let pattern = if is_strict { corpus.passage(start, repeat.len).name_pattern() } else { Vec::new() };
        parts.entry(pattern).or_default().push(start);
    }
    parts
}

struct Reported {
    /// For each symbol, the most copies that a kept group containing it has.
    copies: Vec<u32>,
    min_tokens: usize,
}

impl Reported {
    /// Whether much of some copy is in no group with as many copies.
    fn lacks(&self, mut starts: impl ExactSizeIterator<Item = usize>, len: usize) -> bool {
        let copies = starts.len() as u32;
        starts.any(|start| {
            let unreported = self.copies[start..][..len].iter().filter(|&&known| known < copies).count();
            unreported >= self.min_tokens || unreported > len / 2
        })
    }

    fn add(&mut self, starts: &[usize], len: usize) {
        for &start in starts {
            for known in &mut self.copies[start..][..len] {
                *known = (starts.len() as u32).max(*known);
            }
        }
    }
}
