//! The pieces that navigation's answers share.

use fallow_host::SlashPath;
use fallow_syntax::DefinitionKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::{Edge, Index, SymbolId};

macro_rules! symbol_kinds {
    ($($kind:ident $name:literal)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Tsify, clap::ValueEnum)]
        #[serde(rename_all = "lowercase")]
        pub enum SymbolKind { $($kind),* }

        impl SymbolKind {
            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => $name),* }
            }
        }

        impl From<DefinitionKind> for SymbolKind {
            fn from(kind: DefinitionKind) -> Self {
                match kind { $(DefinitionKind::$kind => Self::$kind),* }
            }
        }
    };
}

symbol_kinds!(Function "function" Method "method" Class "class" Struct "struct" Interface "interface" Trait "trait"
    Enum "enum" Type "type" Module "module" Macro "macro" Variable "variable" Property "property");

impl SymbolKind {
    pub fn is_member(self) -> bool {
        matches!(self, Self::Method | Self::Property)
    }
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct SymbolPlace {
    #[tsify(type = "string")]
    pub file: SlashPath,
    pub line: u32,
    /// With what it is nested in, as in `Cart.add`. Code outside every definition is `<module>`.
    pub symbol: String,
    pub kind: SymbolKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum CallConfidence {
    Exact,
    /// The receiver could not be told, and this is the only likely method of that name.
    ByName,
}

/// One end of a call or a reference.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct CallSite {
    /// For a caller, the line is that of the call.
    #[serde(flatten)]
    pub place: SymbolPlace,
    pub confidence: CallConfidence,
    /// The member of a supertype that the call names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
    /// For a callee, the line that calls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_line: Option<u32>,
    /// Present when it is only named or handed on, as a callback or a type is.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_reference: bool,
}

/// The first `limit` of `all`, described, and how many there are.
pub fn first_of<S, T>(all: Vec<S>, limit: usize, describe: impl FnMut(S) -> T) -> (Vec<T>, usize) {
    let total = all.len();
    (all.into_iter().take(limit).map(describe).collect(), total)
}

impl CallConfidence {
    pub fn of(by_name: bool) -> Self {
        if by_name { Self::ByName } else { Self::Exact }
    }
}

impl SymbolPlace {
    /// `file:line symbol`, which is also a target.
    pub fn text(&self) -> String {
        format!("{}:{} {}", self.file, self.line, self.symbol)
    }
}

impl CallSite {
    /// What sets it apart from a plain, certain call, in brackets.
    pub fn remarks(&self) -> String {
        let remarks = [
            self.is_reference.then(|| "reference".to_owned()),
            (self.confidence == CallConfidence::ByName).then(|| "by name".to_owned()),
            self.via.as_ref().map(|via| format!("via {via}")),
        ];
        let remarks = Vec::from_iter(remarks.into_iter().flatten()).join(", ");
        if remarks.is_empty() { remarks } else { format!(" ({remarks})") }
    }
}

impl Index {
    pub fn place(&self, symbol: SymbolId) -> SymbolPlace {
        let (file, facts) = (self.file_of(symbol).path.clone(), &self.symbols[symbol]);
        SymbolPlace { file, line: facts.line, symbol: self.qualified_name(symbol), kind: facts.kind }
    }

    pub fn caller(&self, edge: &Edge) -> CallSite {
        self.site(edge, SymbolPlace { line: edge.line, ..self.place(edge.from) }, None)
    }

    pub fn callee(&self, edge: &Edge) -> CallSite {
        self.site(edge, self.place(edge.to), Some(edge.line))
    }

    fn site(&self, edge: &Edge, place: SymbolPlace, call_line: Option<u32>) -> CallSite {
        let via = edge.via.map(|via| self.qualified_name(via));
        CallSite { place, confidence: CallConfidence::of(edge.by_name), via, call_line, is_reference: !edge.is_call }
    }
}
