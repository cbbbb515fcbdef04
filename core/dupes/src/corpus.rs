//! The tokens that may hold clones, from all files, as one text; and the way back from that text to the files.

use std::ops::Range;

use fallow_graph::Module;
use fallow_host::parallel::prelude::*;
use fallow_project::DuplicatesConfig;
use fallow_syntax::Token;

use crate::prefilter;
use crate::symbol::Symbol;

pub(crate) struct Corpus<'a> {
    /// Each excerpt followed by a separator.
    symbols: Vec<Symbol>,
    excerpts: Vec<Excerpt<'a>>,
    /// Where each excerpt starts in `symbols`.
    starts: Vec<usize>,
}

/// Consecutive tokens of one file.
struct Excerpt<'a> {
    module: &'a Module,
    tokens: &'a [Token],
    spans: Vec<Range<u32>>,
}

impl<'a> Corpus<'a> {
    pub fn new(modules: &[&'a Module], config: &DuplicatesConfig) -> Self {
        let files: Vec<&[Token]> = modules.iter().map(|module| module.facts.tokens.as_slice()).collect();
        let excerpts: Vec<Excerpt> = (modules.par_iter().zip(prefilter::suspect_ranges(&files, config)))
            .flat_map_iter(|(module, ranges)| excerpts_of(module, ranges, config))
            .collect();

        let mut symbols = Vec::with_capacity(excerpts.iter().map(|excerpt| excerpt.tokens.len() + 1).sum());
        let mut starts = Vec::with_capacity(excerpts.len());
        for (number, excerpt) in excerpts.iter().enumerate() {
            starts.push(symbols.len());
            symbols.extend(excerpt.tokens.iter().map(|&token| Symbol::of(token, config)));
            symbols.push(Symbol::separator(number));
        }
        Self { symbols, excerpts, starts }
    }

    /// Files come in the order of their paths.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// The file and the bytes of it that `len` symbols from `start` stand for.
    pub fn locate(&self, start: usize, len: usize) -> (&'a Module, Range<u32>) {
        let number = self.starts.partition_point(|&excerpt_start| excerpt_start <= start) - 1;
        let Excerpt { module, spans, .. } = &self.excerpts[number];
        let first = start - self.starts[number];
        (module, spans[first].start..spans[first + len - 1].end)
    }
}

fn excerpts_of<'a>(module: &'a Module, ranges: Vec<Range<usize>>, config: &DuplicatesConfig) -> Vec<Excerpt<'a>> {
    let is_skipped = |token: &Token| config.ignore_imports && token.is_import();
    let mut spans = module.facts.tokens.spans();
    let mut spans_read = 0;
    let mut excerpts = Vec::new();
    for range in ranges {
        let mut start = range.start;
        for tokens in module.facts.tokens.as_slice()[range].split(is_skipped) {
            if tokens.len() >= config.min_tokens {
                let spans = spans.by_ref().skip(start - spans_read).take(tokens.len()).collect();
                excerpts.push(Excerpt { module, tokens, spans });
                spans_read = start + tokens.len();
            }
            start += tokens.len() + 1;
        }
    }
    excerpts
}
