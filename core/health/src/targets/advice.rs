//! The kinds of work that a file can need. Each weighs its own case, and the gravest speaks for the file.

use std::cmp::Reverse;

use serde::Serialize;
use tsify::Tsify;

use super::{RefactoringEffort, TargetThresholds, saturating};
use crate::survey::SurveyedFile;
use crate::vitals::HOT;
use crate::{CoverageSource, Exceeded, HealthFinding};

/// The most lines to rework at low and at medium effort.
const EFFORT_LINES: [u32; 2] = [30, 300];
const FEWEST_DEAD_EXPORTS: usize = 3;
/// A short file that imports a lot only wires things together.
const FEWEST_TANGLED_LINES: u32 = 300;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum TargetCategory {
    UrgentChurnComplexity,
    SplitHighImpact,
    ExtractComplexFunctions,
    BreakCircularDependency,
    RemoveDeadCode,
    AddTestCoverage,
    ExtractDependencies,
}

/// `high` for what was measured, `medium` for a rule of thumb, and `low` for what rests on estimated coverage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum TargetConfidence {
    High,
    Medium,
    Low,
}

pub(super) struct Advice {
    pub category: TargetCategory,
    pub recommendation: String,
    pub effort: RefactoringEffort,
    pub confidence: TargetConfidence,
    /// From 0 to 1.
    pub gravity: f64,
}

pub(super) fn best(file: &SurveyedFile, limits: TargetThresholds) -> Option<Advice> {
    let cases =
        [simplify(file, limits), break_cycle(file), remove_exports(file), add_tests(file), untangle(file, limits)];
    cases.into_iter().flatten().max_by(|a, b| a.gravity.total_cmp(&b.gravity))
}

/// The hardest first. A flat list of cases has many paths and still reads well, so only cognitive complexity counts.
pub(super) fn hard_functions<'a>(file: &SurveyedFile<'a>) -> Vec<&'a HealthFinding> {
    let mut hard: Vec<_> = file.findings.iter().copied().filter(|finding| finding.exceeded.cognitive()).collect();
    hard.sort_by_key(|finding| Reverse(finding.cognitive));
    hard
}

fn effort_for(lines: u32) -> RefactoringEffort {
    [RefactoringEffort::Low, RefactoringEffort::Medium, RefactoringEffort::High]
        [EFFORT_LINES.partition_point(|most| *most < lines)]
}

fn named(function: &HealthFinding) -> String {
    if function.name.starts_with('<') {
        format!("the function on line {}", function.line)
    } else {
        function.name.clone()
    }
}

fn simplify(file: &SurveyedFile, limits: TargetThresholds) -> Option<Advice> {
    let hard = hard_functions(file);
    let (worst, others) = hard.split_first()?;
    let (category, cause) = match (file.churn, file.dependents.len()) {
        (Some(churn), _) if churn.score >= HOT => {
            (TargetCategory::UrgentChurnComplexity, format!("; the file changed in {} recent commits", churn.commits))
        }
        (_, importers) if importers >= limits.fan_in_p95 => {
            (TargetCategory::SplitHighImpact, format!("; {importers} files import this one"))
        }
        _ => (TargetCategory::ExtractComplexFunctions, String::new()),
    };
    let then = if others.is_empty() { String::new() } else { format!(", then {} more", others.len()) };
    // The work is sized by the worst function, so the others add only a part of their weight.
    let burden = f64::from(worst.cognitive) + others.iter().map(|other| f64::from(other.cognitive) / 4.0).sum::<f64>();
    Some(Advice {
        category,
        recommendation: format!(
            "Split {} (cognitive {}, {} lines){then}{cause}",
            named(worst),
            worst.cognitive,
            worst.line_count
        ),
        effort: effort_for(worst.line_count),
        confidence: TargetConfidence::High,
        gravity: saturating(burden, 60.0),
    })
}

/// A cycle is one job, so only its first file gets it.
fn break_cycle(file: &SurveyedFile) -> Option<Advice> {
    let own = file.cycles.iter().filter(|cycle| cycle[0] == file.file.module.path);
    let cycle = own.min_by_key(|cycle| cycle.len())?;
    let next = cycle.get(1).unwrap_or(&cycle[0]);
    Some(Advice {
        category: TargetCategory::BreakCircularDependency,
        recommendation: format!("Break the import cycle through {next}: move what both need into a file of its own"),
        effort: if cycle.len() <= 3 && file.cycles.len() <= 3 {
            RefactoringEffort::Medium
        } else {
            RefactoringEffort::High
        },
        confidence: TargetConfidence::High,
        gravity: 0.5 * saturating(file.cycles.len() as f64, 1.0),
    })
}

fn remove_exports(file: &SurveyedFile) -> Option<Advice> {
    let (unused, all) = (file.unused_exports.len(), file.value_exports());
    (unused >= FEWEST_DEAD_EXPORTS && 2 * unused >= all).then(|| Advice {
        category: TargetCategory::RemoveDeadCode,
        recommendation: format!("Remove the {unused} unused exports of its {all}"),
        effort: RefactoringEffort::Low,
        confidence: TargetConfidence::High,
        gravity: 0.4 * saturating(unused as f64, 8.0),
    })
}

fn add_tests(file: &SurveyedFile) -> Option<Advice> {
    let risky = || file.findings.iter().filter(|finding| finding.exceeded == Exceeded::Crap);
    let crap = |finding: &HealthFinding| finding.crap.unwrap_or(0.0);
    let worst = risky().max_by(|a, b| crap(a).total_cmp(&crap(b)))?;
    let is_recorded = worst.coverage_source == Some(CoverageSource::Istanbul);
    Some(Advice {
        category: TargetCategory::AddTestCoverage,
        recommendation: format!("Test {} ({} paths, CRAP {:.0})", named(worst), worst.cyclomatic, crap(worst)),
        effort: RefactoringEffort::Medium,
        confidence: if is_recorded { TargetConfidence::High } else { TargetConfidence::Low },
        gravity: if is_recorded { 0.6 } else { 0.2 } * saturating(risky().map(|finding| crap(finding)).sum(), 150.0),
    })
}

fn untangle(file: &SurveyedFile, limits: TargetThresholds) -> Option<Advice> {
    let (imports, lines) = (file.fan_out, file.file.lines);
    (imports > limits.fan_out_p95 && lines >= FEWEST_TANGLED_LINES && file.score.is_some()).then(|| Advice {
        category: TargetCategory::ExtractDependencies,
        recommendation: format!("Split the file by job: its {lines} lines draw on {imports} other files"),
        effort: RefactoringEffort::High,
        confidence: TargetConfidence::Medium,
        gravity: 0.2 * saturating(imports as f64, limits.fan_out_p95 as f64),
    })
}
