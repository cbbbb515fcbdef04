//! Scores every chunk against a query: by BM25 over its text, and by how well its symbol's name fits.

use oxc_index::IndexVec;

use super::corpus::{Corpus, Field, FileTerms};
use super::k;
use super::query::{Concept, Query};
use super::terms::Term;
use crate::FileId;

pub struct Scores {
    /// For each chunk of the corpus.
    pub chunks: Vec<ChunkScore>,
    /// BM25 of each file as a whole.
    pub files: IndexVec<FileId, f32>,
    /// How much each concept of the query tells.
    pub rarities: Vec<f32>,
}

#[derive(Default, Clone, Copy)]
pub struct ChunkScore {
    pub text: f32,
    /// The share of the query that the symbol's name holds, with those of its owners.
    pub query_in_name: f32,
    /// How many parts of the name are in the query.
    pub name_parts: f32,
}

impl Scores {
    pub fn new(corpus: &Corpus, query: &Query) -> Self {
        let mut scores = Self::zero(corpus);
        let rarities: Vec<f32> = query.concepts.iter().map(|it| rarity(corpus, it.variants[0].0)).collect();
        let simple = query.concepts.iter().zip(&rarities).filter(|(concept, _)| !concept.is_compound);
        let whole: f32 = simple.map(|(_, rarity)| rarity).sum();
        let mut best = Vec::new();
        for (concept, &own) in query.concepts.iter().zip(&rarities) {
            // A rare synonym of a common word says no more than that word.
            let weigh = |&(term, weight): &(Term, f32)| Variant { term, weight, rarity: rarity(corpus, term).min(own) };
            let variants: Vec<Variant> = concept.variants.iter().map(weigh).collect();
            for (id, file) in corpus.files.iter_enumerated() {
                best.clear();
                scores.files[id] += variants.iter().map(|it| it.score(corpus, file, &mut best)).fold(0.0, f32::max);
                scores.add(concept, own / whole, file, &best);
            }
        }
        Self { rarities, ..scores }
    }

    fn zero(corpus: &Corpus) -> Self {
        let files = IndexVec::from_vec(vec![0.0; corpus.files.len()]);
        Self { chunks: vec![ChunkScore::default(); corpus.chunk_count], files, rarities: Vec::new() }
    }

    fn add(&mut self, concept: &Concept, share: f32, file: &FileTerms, best: &[ChunkScore]) {
        for (sum, found) in self.chunks[file.first_chunk..].iter_mut().zip(best) {
            sum.text += found.text;
            if !concept.is_compound {
                sum.query_in_name += share * found.query_in_name;
                sum.name_parts += found.name_parts;
            }
        }
    }
}

struct Variant {
    term: Term,
    weight: f32,
    rarity: f32,
}

impl Variant {
    /// Gives the score of the whole file, and raises `best`, that of each of its chunks, to what this term earns.
    fn score(&self, corpus: &Corpus, file: &FileTerms, best: &mut Vec<ChunkScore>) -> f32 {
        let in_path = match () {
            () if file.name.contains(&self.term) => k("fname", 2.0),
            () if file.folders.contains(&self.term) => k("folder", 0.7),
            () => 0.0,
        };
        let postings = file.postings(self.term);
        if postings.is_empty() && in_path == 0.0 {
            return 0.0;
        }
        let earned = |count: f32| self.weight * self.rarity * count / (count + k("k1", 1.5));
        best.resize(file.chunks.len(), ChunkScore::default());
        best.iter_mut().for_each(|chunk| chunk.text = chunk.text.max(earned(in_path)));
        let mut in_file = 0.0;
        for posting in postings {
            let count = |field: Field| f32::from(posting.counts[field as usize]);
            let (in_name, in_owner) = (count(Field::Name).min(1.0), count(Field::Owner).min(1.0));
            let in_text = k("doc", 2.0) * count(Field::Doc) + count(Field::Code);
            let length = file.chunks[posting.chunk as usize].length as f32 / corpus.mean_chunk_length;
            let in_names = k("name", 3.0) * in_name + k("owner", 1.0) * in_owner;
            let chunk = &mut best[posting.chunk as usize];
            chunk.text = chunk.text.max(earned(in_path + in_names + in_text / dilution(length, k("b", 0.5))));
            chunk.query_in_name = chunk.query_in_name.max(self.weight * in_name.max(in_owner * 0.5));
            chunk.name_parts = chunk.name_parts.max(self.weight * in_name);
            in_file += in_text + k("name", 3.0) * in_name;
        }
        earned(k("fpath", 2.0) * in_path + in_file / dilution(file.length as f32 / corpus.mean_file_length, k("fb", 0.75)))
    }
}

/// `length` is in means.
fn dilution(length: f32, strength: f32) -> f32 {
    1.0 - strength + strength * length
}

/// Inverse document frequency, over files: a word that fills one file still tells that file from the others.
fn rarity(corpus: &Corpus, term: Term) -> f32 {
    let holders = corpus.files.iter().filter(|file| file.holds(term)).count() as f32;
    libm::logf(1.0 + (corpus.files.len() as f32 - holders + 0.5) / (holders + 0.5))
}
