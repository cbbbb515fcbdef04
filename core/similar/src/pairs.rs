//! The closest pairs among many vectors. Memory grows with the vectors, never with the pairs.

use std::hash::Hash;

use fallow_host::parallel::prelude::*;
use rustc_hash::FxHashMap;

use crate::vectors::Vector;

/// A family of look-alikes would otherwise fill the list with every pair of its members.
pub(crate) const MOST_PAIRS_OF_ONE: usize = 3;
const FIRST_OF_PLACE: usize = 2;
pub(crate) const MOST_EXACT_COMPARISONS: u64 = 100_000_000;
/// Leaves a choice when some of the closest have their fill of pairs.
const KEPT_FOR_ONE: usize = 4 * MOST_PAIRS_OF_ONE;
/// How many vectors the coarse pass hands on for each.
const SHORTLIST: usize = 128;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Pair {
    pub members: [usize; 2],
    pub similarity: f64,
}

/// Why a close pair is no candidate.
pub(crate) enum Known {
    Nested,
    Clone,
    Related,
}

#[derive(Default)]
pub(crate) struct Pairs {
    /// The closest first.
    pub closest: Vec<Pair>,
    pub nested: usize,
    pub clones: usize,
    pub related: usize,
}

impl Pairs {
    /// The closest `top`, in order, but taking [`FIRST_OF_PLACE`] from each place before more from any.
    pub fn top<P: Eq + Hash>(&self, top: usize, place_of: impl Fn(&Pair) -> P) -> Vec<&Pair> {
        let mut counts: FxHashMap<P, usize> = FxHashMap::default();
        let mut ranked = Vec::from_iter(self.closest.iter().enumerate().map(|(rank, pair)| {
            let count = counts.entry(place_of(pair)).or_default();
            *count += 1;
            (*count > FIRST_OF_PLACE, rank)
        }));
        ranked.sort_unstable();
        ranked.truncate(top);
        ranked.sort_unstable_by_key(|&(_, rank)| rank);
        ranked.into_iter().map(|(_, rank)| &self.closest[rank]).collect()
    }
}

pub(crate) struct Comparison<'a> {
    pub vectors: &'a [&'a Vector],
    /// Each pair has one of the first this many.
    pub subjects: usize,
    pub threshold: f64,
    pub known: &'a (dyn Fn(usize, usize) -> Option<Known> + Sync),
}

impl Comparison<'_> {
    pub fn can_be_exact(&self) -> bool {
        let (all, subjects) = (self.vectors.len() as u64, self.subjects as u64);
        subjects * all - subjects * (subjects + 1) / 2 <= MOST_EXACT_COMPARISONS
    }

    pub fn run(&self, is_exact: bool) -> Pairs {
        let sketches = (!is_exact).then(|| Sketches::of(self.vectors));
        let of_one = |one| match &sketches {
            None => self.partners(one, one + 1..self.vectors.len()),
            Some(sketches) => self.partners(one, sketches.nearest_after(one)),
        };
        let mut all = Pairs::default();
        for found in (0..self.subjects).into_par_iter().map(of_one).collect::<Vec<_>>() {
            all.closest.extend(found.closest);
            all.nested += found.nested;
            all.clones += found.clones;
            all.related += found.related;
        }
        all.closest.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        let mut counts = vec![0; self.vectors.len()];
        all.closest.retain(|pair| {
            let has_room = pair.members.iter().all(|&member| counts[member] < MOST_PAIRS_OF_ONE);
            pair.members.iter().for_each(|&member| counts[member] += usize::from(has_room));
            has_room
        });
        all
    }

    fn partners(&self, one: usize, others: impl IntoIterator<Item = usize>) -> Pairs {
        let mut found = Pairs::default();
        for other in others {
            let similarity = self.vectors[one].similarity(self.vectors[other]);
            if similarity < self.threshold {
                continue;
            }
            match (self.known)(one, other) {
                Some(Known::Nested) => found.nested += 1,
                Some(Known::Clone) => found.clones += 1,
                Some(Known::Related) => found.related += 1,
                None => {
                    let rank = found.closest.partition_point(|pair| pair.similarity >= similarity);
                    found.closest.insert(rank, Pair { members: [one, other], similarity });
                    found.closest.truncate(KEPT_FOR_ONE);
                }
            }
        }
        found
    }
}

/// A bit for each dimension of each vector: whether it is above the mean. Close vectors differ in few.
struct Sketches {
    /// For each 64 dimensions, the word of every vector. Laid out so, many vectors are compared in one instruction.
    planes: Vec<Vec<u64>>,
    count: usize,
}

impl Sketches {
    fn of(vectors: &[&Vector]) -> Self {
        let mut sums = vec![0_i64; vectors.first().map_or(0, |first| first.values.len())];
        for vector in vectors {
            sums.iter_mut().zip(&vector.values).for_each(|(sum, &value)| *sum += i64::from(value));
        }
        let is_high = |(&value, &sum): (&i16, &i64)| i64::from(value) * vectors.len() as i64 > sum;
        let plane = |(at, sums): (usize, &[i64])| {
            let bits = |vector: &&Vector| {
                vector.values[at * 64..].iter().zip(sums).fold(0, |word, pair| word << 1 | u64::from(is_high(pair)))
            };
            vectors.iter().map(bits).collect()
        };
        Self { planes: sums.chunks(64).enumerate().map(plane).collect(), count: vectors.len() }
    }

    /// The [`SHORTLIST`] among the vectors after `one`, in their order.
    fn nearest_after(&self, one: usize) -> Vec<usize> {
        let mut distances = vec![0_u64; self.count - one - 1];
        for plane in &self.planes {
            let ours = plane[one];
            for (distance, theirs) in distances.iter_mut().zip(&plane[one + 1..]) {
                *distance += u64::from((ours ^ theirs).count_ones());
            }
        }
        let (mut nearest, mut too_far) = (Vec::with_capacity(2 * SHORTLIST), u64::MAX);
        let cut = |nearest: &mut Vec<(u64, usize)>| {
            nearest.select_nth_unstable(SHORTLIST - 1);
            nearest.truncate(SHORTLIST);
            nearest[SHORTLIST - 1].0
        };
        for (distance, other) in distances.into_iter().zip(one + 1..) {
            if distance < too_far {
                nearest.push((distance, other));
                if nearest.len() == 2 * SHORTLIST {
                    too_far = cut(&mut nearest);
                }
            }
        }
        if nearest.len() > SHORTLIST {
            cut(&mut nearest);
        }
        let mut others = Vec::from_iter(nearest.into_iter().map(|(_, other)| other));
        others.sort_unstable();
        others
    }
}
