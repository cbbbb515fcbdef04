//! Files in no zone, when the config asks that every file has one.

use fallow_findings::{Action, Draft, Location, Place, Rule, Subject};
use fallow_graph::Session;
use serde::Serialize;
use tsify::Tsify;

use super::{BOUNDARY_RULE, in_each_file};
use crate::Architecture;

pub const COVERAGE_RULE: Rule = Rule {
    id: "boundary-coverage",
    title: "Files without a zone",
    why: "The config asks for every file to be in a zone, and no zone matches this one.",
    ..BOUNDARY_RULE
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct BoundaryCoverageViolation {
    #[serde(flatten)]
    pub location: Location,
}

pub fn check_coverage(session: &Session, architecture: &Architecture) -> Vec<Draft<BoundaryCoverageViolation>> {
    let boundaries = &architecture.boundaries;
    if !boundaries.is_configured() {
        return Vec::new();
    }
    in_each_file(session, |module| {
        let is_stray = boundaries.needs_zone(&module.path) && boundaries.zones.of(&module.path).is_none();
        let location = || Location { path: module.path.clone(), line: 1, col: 0 };
        is_stray.then(|| BoundaryCoverageViolation { location: location() }).into_iter().collect()
    })
}

impl Subject for BoundaryCoverageViolation {
    const IS_IGNORABLE: bool = false;
    const COMMENT_ALIAS: Option<&'static str> = Some(BOUNDARY_RULE.id);

    fn places(&self) -> Vec<Place> {
        vec![Place::file(&self.location.path)]
    }

    fn name(&self) -> String {
        String::new()
    }

    fn identity(&self) -> String {
        self.location.path.to_string()
    }

    fn message(&self, _: &Rule) -> String {
        "The file is in no boundary zone".to_owned()
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        vec![
            Action::manual("refactor-boundary", "Move the file into a zone, or widen a zone's patterns"),
            Action::add_to_config("boundaries.coverage.allowUnmatched", &self.location.path),
            Action::suppress_file(rule.key),
        ]
    }
}
