//! The maintainability of a file, and its functions that are too long.

use fallow_host::SlashPath;
use fallow_syntax::{Import, ImportKind};
use serde::Serialize;
use tsify::Tsify;

use crate::round;
use crate::survey::SurveyedFile;

/// In a shorter file, a few branches make a high density that means little.
const LINES_FOR_FULL_DENSITY: f64 = 50.0;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct FileScore {
    #[tsify(type = "string")]
    pub path: SlashPath,
    /// How many files import it.
    pub fan_in: usize,
    /// How many files it imports.
    pub fan_out: usize,
    /// The share of its value exports that nothing uses.
    pub dead_code_ratio: f64,
    /// Cyclomatic complexity for each line.
    pub complexity_density: f64,
    /// From 0 to 100; higher is better.
    pub maintainability_index: f64,
    pub total_cyclomatic: u32,
    pub total_cognitive: u32,
    pub function_count: usize,
    pub lines: u32,
    /// 0 for test code.
    pub crap_max: f64,
    pub crap_above_threshold: usize,
    #[serde(skip)]
    pub is_product: bool,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct LargeFunction {
    #[tsify(type = "string")]
    pub path: SlashPath,
    pub name: String,
    pub line: u32,
    pub line_count: u32,
}

/// Mocking a file, or holding a string that may be its path, is not depending on it.
pub(crate) fn is_dependency(import: &Import) -> bool {
    !matches!(import.kind, ImportKind::Mock | ImportKind::PathString { .. } | ImportKind::Guess)
}

impl SurveyedFile<'_> {
    /// `None` for a file without functions.
    pub(crate) fn compute_score(&self) -> Option<FileScore> {
        let (file, functions) = (self.file, &self.file.functions);
        let total_cyclomatic: u32 = functions.iter().map(|function| function.metrics.cyclomatic).sum();
        let lines = f64::from(file.lines.max(1));
        let density = round(f64::from(total_cyclomatic) / lines, 2);
        let dead = round(
            if self.is_unused { 1.0 } else { self.unused_exports.len() as f64 / self.value_exports().max(1) as f64 },
            2,
        );
        let lost = 30.0 * density * (lines / LINES_FOR_FULL_DENSITY).min(1.0)
            + 20.0 * dead
            + (4.0 * (self.fan_out as f64).ln_1p()).min(15.0);
        (!functions.is_empty()).then(|| FileScore {
            path: file.module.path.clone(),
            fan_in: self.fan_in,
            fan_out: self.fan_out,
            dead_code_ratio: dead,
            complexity_density: density,
            maintainability_index: round((100.0 - lost).max(0.0), 1),
            total_cyclomatic,
            total_cognitive: functions.iter().map(|function| function.metrics.cognitive).sum(),
            function_count: functions.len(),
            lines: file.lines,
            crap_max: functions.iter().filter_map(|function| function.crap()).fold(0.0, f64::max),
            crap_above_threshold: functions.iter().filter(|it| it.reaches_crap(it.limits.max_crap)).count(),
            is_product: file.is_product,
        })
    }

    pub(crate) fn value_exports(&self) -> usize {
        self.file.module.facts.module.exports.iter().filter(|export| !export.is_type).count()
    }

    pub(crate) fn large_functions(&self) -> impl Iterator<Item = LargeFunction> {
        let large =
            self.file.functions.iter().filter(|it| self.file.is_product && it.line_count() > it.limits.max_unit_size);
        large.map(|function| LargeFunction {
            path: self.file.module.path.clone(),
            name: function.metrics.name.to_string(),
            line: function.start.line,
            line_count: function.line_count(),
        })
    }
}
