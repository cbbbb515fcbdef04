//! Cuts a repeat down to code that could be moved as it stands.
//!
//! A repeat starts and ends wherever its copies happen to differ, often in the middle of a statement or several blocks
//! deep. What is kept of it are the runs of whole neighbours in one list: statements, members, rows or JSX children.

use std::ops::Range;

use fallow_syntax::Unit;

/// The runs among the tokens at `spans`, as ranges of their indices. None is longer than `max_len`.
pub(crate) fn whole_runs(units: &[Unit], spans: &[Range<u32>], max_len: usize) -> Vec<Range<usize>> {
    let (from, to) = (spans[0].start, spans[spans.len() - 1].end);
    let index_from = |offset: u32| spans.partition_point(|span| span.start < offset);
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut last_list = None;
    let mut rest = &units[first_entered(units, from)..];
    while let Some((unit, later)) = rest.split_first().filter(|(unit, _)| unit.start < to) {
        rest = later;
        let start = if unit.start >= from { unit.start } else { unit.entry };
        if start < from || unit.end > to {
            continue;
        }
        let tokens = index_from(start)..index_from(unit.end);
        if tokens.len() > max_len {
            continue;
        }
        rest = &rest[rest.partition_point(|inner| inner.start < unit.end)..];
        match runs.last_mut() {
            Some(run) if last_list == Some(unit.list) && tokens.end - run.start <= max_len => run.end = tokens.end,
            _ => runs.push(tokens),
        }
        last_list = Some(unit.list);
    }
    runs
}

/// The first unit that starts from `offset` on, or the definition in whose head `offset` lies.
fn first_entered(units: &[Unit], offset: u32) -> usize {
    let first = units.partition_point(|unit| unit.start < offset);
    first - units[..first].iter().rev().take_while(|unit| unit.entry >= offset).count()
}
