//! The totals of each owner, folder or workspace. Rows stay in their lists, and name their group.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fallow_findings::GroupKey;
use serde::Serialize;
use tsify::Tsify;

use crate::functions::Survey;
use crate::{CleanupVerdict, HotPath, RuntimeFinding};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct RuntimeGroup {
    #[serde(flatten)]
    pub key: GroupKey,
    pub invocations: u64,
    pub hot_paths: usize,
    /// Its findings.
    pub total_issues: usize,
    pub safe_to_delete: usize,
}

/// The busiest first, and unowned files last.
pub(crate) fn all(survey: &Survey, findings: &[RuntimeFinding], hot_paths: &[HotPath]) -> Vec<RuntimeGroup> {
    let mut groups = BTreeMap::new();
    for (key, function) in survey.listed().filter_map(|(file, function)| Some((file.group.as_ref()?, function))) {
        let empty =
            || RuntimeGroup { key: key.clone(), invocations: 0, hot_paths: 0, total_issues: 0, safe_to_delete: 0 };
        let group = groups.entry(Some(key.key.as_str())).or_insert_with(empty);
        group.invocations = group.invocations.saturating_add(function.calls().unwrap_or(0));
    }
    for path in hot_paths {
        groups.entry(path.row.group.as_deref()).and_modify(|group| group.hot_paths += 1);
    }
    for finding in findings {
        groups.entry(finding.group.as_deref()).and_modify(|group| {
            group.total_issues += 1;
            group.safe_to_delete += usize::from(finding.verdict == CleanupVerdict::SafeToDelete);
        });
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by_key(|group| (group.key.is_unowned(), Reverse(group.invocations)));
    groups
}
