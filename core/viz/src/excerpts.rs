//! The lines of code that go with each finding, within a budget for the whole page.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use fallow_host::parallel::prelude::*;
use fallow_host::words::escape;
use fallow_project::Project;
use rustc_hash::FxHashMap;

use crate::files::Files;
use crate::findings::{Listed, Spot};

pub(crate) const BUDGET_MB: usize = 8;
const FINDING_LINES: u32 = 30;
const CLONE_LINES: u32 = 150;
const LINE_CHARACTERS: usize = 200;
const LINES_BEFORE: u32 = 3;
const LINES_AFTER: u32 = 6;
/// Findings are served in rounds of this many, so that files are not read for those beyond the budget.
const ROUND: usize = 2_000;

/// Gives the distinct excerpts, and how many findings came too late for one. Earlier findings are served first.
pub(crate) fn attach(project: &Project, files: &Files, findings: &mut [Listed]) -> (Vec<String>, usize) {
    let mut indices = FxHashMap::<String, usize>::default();
    let (mut bytes, mut served) = (0, 0);
    'rounds: for round in findings.chunks_mut(ROUND) {
        let mut texts = read(project, files, round);
        for (at, finding) in round.iter_mut().enumerate() {
            let own: Vec<_> = (0..finding.places.len()).map(|place| texts.remove(&(at, place))).collect();
            let mut new: Vec<&String> = own.iter().flatten().filter(|text| !indices.contains_key(*text)).collect();
            new.sort_unstable();
            new.dedup();
            bytes += new.iter().map(|text| text.len()).sum::<usize>();
            if bytes > BUDGET_MB << 20 {
                break 'rounds;
            }
            for (spot, text) in finding.places.iter_mut().zip(own) {
                let (next, first_line) = (indices.len(), *lines_of(spot, finding.is_clone).start());
                spot.code = text.map(|text| (*indices.entry(text).or_insert(next), first_line));
            }
            served += 1;
        }
    }
    let mut excerpts = Vec::from_iter(indices);
    excerpts.sort_unstable_by_key(|(_, index)| *index);
    (excerpts.into_iter().map(|(text, _)| text).collect(), findings.len() - served)
}

/// The index of a finding, and of one of its places.
type Key = (usize, usize);

/// A file that has gone or shrunk meanwhile gives no excerpt.
fn read(project: &Project, files: &Files, findings: &[Listed]) -> FxHashMap<Key, String> {
    let mut by_file = BTreeMap::<usize, Vec<(Key, RangeInclusive<u32>)>>::new();
    for (at, finding) in findings.iter().enumerate() {
        for (place, spot) in finding.places.iter().enumerate() {
            by_file.entry(spot.file).or_default().push(((at, place), lines_of(spot, finding.is_clone)));
        }
    }
    let of_file = |(file, wanted): (usize, Vec<(Key, RangeInclusive<u32>)>)| {
        let text = project.read_text(&files.list[file].path).unwrap_or_default();
        let lines: Vec<&str> = text.lines().collect();
        let cut = |range: RangeInclusive<u32>| {
            let lines = lines.get(*range.start() as usize - 1..lines.len().min(*range.end() as usize))?;
            (!lines.is_empty()).then(|| lines.iter().map(|line| shown(line)).collect::<Vec<_>>().join("\n"))
        };
        wanted.into_iter().filter_map(|(key, range)| Some((key, cut(range)?))).collect::<Vec<_>>()
    };
    by_file.into_par_iter().flat_map_iter(of_file).collect()
}

fn lines_of(spot: &Spot, is_clone: bool) -> RangeInclusive<u32> {
    let Some(line) = spot.line.map(|line| line.max(1)) else { return 1..=FINDING_LINES };
    let first = if is_clone { line } else { line.saturating_sub(LINES_BEFORE).max(1) };
    let most = if is_clone { CLONE_LINES } else { FINDING_LINES };
    first..=spot.end.unwrap_or(line + LINES_AFTER).min(first + most - 1)
}

fn shown(line: &str) -> String {
    let (kept, mark) = line.char_indices().nth(LINE_CHARACTERS).map_or((line, ""), |(end, _)| (&line[..end], "…"));
    escape(&kept.trim_end().replace('\t', "  ")) + mark
}
