//! Turns what a rule found into findings: severity, hiding, identity and order.

use fallow_host::SlashPath;
use fallow_project::{Config, Severity};

use crate::{Confidence, Finding, Rule, Subject};

/// What a rule's check reports.
pub struct Draft<S> {
    pub subject: S,
    /// What might prove it wrong.
    pub doubt: Option<String>,
}

impl<S> Draft<S> {
    pub fn sure(subject: S) -> Self {
        Self { subject, doubt: None }
    }

    pub fn new(subject: S, doubt: Option<impl Into<String>>) -> Self {
        Self { subject, doubt: doubt.map(Into::into) }
    }
}

pub struct Collector<'a> {
    pub config: &'a Config,
    /// The flags of the rules that were asked for; empty for all.
    pub only: &'a [&'static str],
    /// Whether a comment at a place hides a rule.
    pub is_suppressed: &'a (dyn Fn(&Rule, &SlashPath, Option<u32>) -> bool + Sync),
}

impl Collector<'_> {
    /// Asking for an opt-in rule by name turns it on.
    pub fn severity(&self, rule: &Rule) -> Severity {
        let is_asked_for = self.only.contains(&rule.flag);
        let default = if is_asked_for { rule.default.max(Severity::Warn) } else { rule.default };
        if is_asked_for || self.only.is_empty() {
            self.config.severity(rule.key, self.config.severity(rule.id, default))
        } else {
            Severity::Off
        }
    }

    /// Runs `check` unless its rule is off. Findings come back by place.
    pub fn collect<S: Subject>(&self, rule: &'static Rule, check: impl FnOnce() -> Vec<Draft<S>>) -> Vec<Finding<S>> {
        let effective_severity = self.severity(rule);
        if effective_severity == Severity::Off {
            return Vec::new();
        }
        let mut drafts = check();
        drafts.retain(|draft| {
            !draft.subject.places().into_iter().any(|place| (self.is_suppressed)(rule, &place.path, place.line))
        });
        drafts.sort_by_cached_key(|draft| {
            (draft.subject.places().into_iter().next().map(|place| (place.path, place.line)), draft.subject.identity())
        });
        let finish = |Draft { subject, doubt }: Draft<S>| {
            let mut actions = subject.actions(rule);
            actions.iter_mut().for_each(|action| action.auto_fixable &= doubt.is_none());
            let hash = xxhash_rust::xxh3::xxh3_64(format!("{}:{}", rule.id, subject.identity()).as_bytes());
            Finding {
                subject,
                rule,
                finding_id: format!("dc1:{}:{hash:016x}", rule.id),
                effective_severity,
                confidence: if doubt.is_some() { Confidence::Low } else { Confidence::High },
                confidence_reason: doubt,
                actions,
            }
        };
        drafts.into_iter().map(finish).collect()
    }
}
