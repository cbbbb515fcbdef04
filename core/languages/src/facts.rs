//! What one file says, in terms that fit every language. It depends on the file's text alone.

use fallow_syntax::{Definition, DefinitionId, LineIndex, Name};
use oxc_index::IndexVec;
use rustc_hash::FxHashMap;

use crate::captures::{Mark, Span};

oxc_index::define_index_type! { pub struct TermId = u32; }

/// The first term of every file.
pub const UNKNOWN: TermId = TermId::from_raw_unchecked(0);
/// The first scope of every file.
pub const FILE_SCOPE: usize = 0;

#[derive(Default)]
pub struct Facts {
    pub lines: LineIndex,
    pub definitions: IndexVec<DefinitionId, Definition>,
    pub details: IndexVec<DefinitionId, Details>,
    pub terms: IndexVec<TermId, Term>,
    /// The spans of `scopes`.
    pub nest: Nest,
    pub scopes: Vec<Scope>,
    /// By offset.
    pub references: Vec<Reference>,
    /// What each import names.
    pub imports: Vec<TermId>,
    /// Imported modules that go by the name that they give themselves.
    pub packages: Vec<TermId>,
    pub package: Name,
    pub has_main: bool,
    pub problem: Option<Problem>,
}

#[derive(Clone, Copy)]
pub enum Problem {
    Syntax(u32),
    TooDeep,
}

#[derive(Default)]
pub struct Details {
    /// The scope that it opens, and the one that it stands in.
    pub inside: Option<usize>,
    pub outside: usize,
    /// A function's stated result, what an alias stands for, or the file of a module.
    pub stated: Option<TermId>,
    /// The type of a method that stands by itself.
    pub owner: Option<TermId>,
    pub marks: Vec<Mark>,
    pub is_alias: bool,
    pub is_variant: bool,
    pub is_test: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ScopeKind {
    Module,
    Type,
    Function,
    #[default]
    Block,
}

#[derive(Default)]
pub struct Scope {
    pub kind: ScopeKind,
    pub definition: Option<DefinitionId>,
    pub body_start: u32,
    /// Each list is sorted by `from`.
    pub names: FxHashMap<Name, Vec<Binding>>,
    /// Of a type.
    pub members: FxHashMap<Name, Vec<Binding>>,
    /// Modules whose names are all visible here, and whether they are passed on.
    pub globs: Vec<(TermId, bool)>,
    /// The type that an extension is for.
    pub owner: Option<TermId>,
    pub bases: Vec<TermId>,
    pub embeds: Vec<TermId>,
    pub generics: Vec<Name>,
    pub returns: Vec<TermId>,
    /// The last word of each type in a function's signature.
    pub signature: Vec<Name>,
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub origin: Origin,
    pub value: TermId,
    pub definition: Option<DefinitionId>,
    /// Where it is visible.
    pub from: u32,
    pub to: u32,
    /// Up to here it has surely replaced the bindings before it.
    pub certain_to: u32,
    pub is_exported: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Definition,
    Import,
    Generic,
    /// A variable with a stated type.
    Stated,
    Assigned,
}

/// Which of several things of one name is meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    Value,
    /// A member that is read and not called.
    Field,
    Type,
    Macro,
}

/// An expression or a type, as far as it tells what a name means.
#[derive(Debug, Clone)]
pub enum Term {
    Unknown,
    Nothing,
    Literal,
    Name {
        name: Name,
        offset: u32,
        space: Space,
    },
    Member {
        object: TermId,
        name: Name,
        space: Space,
    },
    Module(Name),
    Definition(DefinitionId),
    Call(TermId, Box<[TermId]>),
    /// A value of this type.
    Instance(TermId),
    Apply(TermId, Box<[TermId]>),
    Index(TermId, Box<[TermId]>),
    /// What a loop over it gives.
    Iterated(TermId),
    /// What a `with` block gets from it.
    Entered(TermId),
    /// One place of a tuple.
    Item(TermId, usize),
    /// One place of the case `case`, matched against `value`.
    Payload {
        case: TermId,
        value: TermId,
        place: usize,
    },
    Either(Box<[TermId]>),
    List(Box<[TermId]>),
    Map(TermId, TermId),
    Tuple(Box<[TermId]>),
    /// The type of each field.
    Record(Vec<(Name, TermId)>),
    /// A function with this result.
    Function(TermId),
    /// A type parameter and its bound.
    Generic(Name, Option<TermId>),
    /// The type around this offset.
    OwnType(u32),
    Super(u32),
    /// The provider of this name.
    Provider(Name, u32),
}

#[derive(Clone, Copy)]
pub struct Reference {
    pub term: TermId,
    pub offset: u32,
    pub is_call: bool,
}

/// Spans that nest, sorted by start.
#[derive(Default)]
pub struct Nest(Vec<(Span, Option<usize>)>);

impl Nest {
    pub fn new(mut spans: Vec<Span>) -> Self {
        spans.sort_by_key(|span| span.order());
        let mut nest = Self(Vec::with_capacity(spans.len()));
        for span in spans {
            let outer = nest.outwards(nest.0.len().checked_sub(1)).find(|&at| nest.span(at).holds(span));
            nest.0.push((span, outer));
        }
        nest
    }

    pub fn span(&self, at: usize) -> Span {
        self.0[at].0
    }

    /// This span and those around it.
    pub fn outwards(&self, from: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(from, |&at| self.0[at].1)
    }

    /// The spans that hold an offset, the innermost first.
    pub fn around(&self, offset: u32) -> impl Iterator<Item = usize> {
        let last = self.0.partition_point(|(span, _)| span.start <= offset).checked_sub(1);
        self.outwards(last).filter(move |&at| offset < self.span(at).end)
    }
}

impl Term {
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Name { name, .. } | Self::Member { name, .. } | Self::Provider(name, _) => Some(name),
            _ => None,
        }
    }
}
