//! Finds functions that were copied and then edited.
//!
//! Functions are lined up from the longest to the shortest, and each joins the group of the earlier one that it is
//! most like. Each makes a limited number of comparisons, so the work grows with the code and not with its square.

mod index;
mod profile;

use std::cmp::Reverse;
use std::ops::Range;

use fallow_findings::Comments;
use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_project::DuplicatesConfig;
use rustc_hash::FxHashMap;

use crate::groups::{Copies, fingerprint};
use crate::sources::Source;
use crate::symbol::Symbol;
use index::Index;
use profile::{Likeness, Profile};

/// For one function.
const MOST_COMPARISONS: usize = 200;

/// Adds to `groups` the near misses that say more than those do, in place of the exact clones inside them. Returns how
/// many comparisons the limit stopped.
pub(crate) fn add_groups(
    groups: &mut Vec<Copies>,
    sources: &[Source],
    config: &DuplicatesConfig,
    comments: &Comments,
) -> usize {
    let mut profiles: Vec<Profile> =
        sources.par_iter().flat_map_iter(|source| Profile::all_in(source, config)).collect();
    profiles.par_sort_by(|a, b| (b.shingles.len(), &a.shingles).cmp(&(a.shingles.len(), &b.shingles)));
    let index = Index::new(&profiles);
    let searches: Vec<Search> =
        (0..profiles.len()).into_par_iter().map(|number| search(&profiles, &index, number)).collect();

    let mut covered = Covered::default();
    groups.iter().for_each(|group| covered.add(group));
    let mut near_misses = Vec::new();
    for mut cluster in clusters(&profiles, &searches) {
        let longest = Symbol::of_each(cluster.members[0].function.tokens(), config).map(Symbol::bits);
        // The last number keeps it apart from an exact clone of that function.
        let fingerprint = fingerprint(longest.chain([0]));
        cluster.members.sort_by_key(|member| (member.function.source.path, member.function.bytes.start));
        cluster.members.dedup_by(|inner, outer| inner.function.overlaps(&outer.function));
        if cluster.members.iter().all(|member| covered.has(member, cluster.members.len())) {
            continue;
        }
        let passages = cluster.members.iter().map(|member| member.function.clone()).collect();
        let group = Copies::unless_suppressed(passages, fingerprint, comments);
        if let Some(mut group) = group.filter(|group| group.is_wanted(config)) {
            group.similarity = Some(cluster.weakest_link as f64 / 1000.0);
            near_misses.push(group);
        }
        cluster.members.iter().for_each(|member| covered.add_function(member, cluster.members.len()));
    }
    drop_contained(groups, &near_misses);
    groups.append(&mut near_misses);
    searches.iter().map(|search| search.skipped).sum()
}

/// Merging the functions removes what they share word for word too.
fn drop_contained(exact: &mut Vec<Copies>, near_misses: &[Copies]) {
    let mut by_file: FxHashMap<&SlashPath, Vec<&Copies>> = FxHashMap::default();
    for group in near_misses {
        group.files().into_iter().for_each(|file| by_file.entry(file).or_default().push(group));
    }
    exact.retain(|group| !by_file.get(&group.instances[0].file).into_iter().flatten().any(|it| it.contains(group)));
}

struct Search {
    /// The earlier function that it is most like.
    best: Option<(Likeness, Reverse<usize>)>,
    /// Counted only when none was found, and no further than the limit again.
    skipped: usize,
}

fn search(profiles: &[Profile], index: &Index, number: usize) -> Search {
    let mut candidates = index.candidates(number);
    let mut best = None;
    for other in candidates.by_ref().take(MOST_COMPARISONS) {
        let likeness = profiles[number].likeness(&profiles[other]);
        best = best.max(likeness.map(|likeness| (likeness, Reverse(other))));
        if likeness == Some(Likeness::FULL) {
            break;
        }
    }
    Search { best, skipped: if best.is_none() { candidates.take(MOST_COMPARISONS).count() } else { 0 } }
}

struct Cluster<'a> {
    /// The longest first.
    members: Vec<&'a Profile<'a>>,
    weakest_link: usize,
}

/// Those with the longest functions come first, and so before the clusters of functions inside those.
fn clusters<'a>(profiles: &'a [Profile<'a>], searches: &[Search]) -> Vec<Cluster<'a>> {
    let mut clusters: Vec<Cluster> = Vec::new();
    let mut cluster_of: Vec<usize> = Vec::with_capacity(profiles.len());
    for (profile, search) in profiles.iter().zip(searches) {
        if let Some((likeness, Reverse(other))) = search.best {
            let cluster = &mut clusters[cluster_of[other]];
            cluster.members.push(profile);
            cluster.weakest_link = cluster.weakest_link.min(likeness.shape);
            cluster_of.push(cluster_of[other]);
        } else {
            cluster_of.push(clusters.len());
            clusters.push(Cluster { members: vec![profile], weakest_link: Likeness::FULL.shape });
        }
    }
    clusters.retain(|cluster| cluster.members.len() > 1);
    clusters
}

/// For each file, the bytes that are in a group, with that group's number of copies.
#[derive(Default)]
struct Covered(FxHashMap<SlashPath, Vec<(Range<u32>, usize)>>);

impl Covered {
    fn add(&mut self, group: &Copies) {
        for instance in &group.instances {
            self.0.entry(instance.file.clone()).or_default().push((instance.bytes.clone(), group.instances.len()));
        }
    }

    fn add_function(&mut self, Profile { function, .. }: &Profile, copies: usize) {
        self.0.entry(function.source.path.clone()).or_default().push((function.bytes.clone(), copies));
    }

    fn has(&self, Profile { function, entry, .. }: &Profile, copies: usize) -> bool {
        let mut known = self.0.get(function.source.path).into_iter().flatten();
        known.any(|(bytes, known)| *known >= copies && bytes.start <= *entry && function.bytes.end <= bytes.end)
    }
}
