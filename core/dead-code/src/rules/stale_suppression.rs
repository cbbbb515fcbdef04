//! Suppressions that hide nothing, or do not say why they are there.

use fallow_findings::Marker;
use fallow_graph::{ExportRef, Liveness};
use fallow_syntax::{Export, Extent};

use super::prelude::*;
use crate::RULES;
use crate::context::Checking;

pub(crate) const RULE: Rule = Rule {
    id: "stale-suppression",
    key: "stale-suppressions",
    flag: "stale-suppressions",
    title: "Stale suppressions",
    why: "This suppression hides nothing now, and would hide the next real finding in its place.",
    default: Severity::Warn,
};

pub(crate) const REASON_RULE: Rule = Rule {
    id: "missing-suppression-reason",
    key: "require-suppression-reason",
    title: "Suppressions without a reason",
    why: "Nothing says why this finding is hidden, so nobody can tell when the suppression may go.",
    default: Severity::Off,
    ..RULE
};

/// Kinds that belong to other analyses, or to the published package alone. Naming one is no mistake.
const OTHER_KINDS: &str = "code-duplication complexity constant-parameter coverage-gaps dev-dependency-in-production \
    duplicate-export-alias duplicate-prop-shape dynamic-segment-name-conflict feature-flag invalid-client-export \
    misconfigured-dependency-override misplaced-directive mixed-client-server-barrel namespace-escape prop-drilling \
    route-collision runtime-coverage-unavailable runtime-low-traffic runtime-review-required runtime-safe-to-delete \
    security-client-server-leak security-sink test-only-export thin-wrapper unlisted-binary \
    unproduced-catch-tag unused-dependency-override unused-effect-layer unused-load-data-key unused-namespace-member \
    unused-protected-class-member unused-server-action unused-tagged-error";

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct StaleSuppression {
    #[serde(flatten)]
    pub location: Location,
    pub origin: SuppressionOrigin,
    /// The comment covers the empty line below it, rather than the code after that.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub next_line_blank: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub missing_reason: bool,
}

#[derive(Debug, Clone, Serialize, Tsify)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum SuppressionOrigin {
    Comment {
        /// Absent when the comment names no kind.
        #[serde(skip_serializing_if = "Option::is_none")]
        issue_kind: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
        is_file_level: bool,
        /// Present, as false, when there is no such kind.
        #[serde(skip_serializing_if = "Option::is_none")]
        kind_known: Option<bool>,
    },
    JsdocTag {
        export_name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
}

fn known_kinds<'k>() -> impl Iterator<Item = &'k str> {
    RULES.iter().map(|rule| rule.id).chain(OTHER_KINDS.split(' '))
}

pub fn is_known_kind(marker: &Marker) -> bool {
    marker.rule_id().is_none_or(|id| id.starts_with("css-") || known_kinds().any(|kind| kind == id))
}

pub(crate) fn check(checking: &Checking) -> Vec<Draft<StaleSuppression>> {
    let (session, collector) = (checking.session, checking.collector);
    let knows_all = collector.has_run("complexity") && collector.has_run("code-duplication");
    let doubt = "it may hide duplication or complexity, which `fallow suppressions` checks too";
    let judge = |(path, marker): (&SlashPath, &Marker)| {
        let was_tried = marker.rule_id().is_none_or(|id| collector.has_run(id))
            && session.module_at(path).is_none_or(|module| session.modules[module].is_understood());
        let is_stale =
            !is_known_kind(marker) || !marker.is_well_formed() || (was_tried && !marker.has_hidden_something());
        is_stale.then(|| Draft::new(of_comment(path, marker), (marker.kind.is_none() && !knows_all).then_some(doubt)))
    };
    let is_used = |export: &ExportRef| checking.usage.export(*export) == Liveness::Used;
    let tags = expectations(checking).filter(|(export, _)| is_used(export)).map(|(_, tag)| Draft::sure(tag));
    markers(checking).filter_map(judge).chain(tags).collect()
}

