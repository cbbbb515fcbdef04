//! Finds functions that are alike in meaning, by their embeddings.
//!
//! `functions` chooses what is compared and `words` says what a model reads of each. `vectors` has an [`Embedder`] turn
//! that into numbers, through `cache`. `pairs` finds the closest, less those that `clones` and `kin` explain.
//! No model runs in this crate: `program` starts `fallow-embedder`, with the model that `setup` chose.

mod cache;
mod clones;
pub mod effects;
mod functions;
mod id;
mod kin;
mod pairs;
mod program;
mod report;
mod search;
pub mod setup;
#[cfg(test)]
mod tests;
mod vectors;
mod words;

pub use cache::clear_cache;
pub use functions::Function;
pub use program::Program;
pub use report::*;
pub use search::{Options, Reproduced, Search};
pub use vectors::{Embedder, Embedding};
