//! The four checks. Each reads every source file, used or not: a rule holds from the moment that a file is written.

mod calls;
mod coverage;
mod imports;
mod policy;
mod route;
mod statements;

use fallow_findings::{Draft, Location, Rule};
use fallow_graph::{Module, Session};
use fallow_host::parallel::prelude::*;
use fallow_project::{Project, Severity};

pub use calls::{BoundaryCallViolation, CALL_RULE, check_calls};
pub use coverage::{BoundaryCoverageViolation, COVERAGE_RULE, check_coverage};
pub use imports::{BOUNDARY_RULE, BoundaryViolation, check_imports};
pub use policy::{POLICY_RULE, PolicyViolation, check_policies};

pub(crate) fn severity_at(project: &Project, rule: &Rule, path: &str) -> Severity {
    project.config.severity_at(&[rule.key, rule.id], path, rule.default)
}

fn in_each_file<S: Send>(session: &Session, check: impl Fn(&Module) -> Vec<S> + Sync + Send) -> Vec<Draft<S>> {
    session.sources_below("").par_iter().flat_map_iter(check).map(Draft::sure).collect()
}

fn locate(module: &Module, offset: u32) -> Location {
    Location::new(&module.path, module.position(offset))
}
