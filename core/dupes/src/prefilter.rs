//! Discards the tokens that no clone can contain, which is most of them, before the suffix array is built.
//!
//! This is winnowing (Schleimer, Wilkerson and Aiken, 2003). Every window of `min_tokens` tokens elects the gram (a
//! slightly shorter run) with the lowest hash in it. Equal windows elect equal grams, so the windows around grams
//! elected in two places cover every clone. Neighbouring windows mostly agree, so few grams need comparing.

use std::ops::Range;

use fallow_host::parallel::prelude::*;
use fallow_project::DuplicatesConfig;
use fallow_syntax::Token;

use crate::ranges::merge;
use crate::symbol::Symbol;

/// Any odd number with well-mixed bits will do as the base of the rolling hash.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone, Copy)]
struct Gram {
    /// A collision only keeps more tokens than needed.
    hash: u32,
    file: u32,
    start: u32,
}

/// For each file, the ascending, disjoint ranges of tokens that may be part of a clone.
pub(crate) fn suspect_ranges(files: &[&[Token]], config: &DuplicatesConfig) -> Vec<Vec<Range<usize>>> {
    let slack = (config.min_tokens / 4).min(16);
    let gram_len = config.min_tokens - slack;

    let elect = |(file, tokens): (usize, &&[Token])| {
        let hashes = rolling_hashes(&Vec::from_iter(Symbol::of_each(tokens, config)), gram_len);
        // Elected hashes are low, so only their lower half is evenly spread.
        let gram = |&start: &usize| Gram { hash: hashes[start] as u32, file: file as u32, start: start as u32 };
        lowest_of_each_window(&hashes, slack + 1).iter().map(gram).collect()
    };
    let mut grams = perhaps_repeated(&files.par_iter().enumerate().map(elect).collect::<Vec<_>>());
    grams.sort_unstable_by_key(|gram| gram.hash);

    let mut repeated_starts = vec![Vec::new(); files.len()];
    for gram in grams.chunk_by(|a, b| a.hash == b.hash).filter(|equal| equal.len() > 1).flatten() {
        repeated_starts[gram.file as usize].push(gram.start as usize);
    }
    (repeated_starts.into_par_iter().zip(files))
        .map(|(starts, tokens)| {
            let windows = starts.into_iter().map(|start| start.saturating_sub(slack)..start + config.min_tokens);
            merge(windows.map(|window| window.start..window.end.min(tokens.len())).collect())
        })
        .collect()
}

/// All grams that have an equal, and a few of the others. It spares sorting the rest.
fn perhaps_repeated(by_file: &[Vec<Gram>]) -> Vec<Gram> {
    let all = || by_file.iter().flatten();
    // Each bit is a slot, which tells whether one gram fell into it, and whether another did.
    let mut words = vec![(0u64, 0u64); all().count() / 4 + 1];
    let count = words.len() as u64;
    let slot = |gram: &Gram| (((u64::from(gram.hash) * count) >> 32) as usize, 1u64 << (gram.hash % 61));
    for (word, bit) in all().map(slot) {
        let (once, twice) = &mut words[word];
        *twice |= *once & bit;
        *once |= bit;
    }
    let is_shared = |gram: &&Gram| {
        let (word, bit) = slot(gram);
        words[word].1 & bit != 0
    };
    all().filter(is_shared).copied().collect()
}

/// The hash of every run of `len` symbols.
pub(crate) fn rolling_hashes(symbols: &[Symbol], len: usize) -> Vec<u64> {
    let Some(first) = symbols.get(..len) else { return Vec::new() };
    let push = |hash: u64, symbol: &Symbol| hash.wrapping_add(u64::from(symbol.bits())).wrapping_mul(BASE);
    let oldest_weight = BASE.wrapping_pow(len as u32);
    let mut hash = first.iter().fold(0, push);
    let mut hashes = Vec::with_capacity(symbols.len() - len + 1);
    hashes.push(hash);
    hashes.extend(symbols.iter().zip(&symbols[len..]).map(|(leaving, entering)| {
        hash = push(hash.wrapping_sub(u64::from(leaving.bits()).wrapping_mul(oldest_weight)), entering);
        hash
    }));
    hashes
}

/// The index of the lowest hash (the last of equals) in each window, without repetition.
fn lowest_of_each_window(hashes: &[u64], window: usize) -> Vec<usize> {
    let mut elected: Vec<usize> = Vec::new();
    for last in window - 1..hashes.len() {
        let first = last + 1 - window;
        match elected.last() {
            Some(&lowest) if lowest >= first => elected.extend((hashes[last] <= hashes[lowest]).then_some(last)),
            _ => elected.extend((first..last + 1).rev().min_by_key(|&index| hashes[index])),
        }
    }
    elected
}
