//! The list of rules, and the report's arrays and counts, which derive from it.

use fallow_findings::{Attribution, Finding, Findings, Headline, Rule};
use serde::Serialize;
use tsify::Tsify;

use crate::context::Checking;
use crate::rules::components::*;
use crate::rules::*;

/// Each line is the report's array, the type of its items, and each rule with its check. They run in this order.
macro_rules! rules {
    ($($(#[$attribute:meta])* $array:ident: $subject:ident = $($rule:path, $check:path)|+;)*) => {
        pub const RULES: &[&Rule] = &[$($(&$rule),+),*];

        pub(crate) const ARRAYS: &[(&str, &[&Rule])] = &[$((stringify!($array), &[$(&$rule),+])),*];

        #[derive(Debug, Clone, Default, Serialize, Tsify)]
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
            pub(crate) fn collect(checking: &Checking) -> Self {
                let mut findings = Self::default();
                $($(findings.$array.extend(checking.collect(&$rule, || $check(checking)));)+)*
                findings
            }

            /// The name and the length of each array.
            pub fn counts(&self) -> Vec<(&'static str, usize)> {
                vec![$((stringify!($array), self.$array.len())),*]
            }

            pub(crate) fn summary(&self) -> DeadCodeSummary {
                let mut summary = DeadCodeSummary { total_issues: 0 $(+ self.$array.len())*, $($array: self.$array.len(),)* };
                summary.unused_dependencies += summary.unused_dev_dependencies + summary.unused_optional_dependencies;
                summary
            }
        }

        impl Findings for DeadCodeFindings {
            type Part = Self;

            fn headlines(&self) -> Vec<Headline> {
                [$(self.$array.headlines()),*].into_iter().flatten().collect()
            }

            fn retain_ids(&mut self, keep: &dyn Fn(&str) -> bool) {
                $(self.$array.retain_ids(keep);)*
            }

            fn attribute(&mut self, of: &dyn Fn(&str) -> Option<Attribution>) {
                $(self.$array.attribute(of);)*
            }

            fn split(&self, count: usize, part_of: &dyn Fn(&str) -> usize) -> Vec<Self> {
                let mut parts = vec![Self::default(); count];
                $(parts.iter_mut().zip(self.$array.split(count, part_of)).for_each(|(part, share)| part.$array = share);)*
                parts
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
    boundary_violations: BoundaryViolation = architecture::BOUNDARY_RULE, architecture::check_imports;
    boundary_coverage_violations: BoundaryCoverageViolation = architecture::COVERAGE_RULE, architecture::check_coverage;
    boundary_call_violations: BoundaryCallViolation = architecture::CALL_RULE, architecture::check_calls;
    policy_violations: PolicyViolation = architecture::POLICY_RULE, architecture::check_policies;
    type_only_dependencies: DevOnlyDependency = dev_only_dependency::TYPE_RULE, dev_only_dependency::check_types;
    test_only_dependencies: DevOnlyDependency = dev_only_dependency::TEST_RULE, dev_only_dependency::check_tests;
    unresolved_catalog_references: CatalogEntry = catalogs::UNRESOLVED_RULE, catalogs::check_unresolved;
    unused_catalog_entries: CatalogEntry = catalogs::UNUSED_RULE, catalogs::check_unused;
    empty_catalog_groups: EmptyCatalog = catalogs::EMPTY_RULE, catalogs::check_empty;
    private_type_leaks: PrivateTypeLeak = private_type_leak::RULE, private_type_leak::check;
    deprecated_exports_in_use: DeprecatedExport = deprecated_export::RULE, deprecated_export::check;
    // Last, because they ask which comments the others had use for.
    stale_suppressions: StaleSuppression =
        stale_suppression::RULE, stale_suppression::check | stale_suppression::REASON_RULE, stale_suppression::check_reasons;
}
