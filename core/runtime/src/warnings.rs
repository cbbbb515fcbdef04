//! What weakens the report, each kind once.

use fallow_captures::Observations;
use fallow_graph::Session;
use fallow_host::words::{counted, grouped};
use serde::Serialize;
use tsify::Tsify;

use crate::deadness::Deadness;
use crate::functions::{File, Survey};
use crate::{CaptureQuality, counted_calls, grouped_count};

const MOST_NAMED: usize = 5;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct RuntimeWarning {
    /// Such as `stale_source` or `low_volume`.
    pub code: &'static str,
    pub message: String,
}

pub(crate) fn all(survey: &Survey, quality: &CaptureQuality, deadness: &Deadness) -> Vec<RuntimeWarning> {
    let stale = survey.files.iter().filter(|file| file.is_in_scope && file.is_stale());
    let stale = Vec::from_iter(stale.map(|file| (file.module.path.as_str(), file.has_counts())));
    let mut warnings = of_inputs(survey.observations, &stale);
    let mut warn = |code, message| warnings.push(RuntimeWarning { code, message });
    if let Some(files) = listing("file", deadness.strays.iter().map(|&id| survey.session.modules[id].path.as_str())) {
        let remedy = "Add what starts the program to `entry` in the config.";
        warn("unused_file_ran", format!("The program loaded {files} that no entry point leads to. {remedy}"));
    }
    if !survey.files.iter().any(File::has_counts) {
        warn("nothing_tracked", "The captures have a count for no function of this project, tests aside.".to_owned());
    } else if quality.low_volume {
        let (seen, least) = (counted_calls(survey.volume), grouped_count(survey.options.limits.min_observation_volume));
        warn("low_volume", format!("The captures hold {seen}. Nothing is safe to delete under {least}."));
    }
    if let Some(seconds) = quality.window_seconds.filter(|_| quality.short_window == Some(true)) {
        warn("short_window", format!("The captures span {seconds} s, too short for rare work to show."));
    }
    warnings
}

/// Those that need no report.
pub fn input_warnings(session: &Session, observations: &Observations) -> Vec<RuntimeWarning> {
    let stale = observations.files.iter().filter(|file| file.is_stale).map(|file| {
        (session.modules[file.module].path.as_str(), file.functions.iter().any(|function| function.calls.is_some()))
    });
    of_inputs(observations, &Vec::from_iter(stale))
}

/// `stale` has the path of each stale file, and whether it has counts all the same.
fn of_inputs(observations: &Observations, stale: &[(&str, bool)]) -> Vec<RuntimeWarning> {
    let mut warnings = Vec::new();
    let mut warn = |code, message| warnings.push(RuntimeWarning { code, message });
    let (named, others) = observations.problems.split_at(observations.problems.len().min(MOST_NAMED));
    named.iter().for_each(|problem| warn("unreadable_input", format!("{}: {}", problem.path, problem.message)));
    if !others.is_empty() {
        warn("unreadable_input", format!("{} could not be used either.", counted(others.len(), "more input")));
    }
    let of_kind = |has_counts| stale.iter().filter(move |file| file.1 == has_counts).map(|file| file.0);
    if let Some(files) = listing("file", of_kind(false)) {
        warn(
            "stale_source",
            format!("The captures were made from other text of {files}. Capture again to get counts."),
        );
    }
    if let Some(files) = listing("file", of_kind(true)) {
        warn("stale_source", format!("Captures predate edits to {files}, so the counts there may be out of date."));
    }
    if let Some(scripts) = listing("script", observations.unmatched_scripts.iter().map(String::as_str)) {
        let remedy = "A bundle needs its source map, and a capture from another folder needs coverage_root.";
        warn("unmatched_scripts", format!("No project file matches {scripts}. {remedy}"));
    }
    warnings
}

/// Such as `7 files (a, b, c, d, e and 2 more)`; `None` for none.
pub(crate) fn listing<'n>(noun: &str, names: impl Iterator<Item = &'n str>) -> Option<String> {
    let names = Vec::from_iter(names);
    let (named, others) = names.split_at(names.len().min(MOST_NAMED));
    let more = if others.is_empty() { String::new() } else { format!(" and {} more", grouped(others.len())) };
    (!names.is_empty()).then(|| format!("{} ({}{more})", counted(names.len(), noun), named.join(", ")))
}
