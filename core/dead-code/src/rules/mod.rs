//! One file for each rule, or for rules that differ only in a filter.

pub(crate) mod architecture;
pub(crate) mod catalogs;
pub(crate) mod circular_dependency;
pub(crate) mod components;
pub(crate) mod deprecated_export;
pub(crate) mod dev_only_dependency;
pub(crate) mod duplicate_export;
pub(crate) mod package_cycle;
pub(crate) mod private_type_leak;
pub(crate) mod re_export_cycle;
pub(crate) mod stale_suppression;
pub(crate) mod unlisted_dependency;
pub(crate) mod unresolved_import;
pub(crate) mod unused_dependency;
pub(crate) mod unused_export;
pub(crate) mod unused_file;
pub(crate) mod unused_member;

pub(crate) use architecture::{BoundaryCallViolation, BoundaryCoverageViolation, BoundaryViolation, PolicyViolation};
pub(crate) use catalogs::{CatalogEntry, EmptyCatalog};
pub(crate) use circular_dependency::CircularDependency;
pub(crate) use deprecated_export::DeprecatedExport;
pub(crate) use dev_only_dependency::DevOnlyDependency;
pub(crate) use duplicate_export::DuplicateExport;
pub(crate) use package_cycle::PackageCycle;
pub(crate) use private_type_leak::PrivateTypeLeak;
pub(crate) use re_export_cycle::ReExportCycle;
pub(crate) use stale_suppression::StaleSuppression;
pub(crate) use unlisted_dependency::UnlistedDependency;
pub(crate) use unresolved_import::UnresolvedImport;
pub(crate) use unused_dependency::UnusedDependency;
pub(crate) use unused_export::UnusedExport;
pub(crate) use unused_file::UnusedFile;
pub(crate) use unused_member::UnusedMember;

/// What nearly every rule needs.
mod prelude {
    pub(super) use fallow_findings::{Action, Draft, Location, Place, Rule, Subject};
    pub(super) use fallow_host::SlashPath;
    pub(super) use fallow_project::Severity;
    pub(super) use serde::Serialize;
    pub(super) use tsify::Tsify;

    pub(super) use crate::context::{Context, locate};
}
