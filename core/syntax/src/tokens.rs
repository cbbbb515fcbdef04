//! A file as a run of tokens, for finding clones.
//!
//! Every token of every file is in memory at once, so each takes about six bytes: four for what it says, and two for
//! where it is. Comments, layout, line endings and the choice of quotes leave no trace.

mod outline;
mod packed;
mod units;

use std::iter;
use std::ops::Range;

use oxc_ast::ast::Program;
use oxc_parser::Kind;
use oxc_semantic::AstNodes;
use oxc_span::Span;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use outline::Outline;
use packed::{Packed, Packer};
use units::Units;
pub use units::{Unit, UnitKind};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Tokens {
    #[serde(with = "packed::tokens")]
    tokens: Box<[Token]>,
    /// For each token, the gap before it and then its length.
    spans: Packed,
    units: Units,
}

impl Tokens {
    pub fn as_slice(&self) -> &[Token] {
        &self.tokens
    }

    /// The byte range of each token, in order.
    pub fn spans(&self) -> impl Iterator<Item = Range<u32>> {
        let mut numbers = self.spans.numbers();
        let mut end = 0;
        iter::from_fn(move || {
            let start = end + numbers.next()?;
            end = start + numbers.next()?;
            Some(start..end)
        })
    }

    /// By start, the outer before the inner.
    pub fn units(&self) -> &[Unit] {
        self.units.as_slice()
    }

    /// The file as it would be in JavaScript.
    #[must_use]
    pub fn without_types(&self) -> Self {
        self.without(|index| self.tokens[index].is_type())
    }

    /// The file with `{ key: name }` as `{ name }`, since renaming a variable turns the second into the first.
    #[must_use]
    pub fn without_keys_of_names(&self) -> Self {
        let colon = Token::new(hash_of(Kind::Colon, ":"), TokenClass::Syntax, 0).value();
        let is_name = |token: Token| token.class() == TokenClass::Name && !token.is_type();
        let is_key = |index: usize| match self.tokens[index..] {
            [key, between, name, ..] => {
                between.value() == colon && key.starts_unit() && is_name(key) && is_name(name) && name.ends_unit()
            }
            _ => false,
        };
        self.without(|index| is_key(index) || index.checked_sub(1).is_some_and(is_key))
    }

    /// The tokens that start in one of the byte ranges.
    pub(crate) fn within(&self, ranges: &[Range<u32>]) -> Self {
        let is_inside: Vec<bool> = self.spans().map(|span| ranges.iter().any(|it| it.contains(&span.start))).collect();
        self.without(|index| !is_inside[index])
    }

    fn without(&self, is_dropped: impl Fn(usize) -> bool) -> Self {
        let kept = self.tokens.iter().zip(self.spans()).enumerate().filter(|&(index, _)| !is_dropped(index));
        let (mut tokens, spans): (Vec<Token>, Vec<Range<u32>>) =
            kept.map(|(_, (token, span))| (Token(token.0 & !u32::from(STARTS_UNIT | ENDS_UNIT)), span)).unzip();
        let index_from = |offset: u32| spans.partition_point(|span| span.start < offset);
        let shrink = |unit: Unit| {
            let (first, entry, last) = (index_from(unit.start), index_from(unit.entry), index_from(unit.end));
            let last = last.checked_sub(1).filter(|&last| entry <= last)?;
            for (index, flag) in [(first, STARTS_UNIT), (entry, STARTS_UNIT), (last, ENDS_UNIT)] {
                tokens[index].0 |= u32::from(flag);
            }
            Some(Unit { start: spans[first].start, entry: spans[entry].start, end: spans[last].end, ..unit })
        };
        let units = Units::new(&Vec::from_iter(self.units.iter().filter_map(shrink)));
        let mut writer = SpanWriter::for_tokens(spans.len());
        spans.iter().for_each(|span| writer.push(span));
        Self { tokens: tokens.into(), spans: writer.packer.finish(), units }
    }
}

