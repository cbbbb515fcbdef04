//! A finding held against what its function or file was before a change.

use fallow_findings::Attribution;
use fallow_project::CyclomaticPolicy;
use fallow_syntax::FunctionMetrics;

use crate::ComplexFunction;
use crate::measure::cyclomatic_of;

impl ComplexFunction {
    /// `earlier` is judged by this finding's limits and coverage, so only the code can make a difference.
    pub fn attribute_against(&self, earlier: &FunctionMetrics, policy: CyclomaticPolicy) -> Attribution {
        let Some((limits, coverage)) = self.yardstick else { return Attribution::Introduced };
        let cyclomatic = cyclomatic_of(earlier, policy);
        let was_reported = match self.exceeded.cyclomatic() || self.exceeded.cognitive() {
            true => cyclomatic > limits.max_cyclomatic || earlier.cognitive > limits.max_cognitive,
            false => coverage.is_some_and(|coverage| coverage.crap(cyclomatic) >= limits.max_crap),
        };
        let has_more_paths = self.cyclomatic > cyclomatic && (self.exceeded.cyclomatic() || self.exceeded.crap());
        attribution(was_reported, has_more_paths || (self.cognitive > earlier.cognitive && self.exceeded.cognitive()))
    }

    /// For a file that is too long, given the lines that it had.
    pub fn attribute_length(&self, earlier: Option<u32>) -> Attribution {
        attribution(self.max_file_lines.is_some() && earlier > self.max_file_lines, Some(self.line_count) > earlier)
    }
}

fn attribution(was_reported: bool, has_grown: bool) -> Attribution {
    match (was_reported, has_grown) {
        (false, _) => Attribution::Introduced,
        (true, true) => Attribution::Worsened,
        (true, false) => Attribution::Inherited,
    }
}
