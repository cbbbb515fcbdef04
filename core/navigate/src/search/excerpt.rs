//! The lines that show why a symbol was found.

use fallow_syntax::LineIndex;

use super::corpus::Chunk;
use super::query::Query;
use super::terms::{terms, words};

const MOST_CHARACTERS: usize = 140;
/// What is kept before the first match in a line that has to be cut.
const LEADING_BYTES: usize = 40;

pub struct Excerpts<'a> {
    pub query: &'a Query<'a>,
    /// Of each concept of the query.
    pub rarities: &'a [f32],
}

impl Excerpts<'_> {
    /// The first of the chunk's lines that hold most of the query, with its number.
    pub fn best_line(&self, text: &str, chunk: &Chunk) -> Option<(u32, String)> {
        let lines = chunk.pieces.iter().flat_map(|piece| {
            let lines = text.get(piece.clone()).unwrap_or_default().split_inclusive('\n');
            lines.scan(piece.start, |next, line| Some((std::mem::replace(next, *next + line.len()), line)))
        });
        let scored = lines.map(|(start, line)| (self.score(line), start, line)).filter(|(score, ..)| *score > 0.0);
        let (_, start, line) = scored.reduce(|best, other| if other.0 > best.0 { other } else { best })?;
        Some((LineIndex::new(text).position(start as u32).line, self.shortened(line)))
    }

    /// The line, without the brace that opens a body.
    pub fn signature(&self, text: &str, line: u32) -> Option<String> {
        let line = text.lines().nth(line as usize - 1)?.trim_end();
        Some(self.shortened(line.strip_suffix(" {").unwrap_or(line)))
    }

    fn score(&self, text: &str) -> f32 {
        let present: Vec<_> = words(text).flat_map(terms).collect();
        let earned = self.query.concepts.iter().zip(self.rarities).map(|(concept, rarity)| {
            let found = concept.variants.iter().find(|(term, _)| present.contains(term));
            found.map_or(0.0, |(_, weight)| weight * rarity)
        });
        earned.sum()
    }

    fn shortened(&self, line: &str) -> String {
        let line = line.trim();
        if line.chars().nth(MOST_CHARACTERS).is_none() {
            return line.to_owned();
        }
        let first_match = words(line).find(|word| self.score(word) > 0.0).and_then(|word| line.find(word));
        let start = line.floor_char_boundary(first_match.unwrap_or(0).saturating_sub(LEADING_BYTES));
        let kept: String = line[start..].chars().take(MOST_CHARACTERS).collect();
        let cut = |is_cut: bool| if is_cut { "…" } else { "" };
        format!("{}{kept}{}", cut(start > 0), cut(start + kept.len() < line.len()))
    }
}
