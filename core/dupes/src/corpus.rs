//! The tokens that may hold clones, from all files, as one text; and the way back from that text to the files.

use std::ops::Range;

use fallow_host::parallel::prelude::*;
use fallow_project::DuplicatesConfig;
use fallow_syntax::Token;

use crate::passage::Passage;
use crate::sources::Source;
use crate::symbol::Symbol;
use crate::{prefilter, trim};

pub(crate) struct Corpus<'a> {
    /// Each excerpt followed by a separator.
    symbols: Vec<Symbol>,
    excerpts: Vec<Excerpt<'a>>,
    /// Where each excerpt starts in `symbols`.
    starts: Vec<usize>,
}

/// Consecutive tokens of one file.
struct Excerpt<'a> {
    source: &'a Source<'a>,
    /// The index of its first token in the file.
    first: usize,
    spans: Vec<Range<u32>>,
}

impl<'a> Corpus<'a> {
    pub fn new(sources: &'a [Source<'a>], config: &DuplicatesConfig) -> Self {
        let files: Vec<&[Token]> = sources.iter().map(|source| source.tokens.as_slice()).collect();
        let excerpts: Vec<Excerpt> = (sources.par_iter().zip(prefilter::suspect_ranges(&files, config)))
            .flat_map_iter(|(source, ranges)| excerpts_of(source, ranges, config))
            .collect();

        let mut symbols = Vec::with_capacity(excerpts.iter().map(|excerpt| excerpt.spans.len() + 1).sum());
        let mut starts = Vec::with_capacity(excerpts.len());
        for (number, Excerpt { source, first, spans }) in excerpts.iter().enumerate() {
            starts.push(symbols.len());
            let tokens = &source.tokens.as_slice()[*first..][..spans.len()];
            symbols.extend(Symbol::of_each(tokens, config));
            symbols.push(Symbol::separator(number));
        }
        Self { symbols, excerpts, starts }
    }

    /// Files come in the order of their paths.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// What `len` symbols from `start` stand for.
    pub fn passage(&self, start: usize, len: usize) -> Passage<'a> {
        let (Excerpt { source, first, spans }, at) = self.excerpt_at(start);
        Passage { source, tokens: first + at..first + at + len, bytes: spans[at].start..spans[at + len - 1].end }
    }

    /// The runs of whole units among `len` symbols from `start`, counted from there.
    pub fn whole_runs(&self, start: usize, len: usize, max_len: usize) -> Vec<Range<usize>> {
        let (excerpt, at) = self.excerpt_at(start);
        trim::whole_runs(excerpt.source.tokens.units(), &excerpt.spans[at..][..len], max_len)
    }

    fn excerpt_at(&self, position: usize) -> (&Excerpt<'a>, usize) {
        let number = self.starts.partition_point(|&start| start <= position) - 1;
        (&self.excerpts[number], position - self.starts[number])
    }
}

/// Cuts imports and accepted code out of `ranges`.
fn excerpts_of<'a>(source: &'a Source<'a>, ranges: Vec<Range<usize>>, config: &DuplicatesConfig) -> Vec<Excerpt<'a>> {
    let tokens = source.tokens.as_slice();
    let is_accepted = |span: &Range<u32>| {
        let line = source.lines.position(span.start).line;
        source.accepted_in(line..=line).next().is_some()
    };
    let is_cut = |(index, span): &(usize, Range<u32>)| {
        (config.ignore_imports && tokens[*index].is_import()) || (!source.accepted.is_empty() && is_accepted(span))
    };
    let mut spans = source.tokens.spans().enumerate();
    let mut spans_read = 0;
    let mut excerpts = Vec::new();
    for range in ranges {
        let suspect: Vec<_> = spans.by_ref().skip(range.start - spans_read).take(range.len()).collect();
        spans_read = range.end;
        excerpts.extend(suspect.split(is_cut).filter(|kept| kept.len() >= config.min_tokens).map(|kept| Excerpt {
            source,
            first: kept[0].0,
            spans: kept.iter().map(|(_, span)| span.clone()).collect(),
        }));
    }
    excerpts
}
