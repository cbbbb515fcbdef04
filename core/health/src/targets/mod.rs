//! Ranks the files that are worth refactoring: what each gains, for how much work, and on what evidence.

mod advice;
mod evidence;

use fallow_findings::Action;
use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use self::advice::{Advice, TargetCategory, TargetConfidence};
use self::evidence::{TargetEvidence, TargetFactor};
use crate::survey::SurveyedFile;
use crate::{RULE, Survey, percentile, round};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct RefactoringTarget {
    #[tsify(type = "string")]
    pub path: SlashPath,
    /// From 0 to 100: how bad the problem is, and how much the file is changed and depended on.
    pub priority: f64,
    /// `priority` divided by 1, 2 or 3 for the effort.
    pub efficiency: f64,
    pub recommendation: String,
    pub category: TargetCategory,
    pub effort: RefactoringEffort,
    pub confidence: TargetConfidence,
    pub factors: Vec<TargetFactor>,
    pub evidence: TargetEvidence,
    pub actions: Vec<Action>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize, Tsify, schemars::JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum RefactoringEffort {
    Low = 1,
    Medium = 2,
    High = 3,
}

/// What counts as many imports in this project: percentiles, with a floor for small ones.
#[derive(Debug, Clone, Copy, Serialize, Tsify)]
pub struct TargetThresholds {
    pub fan_in_p95: usize,
    pub fan_in_p75: usize,
    pub fan_out_p95: usize,
    pub fan_out_p90: usize,
}

impl Survey<'_> {
    pub fn target_thresholds(&self) -> TargetThresholds {
        let scored = || self.files.iter().filter(|file| file.score.is_some() && file.file.is_product);
        let at = |percent, of: fn(&SurveyedFile) -> usize| percentile(scored().map(of), percent);
        TargetThresholds {
            fan_in_p95: at(95, |file| file.dependents.len()).max(5),
            fan_in_p75: at(75, |file| file.dependents.len()).max(3),
            fan_out_p95: at(95, |file| file.fan_out).max(8),
            fan_out_p90: at(90, |file| file.fan_out).max(5),
        }
    }

    /// The most efficient first. Test code and unused files are never worth the work.
    pub fn targets(
        &self,
        paths: &[&SlashPath],
        limits: TargetThresholds,
        offers_comment: bool,
    ) -> Vec<RefactoringTarget> {
        let files = self.select(paths).into_par_iter().filter(|file| file.file.is_product && !file.is_unused);
        let mut targets: Vec<_> = files.filter_map(|file| self.target(file, limits, offers_comment)).collect();
        targets.sort_by(|a, b| b.efficiency.total_cmp(&a.efficiency).then(b.priority.total_cmp(&a.priority)));
        targets
    }

    fn target(&self, file: &SurveyedFile, limits: TargetThresholds, offers_comment: bool) -> Option<RefactoringTarget> {
        let Advice { category, recommendation, effort, confidence, gravity } = advice::best(file, limits)?;
        let priority = round(100.0 * gravity * exposure(file, limits), 1);
        let evidence = TargetEvidence::new(self.session, file);
        let comment = category.rule_id().filter(|_| offers_comment).map(Action::suppress_line);
        let actions = [Action::manual("apply-refactoring", &recommendation)].into_iter().chain(comment).collect();
        Some(RefactoringTarget {
            path: file.file.module.path.clone(),
            priority,
            efficiency: round(priority / f64::from(effort as u8), 1),
            recommendation,
            category,
            effort,
            confidence,
            factors: evidence::factors(file, limits),
            evidence,
            actions,
        })
    }
}

impl TargetCategory {
    /// The rule of the findings behind it.
    fn rule_id(self) -> Option<&'static str> {
        match self {
            Self::BreakCircularDependency => Some("circular-dependency"),
            Self::RemoveDeadCode => Some("unused-export"),
            Self::ExtractDependencies => None,
            _ => Some(RULE.id),
        }
    }
}

/// From 0.5 to 1: a problem costs more in a file that people keep changing, and that many others rely on.
fn exposure(file: &SurveyedFile, limits: TargetThresholds) -> f64 {
    let change = file.churn.map_or(0.0, |churn| saturating(churn.commits as f64, 10.0));
    0.5 + 0.35 * change + 0.15 * (file.dependents.len() as f64 / limits.fan_in_p95 as f64).min(1.0)
}

/// Rises from 0 towards 1, and is halfway at `half`.
fn saturating(value: f64, half: f64) -> f64 {
    value / (value + half)
}
