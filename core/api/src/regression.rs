//! The regression gate: the number of dead-code findings may not rise above a saved count.

use std::str::FromStr;

use fallow_dead_code::DeadCodeReport;
use fallow_host::{Error, ErrorCode, describe_io_error};
use heck::ToLowerCamelCase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tsify::Tsify;

use crate::baseline::MAX_BYTES;
use crate::params::invalid;
use crate::run::Run;
use crate::{GateOutcome, GateStatus, VERSION};

const SCHEMA_VERSION: u64 = 2;
const SAVE_ONE: &str = "Save one with `fallow dead-code --save-regression-baseline [FILE]`.";

#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
#[command(next_help_heading = "Baseline")]
pub struct RegressionParams {
    /// Fail when there are more findings than the saved count.
    #[arg(long, global = true)]
    pub fail_on_regression: bool,
    /// How many more may pass, as 5 or 2%.
    #[arg(long, global = true, value_name = "N")]
    #[schemars(with = "Option<String>")]
    #[tsify(type = "string | number")]
    pub tolerance: Option<Tolerance>,
    /// File with the saved count, in place of the config's.
    #[arg(long, global = true, value_name = "FILE")]
    pub regression_baseline: Option<String>,
    /// Save today's counts to this file; with none, to the config.
    #[arg(long, global = true, value_name = "FILE", num_args = 0..=1, default_missing_value = "")]
    pub save_regression_baseline: Option<String>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub enum Tolerance {
    Count(usize),
    Percent(f64),
}

impl FromStr for Tolerance {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed = match text.trim().strip_suffix('%') {
            Some(share) => {
                share.trim().parse().ok().filter(|share: &f64| (0.0..1e9).contains(share)).map(Self::Percent)
            }
            None => text.trim().parse().ok().map(Self::Count),
        };
        parsed.ok_or("expected a whole number such as 5, or a percentage such as 2%")
    }
}

impl TryFrom<Value> for Tolerance {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct RegressionOutcome {
    #[tsify(type = "\"pass\" | \"exceeded\" | \"skipped\"")]
    pub status: &'static str,
    pub baseline_total: usize,
    pub current_total: usize,
    pub delta: i32,
    pub exceeded: bool,
    /// Why it was skipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
}

impl RegressionParams {
    /// Compares when a request asks for the gate or names a file.
    pub(crate) fn compare(
        &self,
        run: &Run,
        current_total: usize,
    ) -> Result<Option<(RegressionOutcome, GateOutcome)>, Error> {
        if !self.fail_on_regression && self.regression_baseline.is_none() {
            return Ok(None);
        }
        let baseline_total = self.saved_total(run)?;
        let allowed = match self.tolerance.unwrap_or(Tolerance::Count(0)) {
            Tolerance::Count(count) => count,
            Tolerance::Percent(share) => (baseline_total as f64 * share / 100.0) as usize,
        };
        let reason = (!run.scope.is_whole()).then_some("A count for part of the project says nothing about the whole.");
        let exceeded = reason.is_none() && current_total > baseline_total.saturating_add(allowed);
        let delta = current_total as i32 - baseline_total as i32;
        let status = if reason.is_some() {
            "skipped"
        } else if exceeded {
            "exceeded"
        } else {
            "pass"
        };

        let cause = format!("a rise from {baseline_total} to {current_total} findings");
        let mut gate = GateOutcome::new("regression", exceeded, delta.into(), cause);
        gate.status = if reason.is_some() { GateStatus::Skipped } else { gate.status };
        let gate = GateOutcome { enforced: self.fail_on_regression, threshold: Some(allowed as f64), ..gate };
        Ok(Some((RegressionOutcome { status, baseline_total, current_total, delta, exceeded, reason }, gate)))
    }

    fn saved_total(&self, run: &Run) -> Result<usize, Error> {
        let fail = |message: String| Error::new(ErrorCode::InvalidBaseline, message).with_help(SAVE_ONE);
        let Some(written) = &self.regression_baseline else {
            let counts = run.session.project.config.regression.baseline.as_ref();
            return counts
                .and_then(|counts| counts.get("totalIssues").copied())
                .ok_or_else(|| fail("the config has no regression.baseline.totalIssues to compare with".to_owned()));
        };
        let unreadable = |cause: &str| fail(format!("cannot read the regression baseline {written}: {cause}"));
        let text = run.context.host.read_text(&run.locate(written), MAX_BYTES);
        let saved: Value = fallow_project::parse_jsonc(&text.map_err(|cause| unreadable(describe_io_error(&cause)))?)
            .map_err(|cause| unreadable(&cause))?;
        let total = u32::deserialize(&saved["check"]["total_issues"])
            .map_err(|_| unreadable("it has no check.total_issues"))?;
        if saved["schema_version"].as_u64().is_some_and(|version| version > SCHEMA_VERSION) {
            return Err(unreadable("a newer fallow saved it").with_help("Update fallow."));
        }
        Ok(total as usize)
    }

    /// Saves when the request asks for it, and gives the file's name.
    pub(crate) fn save(&self, run: &Run, report: &DeadCodeReport) -> Result<Option<String>, Error> {
        let Some(written) = &self.save_regression_baseline else { return Ok(None) };
        if !run.scope.is_whole() {
            return Err(invalid("cannot save a regression baseline from a run with a scope".to_owned())
                .with_help("Save it from a run over the whole project, which is what it will be compared with."));
        }
        let counts = std::iter::once(("total_issues", report.total_issues)).chain(report.findings.counts());
        let (path, text) = if written.is_empty() {
            let counts = counts.filter(|(name, count)| *count > 0 || *name == "total_issues");
            let counts = counts.map(|(name, count)| (name.to_lower_camel_case(), count)).collect::<Vec<_>>();
            let (path, text) = fallow_project::with_regression_baseline(&run.session.project, &counts)?;
            (run.destination(&path)?, text)
        } else {
            let path = run.destination(written)?;
            let old = run.context.host.read_text(&path, MAX_BYTES).unwrap_or_default();
            if !matches!(old.trim(), "" | "{}") && !old.contains("\"fallow_version\"") {
                return Err(invalid(format!("cannot save to {written}: that file is not a regression baseline"))
                    .with_help("Choose another file, or delete that one first."));
            }
            let check: Map<_, _> = counts.map(|(name, count)| (name.to_owned(), count.into())).collect();
            let timestamp = crate::words::timestamp(run.context.host.unix_time());
            let saved = json!({ "schema_version": SCHEMA_VERSION, "fallow_version": VERSION, "timestamp": timestamp, "check": check });
            (path, format!("{saved:#}\n"))
        };
        run.save(&path, &text)?;
        Ok(Some(run.shown(&path)))
    }
}
