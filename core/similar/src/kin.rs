//! Pairs that use the same words by design: opposites, a function and its caller, and members that fill one role.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::Function;
use crate::words::words;

/// From this many members of one name on, such as `render` or `constructor`, the name is that of a role.
const MEMBERS_OF_ROLE: usize = 4;
const OPPOSITES: &str = "above/below add/remove after/before backward/forward bottom/top close/open decode/encode \
    decrypt/encrypt deserialize/serialize disable/enable down/up end/start export/import first/last from/to get/set \
    height/width hide/show horizontal/vertical in/out left/right max/min next/previous private/public read/write \
    redo/undo x/y";

/// What tells a function's kin, as hashes.
pub(crate) struct Kinship {
    name: u64,
    words: u64,
    /// If its name has a word with an opposite: the words in any order, with opposites made equal.
    stem: Option<u64>,
    /// The names that it calls, sorted.
    calls: Vec<u64>,
    fills_role: bool,
}

impl Kinship {
    /// `before` is the token that precedes the function, and `code` are its own.
    pub fn new(name: &str, before: &str, code: &[&str]) -> Self {
        let words = words(name);
        let pair_of = |word: &String| OPPOSITES.split(' ').find(|pair| pair.split('/').any(|pole| pole == word));
        let stem = words.iter().map(|word| hash(pair_of(word).unwrap_or(word))).fold(0, u64::wrapping_add);
        let called = code.windows(4).filter_map(|tokens| match *tokens {
            ["this", ".", name, "("] => Some(name),
            [_, before, name, "("] if !matches!(before, "." | "?." | "function") => Some(name),
            _ => None,
        });
        let mut calls = Vec::from_iter(called.map(hash));
        calls.sort_unstable();
        calls.dedup();
        Self {
            name: hash(name),
            words: hash(&words.join(" ")),
            stem: words.iter().any(|word| pair_of(word).is_some()).then_some(stem),
            calls,
            // A method's text starts after its name, and that of a property's value after the colon.
            fills_role: before == name || before == ":",
        }
    }

    pub fn joins(&self, other: &Self) -> bool {
        if self.name == other.name {
            return self.fills_role && other.fills_role;
        }
        let are_opposites = self.stem.is_some() && self.stem == other.stem && self.words != other.words;
        are_opposites || self.calls.binary_search(&other.name).is_ok() || other.calls.binary_search(&self.name).is_ok()
    }
}

/// Leaves a role only to the members whose name is common in the project.
pub(crate) fn settle_roles(functions: &mut [Function]) {
    let mut members: FxHashMap<u64, usize> = FxHashMap::default();
    for Function { kinship, .. } in functions.iter() {
        *members.entry(kinship.name).or_default() += usize::from(kinship.fills_role);
    }
    for Function { kinship, .. } in functions {
        kinship.fills_role &= members[&kinship.name] >= MEMBERS_OF_ROLE;
    }
}

fn hash(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}
