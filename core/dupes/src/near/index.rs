//! Names the few functions that another is worth comparing with.
//!
//! This is prefix filtering. With all shingles in one order, rarest first, two
//! functions that share most of theirs must share one of the first few, so only those are indexed.

use fallow_host::parallel::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::profile::Profile;

pub(super) struct Index<'a> {
    profiles: &'a [Profile<'a>],
    /// For each function its rarest shingles, without those that it alone has.
    prefixes: Vec<Vec<u32>>,
    /// For each shingle the functions that have it in their prefix, ascending.
    holders: FxHashMap<u32, Vec<u32>>,
}

impl<'a> Index<'a> {
    /// `profiles` must go from the longest to the shortest.
    pub fn new(profiles: &'a [Profile<'a>]) -> Self {
        let mut counts: FxHashMap<u32, u32> = FxHashMap::default();
        for &shingle in profiles.iter().flat_map(|profile| &profile.shingles) {
            *counts.entry(shingle).or_default() += 1;
        }
        let prefix = |profile: &Profile| {
            let mut counted: Vec<_> = profile.shingles.iter().map(|shingle| (counts[shingle], *shingle)).collect();
            counted.sort_unstable();
            counted.truncate(counted.len() + 1 - profile.least_shared());
            counted.into_iter().filter(|&(count, _)| count > 1).map(|(_, shingle)| shingle).collect()
        };
        let prefixes: Vec<Vec<u32>> = profiles.par_iter().map(prefix).collect();
        let mut holders: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
        for (number, prefix) in prefixes.iter().enumerate() {
            prefix.iter().for_each(|&shingle| holders.entry(shingle).or_default().push(number as u32));
        }
        Self { profiles, prefixes, holders }
    }

    /// The earlier functions that may be copies of this one, each once: by the rarest shingle shared, then by length.
    pub fn candidates(&self, number: usize) -> impl Iterator<Item = usize> {
        let profile = &self.profiles[number];
        let is_short_enough = |&other: &usize| self.profiles[other].least_shared() <= profile.shingles.len();
        let earlier_holders = move |shingle: &u32| {
            let holders = &self.holders[shingle];
            let earlier = &holders[..holders.partition_point(|&other| (other as usize) < number)];
            earlier.iter().rev().map(|&other| other as usize).take_while(is_short_enough)
        };
        let mut seen = FxHashSet::default();
        (self.prefixes[number].iter().flat_map(earlier_holders))
            .filter(move |&other| seen.insert(other) && !self.profiles[other].function.overlaps(&profile.function))
    }
}
