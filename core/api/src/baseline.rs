//! Loading and saving baselines, and the gates that keep one honest.

use std::io::ErrorKind;

use fallow_findings::Headline;
use fallow_findings::baseline::{Baseline, Format, Loaded};
use fallow_host::{Error, ErrorCode, SlashPath, describe_io_error};
use fallow_project::git::{Git, GitError, Revision};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::params::invalid;
use crate::run::Run;
use crate::{GateOutcome, GateStatus};

pub(crate) const MAX_BYTES: u64 = 256 << 20;
const GROWTH_KEYS_NAMED: usize = 10;

#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
#[command(next_help_heading = "Baseline")]
pub struct BaselineParams {
    /// Report only findings that this saved file lacks.
    #[arg(long, global = true, value_name = "FILE")]
    pub baseline: Option<String>,
    /// Ignore the baseline that the config names.
    #[arg(long, global = true, conflicts_with = "baseline")]
    pub no_baseline: bool,
    /// Save today's findings to this file.
    #[arg(long, global = true, value_name = "FILE")]
    pub save_baseline: Option<String>,
    /// Fail when the baseline holds a finding that is gone.
    #[arg(long, global = true)]
    #[serde(skip)]
    pub fail_on_stale_baseline: bool,
    /// Fail when the baseline holds more than it did on the base branch.
    #[arg(long, global = true)]
    #[serde(skip)]
    pub fail_on_baseline_growth: bool,
    /// The base branch for --fail-on-baseline-growth.
    #[arg(long, global = true, value_name = "REF", requires = "fail_on_baseline_growth")]
    #[serde(skip)]
    pub baseline_base: Option<String>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct BaselineCounts {
    pub entries: usize,
    pub matched: usize,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct BaselineStaleness {
    pub baseline_entries: usize,
    pub matched_entries: usize,
    /// Entries without a finding, of the rules that ran.
    pub stale_entries: usize,
    pub current_findings: usize,
    /// The run covered part of the project, so it does not judge the baseline.
    pub change_scoped: bool,
    /// A quarter or more of the entries are stale.
    pub stale: bool,
    #[tsify(type = "\"none\" | \"partial\" | \"zero-overlap\"")]
    pub warning: &'static str,
    /// Whether `--fail-on-stale-baseline` would fail the run.
    pub gate_trips: bool,
    /// Entries that matched after following their file to another folder.
    pub moved_entries: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scope_reasons: Vec<&'static str>,
    /// The file is no baseline of this analysis, and hides nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unrecognised_format: bool,
    /// The command whose baseline it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved_by: Option<String>,
    #[tsify(type = "\"flag\" | \"config\"")]
    pub source: &'static str,
}

/// What one analysis does about baselines.
pub(crate) struct BaselinePlan<'a> {
    pub format: &'static Format,
    pub params: &'a BaselineParams,
    /// The file that the config names.
    pub configured: Option<&'a str>,
    pub by_identity: bool,
}

pub(crate) struct BaselineVerdict {
    /// For each finding, whether the baseline accepts it.
    pub accepted: Vec<bool>,
    pub staleness: BaselineStaleness,
    pub gates: Vec<GateOutcome>,
}

impl BaselinePlan<'_> {
    /// `narrowings` name what keeps the run from seeing every finding, and `has_run` tells which rules were checked.
    pub fn compare(
        &self,
        run: &Run,
        findings: &[Headline],
        narrowings: &[&'static str],
        has_run: impl Fn(&str) -> bool,
    ) -> Result<Option<BaselineVerdict>, Error> {
        let Some((path, source)) = self.file(run)? else { return Ok(None) };
        let (shown, kind) = (run.shown(&path), self.format.kind);
        let text = match run.context.host.read_text(&path, MAX_BYTES) {
            Ok(text) => text,
            // This very run makes it.
            Err(cause) if cause.kind() == ErrorKind::NotFound && self.saves_to(run, &path) => return Ok(None),
            Err(cause) => {
                let message = format!("cannot read the baseline {shown}: {}", describe_io_error(&cause));
                return Err(Error::new(ErrorCode::InvalidBaseline, message)
                    .with_help(format!("Check the path, or save one with `fallow {kind} --save-baseline FILE`.")));
            }
        };
        let (baseline, other) = match self.format.load(&text, &shown, self.by_identity)? {
            Loaded::Baseline(baseline) => (baseline, None),
            Loaded::Other(kind) => (Baseline { entries: Vec::new(), is_foreign: false }, Some(kind)),
        };
        let comparison = baseline.compare(findings, |path| run.session.project.listing.get(path).is_none());

        let entries: usize = baseline.entries.iter().map(|entry| entry.count).sum();
        let left = || baseline.entries.iter().zip(&comparison.unmatched);
        let matched = entries - left().map(|(_, count)| count).sum::<usize>();
        let stale_entries: usize = left().filter(|(entry, _)| has_run(entry.rule_id())).map(|(_, count)| count).sum();
        let is_judged = narrowings.is_empty();
        let stale = is_judged && stale_entries > 0 && stale_entries >= entries.div_ceil(4);
        let staleness = BaselineStaleness {
            baseline_entries: entries,
            matched_entries: matched,
            stale_entries,
            current_findings: findings.len(),
            change_scoped: !is_judged,
            stale,
            warning: if !stale {
                "none"
            } else if matched == 0 {
                "zero-overlap"
            } else {
                "partial"
            },
            gate_trips: other.is_some() || (is_judged && stale_entries > 0),
            moved_entries: comparison.moved,
            scope_reasons: narrowings.to_vec(),
            unrecognised_format: other.is_some(),
            saved_by: other.flatten().filter(|kind| matches!(kind.as_str(), "dead-code" | "dupes" | "health")),
            source,
        };
        let mut gates = vec![self.staleness_gate(&staleness, &shown, baseline.is_foreign)];
        if self.params.fail_on_baseline_growth {
            gates.push(self.growth_gate(run, &path, &baseline)?);
        }
        Ok(Some(BaselineVerdict { accepted: comparison.accepted, staleness, gates }))
    }

    /// Saves when the request asks for it, and gives the file's name.
    pub fn save(&self, run: &Run, findings: &[&Headline]) -> Result<Option<String>, Error> {
        let Some(written) = &self.params.save_baseline else { return Ok(None) };
        let path = run.destination(written)?;
        let old = run.context.host.read_text(&path, MAX_BYTES).unwrap_or_default();
        // A baseline with merge-conflict markers no longer parses, and saving again is the way to mend it.
        let is_ours =
            old.contains(&format!("\"kind\": \"{}\"", self.format.kind)) && !old.contains("\"schema_version\"");
        if !is_ours
            && !matches!(old.trim(), "" | "{}")
            && !matches!(self.format.load(&old, written, false), Ok(Loaded::Baseline(_)))
        {
            return Err(invalid(format!("cannot save to {written}: that file is not a {} baseline", self.format.kind))
                .with_help("Choose another file, or delete that one first."));
        }
        run.save(&path, &self.format.save(findings))?;
        Ok(Some(run.shown(&path)))
    }

    fn file(&self, run: &Run) -> Result<Option<(SlashPath, &'static str)>, Error> {
        Ok(match (&self.params.baseline, self.params.no_baseline) {
            (Some(_), true) => return Err(invalid("`baseline` and `no_baseline` contradict each other".to_owned())),
            (Some(written), false) => Some((run.locate(written), "flag")),
            (None, true) => None,
            (None, false) => self.configured.map(|written| (run.session.project.root.join(written), "config")),
        })
    }

    fn saves_to(&self, run: &Run, path: &SlashPath) -> bool {
        self.params.save_baseline.as_ref().is_some_and(|written| run.locate(written) == *path)
    }

    fn staleness_gate(&self, staleness: &BaselineStaleness, shown: &str, is_foreign: bool) -> GateOutcome {
        let (stale, entries, kind) = (staleness.stale_entries, staleness.baseline_entries, self.format.kind);
        let (cause, advice) = if staleness.unrecognised_format {
            let writer =
                staleness.saved_by.as_ref().map(|kind| format!(" `fallow {kind}` saved it.")).unwrap_or_default();
            let advice = format!(
                "It hides nothing, and fails --fail-on-stale-baseline.{writer} Pass another path; do not save over it."
            );
            (format!("{shown}, which is not a {kind} baseline"), advice)
        } else {
            let origin = if is_foreign { "The published package saved it, and finds other things. " } else { "" };
            let advice =
                format!("{origin}Drop them with `fallow {kind} --save-baseline`, or they will hide a relapse.");
            (format!("stale entries in the baseline {shown} ({stale} of {entries})"), advice)
        };
        let gate = GateOutcome::new("stale-baseline", staleness.gate_trips, stale.into(), cause).with_advice(advice);
        match staleness.change_scoped && !staleness.gate_trips {
            true => GateOutcome { status: GateStatus::Skipped, enforced: false, ..gate },
            false => GateOutcome { enforced: self.params.fail_on_stale_baseline, ..gate },
        }
    }

    fn growth_gate(&self, run: &Run, path: &SlashPath, baseline: &Baseline) -> Result<GateOutcome, Error> {
        let failure = |cause: GitError| {
            Error::new(ErrorCode::ChangedFilesFailed, format!("cannot apply --fail-on-baseline-growth: {cause}"))
                .with_help(format!("{} --baseline-base names the branch to compare with.", cause.remedy()))
        };
        let project = &run.session.project;
        let git = Git::open(project).map_err(failure)?;
        let named = self.params.baseline_base.as_ref().or(run.scope_params.changed_since.as_ref()).cloned();
        let base = match named.or_else(|| project.host.env("FALLOW_AUDIT_BASE")) {
            Some(name) => git.merge_base(Revision::parse(&name, "--baseline-base")?),
            None => git.default_base(),
        };
        let (shown, path) = (run.shown(path), path.relative_to(&project.root));
        let earlier = git.text_at(&base.map_err(failure)?, &path).map_err(failure)?;
        // A baseline that the branch introduces has not grown.
        let grown = match earlier.map(|text| self.format.load(&text, &shown, self.by_identity)).transpose()? {
            Some(Loaded::Baseline(earlier)) => baseline.growth_since(&earlier),
            _ => Vec::new(),
        };
        let cause = format!("{} that the baseline {shown} did not have", crate::words::counted(grown.len(), "finding"));
        let advice =
            format!("Fix them rather than accept them: {}.", grown[..grown.len().min(GROWTH_KEYS_NAMED)].join(", "));
        Ok(GateOutcome::new("baseline-growth", !grown.is_empty(), grown.len().into(), cause).with_advice(advice))
    }
}
