//! Byte offsets to lines and columns.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// From 1.
    pub line: u32,
    /// In bytes, from 0.
    pub col: u32,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct LineIndex {
    /// The offset after each line break.
    breaks: Box<[u32]>,
    len: u32,
    origins: Box<[Origin]>,
}

/// A piece of a template, which the parser saw at `start`, past the end of the text.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub start: u32,
    pub source: u32,
    pub len: u32,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let found = || memchr::memchr_iter(b'\n', text.as_bytes());
        let mut breaks = Vec::with_capacity(found().count());
        breaks.extend(found().map(|offset| offset as u32 + 1));
        Self { breaks: breaks.into(), len: text.len() as u32, origins: Box::default() }
    }

    pub(crate) fn set_origins(&mut self, origins: Vec<Origin>) {
        self.origins = origins.into();
    }

    /// The place in the text that the offset of a fact stands for. The two differ only for the code of a template.
    pub fn source_offset(&self, offset: u32) -> u32 {
        match self.origins[..self.origins.partition_point(|origin| origin.start <= offset)].last() {
            Some(origin) => origin.source + (offset - origin.start).min(origin.len),
            None => offset.min(self.len),
        }
    }

    pub fn position(&self, offset: u32) -> Position {
        let offset = self.source_offset(offset);
        let above = self.breaks.partition_point(|&start| start <= offset);
        let start = above.checked_sub(1).map_or(0, |line| self.breaks[line]);
        Position { line: above as u32 + 1, col: offset - start }
    }

    /// A final line break ends the last line; it does not start another.
    pub fn line_count(&self) -> u32 {
        self.breaks.len() as u32 + u32::from(self.breaks.last().map_or(self.len > 0, |&start| start < self.len))
    }
}