pub(crate) fn check_reasons(checking: &Checking) -> Vec<Draft<StaleSuppression>> {
    let comments = markers(checking).map(|(path, marker)| of_comment(path, marker));
    let all = comments.chain(expectations(checking).map(|(_, tag)| tag));
    let unexplained = all.filter(|suppression| match &suppression.origin {
        SuppressionOrigin::Comment { reason, .. } | SuppressionOrigin::JsdocTag { reason, .. } => reason.is_none(),
    });
    unexplained
        .map(|found| Draft::sure(StaleSuppression { missing_reason: true, next_line_blank: false, ..found }))
        .collect()
}

fn markers<'c>(checking: &'c Checking) -> impl Iterator<Item = (&'c SlashPath, &'c Marker)> {
    let session = checking.session;
    let is_fixture = |path: &str| {
        session.module_at(path).is_some_and(|id| session.modules[id].folder == Some(fallow_project::Folder::Fixtures))
    };
    checking.collector.comments.markers().filter(move |(path, _)| !is_fixture(path))
}

fn of_comment(path: &SlashPath, marker: &Marker) -> StaleSuppression {
    let comment = &marker.comment;
    StaleSuppression {
        location: Location { path: path.clone(), line: comment.line, col: comment.col },
        origin: SuppressionOrigin::Comment {
            issue_kind: marker.kind.as_ref().map(ToString::to_string),
            reason: comment.reason.clone(),
            is_file_level: comment.extent == Extent::File,
            kind_known: (!is_known_kind(marker)).then_some(false),
        },
        next_line_blank: comment.extent == Extent::NextLine && comment.next_line_is_blank,
        missing_reason: false,
    }
}

/// The exports tagged `@expected-unused`.
fn expectations(context: &Context) -> impl Iterator<Item = (ExportRef, StaleSuppression)> {
    context.reportable().flat_map(|(id, module)| {
        let tagged = move |(export, facts): (_, &Export)| {
            let reason = facts.doc.as_ref()?.expectation.clone()?;
            let origin = SuppressionOrigin::JsdocTag {
                export_name: facts.name.to_string(),
                reason: Some(reason).filter(|reason| !reason.is_empty()),
            };
            let location = locate(module, facts.offset);
            let tag = StaleSuppression { location, origin, next_line_blank: false, missing_reason: false };
            Some((ExportRef { module: id, export }, tag))
        };
        module.facts.module.exports.iter_enumerated().filter_map(tagged)
    })
}

impl Subject for StaleSuppression {
    fn places(&self) -> Vec<Place> {
        vec![self.location.place()]
    }

    fn name(&self) -> String {
        match &self.origin {
            SuppressionOrigin::Comment { issue_kind: Some(kind), kind_known: Some(false), .. } => {
                match fallow_project::nearest(kind, known_kinds()) {
                    Some(meant) => format!("{kind} is no kind; did you mean {meant}?"),
                    None => format!("{kind} is no kind; a reason goes after --"),
                }
            }
            SuppressionOrigin::Comment { issue_kind, .. } => {
                let note = if self.next_line_blank { ", above an empty line" } else { "" };
                format!("{}{note}", issue_kind.as_deref().unwrap_or("every kind"))
            }
            SuppressionOrigin::JsdocTag { export_name, .. } => format!("@expected-unused on {export_name}"),
        }
    }

    fn identity(&self) -> String {
        let path = &self.location.path;
        match &self.origin {
            SuppressionOrigin::Comment { issue_kind, is_file_level, .. } => {
                let level = if *is_file_level { "file" } else { "line" };
                format!("{path}:comment:{}:{level}", issue_kind.as_deref().unwrap_or("*"))
            }
            SuppressionOrigin::JsdocTag { export_name, .. } => format!("{path}:jsdoc_tag:*:{export_name}"),
        }
    }

    fn actions(&self, rule: &Rule) -> Vec<Action> {
        let resolve = match (self.missing_reason, self.next_line_blank) {
            (true, _) => Action::manual("add-suppression-reason", "Say why, after ` -- `"),
            (_, true) => Action::manual("remove-stale-suppression", "Remove the empty line below it, or the comment"),
            _ => Action::manual("remove-stale-suppression", "Remove the suppression, or correct its kind"),
        };
        vec![resolve, Action::suppress_line(rule.id)]
    }
}
