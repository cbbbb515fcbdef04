//! Calls, imports and exports that a rule pack bans.

use fallow_findings::{Action, Draft, Location, Place, Rule, Subject};
use fallow_graph::{Module, Session};
use fallow_project::{Outcome, Severity};
use fallow_syntax::{ExportSource, ImportKind};
use serde::Serialize;
use tsify::Tsify;

use super::statements::{Statement, Taken, places, statements};
use super::{in_each_file, locate, severity_at};
use crate::callee::{Callee, without_node_prefix};
use crate::packs::{PackRule, Policy};
use crate::{Architecture, PolicyKind};

pub const POLICY_RULE: Rule = Rule {
    id: "policy-violation",
    key: "policy-violation",
    flag: "policy-violations",
    title: "Policy violations",
    why: "A rule pack bans this call, import or export.",
    default: Severity::Warn,
};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct PolicyViolation {
    #[serde(flatten)]
    pub location: Location,
    pub pack: String,
    pub rule_id: String,
    pub kind: PolicyKind,
    /// The callee, specifier or export, as written. Under `allowNames`, `<specifier>: <name>`.
    pub matched: String,
    pub severity: Severity,
    /// The rule's own advice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip)]
    lines: Vec<u32>,
}

/// What a rule matched.
struct Hit {
    offset: u32,
    matched: String,
    /// The other lines of an import.
    lines: Vec<u32>,
}

impl Hit {
    fn new(offset: u32, matched: impl Into<String>) -> Self {
        Self { offset, matched: matched.into(), lines: Vec::new() }
    }
}

pub fn check_policies(session: &Session, architecture: &Architecture) -> Vec<Draft<PolicyViolation>> {
    if architecture.policies.is_empty() {
        return Vec::new();
    }
    in_each_file(session, |module| {
        let zone = architecture.boundaries.zones.of(&module.path);
        let callees = std::cell::LazyCell::new(|| {
            module.facts.calls.iter().map(|call| (call.offset, Callee::new(session, module, call))).collect::<Vec<_>>()
        });
        let policies = architecture.policies.iter().filter(|policy| policy.applies_to(&module.path, zone));
        let check = |policy: &Policy| {
            let hits = match policy.rule.kind {
                PolicyKind::BannedCall => banned_calls(policy, &callees),
                PolicyKind::BannedImport => statements(module).flat_map(|s| banned_import(&policy.rule, &s)).collect(),
                PolicyKind::BannedExport => banned_exports(&policy.rule, module),
                PolicyKind::BannedEffect | PolicyKind::GdpProofProducer => Vec::new(),
            };
            violations(session, module, policy, hits)
        };
        policies.flat_map(check).collect()
    })
}

fn violations(session: &Session, module: &Module, policy: &Policy, hits: Vec<Hit>) -> Vec<PolicyViolation> {
    let violation = |Hit { offset, matched, lines }| PolicyViolation {
        location: locate(module, offset),
        pack: policy.pack.clone(),
        rule_id: policy.rule.id.clone(),
        kind: policy.rule.kind,
        severity: policy.rule.severity.unwrap_or_else(|| severity_at(&session.project, &POLICY_RULE, &module.path)),
        message: policy.rule.message.clone(),
        matched,
        lines,
    };
    hits.into_iter().map(violation).collect()
}

fn banned_calls(policy: &Policy, callees: &[(u32, Callee)]) -> Vec<Hit> {
    let banned = callees.iter().filter(|(_, callee)| policy.callees.iter().any(|pattern| pattern.matches(callee)));
    banned.map(|(offset, callee)| Hit::new(*offset, &callee.shown)).collect()
}

