//! What terms and declarations leave out, and only checking an example needs. It comes with the outline.
//!
//! A term with a form is a copy of the plain term under an id of its own, so whoever ignores forms sees no difference.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::facts::{DeclId, NameId, TermId, TermList};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FineFacts {
    pub forms: FxHashMap<TermId, Form>,
    /// Of the declarations that have anything to put in one.
    pub contracts: FxHashMap<DeclId, Contract>,
    /// The values of CommonJS exports. That of `module.exports` itself is `default`.
    pub assigned_exports: Vec<(NameId, TermId)>,
}

/// What a term stands for exactly.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Form {
    Any(TermList),
    All(TermList),
    /// A string literal type.
    Text(NameId),
    /// The type of whatever the member was read from.
    This,
    /// Probably one of these, as a conditional type is one of its branches.
    Roughly(TermList),
    /// A mapped type over the keys of these.
    Mapped(TermList),
    /// A mapped type over any other keys, with the type of its values.
    Dictionary(TermId),
    Tuple(TermList),
    /// What a [`Term::Call`](super::facts::Term::Call) or `New` expects at a position. Only examples have this form
    /// and the following ones.
    Argument(TermId, u16),
    /// What a component expects.
    Props(TermId),
    /// What is expected under a key of an object, given what is expected of the object.
    Key(TermId, NameId),
    Item(TermId),
    /// What a function is expected to return, given what is expected of the function.
    Result(TermId),
    Parameter(TermId, u16),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Contract {
    pub parameters: Vec<Parameter>,
    /// The call signatures of an interface, as functions.
    pub calls: Vec<DeclId>,
    /// The constructors of a class or the construct signatures of an interface, as functions.
    pub constructors: Vec<DeclId>,
    /// The properties that a JavaScript class assigns to `this`.
    pub assigned: Vec<DeclId>,
    /// The default of a type parameter, or the value of an index signature.
    pub fallback: Option<TermId>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Parameter {
    /// A destructured one has none.
    pub name: Option<NameId>,
    /// For a rest parameter, of the whole list. Without an annotation, an object of what the function reads from it.
    pub ty: TermId,
    pub need: Need,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Need {
    Required,
    Optional,
    Rest,
}

/// Whether the tags tell users to stay away.
pub fn discourages(tags: &crate::DocTags) -> bool {
    tags.names.iter().any(|tag| matches!(tag.as_str(), "deprecated" | "internal" | "private" | "hidden" | "ignore"))
}
