//! Finds the way around a project: its shape, its symbols, who calls what, and what a change reaches.
//!
//! Every answer comes from one [`Index`], which is the same for all languages.

pub mod context;
pub mod impact;
mod index;
pub mod map;
mod page;
mod report;
pub mod search;
mod target;
pub mod trace;

pub use index::{Direction, Edge, File, FileId, Index, Reached, Symbol, SymbolId, TOP_LEVEL};
pub use page::Page;
pub use report::{CallConfidence, CallSite, SymbolKind, SymbolPlace, first_of};
pub use target::Target;
