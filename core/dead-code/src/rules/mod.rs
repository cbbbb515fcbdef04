//! One file for each rule, or for rules that differ only in a filter.

pub(crate) mod circular_dependency;
pub(crate) mod unlisted_dependency;
pub(crate) mod unresolved_import;
pub(crate) mod unused_dependency;
pub(crate) mod unused_export;
pub(crate) mod unused_file;

pub(crate) use circular_dependency::CircularDependency;
pub(crate) use unlisted_dependency::UnlistedDependency;
pub(crate) use unresolved_import::UnresolvedImport;
pub(crate) use unused_dependency::UnusedDependency;
pub(crate) use unused_export::UnusedExport;
pub(crate) use unused_file::UnusedFile;

/// What nearly every rule needs.
mod prelude {
    pub(super) use fallow_findings::{Action, Draft, Location, Rule, Subject};
    pub(super) use fallow_host::SlashPath;
    pub(super) use fallow_project::Severity;
    pub(super) use serde::Serialize;
    pub(super) use tsify::Tsify;

    pub(super) use crate::context::{Context, locate};
}
