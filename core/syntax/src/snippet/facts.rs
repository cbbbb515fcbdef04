//! What an example in the docs binds, names and passes.

use oxc_index::IndexVec;

use crate::{Import, ImportId, Name, NameId, SymbolFacts, TermId};

/// Offsets are in the repaired code; see [`Self::source_offset`].
#[derive(Debug, Default)]
pub struct SnippetFacts {
    pub imports: IndexVec<ImportId, Import>,
    pub symbols: SymbolFacts,
    /// Its top-level names, each as it is declared last.
    pub bindings: Vec<(NameId, TermId)>,
    pub namings: Vec<Naming>,
    pub literals: Vec<Literal>,
    /// Members that it assigns, or tests for.
    pub assigned: Vec<Name>,
    /// Values that it tests, and so may know more of than their type tells.
    pub narrowed: Vec<TermId>,
    /// It parsed as it stands, placeholders aside.
    pub is_whole: bool,
    /// It tells the compiler to expect or ignore errors.
    pub expects_errors: bool,
    /// Where each piece starts in the repaired code and in the example.
    pub(crate) pieces: Vec<(u32, u32)>,
}

impl SnippetFacts {
    pub fn source_offset(&self, offset: u32) -> u32 {
        let piece = self.pieces[..self.pieces.partition_point(|&(start, _)| start <= offset)].last();
        piece.map_or(offset, |(start, source)| source + offset - start)
    }
}

/// A name or member written in the code.
#[derive(Debug, Clone, Copy)]
pub struct Naming {
    pub term: TermId,
    pub name: NameId,
    pub offset: u32,
    pub purpose: Purpose,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Import,
    Value,
    Type,
    /// It stands before a dot in a type.
    Qualifier,
    /// Called without a list of arguments: as a component, a tag or a decorator.
    Apply,
    Call(Arguments),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Arguments {
    /// Unknown with a spread or a placeholder among them.
    pub count: Option<u16>,
    pub is_new: bool,
    pub has_comment: bool,
    /// Nothing is done with the result, as in a list of what there is to call.
    pub is_idle: bool,
}

/// An object literal or the props of an element, in a place where some type is expected.
#[derive(Debug, Clone)]
pub struct Literal {
    pub expected: TermId,
    /// The offset of the [`Naming`] that the expectation comes from: a callee, a component or a type.
    pub anchor: u32,
    pub keys: Vec<(NameId, u32)>,
    /// It has a spread, a computed key or a placeholder.
    pub is_partial: bool,
    /// It gets there through a cast or a variable, where the compiler allows further keys.
    pub is_lenient: bool,
}
