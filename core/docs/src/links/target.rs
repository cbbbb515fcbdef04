//! What docs can be about.

use fallow_graph::fit::Spot;
use fallow_host::SlashPath;
use fallow_navigate::{Index, SymbolId};
use fallow_syntax::Name;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    Symbol(SymbolId),
    /// An option key, a parameter or another member of a symbol that is no symbol itself.
    Member(SymbolId, Name),
    /// A file or a folder.
    File(SlashPath),
    /// One of a package.json.
    Script(Name),
    /// A name that nothing declares, such as that of an environment variable. Code can hold it in a string.
    Word(Name),
}

impl Target {
    pub(crate) fn at(index: &Index, Spot { path, offset, name }: &Spot) -> Option<Self> {
        let file = &index.files[index.file_at(path)?];
        let holder = file.symbols().rfind(|it| index.symbols[*it].bytes.contains(offset)).unwrap_or(file.top);
        Some(match index.symbols[holder].name == *name {
            true => Self::Symbol(holder),
            // A module stands at the start of its file, in no symbol.
            false => Self::Member(if *offset == 0 { file.top } else { holder }, name.clone()),
        })
    }

    /// The symbol that it is or belongs to.
    pub(crate) fn symbol(&self) -> Option<SymbolId> {
        match self {
            Self::Symbol(symbol) | Self::Member(symbol, _) => Some(*symbol),
            Self::File(_) | Self::Script(_) | Self::Word(_) => None,
        }
    }

    /// Such as `Graph.query`.
    pub fn name(&self, index: &Index) -> String {
        match self {
            Self::Symbol(symbol) => index.qualified_name(*symbol),
            Self::Member(symbol, name) if index.is_top_level(*symbol) => name.to_string(),
            Self::Member(symbol, name) => format!("{}.{name}", index.qualified_name(*symbol)),
            Self::File(path) => path.to_string(),
            Self::Script(name) => format!("scripts.{name}"),
            Self::Word(word) => word.to_string(),
        }
    }

    /// `owner/repo:path#Name`.
    pub fn id(&self, index: &Index, repo: &str) -> String {
        match self.symbol() {
            Some(symbol) => format!("{repo}:{}#{}", index.file_of(symbol).path, self.name(index)),
            None => format!("{repo}:{}", self.name(index)),
        }
    }
}
