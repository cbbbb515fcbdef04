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

    let mut grams: Vec<Gram> = (files.par_iter().enumerate())
        .flat_map_iter(|(file, tokens)| {
            let symbols: Vec<Symbol> = tokens.iter().map(|&token| Symbol::of(token, config)).collect();
            let hashes = rolling_hashes(&symbols, gram_len);
            // Elected hashes are low, so only their lower half is evenly spread.
            (lowest_of_each_window(&hashes, slack + 1).into_iter()).map(move |start| Gram {
                hash: hashes[start] as u32,
                file: file as u32,
                start: start as u32,
            })
        })
        .collect();
    grams.par_sort_unstable_by_key(|gram| gram.hash);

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
