//! Code as its short runs of tokens, which stay the same when it is moved or reformatted.

use fallow_syntax::{Token, TokenClass};
use rustc_hash::FxHashMap;

const RUN_LENGTH: usize = 8;
/// Any odd number with well-mixed bits will do.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
/// Unrelated code is far more often alike in shape than in its words, so a likeness of shape counts this much less.
const SHAPE_DISCOUNT: f64 = 0.2;

/// A token without its name: the same after a rename.
pub(crate) fn shape(token: Token) -> u32 {
    if token.class() == TokenClass::Name { 0 } else { token.value() }
}

/// The hash of each run as it is written, and of its shape.
fn runs(tokens: &[Token]) -> impl ExactSizeIterator<Item = [u64; 2]> {
    let hash = |run: &[Token], value: fn(Token) -> u32| {
        run.iter().fold(0, |hash: u64, &token| (hash.rotate_left(23) ^ u64::from(value(token))).wrapping_mul(MIXER))
    };
    tokens.windows(RUN_LENGTH).map(move |run| [hash(run, Token::value), hash(run, shape)])
}

/// How much more often each run occurs in the changed files than it did.
pub(crate) struct Growth([FxHashMap<u64, i32>; 2]);

impl Growth {
    pub fn new<'t>(before: impl Iterator<Item = &'t [Token]>, after: impl Iterator<Item = &'t [Token]>) -> Self {
        let mut counts: [FxHashMap<u64, i32>; 2] = Default::default();
        for (tokens, step) in before.map(|tokens| (tokens, -1)).chain(after.map(|tokens| (tokens, 1))) {
            for run in runs(tokens) {
                counts.iter_mut().zip(run).for_each(|(counts, hash)| *counts.entry(hash).or_default() += step);
            }
        }
        Self(counts)
    }

    /// Whether the change wrote or copied most of this code, rather than keeping, moving or renaming it.
    pub fn is_added(&self, tokens: &[Token]) -> bool {
        let has_grown = |run: &[u64; 2]| self.0.iter().zip(run).all(|(counts, hash)| counts.get(hash) > Some(&0));
        2 * runs(tokens).filter(has_grown).count() > runs(tokens).len()
    }
}

/// The runs of one function, sorted.
pub(crate) struct Profile([Vec<u64>; 2]);

impl Profile {
    pub fn new(tokens: &[Token]) -> Self {
        let (mut written, mut shapes): (Vec<u64>, Vec<u64>) = runs(tokens).map(|[it, shape]| (it, shape)).unzip();
        written.sort_unstable();
        shapes.sort_unstable();
        Self([written, shapes])
    }

    /// The share of both that they have in common, from 0 to 1.
    pub fn likeness(&self, other: &Self) -> f64 {
        self.shared(other, (self.0[0].len() + other.0[0].len()) as f64 / 2.0)
    }

    /// The share of this one that `other` holds.
    pub fn share_in(&self, other: &Self) -> f64 {
        self.shared(other, self.0[0].len() as f64)
    }

    fn shared(&self, other: &Self, whole: f64) -> f64 {
        let share = |kind: usize| common(&self.0[kind], &other.0[kind]) as f64 / whole.max(1.0);
        share(0).max(share(1) - SHAPE_DISCOUNT)
    }
}

/// How many items two sorted lists both have.
fn common(a: &[u64], b: &[u64]) -> usize {
    let (mut in_a, mut in_b, mut count) = (0, 0, 0);
    while let Some(order) = a.get(in_a).zip(b.get(in_b)).map(|(a, b)| a.cmp(b)) {
        count += usize::from(order.is_eq());
        in_a += usize::from(order.is_le());
        in_b += usize::from(order.is_ge());
    }
    count
}
