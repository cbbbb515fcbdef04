//! Asking after findings by id: which are still there, and whether an absent one is really resolved.

use fallow_dead_code::RULES;
use fallow_findings::{Collector, rule_of_finding_id};
use fallow_host::Error;
use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use crate::VERSION;
use crate::params::invalid;
use crate::run::Run;
use crate::sift::Sifted;

#[derive(Serialize, Tsify)]
pub struct FindingIdQuery {
    pub requested: Vec<String>,
    pub found: Vec<String>,
    /// Not in this report, for whatever reason.
    pub missing: Vec<String>,
    /// Those of `missing` that still exist, hidden by a scope, a baseline, a comment or the config.
    pub filtered: Vec<String>,
    /// Whether `missing` means resolved, provided that the fingerprint equals the one stored with the ids.
    pub conclusive: bool,
    pub inconclusive_reasons: Vec<&'static str>,
    /// Changes with fallow's version, the config and the options that decide what is found.
    pub analysis_fingerprint: String,
}

pub(crate) fn check_form(ids: &[String]) -> Result<(), Error> {
    let Some(id) = ids.iter().find(|id| rule_of_finding_id(id).is_none()) else { return Ok(()) };
    Err(invalid(format!("`{id}` is not a finding id"))
        .with_help("Give the `finding_id` of a finding, as in dc1:unused-export:0123456789abcdef."))
}

impl FindingIdQuery {
    /// `existing` holds the ids from before the sieve, and `sifted` only the findings that were asked for.
    pub(crate) fn new(
        run: &Run,
        requested: &[String],
        existing: &FxHashSet<String>,
        sifted: &Sifted,
        collector: &Collector,
        checks_entry_exports: bool,
    ) -> Self {
        let mut seen = FxHashSet::default();
        let requested: Vec<String> = requested.iter().filter(|id| seen.insert(*id)).cloned().collect();
        let reported: FxHashSet<&String> = sifted.headlines.iter().map(|finding| &finding.id).collect();
        let (found, missing): (Vec<_>, Vec<_>) = requested.iter().cloned().partition(|id| reported.contains(id));
        let filtered: Vec<_> =
            missing.iter().filter(|id| existing.contains(*id) || collector.has_hidden(id)).cloned().collect();

        let was_checked = |id: &String| {
            rule_of_finding_id(id)
                .is_some_and(|rule| RULES.iter().any(|known| known.id == rule) && collector.has_run(rule))
        };
        let doubts = [
            ("baseline", sifted.baseline.is_some()),
            ("rule-off", !missing.iter().all(was_checked)),
            ("filtered", !filtered.is_empty()),
            (
                "degraded-analysis",
                !missing.is_empty() && run.session.diagnostics().iter().any(|gap| gap.degrades_analysis),
            ),
        ];
        let mut inconclusive_reasons = sifted.narrowings.clone();
        inconclusive_reasons.extend(doubts.into_iter().filter_map(|(reason, holds)| holds.then_some(reason)));

        let project = &run.session.project;
        let inputs = serde_json::json!([
            VERSION,
            project.config,
            project.production,
            project.max_file_size_mb,
            checks_entry_exports
        ]);
        Self {
            requested,
            found,
            missing,
            filtered,
            conclusive: inconclusive_reasons.is_empty(),
            inconclusive_reasons,
            analysis_fingerprint: format!("af1:{:016x}", xxhash_rust::xxh3::xxh3_64(inputs.to_string().as_bytes())),
        }
    }
}