fn banned_import(rule: &PackRule, statement: &Statement) -> Vec<Hit> {
    let Statement { import, module, .. } = statement;
    // A test that mocks a package does not use it, and a URL or path names none.
    let is_use = !matches!(import.kind, ImportKind::Mock | ImportKind::Url | ImportKind::PathString { .. });
    let is_exempt = !is_use || (rule.ignore_type_only && statement.is_type_only());
    if is_exempt || !rule.specifiers.iter().any(|banned| covers(banned, statement)) {
        return Vec::new();
    }
    let specifier = &import.specifier;
    let mut taken = statement.taken();
    taken.retain(|taken| !(rule.ignore_type_only && taken.is_type));
    let start = statement.start().line;
    if rule.allow_names.is_empty() {
        let lines = taken.iter().map(|taken| module.position(taken.offset).line).chain([start]).collect();
        return vec![Hit {
            lines,
            ..Hit::new(taken.first().map_or(import.offset, |first| first.offset), &**specifier)
        }];
    }
    if taken.is_empty() {
        return vec![Hit::new(import.offset, format!("{specifier}: side-effect"))];
    }
    let hit =
        |Taken { name, offset, .. }| Hit { lines: vec![start], ..Hit::new(offset, format!("{specifier}: {name}")) };
    taken.into_iter().filter(|taken| !rule.allow_names.iter().any(|name| name == taken.name)).map(hit).collect()
}

/// `a` covers `a` and `a/b`, and `a/*` only `a/b`. A module of Node is the same with and without `node:`.
fn covers(banned: &str, statement: &Statement) -> bool {
    let (mut banned, mut specifier) = (banned, statement.import.specifier.as_str());
    if statement.link.outcome == Outcome::Builtin {
        (banned, specifier) = (without_node_prefix(banned), without_node_prefix(specifier));
    }
    match banned.strip_suffix('*') {
        Some(folder) => specifier.starts_with(folder),
        None => specifier
            .strip_prefix(banned.trim_end_matches('/'))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?'])),
    }
}

fn banned_exports(rule: &PackRule, module: &Module) -> Vec<Hit> {
    let is_banned = |name: &str| {
        rule.exports
            .iter()
            .any(|banned| banned.strip_suffix('*').map_or(name == banned, |start| name.starts_with(start)))
    };
    let declared = module.facts.module.exports.iter().filter(|export| {
        // A component file is its default export, and cannot go without.
        let is_implied = export.name == "default" && !module.language.is_script();
        matches!(export.source, ExportSource::Local(_)) && !is_implied && !(rule.ignore_type_only && export.is_type)
    });
    declared.filter(|export| is_banned(&export.name)).map(|export| Hit::new(export.offset, &*export.name)).collect()
}

impl PolicyViolation {
    fn policy(&self) -> String {
        format!("{}/{}", self.pack, self.rule_id)
    }

    fn noun(&self) -> &'static str {
        self.kind.as_str().trim_start_matches("banned-")
    }

    fn advice(&self) -> String {
        self.message.as_ref().map(|message| format!(": {message}")).unwrap_or_default()
    }
}

impl Subject for PolicyViolation {
    const IS_IGNORABLE: bool = false;

    fn places(&self) -> Vec<Place> {
        places(&self.location, &self.lines)
    }

    fn name(&self) -> String {
        format!("{} ({}){}", self.matched, self.policy(), self.advice())
    }

    fn identity(&self) -> String {
        format!("{}:{}:{}:{}", self.location.path, self.pack, self.rule_id, self.matched)
    }

    fn message(&self, _: &Rule) -> String {
        format!("The {} '{}' is banned by {}{}", self.noun(), self.matched, self.policy(), self.advice())
    }

    fn severity(&self) -> Option<Severity> {
        Some(self.severity)
    }

    fn suppression_scope(&self) -> Option<String> {
        Some(self.policy())
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        let token = format!("{}:{}", rule.id, self.policy());
        let remedy = format!("Replace the {} '{}'", self.noun(), self.matched);
        vec![
            Action::manual("resolve-policy-violation", remedy).with_note(self.message.as_ref()),
            Action::suppress_line(&token),
            Action::suppress_file(&token),
        ]
    }
}
