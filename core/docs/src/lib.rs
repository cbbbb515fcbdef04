//! Which docs a change makes false.
//!
//! A [`Library`] holds the pages, a [`State`] tells how their examples fit one state of the code, and a [`DocGraph`]
//! links them to its symbols. Docs describe the code as it was, so a change is looked up in the graph of its base.

mod audit;
mod breaks;
mod changes;
mod dependents;
mod glance;
mod impact;
mod library;
mod links;
mod mending;
mod section;
mod state;

pub use audit::{DocsCounts, Standing, UndocumentedExport};
pub use breaks::BrokenLine;
pub use changes::{DriftSeverity, SymbolChange, Versions};
pub use dependents::{DependentSection, Dependents};
pub use impact::{Drift, ImpactedSection, Question};
pub use library::{ExampleRef, Library, SectionRef, Shelf};
pub use links::{CodeNode, DocGraph, GraphImage, GraphStore, MOST_HOPS, Mention, Target, Ties};
pub use mending::{EditConflict, Mending, RepoPatch};
pub use section::{DocsEvidence, SectionPlace};
pub use state::State;
