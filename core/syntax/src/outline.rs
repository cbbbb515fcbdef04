//! What a file defines, in terms that fit any language, and where its code names something.

use std::ops::Range;

use oxc_index::IndexVec;

use crate::{Name, NameId, TermId};

oxc_index::define_index_type! { pub struct DefinitionId = u32; }

#[derive(Debug, Default)]
pub struct Outline {
    /// By start, the outer before the inner.
    pub definitions: IndexVec<DefinitionId, Definition>,
    /// The offsets under which other facts know each definition: that of its name, and that of its value. Sorted.
    pub anchors: Vec<(u32, DefinitionId)>,
    /// Every call, and every plain name that may stand for a definition. Reads of members are in `accesses`.
    pub references: Vec<Reference>,
    /// What is assigned to a member of a definition, as in `Menu.Item = Item`.
    pub attachments: Vec<(DefinitionId, NameId, TermId)>,
}

impl Outline {
    pub fn anchored_at(&self, offset: u32) -> Option<DefinitionId> {
        self.anchors.binary_search_by_key(&offset, |&(at, _)| at).ok().map(|found| self.anchors[found].1)
    }
}

/// Something with a name that a reader would look for. Parameters and local values are none.
#[derive(Debug, Clone)]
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

#[derive(Debug, Clone, Copy)]
pub struct Reference {
    pub target: TermId,
    /// The last name as it is written.
    pub name: NameId,
    pub offset: u32,
    /// It is called, constructed or rendered.
    pub is_call: bool,
}
