//! The id of a candidate: `sc:`, then a part for each function and one for the model.
//!
//! It needs no search to be looked up again, and tells which of the three has changed.

use std::fmt;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{EmbeddingModel, Function};

const PREFIX: &str = "sc:";
const FUNCTION_DIGITS: usize = 12;
const MODEL_DIGITS: usize = 8;

/// Comes from a function's name and text, so it survives a move and any edit around it.
#[derive(Clone, Copy)]
pub(crate) struct FunctionKey {
    content: u64,
    /// From its content and its file, for use where several functions have the same content.
    placed: u64,
    has_copies: bool,
}

impl FunctionKey {
    pub fn of(name: &str, source: &str) -> Self {
        let add_line = |hash, line: &str| xxh3_64_with_seed(line.trim().as_bytes(), hash);
        Self { content: source.lines().fold(xxh3_64(name.as_bytes()), add_line), placed: 0, has_copies: false }
    }

    fn part(self) -> u64 {
        shorten(if self.has_copies { self.placed } else { self.content })
    }

    /// An id stays good when a copy of its function appears or goes.
    pub fn answers_to(self, part: u64) -> bool {
        [self.content, self.placed].map(shorten).contains(&part)
    }
}

fn shorten(hash: u64) -> u64 {
    hash >> (64 - 4 * FUNCTION_DIGITS)
}

pub(crate) fn tell_copies_apart(functions: &mut [Function]) {
    let (mut copies, mut in_file) = (FxHashMap::<_, u64>::default(), FxHashMap::<_, u64>::default());
    for Function { key, module, path, .. } in functions.iter_mut() {
        *copies.entry(key.content).or_default() += 1;
        let earlier = in_file.entry((*module, key.content)).or_default();
        key.placed = xxh3_64_with_seed(path.as_bytes(), key.content.wrapping_add(*earlier));
        *earlier += 1;
    }
    for Function { key, .. } in functions {
        key.has_copies = copies[&key.content] > 1;
    }
}

pub(crate) struct CandidateId {
    pub functions: [u64; 2],
    model: String,
}

impl CandidateId {
    pub fn new(pair: [&Function; 2], model: &EmbeddingModel) -> Self {
        let mut functions = pair.map(|function| function.key.part());
        functions.sort_unstable();
        Self { functions, model: model.sha256.chars().take(MODEL_DIGITS).collect() }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let parts = <[&str; 3]>::try_from(Vec::from_iter(text.strip_prefix(PREFIX)?.split('-'))).ok()?;
        let function = |part| u64::from_str_radix(part, 16).ok();
        (parts.map(str::len) == [FUNCTION_DIGITS, FUNCTION_DIGITS, MODEL_DIGITS] && parts[0] != parts[1])
            .then_some(Self { functions: [function(parts[0])?, function(parts[1])?], model: parts[2].to_owned() })
    }

    pub fn is_of(&self, model: &EmbeddingModel) -> bool {
        model.sha256.starts_with(&self.model)
    }
}

impl fmt::Display for CandidateId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [one, other] = self.functions;
        write!(f, "{PREFIX}{one:0FUNCTION_DIGITS$x}-{other:0FUNCTION_DIGITS$x}-{}", self.model)
    }
}
