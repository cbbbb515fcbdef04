//! Fuses the ranking by text with the ranking by name, and puts exact names first.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::corpus::{Chunk, Corpus, SymbolName};
use super::query::Query;
use super::score::{ChunkScore, Scores};
use super::standing::{is_aside, standing};
use super::terms::parts;
use crate::{Edge, FileId, Index, SymbolId};

/// A shorter piece of a name is in too many names by chance.
const SHORTEST_FRAGMENT: usize = 4;
/// The `k` of reciprocal rank fusion. The usual 60 would leave little between the first ten ranks.
const FUSION_RANK: f32 = 8.0;
/// The part of the vote that goes by name. The rest goes by text.
const NAME_SHARE: f32 = 0.45;

// The part of its best neighbour's score that a symbol gains.
const FROM_CALLER: f32 = 0.25;
const FROM_CALLEE: f32 = 0.4;
const FROM_MEMBER: f32 = 0.15;

/// What each result leaves of the next one from its file, down to [`LEAST_IN_FILE`].
const NEXT_IN_FILE: f32 = 0.65;
const LEAST_IN_FILE: f32 = 0.1;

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
    pub fn rank(
        &self,
        files: impl Iterator<Item = FileId>,
        is_wanted: impl Fn(SymbolId) -> bool + Sync,
    ) -> Vec<Candidate<'a>> {
        let spelling: Vec<String> = self.query.identifier.iter().map(|name| parts(name).concat()).collect();
        let in_file = |&id: &FileId| {
            let file = &self.corpus.files[id];
            let (mut found, mut scores) = (Vec::new(), &self.scores.chunks[file.first_chunk..]);
            let names = [None].into_iter().chain(file.symbols.iter().map(Some));
            for (chunks, name) in file.chunks.chunk_by(|a, b| a.symbol == b.symbol).zip(names) {
                let best = chunks.iter().zip(scores).rev().max_by(|a, b| a.1.text.total_cmp(&b.1.text));
                let best = best.filter(|(chunk, _)| is_wanted(chunk.symbol));
                found.extend(best.and_then(|(chunk, score)| self.candidate(chunk, score, name, &spelling)));
                scores = &scores[chunks.len()..];
            }
            found
        };
        let mut found: Vec<Candidate> = Vec::from_iter(files).par_iter().flat_map_iter(in_file).collect();
        self.lend(&mut found);
        fuse(&mut found);
        self.spread(&mut found);
        self.raise_named(&mut found);
        sort_by(&mut found, |it| it.score);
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
        let standing = standing(self.index, self.corpus, chunk.symbol);
        let by_text = standing * (score.text + self.scores.files[self.index.symbols[chunk.symbol].file]);
        Some(Candidate { chunk, score: 0.0, by_text, by_name: standing * fit, exactness })
    }

    /// Code that does a thing is often described by the code around it, so neighbours that match support each other.
    /// One neighbour among many says less.
    fn lend(&self, found: &mut [Candidate]) {
        let mut own = vec![0.0; self.index.symbols.len()];
        found.iter().for_each(|it| own[it.chunk.symbol.index()] = it.by_text);
        found.par_iter_mut().for_each(|candidate| {
            let id = candidate.chunk.symbol;
            let best = |edges: &[Edge], other: fn(&Edge) -> Option<SymbolId>, crowding: f32| {
                let scores = edges.iter().filter_map(other).filter(|it| *it != id).map(|it| own[it.index()]);
                scores.fold(0.0, f32::max) / libm::powf(edges.len().max(1) as f32, crowding)
            };
            let caller = best(self.index.incoming(id), |edge| edge.is_call.then_some(edge.from), 0.25);
            let callee = best(self.index.outgoing(id), |edge| Some(edge.to), 0.1);
            let member = self.index.symbols[id].members.iter().map(|it| own[it.index()]).fold(0.0, f32::max);
            candidate.by_text += FROM_CALLER * caller + FROM_CALLEE * callee + FROM_MEMBER * member;
        });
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
            true if !name.joined.is_empty() => Exactness::Respelled,
            _ => Exactness::None,
        }
    }

    /// From 0 to 1: the query covers the name and the name the query, or what was typed is a fragment of it.
    fn name_fit(&self, symbol: SymbolId, name: &SymbolName, score: &ChunkScore) -> f32 {
        let Query { joined, identifier, code_words, .. } = self.query;
        if (name.joined == joined && !joined.is_empty())
            || code_words.contains(&self.index.symbols[symbol].name.as_str())
        {
            return 1.0;
        }
        let covered = (score.name_parts / f32::from(name.part_count)).min(1.0);
        let is_fragment = !identifier.is_empty() && joined.len() >= SHORTEST_FRAGMENT && name.joined.contains(joined);
        let as_fragment = if is_fragment { 0.6 + 0.4 * joined.len() as f32 / name.joined.len() as f32 } else { 0.0 };
        as_fragment.max(score.query_in_name * libm::sqrtf(covered))
    }

    /// Each further result from one file counts for less, so that one file does not fill the list.
    fn spread(&self, found: &mut [Candidate]) {
        let mut weights: FxHashMap<FileId, f32> = FxHashMap::default();
        sort_by(found, |it| it.score);
        for candidate in found {
            let weight = weights.entry(self.index.symbols[candidate.chunk.symbol].file).or_insert(1.0);
            candidate.score *= *weight;
            *weight = (*weight * NEXT_IN_FILE).max(LEAST_IN_FILE);
        }
    }

    /// Lifts the symbols that the query names above 1, and so above all others: by spelling, then source before
    /// tests, outer before nested, and last by score and use.
    fn raise_named(&self, found: &mut [Candidate]) {
        let is_aside = |it: &Candidate| is_aside(self.index, self.corpus, it.chunk.symbol);
        // Tests are full of helpers called `user` or `server`, and are not what such a word asks for.
        let skips_aside = self.query.is_plain_word() && found.iter().any(|it| it.is_named() && !is_aside(it));
        for candidate in found.iter_mut().filter(|it| it.is_named() && !(skips_aside && is_aside(it))) {
            let is_outermost = self.index.lineage(candidate.chunk.symbol).count() <= self.query.identifier.len();
            let precedence = 2.0 * f32::from(!is_aside(candidate)) + f32::from(is_outermost);
            let uses = self.index.incoming(candidate.chunk.symbol).len() as f32;
            let merit = (candidate.score + uses / (uses + 10.0)) / 2.0;
            candidate.score = f32::from(candidate.exactness as u8) + (precedence + merit) / 4.0;
        }
    }
}

/// Reciprocal rank fusion. The vote of a name is weighted by its fit, since the best name may be a poor one.
fn fuse(found: &mut [Candidate]) {
    let vote = |rank: usize| FUSION_RANK / (FUSION_RANK + rank as f32);
    sort_by(found, |it| it.by_text);
    found.iter_mut().enumerate().for_each(|(rank, it)| it.score = (1.0 - NAME_SHARE) * vote(rank));
    sort_by(found, |it| it.by_name);
    found.iter_mut().enumerate().for_each(|(rank, it)| it.score += NAME_SHARE * it.by_name * vote(rank));
}

fn sort_by(found: &mut [Candidate], score: impl Fn(&Candidate) -> f32 + Sync) {
    found.par_sort_by(|a, b| score(b).total_cmp(&score(a)));
}
