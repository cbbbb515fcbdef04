//! The list of rules, and the report's arrays and counts, which derive from it.

use fallow_findings::{Collector, Finding, Headline, Rule, Subject};
use serde::Serialize;
use tsify::Tsify;

use crate::Context;
use crate::rules::components::*;
use crate::rules::*;

/// Each line is the report's array, the type of its items, the rule and its check.
macro_rules! rules {
    ($($(#[$attribute:meta])* $array:ident: $subject:ident = $rule:path, $check:path;)*) => {
        pub const RULES: &[&Rule] = &[$(&$rule),*];

        #[derive(Debug, Clone, Serialize, Tsify)]
        pub struct DeadCodeFindings {
            $($(#[$attribute])* pub $array: Vec<Finding<$subject>>,)*
        }

        /// The length of each array. `unused_dependencies` also counts dev and optional ones.
        #[derive(Debug, Clone, Serialize, Tsify)]
        pub struct DeadCodeSummary {
            pub total_issues: usize,
            $(pub $array: usize,)*
        }

        impl DeadCodeFindings {
            pub(crate) fn collect(context: &Context, collector: &Collector) -> Self {
                Self { $($array: collector.collect(&$rule, || $check(context)),)* }
            }

            /// Drops the findings that lie wholly inside unused files, and counts them.
            pub(crate) fn hide_inside(&mut self, is_unused: impl Fn(&str) -> bool) -> usize {
                let (before, files) = (self.summary().total_issues, self.unused_files.clone());
                $(self.$array.retain(|finding| !finding.subject.places().iter().all(|place| is_unused(&place.path)));)*
                self.unused_files = files;
                before - self.summary().total_issues
            }

            pub(crate) fn summary(&self) -> DeadCodeSummary {
                let mut summary = DeadCodeSummary { total_issues: 0 $(+ self.$array.len())*, $($array: self.$array.len(),)* };
                summary.unused_dependencies += summary.unused_dev_dependencies + summary.unused_optional_dependencies;
                summary
            }

            pub(crate) fn headlines(&self) -> Vec<Headline> {
                let mut lines = Vec::new();
                $(lines.extend(self.$array.iter().map(Finding::headline));)*
                lines
            }
        }
    };
}

rules! {
    unresolved_imports: UnresolvedImport = unresolved_import::RULE, unresolved_import::check;
    unlisted_dependencies: UnlistedDependency = unlisted_dependency::RULE, unlisted_dependency::check;
    unused_files: UnusedFile = unused_file::RULE, unused_file::check;
    unused_dependencies: UnusedDependency = unused_dependency::RULE, unused_dependency::check;
    unused_dev_dependencies: UnusedDependency = unused_dependency::DEV_RULE, unused_dependency::check_dev;
    unused_optional_dependencies: UnusedDependency = unused_dependency::OPTIONAL_RULE, unused_dependency::check_optional;
    unused_exports: UnusedExport = unused_export::RULE, unused_export::check_values;
    unused_types: UnusedExport = unused_export::TYPE_RULE, unused_export::check_types;
    unused_class_members: UnusedMember = unused_member::CLASS_RULE, unused_member::check_classes;
    unused_enum_members: UnusedMember = unused_member::ENUM_RULE, unused_member::check_enums;
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unused_store_members: UnusedMember = unused_store_member::RULE, unused_store_member::check;
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unprovided_injects: UnprovidedInject = unprovided_inject::RULE, unprovided_inject::check;
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unrendered_components: UnrenderedComponent = unrendered_component::RULE, unrendered_component::check;
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unused_component_props: UnusedProp = unused_prop::RULE, unused_prop::check;
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unused_component_emits: UnusedEmit = unused_emit::RULE, unused_emit::check;
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unused_component_inputs: UnusedInput = unused_input::RULE, unused_input::check;
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unused_component_outputs: UnusedOutput = unused_output::RULE, unused_output::check;
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unused_svelte_events: UnusedSvelteEvent = unused_svelte_event::RULE, unused_svelte_event::check;
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    absent_component_props: AbsentProp = absent_prop::RULE, absent_prop::check;
    duplicate_exports: DuplicateExport = duplicate_export::RULE, duplicate_export::check;
    circular_dependencies: CircularDependency = circular_dependency::RULE, circular_dependency::check;
    re_export_cycles: ReExportCycle = re_export_cycle::RULE, re_export_cycle::check;
    package_cycles: PackageCycle = package_cycle::RULE, package_cycle::check;
    type_only_dependencies: DevOnlyDependency = dev_only_dependency::TYPE_RULE, dev_only_dependency::check_types;
    test_only_dependencies: DevOnlyDependency = dev_only_dependency::TEST_RULE, dev_only_dependency::check_tests;
    unresolved_catalog_references: CatalogEntry = catalogs::UNRESOLVED_RULE, catalogs::check_unresolved;
    unused_catalog_entries: CatalogEntry = catalogs::UNUSED_RULE, catalogs::check_unused;
    empty_catalog_groups: EmptyCatalog = catalogs::EMPTY_RULE, catalogs::check_empty;
    private_type_leaks: PrivateTypeLeak = private_type_leak::RULE, private_type_leak::check;
    deprecated_exports_in_use: DeprecatedExport = deprecated_export::RULE, deprecated_export::check;
}
