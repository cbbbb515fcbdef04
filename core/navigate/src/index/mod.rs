//! Files, their symbols, and the calls and references between those.

mod build;
mod reach;

use std::any::{Any, TypeId};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use fallow_host::SlashPath;
use fallow_syntax::Name;
use oxc_index::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

pub use reach::{Direction, Reached};

use crate::SymbolKind;

oxc_index::define_index_type! { pub struct FileId = u32; }
oxc_index::define_index_type! { pub struct SymbolId = u32; }

/// The name of the symbol that stands for a file's code outside every definition.
pub const TOP_LEVEL: &str = "<module>";

pub struct Index {
    /// Sorted by path within each family of languages.
    pub files: IndexVec<FileId, File>,
    pub symbols: IndexVec<SymbolId, Symbol>,
    /// Files that it lacks in whole or in part, beyond those that the session tells of.
    pub gaps: Vec<fallow_project::Diagnostic>,
    by_path: FxHashMap<SlashPath, FileId>,
    by_name: FxHashMap<Name, Vec<SymbolId>>,
    /// The further names of symbols, each with the file that gives it.
    aliases: FxHashMap<Name, Vec<(FileId, SymbolId)>>,
    outgoing: IndexVec<SymbolId, Vec<Edge>>,
    incoming: IndexVec<SymbolId, Vec<Edge>>,
    /// Calls that could not be resolved, by the name that they call: the calling symbol and the line.
    unresolved: FxHashMap<Name, Vec<(SymbolId, u32)>>,
    derived: Mutex<FxHashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

pub struct File {
    pub path: SlashPath,
    pub language: &'static str,
    pub line_count: u32,
    pub is_test: bool,
    /// Why it is an entry point, if it is one.
    pub entry: Option<String>,
    pub imports: Vec<FileId>,
    pub importers: Vec<FileId>,
    /// Its code outside every definition. Its other symbols follow, by start, the outer before the inner.
    pub top: SymbolId,
    symbol_count: usize,
}

pub struct Symbol {
    pub file: FileId,
    pub name: Name,
    pub kind: SymbolKind,
    /// `None` at the top of a file.
    pub parent: Option<SymbolId>,
    pub members: Vec<SymbolId>,
    /// The line of its name.
    pub line: u32,
    /// Those of the whole declaration, without the comments above it.
    pub first_line: u32,
    pub last_line: u32,
    pub bytes: Range<u32>,
    /// Where the comments above it start.
    pub doc_start: u32,
    /// It is in a test file, or is a test or inside one.
    pub is_test: bool,
    /// The types that it extends or implements; for a member, the members that it overrides or implements.
    pub supertypes: Vec<SymbolId>,
    pub subtypes: Vec<SymbolId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Edge {
    pub from: SymbolId,
    pub to: SymbolId,
    /// In the file of `from`.
    pub line: u32,
    /// It is called, constructed or rendered, rather than only named.
    pub is_call: bool,
    pub by_name: bool,
    /// The member of a supertype that the code names, and that `to` may stand in for.
    pub via: Option<SymbolId>,
}

impl File {
    /// Without [`Self::top`].
    pub fn symbols(&self) -> impl DoubleEndedIterator<Item = SymbolId> + use<> {
        (self.top.index() + 1..self.top.index() + 1 + self.symbol_count).map(SymbolId::new)
    }
}

impl Index {
    pub fn file_at(&self, path: &str) -> Option<FileId> {
        self.by_path.get(path).copied()
    }

    pub fn file_of(&self, symbol: SymbolId) -> &File {
        &self.files[self.symbols[symbol].file]
    }

    pub fn is_top_level(&self, symbol: SymbolId) -> bool {
        self.file_of(symbol).top == symbol
    }

    pub fn named(&self, name: &str) -> &[SymbolId] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// What is exported under this name, or has it as an enum's member, each with the file that says so.
    pub(crate) fn aliased(&self, name: &str) -> &[(FileId, SymbolId)] {
        self.aliases.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether the code of `outer` holds that of `inner`, unlike a method that is assigned to it.
    pub(crate) fn encloses(&self, outer: SymbolId, inner: SymbolId) -> bool {
        let (outer, inner) = (&self.symbols[outer], &self.symbols[inner]);
        outer.file == inner.file && outer.bytes.contains(&inner.bytes.start)
    }

    /// The innermost symbol on a line; the file's top level if there is none.
    pub fn symbol_on(&self, file: FileId, line: u32) -> SymbolId {
        let holds = |id: &SymbolId| (self.symbols[*id].first_line..=self.symbols[*id].last_line).contains(&line);
        let named_here = self.files[file].symbols().find(|id| self.symbols[*id].line == line);
        named_here.or_else(|| self.files[file].symbols().rfind(holds)).unwrap_or(self.files[file].top)
    }

    /// The symbol, then what it is nested in, outwards.
    pub fn lineage(&self, symbol: SymbolId) -> impl Iterator<Item = SymbolId> {
        std::iter::successors(Some(symbol), |&inner| self.symbols[inner].parent)
    }

    /// The symbol and all that is nested in it.
    pub fn with_nested(&self, symbol: SymbolId) -> Vec<SymbolId> {
        let (mut all, mut next) = (vec![symbol], 0);
        while let Some(&outer) = all.get(next) {
            all.extend(&self.symbols[outer].members);
            next += 1;
        }
        all
    }

    /// Such as `Cart.add`.
    pub fn qualified_name(&self, symbol: SymbolId) -> String {
        let mut names: Vec<&str> = self.lineage(symbol).map(|id| self.symbols[id].name.as_str()).collect();
        names.reverse();
        names.join(".")
    }

    /// What the symbol's own code calls and names, by line. That of nested symbols is theirs.
    pub fn outgoing(&self, symbol: SymbolId) -> &[Edge] {
        &self.outgoing[symbol]
    }

    /// What calls or names the symbol, by file and line.
    pub fn incoming(&self, symbol: SymbolId) -> &[Edge] {
        &self.incoming[symbol]
    }

    /// The calls of this name that could not be resolved, any of which may reach a symbol that has it.
    pub fn unresolved_calls(&self, name: &str) -> &[(SymbolId, u32)] {
        self.unresolved.get(name).map_or(&[], Vec::as_slice)
    }

    /// The names of the calls in these symbols that could not be resolved, sorted.
    pub fn unresolved_in(&self, symbols: &[SymbolId]) -> Vec<String> {
        let symbols: FxHashSet<&SymbolId> = symbols.iter().collect();
        let called = self.unresolved.iter().filter(|(_, calls)| calls.iter().any(|(from, _)| symbols.contains(from)));
        let mut names: Vec<String> = called.map(|(name, _)| name.to_string()).collect();
        names.sort_unstable();
        names
    }

    /// Something worked out from the index alone, kept for as long as the index is. There is one of each type.
    pub fn derived<T: Any + Send + Sync>(&self, derive: impl FnOnce() -> T) -> Arc<T> {
        let kept = || self.derived.lock().expect("nothing panics under this lock");
        let known = kept().get(&TypeId::of::<T>()).cloned().and_then(|it| it.downcast().ok());
        known.unwrap_or_else(|| {
            let fresh = Arc::new(derive());
            kept().insert(TypeId::of::<T>(), fresh.clone());
            fresh
        })
    }
}
