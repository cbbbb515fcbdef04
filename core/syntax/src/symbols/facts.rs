//! A file's declarations and member reads, with types written down as recipes that only the graph can work out.

use std::ops::Range;

use oxc_index::IndexVec;
use serde::{Deserialize, Serialize};

use super::fine::{Contract, FineFacts, Form};
use crate::{ImportId, Name};

oxc_index::define_index_type! { pub struct DeclId = u32; }
oxc_index::define_index_type! { pub struct TermId = u32; }
oxc_index::define_index_type! { pub struct NameId = u32; }

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct SymbolFacts {
    pub names: IndexVec<NameId, Name>,
    pub terms: IndexVec<TermId, Term>,
    pub decls: IndexVec<DeclId, Decl>,
    pub accesses: Vec<Access>,
    pub flows: Vec<Flow>,
    /// The value or type of each export that the file declares itself.
    pub exports: Vec<(NameId, TermId)>,
    pub templates: Vec<Template>,
    /// The decorators of class members: the offset of the member, and the name as written, without arguments.
    pub decorators: Vec<(u32, Name)>,
    /// Only with the outline, and for examples.
    pub fine: Option<Box<FineFacts>>,
    pub(super) lists: Vec<TermId>,
}

impl SymbolFacts {
    pub const UNKNOWN: TermId = TermId::from_raw_unchecked(0);

    /// Whether calling this gives a function that does what the first argument does, as `memo` does.
    pub fn is_wrapper(&self, callee: TermId) -> bool {
        match self.terms[callee] {
            Term::Applied(generic, _) => self.is_wrapper(generic),
            Term::Global(name) | Term::Member(_, name) | Term::Import(_, Some(name)) => {
                super::definitions::WRAPPERS.contains(&self.names[name].as_str())
            }
            _ => false,
        }
    }

    pub fn form(&self, term: TermId) -> Option<Form> {
        self.fine.as_ref()?.forms.get(&term).copied()
    }

    pub fn contract(&self, decl: DeclId) -> Option<&Contract> {
        self.fine.as_ref()?.contracts.get(&decl)
    }

    pub fn list(&self, list: TermList) -> &[TermId] {
        &self.lists[list.start as usize..][..list.len as usize]
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TermList {
    pub(super) start: u32,
    pub(super) len: u32,
}

/// How to find a type. Equal terms of a file share one id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Term {
    /// We cannot tell. The list holds whatever it is made from.
    Opaque(TermList),
    /// `null`, `undefined`, `never` and `void`.
    Nothing,
    Primitive,
    Global(NameId),
    /// An imported name, or the module object.
    Import(ImportId, Option<NameId>),
    Decl(DeclId),
    /// An instance of the class whose template this is.
    Host,
    /// What has the named type, given these type arguments.
    Instance(TermId, TermList),
    /// A value that may be replaced by another of a compatible type.
    Widened(TermId),
    Member(TermId, NameId),
    /// What indexing or iterating gives.
    Element(TermId),
    /// A generic function or class with its type arguments.
    Applied(TermId, TermList),
    Call(TermId, TermList),
    New(TermId, TermList),
    /// A parameter of a function that is passed to this callee, by the positions of both.
    CallbackParameter {
        callee: TermId,
        argument: u16,
        parameter: u16,
    },
    Awaited(TermId),
    Promise(TermId),
    Array(TermId),
    /// Any of these, or for an intersection, all.
    Union(TermList),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Decl {
    pub name: NameId,
    pub kind: DeclKind,
    /// Of its name.
    pub offset: u32,
    /// The type of a variable or property, what a function returns, what an alias means, or a type parameter's bound.
    pub ty: TermId,
    pub flags: DeclFlags,
    pub details: Option<Box<Details>>,
}

/// What only functions, classes and their kin have.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Details {
    pub members: Range<u32>,
    /// The type of each parameter; a class has those of its constructor.
    pub parameters: TermList,
    /// Each a [`Term::Decl`].
    pub type_parameters: TermList,
    /// Each a [`Term::Instance`].
    pub extends: TermList,
    pub implements: TermList,
}

impl Decl {
    pub fn members(&self) -> impl Iterator<Item = DeclId> + use<> {
        self.details.as_ref().map_or(0..0, |details| details.members.clone()).map(DeclId::from_raw)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeclKind {
    Variable,
    Function,
    Class,
    /// An interface or a type literal.
    Interface,
    /// An object literal or a namespace.
    Object,
    Alias,
    TypeParameter,
    Enum,
    EnumMember,
    Method,
    Property,
}

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct DeclFlags: u16 {
        const STATIC = 1;
        const PRIVATE = 1 << 1;
        const PROTECTED = 1 << 2;
        const OPTIONAL = 1 << 3;
        const OVERRIDE = 1 << 4;
        const DECORATED = 1 << 5;
        /// Deleting it is not the whole job, or is not wanted: a constructor parameter, `declare`, or a JSDoc tag.
        const KEPT = 1 << 6;
        /// A property that nothing in its declaration sets.
        const UNINITIALIZED = 1 << 7;
        /// A property whose initializer calls something.
        const CALLS = 1 << 8;
        /// It has members that are not listed, through a spread, an index signature or a second declaration.
        const OPEN = 1 << 9;
        /// A function that is only a signature. This flag and the following ones come with the fine facts.
        const BODILESS = 1 << 10;
        /// It may have members, or take arguments, that it does not spell out.
        const UNLISTED = 1 << 11;
        const NAMESPACE = 1 << 12;
        /// An interface inside `declare module` or `declare global`.
        const AUGMENTS = 1 << 13;
        /// A member that is tagged as deprecated or internal.
        const DISCOURAGED = 1 << 14;
    }
}

/// A member named in code, whether it is read, written or called.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Access {
    pub receiver: TermId,
    pub name: NameId,
    pub offset: u32,
}

/// A value going where its members can be reached without being named.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Flow {
    pub value: TermId,
    pub sink: Sink,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sink {
    /// Into a slot, with its type when that is written out.
    Stored(TermId),
    /// Out of a function that is itself handed on inside an object or list, to be called by who knows what.
    Produced,
    /// Out of a function, or into a field, whose type is inferred from it.
    Returned,
    /// To this callee, directly or inside a literal.
    Argument(TermId),
    /// Its own properties are copied or listed.
    Enumerated,
    /// It is read by a key that is computed.
    Indexed,
    /// What such a key gives is called.
    Dispatched,
}

/// Markup whose expressions are evaluated on an instance of `class`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Template {
    pub class: DeclId,
    pub source: TemplateSource,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum TemplateSource {
    Inline(String),
    /// Relative to the file.
    File(String),
}
