//! A stretch of one file, and what can be said of it without its text.

use std::ops::{Range, RangeInclusive};

use fallow_syntax::{Token, TokenClass, Unit, UnitKind};
use rustc_hash::FxHashMap;

use crate::sources::Source;

/// Ordinary code has a call, an operation or a branch every ten tokens or so.
const MOST_TOKENS_PER_LOGIC: usize = 30;

#[derive(Clone)]
pub(crate) struct Passage<'a> {
    pub source: &'a Source<'a>,
    pub tokens: Range<usize>,
    pub bytes: Range<u32>,
}

/// A name in the file from which the extracted code could take its own.
#[derive(Debug, Clone, Copy)]
pub(crate) struct NameHint {
    pub offset: u32,
    /// It names what the code computes, rather than the code.
    pub is_result: bool,
}

impl<'a> Passage<'a> {
    pub fn tokens(&self) -> &'a [Token] {
        &self.source.tokens.as_slice()[self.tokens.clone()]
    }

    pub fn lines(&self) -> RangeInclusive<u32> {
        self.source.lines.position(self.bytes.start).line..=self.source.lines.position(self.bytes.end).line
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.source.path == other.source.path && shared_len(&self.bytes, &other.bytes) > 0
    }

    /// Whether it is types, data or static markup.
    pub fn is_declarative(&self) -> bool {
        self.tokens().iter().filter(|token| token.ends_logic()).count() * MOST_TOKENS_PER_LOGIC < self.tokens.len()
    }

    /// Each name as the number of other names met before it. Equal for copies that rename one to one.
    pub fn name_pattern(&self) -> Vec<u32> {
        let mut numbers = FxHashMap::default();
        let names = self.tokens().iter().filter(|token| token.class() == TokenClass::Name);
        names
            .map(|name| {
                let next = numbers.len() as u32;
                *numbers.entry(name.value()).or_insert(next)
            })
            .collect()
    }

    /// The definition or variable that is more or less the same code.
    pub fn name_hint(&self) -> Option<NameHint> {
        let (units, Range { start, end }) = (self.source.tokens.units(), self.bytes.clone());
        let index_from = |offset: u32| units.partition_point(|unit| unit.start < offset);
        let (first, len) = (index_from(start), end - start);
        let shared = |unit: &&Unit| shared_len(&self.bytes, &(unit.start..unit.end));
        let is_same_code = |unit: &&Unit| {
            let is_nested = unit.start > start && unit.list != units[first].list;
            unit.name.is_some() && !is_nested && shared(unit) > len.max(unit.end - unit.start) / 2
        };
        let nearby = &units[index_from(start.saturating_sub(len))..index_from(end)];
        let unit = nearby.iter().filter(is_same_code).max_by_key(shared)?;
        let is_result = unit.kind == UnitKind::Variable && !self.is_declarative();
        Some(NameHint { offset: unit.name?.get(), is_result })
    }
}

fn shared_len(a: &Range<u32>, b: &Range<u32>) -> u32 {
    a.end.min(b.end).saturating_sub(a.start.max(b.start))
}
