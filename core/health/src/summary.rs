//! The counts and limits at the head of the report.

use serde::Serialize;
use tsify::Tsify;

use crate::{ComplexitySeverity, CoverageSource, Found, HealthFinding};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct HealthSummary {
    pub files_analyzed: usize,
    pub functions_analyzed: usize,
    #[serde(flatten)]
    pub counts: FindingCounts,
    pub max_cyclomatic_threshold: u32,
    pub max_cognitive_threshold: u32,
    pub max_crap_threshold: f64,
    pub max_unit_size_threshold: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_file_lines_threshold: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files_scored: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub average_maintainability: Option<f64>,
    pub coverage_model: CoverageModel,
    #[serde(flatten)]
    #[tsify(type = "Partial<IstanbulMatch>")]
    pub istanbul: Option<IstanbulMatch>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct FindingCounts {
    pub functions_above_threshold: usize,
    pub severity_critical_count: usize,
    pub severity_high_count: usize,
    pub severity_moderate_count: usize,
    /// Whether the findings above the CRAP limit all have the same `coverage_source`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage_source_consistency: Option<CoverageConsistency>,
}

/// How well a coverage file fits the code.
#[derive(Debug, Clone, Serialize, Tsify)]
pub struct IstanbulMatch {
    /// The functions whose coverage was recorded, of `istanbul_total` outside the tests.
    pub istanbul_matched: usize,
    pub istanbul_total: usize,
    /// The files that are in the project, of the `istanbul_files_total` that it has.
    pub istanbul_files_matched: usize,
    pub istanbul_files_total: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum CoverageModel {
    StaticEstimated,
    Istanbul,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum CoverageConsistency {
    Uniform,
    Mixed,
}

impl FindingCounts {
    pub fn new(findings: &[HealthFinding]) -> Self {
        let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
        let mut sources =
            findings.iter().filter(|finding| finding.exceeded.crap()).map(|finding| finding.coverage_source);
        let consistency = sources.next().map(|first| match sources.all(|source| source == first) {
            true => CoverageConsistency::Uniform,
            false => CoverageConsistency::Mixed,
        });
        Self {
            functions_above_threshold: findings.len(),
            severity_critical_count: count(ComplexitySeverity::Critical),
            severity_high_count: count(ComplexitySeverity::High),
            severity_moderate_count: count(ComplexitySeverity::Moderate),
            coverage_source_consistency: consistency,
        }
    }
}

impl Found<'_> {
    /// `findings` are those that the scope and the baseline have left.
    pub fn summary(&self, findings: &[HealthFinding]) -> HealthSummary {
        let limits = self.limits.base;
        let of_product = || self.files.iter().filter(|file| file.is_product).flat_map(|file| &file.functions);
        let sources = || of_product().filter_map(|function| Some(function.coverage?.source));
        HealthSummary {
            files_analyzed: self.files.len(),
            functions_analyzed: self.files.iter().map(|file| file.functions.len()).sum(),
            counts: FindingCounts::new(findings),
            max_cyclomatic_threshold: limits.max_cyclomatic,
            max_cognitive_threshold: limits.max_cognitive,
            max_crap_threshold: limits.max_crap,
            max_unit_size_threshold: limits.max_unit_size,
            max_file_lines_threshold: Some(self.limits.max_file_lines).filter(|limit| *limit > 0),
            files_scored: None,
            average_maintainability: None,
            coverage_model: self.recorded.map_or(CoverageModel::StaticEstimated, |_| CoverageModel::Istanbul),
            istanbul: self.recorded.map(|recorded| IstanbulMatch {
                istanbul_matched: sources().filter(|source| *source == CoverageSource::Istanbul).count(),
                istanbul_total: of_product().count(),
                istanbul_files_matched: recorded.files_matched(),
                istanbul_files_total: recorded.file_count,
            }),
        }
    }
}
