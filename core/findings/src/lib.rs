//! The one shape that every finding has, so that severity, identity, order and scope are each written once.

mod action;
pub mod baseline;
mod collect;
mod comments;
pub mod group;
mod place;
pub mod scope;

use fallow_host::{SlashPath, parallel};
use fallow_project::Severity;
use serde::Serialize;
use tsify::Tsify;

pub use action::Action;
pub use collect::{Collector, Draft, rule_of_finding_id};
pub use comments::{Comments, Marker};
pub use group::{GroupBy, GroupKey, Grouping};
pub use place::{Location, Place};
pub use scope::{DiffSource, RequestOutcome, Scope, ScopeRequest};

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

/// What a change has to do with a finding, the gravest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Attribution {
    Introduced,
    /// It was there before, and has grown.
    Worsened,
    Inherited,
}

/// What a finding is about. Each kind has fields of its own, which reports print beside the common ones.
pub trait Subject: Send + Sync {
    /// Whether the config's `overrides` set its severity file by file.
    const TAKES_OVERRIDES: bool = true;
    /// Whether the config's `ignoreFindings` hides it.
    const IS_IGNORABLE: bool = true;
    /// Whether its command lists it even when `rules` has it off. `overrides` can still hide it.
    const IS_INVENTORY: bool = false;
    /// The id of another rule, whose suppression comments hide it too.
    const COMMENT_ALIAS: Option<&'static str> = None;

    /// Where it is; the first place is the main one.
    fn places(&self) -> Vec<Place>;

    /// The name, specifier or cycle in a few words; empty when the path says it all.
    fn name(&self) -> String;

    /// What tells it from the rule's other findings, without anything that an unrelated edit changes. Finding ids and
    /// the keys of saved baselines are made from it, so it must never change.
    fn identity(&self) -> String {
        let (path, name) = (self.places().into_iter().next().unwrap_or_default().path, self.name());
        if name.is_empty() { path.as_str().to_owned() } else { format!("{}:{name}", path.as_str()) }
    }

    /// The action that resolves it first, then the ways to keep it.
    fn actions(&self, rule: &Rule) -> Vec<Action>;

    /// One plain sentence, for formats that have no room for fields.
    fn message(&self, rule: &Rule) -> String {
        let (label, name) = (rule.id.replace('-', " "), self.name());
        let label = label[..1].to_uppercase() + &label[1..];
        if name.is_empty() { label } else { format!("{label}: {name}") }
    }

    /// What was measured, by name.
    fn figures(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// A severity of its own, in place of its rule's.
    fn severity(&self) -> Option<Severity> {
        None
    }

    /// What may follow `id:` in a suppression comment, to name it more narrowly than its rule does.
    fn suppression_scope(&self) -> Option<String> {
        None
    }

    /// The keys under which a baseline may hold it, the one to save first.
    fn baseline_keys(&self, rule: &Rule) -> Vec<String> {
        vec![format!("{}:{}", rule.id, self.identity())]
    }

    /// Drops the places that comments hide, and tells whether a finding remains.
    fn survives_without(&mut self, _hidden: &[&Place]) -> bool {
        false
    }
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct Finding<S> {
    #[serde(flatten)]
    #[tsify(type = "S")]
    pub subject: S,
    #[serde(skip)]
    pub rule: &'static Rule,
    /// Stays the same for as long as the finding is about the same thing.
    pub finding_id: String,
    pub effective_severity: Severity,
    pub confidence: Confidence,
    /// Why the confidence is low.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence_reason: Option<String>,
    /// In an audit: whether the change brought it about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub introduced: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attribution: Option<Attribution>,
    pub actions: Vec<Action>,
}

/// A finding of any kind, reduced to what scopes, baselines, groups and listings need.
#[derive(Debug, Clone)]
pub struct Headline {
    pub rule: &'static Rule,
    pub id: String,
    /// Never empty; the first is the main one.
    pub places: Vec<Place>,
    pub subject: String,
    pub message: String,
    pub figures: Vec<(&'static str, String)>,
    pub severity: Severity,
    pub confidence: Confidence,
    pub confidence_reason: Option<String>,
    pub baseline_keys: Vec<String>,
    pub attribution: Option<Attribution>,
    /// Its group, when the report is grouped.
    pub group: Option<String>,
}

impl Headline {
    pub fn path(&self) -> &SlashPath {
        &self.places[0].path
    }

    pub fn line(&self) -> Option<u32> {
        self.places[0].line
    }

    /// Whether it fails a run that fails on findings of severity `lowest` and up.
    pub fn fails_from(&self, lowest: Severity) -> bool {
        self.confidence == Confidence::High && self.severity >= lowest
    }
}

impl<S> std::ops::Deref for Finding<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.subject
    }
}

impl<S: Subject> Finding<S> {
    pub fn headline(&self) -> Headline {
        let mut places = self.subject.places();
        places.resize_with(places.len().max(1), Place::default);
        Headline {
            rule: self.rule,
            id: self.finding_id.clone(),
            places,
            subject: self.subject.name(),
            message: self.subject.message(self.rule),
            figures: self.subject.figures(),
            severity: self.effective_severity,
            confidence: self.confidence,
            confidence_reason: self.confidence_reason.clone(),
            baseline_keys: self.subject.baseline_keys(self.rule),
            attribution: self.attribution,
            group: None,
        }
    }
}

/// The findings of one analysis, however it arranges them.
pub trait Findings {
    /// Some of the findings, arranged in the same way.
    type Part;

    fn headlines(&self) -> Vec<Headline>;

    /// Keeps those whose id passes.
    fn retain_ids(&mut self, keep: &dyn Fn(&str) -> bool);

    /// Gives each its attribution, by id, and puts the gravest first.
    fn attribute(&mut self, of: &dyn Fn(&str) -> Option<Attribution>);

    /// Deals copies into `count` parts, by id.
    fn split(&self, count: usize, part_of: &dyn Fn(&str) -> usize) -> Vec<Self::Part>;
}

impl<S: Subject + Clone> Findings for Vec<Finding<S>> {
    type Part = Self;

    fn headlines(&self) -> Vec<Headline> {
        parallel::map_in_batches(self, Finding::headline)
    }

    fn retain_ids(&mut self, keep: &dyn Fn(&str) -> bool) {
        self.retain(|finding| keep(&finding.finding_id));
    }

    fn attribute(&mut self, of: &dyn Fn(&str) -> Option<Attribution>) {
        for finding in self.iter_mut() {
            finding.attribution = of(&finding.finding_id);
            finding.introduced = finding.attribution.map(|it| it == Attribution::Introduced);
        }
        self.sort_by_key(|finding| finding.attribution);
    }

    fn split(&self, count: usize, part_of: &dyn Fn(&str) -> usize) -> Vec<Self> {
        let mut parts = vec![Vec::new(); count];
        self.iter().for_each(|finding| parts[part_of(&finding.finding_id)].push(finding.clone()));
        parts
    }
}
