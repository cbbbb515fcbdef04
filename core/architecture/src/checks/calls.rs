//! Calls that the file's zone forbids.

use fallow_findings::{Action, Draft, Location, Place, Rule, Subject};
use fallow_graph::Session;
use serde::Serialize;
use tsify::Tsify;

use super::{BOUNDARY_RULE, in_each_file, locate};
use crate::Architecture;
use crate::callee::Callee;

pub const CALL_RULE: Rule = Rule {
    id: "boundary-call-violation",
    title: "Forbidden calls",
    why: "The file makes a call that the config forbids in its zone.",
    ..BOUNDARY_RULE
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct BoundaryCallViolation {
    #[serde(flatten)]
    pub location: Location,
    pub zone: String,
    /// As the file spells it.
    pub callee: String,
    /// The first pattern that forbids it.
    pub pattern: String,
}

pub fn check_calls(session: &Session, architecture: &Architecture) -> Vec<Draft<BoundaryCallViolation>> {
    let boundaries = &architecture.boundaries;
    if boundaries.forbidden_calls.iter().all(Vec::is_empty) {
        return Vec::new();
    }
    in_each_file(session, |module| {
        let zone = boundaries.zones.of(&module.path).filter(|zone| !boundaries.forbidden_calls[*zone].is_empty());
        let Some(zone) = zone else { return Vec::new() };
        let violations = module.facts.calls.iter().filter_map(|call| {
            let callee = Callee::new(session, module, call);
            let pattern = boundaries.forbidden_calls[zone].iter().find(|pattern| pattern.matches(&callee))?;
            Some(BoundaryCallViolation {
                location: locate(module, call.offset),
                zone: boundaries.zones.all[zone].name.clone(),
                pattern: pattern.written.clone(),
                callee: callee.shown,
            })
        });
        violations.collect()
    })
}

impl Subject for BoundaryCallViolation {
    const IS_IGNORABLE: bool = false;
    const COMMENT_ALIAS: Option<&'static str> = Some(BOUNDARY_RULE.id);

    fn places(&self) -> Vec<Place> {
        vec![self.location.place()]
    }

    fn name(&self) -> String {
        format!("{} ({} forbids {})", self.callee, self.zone, self.pattern)
    }

    fn identity(&self) -> String {
        format!("{}:{}", self.location.path, self.callee)
    }

    fn message(&self, _: &Rule) -> String {
        format!("Zone '{}' may not call {}, which matches {}", self.zone, self.callee, self.pattern)
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        vec![
            Action::manual("refactor-boundary", format!("Move the call out of zone '{}'", self.zone)),
            Action::suppress_line(rule.key),
            Action::suppress_file(rule.key),
        ]
    }
}
