//! Cuts each file into chunks along its symbols, and counts the terms of each chunk.

use std::ops::Range;

use compact_str::CompactString;
use fallow_host::SlashPath;
use fallow_project::Folder;
use oxc_index::IndexVec;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::terms::{Term, parts, terms, words};
use crate::{File, FileId, Index, SymbolId};

/// A symbol with more words than this is cut, at the end of a line, into several chunks.
const WORDS_IN_CHUNK: u32 = 300;
/// The files of one batch share what is known about words.
const FILES_IN_BATCH: usize = 128;

pub struct Corpus {
    pub files: IndexVec<FileId, FileTerms>,
    pub chunk_count: usize,
    pub mean_chunk_length: f32,
    pub mean_file_length: f32,
    /// Each term with each file that has it in its text or its path. Sorted.
    holders: Vec<(Term, FileId)>,
}

pub struct FileTerms {
    pub chunks: Vec<Chunk>,
    /// The chunks of all the files before this one.
    pub first_chunk: usize,
    /// In words.
    pub length: u32,
    /// It is an example, a benchmark, a template or a fixture.
    pub is_sample: bool,
    /// Those of its name, or for an `index` file, of its folder's name.
    pub name: Vec<Term>,
    pub folders: Vec<Term>,
    /// The name of each of [`File::symbols`].
    pub symbols: Vec<SymbolName>,
    /// Sorted by term, then by chunk.
    postings: Vec<Posting>,
}

pub struct SymbolName {
    /// In lower case and without separators.
    pub joined: CompactString,
    pub part_count: u8,
}

/// A symbol's own text, without that of the symbols inside it, or a stretch of that text.
pub struct Chunk {
    pub symbol: SymbolId,
    pub pieces: Vec<Range<usize>>,
    /// In words.
    pub length: u32,
}

#[derive(Clone, Copy)]
pub enum Field {
    Name,
    /// The names of what the symbol is nested in.
    Owner,
    Doc,
    Code,
}

pub struct Posting {
    term: Term,
    pub chunk: u32,
    /// By [`Field`].
    pub counts: [u8; 4],
}

impl Corpus {
    pub fn new(index: &Index, read: &(impl Fn(&SlashPath) -> Option<String> + Sync)) -> Self {
        let count = |known: &mut Vocabulary, file: &File| {
            FileTerms::new(index, file, &read(&file.path).unwrap_or_default(), known)
        };
        let batches = index.files.raw.par_iter().with_min_len(FILES_IN_BATCH);
        let mut files: Vec<FileTerms> = batches.map_init(Vocabulary::default, count).collect();
        let mut chunk_count = 0;
        for file in &mut files {
            file.first_chunk = chunk_count;
            chunk_count += file.chunks.len();
        }
        let length = files.iter().map(|file| u64::from(file.length)).sum::<u64>().max(1) as f32;
        let mean = |count: usize| length / count.max(1) as f32;
        let (mean_chunk_length, mean_file_length) = (mean(chunk_count), mean(files.len()));
        let files = IndexVec::from_vec(files);
        let mut holders = Vec::new();
        files.iter_enumerated().for_each(|(id, file)| holders.extend(file.terms().map(|term| (term, id))));
        holders.par_sort_unstable();
        holders.dedup();
        Self { files, chunk_count, mean_chunk_length, mean_file_length, holders }
    }

    pub fn holders(&self, term: Term) -> &[(Term, FileId)] {
        let rest = &self.holders[self.holders.partition_point(|it| it.0 < term)..];
        &rest[..rest.partition_point(|it| it.0 == term)]
    }
}

impl FileTerms {
    fn new(index: &Index, file: &File, text: &str, known: &mut Vocabulary) -> Self {
        let mut counter = Counter { known, chunks: Vec::new(), found: Vec::new() };
        for (symbol, pieces) in own_pieces(index, file, text) {
            counter.add_symbol(index, symbol, text, pieces);
        }
        let (folders, name) = split_path(&file.path);
        let name_of = |symbol: SymbolId| {
            let parts = parts(&index.symbols[symbol].name);
            SymbolName { joined: parts.concat().into(), part_count: parts.len().clamp(1, 255) as u8 }
        };
        Self {
            postings: counter.postings(),
            length: counter.chunks.iter().map(|chunk| chunk.length).sum(),
            chunks: counter.chunks,
            first_chunk: 0,
            is_sample: Folder::of(&file.path).is_some(),
            name: terms(name),
            folders: folders.split('/').flat_map(|folder| known.terms(folder).to_vec()).collect(),
            symbols: file.symbols().map(name_of).collect(),
        }
    }

    fn terms(&self) -> impl Iterator<Item = Term> {
        let in_text = self.postings.chunk_by(|a, b| a.term == b.term).map(|same| same[0].term);
        in_text.chain(self.name.iter().chain(&self.folders).copied())
    }

