//! The checker's word on the unused exports, types and members that were found.
//!
//! It can drop a finding or confirm it. It never raises a finding's confidence: finding no reference does not answer
//! a doubt, which is about a use that no type shows.

use std::collections::BTreeSet;

use fallow_dead_code::DeadCodeFindings;
use fallow_findings::{Confidence, Findings};
use fallow_graph::Liveness;
use fallow_host::{Error, SlashPath};
use serde::Serialize;
use tsify::Tsify;

use crate::bridge::Answer;
use crate::install::Install;
use crate::question::Sought;
use crate::{CheckedReference, Checker, Proof};

/// The counts are of the whole project, before a baseline or a scope narrows the report.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct Judgement {
    pub confirmed: usize,
    pub unconfirmed: usize,
    pub dropped: Vec<DroppedFinding>,
    #[serde(flatten)]
    pub proof: Proof,
}

/// What seemed unused, and a use of it.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DroppedFinding {
    pub finding_id: String,
    pub path: String,
    pub name: String,
    pub used_at: CheckedReference,
}

struct Case<'f> {
    finding_id: &'f str,
    confidence: Confidence,
    mark: &'f mut Option<bool>,
}

impl Checker<'_> {
    pub fn judge(&self, findings: &mut DeadCodeFindings) -> Result<Judgement, Error> {
        let (cases, sought): (Vec<Case>, Vec<Sought>) = self.cases(findings).into_iter().unzip();
        let (project, root) = (&self.session.project, SlashPath::default());
        let workspaces = self.session.sources().map(|(_, module)| &project.packages[module.package].dir);
        let install = Install::find(project, std::iter::once(&root).chain(BTreeSet::from_iter(workspaces)))?;
        let questions = self.questions(sought);
        let answer = match questions.is_empty() {
            true => Answer { version: install.version, ..Answer::default() },
            false => self.ask(&install, &questions, None)?,
        };

        let (mut confirmed, mut unconfirmed, mut dropped, mut all_gaps) = (0, 0, Vec::new(), BTreeSet::new());
        for ((case, question), found) in cases.into_iter().zip(&questions).zip(&answer.found) {
            let Sought { module, name, member, .. } = &question.sought;
            let uses = found.references.iter().filter(|it| it.is_use());
            let uses: Vec<_> = uses.filter_map(|it| Some((it, self.session.module_at(&it.file)?))).collect();
            let is_sure =
                |(it, file): &&(&CheckedReference, _)| it.is_proven() && self.tracer.liveness(*file) == Liveness::Used;
            if let Some((used_at, _)) = uses.iter().find(is_sure) {
                dropped.push(DroppedFinding {
                    finding_id: case.finding_id.to_owned(),
                    path: self.session.modules[*module].path.to_string(),
                    name: member.as_ref().map_or_else(|| name.clone(), |(member, _)| format!("{name}.{member}")),
                    used_at: (*used_at).clone(),
                });
                continue;
            }
            let gaps = self.gaps(question, found, &answer);
            let may_be_used = uses.iter().any(|(_, file)| self.is_live(*file));
            let is_confirmed = case.confidence == Confidence::High && gaps.is_empty() && !may_be_used;
            *case.mark = Some(is_confirmed);
            *(if is_confirmed { &mut confirmed } else { &mut unconfirmed }) += 1;
            all_gaps.extend(gaps);
        }
        let gone = BTreeSet::from_iter(dropped.iter().map(|it| &*it.finding_id));
        findings.retain_ids(&|id| !gone.contains(id));
        Ok(Judgement { confirmed, unconfirmed, dropped, proof: Proof::new(&answer, all_gaps) })
    }

    fn cases<'f>(&self, findings: &'f mut DeadCodeFindings) -> Vec<(Case<'f>, Sought)> {
        let exports = findings.unused_exports.iter_mut().chain(&mut findings.unused_types).filter_map(|finding| {
            let export = &mut finding.subject;
            let module = self.session.module_at(&export.location.path)?;
            let sought = Sought {
                module,
                name: export.export_name.clone(),
                member: None,
                as_export: true,
                has_both_sides: false,
            };
            let mark = &mut export.checker_confirmed;
            Some((Case { finding_id: &finding.finding_id, confidence: finding.confidence, mark }, sought))
        });
        let members = findings.unused_class_members.iter_mut().chain(&mut findings.unused_enum_members);
        let members = members.filter_map(|finding| {
            let unused = &mut finding.subject;
            let module = self.session.module_at(&unused.location.path)?;
            let member = Some((unused.member_name.clone(), unused.location.line));
            let sought =
                Sought { module, name: unused.parent_name.clone(), member, as_export: false, has_both_sides: false };
            let mark = &mut unused.checker_confirmed;
            Some((Case { finding_id: &finding.finding_id, confidence: finding.confidence, mark }, sought))
        });
        exports.chain(members).collect()
    }
}
