//! One version of a changed source file, with the means to find its tokens by place.

use std::ops::Range;
use std::sync::Arc;

use fallow_findings::Place;
use fallow_graph::Session;
use fallow_host::SlashPath;
use fallow_syntax::{FileFacts, FunctionMetrics, Token, UnitKind, Wanted};

pub(crate) struct Version {
    pub facts: Arc<FileFacts>,
    text: String,
    line_starts: Vec<u32>,
    token_starts: Vec<u32>,
}

impl Version {
    pub fn of(session: &Session, path: &SlashPath) -> Option<Self> {
        let module = &session.modules[session.module_at(path)?];
        let text = session.project.read_text(path).ok()?;
        // A session has no tokens of the files that the search for clones leaves out.
        let wanted = Wanted { tokens: true, complexity: true, ..Wanted::default() };
        let facts = match module.facts.tokens.as_slice() {
            [] => Arc::new(FileFacts::extract(&text, module.language, wanted)),
            _ => module.facts.clone(),
        };
        let token_starts: Vec<u32> = facts.tokens.spans().map(|span| span.start).collect();
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        Some(Self { line_starts: [0].into_iter().chain(breaks).collect(), facts, text, token_starts })
    }

    pub fn tokens(&self) -> &[Token] {
        self.facts.tokens.as_slice()
    }

    pub fn tokens_in(&self, bytes: Range<u32>) -> &[Token] {
        let index_from = |offset| self.token_starts.partition_point(|&start| start < offset);
        &self.tokens()[index_from(bytes.start)..index_from(bytes.end)]
    }

    pub fn tokens_of(&self, function: &FunctionMetrics) -> &[Token] {
        self.tokens_in(function.offset..function.end)
    }

    /// From the place to the end of its last line.
    pub fn tokens_at(&self, place: &Place) -> &[Token] {
        let last = place.end_line.or(place.line).unwrap_or(u32::MAX - 1);
        self.tokens_in(self.offset_of(place)..self.start_of(last + 1))
    }

    pub fn mentions_of(&self, name: &str) -> usize {
        let is_letter = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
        let is_whole = |&(at, _): &(usize, &str)| {
            !self.text[..at].ends_with(is_letter) && !self.text[at + name.len()..].starts_with(is_letter)
        };
        self.text.match_indices(name).filter(is_whole).count()
    }

    pub fn line(&self, line: u32) -> &str {
        self.text[self.start_of(line) as usize..self.start_of(line + 1) as usize].trim()
    }

    /// The innermost statement or member around a place.
    pub fn statement_at(&self, place: &Place) -> Option<&[Token]> {
        let (offset, units) = (place.line.map(|_| self.offset_of(place))?, self.facts.tokens.units());
        let started = &units[..units.partition_point(|unit| unit.start <= offset)];
        let unit = started.iter().rfind(|unit| offset < unit.end && unit.kind != UnitKind::Function)?;
        Some(self.tokens_in(unit.start..unit.end))
    }

    pub fn offset_of(&self, place: &Place) -> u32 {
        (self.start_of(place.line.unwrap_or(1)) + place.col).min(self.text.len() as u32)
    }

    fn start_of(&self, line: u32) -> u32 {
        self.line_starts.get(line.saturating_sub(1) as usize).copied().unwrap_or(self.text.len() as u32)
    }
}
