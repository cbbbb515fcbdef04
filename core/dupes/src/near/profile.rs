//! A function reduced to what tells how alike it is to another.

use std::cmp::Ordering;

use fallow_project::DuplicatesConfig;
use fallow_syntax::{Token, TokenClass, UnitKind};

use crate::passage::Passage;
use crate::prefilter::rolling_hashes;
use crate::sources::Source;
use crate::symbol::Symbol;

/// How many tokens make a shingle.
const SHINGLE_LEN: usize = 5;
/// The least share of shingles that copies have in common, in percent.
const LEAST_SHAPE: usize = 75;
/// Much code has the shape of other code by chance, so copies must also share this much of their names and literals...
const LEAST_WORDS: usize = 50;
/// ...unless they have this share of shingles in common, and this many of them.
const TELLING_SHAPE: (usize, usize) = (85, 70);

pub(super) struct Profile<'a> {
    pub function: Passage<'a>,
    /// Where its parameters start. What comes before is not compared.
    pub entry: u32,
    /// The hash of every short run of tokens, blind to names and literals. Sorted, and one that recurs gets a new
    /// hash each time.
    pub shingles: Vec<u32>,
    /// Its names and literals, sorted.
    words: Vec<u32>,
}

/// In thousandths.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Likeness {
    pub shape: usize,
    words: usize,
}

impl Likeness {
    pub const FULL: Self = Self { shape: 1000, words: 1000 };
}

impl<'a> Profile<'a> {
    /// Those of the file's functions that are long enough, and have no accepted code in them.
    pub fn all_in(source: &'a Source<'a>, config: &DuplicatesConfig) -> Vec<Self> {
        let starts: Vec<u32> = source.tokens.spans().map(|span| span.start).collect();
        let index_from = |offset: u32| starts.partition_point(|&start| start < offset);
        // Every function lies in a statement, so it is never the first unit.
        (source.tokens.units().array_windows())
            .filter(|[_, unit]| unit.kind == UnitKind::Function)
            .filter_map(|[before, unit]| {
                let is_named = before.kind == UnitKind::Definition && before.entry == unit.entry;
                let start = if is_named { before.start } else { unit.start };
                let tokens = index_from(unit.entry)..index_from(unit.end);
                let function = Passage { source, tokens, bytes: start..unit.end };
                let is_wanted = function.tokens.len() >= config.min_tokens.max(SHINGLE_LEN)
                    && source.accepted_in(function.lines()).next().is_none();
                is_wanted.then(|| Self::new(function, unit.entry))
            })
            .collect()
    }

    fn new(function: Passage<'a>, entry: u32) -> Self {
        let tokens = function.tokens();
        let is_word = |token: &&Token| token.class() != TokenClass::Syntax;
        let mut words: Vec<u32> = tokens.iter().filter(is_word).map(|token| token.value()).collect();
        words.sort_unstable();

        let shape: Vec<Symbol> = tokens.iter().map(|&token| Symbol::shape_of(token)).collect();
        let mut hashes: Vec<u32> = rolling_hashes(&shape, SHINGLE_LEN).iter().map(|hash| (hash >> 32) as u32).collect();
        hashes.sort_unstable();
        let numbered = hashes.chunk_by(u32::eq).flat_map(|equal| equal.iter().zip(0..));
        let mut shingles: Vec<u32> = numbered.map(|(hash, number)| hash.wrapping_add(number)).collect();
        shingles.sort_unstable();
        Self { function, entry, shingles, words }
    }

    /// The fewest shingles that it shares with any copy, which is also the fewest that a copy can have.
    pub fn least_shared(&self) -> usize {
        self.shingles.len() * LEAST_SHAPE / (200 - LEAST_SHAPE)
    }

    /// `None` unless they are alike enough to be copies.
    pub fn likeness(&self, other: &Self) -> Option<Likeness> {
        let shape = dice(&self.shingles, &other.shingles);
        if shape < LEAST_SHAPE * 10 {
            return None;
        }
        let words = dice(&self.words, &other.words);
        let is_telling =
            shape >= TELLING_SHAPE.0 * 10 && self.shingles.len().min(other.shingles.len()) >= TELLING_SHAPE.1;
        (is_telling || words >= LEAST_WORDS * 10).then_some(Likeness { shape, words })
    }
}

/// The share of two sorted lists that both have, in thousandths.
fn dice(a: &[u32], b: &[u32]) -> usize {
    let (mut in_a, mut in_b, mut shared) = (0, 0, 0_u64);
    while in_a < a.len() && in_b < b.len() {
        let order = a[in_a].cmp(&b[in_b]);
        shared += u64::from(order == Ordering::Equal);
        in_a += usize::from(order.is_le());
        in_b += usize::from(order.is_ge());
    }
    (2000 * shared / (a.len() + b.len()).max(1) as u64) as usize
}
