//! A vector for each function, from the cache or else from the model.

use fallow_host::{Error, ErrorCode};
use fallow_project::Project;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::cache::Cache;
use crate::{EmbeddingModel, Function, VectorCacheCounts};

/// The length of every vector. Whole numbers give the same scores on every engine, and two such multiply within 32 bits.
const LENGTH: f64 = i16::MAX as f64;
const FIRST_CHUNK: usize = 128;
/// A chunk grows until it takes about this long: each one starts the model anew, and is saved when it is done.
const CHUNK_MS: f64 = 3000.0;

pub trait Embedder: Sync {
    fn model(&self) -> &EmbeddingModel;

    /// One for each text, in order.
    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, Error>;
}

#[derive(Deserialize)]
pub struct Embedding {
    pub vector: Vec<f32>,
    /// The model read only the start of the text.
    pub is_cut: bool,
}

pub(crate) struct Vector {
    pub values: Box<[i16]>,
    pub is_cut: bool,
}

impl Vector {
    pub fn new(Embedding { vector, is_cut }: Embedding) -> Self {
        let length = vector.iter().map(|&value| f64::from(value) * f64::from(value)).sum::<f64>().sqrt();
        Self {
            values: vector.iter().map(|&value| (f64::from(value) / length * LENGTH).round() as i16).collect(),
            is_cut,
        }
    }

    /// The cosine, to three decimals.
    pub fn similarity(&self, other: &Self) -> f64 {
        // In blocks of a fixed size, this compiles to the processor's multiply-and-add of 16-bit lanes.
        let ((ours, our_rest), (theirs, their_rest)) =
            (self.values.as_chunks::<128>(), other.values.as_chunks::<128>());
        let product =
            ours.iter().zip(theirs).map(|(a, b)| dot(a, b)).fold(dot(our_rest, their_rest), i32::wrapping_add);
        let thousandths = f64::from(product) * (1000.0 / (LENGTH * LENGTH));
        f64::from((thousandths + 1000.5) as i32 - 1000) / 1000.0
    }
}

#[inline(always)]
fn dot(one: &[i16], other: &[i16]) -> i32 {
    one.iter().zip(other).fold(0, |sum, (&a, &b)| sum.wrapping_add(i32::from(a) * i32::from(b)))
}

/// Stands for a text and a model.
pub(crate) type Key = u128;

pub(crate) struct Vectors<'a> {
    project: &'a Project,
    embedder: &'a dyn Embedder,
    cache: Option<Cache<'a>>,
    known: FxHashMap<Key, Vector>,
}

impl<'a> Vectors<'a> {
    pub fn open(project: &'a Project, embedder: &'a dyn Embedder, warnings: &mut Vec<String>) -> Self {
        let mut cache = Cache::open(project, warnings);
        let known = cache.as_mut().map(Cache::load).unwrap_or_default();
        Self { project, embedder, cache, known }
    }

    pub fn of(&self, function: &Function) -> Option<&Vector> {
        self.known.get(&self.key(function))
    }

    /// Embeds the functions that have no vector, in order. Once `deadline_ms` has passed it leaves the rest to a later
    /// run, provided that the cache keeps what is done.
    pub fn fill(&mut self, functions: &[&Function], deadline_ms: Option<f64>) -> Result<VectorCacheCounts, Error> {
        let mut missing = Vec::from_iter(functions.iter().map(|it| (self.key(it), it.text.as_str())));
        missing.retain(|(key, _)| !self.known.contains_key(key));
        let misses = missing.len();
        let mut seen = FxHashSet::default();
        missing.retain(|&(key, _)| seen.insert(key));

        let (host, mut rest, mut size) = (&self.project.host, missing.as_slice(), FIRST_CHUNK);
        while !rest.is_empty() {
            if let Some(progress) = &self.project.progress {
                progress("embed", missing.len() - rest.len(), missing.len());
            }
            let (started_ms, chunk) = (host.clock_ms(), rest.split_off(..size.min(rest.len())).unwrap_or_default());
            self.embed(chunk)?;
            let now_ms = host.clock_ms();
            if deadline_ms.is_some_and(|deadline| now_ms >= deadline) && self.is_saving() {
                break;
            }
            size = if now_ms - started_ms < CHUNK_MS { size.saturating_mul(2) } else { size };
        }
        Ok(VectorCacheCounts { is_enabled: self.cache.is_some(), hits: functions.len() - misses, misses })
    }

    /// Lets the cache forget all vectors but those of `functions`.
    pub fn tidy(&mut self, functions: &[&Function]) {
        let mut live = Vec::from_iter(functions.iter().map(|function| self.key(function)));
        live.sort_unstable();
        live.dedup();
        let live = Vec::from_iter(live.into_iter().filter_map(|key| Some((key, self.known.get(&key)?))));
        if let Some(cache) = &mut self.cache {
            cache.compact(&live, self.known.len());
        }
    }

    pub fn warning(&self) -> Option<String> {
        self.cache.as_ref()?.failure.clone()
    }

    fn is_saving(&self) -> bool {
        self.cache.as_ref().is_some_and(|cache| cache.failure.is_none())
    }

    fn embed(&mut self, chunk: &[(Key, &str)]) -> Result<(), Error> {
        let embeddings = self.embedder.embed(&Vec::from_iter(chunk.iter().map(|&(_, text)| text)))?;
        let dimensions = self.embedder.model().dimensions;
        if embeddings.len() != chunk.len() || embeddings.iter().any(|it| it.vector.len() != dimensions) {
            return Err(Error::new(ErrorCode::ModelUnavailable, "the model's vectors do not fit its set-up")
                .with_help(crate::setup::HOW_TO_SET_UP));
        }
        self.known.extend(chunk.iter().map(|&(key, _)| key).zip(embeddings.into_iter().map(Vector::new)));
        if let Some(cache) = &mut self.cache {
            cache.add(&Vec::from_iter(chunk.iter().map(|(key, _)| (*key, &self.known[key]))));
        }
        Ok(())
    }

    fn key(&self, function: &Function) -> Key {
        xxh3_128_with_seed(function.text.as_bytes(), xxh3_64(self.embedder.model().sha256.as_bytes()))
    }
}
