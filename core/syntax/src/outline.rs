//! What a file defines, in terms that fit any language, and where its code names something.

use std::ops::Range;

use oxc_index::IndexVec;
use serde::{Deserialize, Serialize};

use crate::{Name, NameId, TermId};

oxc_index::define_index_type! { pub struct DefinitionId = u32; }

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    /// By start, the outer before the inner.
    pub definitions: IndexVec<DefinitionId, Definition>,
    /// The offsets under which other facts know each definition: that of its name, and that of its value. Sorted.
    pub anchors: Vec<(u32, DefinitionId)>,
    /// Every call, and every plain name that may stand for a definition. Reads of members are in `accesses`.
    pub references: Vec<Reference>,
    /// By owner.
    pub attachments: Vec<Attachment>,
    /// Where the object or function that a variable starts with is declared, and that variable. Sorted.
    pub holders: Vec<(u32, DefinitionId)>,
    /// Each method that is written as an attachment, and its owner.
    pub owners: Vec<(DefinitionId, DefinitionId)>,
    /// Each value in an object literal of a stated type that may be a function, and the member of the type that it fills.
    pub implementations: Vec<(TermId, TermId)>,
    /// The values of CommonJS exports, by name.
    pub assigned_exports: Vec<(Name, TermId)>,
    /// What is assigned to `module.exports` itself.
    pub module_values: Vec<TermId>,
}

/// What is assigned to a member of a definition, as in `Menu.Item = Item`.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Attachment {
    pub owner: DefinitionId,
    pub name: NameId,
    pub value: TermId,
    /// It is a member of the owner's instances.
    pub is_on_prototype: bool,
}

impl Outline {
    pub fn anchored_at(&self, offset: u32) -> Option<DefinitionId> {
        self.anchors.binary_search_by_key(&offset, |&(at, _)| at).ok().map(|found| self.anchors[found].1)
    }

    pub fn attached_to(&self, owner: DefinitionId) -> impl Iterator<Item = &Attachment> {
        let first = self.attachments.partition_point(|it| it.owner < owner);
        self.attachments[first..].iter().take_while(move |it| it.owner == owner)
    }

    /// What is attached to the object, function or class that is declared at `offset`.
    pub fn attached_at(&self, offset: u32) -> impl Iterator<Item = &Attachment> {
        let held = self.holders.binary_search_by_key(&offset, |&(at, _)| at).ok().map(|found| self.holders[found].1);
        held.or_else(|| self.anchored_at(offset)).into_iter().flat_map(|owner| self.attached_to(owner))
    }

    pub fn assigned_export(&self, name: &str) -> impl Iterator<Item = TermId> {
        let first = self.assigned_exports.partition_point(|(other, _)| other.as_str() < name);
        self.assigned_exports[first..].iter().take_while(move |(other, _)| other == name).map(|&(_, value)| value)
    }
}

/// Something with a name that a reader would look for. Parameters and local values are none.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Definition {
    pub name: Name,
    pub kind: DefinitionKind,
    /// Of its name.
    pub offset: u32,
    /// The whole declaration, with its keywords and decorators.
    pub span: Range<u32>,
    /// Where the comments above it start; the start of `span` if there are none.
    pub doc_start: u32,
    /// What it is a member of or is nested in. A method of Go or Rust may lie outside its parent's span.
    pub parent: Option<DefinitionId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum DefinitionKind {
    Function,
    Method,
    Class,
    Struct,
    Interface,
    Trait,
    Enum,
    Type,
    Module,
    Macro,
    Variable,
    Property,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Reference {
    pub target: TermId,
    /// The last name as it is written.
    pub name: NameId,
    pub offset: u32,
    /// It is called, constructed or rendered.
    pub is_call: bool,
    /// It stands where a type does.
    pub is_type: bool,
}
