//! Turns what a rule found into findings: identity, order, severity and hiding.

use std::sync::Mutex;

use fallow_graph::Session;
use fallow_host::parallel;
use fallow_project::{Globs, Severity};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Comments, Confidence, Finding, Place, Rule, Subject};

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

pub struct Collector<'s> {
    session: &'s Session,
    pub comments: Comments,
    ignored: Globs,
    /// The flags of the rules that were asked for by name, which turns an opt-in rule on.
    named: Vec<&'static str>,
    record: Mutex<Record>,
}

#[derive(Default)]
struct Record {
    rules_run: FxHashSet<&'static str>,
    hidden_ids: FxHashSet<String>,
}

impl<'s> Collector<'s> {
    pub fn new(session: &'s Session, named: &[&'static str]) -> Self {
        let ignored = Globs::new(&session.project.config.ignore_findings);
        Self { session, comments: Comments::of(session), ignored, named: named.to_vec(), record: Mutex::default() }
    }

    /// Whether the rule is on in any file.
    pub fn is_on(&self, rule: &Rule) -> bool {
        self.session.project.config.highest_severity(&[rule.key, rule.id], self.default_severity(rule)) != Severity::Off
    }

    pub fn has_run(&self, rule_id: &str) -> bool {
        self.record().rules_run.contains(rule_id)
    }

    /// Whether a finding with this id exists, and a comment or the config hides it.
    pub fn has_hidden(&self, finding_id: &str) -> bool {
        self.record().hidden_ids.contains(finding_id)
    }

    pub fn note_hidden(&self, finding_id: String) {
        self.record().hidden_ids.insert(finding_id);
    }

    /// Runs `check` unless its rule is off. Findings come back by place.
    pub fn collect<S: Subject>(&self, rule: &'static Rule, check: impl FnOnce() -> Vec<Draft<S>>) -> Vec<Finding<S>> {
        if !S::IS_INVENTORY && !self.is_on(rule) {
            return Vec::new();
        }
        let drafts = check();
        self.record().rules_run.insert(rule.id);
        if drafts.is_empty() { Vec::new() } else { self.findings_of(rule, drafts) }
    }

    // WebAssembly compiles a function when it is first called, and most rules find nothing.
    #[inline(never)]
    fn findings_of<S: Subject>(&self, rule: &'static Rule, drafts: Vec<Draft<S>>) -> Vec<Finding<S>> {
        let keys = parallel::map_in_batches(&drafts, |draft| (draft.subject.places(), draft.subject.identity()));
        let mut drafts: Vec<Option<Draft<S>>> = drafts.into_iter().map(Some).collect();
        let in_order = ids_by_place(rule, &keys).into_iter().filter_map(|(at, id)| Some((drafts[at].take()?, at, id)));
        let findings = parallel::map_in_batches(in_order, |(draft, at, id)| self.finish(rule, draft, &keys[at].0, id));
        findings.into_iter().flatten().collect()
    }

    fn finish<S: Subject>(
        &self,
        rule: &'static Rule,
        Draft { mut subject, doubt }: Draft<S>,
        places: &[Place],
        finding_id: String,
    ) -> Option<Finding<S>> {
        // Comments come first: one that names a finding is in use even where the config hides that finding too.
        let is_shown =
            self.survives_comments(rule, &mut subject, places) && !(S::IS_IGNORABLE && self.is_ignored(places));
        let effective_severity = if is_shown { self.severity(rule, &subject, places) } else { Severity::Off };
        if effective_severity == Severity::Off {
            self.note_hidden(finding_id);
            return None;
        }
        let mut actions = subject.actions(rule);
        actions.iter_mut().for_each(|action| action.auto_fixable &= doubt.is_none());
        actions.shrink_to_fit();
        Some(Finding {
            subject,
            rule,
            finding_id,
            effective_severity,
            confidence: if doubt.is_some() { Confidence::Low } else { Confidence::High },
            confidence_reason: doubt,
            introduced: None,
            attribution: None,
            actions,
        })
    }

    fn survives_comments<S: Subject>(&self, rule: &Rule, subject: &mut S, places: &[Place]) -> bool {
        let scope = subject.suppression_scope();
        let hidden: Vec<&Place> = places
            .iter()
            .filter(|place| {
                self.comments.hide(rule.id, scope.as_deref(), place)
                    | S::COMMENT_ALIAS.is_some_and(|id| self.comments.hide(id, None, place))
            })
            .collect();
        hidden.is_empty() || subject.survives_without(&hidden)
    }

    fn is_ignored(&self, places: &[Place]) -> bool {
        places.iter().all(|place| self.ignored.matches(&place.path) && self.is_in_source(place))
    }

    /// A finding in several files has the highest of their severities.
    fn severity<S: Subject>(&self, rule: &Rule, subject: &S, places: &[Place]) -> Severity {
        let (config, names) = (&self.session.project.config, [rule.key, rule.id]);
        let default = self.default_severity(rule);
        let at = |place: &Place| match S::TAKES_OVERRIDES && self.is_in_source(place) {
            true => config.severity_at(&names, &place.path, default),
            false => config.rules.get(&names).unwrap_or(default),
        };
        match places.iter().map(at).max().unwrap_or(default) {
            Severity::Off if S::IS_INVENTORY && config.rules.get(&names) == Some(Severity::Off) => Severity::Warn,
            Severity::Off => Severity::Off,
            configured => subject.severity().unwrap_or(configured),
        }
    }

    /// The config's patterns are about source files; findings in a manifest have keys of their own.
    fn is_in_source(&self, place: &Place) -> bool {
        self.session.module_at(&place.path).is_some()
    }

    fn default_severity(&self, rule: &Rule) -> Severity {
        if self.named.contains(&rule.key) { rule.default.max(Severity::Warn) } else { rule.default }
    }

    fn record(&self) -> std::sync::MutexGuard<'_, Record> {
        self.record.lock().expect("nothing panics under this lock")
    }
}

/// Takes the places and the identity of each draft, and gives their indices in the report's order, each with its id.
fn ids_by_place(rule: &Rule, keys: &[(Vec<Place>, String)]) -> Vec<(usize, String)> {
    let mut order = Vec::from_iter(0..keys.len());
    order.sort_by_key(|&at| {
        let (places, identity) = &keys[at];
        (places.first().map(|main| (main.path.as_str(), main.line, main.col)), identity)
    });
    let mut ids = Ids::default();
    order.into_iter().map(|at| (at, ids.next(rule, &keys[at].1))).collect()
}

/// Hands out the ids of one rule. Findings with one identity are told apart by their order in the file.
#[derive(Default)]
struct Ids(FxHashMap<u64, usize>);

impl Ids {
    fn next(&mut self, rule: &Rule, identity: &str) -> String {
        let hash = xxhash_rust::xxh3::xxh3_64(format!("{}:{identity}", rule.id).as_bytes());
        match *self.0.entry(hash).and_modify(|earlier| *earlier += 1).or_default() {
            0 => format!("dc1:{}:{hash:016x}", rule.id),
            earlier => format!("dc1:{}:{hash:016x}~{earlier}", rule.id),
        }
    }
}

/// The id of the rule in a well-formed finding id.
pub fn rule_of_finding_id(id: &str) -> Option<&str> {
    let (rule, rest) = id.strip_prefix("dc1:")?.split_once(':')?;
    let (hash, ordinal) = rest.split_once('~').unwrap_or((rest, "0"));
    let is_hash = hash.len() == 16 && hash.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    (is_hash && ordinal.parse::<u32>().is_ok()).then_some(rule)
}