    pub fn postings(&self, term: Term) -> &[Posting] {
        let rest = &self.postings[self.postings.partition_point(|it| it.term < term)..];
        &rest[..rest.iter().take_while(|it| it.term == term).count()]
    }
}

/// The folders, and the name that says what the file is about.
fn split_path(path: &str) -> (&str, &str) {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    match name.rsplit_once('.').map_or(name, |(stem, _)| stem) {
        "index" | "mod" | "__init__" => folders.rsplit_once('/').unwrap_or(("", folders)),
        stem => (folders, stem),
    }
}

/// Gives each byte of the text to the innermost symbol around it, a symbol's doc comment included.
fn own_pieces(index: &Index, file: &File, text: &str) -> Vec<(SymbolId, Vec<Range<usize>>)> {
    let mut owned = vec![(file.top, Vec::new())];
    let (mut open, mut done) = (vec![(0, text.len())], 0);
    let mut give = |pieces: &mut Vec<Range<usize>>, end: u32| {
        // The code of a template has offsets past the end, and the file may have changed since it was parsed.
        let end = text.floor_char_boundary(end as usize);
        if done < end {
            pieces.push(done..end);
            done = end;
        }
    };
    for id in file.symbols() {
        let symbol = &index.symbols[id];
        while let Some(&(owner, end)) = open.last() {
            give(&mut owned[owner].1, symbol.doc_start.min(end as u32));
            if owner == 0 || end > symbol.bytes.start as usize {
                break;
            }
            open.pop();
        }
        open.push((owned.len(), symbol.bytes.end as usize));
        owned.push((id, Vec::new()));
    }
    open.into_iter().rev().for_each(|(owner, end)| give(&mut owned[owner].1, end as u32));
    owned
}

/// The terms of the words seen so far. Most words come again, and stemming is slow.
#[derive(Default)]
struct Vocabulary(FxHashMap<CompactString, Range<usize>>, Vec<Term>);

impl Vocabulary {
    fn terms(&mut self, word: &str) -> &[Term] {
        let Self(places, all) = self;
        let place = places.get(word).cloned().unwrap_or_else(|| {
            let start = all.len();
            all.extend(terms(word));
            places.insert(word.into(), start..all.len());
            start..all.len()
        });
        &all[place]
    }
}

struct Counter<'a> {
    known: &'a mut Vocabulary,
    chunks: Vec<Chunk>,
    found: Vec<(Term, u32, Field)>,
}

impl Counter<'_> {
    fn add_symbol(&mut self, index: &Index, symbol: SymbolId, text: &str, pieces: Vec<Range<usize>>) {
        self.open_chunk(index, symbol);
        let mut in_docstring = false;
        for piece in pieces {
            let mut start = piece.start;
            for line in text[piece].split_inclusive('\n') {
                if self.chunk().length >= WORDS_IN_CHUNK {
                    self.open_chunk(index, symbol);
                }
                let opens_docstring = !in_docstring && line.trim_start().starts_with(r#"""""#);
                let is_doc = start < index.symbols[symbol].bytes.start as usize || in_docstring || opens_docstring;
                if in_docstring || opens_docstring {
                    in_docstring ^= line.matches(r#"""""#).count() % 2 == 1;
                }
                self.add_line(line, start, if is_doc { Field::Doc } else { Field::Code });
                start += line.len();
            }
        }
    }

    fn open_chunk(&mut self, index: &Index, symbol: SymbolId) {
        self.chunks.push(Chunk { symbol, pieces: Vec::new(), length: 0 });
        for named in index.lineage(symbol).filter(|&it| !index.is_top_level(it)) {
            self.add_word(&index.symbols[named].name, if named == symbol { Field::Name } else { Field::Owner });
        }
    }

    fn add_line(&mut self, line: &str, start: usize, field: Field) {
        let length = words(line).map(|word| self.add_word(word, field)).count();
        let chunk = self.chunk();
        chunk.length += length as u32;
        match chunk.pieces.last_mut() {
            Some(piece) if piece.end == start => piece.end += line.len(),
            _ => chunk.pieces.push(start..start + line.len()),
        }
    }

    fn add_word(&mut self, word: &str, field: Field) {
        let chunk = self.chunks.len() as u32 - 1;
        self.found.extend(self.known.terms(word).iter().map(|&term| (term, chunk, field)));
    }

    fn chunk(&mut self) -> &mut Chunk {
        self.chunks.last_mut().expect("a symbol opens a chunk first")
    }

    fn postings(&mut self) -> Vec<Posting> {
        self.found.sort_unstable_by_key(|&(term, chunk, _)| (term, chunk));
        let count = |same: &[(Term, u32, Field)]| {
            let mut counts = [0u8; 4];
            same.iter().for_each(|&(.., field)| counts[field as usize] = counts[field as usize].saturating_add(1));
            Posting { term: same[0].0, chunk: same[0].1, counts }
        };
        self.found.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(count).collect()
    }
}
