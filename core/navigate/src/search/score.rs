//! Scores every chunk against a query: by BM25 over its text, and by how well its symbol's name fits.

use oxc_index::IndexVec;

use super::corpus::{Corpus, Field, FileTerms};
use super::query::{Concept, Query};
use super::terms::Term;
use crate::FileId;

// What one occurrence counts for, against 1 in code.
const IN_NAME: f32 = 3.0;
const IN_FILE_NAME: f32 = 3.0;
const IN_DOC: f32 = 1.5;
const IN_OWNER: f32 = 1.0;
const IN_FOLDER: f32 = 0.7;
/// A path says this much more about a whole file than about one chunk of it.
const PATH_FOR_FILE: f32 = 2.0;

/// BM25's `k1`: the count that earns half of what a term can.
const SATURATION: f32 = 3.0;
// BM25's `b`: how much length counts against a text.
const CHUNK_DILUTION: f32 = 0.4;
const FILE_DILUTION: f32 = 0.75;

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
        for (concept, &own) in query.concepts.iter().zip(&rarities) {
            // A rare synonym of a common word says no more than that word.
            let weigh = |&(term, weight): &(Term, f32)| Variant { term, weight, rarity: rarity(corpus, term).min(own) };
            let variants: Vec<Variant> = concept.variants.iter().map(weigh).collect();
            let holders = |(at, it): (usize, &Variant)| corpus.holders(it.term).iter().map(move |held| (held.1, at));
            let mut held: Vec<(FileId, usize)> = variants.iter().enumerate().flat_map(holders).collect();
            held.sort_unstable();
            for in_file in held.chunk_by(|a, b| a.0 == b.0) {
                let (id, file) = (in_file[0].0, &corpus.files[in_file[0].0]);
                let mut best = vec![ChunkScore::default(); file.chunks.len()];
                let earned = in_file.iter().map(|&(_, at)| variants[at].score(corpus, file, &mut best));
                scores.files[id] += earned.fold(0.0, f32::max);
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
    fn score(&self, corpus: &Corpus, file: &FileTerms, best: &mut [ChunkScore]) -> f32 {
        let in_path = match () {
            () if file.name.contains(&self.term) => IN_FILE_NAME,
            () if file.folders.contains(&self.term) => IN_FOLDER,
            () => 0.0,
        };
        let earned = |count: f32| self.weight * self.rarity * count / (count + SATURATION);
        best.iter_mut().for_each(|chunk| chunk.text = chunk.text.max(earned(in_path)));
        let mut in_file = 0.0;
        for posting in file.postings(self.term) {
            let count = |field: Field| f32::from(posting.counts[field as usize]);
            let (in_name, in_owner) = (count(Field::Name).min(1.0), count(Field::Owner).min(1.0));
            let in_text = IN_DOC * count(Field::Doc) + count(Field::Code);
            let length = file.chunks[posting.chunk as usize].length as f32 / corpus.mean_chunk_length;
            let in_names = IN_NAME * in_name + IN_OWNER * in_owner;
            let chunk = &mut best[posting.chunk as usize];
            chunk.text = chunk.text.max(earned(in_path + in_names + in_text / dilution(length, CHUNK_DILUTION)));
            chunk.query_in_name = chunk.query_in_name.max(self.weight * in_name.max(in_owner * 0.5));
            chunk.name_parts = chunk.name_parts.max(self.weight * in_name);
            in_file += in_text + IN_NAME * in_name;
        }
        earned(
            PATH_FOR_FILE * in_path + in_file / dilution(file.length as f32 / corpus.mean_file_length, FILE_DILUTION),
        )
    }
}

/// `length` is in means.
fn dilution(length: f32, strength: f32) -> f32 {
    1.0 - strength + strength * length
}

/// Inverse document frequency, over files: a word that fills one file still tells that file from the others.
fn rarity(corpus: &Corpus, term: Term) -> f32 {
    let holders = corpus.holders(term).len() as f32;
    libm::logf(1.0 + (corpus.files.len() as f32 - holders + 0.5) / (holders + 0.5))
}