/// From the highest bit down: 25 bits of the text's hash, the class, and five flags.
#[derive(Debug, Clone, Copy)]
pub struct Token(u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenClass {
    /// A reserved word or punctuation.
    Syntax,
    Name,
    /// A string, a piece of a template, a regular expression or JSX text.
    Text,
    Number,
}

const IMPORT: u8 = 1;
const STARTS_UNIT: u8 = 2;
const ENDS_UNIT: u8 = 4;
const TYPE: u8 = 8;
const ENDS_LOGIC: u8 = 16;
const FLAG_BITS: u32 = 5;
const CLASS_BITS: u32 = 2;

impl Token {
    fn new(hash: u64, class: TokenClass, flags: u8) -> Self {
        Self(((hash as u32) << CLASS_BITS | class as u32) << FLAG_BITS | u32::from(flags))
    }

    /// Equal for tokens that say the same, in any file and on any machine. Below 2^27.
    #[inline]
    pub fn value(self) -> u32 {
        self.0 >> FLAG_BITS
    }

    #[inline]
    pub fn class(self) -> TokenClass {
        use TokenClass::{Name, Number, Syntax, Text};
        [Syntax, Name, Text, Number][self.value() as usize % (1 << CLASS_BITS)]
    }

    /// Whether it belongs to a statement that only wires modules together: an import, an export list or a `require`.
    pub fn is_import(self) -> bool {
        self.has(IMPORT)
    }

    /// Whether a [`Unit`] has its start or its entry here.
    #[inline]
    pub fn starts_unit(self) -> bool {
        self.has(STARTS_UNIT)
    }

    #[inline]
    pub fn ends_unit(self) -> bool {
        self.has(ENDS_UNIT)
    }

    /// Whether compiling TypeScript erases it.
    pub fn is_type(self) -> bool {
        self.has(TYPE)
    }

    /// Whether it completes a call, an operation, a branch, a loop or a jump.
    pub fn ends_logic(self) -> bool {
        self.has(ENDS_LOGIC)
    }

    #[inline]
    fn has(self, flag: u8) -> bool {
        self.0 & u32::from(flag) != 0
    }
}

pub(crate) fn extract(program: &Program, nodes: Option<&AstNodes>, lexed: &[oxc_parser::Token]) -> Tokens {
    let (source, outline) = (program.source_text, Outline::of(program, nodes));
    let mut tokens = Vec::with_capacity(lexed.len());
    let mut spans = SpanWriter::for_tokens(lexed.len());
    let mut previous = Kind::Eof;
    for (index, token) in lexed.iter().enumerate() {
        let (kind, span) = (token.kind(), visible_span(token, source));
        if span.is_empty() || span.start < spans.end || kind == Kind::HashbangComment {
            continue;
        }
        let next = lexed.get(index + 1).map_or(Kind::Eof, oxc_parser::Token::kind);
        let flags = outline.flags_at(span) | if is_type_modifier(previous, kind, next) { TYPE } else { 0 };
        tokens.push(Token::new(hash_of(kind, span.source_text(source)), class_of(kind, previous), flags));
        spans.push(&(span.start..span.end));
        previous = kind;
    }
    Tokens { tokens: tokens.into(), spans: spans.packer.finish(), units: Units::new(&outline.units) }
}

/// The marks of TypeScript that have no node of their own.
fn is_type_modifier(previous: Kind, kind: Kind, next: Kind) -> bool {
    use Kind::*;
    match kind {
        Question => matches!(next, Colon | Comma | RParen | Semicolon),
        Bang => next == Colon,
        Public | Protected | Private | Readonly | Override | Abstract | Implements => {
            !matches!(previous, Dot | QuestionDot) && (next.is_identifier_name() || next == PrivateIdentifier)
        }
        _ => false,
    }
}

/// JSX text comes with the indentation around it.
fn visible_span(token: &oxc_parser::Token, source: &str) -> Span {
    if token.kind() != Kind::JSXText {
        return token.span();
    }
    let text = token.span().source_text(source).trim_ascii_start();
    Span::sized(token.end() - text.len() as u32, text.trim_ascii_end().len() as u32)
}

fn class_of(kind: Kind, previous: Kind) -> TokenClass {
    use Kind::*;
    match kind {
        Str | RegExp | JSXText | NoSubstitutionTemplate | TemplateHead | TemplateMiddle | TemplateTail => {
            TokenClass::Text
        }
        Ident | PrivateIdentifier => TokenClass::Name,
        _ if kind.is_number() => TokenClass::Number,
        // Words such as `type` and `source` are names more often than they are keywords.
        _ if kind.is_contextual_keyword() => TokenClass::Name,
        _ if kind.is_identifier_name() && matches!(previous, Dot | QuestionDot) => TokenClass::Name,
        _ => TokenClass::Syntax,
    }
}

fn hash_of(kind: Kind, text: &str) -> u64 {
    match kind {
        Kind::Str => xxh3_64(text.as_bytes().get(1..text.len() - 1).unwrap_or_default()),
        Kind::JSXText => hash_pieces(text.split_ascii_whitespace(), " "),
        _ if text.len() > 2 && kind != Kind::Ident && text.contains('\r') => hash_pieces(text.split('\r'), ""),
        _ => xxh3_64(text.as_bytes()),
    }
}

fn hash_pieces<'a>(pieces: impl Iterator<Item = &'a str>, terminator: &str) -> u64 {
    let mut hasher = Xxh3Default::new();
    for piece in pieces {
        hasher.update(piece.as_bytes());
        hasher.update(terminator.as_bytes());
    }
    hasher.digest()
}

struct SpanWriter {
    packer: Packer,
    end: u32,
}

impl SpanWriter {
    fn for_tokens(count: usize) -> Self {
        Self { packer: Packer::with_capacity(count * 2 + 64), end: 0 }
    }

    #[inline]
    fn push(&mut self, span: &Range<u32>) {
        self.packer.push(span.start - self.end);
        self.packer.push(span.end - span.start);
        self.end = span.end;
    }
}
