//! The one shape that every finding has, so that severity, identity, order and scope are each written once.

mod action;
mod collect;

use fallow_host::SlashPath;
use fallow_project::Severity;
use fallow_syntax::Position;
use serde::Serialize;
use tsify::Tsify;

pub use action::Action;
pub use collect::{Collector, Draft};

#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    /// Singular, as in finding ids and suppression comments.
    pub id: &'static str,
    /// Its key under `rules` in the config.
    pub key: &'static str,
    /// The filter flag without its dashes. Related rules share one.
    pub flag: &'static str,
    pub title: &'static str,
    pub why: &'static str,
    pub default: Severity,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    High,
    /// Something that could not be followed may prove the finding wrong. It fails no run and is never fixed for you.
    Low,
}

/// What a finding is about. Each kind has fields of its own, which reports print beside the common ones.
pub trait Subject {
    /// Where it is; the first place is the main one.
    fn places(&self) -> Vec<(&SlashPath, Option<u32>)>;

    /// The name, specifier or cycle in a few words; empty when the path says it all.
    fn name(&self) -> String;

    /// What tells it from the rule's other findings, without anything that an unrelated edit changes.
    fn identity(&self) -> String {
        let (path, name) = (self.places().first().map_or("", |(path, _)| path.as_str()), self.name());
        if name.is_empty() { path.to_owned() } else { format!("{path}:{name}") }
    }

    /// The action that resolves it first, then the ways to keep it.
    fn actions(&self, rule: &Rule) -> Vec<Action>;
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct Finding<S> {
    #[serde(flatten)]
    #[tsify(type = "S")]
    pub subject: S,
    /// Stays the same for as long as the finding is about the same thing.
    pub finding_id: String,
    pub effective_severity: Severity,
    pub confidence: Confidence,
    /// Why the confidence is low.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence_reason: Option<String>,
    pub actions: Vec<Action>,
}

/// A place in a file. `line` counts from 1, and `col` counts bytes from 0.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
pub struct Location {
    #[tsify(type = "string")]
    pub path: SlashPath,
    pub line: u32,
    pub col: u32,
}

impl Location {
    pub fn new(path: &SlashPath, position: Position) -> Self {
        Self { path: path.clone(), line: position.line, col: position.col }
    }

    pub fn place(&self) -> (&SlashPath, Option<u32>) {
        (&self.path, Some(self.line))
    }
}

/// Any finding, reduced to what a one-line listing needs.
#[derive(Debug, Clone)]
pub struct Headline {
    pub rule: &'static Rule,
    pub path: SlashPath,
    pub line: Option<u32>,
    pub subject: String,
    pub severity: Severity,
    pub confidence: Confidence,
    pub confidence_reason: Option<String>,
}

impl<S: Subject> Finding<S> {
    pub fn headline(&self, rule: &'static Rule) -> Headline {
        let (path, line) =
            self.subject.places().first().map(|(path, line)| ((*path).clone(), *line)).unwrap_or_default();
        Headline {
            rule,
            path,
            line,
            subject: self.subject.name(),
            severity: self.effective_severity,
            confidence: self.confidence,
            confidence_reason: self.confidence_reason.clone(),
        }
    }
}
