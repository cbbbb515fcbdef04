//! Fuses the ranking by text with the ranking by name, and puts exact names first.

use rustc_hash::FxHashMap;

use super::corpus::{Chunk, Corpus, SymbolName};
use super::k;
use super::query::Query;
use super::score::{ChunkScore, Scores};
use super::terms::parts;
use crate::{FileId, Index, SymbolId, SymbolKind};

/// A shorter piece of a name is in too many names by chance.
const SHORTEST_FRAGMENT: usize = 4;

pub struct Candidate<'a> {
    /// The best of its symbol.
    pub chunk: &'a Chunk,
    pub score: f32,
    by_text: f32,
    by_name: f32,
    exactness: Exactness,
}

impl Candidate<'_> {
    /// The query is its name.
    pub fn is_named(&self) -> bool {
        self.exactness != Exactness::None
    }
}

/// How surely the query is the symbol's name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exactness {
    None,
    /// But for case and separators.
    Respelled,
    Exact,
}

pub struct Ranker<'a> {
    pub index: &'a Index,
    pub corpus: &'a Corpus,
    pub query: &'a Query<'a>,
    pub scores: &'a Scores,
}

impl<'a> Ranker<'a> {
    /// Every wanted symbol that matches, the best first. Equals stay in the order of the index.
    pub fn rank(&self, files: impl Iterator<Item = FileId>, is_wanted: impl Fn(SymbolId) -> bool) -> Vec<Candidate<'a>> {
        let spelling: Vec<String> = self.query.identifier.iter().map(|name| parts(name).concat()).collect();
        let mut found = Vec::new();
        for id in files {
            let file = &self.corpus.files[id];
            let mut scores = &self.scores.chunks[file.first_chunk..];
            let names = [None].into_iter().chain(file.symbols.iter().map(Some));
            for (chunks, name) in file.chunks.chunk_by(|a, b| a.symbol == b.symbol).zip(names) {
                let best = chunks.iter().zip(scores).rev().max_by(|a, b| a.1.text.total_cmp(&b.1.text));
                let best = best.filter(|(chunk, _)| is_wanted(chunk.symbol));
                found.extend(best.and_then(|(chunk, score)| self.candidate(chunk, score, name, &spelling)));
                scores = &scores[chunks.len()..];
            }
        }
        fuse(&mut found);
        self.spread(&mut found);
        found
    }

    fn candidate(
        &self,
        chunk: &'a Chunk,
        score: &ChunkScore,
        name: Option<&SymbolName>,
        spelling: &[String],
    ) -> Option<Candidate<'a>> {
        let exactness = name.map_or(Exactness::None, |name| self.exactness(chunk.symbol, name, spelling));
        let fit = name.map_or(0.0, |name| self.name_fit(chunk.symbol, name, score));
        if score.text == 0.0 && fit == 0.0 && exactness == Exactness::None {
            return None;
        }
        let (standing, file) = (self.standing(chunk.symbol), self.index.symbols[chunk.symbol].file);
        let by_text = standing * (score.text + k("file", 0.7) * self.scores.files[file]);
        Some(Candidate { chunk, score: 0.0, by_text, by_name: standing * fit, exactness })
    }

    fn exactness(&self, symbol: SymbolId, name: &SymbolName, spelling: &[String]) -> Exactness {
        if spelling.first().is_none_or(|last| name.joined != last) {
            return Exactness::None;
        }
        let names = || self.index.lineage(symbol).map(|it| self.index.symbols[it].name.trim_start_matches('#'));
        let mut places = self.index.file_of(symbol).path.rsplit('/').map(|it| it.split('.').next().unwrap_or(it));
        let mut owners = names().skip(1);
        // Beyond its owners, a symbol is qualified by its file and folders, as in `cart::total`.
        let is_qualified = spelling[1..].iter().all(|typed| match owners.next() {
            Some(owner) => parts(owner).concat() == *typed,
            None => places.any(|place| parts(place).concat() == *typed),
        });
        match is_qualified {
            true if names().zip(&self.query.identifier).all(|(own, typed)| own == *typed) => Exactness::Exact,
            true => Exactness::Respelled,
            false => Exactness::None,
        }
    }

    /// From 0 to 1: the query covers the name and the name the query, or what was typed is a fragment of it.
    fn name_fit(&self, symbol: SymbolId, name: &SymbolName, score: &ChunkScore) -> f32 {
        let Query { joined, identifier, code_words, .. } = self.query;
        if name.joined == joined || code_words.contains(&self.index.symbols[symbol].name.as_str()) {
            return 1.0;
        }
        let covered = (score.name_parts / f32::from(name.part_count)).min(1.0);
        let is_fragment = !identifier.is_empty() && joined.len() >= SHORTEST_FRAGMENT && name.joined.contains(joined);
        let as_fragment = if is_fragment { 0.6 + 0.4 * joined.len() as f32 / name.joined.len() as f32 } else { 0.0 };
        as_fragment.max(score.query_in_name * libm::sqrtf(covered))
    }

    /// How likely the symbol is to be what anyone looks for, whatever they ask.
    fn standing(&self, id: SymbolId) -> f32 {
        let symbol = &self.index.symbols[id];
        let by_place = match () {
            () if symbol.is_test => k("test", 0.5),
            () if self.corpus.files[symbol.file].is_sample => k("sample", 0.6),
            () => 1.0,
        };
        let owner = symbol.parent.map(|it| self.index.symbols[it].kind);
        let by_kind = match (symbol.kind, owner) {
            (SymbolKind::Interface | SymbolKind::Type, _) | (_, Some(SymbolKind::Interface | SymbolKind::Type)) => k("type", 0.8),
            (SymbolKind::Module, _) => k("module", 0.8),
            (SymbolKind::Variable | SymbolKind::Property, _) => k("var", 0.85),
            (_, Some(SymbolKind::Function | SymbolKind::Method)) => k("local", 0.9),
            _ => 1.0,
        };
        let is_shared = self.index.incoming(id).iter().any(|edge| self.index.symbols[edge.from].file != symbol.file);
        by_place * by_kind * if is_shared { 1.0 } else { k("private", 0.9) }
    }

    /// Each further result from one file counts for less, so that one file does not fill the list. Then exact
    /// names go to the top: their scores are above 1 and all others below.
    fn spread(&self, found: &mut [Candidate]) {
        let mut weights: FxHashMap<FileId, f32> = FxHashMap::default();
        sort_by(found, |it| it.score);
        for candidate in found.iter_mut() {
            let symbol = &self.index.symbols[candidate.chunk.symbol];
            let weight = weights.entry(symbol.file).or_insert(1.0);
            if !candidate.is_named() {
                candidate.score *= *weight;
            } else {
                let is_aside = symbol.is_test || self.corpus.files[symbol.file].is_sample;
                let is_outermost = self.index.lineage(candidate.chunk.symbol).count() <= self.query.identifier.len();
                let precedence = 2.0 * f32::from(!is_aside) + f32::from(is_outermost);
                candidate.score = f32::from(candidate.exactness as u8) + (precedence + candidate.score) / 4.0;
            }
            *weight = (*weight * k("repeat", 0.7)).max(k("floor", 0.1));
        }
        sort_by(found, |it| it.score);
    }
}

/// Reciprocal rank fusion. The vote of a name is weighted by its fit, since the best name may be a poor one.
fn fuse(found: &mut [Candidate]) {
    let vote = |rank: usize| k("rrf", 5.0) / (k("rrf", 5.0) + rank as f32);
    let share = k("names", 0.5);
    sort_by(found, |it| it.by_text);
    found.iter_mut().enumerate().for_each(|(rank, it)| it.score = (1.0 - share) * vote(rank));
    sort_by(found, |it| it.by_name);
    found.iter_mut().enumerate().for_each(|(rank, it)| it.score += share * it.by_name * vote(rank));
}

fn sort_by(found: &mut [Candidate], score: impl Fn(&Candidate) -> f32) {
    found.sort_by(|a, b| score(b).total_cmp(&score(a)));
}
