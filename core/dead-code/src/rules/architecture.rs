//! The checks of zones and rule packs, which dead-code reports carry too.

use fallow_architecture::checks;
pub(crate) use fallow_architecture::checks::{
    BOUNDARY_RULE, BoundaryCallViolation, BoundaryCoverageViolation, BoundaryViolation, CALL_RULE, COVERAGE_RULE,
    POLICY_RULE, PolicyViolation,
};

use super::prelude::{Context, Draft};

pub(crate) fn check_imports(context: &Context) -> Vec<Draft<BoundaryViolation>> {
    checks::check_imports(context.session, context.architecture())
}

pub(crate) fn check_coverage(context: &Context) -> Vec<Draft<BoundaryCoverageViolation>> {
    checks::check_coverage(context.session, context.architecture())
}

pub(crate) fn check_calls(context: &Context) -> Vec<Draft<BoundaryCallViolation>> {
    checks::check_calls(context.session, context.architecture())
}

pub(crate) fn check_policies(context: &Context) -> Vec<Draft<PolicyViolation>> {
    checks::check_policies(context.session, context.architecture())
}
