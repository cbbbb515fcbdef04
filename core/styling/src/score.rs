//! The grade of a project's styles: 100, less five penalties that each have a limit.

use fallow_findings::Confidence;
use serde::Serialize;
use tsify::Tsify;

use crate::report::CssSummary;

/// Below this, one declaration moves the ratios too much.
const FEWEST_DECLARATIONS: usize = 50;
const GRADES: [(f64, &str); 4] = [(85.0, "A"), (70.0, "B"), (55.0, "C"), (40.0, "D")];

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct StylingHealth {
    pub formula_version: u32,
    pub score: f64,
    #[tsify(type = "\"A\" | \"B\" | \"C\" | \"D\" | \"F\"")]
    pub grade: &'static str,
    pub penalties: StylingPenalties,
    pub confidence: Confidence,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence_reason: Option<String>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct StylingPenalties {
    pub duplication: f64,
    pub dead_surface: f64,
    pub broken_references: f64,
    pub token_erosion: f64,
    pub structural: f64,
}

impl StylingHealth {
    pub(crate) fn of(summary: &CssSummary) -> Self {
        let penalties = StylingPenalties::of(summary);
        let StylingPenalties { duplication, dead_surface, broken_references, token_erosion, structural } = penalties;
        let score = tenths(100.0 - duplication - dead_surface - broken_references - token_erosion - structural);
        let declarations = summary.total_declarations;
        let confidence_reason = (declarations < FEWEST_DECLARATIONS).then(|| {
            format!("a grade needs {FEWEST_DECLARATIONS} declarations to go by, and the project has {declarations}")
        });
        Self {
            formula_version: 3,
            score,
            grade: GRADES.iter().find(|(lowest, _)| score >= *lowest).map_or("F", |(_, grade)| grade),
            penalties,
            confidence: if confidence_reason.is_some() { Confidence::Low } else { Confidence::High },
            confidence_reason,
        }
    }
}

impl StylingPenalties {
    fn of(it: &CssSummary) -> Self {
        let ratio = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        let share = |count: usize| ratio(count, it.total_declarations);
        let above = |count: usize, allowed: usize| count.saturating_sub(allowed) as f64;
        let dead =
            it.unreferenced_css_classes + it.unused_property_registrations + it.unused_layers + it.unused_font_faces;
        let dead_surface =
            15.0 * ratio(it.unused_theme_tokens, it.theme_tokens_defined) + (150.0 * share(dead)).min(8.0);
        let sprawl =
            above(it.unique_box_shadows, 10) + above(it.unique_border_radii, 8) + above(it.unique_line_heights, 6);
        let erosion = (2.0 * above(it.font_size_units_used, 2)).min(4.0)
            + ratio(it.tailwind_arbitrary_values, 18).min(8.0)
            + (sprawl / 6.0).min(5.0);
        let structural =
            (100.0 * share(it.important_declarations) - 5.0).max(0.0) + above(it.max_nesting_depth as usize, 4);
        let broken = (it.keyframes_undefined + it.unresolved_class_references) as f64;
        Self {
            duplication: tenths((80.0 * share(it.duplicate_declarations_total)).min(20.0)),
            dead_surface: tenths(dead_surface.min(20.0)),
            broken_references: (3.0 * broken).min(15.0),
            token_erosion: tenths(erosion.min(10.0)),
            structural: tenths(structural.min(10.0)),
        }
    }
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}
