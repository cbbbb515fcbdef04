//! What became of each exception to the limits, so that none outlives its cause unnoticed.

use fallow_host::SlashPath;
use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use crate::limits::{ConfiguredThresholds, Exception};
use crate::measure::{MeasuredFile, MeasuredFunction};
use crate::{Found, Thresholds};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct ThresholdOverrideUse {
    pub status: OverrideStatus,
    /// Its place in `health.thresholdOverrides`; a comment has `path` and `line` instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub override_index: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "string")]
    pub path: Option<SlashPath>,
    /// The line below the comment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    pub configured_thresholds: ConfiguredThresholds,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Why it is `invalid`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mistake: Option<String>,
}

/// `stale` when all that it covers would pass without it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum OverrideStatus {
    Active,
    Stale,
    NoMatch,
    Disabled,
    Invalid,
}

impl ThresholdOverrideUse {
    /// Where it is written, to start a sentence with.
    pub fn label(&self) -> String {
        match (self.override_index, &self.path) {
            (None, Some(path)) => format!("The override above {path}:{}", self.line.unwrap_or_default()),
            (index, _) => format!("health.thresholdOverrides[{}]", index.unwrap_or_default()),
        }
    }

    pub fn warning(&self) -> Option<String> {
        self.mistake.as_ref().map(|mistake| format!("{} has no effect: {mistake}.", self.label()))
    }
}

impl Found<'_> {
    /// The config's entries in order, then the comments by place.
    pub fn threshold_overrides(&self, in_scope: impl Fn(&str) -> bool) -> Vec<ThresholdOverrideUse> {
        let (mut seen, mut comments) = (FxHashSet::default(), Vec::new());
        for file in &self.files {
            for exception in &file.exceptions {
                let status = self.status(file, exception);
                match exception.index {
                    Some(index) => _ = seen.insert((index, status)),
                    None if in_scope(&file.module.path) => comments.push(row(exception, status, Some(file))),
                    None => {}
                }
            }
        }
        let configured = self.limits.configured.iter().enumerate().map(|(index, (_, exception))| {
            let best =
                [OverrideStatus::Active, OverrideStatus::Stale].into_iter().find(|it| seen.contains(&(index, *it)));
            row(exception, best.unwrap_or(OverrideStatus::NoMatch), None)
        });
        configured.chain(comments).collect()
    }

    fn status(&self, file: &MeasuredFile, exception: &Exception) -> OverrideStatus {
        let covered = || file.functions.iter().filter(|it| exception.covers(&it.metrics.name, it.start.line));
        let is_too_long = |limit: u32| limit > 0 && file.lines > limit;
        let max_lines = exception.sets.max_file_lines;
        if exception.is_disabled {
            OverrideStatus::Disabled
        } else if exception.mistake.is_some() {
            OverrideStatus::Invalid
        } else if covered().any(|function| bears_on(&exception.sets, self.limits.base, function))
            || max_lines.is_some_and(|limit| is_too_long(limit) || is_too_long(self.limits.max_file_lines))
        {
            OverrideStatus::Active
        } else if covered().next().is_some() || max_lines.is_some() {
            OverrideStatus::Stale
        } else {
            OverrideStatus::NoMatch
        }
    }
}

/// Whether the function is above one of these limits, or above the one that it replaces.
fn bears_on(sets: &ConfiguredThresholds, base: Thresholds, function: &MeasuredFunction) -> bool {
    let is_above = |value: u32, own: Option<u32>, base: u32| own.is_some_and(|own| value > own.min(base));
    is_above(function.cyclomatic, sets.max_cyclomatic, base.max_cyclomatic)
        || is_above(function.metrics.cognitive, sets.max_cognitive, base.max_cognitive)
        || is_above(function.line_count(), sets.max_unit_size, base.max_unit_size)
        || sets.max_crap.is_some_and(|own| function.reaches_crap(own) || function.reaches_crap(base.max_crap))
}

fn row(exception: &Exception, status: OverrideStatus, file: Option<&MeasuredFile>) -> ThresholdOverrideUse {
    ThresholdOverrideUse {
        status,
        override_index: exception.index,
        path: file.map(|file| file.module.path.clone()),
        line: exception.line,
        configured_thresholds: exception.sets,
        reason: exception.reason.map(str::to_owned),
        mistake: exception.mistake.clone(),
    }
}
