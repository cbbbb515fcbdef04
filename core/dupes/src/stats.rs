//! Totals over all the files compared. Code that belongs to several groups counts once.

use std::ops::Range;

use fallow_host::SlashPath;
use rustc_hash::FxHashMap;
use serde::Serialize;
use tsify::Tsify;

use crate::ranges::merge;
use crate::sources::Source;
use crate::{CloneGroup, CloneInstance, families};

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct DupesStats {
    pub total_files: usize,
    pub files_with_clones: usize,
    pub total_lines: usize,
    /// The lines of every instance.
    pub duplicated_lines: usize,
    pub total_tokens: usize,
    /// The tokens of every instance but the first of each group.
    pub duplicated_tokens: usize,
    pub clone_groups: usize,
    pub clone_families: usize,
    pub clone_instances: usize,
    pub duplication_percentage: f64,
    /// How many groups `min_occurrences` hid; absent when it hid none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub clone_groups_below_min_occurrences: Option<usize>,
    /// How many groups `ignoredClones` hid; absent when it hid none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub clone_groups_ignored: Option<usize>,
    /// At least this many near-miss comparisons were not made because of the limit; absent when all were.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub near_candidates_skipped: Option<usize>,
}

/// How much was compared.
pub(crate) struct Totals {
    files: usize,
    lines: usize,
    tokens: usize,
}

impl Totals {
    pub fn of(sources: &[Source]) -> Self {
        Self {
            files: sources.len(),
            lines: sources.iter().map(|source| source.lines.line_count() as usize).sum(),
            tokens: sources.iter().map(|source| source.tokens.as_slice().len()).sum(),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct LeftOut {
    pub ignored: usize,
    pub comparisons: usize,
}

impl DupesStats {
    /// The `rare` groups are hidden, and are duplication all the same.
    pub(crate) fn new(totals: &Totals, groups: &[CloneGroup], rare: &[CloneGroup], left_out: LeftOut) -> Self {
        let all = || groups.iter().chain(rare);
        let lines = ranges_by_file(all().flat_map(|group| &group.instances), |instance| {
            instance.start_line as usize..instance.end_line as usize + 1
        });
        let tokens = ranges_by_file(all().flat_map(|group| &group.instances[1..]), |instance| instance.tokens.clone());
        let files_with_clones = lines.len();
        let duplicated_lines = total_len(lines);
        let if_any = |count: usize| (count > 0).then_some(count);
        Self {
            total_files: totals.files,
            files_with_clones,
            total_lines: totals.lines,
            duplicated_lines,
            total_tokens: totals.tokens,
            duplicated_tokens: total_len(tokens),
            clone_groups: groups.len(),
            clone_families: families::by_files(groups).len(),
            clone_instances: groups.iter().map(|group| group.instances.len()).sum(),
            duplication_percentage: 100.0 * duplicated_lines as f64 / totals.lines.max(1) as f64,
            clone_groups_below_min_occurrences: if_any(rare.len()),
            clone_groups_ignored: if_any(left_out.ignored),
            near_candidates_skipped: if_any(left_out.comparisons),
        }
    }
}

type RangesByFile<'a> = FxHashMap<&'a SlashPath, Vec<Range<usize>>>;

fn ranges_by_file<'a>(
    instances: impl Iterator<Item = &'a CloneInstance>,
    range_of: impl Fn(&CloneInstance) -> Range<usize>,
) -> RangesByFile<'a> {
    let mut by_file = RangesByFile::default();
    for instance in instances {
        by_file.entry(&instance.file).or_default().push(range_of(instance));
    }
    by_file
}

fn total_len(by_file: RangesByFile) -> usize {
    by_file.into_values().flat_map(merge).map(|range| range.len()).sum()
}
