//! From all that an analysis found to what its report holds: baseline, scope and groups, the same for every analysis.

use std::collections::BTreeSet;

use fallow_findings::{Collector, Findings, GroupBy, GroupKey, Grouping, Headline};
use fallow_host::Error;
use fallow_project::Severity;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::GateOutcome;
use crate::baseline::{BaselineCounts, BaselinePlan, BaselineStaleness};
use crate::operations::audit::Auditor;
use crate::run::Run;

#[derive(Debug, Clone, Copy, Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct GroupParams {
    /// Split the report by CODEOWNERS owner or section, top folder or workspace.
    #[arg(long, global = true, value_name = "KEY", help_heading = "Scope")]
    pub group_by: Option<GroupBy>,
}

pub(crate) struct Sieve<'a> {
    pub baseline: BaselinePlan<'a>,
    pub collector: &'a Collector<'a>,
    /// Ways beside the scope in which this run sees only some findings.
    pub narrowings: Vec<&'static str>,
}

#[derive(Serialize, Tsify)]
pub struct Sifted {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<BaselineCounts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline_staleness: Option<BaselineStaleness>,
    /// The file that `save_baseline` wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline_saved_to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grouped_by: Option<GroupBy>,
    /// The findings that stay.
    #[serde(skip)]
    pub headlines: Vec<Headline>,
    /// Those that the scope or the baseline took out.
    #[serde(skip)]
    pub(crate) left_out: Vec<Headline>,
    #[serde(skip)]
    pub(crate) gates: Vec<GateOutcome>,
    #[serde(skip)]
    pub(crate) narrowings: Vec<&'static str>,
}

#[derive(Serialize, Tsify)]
pub struct Group<T> {
    #[serde(flatten)]
    pub key: GroupKey,
    pub total_issues: usize,
    #[serde(flatten)]
    #[tsify(type = "T")]
    pub findings: T,
}

impl Sieve<'_> {
    /// The baseline meets every finding, in scope or not, so that one outside cannot leave its entry to a new one.
    pub fn sift(self, run: &Run, found: &mut impl Findings) -> Result<Sifted, Error> {
        let mut narrowings = run.scope_params.reasons(run.scope);
        narrowings.extend(run.session.project.production.then_some("production"));
        narrowings.extend(self.narrowings);

        let all = found.headlines();
        let verdict = self.baseline.compare(run, &all, &narrowings, |rule| self.collector.has_run(rule))?;
        let in_scope: Vec<bool> = all.iter().map(|finding| run.scope.contains(finding)).collect();
        let to_save: Vec<&Headline> =
            all.iter().zip(&in_scope).filter_map(|(finding, is)| is.then_some(finding)).collect();
        let baseline_saved_to = self.baseline.save(run, &to_save)?;

        let stays = |at: usize| in_scope[at] && !verdict.as_ref().is_some_and(|verdict| verdict.accepted[at]);
        let (mut headlines, mut left_out) = (Vec::new(), Vec::new());
        for (at, finding) in all.into_iter().enumerate() {
            if stays(at) { &mut headlines } else { &mut left_out }.push(finding);
        }
        let (baseline_staleness, gates) = verdict.map(|verdict| (verdict.staleness, verdict.gates)).unzip();
        let sifted = Sifted {
            baseline: (baseline_staleness.as_ref()).map(|staleness| BaselineCounts {
                entries: staleness.baseline_entries,
                matched: staleness.matched_entries,
            }),
            baseline_staleness,
            baseline_saved_to,
            grouped_by: None,
            headlines,
            left_out,
            gates: gates.unwrap_or_default(),
            narrowings,
        };
        sifted.apply_to(found);
        Ok(sifted)
    }
}

impl Sifted {
    pub(crate) fn all(&self) -> impl Iterator<Item = &Headline> {
        self.headlines.iter().chain(&self.left_out)
    }

    /// Drops from `found` what is not among the headlines.
    pub(crate) fn apply_to(&self, found: &mut impl Findings) {
        let kept: FxHashSet<&str> = self.headlines.iter().map(|finding| finding.id.as_str()).collect();
        found.retain_ids(&|id| kept.contains(id));
    }

    /// In an audit, lets `narrow` keep what the change has to do with.
    pub(crate) fn audit<F: Findings>(&mut self, run: &Run, found: &mut F, narrow: impl FnOnce(&Auditor, &mut F)) {
        if let Some(auditor) = run.auditor {
            narrow(auditor, found);
            self.headlines = found.headlines();
        }
    }

    /// How many findings fail a run that fails from the severity `lowest`.
    pub(crate) fn failing_from(&self, lowest: Severity) -> usize {
        self.headlines.iter().filter(|finding| finding.fails_from(lowest)).count()
    }

    /// Puts each finding into the group of its main place. The largest groups come first, and unowned files last.
    pub(crate) fn group<F: Findings, T>(
        &mut self,
        run: &Run,
        params: GroupParams,
        found: &F,
        shape: impl Fn(F::Part) -> T,
    ) -> Result<Option<Vec<Group<T>>>, Error> {
        let Some(by) = params.group_by else { return Ok(None) };
        let grouping = Grouping::new(&run.session.project, by)?;
        let own_keys: Vec<GroupKey> = self.headlines.iter().map(|finding| grouping.group_of(finding.path())).collect();
        let keys = Vec::from_iter(BTreeSet::from_iter(&own_keys));
        let mut sizes = vec![0; keys.len()];
        let mut part_of = FxHashMap::default();
        for (finding, key) in self.headlines.iter_mut().zip(&own_keys) {
            let part = keys.partition_point(|other| *other < key);
            finding.group = Some(key.key.clone());
            sizes[part] += 1;
            part_of.insert(finding.id.clone(), part);
        }
        let parts = found.split(keys.len(), &|id| part_of[id]).into_iter().zip(keys).zip(sizes);
        let mut groups: Vec<_> = parts
            .map(|((part, key), total_issues)| Group { key: key.clone(), total_issues, findings: shape(part) })
            .collect();
        groups.sort_by_key(|group| (group.key.is_unowned(), std::cmp::Reverse(group.total_issues)));
        self.grouped_by = Some(by);
        Ok(Some(groups))
    }
}
