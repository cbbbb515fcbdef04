//! Chooses the repeats worth reporting.
//!
//! One piece of copied code yields many repeats, since each subset of its copies shares a little more. They are taken
//! in the order of what they would save, and one is kept only if it says something that those before it did not.

use std::cmp::Reverse;

use fallow_findings::Comments;
use fallow_project::DuplicatesConfig;

use crate::corpus::Corpus;
use crate::groups::{CloneInstance, Copies};
use crate::repeats::{Repeat, Repeats};

pub(crate) fn clone_groups(
    corpus: &Corpus,
    repeats: &Repeats,
    config: &DuplicatesConfig,
    comments: &Comments,
) -> Vec<Copies> {
    let mut candidates: Vec<&Repeat> = repeats.found.iter().collect();
    candidates.sort_by_key(|repeat| (Reverse(repeat.len * (repeat.copies() - 1)), repeat.first, repeat.len));

    // For each symbol, the most copies that a kept group containing it has.
    let mut reported = vec![0_u32; corpus.symbols().len()];
    let mut groups = Vec::new();
    for repeat in candidates {
        let copies = repeat.copies() as u32;
        let is_news = |start: usize| {
            let unreported = reported[start..][..repeat.len].iter().filter(|&&known| known < copies).count();
            unreported >= config.min_tokens || unreported > repeat.len / 2
        };
        if !repeats.starts(repeat).any(is_news) {
            continue;
        }
        let mut starts: Vec<usize> = repeats.starts(repeat).collect();
        starts.sort_unstable();
        let instances: Vec<_> = starts
            .iter()
            .filter_map(|&start| CloneInstance::unless_suppressed(corpus, comments, start, repeat.len))
            .collect();
        // A suppressed clone counts as reported, or its parts would be reported in its place.
        if instances.len() > 1 {
            let group = Copies::new(instances, &corpus.symbols()[repeat.first..][..repeat.len]);
            if group.line_count < config.min_lines || (config.skip_local && group.spread == 0) {
                continue;
            }
            groups.push(group);
        }
        for start in starts {
            for known in &mut reported[start..][..repeat.len] {
                *known = copies.max(*known);
            }
        }
    }
    groups
}
