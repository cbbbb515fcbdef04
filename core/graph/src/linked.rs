//! A source file of any language with its names resolved: what navigation is built from.

use fallow_host::SlashPath;
use fallow_syntax::{Definition, DefinitionId, LineIndex, Name};
use oxc_index::IndexVec;

pub struct LinkedFile {
    pub path: SlashPath,
    /// In lower case, such as `typescript` or `go`.
    pub language: &'static str,
    pub lines: LineIndex,
    /// By start, the outer before the inner.
    pub definitions: IndexVec<DefinitionId, Definition>,
    /// The files that it imports, by their place in the same list.
    pub imports: Vec<usize>,
    /// Why it is an entry point, if it is one.
    pub entry: Option<String>,
    pub is_test: bool,
    /// The tests in a file that is none itself, with all that is inside them.
    pub tests: Vec<DefinitionId>,
    pub uses: Vec<LinkedUse>,
    /// Each method that is declared apart from its type, perhaps in another file, and that type. It has no `parent`.
    pub owners: Vec<(DefinitionId, DefinitionRef)>,
    /// The further names that it gives to definitions: those of exports, and `Color.Red` for an enum.
    pub aliases: Vec<(Name, DefinitionRef)>,
    /// Each type that extends or implements another, and each such member that its owner does not tell of.
    pub supertypes: Vec<(DefinitionId, DefinitionRef)>,
    /// Calls that may reach a definition of the project and could not be resolved: the offset, and the last name.
    pub unresolved: Vec<(u32, Name)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefinitionRef {
    pub file: usize,
    pub definition: DefinitionId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LinkedUse {
    pub offset: u32,
    pub target: DefinitionRef,
    /// It is called, constructed or rendered, rather than only named.
    pub is_call: bool,
    /// The receiver could not be told, and this is the only likely definition of that name.
    pub by_name: bool,
}
